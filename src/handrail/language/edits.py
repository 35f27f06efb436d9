"""Setting a class's decision or a dial, by the smallest change to the main policy file.

Imported files, packs and locked lines are never rewritten. Where one of them would leave an edit
without effect, the edit is refused with that reason.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from typing import ClassVar

from handrail.language.diagnostics import PolicyError
from handrail.language.edited_text import EditedText
from handrail.language.imports import scope_name
from handrail.language.loader import parse_policy
from handrail.language.policy import Policy, Rule
from handrail.language.syntax import Block, Module, RuleStatement, Span
from handrail.language.words import alternatives
from handrail.model.errors import InputError
from handrail.model.scope import WORKSPACE, Scope, ScopeKind
from handrail.model.vocabulary import Decision, Dial
from handrail.patterns.classes import ClassPattern

_PLAIN_NAME = re.compile(r"[\w.@/+-]+")
_INDENT = "  "


class EditRefused(InputError):
    """An edit could not be made, and the policy stays as it was."""


class EditableSetting(ABC):
    """One thing that a scope can say, as a policy has it now. The value None is to say nothing."""

    choices: ClassVar[type[StrEnum]]
    policy: Policy
    value: str | None
    """What the scope says, in any of its files."""

    @abstractmethod
    def obstacle(self, value: str | None) -> str | None:
        """Return the reason why the setting cannot take this value, if there is one."""

    def edited(self, text: str, value: str | None) -> str:
        """Return the main file's text with the value set, after checking that it loads."""
        if value is not None and value not in set(self.choices):
            raise EditRefused(f"`{value}` is not one of {', '.join(self.choices)}")
        if value == self.value:
            return text
        if obstacle := self.obstacle(value):
            raise EditRefused(obstacle)
        edited = EditedText(text)
        self._write(edited, value)
        for block in self._main.items:
            if isinstance(block, Block) and block.body and block.close:
                edited.remove_if_empty(block.span, block.close)
        try:
            result = self._within(parse_policy(str(edited), self._main.file.path))
        except PolicyError as failure:
            problem = failure.diagnostics[0].message
            raise EditRefused(f"the policy would no longer load: {problem}") from None
        if value is not None and result.value != value:
            raise EditRefused("the policy would not read this name as it is spelled here")
        return str(edited)

    @abstractmethod
    def _write(self, edited: EditedText, value: str | None) -> None: ...

    @abstractmethod
    def _within(self, policy: Policy) -> "EditableSetting":
        """Return the same setting in another policy."""

    @property
    def _main(self) -> Module:
        return self.policy.modules[0]


class ClassSetting(EditableSetting):
    """A scope's `action` rules for one class, but for those that have conditions."""

    choices = Decision

    def __init__(self, policy: Policy, scope: Scope, name: str) -> None:
        self.policy, self.scope, self.name = policy, scope, name
        plain = (rule for rule in policy.rules if not rule.conditions)
        rules = [rule for rule in plain if rule.pattern == ClassPattern(name)]
        here = [rule for rule in rules if rule.scope == scope]
        self.value = _strictest(here).decision if here else None
        self.locks = [rule for rule in rules if rule.locked and rule.scope in (scope, WORKSPACE)]
        self._own = [r for r in here if r.span.file is self._main.file and not r.locked]
        self._fixed = [rule for rule in here if rule not in self._own]

    def obstacle(self, value: str | None) -> str | None:
        if value is None:
            floors = [] if self._own else self._fixed
        else:
            floors = [r for r in (*self.locks, *self._fixed) if _stricter(r, Decision(value))]
        if not floors:
            return None
        floor = _strictest(floors)
        if floor.locked:
            return f"{floor.span.place} locks this at {floor.decision}; a lock is lifted by hand"
        return (
            f"{floor.span.place} says {floor.decision} in this scope; "
            f"from {self._main.file.name} it can only be made stricter"
        )

    def _write(self, edited: EditedText, value: str | None) -> None:
        if not self._own:
            _add(edited, self.policy, self.scope, "action", f"{self.name} {value}")
            return
        # Of several rules the strictest wins, so only those that would win need to change.
        winning = [r for r in self._own if value is None or _stricter(r, Decision(value))]
        lines = {rule.span.line for rule in winning or [_strictest(self._own)]}
        for statement in self._main.statements:
            if isinstance(statement, RuleStatement) and statement.span.line in lines:
                self._rewrite(edited, statement, value)

    def _rewrite(self, edited: EditedText, rule: RuleStatement, value: str | None) -> None:
        classes = rule.words[0]
        others = [name for (name,) in alternatives(rule.words) if name.lower() != self.name]
        decision = _word_after(classes, len(rule.decision))
        if others:
            edited.replace(classes, others[0] if len(others) == 1 else f"{{{','.join(others)}}}")
            if value:
                explanation = decision.source_line[decision.end : rule.span.end]
                line = f"{edited.indent(rule.span)}action {self.name} {value}{explanation}"
                edited.insert(rule.span.line, line)
        elif value:
            edited.replace(decision, value)
        else:
            edited.remove(rule.span)

    def _within(self, policy: Policy) -> EditableSetting:
        return ClassSetting(policy, self.scope, self.name)


