"""Path patterns: an anchor, then segments."""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from handrail.model.roots import (
    ANYWHERE,
    HOME,
    OUTSIDE,
    ROOT,
    WORKSPACE,
    Roots,
    Segments,
    split_path,
    starts_with,
)
from handrail.model.text import composed
from handrail.patterns import glob
from handrail.patterns.glob import WILD, PatternError

DEEP = WILD * 2
"""The segment `**`."""

_MAX_INSTANCES = 4096


class PathPattern(Struct, frozen=True):
    """Some paths, by an anchor and the segments below it."""

    anchor: str
    segments: tuple[str, ...]
    """Globs. Under `ANYWHERE` and `OUTSIDE` the first is `DEEP`."""
    covers: bool = True
    """Matching a directory covers all that is in it."""

    @property
    def floats(self) -> bool:
        """Whether the pattern can start in any folder."""
        return self.anchor in (ANYWHERE, OUTSIDE)

    @property
    def fixed(self) -> tuple[str, ...]:
        """The segments before the first wildcard."""
        return tuple(itertools.takewhile(lambda segment: WILD not in segment, self.segments))

    @property
    def is_tree(self) -> bool:
        """Whether the pattern matches one directory and everything in it."""
        return not self.floats and self.segments[len(self.fixed) :] in ((), (DEEP,))

    def as_read(self, *, allow: bool) -> "PathPattern":
        """Return it as a rule reads it: an allow with a last `*` covers nothing below a match."""
        last = "".join(self.segments[-1:])
        is_top_level_only = allow and WILD in last and last != DEEP
        return PathPattern(self.anchor, self.segments, covers=not is_top_level_only)

    def contains(self, other: "PathPattern") -> bool:
        """Tell whether this matches all that the other spells out, wherever the workspace is."""
        spelled = "/".join(other.segments)
        for name in self.segments:  # only the same text matches a literal, which rules most out
            if name.strip(WILD).partition(WILD)[0] not in spelled:
                return False
        if not _anchor_contains(self.anchor, other.anchor):
            return False
        if self.matches(other.segments):  # each `**` of the other's lies within one of these
            return True
        longest_gap = self.segments.count(WILD) + 1
        instances = (longest_gap + 1) ** other.segments.count(DEEP)
        return 1 < instances <= _MAX_INSTANCES and all(
            map(self.matches, _instances(other.segments, longest_gap))
        )

    def matches(self, names: Sequence[str]) -> bool:
        """Tell whether the pattern matches the path with these segments below its anchor."""
        ends = {0}
        for segment in self.segments:
            if segment == DEEP:
                ends = set(range(min(ends), len(names) + 1))
            else:
                ends = {
                    end + 1
                    for end in ends
                    if end < len(names) and names[end] != DEEP and glob.matches(segment, names[end])
                }
            if not ends:
                return False
        return self.covers or len(names) in ends

    def stem(self, roots: Roots) -> Segments:
        """Return the absolute path up to the first wildcard."""
        return _anchor_folder(self.anchor, roots) + self.fixed

    def from_root(self, roots: Roots, *, inside: bool) -> Segments | None:
        """Return the segments from the root, for paths in or out of the workspace.

        A pattern that starts with `..` has none inside it.
        """
        folder = self._start(roots, inside=inside)
        return None if folder is None else folder + self.segments

    def matches_path(self, path: Segments, roots: Roots) -> bool:
        """Tell whether the pattern matches an absolute path."""
        folder = self._start(roots, inside=roots.holds(path))
        if folder is None or not starts_with(path, folder):
            return False
        return self.matches(path[len(folder) :])

    def _start(self, roots: Roots, *, inside: bool) -> Segments | None:
        if inside and self.anchor.startswith(".."):
            return None
        return _anchor_folder(
            WORKSPACE if inside and self.anchor == ANYWHERE else self.anchor, roots
        )

    def regex(self) -> str:
        """Return a regex over the path below the anchor, with a `/` before each segment."""
        segments = self.segments
        open_ended = self.covers or segments[-1:] == (DEEP,)
        if segments[-1:] == (DEEP,):
            segments = segments[:-1]
        body = "".join(
            "(/[^/]+)*" if segment == DEEP else "/" + glob.regex(segment, "[^/]*")
            for segment in segments
        )
        return f"^{body}(/|$)" if open_ended else f"^{body}$"

    def __str__(self) -> str:
        start = {ANYWHERE: "", OUTSIDE: "../", ROOT: "/"}.get(self.anchor, f"{self.anchor}/")
        return start + "/".join(map(glob.show, self.segments))


