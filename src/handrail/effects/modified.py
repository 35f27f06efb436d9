"""The paths that an action has written or deleted so far, and when."""

from collections.abc import Iterable, Sequence

from handrail.effects.files import FileSystem, folded, normalise, resolve
from handrail.model.vocabulary import WRITING_SUBJECTS, Subject


class ModifiedPaths:
    """Tells the later steps of an action which files on disk no longer speak for themselves."""

    def __init__(self, files: FileSystem) -> None:
        self._files = files
        self._times: dict[tuple[Subject, str], dict[str, int]] = {}
        """For each access and folder, when each name in it was last changed."""
        self.clock = 0
        """Moves on with each write or delete."""

    @property
    def count(self) -> int:
        """How many paths have been written or deleted."""
        return sum(map(len, self._times.values()))

    def record(self, subject: Subject, folder: str, names: Iterable[str]) -> None:
        """Record a write or a delete of some names in a folder, which has no last slash."""
        self.clock += 1
        if self._files.ignores_case:
            names = [folded(self._files, name) for name in names]
        times = self._times.setdefault((subject, folded(self._files, folder)), {})
        times.update(dict.fromkeys(names, self.clock))

    def changed(
        self, path: str, *, since: int = 0, by: Sequence[Subject] = WRITING_SUBJECTS
    ) -> bool:
        """Tell whether a path or a directory above it may have been written or deleted."""
        for place in {normalise(path), resolve(self._files, path) or "/"}:
            while place:
                if self._time(place, by) > since:
                    return True
                place = place.rpartition("/")[0]
        return False

    def rewrote(self, path: str) -> bool:
        """Tell whether a file is changed. A change to a directory counts only for what is in it."""
        if not self.clock:
            return False
        named = self._time(path, WRITING_SUBJECTS) > 0
        return named or (bool(self._files.kind(path)) and self.changed(path))

    def _time(self, path: str, by: Sequence[Subject]) -> int:
        folder, _, name = folded(self._files, path).rpartition("/")
        return max(self._times.get((subject, folder), {}).get(name, 0) for subject in by)
