"""The file system as an action's earlier steps will have left it."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from handrail.effects.files import (
    SPECIAL_FOLDERS,
    FileSystem,
    Kind,
    folded,
    resolve,
    self_and_parents,
)

_MAX_TRACINGS = 200_000
"""For one action. Copies of copies can double a tree at each step."""


class _Copy(NamedTuple):
    origin: str
    whole: bool
    number: int
    """A copy holds only what earlier ones brought, even if it lies in its origin."""


class _PlannedMove(NamedTuple):
    origin: str
    destination: str
    number: int


class PlannedFiles:
    """A file system with what earlier steps create, copy and move. Nothing is removed."""

    def __init__(self, base: FileSystem) -> None:
        self.ignores_case = base.ignores_case
        self.can_examine = base.can_examine
        self.base = base
        self._folders: dict[str, str | None] = {}
        self._entries: dict[str, dict[str, Kind]] = {}
        self._kinds: dict[str, Kind] = {}
        self._links: dict[str, str] = {}
        self._copies: dict[str, list[_Copy]] = {}
        self._filled: set[str] = set()
        self._moves_to: dict[str, list[_PlannedMove]] = {}
        self._moves_under: dict[str, list[_PlannedMove]] = {}
        self._moved = 0
        self._copied = 0
        self._tracings = 0

    @property
    def lost_track(self) -> bool:
        """Whether copies are no longer followed, so that what they hold may have been missed."""
        return self._tracings > _MAX_TRACINGS

    def create(self, path: str, kind: Kind, link_target: str | None = None) -> None:
        """Record a new entry, and the directories that lead to it."""
        path = resolve(self, path, follow_last=False) or path
        if link_target is not None:
            self._links[folded(self, path)] = link_target
            self._folders.clear()
        while path != "/" and (kind is Kind.LINK or self.kind(path) is None):
            parent, name = posixpath.split(path)
            self._entries.setdefault(folded(self, parent), {})[name] = kind
            self._kinds[folded(self, path)] = kind
            path, kind = parent, Kind.DIRECTORY

    def copy(self, origin: str, path: str, *, whole: bool) -> None:
        """Record that what is at `origin` is at `path` too: of a partial copy, only the links."""
        if kind := self.kind(origin):
            self.create(path, kind, self.link_target(origin))
        if kind is Kind.DIRECTORY:
            self._copied += 1
            self._folders.clear()
            self._copies.setdefault(folded(self, path), []).append(
                _Copy(origin, whole, self._copied)
            )

    def fill(self, directory: str) -> None:
        """Record that a directory gains entries whose names cannot be seen, as from an archive."""
        self._filled.add(folded(self, directory))

    def is_filled(self, path: str) -> bool:
        """Tell whether a path is, or lies in, a directory with entries that cannot be seen."""
        if not (self._filled and (place := self.resolve(path))):
            return False
        return not self._filled.isdisjoint(self_and_parents(folded(self, place)))

    def move(self, origin: str, destination: str) -> None:
        """Remember that what is now at `destination` was taken away from `origin`."""
        self._moved += 1
        move = _PlannedMove(origin, destination, self._moved)
        self._moves_to.setdefault(folded(self, destination), []).append(move)
        for directory in self_and_parents(posixpath.dirname(destination)):
            self._moves_under.setdefault(folded(self, directory), []).append(move)

    def moved_from(self, path: str, *, recursive: bool) -> list[str]:
        """Return the earlier places of what has been moved to a path or, if recursive, under it."""
        places = [(path, self._moved)]
        for place, latest in places:
            if not self._moved or self.lost_track:
                break
            sources = [
                (move.origin + place[len(move.destination) :], move.number)
                for above in self_and_parents(place)
                for move in self._moves_to.get(folded(self, above), ())
            ]
            if recursive:
                under = self._moves_under.get(folded(self, place), ())
                sources += [(move.origin, move.number) for move in under]
            self._tracings += len(sources)
            places += [(source, number - 1) for source, number in sources if number <= latest]
        origins = dict.fromkeys(place for place, _ in places[1:])
        return [origin for origin in origins if self.kind(origin)]

    @property
    def has_moves(self) -> bool:
        """Whether anything has been moved."""
        return bool(self._moved)

    def resolve(self, path: str, *, follow_last: bool = True) -> str | None:
        """Find where the kernel would end up. The way to each folder is followed only once."""
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            self._folders[folder] = resolve(self, folder or "/")
        above = self._folders[folder]
        if above and name not in ("", ".", ".."):
            place = f"{above.rstrip('/')}/{name}"
            if not (place.startswith(SPECIAL_FOLDERS) or (follow_last and self.link_target(place))):
                return place
        return resolve(self, path, follow_last=follow_last)

    def kind(self, path: str) -> Kind | None:
        """Return what will be at a path."""
        if not (self._entries or self._copies):
            return self.base.kind(path)
        places = self._origins(self.resolve(path, follow_last=False) or path)
        kinds = (self._kinds.get(folded(self, place)) or self.base.kind(place) for place in places)
        return next(filter(None, kinds), None)

    def link_target(self, path: str) -> str | None:
        """Return where a link will lead."""
        if not (self._links or self._copies):
            return self.base.link_target(path)
        for place in self._origins(path, partial=True):
            if target := self._links.get(folded(self, place)) or self.base.link_target(place):
                return target
        return None

    def entries(self, directory: str) -> Mapping[str, Kind]:
        """Return what a directory will hold."""
        if not (self._entries or self._copies):
            return self.base.entries(directory)
        found: dict[str, Kind] = {}
        for place in self._origins(self.resolve(directory) or directory):
            planned = self._entries.get(folded(self, place), {})
            found = {**self.base.entries(place), **planned, **found}
        return found

    def text(self, path: str, limit: int) -> str | None:
        """Return a file's text as it is on disk."""
        return self.base.text(resolve(self, path) or path, limit)

    def _origins(self, path: str, *, partial: bool = False) -> Iterator[str]:
        """Yield the path, then each place from which a copy may have brought something to it."""
        places = [(path, self._copied)]
        for place, latest in places:
            yield place
            above = place
            while above and self._copies and not self.lost_track:
                for copy in self._copies.get(folded(self, above), ()):
                    self._tracings += 1
                    if (copy.whole or partial) and copy.number <= latest:
                        places.append((copy.origin + place[len(above) :], copy.number - 1))
                above = above.rpartition("/")[0]
