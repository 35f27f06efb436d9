"""Bounded walks over the entries of a tree."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from handrail.effects.files import FileSystem, Kind, resolve
from handrail.effects.watch import Watchlist
from handrail.model.vocabulary import Subject

MAX_LISTED = 2_000_000
"""The entries that one action's walks may test by name."""
MAX_EXAMINED = 100_000
"""Those that they may spend more on, such as gathering facts or putting them in a command."""


class TreeEntry(NamedTuple):
    """A file, directory or link that a walk meets."""

    path: str
    """Absolute, with links resolved up to the entry itself."""
    relative: str
    """From the directory that is walked."""
    name: str
    kind: Kind


def _always(_: TreeEntry) -> bool:
    return True


class WalkFilter(Struct, frozen=True):
    """What a recursive command touches under a directory."""

    enters: Callable[[TreeEntry], bool] = _always
    touches: Callable[[TreeEntry], bool] = _always
    follows_links: bool = False
    by_path: bool = False
    """It looks at more than names, so it may take a folder differently by way of a link."""


EVERYTHING = WalkFilter()


class EntryBudgetExceeded(Exception):
    """A walk has seen as many entries as it may."""

    def __init__(self, limit: int) -> None:
        self.limit = limit


@dataclass
class EntryBudget:
    """How many directory entries some walks have seen, and may see."""

    limit: int = MAX_EXAMINED
    spent: int = 0

    def spend(self, entries: int = 1) -> None:
        """Count entries, and raise `EntryBudgetExceeded` once there are too many."""
        self.spent += entries
        if self.spent > self.limit:
            raise EntryBudgetExceeded(self.limit)


class ListedFolder(NamedTuple):
    """A directory that a walk has entered."""

    path: str
    """Absolute, with links resolved, and with a last slash."""
    relative: str
    """From the directory that is walked, with a last slash unless it is empty."""
    kinds: dict[str, Kind]
    """In order of name. A link that is followed has the kind of what it leads to."""

    def entry(self, name: str) -> TreeEntry:
        """Describe one of its entries."""
        return TreeEntry(self.path + name, self.relative + name, name, self.kinds[name])


def folders_under(files: FileSystem, top: str, walk_filter: WalkFilter) -> Iterator[ListedFolder]:
    """Yield a directory and those that a filter enters under it, level by level.

    Each is entered after its parent is yielded, and by every link to it but one from within it.
    """
    pending = deque([(top, "", frozenset([top]))])
    directory, link = Kind.DIRECTORY, Kind.LINK
    while pending:
        path, relative, around = pending.popleft()
        listed = files.entries(path)
        kinds = {name: listed[name] for name in sorted(listed)}
        folder, targets = ListedFolder(path.rstrip("/") + "/", relative, kinds), {}
        for name in kinds if walk_filter.follows_links else ():
            if kinds[name] is link:
                targets[name] = resolve(files, folder.path + name) or folder.path + name
                kinds[name] = files.kind(targets[name]) or link
        yield folder
        for name in [name for name, kind in kinds.items() if kind is directory]:
            path = targets.get(name, folder.path + name)
            if path not in around and walk_filter.enters(folder.entry(name)):
                pending.append((path, f"{relative}{name}/", around | {path}))


def entries_under(
    files: FileSystem,
    top: str,
    walk_filter: WalkFilter = EVERYTHING,
    budget: EntryBudget | None = None,
) -> Iterator[TreeEntry]:
    """Yield what a filter touches under a directory, level by level and in order of name."""
    budget = budget or EntryBudget()
    for folder in folders_under(files, top, walk_filter):
        for entry in map(folder.entry, folder.kinds):
            budget.spend()
            if walk_filter.touches(entry):
                yield entry


def distinct_paths(watchlist: Watchlist, subject: Subject, paths: Iterable[str]) -> list[str]:
    """Keep one of these absolute paths for each set of patterns that matches some.

    Each path is kept whose facts a rule asks about.
    """
    chosen: dict[object, str] = {}
    for path in sorted(paths):
        cursor = watchlist.at(subject, path)
        chosen.setdefault(path if cursor.state.is_asked_about else cursor.state.signature, path)
    return list(chosen.values())
