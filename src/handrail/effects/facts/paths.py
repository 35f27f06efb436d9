"""What holds of a path just before an effect. Paths are absolute, with links resolved."""

import posixpath
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from handrail.effects.environment import Environment
from handrail.effects.facts.changes import Alteration, ChangeLog, PathEvent
from handrail.effects.facts.progress import ActionPoint, Progress
from handrail.effects.files import Kind, normalise
from handrail.effects.git.history import UnreadableRepository
from handrail.effects.git.repository import FileSet, GitRepository, Repositories
from handrail.effects.planned import PlannedFiles
from handrail.effects.walk import MAX_LISTED, EntryBudget, EntryBudgetExceeded, entries_under
from handrail.model.facts import PathFact
from handrail.model.request import Context
from handrail.model.vocabulary import Stage

_MAX_MADE = 10_000
_BRING_OLDER = frozenset({Alteration.OLDER, Alteration.REPLACED})
_MAKE = frozenset({Alteration.WRITTEN, Alteration.COPIED_TO})
_DIRTY = frozenset({Alteration.WRITTEN, Alteration.REMOVED, Alteration.OLDER})
_UNFORESEEN = frozenset({Alteration.REPLACED, Alteration.CHECKED_OUT})

FactKey = Callable[[str], tuple[bool | None, ...] | None]
"""Gives equal values for two names only if their facts are equal. None says nothing."""


class Creations(NamedTuple):
    """What an action changes about the paths that its agent session has created."""

    made: tuple[str, ...] = ()
    """The paths that it makes where nothing was."""
    lost: tuple[str, ...] = ()
    """Those of the session's that it removes, or replaces by older files. Drop these first."""


