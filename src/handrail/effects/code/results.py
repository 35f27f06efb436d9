"""What the library's functions on texts, paths and lists return."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from handrail.effects.code.values import (
    ANYTHING,
    ENVIRONMENT,
    MAX_ITEMS,
    MAX_TEXT,
    ListValue,
    MapValue,
    PathValue,
    Value,
    Values,
    any_of,
    combinations,
    concatenated,
    elements,
    texts,
)
from handrail.model.effects import UNKNOWN

_TEMPORARY = "/tmp/tmpXq3k9ZbT"
"""Stands for a name that is chosen at random."""
_FIELD = re.compile(r"\{(\w*)([^{}]*)\}")
_PATH_MAKERS = ("Path", "Bun.file")
_SKIP_HIDDEN = ("glob.glob", "glob.iglob")


class LibraryCall(Struct, frozen=True):
    """A call of a library function, and where it is made."""

    name: str
    positional: Sequence[Values]
    keywords: Mapping[str, Values]
    cwd: Values
    home: str
    glob: Callable[[str], list[str]]
    """Lists the paths that match an absolute pattern."""

    def argument(self, position: int, keyword: str = "") -> Values:
        """Return an argument's values, which are none if it is not given."""
        by_position = self.positional[position : position + 1]
        return by_position[0] if by_position else self.keywords.get(keyword, ())

    def paths(self, names: Iterable[str]) -> Values:
        """Return paths as objects or as text, as this function does."""
        return tuple(map(PathValue, names) if self.name.startswith(_PATH_MAKERS) else names)


Result = Callable[[LibraryCall], Values]


def _of_texts(compute: Callable[..., str], count: int | None = None) -> Result:
    """Make a result from a function of all the arguments' texts, or of exactly so many."""

    def result(call: LibraryCall) -> Values:
        if count not in (None, len(call.positional)):
            return call.paths([UNKNOWN])
        return call.paths(compute(*given) for given in combinations(call.positional))

    return result


def _known(compute: Callable[..., str]) -> Callable[..., str]:
    return lambda *given: UNKNOWN if UNKNOWN in "".join(given) else compute(*given)


def _replaced(text: str, old: str, new: str) -> str:
    is_plain = text.count(old) <= 1 and len(text) + len(new) < MAX_TEXT
    return text.replace(old, new) if is_plain else UNKNOWN  # JavaScript replaces only the first


def _relative(path: str, start: str) -> str:
    is_inside = PurePosixPath(path).is_relative_to(start)
    return str(PurePosixPath(path).relative_to(start)) if is_inside else UNKNOWN


def _absolute(call: LibraryCall) -> Values:
    ways = combinations([call.cwd, *call.positional])
    return call.paths(posixpath.join(*parts) for parts in ways)


def _expanded(call: LibraryCall) -> Values:
    def expand(text: str) -> str:
        first, slash, rest = text.partition("/")
        return {"~": call.home}.get(first, UNKNOWN if first[:1] == "~" else first) + slash + rest

    return call.paths(map(expand, texts(call.argument(0))))


def _substituted(call: LibraryCall) -> Values:
    def value(variable: re.Match[str]) -> str:
        return call.home if variable[0].strip("${}") == "HOME" else UNKNOWN

    return tuple(re.sub(r"\$\w+|\$\{\w+\}", value, text) for text in texts(call.argument(0)))


def _split(call: LibraryCall) -> Values:
    def split(text: str, separator: str | None = None, *limit: str) -> Value:
        try:
            words = shlex.split(text) if call.name == "shlex.split" else text.split(separator)
        except ValueError:
            return UNKNOWN
        return UNKNOWN if limit or separator == UNKNOWN else ListValue([(word,) for word in words])

    return tuple(split(*given) for given in combinations(call.positional or [ANYTHING]))


def _separated(separator: Values, lists: Values) -> Values:
    return any_of(
        concatenated([part for element in elements((value,)) for part in (separator, element)][1:])
        for value in lists
    )


