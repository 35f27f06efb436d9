"""Conditions: the `when` and `unless` clauses of a rule.

Each test lists alternatives, and holds if any of them does.
"""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec import Struct

from handrail.model.facts import PathFact
from handrail.model.vocabulary import Stage
from handrail.patterns.paths import PathPattern

P_co = TypeVar("P_co", covariant=True)


class OnBranch(Struct, frozen=True):
    """`branch GLOB`. A wildcard spans `/`."""

    globs: tuple[str, ...]


class InMode(Struct, frozen=True):
    """`mode NAME`."""

    modes: frozenset[str]


class AtStage(Struct, frozen=True):
    """`stage NAME`."""

    stages: frozenset[Stage]


class HasUsed(Struct, frozen=True):
    """`used CLASS`."""

    classes: frozenset[str]


class AlsoMatches(Struct, Generic[P_co], frozen=True):
    """`matches PATTERN`, read as an allow is. On an `opaque` rule, these are command patterns."""

    patterns: tuple[P_co, ...]


class RunsIn(Struct, frozen=True):
    """`cwd PATH`."""

    folders: tuple[PathPattern, ...]


class HasOption(Struct, frozen=True):
    """`option OPTION[=GLOB]`."""

    globs: tuple[str, ...]
    """Each is `name`, which takes any value, or `name=value`."""


class HasArgument(Struct, frozen=True):
    """`arg KEY [GLOB]`."""

    key: str
    globs: tuple[str, ...]
    """One wildcard, if the rule gives no glob."""


class PathIs(Struct, frozen=True):
    """`exists`, `committed`, `clean`, `ignored` or `created`."""

    fact: PathFact


class InWorktree(Struct, frozen=True):
    """`worktree`."""


Test = (
    OnBranch
    | InMode
    | AtStage
    | HasUsed
    | AlsoMatches[P_co]
    | RunsIn
    | HasOption
    | HasArgument
    | PathIs
    | InWorktree
)


@dataclass(frozen=True)
class Condition(Generic[P_co]):
    """One clause. It holds when its test does, or after `unless` when it does not."""

    test: Test[P_co]
    negated: bool = False
    text: str = field(default="", compare=False)
    """The clause as it is written, from `when` or `unless` on."""
    restricts: bool = field(default=False, compare=False)
    """It is a clause of an ask or a deny, where `matches` also looks at a command's runners."""

    @property
    def loosens(self) -> bool:
        """Whether passing the test makes the policy milder. An option must then be in force."""
        return self.restricts == self.negated
