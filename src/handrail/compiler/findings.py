"""Findings in the form that the Rego reports them: finished, and ranked so that `min` is strictest.

A compiled rule is its own finding. Defaults, presets and floors are built-in ones of the same form.
"""

from handrail.language.policy import Rule
from handrail.language.syntax import Span
from handrail.model.effects import Json
from handrail.model.layers import Layer
from handrail.model.scope import Scope
from handrail.model.vocabulary import CLASSES, MODES, Decision, Source, Subject

NON_OVERRIDABLE_ASK = 3
"""The weight of an ask that the dial cannot lift: between an ask's and a deny's."""

STEPS = {source: step for step, source in enumerate(Source)}
"""Where a source comes in the order of precedence."""

_POSITIONS = 10**6
"""More than there can be rules, so that a rank's last six digits are a rule's id."""

KEEP_TO = "keep to what is allowed: "
"""The start of a next step that lists allowed patterns."""

NEXT_STEPS = {
    Decision.ALLOW: "",
    Decision.ASK: "wait for a person to approve it",
    Decision.DENY: "do without it, or ask a person to do it or to change the policy",
}
_NEXT_STEPS_BY_SOURCE = {
    Source.AUTONOMY: "propose this action to a person instead of taking it",
    Source.PRESET: "describe the change instead of making it, or ask a person to switch modes",
    Source.PROTECTED: "show the change to a person, who can approve it or make it",
}
_READ_ONLY_LACKS = {"files": "way to change files", "undeclared": "undeclared tools"}


def weight(decision: Decision, *, non_overridable: bool = False) -> int:
    """Return the strictness, with room below deny for an ask that the dial cannot lift."""
    if non_overridable and decision is Decision.ASK:
        return NON_OVERRIDABLE_ASK
    return 2 * decision.strictness


def rule_finding(number: int, rule: Rule, alternatives: list[str]) -> Json:
    """Make a rule's finding. A deny's next step lists `alternatives`, which are allowed."""
    span = rule.span
    finding = {
        **_ranked(rule.decision, rule.scope.kind.source, number),
        **ownership(rule.layer),
        "id": number,
        "subject": rule.subject,
        "rule": {"file": span.file.name, "line": span.line, "text": span.text},
    }
    if rule.subject is Subject.OPAQUE:  # its cause is only known when an action is judged
        finding["non_overridable"] = True
    elif rule.decision is not Decision.ALLOW:
        finding["reason"] = f"the policy says `{span.text}`"
        finding["next_step"] = NEXT_STEPS[rule.decision]
    else:
        finding["reason"] = ""
    if rule.reason:
        finding["reason"] = rule.reason
    if rule.decision is Decision.ALLOW:
        finding["next_step"] = ""
        if not rule.layer.only_tightens:
            finding["grants"] = True
    elif rule.next_step:
        finding |= {"next_step": rule.next_step, "has_own_next_step": True}
    elif alternatives and rule.decision is Decision.DENY:
        finding["next_step"] = KEEP_TO + ", ".join(alternatives)
    if rule.locked:
        finding |= {"locked": True, "non_overridable": True}
    return finding


def module_finding(
    number: int, decision: Decision, scope: Scope, layer: Layer, cited: Span
) -> Json:
    """Make the finding that an imported module's reason and next step are put in."""
    return {
        **_ranked(decision, scope.kind.source, number),
        **ownership(layer),
        "rule": {"file": cited.file.name, "line": cited.line, "text": cited.text},
        "reason": f"{cited.file.name} says so",
        "next_step": NEXT_STEPS[decision],
        "locked": True,
        "non_overridable": True,
    }


def built_in_findings() -> Json:
    """Make the findings that concern no class and no mode."""
    protected = _built_in(Decision.ASK, Source.PROTECTED, "only a person changes the guardrails")
    only_proposes = "this agent only proposes in this space"
    return {
        "nothing_against": _built_in(Decision.ALLOW, Source.DEFAULT, position=_POSITIONS - 1),
        "pinned": _built_in(Decision.ALLOW, Source.PINNED),
        "propose_only": _built_in(Decision.DENY, Source.AUTONOMY, only_proposes),
        "protected": {**protected, "non_overridable": True},
        "opaque": {
            **_ranked(Decision.ASK, Source.DEFAULT, len(CLASSES) + 1),
            "rule": None,
            "layer": None,
            "non_overridable": True,
        },
    }


def floor_findings(mode: str) -> Json:
    """Make the findings of a mode's floors, by what an effect changes."""
    floors = {"guardrails": built_in_findings()["protected"]}
    if MODES[mode].read_only:
        for changes, lack in _READ_ONLY_LACKS.items():
            reason = f"{mode} mode is read-only, and has no {lack}"
            floors[changes] = _built_in(Decision.DENY, Source.PRESET, reason)
    return floors


def class_findings(mode: str) -> Json:
    """Make each class's finding in a mode, for when no `action` rule speaks of it."""
    findings = {}
    for position, (name, about) in enumerate(sorted(CLASSES.items()), start=1):
        if MODES[mode].read_only and about.preset:
            reason = f"{about.meaning} is off in {mode} mode"
            findings[name] = _built_in(about.preset, Source.PRESET, reason, position)
        else:
            reason = f"{about.meaning} needs approval" if about.default is Decision.ASK else ""
            findings[name] = _built_in(about.default, Source.DEFAULT, reason, position)
    return findings


def _built_in(decision: Decision, source: Source, reason: str = "", position: int = 0) -> Json:
    next_step = _NEXT_STEPS_BY_SOURCE.get(source, NEXT_STEPS[decision])
    return {
        **_ranked(decision, source, position),
        "rule": None,
        "layer": None,
        "reason": reason,
        "next_step": next_step,
    }


def _ranked(decision: Decision, source: Source, position: int) -> Json:
    """Order by strictness, then by source, then by file and line."""
    looseness = Decision.DENY.strictness - decision.strictness
    rank = (looseness * len(STEPS) + STEPS[source]) * _POSITIONS + position
    return {"_rank": rank, "decision": decision, "source": source}


def ownership(layer: Layer) -> Json:
    """Say which layer something is from: its kind, for verdicts, and its name as `owner`."""
    owned = {"layer": layer.kind, "owner": str(layer)}
    return {**owned, "only_tightens": True} if layer.only_tightens else owned
