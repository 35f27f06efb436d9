"""What an expression may be. Each evaluates to a few alternatives, and `UNKNOWN` is any value."""

import ast
from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from math import prod

from msgspec import Struct

from handrail.effects.secrets import looks_secret
from handrail.model.effects import UNKNOWN

MAX_ALTERNATIVES = 256
MAX_ITEMS = 256
MAX_TEXT = 1 << 16


class LibraryName(Struct, frozen=True):
    """Something that the code does not define, by its dotted name."""

    name: str
    receiver: "Values" = ()
    """The object whose method it is."""


class PathValue(Struct, frozen=True):
    """An object that stands for a path."""

    text: str


class InheritedValue(str):
    """Text that holds the whole of an environment variable's unknown value."""

    __slots__ = ("name",)
    name: str

    def __new__(cls, name: str, text: str = UNKNOWN) -> "InheritedValue":
        value = super().__new__(cls, text)
        value.name = name
        return value


@dataclass(eq=False, slots=True)
class ListValue:
    """A list, a tuple, a set or an array."""

    items: list["Values"]


@dataclass(eq=False, slots=True)
class MapValue:
    """A dictionary or an object. What is stored under an unknown key may be under any."""

    entries: dict[str, "Values"]


@dataclass(eq=False, slots=True)
class Closure:
    """A function that the code defines, with the variables that it sees."""

    parameters: ast.arguments
    body: list[ast.stmt]
    variables: ChainMap[str, "Values"]


Value = str | int | None | LibraryName | PathValue | ListValue | MapValue | Closure
Values = tuple[Value, ...]
ANYTHING: Values = (UNKNOWN,)
ENVIRONMENT = LibraryName("os.environ")


def any_of(alternatives: Iterable[Iterable[Value]]) -> Values:
    """Join alternatives. Past the limit, an unknown value stands for the rest."""
    values = tuple(dict.fromkeys(chain.from_iterable(alternatives)))
    return values if len(values) <= MAX_ALTERNATIVES else (*values[:MAX_ALTERNATIVES], UNKNOWN)


def texts(values: Values) -> list[str]:
    """List the values as text, without the null ones."""
    return list(dict.fromkeys(_text(value) for value in values if value is not None))


def _text(value: Value) -> str:
    text = value.text if isinstance(value, PathValue) else value
    return str(text) if isinstance(text, str | int) and len(str(text)) <= MAX_TEXT else UNKNOWN


def combinations(parts: Iterable[Values]) -> Iterator[tuple[str, ...]]:
    """Yield each way to take one text from every part. If there are too many, some are unknown."""
    choices = [texts(part) or [UNKNOWN] for part in parts]
    if prod(map(len, choices)) > MAX_ALTERNATIVES:
        choices = [choice if len(choice) == 1 else [UNKNOWN] for choice in choices]
    return product(*choices)


def concatenated(parts: Sequence[Values]) -> Values:
    """Return each text that the parts make, one after another."""
    ways = combinations(parts)
    made = ["".join(way) if sum(map(len, way)) <= MAX_TEXT else UNKNOWN for way in ways]
    names = (value.name for value in chain(*parts) if isinstance(value, InheritedValue))
    secret = next(filter(looks_secret, names), None)
    return any_of([InheritedValue(secret, text) if secret else text] for text in made)


def elements(values: Values) -> list[Values]:
    """List what a loop over the values gets in turn."""
    found: list[Values] = []
    for value in values:
        match value:
            case ListValue(items):
                found += items
            case MapValue(entries):
                found += [(key,) for key in entries]
            case _:
                found.append(ANYTHING)
    return found if len(found) <= MAX_ITEMS else [*found[:MAX_ITEMS], ANYTHING]


def item(container: ListValue | MapValue, key: str) -> Values:
    """Return what a list or a map may hold under a key."""
    if isinstance(container, MapValue):
        entries = container.entries
        keys = [*entries] if UNKNOWN in key else [key, UNKNOWN]
        return any_of(entries.get(name, ()) for name in keys) or ANYTHING
    items = container.items
    if key.removeprefix("-").isdecimal() and len(key) < 9 and -len(items) <= int(key) < len(items):
        # An unknown item may be any number of them, which moves the others.
        passed = items[int(key) :] if int(key) < 0 else items[: int(key)]
        return ANYTHING if ANYTHING in passed else items[int(key)]
    return any_of(items) or ANYTHING
