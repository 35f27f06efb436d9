"""What is known of an effect beyond its target. Python gathers facts, and the Rego judges them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from handrail.model.vocabulary import ArgumentRole, Subject

NO_BRANCH = ""
"""The branch of a detached HEAD, and of a folder with no repository. It matches no glob."""


class PathFact(StrEnum):
    """What a condition can ask of a path."""

    EXISTS = "exists"
    COMMITTED = "committed"
    CLEAN = "clean"
    IGNORED = "ignored"
    CREATED = "created"


class Facts(NamedTuple):
    """One effect's facts. None is unknown, as is whatever no rule asks about."""

    branch: str | None = None
    exists: bool | None = None
    committed: bool | None = None
    clean: bool | None = None
    ignored: bool | None = None
    created: bool | None = None
    args: tuple[tuple[str, str], ...] | None = None
    """The tool's arguments that rules ask about and that the call has, by dotted key, as text."""

    def of_path(self, fact: PathFact) -> bool | None:
        """Return one of the facts about a path."""
        value: bool | None = getattr(self, fact)
        return value

    def to_json(self) -> dict[str, object]:
        """Return the facts that are known."""
        known = {name: value for name, value in self._asdict().items() if value is not None}
        return known if self.args is None else known | {"args": dict(self.args)}


NO_FACTS = Facts()


class ToolDescription(NamedTuple):
    """What a declaration says of some tools' arguments."""

    scope: tuple[str, str]
    """Its kind and its name."""
    tools: str
    """A glob."""
    has_classes: bool
    roles: tuple[ArgumentRole, ...]


class AskedPlace(NamedTuple):
    """The path pattern of a rule that asks about the paths that it matches."""

    subject: Subject
    anchor: str
    segments: tuple[str, ...]
    covers: bool


@dataclass(frozen=True)
class AskedFacts:
    """The facts that a policy's conditions ask about, by the kind of effect that carries them."""

    branch: frozenset[Subject] = frozenset()
    paths: frozenset[tuple[Subject, PathFact]] = frozenset()
    places: frozenset[AskedPlace] = frozenset()
    arguments: frozenset[tuple[str, str]] = frozenset()
    """A glob for tools, and the key of an argument of theirs."""
    tools: frozenset[ToolDescription] = frozenset()
    all_arguments: bool = False
    """The policy imports Rego, which may read any of them."""
    sql: bool = False
    """SQL is read, since a rule or imported Rego may judge statements."""

    def of_paths(self, subject: Subject) -> list[PathFact]:
        """List the facts that are asked about a path that is read, written or deleted."""
        return sorted([fact for about, fact in self.paths if about is subject])

    def to_json(self) -> dict[str, object]:
        """Return the parts that are not empty."""
        parts = ((name, asked) for name, asked in vars(self).items() if asked)
        return {name: asked if asked is True else sorted(asked) for name, asked in parts}


NOTHING_ASKED = AskedFacts()
