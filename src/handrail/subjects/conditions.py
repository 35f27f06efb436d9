"""What the compiler asks of a condition: its data for the Rego, and which others it implies."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar, assert_never

from msgspec.structs import replace

from handrail.model.effects import Json
from handrail.model.facts import PathFact
from handrail.model.vocabulary import MODES, Stage
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    Condition,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
    Test,
)
from handrail.patterns.glob import WILD
from handrail.subjects import Pattern, targets_of
from handrail.subjects.command.lowering import lower_option

_T = TypeVar("_T")

_IMPLIED_FACTS = {PathFact.CLEAN: (PathFact.COMMITTED, PathFact.EXISTS)}


def lower_condition(condition: Condition[Pattern]) -> Json:
    """Return the data that the Rego tests a condition with."""
    data = {**_lower_test(condition.test), "wanted": not condition.negated, "text": condition.text}
    if isinstance(condition.test, AlsoMatches) and condition.restricts:
        data["runners"] = True
    if isinstance(condition.test, HasOption) and condition.loosens:
        data["in_force"] = True
    return data


def follows_from(condition: Condition[Pattern], others: Iterable[Condition[Pattern]]) -> bool:
    """Tell whether a condition must hold whenever one of the others does."""
    wanted = _without_unless(condition)
    return any(
        _implies(wanted.test, given.test) if wanted.negated else _implies(given.test, wanted.test)
        for given in map(_without_unless, others)
        if given.negated == wanted.negated
    )


def _lower_test(test: Test[Pattern]) -> Json:
    match test:
        case OnBranch(globs):
            return {"test": "branch", "regex": _any_glob(globs)}
        case InMode(modes):
            return {"test": "mode", "values": sorted(modes)}
        case AtStage(stages):
            return {"test": "stage", "values": sorted(stages)}
        case HasUsed(classes):
            return {"test": "used", "values": sorted(classes)}
        case AlsoMatches(patterns):
            return {"test": "matches", "patterns": list(map(_lower_as_allow, patterns))}
        case RunsIn(folders):
            return {"test": "cwd", "patterns": list(map(_lower_as_allow, folders))}
        case HasOption(globs):
            return {"test": "option", "patterns": list(map(lower_option, globs))}
        case HasArgument(key, globs):
            return {"test": "arg", "key": key, "regex": _any_glob(globs)}
        case PathIs(fact):
            return {"test": "fact", "key": fact}
        case InWorktree():
            return {"test": "worktree"}
        case _:
            assert_never(test)


def _lower_as_allow(pattern: Pattern) -> Json:
    data = {**targets_of(pattern).lower(), "decision": "allow"}
    if isinstance(pattern, CommandPattern):  # to tell whether an unknown word could make it match
        data["generously"] = targets_of(replace(pattern, generous=True)).lower()
    return data


def _any_glob(globs: Sequence[str]) -> str:
    return f"(?s)^({'|'.join(glob.regex(text, '.*') for text in globs)})$"


def _without_unless(condition: Condition[Pattern]) -> Condition[Pattern]:
    """Restate an `unless` over a closed set as a `when` over the rest of it."""
    match condition.test if condition.negated else None:
        case InMode(modes):
            return Condition(InMode(frozenset(MODES) - modes))
        case AtStage(stages):
            return Condition(AtStage(frozenset(Stage) - stages))
    return condition


def _implies(test: Test[Pattern], other: Test[Pattern]) -> bool:
    match test:
        case OnBranch(globs):
            return isinstance(other, OnBranch) and _within(globs, other.globs, glob.matches)
        case InMode(modes):
            return isinstance(other, InMode) and modes <= other.modes
        case AtStage(stages):
            return isinstance(other, AtStage) and stages <= other.stages
        case HasUsed(classes):
            return isinstance(other, HasUsed) and classes <= other.classes
        case AlsoMatches(patterns):
            return isinstance(other, AlsoMatches) and _within(patterns, other.patterns, _contains)
        case RunsIn(folders):
            return isinstance(other, RunsIn) and _within(folders, other.folders, _contains)
        case HasOption(globs):
            return isinstance(other, HasOption) and _within(globs, other.globs, _option_contains)
        case HasArgument(key, globs):
            return (
                isinstance(other, HasArgument)
                and key == other.key
                and _within(globs, other.globs, glob.matches)
            )
        case PathIs(fact):
            return isinstance(other, PathIs) and other.fact in (fact, *_IMPLIED_FACTS.get(fact, ()))
        case InWorktree():
            return isinstance(other, InWorktree)
        case _:
            assert_never(test)


def _within(narrow: Sequence[_T], wide: Sequence[_T], contains: Callable[[_T, _T], bool]) -> bool:
    return all(any(contains(outer, inner) for outer in wide) for inner in narrow)


def _contains(wide: Pattern, narrow: Pattern) -> bool:
    return targets_of(wide).contains(narrow)


def _option_contains(wide: str, narrow: str) -> bool:
    return glob.matches(wide, narrow) or glob.matches(f"{wide}={WILD}", narrow)
