"""What a rule's pattern alone says about a test. Each answer is given only when it is certain."""

from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from handrail.analysis.clauses import Clause
from handrail.analysis.layouts import IN_HOME
from handrail.analysis.regions.domain import RuleIndex
from handrail.analysis.regions.paths import PathDomain
from handrail.effects.catalogue import Catalogue
from handrail.model import roots
from handrail.model.scope import WORKSPACE
from handrail.model.vocabulary import Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import AlsoMatches, HasOption, Test
from handrail.patterns.glob import WILD
from handrail.patterns.paths import DEEP, PathPattern
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics.commands import has_option
from handrail.semantics.conditions import Truth
from handrail.subjects import Pattern, targets_of
from handrail.subjects.command.overlap import covers, may_overlap
from handrail.subjects.protocol import SimpleSet

_PORTABLE = {roots.WORKSPACE, roots.ANYWHERE, roots.OUTSIDE}


@lru_cache(1 << 14)
def settled_by_pattern(pattern: Pattern, test: Test[Pattern], catalogue: Catalogue) -> Truth:
    """Return the test's result if it is the same for every known target of the pattern.

    A command's runner is left aside: see `sees_runners`.
    """
    match test, pattern:
        case AlsoMatches(others), _ if type(others[0]) is type(pattern):
            if any(_covers(other, pattern) for other in others):
                return True
            return None if any(may_meet(pattern, other, catalogue) for other in others) else False
        case HasOption(globs), CommandPattern(words=words, instances=instances):
            spelled = all(
                any(has_option(command, glob, IN_HOME.home, potential=False) for glob in globs)
                for command in instances
            )
            # After a wildcard, a word that looks like an option may be a value or follow `--`.
            return True if spelled and WILD not in "".join(words[:-1]) else None
    return None


def sees_runners(pattern: Pattern, test: Test[Pattern]) -> bool:
    """Tell whether a rule's test may pass by the command's runner, whatever the command is."""
    is_ask_or_deny = isinstance(pattern, CommandPattern) and pattern.generous
    return is_ask_or_deny and isinstance(test, AlsoMatches)


def may_meet(one: Pattern, other: Pattern, catalogue: Catalogue) -> bool:
    """Return whether a target could match two patterns of one type, wherever the workspace is."""
    with suppress(BudgetExceeded):
        if isinstance(one, CommandPattern) and isinstance(other, CommandPattern):
            return may_overlap(one, other, catalogue)
        if isinstance(one, PathPattern) and isinstance(other, PathPattern):
            return _paths_may_meet(one, other)
        if isinstance(targets := targets_of(one), SimpleSet):
            return bool(targets.intersect(other))
    return True


def _paths_may_meet(one: PathPattern, other: PathPattern) -> bool:
    if one.anchor != other.anchor and not {one.anchor, other.anchor} <= _PORTABLE:
        return True
    first, second = (Clause(WORKSPACE, Subject.READ, pattern) for pattern in (one, other))
    domain = PathDomain(Subject.READ, RuleIndex([]), IN_HOME)
    return any(region.intersect(second) for region in domain.regions(first))


def _covers(wide: Pattern, narrow: Pattern) -> bool:
    if isinstance(wide, CommandPattern) and isinstance(narrow, CommandPattern):
        return not narrow.generous and covers(wide, narrow)
    if isinstance(narrow, PathPattern) and narrow.covers and narrow.segments[-1:] != (DEEP,):
        below = replace(narrow, segments=(*narrow.segments, DEEP))
        return all(map(targets_of(wide).contains, (narrow, below)))
    return targets_of(wide).contains(narrow)
