"""The ways in which the tests of some rules can come out together.

A way is left out only if it is surely impossible, since one that is left out could hide a change.
"""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from handrail.analysis.cells import Circumstances
from handrail.analysis.clauses import Clause
from handrail.analysis.conditions.patterns import may_meet
from handrail.effects.catalogue import Catalogue
from handrail.model.vocabulary import MODES, Stage
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    Condition,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    OnBranch,
    RunsIn,
    Test,
)
from handrail.patterns.unify import BudgetExceeded, unify_globs
from handrail.semantics.conditions import Truth
from handrail.semantics.implication import follows_from
from handrail.subjects import Pattern
from handrail.subjects.command.overlap import are_strangers

_Test = Test[Pattern]
_Truths = Mapping[_Test, Truth]
Choices = tuple[tuple[_Test, tuple[Truth, ...]], ...]
"""Tests, each with the results that it could have."""

_ORDER: dict[Truth, int] = {False: 0, None: 1, True: 2}


class _Way(NamedTuple):
    truths: _Truths
    mode: str | None = None


def all_circumstances(
    rules: Sequence[Clause], choices: Choices, mode: str | None, catalogue: Catalogue, limit: int
) -> tuple[list[Circumstances], bool]:
    """Return circumstances for each way in which the rules can count, and whether those are all."""
    by_fact = defaultdict(list)
    for test, results in choices:
        by_fact[_fact(test)].append((test, results))
    ways, is_whole = [_Way({}, mode)], True
    for group in by_fact.values():
        of_fact = list(itertools.islice(_ways(tuple(group), mode, catalogue), limit + 1))
        distinct: dict[Hashable, _Way] = {}
        for added, way in itertools.product(of_fact, ways):
            joined = _Way({**way.truths, **added.truths}, added.mode or way.mode)
            standing = tuple(_presence(rule, joined.truths) for rule in rules)
            distinct.setdefault((standing, joined.mode), joined)
            if len(distinct) > 2 * limit:
                break
        is_whole &= max(len(distinct), len(of_fact)) <= limit
        ways = sorted(distinct.values(), key=_strangeness)[:limit]
    return [_circumstances(rules, way) for way in ways], is_whole


def can_all_hold(conditions: Iterable[Condition[Pattern]], catalogue: Catalogue) -> bool:
    """Return whether the conditions could hold together."""
    by_fact = defaultdict(list)
    for condition in conditions:
        by_fact[_fact(condition.test)].append((condition.test, (not condition.negated,)))
    return all(any(_ways(tuple(group), None, catalogue)) for group in by_fact.values())


def _fact(test: _Test) -> object:
    """Name the fact that a test asks about. Tests of different facts are independent."""
    match test:
        case HasArgument(key):
            return key
        case AlsoMatches(patterns):
            return type(patterns[0])
    return type(test)


def _ways(choices: Choices, mode: str | None, catalogue: Catalogue) -> Iterator[_Way]:
    """Yield the results that the tests of one fact can have together."""
    tests = [test for test, _ in choices]
    ways: Iterable[_Way]
    match tests[0]:
        case InMode():
            ways = (
                _Way({t: name in t.modes for t in tests if isinstance(t, InMode)}, name)
                for name in ([mode] if mode else MODES)
            )
        case AtStage():
            ways = (
                _Way({t: stage in t.stages for t in tests if isinstance(t, AtStage)})
                for stage in Stage
            )
        case _:
            ways = map(_Way, _consistent(choices, catalogue))
    return (way for way in ways if all(way.truths[test] in can for test, can in choices))


def _consistent(choices: Choices, catalogue: Catalogue) -> Iterator[_Truths]:
    stack: list[tuple[int, _Truths]] = [(0, {})]
    while stack:
        settled, truths = stack.pop()
        if settled == len(choices):
            yield truths
            continue
        test, results = choices[settled]
        extended = ({**truths, test: result} for result in reversed(results))
        stack += ((settled + 1, more) for more in extended if _is_possible(more, test, catalogue))


