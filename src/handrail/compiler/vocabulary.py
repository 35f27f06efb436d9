"""The tables that the Rego library reads as `data.handrail.vocabulary`."""

import itertools
from collections.abc import Iterable

from handrail.compiler.index import TOKEN
from handrail.model import schemas
from handrail.model.effects import UNKNOWN, Json
from handrail.model.vocabulary import CLASSES, HOST_SPELLINGS, MODES, Decision, Source
from handrail.patterns import wellknown
from handrail.patterns.paths import PathPattern

FIRM_ASK = 3


def weight(decision: Decision, *, firm: bool = False) -> int:
    """Strictness, with room between ask and deny for an ask that the dial cannot lift."""
    return FIRM_ASK if firm and decision is Decision.ASK else 2 * decision.strictness


def vocabulary() -> Json:
    return {
        "classes": {name: each._asdict() for name, each in CLASSES.items()},
        "modes": {name: mode._asdict() for name, mode in MODES.items()},
        "steps": {source: step for step, source in enumerate(Source)},
        "strictness": {decision: weight(decision) for decision in Decision},
        "firm_ask": FIRM_ASK,
        "unknown": UNKNOWN,
        "token": TOKEN,
        "hosts": HOST_SPELLINGS,
        "credentials": _any_of(wellknown.CREDENTIALS),
        "not_credentials": _any_of(wellknown.NOT_CREDENTIALS),
        "guardrails": _any_of(wellknown.GUARDRAILS),
        "shapes": {
            name: _shape(schema)
            for name, schema in {"input": schemas.INPUT, **schemas.EFFECTS}.items()
        },
    }


def _any_of(patterns: Iterable[PathPattern]) -> str:
    """They all start with `**`, which is the same as not being anchored."""
    tails = (PathPattern("/", each.segments[1:], each.covers).regex() for each in patterns)
    return "|".join(tail.removeprefix("^") for tail in tails)


def _shape(schema: Json) -> Json:
    """A schema's required keys, and each way to give all its keys a type, in Rego's names."""
    choices = [
        [(key, "number" if name == "integer" else name) for name in _listed(field["type"])]
        for key, field in schema["properties"].items()
    ]
    return {
        "required": dict.fromkeys(schema["required"], True),
        "types": list(map(dict, itertools.product(*choices))),
    }


def _listed(types: str | list[str]) -> list[str]:
    return [types] if isinstance(types, str) else types
