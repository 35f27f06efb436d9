"""From a library call to what it does, by the roles of its parameters."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from handrail.effects.code.results import LibraryCall
from handrail.effects.code.table import CallParameter
from handrail.effects.code.values import (
    ANYTHING,
    ListValue,
    MapValue,
    Value,
    Values,
    any_of,
    combinations,
    concatenated,
    elements,
    item,
    texts,
)
from handrail.model.effects import UNKNOWN

_MODE = re.compile(r"[rwaxbtsU+]{1,4}([:|]\w*)?")
_QUALIFIERS = frozenset({"text", "mode", "destination", "arguments", "port", "method", "in-place"})
"""These roles say more about another parameter, and do nothing by themselves."""
_DEFAULTS: dict[str, tuple[str, Values]] = {
    "unpack": ("unpack", (".",)),
    "dotenv": ("read", (".env",)),
}
"""For a parameter that may be left out: what is done, and to which path."""


class Operation(NamedTuple):
    """One thing that code does."""

    role: str
    words: tuple[str, ...]
    cwd: str = UNKNOWN
    stdin: str | None = None


def operations(call: LibraryCall, parameters: Sequence[CallParameter]) -> Iterator[Operation]:
    """Yield all that a call may do."""
    given = {role: call.argument(at, keyword) for at, (keyword, role) in enumerate(parameters)}
    folders = combinations([call.cwd, _option(call, "cwd") or ("",)])
    stdin = UNKNOWN if _option(call, "stdin") else None
    for text in texts(_option(call, "input")):
        stdin = text if stdin is None else UNKNOWN
    for cwd, below in folders:
        folder = below if below[:1] == "/" else f"{cwd}/{below}"
        for position, (_, role) in enumerate(parameters):
            for done, words in () if role in _QUALIFIERS else _uses(call, position, role, given):
                yield Operation(done, words, folder, stdin)


def _uses(
    call: LibraryCall, position: int, role: str, given: Mapping[str, Values]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    values = tuple(value for value in given[role] if not isinstance(value, int))  # a descriptor
    match role:
        case "open":
            for path in texts(values):
                yield from ((access, (path,)) for access in _accesses(path, given["mode"]))
        case "source":
            paths = texts(any_of(_items_or_self(values)))
            accesses = ("read", "write") if any(given.get("in-place", ())) else ("read",)
            yield from ((access, (path,)) for path in paths for access in accesses)
        case "new-name" if call.positional[position + 1 :]:
            pass  # a text's `replace` takes one argument more than a path's
        case "named-output" | "new-name":  # many objects have such a method, for other values too
            yield from (("write", (path,)) for path in texts(values) if path != UNKNOWN)
        case "copy" | "copy-tree" | "move" | "symbolic-link" | "hard-link":
            target = given["destination"] or call.keywords.get("target", ())
            yield from ((role, pair) for pair in combinations([values, target]))
        case "command":
            yield from _commands(call, values, given.get("arguments", ()))
        case "words":
            yield from (("run", words) for words in combinations(call.positional[position:]))
        case "url" | "address":
            methods = texts(given.get("method") or _option(call, "method"))
            for url in _addresses(call, values, given.get("port", ())):
                yield "url", (url,)
                if "DELETE" in map(str.upper, (call.name.rpartition(".")[2], *methods)):
                    yield "presumed", (shlex.join(["http", "DELETE", url]),)
        case _:
            done, assumed = _DEFAULTS.get(role, (role, ()))
            yield from ((done, (text,)) for text in texts(values or assumed))


def _items_or_self(values: Values) -> list[Values]:
    return [
        part
        for value in values
        for part in (value.items if isinstance(value, ListValue) else [(value,)])
    ]


def _option(call: LibraryCall, name: str) -> Values:
    """Return a keyword argument, or what an object of options holds under that name."""
    maps = (value for given in call.positional for value in given if isinstance(value, MapValue))
    return any_of([call.keywords.get(name, ()), *(found.entries.get(name, ()) for found in maps)])


def _accesses(path: str, modes: Values) -> Iterator[str]:
    for mode in texts(modes) or ["r"]:
        letters = re.split("[:|]", mode)[0] if _MODE.fullmatch(mode) else ""
        # With neither a path nor a mode, this may be any object's `open`.
        letters = letters or ("" if path == UNKNOWN else "+")
        if set(letters) & set("r+"):
            yield "read"
        if set(letters) & set("wax+"):
            yield "write"


def _commands(
    call: LibraryCall, commands: Values, arguments: Values
) -> Iterator[tuple[str, tuple[str, ...]]]:
    lists: list[Value] = [value for value in arguments if isinstance(value, ListValue | str)]
    lists += _option(call, "args") if arguments else ()
    for command in commands or ANYTHING:
        if isinstance(command, MapValue):
            yield from _commands(call, item(command, "cmd"), ())
            continue
        for rest in [elements((value,)) for value in lists] or [[]]:
            is_text = any(_option(call, "shell")) or not (rest or isinstance(command, ListValue))
            for words in combinations([*_items_or_self((command,)), *rest]):
                yield ("shell", (" ".join(words),)) if is_text else ("run", words)


def _addresses(call: LibraryCall, values: Values, port: Values) -> Iterator[str]:
    for value in values:
        if isinstance(value, MapValue):
            keys = [key for key in ("url", "hostname", "host") if key in value.entries]
            host, port = item(value, keys[0]) if keys else ANYTHING, value.entries.get("port", ())
        elif isinstance(value, ListValue):
            host, port = item(value, "0"), item(value, "1")
        else:
            host = (value,)
        yield from texts(concatenated([host, (":",), port]) if port else host)
    if not values:
        yield from texts(_option(call, "host"))
