"""Of many paths, one for each set of patterns and facts: those that a policy can tell apart.

The names in a directory are sorted into groups that the same patterns match. A command's own
filter, with its ignore files, is asked only until it touches one name of a group that is new.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from handrail.effects import walk
from handrail.effects.facts.gatherer import FactGatherer
from handrail.effects.files import Kind
from handrail.effects.planned import PlannedFiles
from handrail.effects.walk import EntryBudget, EntryBudgetExceeded, TreeEntry, WalkFilter
from handrail.effects.watch import Alike, Cursor, Relevance, Watchlist
from handrail.model.effects import Effect, Opaque, PathAccess
from handrail.model.facts import NO_FACTS
from handrail.model.text import composed
from handrail.model.vocabulary import Subject

MAX_ADVISORY_ENTRIES = 5_000
"""For one action, over the walks on which no decision hangs."""

View = tuple[Subject, str]
"""An access, and the path at which a directory stands for it. A copy reads a tree in one place and
writes the same names in another."""


class PathOrigin(NamedTuple):
    """What the paths of one access have in common."""

    cause: int | None
    ignored: bool = False
    """They lie in a git-ignored directory that is deleted whole."""


class _Directory(NamedTuple):
    path: str
    relative: str
    """From where the walk began, with a last slash unless it is empty."""
    cursors: list[Cursor]

    @property
    def visit(self) -> object:
        """A value that is equal for two ways into it only if no pattern tells them apart."""
        return self.path, frozenset((cursor.subject, cursor.state) for cursor in self.cursors)

    def entry(self, name: str, kind: Kind) -> TreeEntry:
        return TreeEntry(f"{self.path.rstrip('/')}/{name}", self.relative + name, name, kind)

    def cursors_at(self, name: str, group: Alike) -> list[Cursor]:
        return [at.below(name, state) for at, state in zip(self.cursors, group.states, strict=True)]


class PathSampler:
    """Records the paths of one action that differ from those before, and walks its trees."""

    def __init__(
        self,
        files: PlannedFiles,
        watchlist: Watchlist,
        facts: FactGatherer | None,
        add: Callable[[Effect], object],
    ) -> None:
        self._files, self._watchlist, self._facts, self._add = files, watchlist, facts, add
        self._signatures: set[object] = set()
        self._listed = EntryBudget(walk.MAX_LISTED)
        self._examined = EntryBudget(walk.MAX_EXAMINED)

    def sample(self, cursor: Cursor, origin: PathOrigin, place: str = "") -> bool:
        """Record a path unless one has the same patterns and facts, and tell whether it is new."""
        facts = NO_FACTS
        if self._facts and cursor.state.is_asked_about:
            facts = self._facts.of_path(cursor, place or self._facts.stand_in(cursor.path))
        signature = (cursor.subject, origin, cursor.state.signature, facts)
        if signature in self._signatures:
            return False
        self._signatures.add(signature)
        path = composed(cursor.path or "/")
        self._add(PathAccess(cursor.subject, path, origin.cause, origin.ignored, facts=facts))
        return True

    def sample_among(
        self, subject: Subject, directory: str, kinds: Mapping[str, Kind], origin: PathOrigin
    ) -> None:
        """Sample some entries of a directory, without following or entering any."""
        here = _Directory(directory, "", self._cursors([(subject, directory)]))
        self._sample_entries(here, kinds, walk.EVERYTHING, origin)

    def sample_tree(
        self, top: str, views: Sequence[View], walk_filter: WalkFilter, origin: PathOrigin
    ) -> None:
        """Sample what a filter touches under a directory, which is itself recorded already."""
        cursors = self._cursors(views)
        for cursor in cursors:
            facts = self._facts.of_path(cursor) if self._facts else NO_FACTS
            signature = cursor.state.signature
            self._signatures.add((cursor.subject, PathOrigin(origin.cause), signature, facts))
        try:
            if not self._walk(_Directory(top, "", cursors), walk_filter, origin):
                self._add(PathAccess(views[0][0], composed(top), origin.cause, inexact=True))
        except EntryBudgetExceeded as exceeded:
            self._give_up(exceeded)

    def _give_up(self, exceeded: EntryBudgetExceeded) -> None:
        self._add(Opaque(f"it reaches over {exceeded.limit:,} files, too many to check"))

    def _cursors(self, views: Sequence[View]) -> list[Cursor]:
        return [self._watchlist.at(subject, path) for subject, path in views]

    def _walk(self, top: _Directory, walk_filter: WalkFilter, origin: PathOrigin) -> bool:
        """Skip each directory where no pattern can match. False if one that may is skipped too."""
        least = Relevance.ALWAYS if origin.ignored else Relevance.ADVISORY
        pending: list[tuple[_Directory, tuple[str, ...]]] = [(top, (top.path,))]
        visited, is_whole = set[object](), True
        while pending:
            directory, around = pending.pop()
            relevance = self._relevance(directory)
            if relevance < least:
                continue
            if relevance is Relevance.ADVISORY and self._listed.spent > MAX_ADVISORY_ENTRIES:
                is_whole = False
                continue
            if walk_filter.follows_links and not walk_filter.by_path:
                if directory.visit in visited:
                    continue
                visited.add(directory.visit)
            kinds = self._files.entries(directory.path)
            self._listed.spend(len(kinds))
            for entry, below in self._sample_entries(directory, kinds, walk_filter, origin):
                if below.path not in around and walk_filter.enters(entry):
                    pending.append((below, (*around, below.path)))
        return is_whole

    def _relevance(self, directory: _Directory) -> Relevance:
        relevance = max([cursor.state.relevance for cursor in directory.cursors])
        if self._facts and relevance < Relevance.ALWAYS:
            for cursor in directory.cursors:
                if self._facts.differ_under(cursor, directory.path):
                    return Relevance.ALWAYS
        return relevance

    def _sample_entries(
        self,
        directory: _Directory,
        kinds: Mapping[str, Kind],
        walk_filter: WalkFilter,
        origin: PathOrigin,
    ) -> list[tuple[TreeEntry, _Directory]]:
        """Sample the touched entries in order of name, and list those that are directories."""
        file = Kind.FILE
        others = {name: kind for name, kind in kinds.items() if kind is not file}
        links = {name for name in others if others[name] is Kind.LINK and walk_filter.follows_links}
        touched: dict[str, list[Cursor]] = {}
        below: list[tuple[TreeEntry, _Directory]] = []
        for group in self._watchlist.alike(directory.cursors, kinds):
            if self._could_be_new(directory, group, origin):
                for name in self._worth_sampling(directory, group, kinds, walk_filter):
                    touched[name] = directory.cursors_at(name, group)
            for name in others.keys() & group.names if others else ():
                entry, here = directory.entry(name, others[name]), directory.cursors_at(name, group)
                path = entry.path
                if name in links:
                    path = self._files.resolve(path) or path
                    entry = entry._replace(kind=self._files.kind(path) or Kind.FILE)
                    subjects = dict.fromkeys(at.subject for at in here if at.path == entry.path)
                    here += self._cursors([(subject, path) for subject in subjects])
                    if walk_filter.touches(entry):
                        touched[name] = here
                if entry.kind is Kind.DIRECTORY:
                    below.append((entry, _Directory(path, entry.relative + "/", here)))
        for name in sorted(touched):
            for cursor in touched[name]:
                self.sample(cursor, origin)
        return sorted(below)

    def _could_be_new(self, directory: _Directory, group: Alike, origin: PathOrigin) -> bool:
        """Tell whether some name of a group could differ from all that is recorded."""
        for cursor, state in zip(directory.cursors, group.states, strict=True):
            if (cursor.subject, origin, state.signature, NO_FACTS) not in self._signatures:
                return True
            if self._facts and state.is_asked_about:
                return True
        return False

    def _worth_sampling(
        self,
        directory: _Directory,
        group: Alike,
        kinds: Mapping[str, Kind],
        walk_filter: WalkFilter,
    ) -> Iterator[str]:
        """Yield the touched names of a group: the first, and those whose facts could differ."""
        likenesses = [
            likeness
            for cursor in directory.cursors_at(next(iter(group.names)), group)
            if self._facts and (likeness := self._facts.likeness(cursor, directory.path))
        ]
        file, link, sampled = Kind.FILE, Kind.LINK, set[object]()
        for name in sorted(group.names):
            kind = kinds[name]
            key = tuple([likeness(name) for likeness in likenesses]) if kind is file else None
            if key in sampled or (walk_filter.follows_links and kind is link):
                continue
            if walk_filter.touches(directory.entry(name, kind)):
                yield name
                if not likenesses:
                    return
                if key is None or None in key:
                    try:
                        self._examined.spend()
                    except EntryBudgetExceeded as exceeded:  # the other groups still count
                        self._give_up(exceeded)
                        return
                else:
                    sampled.add(key)
