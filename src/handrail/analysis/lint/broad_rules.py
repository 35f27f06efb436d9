"""Single rules that give away too much, ask too often, or explain nothing."""

import itertools
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from handrail.analysis.cells import Example, context_in
from handrail.analysis.clauses import Clause, ClauseKind, P
from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.language.diagnostics import Diagnostic, Fix, Severity
from handrail.model.request import Request
from handrail.model.scope import ScopeKind, scopes_in_play
from handrail.model.vocabulary import DEFAULT_MODE, WRITING_SUBJECTS, Decision, Stage, Subject
from handrail.patterns import glob
from handrail.patterns.classes import ClassPattern
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import AlsoMatches, AtStage, Condition, HasOption, InMode
from handrail.patterns.glob import WILD
from handrail.patterns.paths import WHOLE_WORKSPACE, PathPattern
from handrail.patterns.tools import ToolPattern
from handrail.semantics.implication import all_follow
from handrail.semantics.paths import GUARDRAILS
from handrail.subjects import Pattern, targets_of
from handrail.subjects.command.calls import pattern_call
from handrail.subjects.command.samples import sample_line
from handrail.subjects.scenes import Scene
from handrail.subjects.tool import could_be_own_tool

_ANY_CODE = "pre-approves any code at all, by way of `{}`"
_ANY_USER = "lets `{}` run whatever else is allowed, as any user"
_ANY_PACKAGE = "lets `{}` run whatever else is allowed, with the code of any package"
_RUNS_ANYTHING = {
    program: (arguments.split("|"), danger)
    for programs, arguments, danger in [
        ("bash sh zsh dash ksh source .", "*", _ANY_CODE),
        ("fish pwsh csh tcsh", "*|-c *", _ANY_CODE),
        ("python pypy ipython", "*|-c *|-m *", _ANY_CODE),
        ("node nodejs bun tsx ts-node", "*|-e *|-p *|--eval *", _ANY_CODE),
        ("perl ruby lua luajit julia Rscript osascript", "*|-e *", _ANY_CODE),
        ("php", "*|-r *", _ANY_CODE),
        ("deno", "eval *|run *", _ANY_CODE),
        ("sudo doas su pkexec runuser", "*", _ANY_USER),
        ("npx bunx uvx", "*", _ANY_PACKAGE),
        ("npm pnpm yarn", "exec *|dlx *", _ANY_PACKAGE),
        ("uv pipx poetry", "run *", _ANY_PACKAGE),
    ]
    for program in programs.split()
}
"""With these arguments, `*` is the name or the text of any code."""

_USUAL: list[Condition[Pattern]] = [
    Condition(InMode(frozenset({DEFAULT_MODE}))),
    Condition(AtStage(frozenset({Stage.HOOK}))),
]
_EVERYDAY = {
    Subject.COMMAND: ("every command", "allow the everyday ones; `use safe-commands` is a start"),
    Subject.ACTION: ("every command", "write `command * ask`, and allow the everyday ones"),
    Subject.READ: ("every file that is read", "allow the folders where the agent works"),
    Subject.WRITE: ("every edit", "allow the folders where the agent works"),
}


def broad_allows(context: LintContext) -> Iterator[Diagnostic]:
    """Report the allows that let any code or any undeclared tool run."""
    for command in context.own(CommandPattern):
        if command.clause.decision is Decision.ALLOW:
            yield from _whole_shell(context, command)
    for tool in context.own(ToolPattern):
        if tool.clause.decision is Decision.ALLOW:
            for pattern in _narrowed(tool.clause):
                yield from _broad_tool(context, tool, pattern)


def _whole_shell(
    context: LintContext, rule: RuleOccurrence[CommandPattern]
) -> Iterator[Diagnostic]:
    pattern, catalogue = rule.clause.pattern, context.book.policy.catalogue
    runs = context.book.naming(rule.clause).runs
    of_words = [c for c in rule.clause.conditions if isinstance(c.test, AlsoMatches | HasOption)]
    commands = (_running_anything(narrowed, runs) for narrowed in _narrowed(rule.clause))
    for program, words in itertools.chain.from_iterable(commands):
        if any(map(pattern.matches, catalogue.describe(pattern_call(words)))):
            line = sample_line(words, "anything")
            if of_words and not context.splitter.finder.holds(
                Scene(Request(command=line)), of_words
            ):
                continue
            example = Example(Request(command=line)).by(context_in(rule.clause.scope))
            message = f"{rule.name} {_RUNS_ANYTHING[program][1].format(program)}"
            help = "allow the commands that the agent needs, such as `python -m pytest *`"
            yield context.warning(rule, "whole-shell", message, help, example.request)
            return


def _narrowed(rule: Clause[P]) -> list[P]:
    """Return the patterns that a `when matches` narrows the rule to, or else its own."""
    contains = targets_of(rule.pattern).contains
    for test in (condition.test for condition in rule.conditions if not condition.negated):
        if isinstance(test, AlsoMatches) and all(map(contains, test.patterns)):
            return cast(list[P], list(test.patterns))
    return [rule.pattern]


