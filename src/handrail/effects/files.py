"""The little that Handrail needs of a file system, real or in memory."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum, auto
from typing import Protocol

from handrail.patterns.glob import fold_case

MAX_LINK_HOPS = 40
SPECIAL_FOLDERS = ("/dev/", "/proc/")
"""What a name in these leads to may depend on the process that asks."""

_PER_PROCESS = re.compile(r"/proc/[^/]+/(task/[^/]+/)?(cwd|root|exe|(fd|map_files)/[^/]+)")
_NOT_PLAIN = re.compile(r"/\.{0,2}(/|$)|^(?!/)|^/(dev|proc)/")
_ALWAYS_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "fd/0",
    "/dev/stdout": "fd/1",
    "/dev/stderr": "fd/2",
    "/proc/thread-self": "self/task/0",
}
"""These are links on Linux, and count as such so that every machine reads these names alike."""


class Kind(IntEnum):
    """What is at a path."""

    FILE = auto()
    DIRECTORY = auto()
    LINK = auto()


class FileSystem(Protocol):
    """A tree of files with absolute paths. No method raises: what cannot be seen is absent."""

    @property
    def ignores_case(self) -> bool:
        """Whether names that differ only in letter case are one."""

    def kind(self, path: str) -> Kind | None:
        """Tell what is at a path, without following a link in its last segment."""

    def can_examine(self, path: str) -> bool:
        """Tell whether finding nothing at a path shows that nothing is there."""

    def link_target(self, path: str) -> str | None:
        """Read the text of a symbolic link."""

    def entries(self, directory: str) -> Mapping[str, Kind]:
        """List a directory."""

    def text(self, path: str, limit: int) -> str | None:
        """Read a regular file, with its line ends as they are. None past `limit` bytes."""


def normalise(path: str) -> str:
    """Fold `.`, `..` and repeated slashes of an absolute path, by its text alone."""
    return "/" + posixpath.normpath(path).lstrip("/")


def expand_home(path: str, home: str) -> str:
    """Spell out a leading `~`."""
    return home + path[1:] if path == "~" or path.startswith("~/") else path


def within(path: str, directory: str) -> bool:
    """Tell whether a path is a directory or lies under it."""
    return path == directory or path.startswith(directory.rstrip("/") + "/")


def self_and_parents(path: str) -> Iterator[str]:
    """Yield a path, then each folder above it."""
    yield path
    while path != (parent := posixpath.dirname(path)):
        yield (path := parent)


def folded(files: FileSystem, path: str) -> str:
    """Spell a path so that two are equal if the file system takes them for one."""
    return fold_case(path) if files.ignores_case else path


def resolve(files: FileSystem, path: str, *, follow_last: bool = True) -> str | None:
    """Find where the kernel would end up, even if nothing is there yet.

    None if links loop, or lead elsewhere for the command than for the process that judges it.
    """
    return _follow(path, files.link_target, lambda _: True, follow_last=follow_last)


def _follow(
    path: str,
    link_at: Callable[[str], str | None],
    can_enter: Callable[[str], bool],
    *,
    follow_last: bool,
) -> str | None:
    pending = path.split("/")[::-1]
    resolved = ""
    hops = 0
    while pending:
        name = pending.pop()
        if not can_enter(resolved or "/"):
            return None
        if name in ("", ".", ".."):
            resolved = resolved.rpartition("/")[0] if name == ".." else resolved
            continue
        here = f"{resolved}/{name}"
        follows = bool(pending) or follow_last
        if follows and _PER_PROCESS.fullmatch(here):
            return here if not pending and here.startswith("/proc/self/fd/") else None
        target = None
        if follows and here != "/proc/self":
            target = _ALWAYS_LINKS.get(here) or link_at(here)
        if target is None:
            resolved = here
            continue
        hops += 1
        if hops > MAX_LINK_HOPS:
            return None
        if target.startswith("/"):
            resolved = ""
        pending += target.split("/")[::-1]
    return resolved or "/"


class RealFiles:
    """The `FileSystem` of this machine."""

    def __init__(self, workspace: str) -> None:
        self.ignores_case = _ignores_case(workspace)

    def kind(self, path: str) -> Kind | None:
        try:
            mode = os.lstat(path).st_mode
        except (OSError, ValueError):
            return None
        return _kind(link=stat.S_ISLNK(mode), directory=stat.S_ISDIR(mode))

    def can_examine(self, path: str) -> bool:
        try:
            os.lstat(path)
        except (OSError, ValueError) as error:
            return not isinstance(error, PermissionError)
        return True

    def link_target(self, path: str) -> str | None:
        try:
            return os.readlink(path)
        except (OSError, ValueError):
            return None

    def entries(self, directory: str) -> Mapping[str, Kind]:
        file = Kind.FILE
        try:
            with os.scandir(directory) as scan:
                return {
                    entry.name: file if entry.is_file(follow_symlinks=False) else _kind_of(entry)
                    for entry in scan
                }
        except (OSError, ValueError):
            return {}

    def text(self, path: str, limit: int) -> str | None:
        try:
            if not os.path.isfile(path) or os.path.getsize(path) > limit:
                return None
            with open(path, encoding="utf-8", errors="replace", newline="") as file:
                return file.read(limit)
        except (OSError, ValueError):
            return None


class MemoryFiles:
    """A fixed `FileSystem`. A name that ends in `/` is a directory; parents are implied."""

    def __init__(
        self,
        files: Iterable[str] | Mapping[str, str] = (),
        links: Mapping[str, str] | None = None,
        *,
        ignores_case: bool = False,
    ) -> None:
        self.ignores_case = ignores_case
        self._kinds = {"/": Kind.DIRECTORY}
        self._entries: dict[str, dict[str, Kind]] = {}
        self._links = {self._key(normalise(path)): target for path, target in (links or {}).items()}
        contents = files if isinstance(files, Mapping) else {}
        self._texts = {self._key(normalise(path)): text for path, text in contents.items()}
        for path in files:
            self._add(normalise(path), _kind(link=False, directory=path.endswith("/")))
        for path in links or ():
            self._add(normalise(path), Kind.LINK)

    def kind(self, path: str) -> Kind | None:
        return self._kinds.get(self._find(path, follow_last=False))

    def can_examine(self, path: str) -> bool:
        return True

    def link_target(self, path: str) -> str | None:
        return self._links.get(self._find(path, follow_last=False)) if self._links else None

    def entries(self, directory: str) -> Mapping[str, Kind]:
        return self._entries.get(self._find(directory, follow_last=True), {})

    def text(self, path: str, limit: int) -> str | None:
        key = self._find(path, follow_last=True)
        text = self._texts.get(key, "") if self._kinds.get(key) is Kind.FILE else None
        return None if text is None or len(text.encode(errors="replace")) > limit else text

    def _find(self, path: str, *, follow_last: bool) -> str:
        """Find the key of a path. As for the kernel, each step must be a directory."""
        if not (self._links or _NOT_PLAIN.search(path)):
            return self._key(path)
        found = _follow(
            path,
            lambda place: self._links.get(self._key(place)),
            lambda place: self._kinds.get(self._key(place)) is Kind.DIRECTORY,
            follow_last=follow_last,
        )
        return self._key(found) if found else ""

    def _key(self, path: str) -> str:
        return folded(self, path)

    def _add(self, path: str, kind: Kind) -> None:
        while path != "/":
            parent, name = posixpath.split(path)
            if kind is Kind.FILE:
                kind = self._kinds.get(self._key(path), kind)
            self._kinds[self._key(path)] = kind
            self._entries.setdefault(self._key(parent), {})[name] = kind
            path, kind = parent, Kind.DIRECTORY


def _kind(*, link: bool, directory: bool) -> Kind:
    return Kind.LINK if link else Kind.DIRECTORY if directory else Kind.FILE


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    return _kind(link=entry.is_symlink(), directory=entry.is_dir(follow_symlinks=False))


def _ignores_case(directory: str) -> bool:
    """Tell whether some name in or of the directory also answers in the other case."""
    try:
        paths = [os.path.join(directory, name) for name in os.listdir(directory)]
        for parent, name in map(os.path.split, [*paths, directory]):
            if name.isascii() and name != name.swapcase():
                twins = (os.lstat(os.path.join(parent, twin)) for twin in (name, name.swapcase()))
                return os.path.samestat(*twins)
    except OSError:
        pass
    return False
