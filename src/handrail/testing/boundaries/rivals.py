"""The rules that could meet a rule on one action, found without trying every pair."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from handrail.language.policy import Rule
from handrail.model.scope import Scope, ScopeKind
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.glob import WILD

Likeness = tuple[ScopeKind, Subject, Decision, bool]
"""What decides how a rule fares against another, apart from its pattern."""

_MAX_PARTS = 32
_Key = tuple[Subject, tuple[str, ...]]
_Places = dict[ScopeKind, dict[Scope, list[int]]]


class Rivals:
    """Rules by subject, by the literal parts that their targets start with, and by scope."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._numbers = {rule: number for number, rule in enumerate(rules)}
        self.for_classes = [rule for rule in rules if rule.subject is Subject.ACTION]
        self._at: dict[_Key, _Places] = defaultdict(dict)
        self._below: dict[_Key, _Places] = defaultdict(dict)
        for number, rule in enumerate(rules):
            *shorter, own = _keys(rule)
            for places in (self._at[own], *(self._below[key] for key in shorter)):
                places.setdefault(rule.scope.kind, {}).setdefault(rule.scope, []).append(number)

    def after(self, rule: Rule) -> Iterator[Rule]:
        """Yield at least the later rules that overlap this one and could come out differently."""
        for other in self._near(rule, after=self._numbers[rule]):
            if (rule.scope, rule.decision) != (other.scope, other.decision):
                yield other

    def like(self, rule: Rule) -> Iterator[Rule]:
        """Yield at least the overlapping rules with the same decision about another subject."""
        near = self._near(rule, after=-1)
        return (r for r in near if r.decision is rule.decision and r.subject is not rule.subject)

    def _near(self, rule: Rule, after: int) -> Iterator[Rule]:
        keys = _keys(rule)
        numbers = [
            number
            for places in (*(self._at[key] for key in keys), self._below[keys[-1]])
            for kind, scopes in places.items()
            for scope in ([rule.scope] if kind is rule.scope.kind else scopes)
            for number in scopes.get(scope, ())
            if number > after
        ]
        return (self._rules[number] for number in sorted(numbers))


def arena(rule: Rule) -> Subject:
    """Return the subject under which a rule meets others. A delete is also a write."""
    return Subject.WRITE if rule.subject is Subject.DELETE else rule.subject


def likeness(rule: Rule) -> Likeness:
    """Return what a rule has in common with the rules that are like it."""
    return rule.scope.kind, rule.subject, rule.decision, rule.locked


def _keys(rule: Rule) -> list[_Key]:
    parts = rule.targets.leading_parts()[:_MAX_PARTS]
    start = tuple(takewhile(lambda part: WILD not in part, parts))
    return [(arena(rule), start[:length]) for length in range(len(start) + 1)]