def _running_anything(
    pattern: CommandPattern, launched: frozenset[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield commands that run any code, with as many of the pattern's words as leave that so."""
    words = pattern.words
    first = words.index(pattern_call(words).words[0])
    after_gap = words[words.index(WILD) :] if WILD in words else ()
    ending = [word for word in after_gap if word != WILD]
    for at, word in enumerate(words):
        folder, name = posixpath.split(word)
        if at != first and name not in launched:
            continue
        unversioned = re.sub(r"[0-9][0-9.]*$", "", name)
        for program in (known for known in _RUNS_ANYTHING if glob.matches(unversioned, known)):
            called = posixpath.join(folder, program if WILD in name else name)
            for arguments in _RUNS_ANYTHING[program][0]:
                yield program, (*words[:at], called, *arguments.replace("*", WILD).split(), *ending)


def _broad_tool(
    context: LintContext, rule: RuleOccurrence[ToolPattern], pattern: ToolPattern
) -> Iterator[Diagnostic]:
    scopes = scopes_in_play(context_in(rule.clause.scope))
    declarations = context.containers(
        replace(rule.clause, pattern=pattern), kind=ClauseKind.DECLARATION
    )
    if pattern.name == WILD:
        message = f"{rule.name} pre-approves every tool, those that run commands too"
        help = "allow the tools that the agent needs, such as `mcp__tickets__read_*`"
        yield context.warning(rule, "whole-shell", message, help, context.example(rule))
    elif not any(declaration.scope in scopes for declaration in declarations):
        if could_be_own_tool(pattern.name):
            return
        if WILD in pattern.name:
            message = f"{rule.name} also pre-approves tools that are not declared, and future ones"
            help = f"keep to declared tools, or add `declare {pattern} CLASS…` (or `none`)"
        else:
            message = f"`{pattern}` is not declared, so no `action` rule can apply to it"
            help = f"add `declare {pattern} CLASS…`, or `declare {pattern} none`"
        fixes = [Fix.adding(f"declare {pattern} none", rule.span)]
        example = context.example(rule)
        yield context.warning(rule, "undeclared-allow", message, help, example, fixes=fixes)


def blanket_asks(context: LintContext) -> Iterator[Diagnostic]:
    """Report the rules that ask about all everyday work."""
    for rule in context.own_rules:
        if rule.clause.decision is Decision.ASK and _is_blanket(context, rule.clause):
            what, help = _EVERYDAY[rule.clause.subject]
            message = f"a person is asked about {what}, and will learn to approve without reading"
            example = None if rule.clause.is_setting else context.example(rule)
            is_about_commands = rule.clause.subject is Subject.COMMAND
            fixes = [Fix.adding("use safe-commands", rule.span)] if is_about_commands else []
            yield context.warning(rule, "asks-everything", message, help, example, fixes=fixes)


def _is_blanket(context: LintContext, ask: Clause) -> bool:
    """Return whether the rule covers all everyday work of its kind, and no allow gets past it."""
    if not all_follow(ask.conditions, _USUAL):
        return False
    steps, subject = list(ScopeKind), ask.subject
    scopes = [
        s for s in context.book.policy.scopes if steps.index(s.kind) < steps.index(ask.scope.kind)
    ]
    match ask.pattern:
        case ClassPattern(name="process_spawn"):
            subject = Subject.COMMAND
        case CommandPattern(words=words) if set(words) == {WILD}:
            scopes.append(ask.scope)
        case PathPattern() as paths if subject in _EVERYDAY and paths.contains(WHOLE_WORKSPACE):
            scopes.append(ask.scope)
        case _:
            return False
    rules = (rule for scope in scopes for rule in context.book.lookup(scope, subject))
    return not any(rule.decision is Decision.ALLOW for rule in rules)


def guardrail_allows(context: LintContext) -> Iterator[Diagnostic]:
    """Report the allows of what only a person may change."""
    for rule in context.own_rules:
        clause = rule.clause
        if clause.decision is Decision.ALLOW and _changes_guardrails(clause):
            message = f"{rule.name} still asks: only a person changes the guardrails"
            help = "write `ask`, which is what happens, or delete it"
            ask = Fix.writing(Decision.ASK, context.statements[rule.span].decision_span)
            example, fixes = context.example(rule), [*rule.if_alone(ask), *rule.deleting()]
            yield context.warning(rule, "protected-path", message, help, example, fixes=fixes)


def _changes_guardrails(rule: Clause) -> bool:
    match rule.pattern:
        case CommandPattern(words=words, instances=instances):
            exact = WILD not in "".join(words)  # `git config *` could, and need not
            return exact and all(command.protected for command in instances)
        case PathPattern() as paths:
            return rule.subject in WRITING_SUBJECTS and GUARDRAILS.has_all(paths)
    return False


def unexplained_denies(context: LintContext) -> Iterator[Diagnostic]:
    """Note the denies that give neither a reason nor a next step."""
    for rule in context.own_rules:
        statement = context.statements[rule.span]
        if statement.decision is Decision.DENY and not (statement.reason or statement.next_step):
            message = "this deny gives no reason, so an agent may look for a way around it"
            help = "end it with `deny: why -> what to do instead`"
            yield context.warning(rule, "no-reason", message, help, severity=Severity.NOTE)
