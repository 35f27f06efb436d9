"""What holds for every target in one context: the scopes, the dial, and each class's decision."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from handrail.language.policy import Policy, Rule
from handrail.language.viewpoints import Viewpoint
from handrail.model.layers import Layer
from handrail.model.request import Context
from handrail.model.scope import Scope, scopes_in_play
from handrail.model.vocabulary import (
    CLASSES,
    MODES,
    Decision,
    Dial,
    Mode,
    Source,
    Subject,
)
from handrail.semantics.findings import Finding, heaviest, strictest
from handrail.semantics.naming import Namer
from handrail.semantics.paths import Site
from handrail.semantics.precedence import MatchedRule, determining, locks, rank


class ClassDecision(NamedTuple):
    """Where a class stands before any rule about a target has its say."""

    findings: tuple[Finding, ...]
    """Each layer's `action` rule, and the mode's preset or the default unless one replaces it."""
    locks: tuple[Finding, ...]

    def by_rules(self) -> "ClassDecision":
        """Return it without the preset or the default."""
        return self._replace(findings=tuple(found for found in self.findings if found.rule))

    def is_like(self, other: "ClassDecision") -> bool:
        """Return whether the two have the same say in every verdict, whatever rules they cite."""
        ours, theirs = ({f._replace(rule=None) for f in side.findings} for side in (self, other))
        return ours == theirs and heaviest(self.locks) == heaviest(other.locks)


class ResolvedContext(NamedTuple):
    """A request's context, with all that a policy says about it."""

    scopes: tuple[Scope, ...]
    mode: Mode
    approver: bool
    approved: bool
    dials: Mapping[Layer, Dial]
    """The settings that count, by layer."""
    classes: Mapping[str, ClassDecision]
    opaque: tuple[Finding, ...]
    """The findings about any opaque effect."""
    undecided: Mapping[str, Sequence[ClassDecision]]
    """Where a class would stand, for each `action` rule whose conditions cannot be known."""
    has_defaults: bool = True
    """If not, only rules speak: there are no defaults, presets or floors."""

    def seen_from(self, viewpoint: Viewpoint) -> "ResolvedContext":
        """Leave out other layers' `propose_only`, and the defaults if the viewpoint has none."""
        dials = {
            layer: dial
            for layer, dial in self.dials.items()
            if dial is Dial.ACT_FREELY or layer in viewpoint.layers
        }
        if viewpoint.has_defaults:
            return self._replace(dials=dials)
        return self._replace(
            dials=dials,
            mode=self.mode._replace(read_only=False),
            classes={name: own.by_rules() for name, own in self.classes.items()},
            undecided={
                name: [own.by_rules() for own in ways] for name, ways in self.undecided.items()
            },
            has_defaults=False,
        )

    def layers_set_to(self, dial: Dial) -> set[Layer]:
        """Return the layers that give the agent this autonomy."""
        return {layer for layer, setting in self.dials.items() if setting is dial}


def resolve_context(
    context: Context,
    policy: Policy,
    rules: Sequence[Rule],
    site: Site,
    namer: Namer,
    undecided: Sequence[Rule] = (),
) -> ResolvedContext:
    """Resolve the context by the dials, and the `action` and `opaque` rules that are present.

    `undecided` are the asks and denies whose conditions cannot be known.
    """
    scopes, mode = scopes_in_play(context), MODES[context.mode]
    actions: dict[str, list[Rule]] = {name: [] for name in CLASSES}
    for rule in rules:
        if rule.subject is Subject.ACTION:
            actions[str(rule.pattern)].append(rule)
    opaque_rules = [rule for rule in rules if rule.subject is Subject.OPAQUE]

    def of_class(name: str, *more: Rule) -> ClassDecision:
        if about_it := [*actions[name], *more]:
            return _class_decision(name, rank(about_it, site, namer), scopes, mode)
        return _without_rules(name, mode)

    def of_opaque(*more: Rule) -> list[Finding]:
        ranked = rank([*opaque_rules, *more], site, namer)
        return [Finding.of(rule) for rule in determining(ranked, scopes) + locks(ranked, scopes)]

    classes = {name: of_class(name) for name in CLASSES}
    found = _beside_built_in(of_opaque(), Finding(Decision.ASK, Source.DEFAULT))
    possible: dict[str, list[ClassDecision]] = {}
    for rule in undecided:
        if rule.subject is Subject.OPAQUE:
            found += of_opaque(rule)
        else:
            possible.setdefault(str(rule.pattern), []).append(of_class(str(rule.pattern), rule))
    opaque = tuple(finding._replace(non_overridable=True) for finding in found)
    dials = dict(_dials(policy, context))
    return ResolvedContext(
        scopes, mode, context.approver, context.approved, dials, classes, opaque, possible
    )


def _dials(policy: Policy, context: Context) -> Iterator[tuple[Layer, Dial]]:
    for part in policy.layers:
        dial = part.dials.get((context.space or "", context.agent or ""))
        if dial is Dial.PROPOSE_ONLY or (dial is Dial.ACT_FREELY and not part.layer.only_tightens):
            yield part.layer, dial


def _beside_built_in(by_rules: list[Finding], built_in: Finding) -> list[Finding]:
    """Add a default or a preset, unless a layer that does more than tighten has a rule for it."""
    is_replaced = any(found.layer and not found.layer.only_tightens for found in by_rules)
    return by_rules if is_replaced else [*by_rules, built_in]


@cache
def _without_rules(name: str, mode: Mode) -> ClassDecision:
    return _class_decision(name, (), (), mode)


def _class_decision(
    name: str, rules: Sequence[MatchedRule], scopes: tuple[Scope, ...], mode: Mode
) -> ClassDecision:
    winners = determining(rules, scopes)
    by_layer = [
        strictest(Finding.of(rule, name) for rule in winners if rule.layer == layer)
        for layer in sorted({rule.layer for rule in winners})
    ]
    if mode.read_only and (preset := CLASSES[name].preset):
        built_in = Finding(preset, Source.PRESET, about=name)
    else:
        built_in = Finding(CLASSES[name].default, Source.DEFAULT, about=name)
    held = tuple(Finding.of(lock, name) for lock in locks(rules, scopes))
    return ClassDecision(tuple(_beside_built_in(by_layer, built_in)), held)
