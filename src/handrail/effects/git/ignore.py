"""What `.gitignore` and the files in its format leave out."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from handrail.effects.files import FileSystem, Kind
from handrail.effects.git.wildmatch import GlobTooComplex, glob_regex

BOM = "\ufeff"

_MAX_BYTES = 1 << 20
_BEFORE_TRAILING_SPACES = re.compile(r"(?:\\.?| *+[^ \\]| ++(?=\\))*+", re.DOTALL)


class Assume(Enum):
    """What to take a line or a file for when it cannot be read. The value is that line."""

    NOTHING_IGNORED = "!*"
    ALL_IGNORED = "*"


class _Pattern(NamedTuple):
    regex: bytes
    ignores: bool
    folders_only: bool
    anchored: bool
    """It matches the path from the ignore file's folder. Any other matches the last name."""


class IgnorePatterns:
    """The lines of one ignore file, of which the last that matches decides."""

    def __init__(
        self,
        lines: Iterable[str],
        assume: Assume = Assume.NOTHING_IGNORED,
        *,
        ignores_case: bool = False,
    ) -> None:
        self._patterns = list(_parse(lines, assume))
        self._flags = re.DOTALL | (re.IGNORECASE if ignores_case else re.NOFLAG)
        self._regexes: dict[bool, tuple[re.Pattern[bytes], re.Pattern[bytes]]] = {}

    def ignores(self, relative: str, *, directory: bool) -> bool | None:
        """Tell whether a path is ignored or taken back by a `!` line. None if no line matches."""
        if directory not in self._regexes:
            self._regexes[directory] = (
                self._compile(directory=directory, anchored=False),
                self._compile(directory=directory, anchored=True),
            )
        by_name, by_path = self._regexes[directory]
        path = os.fsencode(relative)
        matches = (by_name.match(path, path.rfind(b"/") + 1), by_path.match(path))
        if not any(matches):
            return None
        last = max(int(match.lastgroup[1:]) for match in matches if match and match.lastgroup)
        return self._patterns[last].ignores

    def _compile(self, *, directory: bool, anchored: bool) -> re.Pattern[bytes]:
        """Join patterns, last first, into one search that names the line that it matched."""
        choices = [
            b"(?:%b)\\Z(?P<n%d>)" % (pattern.regex, number)
            for number, pattern in enumerate(self._patterns)
            if pattern.anchored == anchored and (directory or not pattern.folders_only)
        ]
        return re.compile(b"|".join(reversed(choices)) or b"(?!)", self._flags)


def _parse(lines: Iterable[str], assume: Assume) -> Iterator[_Pattern]:
    for line in lines:
        kept = _BEFORE_TRAILING_SPACES.match(line)
        text = kept[0].removeprefix("!") if kept and not line.startswith("#") else ""
        glob, ignores = text.removesuffix("/"), not line.startswith("!")
        if not glob:
            continue
        try:
            regex = glob_regex(glob.removeprefix("/"))
        except GlobTooComplex:
            if ignores == (assume is Assume.ALL_IGNORED):
                yield from _parse([assume.value], assume)
        else:
            yield _Pattern(regex, ignores, folders_only=text != glob, anchored="/" in glob)


_kept_patterns = lru_cache(maxsize=4096)(IgnorePatterns)
_InForce = list[tuple[str, IgnorePatterns]]


@dataclass
class IgnoreRules:
    """The ignore files of one name at and below a folder. A deeper file outranks a higher one."""

    files: FileSystem
    top: str
    name: str | None = ".gitignore"
    """None if only the outer files count."""
    outer: Sequence[str] = ()
    """Files that apply from `top` and rank below the others, such as `info/exclude`."""
    rewritten: Callable[[str], bool] = lambda _: False
    """Tells whether the action changes a file, which could then say anything."""
    assume: Assume = Assume.NOTHING_IGNORED
    ignores_case: bool = False
    dialect: Callable[[list[str]], Iterable[str]] | None = None
    """For another program than git, turns its lines into git's."""
    _in_force: dict[str, _InForce] = field(default_factory=dict, init=False)

    def verdict(self, path: str, *, directory: bool) -> bool | None:
        """Tell what the files say of the path itself, whatever holds for the folders above it."""
        for base, patterns in self.in_force(path):
            ignored = patterns.ignores(path[len(base) :], directory=directory)
            if ignored is not None:
                return ignored
        return None

    def in_force(self, path: str) -> _InForce:
        """List by rank the files that have a say about a path, each with its folder."""
        return self._for_folder(path[: path.rfind("/") + 1])

    def hides(self, path: str, *, directory: bool) -> bool:
        """Tell whether the path, or a folder above it, is ignored."""
        while path != "/":
            if self.verdict(path, directory=directory):
                return True
            path, directory = posixpath.dirname(path), True
        return False

    def _for_folder(self, base: str) -> _InForce:
        """List the files that apply in a folder, which ends in a slash, by rank."""
        if base not in self._in_force:
            top = self.top.rstrip("/") + "/"
            is_below = base.startswith(top)
            paths = [base + self.name] if is_below and self.name else []
            above = []
            if base == top:
                paths += self.outer
            elif is_below and not (self.name == ".gitignore" and self.files.kind(base + ".git")):
                above = self._for_folder(base[: base.rfind("/", 0, -1) + 1])
            read = (self._read(path) for path in paths)
            self._in_force[base] = [(base, patterns) for patterns in read if patterns] + above
        return self._in_force[base]

    def _read(self, path: str) -> IgnorePatterns | None:
        kind, rewritten = self.files.kind(path), self.rewritten(path)
        if kind in (None, Kind.DIRECTORY) and not rewritten:
            return None
        # Git follows no link to a `.gitignore`, and other programs do.
        if kind is Kind.LINK and not (rewritten or self.dialect or path in self.outer):
            return None
        text = None if rewritten else self.files.text(path, _MAX_BYTES)
        text = self.assume.value if text is None else text
        lines = [line.removesuffix("\r") for line in text.split("\n")]
        spelled = self.dialect(lines) if self.dialect else [lines[0].removeprefix(BOM), *lines[1:]]
        return _kept_patterns(tuple(spelled), self.assume, ignores_case=self.ignores_case)
