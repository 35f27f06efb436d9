"""Gives each effect the facts that the policy asks about it."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from handrail.effects.environment import Environment
from handrail.effects.facts.branches import Branches, BranchTracker
from handrail.effects.facts.changes import Alteration
from handrail.effects.facts.paths import FactKey, PathFacts
from handrail.effects.facts.progress import Progress
from handrail.effects.files import Kind, resolve
from handrail.effects.git.repository import Repositories
from handrail.effects.planned import PlannedFiles
from handrail.effects.walk import EVERYTHING, MAX_EXAMINED, WalkFilter
from handrail.effects.watch import Cursor
from handrail.model.effects import (
    ClassUse,
    Command,
    Effect,
    PathAccess,
    ToolCall,
    cause_of,
)
from handrail.model.facts import NO_FACTS, Facts, PathFact
from handrail.model.request import Context
from handrail.model.vocabulary import Subject

_UNSEEN = {Subject.WRITE: Alteration.MAY_WRITE, Subject.DELETE: Alteration.MAY_REMOVE}


class FactGatherer:
    """Follows one action for a policy whose conditions ask about branches or paths."""

    def __init__(
        self,
        environment: Environment,
        context: Context,
        files: PlannedFiles,
        repositories: Repositories,
    ) -> None:
        self.asked, self._files = environment.asked, files
        self.progress = Progress(environment.workspace)
        self.branches = BranchTracker(repositories, self.progress)
        self.paths = PathFacts(environment, context, files, repositories, self.progress)
        self._copies: dict[int, dict[str | None, int]] = {}
        """For a command's position, that of its copy on each branch that it may run on."""

    def of_path(self, cursor: Cursor, place: str = "") -> Facts:
        """Gather the facts that rules ask of a path. `place` is where its links lead."""
        if not cursor.state.is_asked_about:
            return NO_FACTS
        folder, name = posixpath.split(cursor.path or "/")
        place = place or posixpath.join(self._resolved(folder), name)
        asked = self.asked.of_paths(cursor.subject)
        known = {fact: self.paths.holds(fact, place) for fact in asked}
        return Facts(
            exists=known.get(PathFact.EXISTS),
            committed=known.get(PathFact.COMMITTED),
            clean=known.get(PathFact.CLEAN),
            ignored=known.get(PathFact.IGNORED),
            created=known.get(PathFact.CREATED),
        )

    def differ_under(self, cursor: Cursor, walked: str) -> bool:
        """Tell whether facts could differ among a folder's entries, placed under the cursor."""
        return cursor.state.is_asked_about and self._differ(cursor.path, walked)

    def likeness(self, cursor: Cursor, walked: str) -> FactKey | None:
        """Make a test for a folder's files, placed beside the cursor. None if all are alike."""
        placed = cursor.path.rpartition("/")[0]
        if not (cursor.state.is_asked_about and self._differ(placed, walked)):
            return None
        if self._resolved(placed) != walked:
            return lambda _: None
        return self.paths.likeness(walked, self.asked.of_paths(cursor.subject))

    def _differ(self, placed: str, walked: str) -> bool:
        return self._resolved(placed) != walked or not self.paths.uniform_top(walked)

    def stand_in(self, path: str) -> str:
        """Find a resolved path with the same facts: the folder, if all in that are alike."""
        folder, name = posixpath.split(path or "/")
        folder = self._resolved(folder)
        place = posixpath.join(folder, name)
        top = self.paths.uniform_top(folder)
        return top if top and self._files.kind(place) else place

    def note_access(self, subject: Subject, place: str, reach: WalkFilter | None = None) -> None:
        """Record a write or a delete, which with a `reach` extends to what lies under the path."""
        if not self.asked.paths or subject is Subject.READ:
            return
        if subject is Subject.DELETE:
            is_whole = reach == EVERYTHING or self._files.kind(place) is not Kind.DIRECTORY
            if is_whole or reach:
                self.alter(Alteration.REMOVED if is_whole else Alteration.MAY_REMOVE, [place])
            return
        self.paths.note_write(place)
        if reach:
            self.alter(Alteration.EDITED, [place])

    def note_deletes(self, folders: Mapping[str, Mapping[str, Kind]]) -> None:
        """Record that some entries of resolved folders are deleted, but not what lies in them."""
        if sum(map(len, folders.values())) > MAX_EXAMINED:
            self.alter(Alteration.MAY_REMOVE, folders)
            return
        for folder, kinds in folders.items():
            files = (name for name, kind in kinds.items() if kind is not Kind.DIRECTORY)
            self.alter(Alteration.REMOVED, (f"{folder}/{name}" for name in files))

    def note_unseen(self, access: PathAccess) -> None:
        """Record a write or a delete of paths that are unknown, or were not all seen."""
        if access.kind in _UNSEEN and (access.path is None or access.inexact):
            self.alter(_UNSEEN[access.kind], [access.path or "/"])

    def note_copy(self, target: str, reach: WalkFilter | None) -> None:
        """Record that a file, or what `reach` selects of a tree, is copied."""
        if self.asked.paths:
            self.paths.note_write(target)
            is_whole = reach in (None, EVERYTHING)
            self.alter(Alteration.COPIED_TO if is_whole else Alteration.MAY_WRITE, [target])

    def note_move(self, origin: str | None, target: str | None) -> None:
        """Record what a move does besides copying. None is a place that is unknown."""
        if not self.asked.paths:
            return
        if not (origin and self.paths.holds(PathFact.CREATED, origin)):
            self.alter(Alteration.OLDER if target else Alteration.MAY_BE_OLDER, [target or "/"])
        self.alter(Alteration.REMOVED if origin else Alteration.MAY_REMOVE, [origin or "/"])

    def on_each_branch(
        self, effect: Effect, branches: Branches = ()
    ) -> Iterator[tuple[str | None, Effect]]:
        """Yield an effect on each branch that it may happen on, linked to its command there."""
        link = effect.runner if isinstance(effect, Command) else cause_of(effect)
        commands = {} if link is None else self._copies.get(link, {})
        is_asked = effect.kind in self.asked.branch
        if isinstance(effect, PathAccess) and is_asked and not branches:
            branches = self.branches.at(effect.path and self._folder_of(effect.path))
        elif isinstance(effect, Command) and not (branches or effect.tentative):
            branches = self.branches.at(effect.cwd)
        branches = branches or list(commands) or self._here()
        for branch in branches:
            copy = replace(effect, facts=effect.facts._replace(branch=branch if is_asked else None))
            links = [commands[branch]] if commands.keys() == set(branches) else commands.values()
            yield from [(branch, _linked(copy, position)) for position in links] or [(branch, copy)]

    def note_copies(self, first: int, copies: dict[str | None, int]) -> None:
        """Remember where a command stands for each branch."""
        self._copies[first] = copies

    def join(self, positions: Sequence[int]) -> None:
        """Let the first form of a command cause effects on the branches of all its forms."""
        forms = (self._copies.get(position, {}) for position in reversed(positions))
        self._copies[positions[0]] = {key: value for form in forms for key, value in form.items()}

    def alter(
        self, alteration: Alteration, paths: Iterable[str], attempt: int | None = None
    ) -> None:
        """Record what the current step does to some resolved paths."""
        if self.asked.paths:
            self.paths.changes.record(alteration, paths, attempt)

    def _resolved(self, folder: str) -> str:
        return self._files.resolve(folder or "/") or folder

    def _here(self) -> Branches:
        folder = self.progress.point.folder
        return self.branches.at(folder and resolve(self._files, folder))

    def _folder_of(self, path: str) -> str | None:
        if self._files.kind(path) is not Kind.DIRECTORY:
            path = posixpath.dirname(path)
        return resolve(self._files, path)


def _linked(effect: Effect, position: int) -> Effect:
    if isinstance(effect, Command):
        return replace(effect, runner=position)
    return effect if isinstance(effect, ToolCall | ClassUse) else replace(effect, cause=position)
