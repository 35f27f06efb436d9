"""What policies say, apart from where. What two policies both say is one object."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, TypeGuard, cast

from typing_extensions import TypeVar

from handrail.model.layers import PROJECT_LAYER, Layer
from handrail.model.scope import Scope
from handrail.model.vocabulary import SETTING_SUBJECTS, ArgumentRole, Decision, Dial, Subject
from handrail.patterns.conditions import Condition
from handrail.semantics.implication import all_follow
from handrail.semantics.match import is_total
from handrail.subjects import Pattern

P_co = TypeVar("P_co", bound=Pattern, default=Pattern, covariant=True)
P = TypeVar("P", bound=Pattern)


@dataclass(frozen=True, eq=False)
class Provision:
    """One thing that a policy says, and that an edit can add or remove."""

    scope: Scope
    number: int = field(default=-1, kw_only=True)
    """Its place in the order in which provisions were first met."""
    layer: Layer = field(default=PROJECT_LAYER, kw_only=True)

    def __lt__(self, other: "Provision") -> bool:
        return self.number < other.number

    @property
    def content(self) -> frozenset[tuple[str, object]]:
        """All that it says within its scope. Every field that a subclass adds is part of this."""
        return frozenset(item for item in vars(self).items() if item[0] not in ("scope", "number"))

    @property
    def is_setting(self) -> bool:
        """Whether it matches no target, and so may bear on any."""
        return True


class ClauseKind(Enum):
    """What a clause does with the targets that it matches."""

    RULE = auto()
    DECLARATION = auto()
    GUARDRAIL = auto()
    """It protects an imported file, which is as good as a locked ask."""


@dataclass(frozen=True, eq=False)
class Clause(Provision, Generic[P_co]):
    """One alternative of a statement that has a pattern, without its reason."""

    subject: Subject
    pattern: P_co
    decision: Decision = Decision.ALLOW
    locked: bool = False
    pack: str | None = None
    kind: ClauseKind = ClauseKind.RULE
    classes: frozenset[str] = frozenset()
    """Those that a declaration gives."""
    roles: frozenset[ArgumentRole] = frozenset()
    """Those that a declaration gives the tool's arguments."""
    conditions: tuple[Condition[Pattern], ...] = ()

    def __str__(self) -> str:
        return str(self.pattern)

    @property
    def is_setting(self) -> bool:
        return self.subject in SETTING_SUBJECTS

    @property
    def restricts(self) -> bool:
        """Whether it is an ask or a deny."""
        return self.decision is not Decision.ALLOW

    @property
    def force(self) -> Hashable:
        """All but its pattern that bears on a verdict."""
        place = self.layer, self.scope, self.pack
        return place, self.subject, self.decision, self.locked, self.conditions

    @property
    def is_total(self) -> bool:
        """Whether it matches even a path or a host that is not known."""
        return is_total(self)

    def is_looser(self, other: "Clause") -> bool:
        """Return whether its decision is looser than the other's."""
        return self.decision.strictness < other.decision.strictness

    def is_present_with(self, other: "Clause") -> bool:
        """Return whether its conditions hold wherever the other's do."""
        return all_follow(self.conditions, other.conditions)

    def is_beside(self, other: "Clause") -> bool:
        """Return whether the other is a different clause of the same layer, scope and kind."""
        alike = self.subject is other.subject and self.kind is other.kind
        return (
            self is not other and alike and (self.layer, self.scope) == (other.layer, other.scope)
        )


@dataclass(frozen=True, eq=False)
class AgentDial(Provision):
    """An agent's autonomy in the space that is its scope."""

    agent: str
    dial: Dial

    def __str__(self) -> str:
        return self.agent


@dataclass(frozen=True, eq=False)
class CatalogueEntry(Provision):
    """What a team's catalogue says of one program."""

    program: str

    def __str__(self) -> str:
        return self.program


_Kind = TypeVar("_Kind", bound=Provision)


class Provisions:
    """All that the policies under study say, each thing once."""

    def __init__(self) -> None:
        self._known: dict[object, Provision] = {}

    def intern(self, provision: _Kind) -> _Kind:
        """Return the one object that says what this one does. It takes over a new provision."""
        known = self._known.setdefault((type(provision), *vars(provision).values()), provision)
        if known is provision:
            object.__setattr__(provision, "number", len(self._known))
        return cast(_Kind, known)

    def clauses(self) -> list[Clause]:
        """Return those that have a pattern."""
        return clauses_in(self._known.values())


def clauses_in(provisions: Iterable[Provision]) -> list[Clause]:
    """Return the provisions that have a pattern."""
    return [provision for provision in provisions if isinstance(provision, Clause)]


def has_pattern(clause: Clause, kind: type[P]) -> TypeGuard[Clause[P]]:
    """Return whether the clause's pattern is of this type."""
    return isinstance(clause.pattern, kind)


def with_pattern(clauses: Iterable[Clause], kind: type[P]) -> Iterator[Clause[P]]:
    """Yield the clauses whose patterns are of this type."""
    return (clause for clause in clauses if has_pattern(clause, kind))