class PathFacts:
    """Answers each `PathFact` from the disk, git and the action's earlier steps."""

    def __init__(
        self,
        environment: Environment,
        context: Context,
        files: PlannedFiles,
        repositories: Repositories,
        progress: Progress,
    ) -> None:
        self.changes = ChangeLog(files, progress)
        self._environment, self._context, self._progress = environment, context, progress
        self._disk, self._files, self._repositories = files.base, files, repositories
        self._of_commits = context.stage in (Stage.COMMIT, Stage.PUSH)
        """The guard judges changes that are already on disk, so before them is the base."""
        self._budget = EntryBudget()
        self._listed = EntryBudget(MAX_LISTED)
        self._known: dict[tuple[PathFact, str], bool | None] = {}
        self._uniform_tops: dict[str, str | None] = {}
        self._all_committed: dict[str, bool] = {}
        self._known_at = 0, progress.point
        self._tests: dict[PathFact, Callable[[str], bool | None]] = {
            PathFact.EXISTS: self._exists,
            PathFact.COMMITTED: self._committed,
            PathFact.CLEAN: self._clean,
            PathFact.IGNORED: self._ignored,
            PathFact.CREATED: self._created,
        }

    def holds(self, fact: PathFact, path: str) -> bool | None:
        """Tell whether a fact holds of a path. None if that cannot be known."""
        self._forget_outdated()
        known = self._known
        if (fact, path) not in known:
            try:
                known[fact, path] = self._tests[fact](path)
            except (UnreadableRepository, EntryBudgetExceeded, RecursionError):
                known[fact, path] = None
        return known[fact, path]

    def _forget_outdated(self) -> None:
        point = self._progress.point
        if self._known_at[0] != self.changes.count or self._known_at[1] is not point:
            self._known, self._uniform_tops, self._known_at = {}, {}, (self.changes.count, point)

    def uniform_top(self, folder: str) -> str | None:
        """Find a folder, this one or one above, that has the same facts as all under this one."""
        self._forget_outdated()
        tops = self._uniform_tops
        if folder not in tops:
            above = tops.get(folder.rpartition("/")[0])
            if above and self._disk.kind(folder) and not self._disk.kind(f"{folder}/.git"):
                tops[folder] = above
            else:
                tops[folder] = folder if self._is_uniform(folder) else None
        return tops[folder]

    def _is_uniform(self, folder: str) -> bool:
        repository = self._repositories.holding(folder)
        if repository is None or not self._is_untouched(folder):
            return False
        with suppress(UnreadableRepository, EntryBudgetExceeded, RecursionError):
            if not repository.committed.reaches(folder):
                return bool(repository.is_ignored(folder))
            return self._holds_only_committed(repository, folder) and repository.is_clean(folder)
        return False

    def _is_untouched(self, folder: str) -> bool:
        """Tell whether the disk and git alone speak for all that lies under a folder."""
        if self.changes.names_in(folder) or self._made_earlier.reaches(folder):
            return False
        repository = self._repositories.holding(folder)
        return not (self._earlier(folder) or (repository and repository.planned.restaged))

    def likeness(self, folder: str, asked: Collection[PathFact]) -> FactKey:
        """Make a quick test of which regular files in a folder have the same facts."""
        if self._of_commits or not self._is_untouched(folder):
            return lambda _: None
        repository = self._repositories.holding(folder)
        if repository is None:
            return lambda _: ()
        asks_ignored, asks_clean = PathFact.IGNORED in asked, PathFact.CLEAN in asked
        asks_committed = asks_clean or PathFact.COMMITTED in asked

        def of(name: str) -> tuple[bool | None, ...] | None:
            path = f"{folder}/{name}"
            try:
                ignored = asks_ignored and repository.is_ignored(path)
                committed = asks_committed and repository.committed.reaches(path)
                return ignored, committed, committed and asks_clean and repository.is_clean(path)
            except UnreadableRepository:
                return None

        return of

    def note_write(self, path: str) -> None:
        """Record a write, which also makes the folders that lead to the path."""
        paths = [path]
        while not self._disk.kind(above := posixpath.dirname(paths[-1])) and above != "/":
            paths.append(above)
        self.changes.record(Alteration.WRITTEN, paths)

    def creations(self) -> Creations:
        """List what the whole action makes and loses."""
        self._progress.point = ActionPoint(None, step=object())
        paths = self.changes.paths(*_MAKE)
        budget = EntryBudget(_MAX_MADE)
        with suppress(EntryBudgetExceeded):
            for copy in self.changes.paths(Alteration.COPIED_TO):
                paths += (entry.path for entry in entries_under(self._files, copy, budget=budget))
        made = (path for path in paths if self._is_new(path) and self.holds(PathFact.EXISTS, path))
        losses = {Alteration.REMOVED, Alteration.MAY_BE_OLDER, *_BRING_OLDER}
        lost = (
            path for path in self._session_paths if losses & _kinds(self.changes.affecting(path))
        )
        return Creations(tuple(dict.fromkeys(made)), tuple(lost))

    def _exists(self, path: str) -> bool | None:
        repository = self._repository(path) if self._of_commits else None
        if repository and repository.history:
            return self._committed(path)
        there = self._is_on_disk(path)
        for event in self._earlier(path):
            match event.alteration:
                case Alteration.WRITTEN:
                    there = True
                case Alteration.REMOVED:
                    there = False
                case Alteration.COPIED_TO if self._files.kind(path):
                    there = True
                case Alteration.MAY_WRITE | Alteration.CHECKED_OUT:
                    there = there or None
                case Alteration.MAY_REMOVE if there:
                    there = None
                case Alteration.REPLACED:
                    there = None
        return there

    def _is_on_disk(self, path: str) -> bool | None:
        if self._disk.kind(path):
            return True
        return False if self._disk.can_examine(path) else None

    def _committed(self, path: str) -> bool | None:
        events, repository = self._earlier(path), self._repository(path)
        if _UNFORESEEN & _kinds(events):
            return None
        if repository is None:
            return False
        planned = repository.planned
        if planned.on_disk("HEAD") != "HEAD" and planned.is_restaged(path):
            return None
        committed = repository.committed.reaches(path)
        commits = {event.attempt for event in events if event.alteration is Alteration.COMMITTED}
        if not commits:
            return committed
        is_sure = committed or not commits.isdisjoint(self._progress.point.proven)
        return (is_sure and self._exists(path)) or None

    def _clean(self, path: str) -> bool | None:
        committed, repository = self._committed(path), self._repository(path)
        if not (committed and repository) or self._of_commits:
            return committed
        altered = _kinds(self._earlier(path))
        if Alteration.COMMITTED in altered or repository.planned.is_restaged(path):
            return None
        if self._disk.kind(path) is Kind.DIRECTORY and Alteration.REMOVED not in altered:
            # Git knows of the files that are missing from it, and a walk of those that are new.
            if not (self._holds_only_committed(repository, path) and repository.is_clean(path)):
                return False
            is_altered = altered or self.changes.names_in(path)
            return self._of_all_in(PathFact.CLEAN, path) if is_altered else True
        if altered & _DIRTY or not repository.is_clean(path):
            return False
        return None if altered else True

    def _ignored(self, path: str) -> bool | None:
        repository = self._repository(path)
        if _UNFORESEEN & _kinds(self._earlier(path)):
            return None
        if repository is None:
            return False
        if self._of_commits:
            return not repository.committed.reaches(path) and repository.hides(path)
        ignored = repository.is_ignored(path)
        is_new_folder = (
            not repository.tracked.reaches(path) and self._files.kind(path) is Kind.DIRECTORY
        )
        if ignored is False and is_new_folder and self._files.entries(path):
            ignored = self._of_all_in(PathFact.IGNORED, path)
        return None if ignored and repository.planned.is_restaged(path) else ignored

    def _created(self, path: str) -> bool | None:
        new = self._is_new(path)
        if new and self._files.kind(path) is Kind.DIRECTORY:
            return self._of_all_in(PathFact.CREATED, path)
        return new

    def _is_new(self, path: str) -> bool | None:
        """Tell whether the agent made the path itself, whatever lies under it."""
        altered = _kinds(self.changes.affecting(path))
        if altered & _BRING_OLDER:
            return False
        made = path in self._made_earlier or self._is_made_here(path)
        return None if made and Alteration.MAY_BE_OLDER in altered else made

    def _is_made_here(self, path: str) -> bool:
        while self._is_on_disk(path) is False and path != "/":
            if _MAKE & _kinds(self._earlier(path)):
                return True
            path = posixpath.dirname(path)
        return False

    def _holds_only_committed(self, repository: GitRepository, folder: str) -> bool:
        if folder not in self._all_committed:
            entries = self._disk.entries(folder)
            self._listed.spend(len(entries))
            self._all_committed[folder] = bool(entries) and all(
                self._holds_only_committed(repository, f"{folder}/{name}")
                if kind is Kind.DIRECTORY
                else f"{folder}/{name}" in repository.committed
                for name, kind in entries.items()
            )
        return self._all_committed[folder]

    def _of_all_in(self, fact: PathFact, folder: str) -> bool | None:
        result: bool | None = True
        for name in {*self._files.entries(folder), *self.changes.names_in(folder)}:
            self._budget.spend()
            holds = self.holds(fact, posixpath.join(folder, name))
            if holds is False:
                return False
            result = result and holds
        return result

    def _earlier(self, path: str) -> list[PathEvent]:
        """List the events of other steps. A step does not follow itself, however it is reached."""
        step = self._progress.point.step
        return [event for event in self.changes.affecting(path) if event.step is not step]

    def _repository(self, path: str) -> GitRepository | None:
        return self._repositories.holding(posixpath.dirname(path))

    @cached_property
    def _session_paths(self) -> list[str]:
        workspace, created = self._environment.workspace, self._context.session.created
        return [normalise(posixpath.join(workspace, path)) for path in created]

    @cached_property
    def _made_earlier(self) -> FileSet:
        return FileSet(self._files, self._session_paths)


def _kinds(events: Iterable[PathEvent]) -> set[Alteration]:
    return {event.alteration for event in events}
