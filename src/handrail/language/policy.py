"""A resolved policy: imports joined, alternatives spelled out, every pattern understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import Struct
from msgspec.structs import force_setattr

from handrail.effects.catalogue import Catalogue
from handrail.language.rego import NO_REGO, ImportedRego
from handrail.language.syntax import Autonomy, Module, Span
from handrail.model.effects import Json
from handrail.model.layers import PROJECT_LAYER, Layer
from handrail.model.scope import Scope
from handrail.model.vocabulary import ArgumentRole, Decision, Dial, Subject
from handrail.patterns.conditions import Condition
from handrail.patterns.paths import PathPattern
from handrail.patterns.tools import ToolPattern
from handrail.subjects import Pattern, targets_of
from handrail.subjects.protocol import TargetSet

PACK_PREFIX = "pack:"


class Rule(Struct, frozen=True, eq=False):
    """One alternative of a written rule. Two are equal only if they are the same object."""

    scope: Scope
    subject: Subject
    pattern: Pattern
    decision: Decision
    locked: bool
    reason: str
    next_step: str
    span: Span
    conditions: tuple[Condition[Pattern], ...] = ()
    """All of them must hold, or the rule is absent."""
    layer: Layer = PROJECT_LAYER

    def __post_init__(self) -> None:
        restricts = self.decision is not Decision.ALLOW
        if any(condition.restricts != restricts for condition in self.conditions):
            marked = tuple(replace(condition, restricts=restricts) for condition in self.conditions)
            force_setattr(self, "conditions", marked)

    @property
    def targets(self) -> TargetSet[Pattern]:
        """The set of targets that the rule's pattern matches."""
        return targets_of(self.pattern)

    @property
    def pack(self) -> str | None:
        """The pack that the rule comes from, as verdicts cite it."""
        name = self.span.file.name
        return name if name.startswith(PACK_PREFIX) else None

    @property
    def is_packs_ask(self) -> bool:
        """Whether it is a pack's ask, which names no class and speaks for no other command."""
        return self.decision is Decision.ASK and self.pack is not None


class Declaration(Struct, frozen=True):
    """One alternative of a `declare` line: some tools, with their classes and roles."""

    scope: Scope
    pattern: ToolPattern
    classes: tuple[str, ...]
    span: Span
    roles: tuple[ArgumentRole, ...] = ()
    layer: Layer = PROJECT_LAYER


@dataclass(frozen=True)
class Policy:
    """All that a policy says, with its imports joined."""

    rules: tuple[Rule, ...]
    """The rules, by file and then by line."""
    declarations: tuple[Declaration, ...]
    dials: Mapping[tuple[str, str], Dial]
    """The dials, by space and agent."""
    autonomy: tuple[tuple[Scope, Autonomy], ...]
    """Every line that sets a dial, with its space."""
    scopes: tuple[Scope, ...]
    """The workspace, and every agent and space that has a block."""
    catalogue: Catalogue
    catalogue_additions: tuple[Json, ...]
    modules: tuple[Module, ...]
    """The syntax trees, with the main file first."""
    files: tuple[Path, ...]
    """Every file that the policy was read from."""
    guarded_imports: tuple[PathPattern, ...]
    """The imported files that are not protected by their name alone."""
    rego: ImportedRego = NO_REGO
    layer: Layer = PROJECT_LAYER
    parts: tuple["Policy", ...] = ()
    """If it joins several layers, the policy of each, in the order of `rules`."""
    fingerprint: str | None = field(default=None, init=False, compare=False)
    """A name for all that it was made of, by which its bundle is cached. `replace` drops it."""

    def with_fingerprint(self, fingerprint: str) -> "Policy":
        """Return the same policy, known by that name."""
        policy = replace(self)
        object.__setattr__(policy, "fingerprint", fingerprint)
        return policy

    @property
    def layers(self) -> tuple["Policy", ...]:
        """The policy of each layer. One that joins none is its own only layer."""
        return self.parts or (self,)