def _formatted(call: LibraryCall) -> Values:
    def fill(template: str) -> Values:
        pieces = _FIELD.split(template)
        parts: list[Values] = [(pieces[0],)]
        fields = zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
        for number, (name, style, after) in enumerate(fields):
            position = int(name[:4]) if name.isdecimal() else number
            given = call.keywords.get(name) or call.argument(position + 1)
            parts += [ANYTHING if style else given, (after,)]
        return concatenated(parts)

    return any_of(map(fill, texts(call.argument(0))))


def _extend(call: LibraryCall, items: Sequence[Values]) -> Values:
    for value in call.argument(0):
        if isinstance(value, ListValue):
            value.items = elements((ListValue([*value.items, *items]),))
    return ANYTHING


def _shuffled(call: LibraryCall) -> Values:
    """Let a list or a map hold anything more, in any order."""
    for value in call.argument(0):
        if isinstance(value, ListValue):
            value.items = [ANYTHING, *value.items[:MAX_ITEMS], *call.positional[1:], ANYTHING]
        elif isinstance(value, MapValue):
            value.entries[UNKNOWN] = ANYTHING
    return ANYTHING


def _of_maps(compute: Callable[[str, Values], Values]) -> Result:
    return lambda call: tuple(
        ListValue([compute(*entry) for entry in value.entries.items()])
        if isinstance(value, MapValue)
        else UNKNOWN
        for value in call.argument(0)
    )


def _row(columns: Iterable[Values]) -> Values:
    """Make a tuple. A null is put beside an unknown item, which could else be several items."""
    return (ListValue([(None, UNKNOWN) if column == ANYTHING else column for column in columns]),)


def _numbered(call: LibraryCall) -> Values:
    return (ListValue([_row([ANYTHING, item]) for item in elements(call.argument(0))]),)


def _zipped(call: LibraryCall) -> Values:
    return (ListValue([_row(any_of(elements(given)) for given in call.positional)]),)


def _counted(call: LibraryCall) -> Values:
    bounds = [given[0] for given in call.positional if len(given) == 1]
    numbers = [bound for bound in bounds if isinstance(bound, int)]
    if len(call.positional) not in (1, 2) or len(numbers) < len(call.positional):
        return ANYTHING
    counted = range(*numbers)
    return ANYTHING if counted[MAX_ITEMS:] else (ListValue([tuple(counted)] if counted else []),)


def _iterated(call: LibraryCall) -> Values:
    """Return a collection as it is. Of the environment, that is only the names."""
    return any_of(ANYTHING if value == ENVIRONMENT else (value,) for value in call.argument(0))


def sliced(lists: Values, start: Values) -> Values:
    """Return each list from a position on."""
    return tuple(
        ListValue(value.items[position:])
        if isinstance(value, ListValue)
        and isinstance(position, int)
        and ANYTHING not in value.items[:position]
        else UNKNOWN
        for value in lists
        for position in start or ANYTHING
    )


def _listed(call: LibraryCall, *pattern: Values) -> list[str]:
    """List the paths that match a pattern, which is given as its segments."""
    found = []
    for cwd, *parts in combinations([call.cwd, *pattern]):
        glob = posixpath.join(*parts)
        paths = call.glob(posixpath.join(cwd, glob))
        found += paths if glob[:1] == "/" else [path.removeprefix(f"{cwd}/") for path in paths]
    return found


def _as_list(paths: Values) -> Values:
    """Make a list whose one item is any of the paths, so that a loop over it is followed once."""
    return (ListValue([any_of([paths])] if paths else []),)