class DialSetting(EditableSetting):
    """The `autonomy` lines for one agent in one space."""

    choices = Dial

    def __init__(self, policy: Policy, space: str, agent: str) -> None:
        self.policy, self.space, self.agent = policy, space, agent
        self.value = policy.dials.get((space, agent))
        self.lines = [
            line
            for scope, line in policy.autonomy
            if scope.name == space and scope_name(line.agent) == agent
        ]

    def obstacle(self, value: str | None) -> str | None:
        imported = [line for line in self.lines if line.span.file is not self._main.file]
        if not imported or value == self.value:
            return None
        return f"{imported[0].span.place} sets this dial; change it there"

    def _write(self, edited: EditedText, value: str | None) -> None:
        if not self.lines:
            agent = _spelled(self.policy, Scope(ScopeKind.AGENT, self.agent))
            space = Scope(ScopeKind.SPACE, self.space)
            _add(edited, self.policy, space, "autonomy", f"{agent} {value}")
        for line in self.lines:
            if value:
                edited.replace(line.dial, value)
            else:
                edited.remove(line.span)

    def _within(self, policy: Policy) -> EditableSetting:
        return DialSetting(policy, self.space, self.agent)


def names(policy: Policy, kind: ScopeKind) -> set[str]:
    """Return the agents, or the spaces, that the policy speaks of."""
    blocks = {scope.name for scope in policy.scopes if scope.kind is kind}
    return blocks | {agent for _, agent in policy.dials if kind is ScopeKind.AGENT}


def _add(edited: EditedText, policy: Policy, scope: Scope, keyword: str, rest: str) -> None:
    """Add a line after the scope's last with the same keyword, or else at the end of the scope."""
    items, line = policy.modules[0].items, f"{keyword} {rest}"
    every_block = [item for item in items if isinstance(item, Block)]
    blocks = [block for block in every_block if (block.kind, scope_name(block.name)) == scope]
    top_level = [item for item in items if not isinstance(item, Block)]
    siblings = top_level if scope == WORKSPACE else [s for block in blocks for s in block.body]
    alike = [sibling for sibling in siblings if sibling.span.text.lower().startswith(keyword)]
    indent = next(
        (edited.indent(block.body[0].span) for block in every_block if block.body), _INDENT
    )
    if siblings:
        last = (alike or siblings)[-1].span
        edited.insert(last.line, edited.indent(last) + line)
    elif blocks and (close := blocks[-1].close):
        edited.insert(close.line - 1, indent + line)
    elif scope == WORKSPACE:
        edited.append(line)
    else:
        edited.append(f"{scope.kind} {_spelled(policy, scope)} {{", indent + line, "}")


def _spelled(policy: Policy, scope: Scope) -> str:
    if _PLAIN_NAME.fullmatch(scope.name):
        return scope.name
    # In quotes `*` would load, and then match nobody.
    if re.search(r"[*,\r\n]", scope.name) and scope.name not in names(policy, scope.kind):
        raise EditRefused(f"`{scope.name}` is not one name; a name has no wildcard or list")
    # Nothing escapes a quote, so each kind goes inside the other.
    parts = re.findall('[^"]+|"+', scope.name)
    return "".join(f"'{part}'" if '"' in part else f'"{part}"' for part in parts)


def _word_after(word: Span, length: int) -> Span:
    start = len(word.source_line) - len(word.source_line[word.end :].lstrip())
    return word._replace(start=start, end=start + length)


def _strictest(rules: Sequence[Rule]) -> Rule:
    return max(rules, key=lambda rule: (rule.decision.strictness, rule.locked))


def _stricter(rule: Rule, decision: Decision) -> bool:
    return rule.decision.strictness > decision.strictness
