"""Which conditions follow from which, wherever the workspace is."""

from collections.abc import Iterable, Sequence

from handrail.model.facts import PathFact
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
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
    Test,
)
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import PathPattern
from handrail.patterns.sql import SqlPattern
from handrail.patterns.tools import ToolPattern
from handrail.semantics import commands, hosts, paths, sql
from handrail.semantics.globs import STAR, each_fits_some, fits
from handrail.subjects import Pattern

_TRUE_OF_CLEAN = (PathFact.COMMITTED, PathFact.EXISTS)


def all_follow(
    conclusions: Iterable[Condition[Pattern]], premises: Sequence[Condition[Pattern]]
) -> bool:
    """Return whether each of the conclusions follows from one of the premises."""
    return all(
        any(follows_from(conclusion, premise) for premise in premises) for conclusion in conclusions
    )


def follows_from(conclusion: Condition[Pattern], premise: Condition[Pattern]) -> bool:
    """Return whether the first condition holds wherever the second does."""
    conclusion, premise = _affirmed(conclusion), _affirmed(premise)
    if conclusion.negated != premise.negated:
        return False
    if conclusion.negated:
        return _includes(premise.test, conclusion.test)
    return _includes(conclusion.test, premise.test)


def _affirmed(condition: Condition[Pattern]) -> Condition[Pattern]:
    """Turn `unless` into `when` of the other values, where those can be listed."""
    match condition.test if condition.negated else None:
        case InMode(modes):
            return Condition(InMode(frozenset(MODES) - modes))
        case AtStage(stages):
            return Condition(AtStage(frozenset(Stage) - stages))
    return condition


def _includes(wide: Test[Pattern], narrow: Test[Pattern]) -> bool:
    """Return whether the first test passes wherever the second does."""
    match wide, narrow:
        case OnBranch(outer), OnBranch(inner):
            return each_fits_some(outer, inner)
        case InMode(modes), InMode(fewer_modes):
            return fewer_modes <= modes
        case AtStage(stages), AtStage(fewer_stages):
            return fewer_stages <= stages
        case HasUsed(classes), HasUsed(fewer_classes):
            return fewer_classes <= classes
        case AlsoMatches(patterns), AlsoMatches(others):
            return all(any(_contains(pattern, other) for pattern in patterns) for other in others)
        case RunsIn(folders), RunsIn(inner_folders):
            return _includes(AlsoMatches(folders), AlsoMatches(inner_folders))
        case HasOption(outer), HasOption(inner):
            return each_fits_some((*outer, *(f"{glob}={STAR}" for glob in outer)), inner)
        case HasArgument(key, outer), HasArgument(other_key, inner):
            return key == other_key and each_fits_some(outer, inner)
        case PathIs(fact), PathIs(other_fact):
            return fact is other_fact or (other_fact is PathFact.CLEAN and fact in _TRUE_OF_CLEAN)
        case InWorktree(), InWorktree():
            return True
    return False


def _contains(wide: Pattern, narrow: Pattern) -> bool:
    match wide, narrow:
        case PathPattern() as files, PathPattern() as fewer_files:
            return paths.always_contains(files, fewer_files)
        case CommandPattern() as words, CommandPattern() as other_words:
            return commands.contains(words, other_words, generous=False)
        case HostPattern() as names, HostPattern() as fewer_names:
            return hosts.contains(names, fewer_names)
        case ToolPattern(name=glob), ToolPattern(name=name):
            return fits(glob, name)
        case SqlPattern() as statements, SqlPattern(keywords=keywords):
            return sql.matches(statements, keywords)
    return False