def _matching(call: LibraryCall) -> Values:
    segments = call.positional[: 2 if call.name.startswith("Path") else 1] or [ANYTHING]
    if root := call.keywords.get("root_dir"):
        call = replace(call, cwd=_absolute(replace(call, positional=[root])))
    found = _listed(call, *segments)
    is_star = all(posixpath.basename(glob).startswith("*") for glob in texts(segments[0]))
    if is_star and call.name in _SKIP_HIDDEN and "include_hidden" not in call.keywords:
        found = [path for path in found if not posixpath.basename(path).startswith(".")]
    return _as_list(call.paths(found))


def _children(call: LibraryCall) -> Values:
    return _as_list(call.paths(_listed(call, call.argument(0), ("*",))))


def _names(call: LibraryCall) -> Values:
    paths = _listed(call, call.argument(0, "path") or (".",), ("*",))
    return _as_list(tuple(map(posixpath.basename, paths)))


def _parent(call: LibraryCall) -> Values:
    empty = "" if call.name.startswith("os.") else "."
    return _of_texts(_known(lambda path: posixpath.dirname(path) or empty), 1)(call)


def _parents(call: LibraryCall) -> Values:
    return tuple(
        UNKNOWN
        if UNKNOWN in text
        else ListValue([call.paths([str(parent)]) for parent in PurePosixPath(text).parents])
        for text in texts(call.argument(0))
    )


def _chosen(call: LibraryCall) -> Values:
    """Return any item of a collection, or any of the other arguments."""
    others = [*call.positional[1:], call.keywords.get("default", ())]
    return any_of([*elements(call.argument(0)), *others])


def _part(compute: Callable[[str], str]) -> Result:
    return lambda call: tuple(map(_known(compute), texts(call.argument(0))))


RESULTS: dict[str, Result] = {
    "absolute": _absolute,
    "appended": lambda call: _extend(call, call.positional[1:]),
    "appended_path": _of_texts(lambda *parts: "/".join(filter(None, parts))),
    "basename": _part(posixpath.basename),
    "children": _children,
    "chosen": _chosen,
    "counted": _counted,
    "cwd": lambda call: call.paths(texts(call.cwd)),
    "environment": lambda call: (ENVIRONMENT,),
    "expanded": _expanded,
    "extended": lambda call: _extend(call, elements(call.argument(1))),
    "formatted": _formatted,
    "home": lambda call: call.paths([call.home]),
    "iterated": _iterated,
    "joined": _of_texts(lambda *parts: posixpath.join("", *parts)),
    "matching": _matching,
    "matching_below": lambda call: _as_list(
        call.paths(_listed(call, call.argument(0), ("**",), call.argument(1)))
    ),
    "names": _names,
    "numbered": _numbered,
    "pairs": _of_maps(lambda key, value: _row([(key,), value])),
    "parent": _parent,
    "parents": _parents,
    "path": _of_texts(lambda *parts: str(PurePosixPath(*parts))),
    "relative": _of_texts(_known(_relative), 2),
    "renamed": _of_texts(_known(lambda path, name: str(PurePosixPath(path).parent / name)), 2),
    "replaced": _of_texts(_known(_replaced), 3),
    "resuffixed": _of_texts(lambda path, suffix: posixpath.splitext(path)[0] + suffix, 2),
    "same": lambda call: call.argument(0, "url"),
    "separated": lambda call: _separated(call.argument(0), call.argument(1)),
    "separated_items": lambda call: _separated(call.argument(1) or (",",), call.argument(0)),
    "shuffled": _shuffled,
    "sliced": lambda call: sliced(call.argument(0), call.argument(1)),
    "split": _split,
    "stem": _part(lambda path: PurePosixPath(path).stem),
    "stripped": _of_texts(str.strip, 1),
    "substituted": _substituted,
    "temporary": lambda call: ANYTHING if "dir" in call.keywords else (_TEMPORARY,),
    "temporary_file": lambda call: (MapValue({"name": RESULTS["temporary"](call)}),),
    "temporary_folder": lambda call: ("/tmp",),
    "text": lambda call: tuple(texts(call.argument(0))),
    "values": _of_maps(lambda key, value: value),
    "zipped": _zipped,
}
