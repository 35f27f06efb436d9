"""JSON Schemas, and their complaints in plain words."""

import json
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from handrail.model.effects import Json
from handrail.model.text import closest

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

_TYPE_NAMES = {
    "string": "text",
    "array": "a list",
    "object": "a mapping",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "empty",
}
_JSON_TYPES = {str: "string", list: "array", dict: "object", bool: "boolean", int: "integer"}
_ABOUT_MAPPINGS = {"required", "properties", "additionalProperties", "propertyNames"}
_NO_DEMAND = {"$schema", "title", "description", "errorMessage", "then", "else"}
"""The keywords that ask nothing of a value by themselves."""


class Violation(NamedTuple):
    """One way in which a value breaks a schema, and where in the value."""

    path: tuple[str | int, ...]
    message: str


class Schema:
    """A JSON Schema, whose validator is only built when a value needs it."""

    def __init__(self, document: Json) -> None:
        self.document = document

    @cached_property
    def _validator(self) -> "Draft202012Validator":
        from jsonschema import Draft202012Validator  # slow to import, and most values plainly fit

        return Draft202012Validator(self.document)

    def violations(self, value: object) -> Iterator[Violation]:
        """Yield each way in which a value breaks the schema."""
        if _plainly_fits(value, self.document):
            return
        for error in self._validator.iter_errors(value):
            yield from _explain(error)


@cache
def load_schema(path: Path) -> Schema:
    """Read a schema from a JSON file."""
    return Schema(json.loads(path.read_text(encoding="utf-8")))


def listed_types(types: str | list[str]) -> list[str]:
    """Return the names in a schema's `type`, which is one name or a list of them."""
    return [types] if isinstance(types, str) else types


def _plainly_fits(value: object, schema: Json | bool) -> bool:
    """Tell whether a value fits by the simplest keywords. Any other is left to the validator."""
    if isinstance(schema, bool):
        return schema
    return all(_plainly_meets(value, keyword, schema) for keyword in schema.keys() - _NO_DEMAND)


def _plainly_meets(value: object, keyword: str, schema: Json) -> bool:
    wanted = schema[keyword]
    match keyword, value:
        case "type", _:
            return _JSON_TYPES.get(type(value)) in listed_types(wanted)
        case "enum", str():
            return value in wanted
        case "const", _:
            return type(value) is type(wanted) is int and value == wanted
        case ("minLength", str() as sized) | ("minItems", list() as sized):
            return bool(len(sized) >= wanted)
        case "items", _:
            return not isinstance(value, list) or all(_plainly_fits(v, wanted) for v in value)
        case "anyOf", _:
            return any(_plainly_fits(value, choice) for choice in wanted)
        case "if", str() | list() if wanted == {"type": "string"}:
            return _plainly_fits(
                value, schema.get("then" if isinstance(value, str) else "else", {})
            )
        case _, dict(mapping):
            return _mapping_plainly_meets(mapping, keyword, schema)
    return keyword in _ABOUT_MAPPINGS


def _mapping_plainly_meets(mapping: Json, keyword: str, schema: Json) -> bool:
    wanted = schema[keyword]
    match keyword:
        case "required":
            return all(key in mapping for key in wanted)
        case "not":
            return any(key not in mapping for key in wanted.get("required", ()))
        case "properties":
            return all(_plainly_fits(mapping[key], wanted[key]) for key in mapping if key in wanted)
        case "additionalProperties":
            others = mapping.keys() - schema.get("properties", ())
            return all(_plainly_fits(mapping[key], wanted) for key in others)
        case "propertyNames":
            return all(_plainly_fits(key, wanted) for key in mapping)
    return False


def _explain(error: "ValidationError") -> Iterator[Violation]:
    path = tuple(error.absolute_path)
    schema: Any = error.schema
    expected: Any = error.validator_value
    found: Any = error.instance
    key = next((f"`{step}`" for step in reversed(path) if isinstance(step, str)), "this")
    if path and isinstance(path[-1], int):
        key = f"each item of {key}"
    match error.validator:
        case "additionalProperties" if "patternProperties" not in schema:
            known = schema.get("properties", {})
            for name in (name for name in found if name not in known):
                yield Violation((*path, name), f"unknown key `{name}`; {_hint(name, known)}")
        case "enum":
            choices = [str(choice) for choice in expected]
            shown = "empty" if found is None else f"`{found}`"
            yield Violation(path, f"{key} cannot be {shown}; {_hint(found, choices)}")
        case "type":
            types = listed_types(expected)
            wanted = " or ".join(_TYPE_NAMES.get(name, name) for name in types)
            quote = "; put it in quotes" if "string" in types and found is not None else ""
            yield Violation(path, f"{key} must be {wanted}{quote}")
        case "required":
            for name in (name for name in expected if name not in found):
                yield Violation(path, f"`{name}` is missing")
        case "minItems" | "minLength" if expected == 1:
            yield Violation(path, f"{key} is empty")
        case _:
            yield Violation(path, schema.get("errorMessage") or f"{key}: {error.message[:200]}")


def _hint(found: object, choices: Any) -> str:
    guess = closest(str(found), choices)
    return f"did you mean `{guess}`?" if guess else f"expected one of {', '.join(choices)}"
