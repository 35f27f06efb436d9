"""Which rules the cases really test: which decide one, and which cannot change unnoticed.

Compiling a bundle for each mutant would take minutes, so the semantics judges them, and
only on the cases that the rule bears on.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from handrail.analysis.scene_finder import SceneFinder, negation
from handrail.language.policy import Policy, Rule
from handrail.model.effects import Json
from handrail.model.layers import PROJECT_LAYER
from handrail.model.request import Request
from handrail.model.vocabulary import Decision
from handrail.patterns.conditions import AlsoMatches, Condition
from handrail.patterns.paths import PathPattern
from handrail.semantics import Evaluator, Outcome
from handrail.subjects import Pattern
from handrail.testing.boundaries import ConciseBoundaries
from handrail.testing.runner import Batch
from handrail.testing.suites import Case


class ConditionCoverage(NamedTuple):
    """What the cases show of one of a rule's conditions."""

    text: str
    catches_removal: bool
    catches_negation: bool

    @property
    def tested(self) -> bool:
        """Whether it can be neither dropped nor negated unnoticed."""
        return self.catches_removal and self.catches_negation


class Suggestion(NamedTuple):
    """A case that would test more of a rule."""

    case: Json
    suite_keys: Json
    """The `files` and `git` that its suite must have."""


class RuleCoverage(Struct, frozen=True):
    """What the cases show of one rule."""

    rule: Rule
    decides: bool
    catches_removal: bool
    catches_flip: bool
    conditions: tuple[ConditionCoverage, ...] = ()
    suggestion: Suggestion | None = None
    """For an untested rule, a case that would test it, if one was found."""

    @property
    def is_exercised(self) -> bool:
        """Whether the rule decides a case, and some case notices its removal or its flip."""
        return self.decides and (self.catches_removal or self.catches_flip)

    @property
    def tested(self) -> bool:
        """Whether the rule is exercised, and all of its conditions are tested."""
        return self.is_exercised and all(condition.tested for condition in self.conditions)


class _PassingCase(NamedTuple):
    """A passing case: its request, the keys that it compares, and how it comes out."""

    evaluator: Evaluator
    request: Request
    keys: Iterable[str]
    outcome: Outcome

    def notices(self, rule: Rule, *replacement: Rule) -> bool:
        mutant = self.evaluator.replacing(rule, *replacement).decide(self.request)
        before, after = _comparable(self.outcome), _comparable(mutant)
        return any(before[key] != after[key] for key in self.keys)


class CoverageMeter:
    """Takes a batch's cases as they pass, so that OPA can go on with the later ones meanwhile."""

    def __init__(self, batch: Batch) -> None:
        assert batch.policy
        self._policy, first = batch.policy, Evaluator(batch.policy)
        self._evaluators = {
            id(case): evaluator
            for suite in batch.suites
            for evaluator in [first.moved_to(suite.environment)]
            for case in suite.cases
        }
        self._passing: list[_PassingCase] = []
        self._by_rule: dict[Rule, list[_PassingCase]] = defaultdict(list)

    def add(self, case: Case) -> None:
        """Count a case that has passed. A failed one tests nothing."""
        evaluator = self._evaluators[id(case)]
        outcome = evaluator.decide(case.request)
        self._passing.append(_PassingCase(evaluator, case.request, case.expected, outcome))
        for consulted in set(outcome.consulted):
            self._by_rule[consulted].append(self._passing[-1])

    def measure(self) -> Iterator[RuleCoverage]:
        """Measure each rule but a pack's or another layer's."""
        suggester = _CaseSuggester(self._policy)
        for rule in self._policy.rules:
            if rule.pack is None and rule.layer == PROJECT_LAYER:
                found = _cover(rule, self._by_rule[rule], self._passing)
                suggestion = None if found.tested else suggester.case_for(found)
                yield replace(found, suggestion=suggestion)


def percentage(rules: Sequence[RuleCoverage]) -> float:
    """Give the share of the rules that are tested; 100 if there are none."""
    return 100 * sum(covered.tested for covered in rules) / len(rules) if rules else 100


