"""The thirteen classes as one scope sees them in chat mode."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import StrEnum

from handrail.compiler.bundle import compile_policy
from handrail.language.diagnostics import PolicyError
from handrail.language.loader import parse_policy
from handrail.language.policy import Policy, Rule
from handrail.model.effects import Json
from handrail.model.layers import LayerKind
from handrail.model.request import Context, Request
from handrail.model.scope import scopes_in_play
from handrail.model.verdict import Citation, EffectVerdict, Verdict
from handrail.model.vocabulary import CLASSES, Decision, Source
from handrail.opa.joint import jointly, judges_in
from handrail.opa.judge import Judge
from handrail.patterns.classes import ClassPattern
from handrail.patterns.conditions import InMode


class Origin(StrEnum):
    """Where a class's decision comes from, as one scope sees it."""

    THIS_SCOPE = "this scope"
    INHERITED = "inherited"
    DEFAULT = "built-in default"
    CONDITIONAL = "a rule with conditions"
    """Only a server's bundle gives this, since its rules cannot be left out."""


@dataclass(frozen=True)
class ConditionalRule:
    """An `action` rule that has its say only while its conditions hold."""

    rule: Citation
    text: str
    """The decision and the conditions."""


@dataclass(frozen=True)
class Row:
    """One class's decision."""

    name: str
    decision: Decision
    """What happens, with the dial applied."""
    resolved: Decision
    origin: Origin
    source: Source
    rule: Citation | None
    layer: LayerKind | None = None
    conditional: tuple[ConditionalRule, ...] = ()

    def to_json(self) -> Json:
        """Return the form that `--json` prints."""
        row = asdict(self)
        if not self.conditional:
            del row["conditional"]
        return {"class": row.pop("name"), **row}


def matrix(
    judge: Judge, policy: Policy | None, *, agent: str | None = None, space: str | None = None
) -> list[Row]:
    """Ask OPA about each class alone, and list the rules that have conditions.

    Those that depend on more than the mode are left out of the decision.
    """
    scopes = scopes_in_play(Context(agent=agent, space=space))
    conditional = [
        rule
        for rule in (policy.rules if policy else ())
        if rule.conditions and isinstance(rule.pattern, ClassPattern) and rule.scope in scopes
    ]
    if policy and conditional:
        plain = replace(policy, rules=tuple(filter(_needs_only_the_mode, policy.rules)))
        local, *servers = judges_in(judge)
        judge = jointly([Judge(local.opa, compile_policy(plain), local.environment), *servers])
    here = Source.SPACE if space else Source.AGENT if agent else Source.WORKSPACE
    verdicts = judge.decide_all(
        Request(action=(name,), agent=agent, space=space) for name in CLASSES
    )
    rows = (_row(name, verdict, here) for name, verdict in zip(CLASSES, verdicts, strict=True))
    return [replace(row, conditional=_listed(conditional, row)) for row in rows]


def _needs_only_the_mode(rule: Rule) -> bool:
    return all(isinstance(condition.test, InMode) for condition in rule.conditions)


def _listed(rules: list[Rule], row: Row) -> tuple[ConditionalRule, ...]:
    listed = (
        ConditionalRule(
            rule.span.citation,
            " ".join([rule.decision, *(condition.text for condition in rule.conditions)]),
        )
        for rule in rules
        if rule.pattern == ClassPattern(row.name)
    )
    return tuple(other for other in listed if other.rule != row.rule)


def _has_conditions(cited: Citation) -> bool:
    with suppress(PolicyError):  # a server's bundle may be newer than this client
        return not all(map(_needs_only_the_mode, parse_policy(cited.text).rules))
    return False


def _row(name: str, verdict: Verdict, here: Source) -> Row:
    found: Verdict | EffectVerdict = verdict.effects[0] if verdict.effects else verdict
    origins = {here: Origin.THIS_SCOPE, Source.DEFAULT: Origin.DEFAULT}
    origin = origins.get(found.source, Origin.INHERITED)
    if found.rule and _has_conditions(found.rule):
        origin = Origin.CONDITIONAL
    return Row(
        name, verdict.decision, verdict.resolved, origin, found.source, found.rule, found.layer
    )