WHOLE_WORKSPACE = PathPattern(WORKSPACE, (DEEP,))


def parse_path(text: str, *, allow: bool = False) -> PathPattern:
    """Read a glob as a path pattern. An allow that ends in a single `*` covers no more."""
    text = composed(text)
    first, *names = text.split("/")
    names = [name for name in names if name not in ("", ".")]
    if first == "":
        anchor = ROOT
    elif first in (WORKSPACE, HOME):
        anchor = first
    elif first == "..":
        climb = list(itertools.takewhile("..".__eq__, names))
        names = names[len(climb) :]
        anchor = OUTSIDE if not climb and names[:1] == [DEEP] else "/".join(["..", *climb])
    else:
        _check_first_name(first, text)
        anchor, names = ANYWHERE if first == DEEP else WORKSPACE, [first, *names]
    _check_names(anchor, names)
    segments = tuple(
        name for at, name in enumerate(names) if not (at and name == DEEP == names[at - 1])
    )
    return PathPattern(anchor, segments).as_read(allow=allow)


def _check_first_name(first: str, text: str) -> None:
    if first.startswith("~"):
        raise PatternError(
            "bad-anchor",
            "`~` stands only for the user's own home",
            f"write `~/…` or an absolute path, or `./{glob.show(text)}` for a file of that name",
            written=glob.show(text),
            meant=[f"./{glob.show(text)}"],
        )
    if "/" not in text and first != DEEP:
        name = glob.show(glob.collapse(text))
        raise PatternError(
            "bare-name",
            f"`{glob.show(text)}` does not say where it is",
            f"write `./{name}` for the top of the workspace, or `**/{name}` for any depth",
            written=glob.show(text),
            meant=[f"./{name}", f"**/{name}"],
        )


def _check_names(anchor: str, names: list[str]) -> None:
    if anchor == ROOT and names[:1] in ([], [DEEP]):
        anywhere = glob.show("/".join(names or [DEEP]))
        raise PatternError(
            "bad-anchor",
            "a pattern cannot start with `/**`",
            f"write `{anywhere}` for everywhere, or `./{anywhere}` for the workspace",
            written=glob.show("/" + "/".join(names)),
            meant=[anywhere, f"./{anywhere}"],
        )
    if ".." in names:
        raise PatternError(
            "dot-dot",
            "`..` can only begin a pattern",
            "paths are judged with `..` folded away; name the place that it leads to",
        )
    for name in names:
        if DEEP in name and name != DEEP:
            single = glob.show(glob.collapse(name))
            stem = name.removesuffix(DEEP)
            deep = f"**/{single}" if WILD in stem else f"{glob.show(stem)}/**"
            raise PatternError(
                "double-star",
                "`**` must be a whole segment",
                f"write `{deep}` for any depth, or `{single}` for one",
                written=glob.show(name),
                meant=[deep, single],
            )


@lru_cache(maxsize=64)
def _anchor_folder(anchor: str, roots: Roots) -> Segments:
    return split_path(roots.folder(anchor))


def _anchor_contains(wide: str, narrow: str) -> bool:
    if wide == OUTSIDE:
        return narrow not in (WORKSPACE, ANYWHERE)
    return wide in (ANYWHERE, narrow)


def _instances(segments: tuple[str, ...], longest_gap: int) -> Iterator[list[str]]:
    """Spell each `**` as up to `longest_gap` unknown names; no pattern tells longer gaps apart."""
    choices = [
        [(WILD,) * length for length in range(longest_gap + 1)] if name == DEEP else [(name,)]
        for name in segments
    ]
    for choice in itertools.product(*choices):
        yield list(itertools.chain.from_iterable(choice))
