"""OPA's verdict on one path or host, as a sandbox must take it: open or closed."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.language.policy import Rule
from handrail.model.effects import Effect, HostAccess, PathAccess
from handrail.model.request import Context
from handrail.model.text import composed
from handrail.model.verdict import Verdict, checked
from handrail.model.vocabulary import Decision, Source, Subject
from handrail.opa.judge import Judge
from handrail.patterns.classes import ClassPattern
from handrail.patterns.conditions import AlsoMatches
from handrail.patterns.paths import WHOLE_WORKSPACE, PathPattern
from handrail.subjects import Pattern


class RuleLine(NamedTuple):
    """Where a rule stands. Its alternatives (`{a,b}`) share one."""

    file: str
    number: int

    @classmethod
    def of(cls, rule: Rule) -> "RuleLine":
        """Give the line that a rule stands on."""
        return cls(rule.span.file.name, rule.span.line)


GUARDRAILS = RuleLine("", 0)
"""Stands for the floor under the guardrails, which has no line."""


class AccessDecision(NamedTuple):
    """Whether a path or a host is open in the sandbox, and by which rules."""

    open: bool
    by: frozenset[RuleLine] = frozenset()
    """The rules that decided. None did where a default, the mode or the dial did."""


class Tightening(NamedTuple):
    """Something that the policy allows and the sandbox closes."""

    concerns: frozenset[RuleLine]
    note: str


class AccessJudge:
    """Asks OPA about single paths and hosts, with no approver.

    A fact that can change during a run is left unknown, which gives the stricter of both readings:
    an allow that needs it is absent, and an ask or a deny that needs it closes.
    """

    def __init__(self, judge: Judge, context: Context, rules: Iterable[Rule]) -> None:
        self._judge, self._context = judge, replace(context, approver=False)
        self.tightenings: list[Tightening] = []
        rules = list(rules)
        self._closing = frozenset(
            RuleLine.of(rule) for rule in rules if rule.decision is not Decision.ALLOW
        )
        self._against_deleting = frozenset(
            RuleLine.of(rule)
            for rule in rules
            if rule.subject is Subject.DELETE or rule.pattern == ClassPattern("file_delete")
            if not asks_before_every_delete(rule)
        )

    def host(self, host: str, port: int) -> AccessDecision:
        """Judge a connection."""
        return self._ask(HostAccess(host, port))

    def path(self, subject: Subject, path: str) -> AccessDecision:
        """Judge a read or a write. A rule against deleting closes a write too."""
        path = composed(path.encode(errors="replace").decode())
        access = self._ask(PathAccess(subject, path))
        if subject is Subject.WRITE and access.open and self._against_deleting:
            deleting = self._ask(PathAccess(Subject.DELETE, path))
            if not deleting.open and (by := deleting.by & self._against_deleting):
                if access.by:
                    self.tightenings.append(
                        Tightening(access.by, "what may not be deleted is read-only")
                    )
                return AccessDecision(False, by)
        return access

    def _ask(self, effect: Effect) -> AccessDecision:
        def action(collector: EffectCollector, _: Catalogue) -> None:
            collector.add(effect)

        verdict = self._judge.judge(action, self._context, explain=True)
        if checked(verdict, "what the sandbox needs").decision is Decision.ALLOW:
            return AccessDecision(True, _determining_lines(verdict))
        undecided = _undecided_lines(verdict) & self._closing
        return AccessDecision(False, _determining_lines(verdict) | undecided)


def named_patterns(rule: Rule) -> list[Pattern]:
    """List a rule's pattern and those of its `matches` conditions, which tell targets apart too."""
    tests = (condition.test for condition in rule.conditions)
    further = (test.patterns for test in tests if isinstance(test, AlsoMatches))
    return [rule.pattern, *chain.from_iterable(further)]


def asks_before_every_delete(rule: Rule) -> bool:
    """Tell a rule that repeats the default ask, which would leave nothing writable if held."""
    match rule.subject, rule.pattern:
        case (Subject.ACTION, ClassPattern("file_delete")):
            return rule.decision is Decision.ASK
        case (Subject.DELETE, PathPattern() as pattern):
            return rule.decision is Decision.ASK and pattern.contains(WHOLE_WORKSPACE)
    return False


def _undecided_lines(verdict: Verdict) -> frozenset[RuleLine]:
    return frozenset(
        RuleLine(loss.rule.file, loss.rule.line)
        for effect in verdict.effects
        for loss in effect.lost
        if loss.why == "unknown_condition"
    )


def _determining_lines(verdict: Verdict) -> frozenset[RuleLine]:
    """Collect the lines behind the strictest result. A path in a worktree is judged twice."""
    strictest = max(effect.decision.strictness for effect in verdict.effects)
    lines: set[RuleLine] = set()
    for effect in verdict.effects:
        if effect.decision.strictness == strictest:
            equals = [beaten.rule for beaten in effect.lost if beaten.why == "equal"]
            lines |= {RuleLine(rule.file, rule.line) for rule in (effect.rule, *equals) if rule}
            if effect.source is Source.PROTECTED:
                lines.add(GUARDRAILS)
    return frozenset(lines)
