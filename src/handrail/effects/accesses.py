"""From the paths that an action names to effects: as written, as resolved, and what lies below."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from handrail.effects.descriptors import NOT_A_FILE
from handrail.effects.files import SPECIAL_FOLDERS, Kind, normalise
from handrail.effects.git.ignore import IgnoreRules
from handrail.effects.listing import Listing
from handrail.effects.sampler import PathOrigin, PathSampler, View
from handrail.effects.turns import give_way
from handrail.effects.walk import EVERYTHING, MAX_LISTED, WalkFilter
from handrail.model.effects import UNKNOWN, PathAccess
from handrail.model.text import composed
from handrail.model.vocabulary import Subject

if TYPE_CHECKING:
    from handrail.effects.collector import EffectCollector

_LISTED_IN_FULL = 32
"""Past this many paths for one command, only those that the policy can tell apart are kept."""
_SHAPE_IGNORING = ("ignore", "exclude", "config")
"""The ends of the names of the files that say what git ignores."""


class AccessRecorder:
    """Adds the path effects of one reading of an action to its collector."""

    def __init__(self, collector: "EffectCollector") -> None:
        self._collector, self._files = collector, collector.files
        self._listed: Counter[int | None] = Counter()
        self._read: set[object] = set()
        self._unlisted: dict[str, set[str]] = defaultdict(set)

    @property
    def unlisted(self) -> int:
        """How many paths another stands for, because the same patterns match both."""
        return sum(map(len, self._unlisted.values()))

    @cached_property
    def _sampler(self) -> PathSampler:
        collector = self._collector
        return PathSampler(self._files, collector.watchlist, collector.facts, collector.add)

    def record(
        self, subject: Subject, text: str, cwd: str | None, cause: int | None, *, follow: bool
    ) -> list[str]:
        """Record a path as written and as resolved, and return those places."""
        give_way()
        path = self._collector.absolute(text, cwd)
        written = path and normalise(path)
        if written and follow and NOT_A_FILE.fullmatch(written) and ".." not in text:
            self._reopen(subject, written, cause)
            return []
        resolved = path and self._files.resolve(path, follow_last=follow)
        if not (written and resolved):
            self._collector.add(PathAccess(subject, None, cause))
            return []
        places = [written] if written == resolved else [self._unalias(written), resolved]
        if follow and NOT_A_FILE.fullmatch(resolved):
            self._reopen(subject, places.pop(), cause)
        for place in dict.fromkeys(places):
            self._listed[cause] += 1
            if self._listed[cause] <= _LISTED_IN_FULL:
                facts = self._collector.facts_at(subject, place, places[-1])
                self._collector.add(PathAccess(subject, composed(place), cause, facts=facts))
            else:
                cursor = self._collector.watchlist.at(subject, place)
                if not self._sampler.sample(cursor, PathOrigin(cause), places[-1]):
                    folder, _, name = place.rpartition("/")
                    self._unlisted[folder].add(name)
        if subject is not Subject.READ:
            for folder, _, name in (place.rpartition("/") for place in places):
                self._collector.modified.record(subject, folder, [name])
            if self._collector.facts and (
                resolved.endswith(_SHAPE_IGNORING) or self._files.entries(resolved)
            ):
                self._collector.repositories.note_change()
        return list(dict.fromkeys(places))

    def record_many(
        self, subject: Subject, texts: Sequence[str], cwd: str | None, cause: int | None
    ) -> None:
        """Record reads or deletes. Past the first few, each folder's names are sampled together."""
        for text in texts[:_LISTED_IN_FULL]:
            self._collector.path(subject, text, cwd, cause)
        folders: dict[str, list[str]] = defaultdict(list)
        others: list[str] = []
        for text in islice(texts, _LISTED_IN_FULL, None):
            if UNKNOWN in text:
                others.append(text)
            else:
                cut = text.rfind("/") + 1
                folders[text[:cut]].append(text[cut:])
        sampled: dict[str, dict[str, Kind]] = defaultdict(dict)
        for folder, names in folders.items():
            place, kinds = self._plain_entries(folder, names, cwd)
            others += [folder + name for name in names if name not in kinds]
            if kinds:
                self._sampler.sample_among(subject, place, kinds, PathOrigin(cause))
                sampled[place].update(kinds)
        for text in others:
            self._collector.path(subject, text, cwd, cause)
        for place, kinds in sampled.items():
            self._unlisted[place].update(kinds)
            if subject is Subject.DELETE:
                self._collector.modified.record(subject, place, kinds)
        if self._collector.facts and sampled and subject is Subject.DELETE:
            self._collector.facts.note_deletes(sampled)
            self._collector.repositories.note_change()

    def record_listing(self, listing: Listing, cwd: str | None, cause: int | None) -> None:
        """Record a read of each name that a command such as `find` prints."""
        reading = (listing, cwd, cause, self._collector.modified.clock)
        if reading in self._read:
            return
        self._read.add(reading)
        names = listing.names
        self._collector.found.spent += len(names or ())
        is_unknown = names is None or self._collector.found.spent > MAX_LISTED
        self.record_many(Subject.READ, [UNKNOWN] if is_unknown else names or (), cwd, cause)

    def record_tree(
        self,
        directory: str,
        views: Sequence[View],
        walk_filter: WalkFilter,
        cause: int | None,
    ) -> None:
        """Record what a filter touches under a path, if that is a directory."""
        workspace = self._collector.environment.workspace
        if self._files.kind(directory) is not Kind.DIRECTORY:
            return
        ignored = (
            views[0][0] is Subject.DELETE
            and walk_filter == EVERYTHING
            and IgnoreRules(self._files, workspace).hides(directory, directory=True)
        )
        self._sampler.sample_tree(directory, views, walk_filter, PathOrigin(cause, ignored))

    def _plain_entries(
        self, folder: str, names: list[str], cwd: str | None
    ) -> tuple[str, dict[str, Kind]]:
        """Find a folder, and which of the names are in it with no link or move on the way."""
        path = self._collector.absolute(folder or "./", cwd)
        place = normalise(path or "/")
        is_special = place == "/" or f"{place}/".startswith(SPECIAL_FOLDERS)
        if (
            not path
            or is_special
            or self._files.has_moves
            or self._files.resolve(path[:-1]) != place
        ):
            return place, {}
        kinds, link = self._files.entries(place), Kind.LINK
        return place, {name: kind for name in names if (kind := kinds.get(name, link)) is not link}

    def _reopen(self, subject: Subject, device: str, cause: int | None) -> None:
        """Record an access to the files behind a descriptor.

        Opening a descriptor by its name gives access that the descriptor itself may lack.
        """
        with self._collector.descriptors.behind(device) as paths:
            for path in paths if len(paths) <= _LISTED_IN_FULL else [UNKNOWN]:
                self.record(subject, path, None, cause, follow=True)

    def _unalias(self, path: str) -> str:
        """Respell a path that comes to the workspace, or else to home, by way of a link."""
        ends = [match.start() for match in re.finditer("/|$", path)][1:]
        for root in (self._collector.environment.workspace, self._collector.environment.home):
            for end in ends:
                if self._files.resolve(path[:end]) == root:
                    return normalise(root + path[end:])
        return path