def flipped(rule: Rule) -> Rule:
    """Turn an allow into a deny, and an ask or a deny into an allow."""
    allow, pattern = rule.decision is not Decision.ALLOW, rule.pattern
    if isinstance(pattern, PathPattern):
        pattern = pattern.as_read(allow=allow)
    decision = Decision.ALLOW if allow else Decision.DENY
    return replace(rule, decision=decision, pattern=pattern, locked=False)


def _cover(
    rule: Rule, near: Sequence[_PassingCase], others: Iterable[_PassingCase] = ()
) -> RuleCoverage:
    flip = flipped(rule)
    near = sorted(near, key=lambda passing: not passing.outcome.is_decided_by(rule))
    # A deny is read more widely than the allow that it was.
    widened = others if flip.decision is Decision.DENY else ()
    reached = (passing for passing in widened if passing.evaluator.match(passing.request, flip))
    return RuleCoverage(
        rule,
        decides=any(passing.outcome.is_decided_by(rule) for passing in near),
        catches_removal=any(passing.notices(rule) for passing in near),
        catches_flip=any(passing.notices(rule, flip) for passing in itertools.chain(near, reached)),
        conditions=tuple(_cover_conditions(rule, near)),
    )


def _cover_conditions(rule: Rule, near: Sequence[_PassingCase]) -> Iterator[ConditionCoverage]:
    for condition in rule.conditions:
        others = tuple(other for other in rule.conditions if other is not condition)
        dropped = replace(rule, conditions=others)
        negated = replace(rule, conditions=(*others, negation(condition)))
        yield ConditionCoverage(
            condition.text,
            catches_removal=_fails_only_elsewhere(rule, condition)
            or any(passing.notices(rule, dropped) for passing in reversed(near)),
            catches_negation=any(passing.notices(rule, negated) for passing in near),
        )


def _fails_only_elsewhere(rule: Rule, condition: Condition[Pattern]) -> bool:
    """Tell whether no suite can fail it, as with `/tmp/** allow unless matches ./**`."""
    pattern, test = rule.pattern, condition.test
    if not (condition.negated and isinstance(test, AlsoMatches)):
        return False
    return isinstance(pattern, PathPattern) and all(
        isinstance(other, PathPattern)
        and other.anchor != pattern.anchor
        and not any(rule.targets.shared_samples(other, rule.subject))
        for other in test.patterns
    )


def _adds_to(known: RuleCoverage, found: RuleCoverage) -> bool:
    """Tell whether a case shows the first thing that is missing: the rule, then its conditions."""
    if not known.is_exercised:
        return found.is_exercised
    return any(
        new.catches_removal > old.catches_removal or new.catches_negation > old.catches_negation
        for old, new in zip(known.conditions, found.conditions, strict=True)
    )


def _comparable(outcome: Outcome) -> Json:
    """Put an outcome under the keys that cases use, with derived prose as its origin."""
    rule = outcome.rule
    origin = rule.span if rule else outcome.source
    return {
        **outcome._asdict(),
        "expect": outcome.decision,
        "line": rule.span.line if rule else None,
        "reason": (rule.reason if rule else "") or origin,
        "next_step": (rule.next_step if rule else "") or origin,
    }


class _CaseSuggester:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    @cached_property
    def _finder(self) -> SceneFinder:
        return SceneFinder(self._policy)

    @cached_property
    def _boundaries(self) -> ConciseBoundaries:
        return ConciseBoundaries(self._policy)

    def case_for(self, known: RuleCoverage) -> Suggestion | None:
        for boundary in self._boundaries.of_rule(known.rule):
            # Judged again with no links, as the user's suite will judge it.
            evaluator = self._finder.evaluator(boundary.surroundings)
            request, outcome = boundary.request, evaluator.decide(boundary.request)
            expected = boundary._replace(outcome=outcome).expected
            passing = _PassingCase(evaluator, request, expected, outcome)
            if _adds_to(known, _cover(known.rule, [passing])):
                return Suggestion(request.to_json() | expected, boundary.surroundings.suite_keys())
        return None