def _is_possible(truths: _Truths, last: _Test, catalogue: Catalogue) -> bool:
    passing = [test for test, result in truths.items() if result]
    has_one_value = isinstance(last, OnBranch | HasArgument | RunsIn)
    if has_one_value and None in truths.values():
        return set(truths.values()) == {None}

    def escapes(alternatives: Iterable[_Test], result: Truth) -> bool:
        """Tell whether one alternative lies in no test that came out lower."""
        lower = [test for test, other in truths.items() if _ORDER[other] < _ORDER[result]]
        return any(not any(_implies(one, test) for test in lower) for one in alternatives)

    if passing and isinstance(last, OnBranch | HasArgument):
        try:
            return escapes((replace(last, globs=(text,)) for text in _shared(passing)), True)
        except BudgetExceeded:
            return True
    if truths[last] and not all(_may_both_pass(last, test, catalogue) for test in passing):
        return False
    return all(escapes(_alternatives(t), r) for t, r in truths.items() if r is not False)


def _shared(tests: Sequence[_Test]) -> set[str]:
    """Return globs for the texts that pass all the tests."""
    first, *others = (test.globs for test in tests if isinstance(test, OnBranch | HasArgument))
    shared = set(first)
    for globs in others:
        shared = {text for pair in itertools.product(shared, globs) for text in unify_globs(*pair)}
    return shared


def _may_both_pass(one: _Test, other: _Test, catalogue: Catalogue) -> bool:
    match one, other:
        case (AlsoMatches(ours), AlsoMatches(theirs)) | (RunsIn(ours), RunsIn(theirs)):
            pairs = itertools.product(ours, theirs)
            return any(_may_nest(a, b) or may_meet(a, b, catalogue) for a, b in pairs)
    return True


def _may_nest(one: Pattern, other: Pattern) -> bool:
    """Tell whether the patterns are for two programs, of which one might run the other."""
    if isinstance(one, CommandPattern) and isinstance(other, CommandPattern):
        return are_strangers(one, other)
    return False


def _alternatives(test: _Test) -> list[_Test]:
    match test:
        case HasUsed(classes):
            return [HasUsed(frozenset({name})) for name in classes]
        case AlsoMatches(patterns):
            return [AlsoMatches((pattern,)) for pattern in patterns]
        case RunsIn(folders):
            return [RunsIn((folder,)) for folder in folders]
        case HasOption(globs):
            return [HasOption((glob,)) for glob in globs]
    return [test]


@lru_cache(1 << 14)
def _implies(test: _Test, other: _Test) -> bool:
    return follows_from(Condition(other), Condition(test))


def _presence(rule: Clause, truths: _Truths) -> Truth:
    """Judge a rule by those of its tests that have a result. An undecided allow is absent."""
    results = [(truths[c.test], c.negated) for c in rule.conditions if c.test in truths]
    if any(result is negated for result, negated in results):
        return False
    if any(result is None for result, _ in results):
        return None if rule.restricts else False
    return True


def _strangeness(way: _Way) -> tuple[int, int]:
    results = list(way.truths.values())
    return results.count(None), results.count(True)


def _circumstances(rules: Sequence[Clause], way: _Way) -> Circumstances:
    standing = {rule: _presence(rule, way.truths) for rule in rules}
    known = ((test, result) for test, result in way.truths.items() if result is not None)
    restricting = {c.test for rule in rules for c in rule.conditions if c.restricts}
    return Circumstances(
        present=frozenset(rule for rule, holds in standing.items() if holds),
        undecided=frozenset(rule for rule, holds in standing.items() if holds is None),
        mode=way.mode,
        holding=tuple(
            Condition(test, negated=not result, restricts=test in restricting)
            for test, result in known
        ),
        unknown=tuple(test for test, result in way.truths.items() if result is None),
    )
