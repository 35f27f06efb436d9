"""The tables that the Rego library reads as `data.handrail.vocabulary`."""

from collections.abc import Iterable

from handrail.compiler import findings
from handrail.model import schemas
from handrail.model.effects import Json
from handrail.model.schema import listed_types
from handrail.model.vocabulary import CLASSES, HOST_SPELLINGS, MODES, Decision
from handrail.patterns import wellknown
from handrail.patterns.paths import PathPattern

_UNKNOWN_PARTS = {
    **{
        part: f"a {part} is only known at run time, and a stricter rule could apply to it"
        for part in ("word", "path", "host", "port")
    },
    "statement": "an SQL statement cannot be read or runs unseen code, "
    "and a stricter rule could apply to it",
    "program": "a program that the catalogue lacks may run its arguments, "
    "and a stricter rule applies to them",
}


def vocabulary() -> Json:
    """Make the data that is the same for every policy."""
    return {
        "classes": {name: about.meaning for name, about in CLASSES.items()},
        "modes": {name: _mode(name) for name in MODES},
        "findings": findings.built_in_findings(),
        "strictness": {decision: findings.weight(decision) for decision in Decision},
        "steps": findings.STEPS,
        "non_overridable_ask": findings.NON_OVERRIDABLE_ASK,
        "unknown_parts": _UNKNOWN_PARTS,
        "hosts": HOST_SPELLINGS,
        "credentials": _any_of(wellknown.CREDENTIALS),
        "not_credentials": _any_of(wellknown.NOT_CREDENTIALS),
        "guardrails": _any_of(wellknown.GUARDRAILS),
        "shapes": {
            "input": _shape(schemas.INPUT),
            **{kind: _shape(schema) for kind, schema in schemas.EFFECTS.items()},
        },
    }


def _mode(name: str) -> Json:
    data: Json = {
        "floors": findings.floor_findings(name),
        "standings": findings.class_findings(name),
    }
    if pinned := MODES[name].pinned_verb:
        data["pinned_tool"] = pinned
    return data


def _any_of(patterns: Iterable[PathPattern]) -> str:
    """Join patterns that start with `**`, which is the same as not being anchored.

    They are sorted, since OPA's regex compiler only merges the common starts of neighbours.
    """
    tails = (PathPattern("/", known.segments[1:], known.covers).regex() for known in patterns)
    return "|".join(sorted({tail.removeprefix("^") for tail in tails}))


def _shape(schema: Json) -> Json:
    """Give each of a schema's keys the set of its types, in Rego's names."""
    return {
        key: {"number" if name == "integer" else name: True for name in listed_types(field["type"])}
        for key, field in schema["properties"].items()
    }
