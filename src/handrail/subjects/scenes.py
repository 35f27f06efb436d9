"""A request, with the files and the repository that its conditions ask about."""

import posixpath
import re
from dataclasses import replace
from functools import cached_property

from msgspec import Struct, structs

from handrail.effects.environment import SUITE_HOME, SUITE_WORKSPACE
from handrail.effects.files import expand_home
from handrail.model.effects import Json
from handrail.model.facts import PathFact
from handrail.model.request import Request
from handrail.model.vocabulary import PATH_SUBJECTS, Subject
from handrail.subjects.samples import FILLER, shell_word

PathFacts = frozenset[PathFact]

_LINKED = "../linked"
_PUSHED_FILLER = re.compile(rf"(?<=^git push )(.+ ){FILLER}$")


class Surroundings(Struct, frozen=True):
    """What a suite says with its keys `files` and `git`. Paths start from the workspace."""

    branch: str | None = None
    worktree: str | None = None
    paths: tuple[tuple[str, PathFacts], ...] = ()

    def suite_keys(self) -> Json:
        """Return those of `files` and `git` that it takes to say this."""
        committed, ignored = self._with(PathFact.COMMITTED), self._with(PathFact.IGNORED)
        files = {path: "" for path in self._with(PathFact.EXISTS) if path not in committed}
        if ignored:
            lines = (f"/{re.escape(self._from_top(path))}\n" for path in ignored)
            files[posixpath.join(self.worktree or "", ".gitignore")] = "".join(lines)
        modified = [path for path in committed if path not in self._with(PathFact.CLEAN)]
        git = {
            "branch": self.branch or ("main" if self.paths else None),
            "committed": list(map(self._from_top, committed)),
            "modified": list(map(self._from_top, modified)),
            "worktrees": [self.worktree] if self.worktree else [],
        }
        keys = {
            "files": files if ignored else list(files),
            "git": {key: value for key, value in git.items() if value},
        }
        return {key: value for key, value in keys.items() if value}

    def joined(self, other: "Surroundings") -> "Surroundings | None":
        """Return surroundings that serve for both, unless they disagree or their paths nest."""
        alike = (self.branch, self.worktree) == (other.branch, other.worktree)
        if not alike or bool(self.paths) != bool(other.paths):
            return None
        added = [entry for entry in other.paths if entry not in self.paths]
        if any(_are_nested(path, known) for path, _ in added for known, _ in self.paths):
            return None
        return structs.replace(self, paths=(*self.paths, *added))

    def _with(self, fact: PathFact) -> list[str]:
        return [path for path, facts in self.paths if fact in facts]

    def _from_top(self, path: str) -> str:
        return posixpath.relpath(_absolute(path), _absolute(self.worktree or "."))


NO_SURROUNDINGS = Surroundings()


class Scene(Struct, frozen=True, dict=True):
    """A plain request, and what is to be true when it is made."""

    plain: Request
    branch: str | None = None
    facts: PathFacts | None = None
    """What is true of its path, if that matters."""
    in_worktree: bool = False

    @property
    def access(self) -> Subject | None:
        """How the request names a path, if it does."""
        return next((kind for kind in PATH_SUBJECTS if getattr(self.plain, kind)), None)

    @cached_property
    def request(self) -> Request:
        """The request to make in the scene's surroundings."""
        request, (_, path) = self.plain, self._place()
        if request.command and self.branch:  # a push is judged by its destination
            word = shell_word(self.branch)
            line = _PUSHED_FILLER.sub(lambda push: push[1] + word, request.command)
            request = replace(request, command=line)
        if self.access and self.in_worktree:
            request = Request.from_json(vars(request) | {self.access: path})
        if path and PathFact.CREATED in (self.facts or ()):
            request = replace(request, session=replace(request.session, created=(path,)))
        return request

    @cached_property
    def surroundings(self) -> Surroundings:
        """The files and the repository that the request needs."""
        worktree, path = self._place()
        paths = ((path, self.facts),) if path and self.facts is not None else ()
        return Surroundings(self.branch, worktree, paths)

    def _place(self) -> tuple[str | None, str | None]:
        """Return the linked worktree and the path, each from the workspace."""
        if self.access is None:
            return None, None
        named = expand_home(getattr(self.plain, self.access), SUITE_HOME)
        path = posixpath.relpath(_absolute(self.plain.cwd, named), SUITE_WORKSPACE)
        if not self.in_worktree:
            return None, f"./{path}" if path.startswith("~") else path
        if path.split("/")[0] != "..":
            return _LINKED, f"{_LINKED}/{path}"
        folder = posixpath.dirname(path)
        holds_workspace = set(folder.split("/")) <= {"..", ""}
        return (path, f"{path}/{FILLER}") if holds_workspace else (folder, path)


def _absolute(*steps: str) -> str:
    return posixpath.normpath(posixpath.join(SUITE_WORKSPACE, *steps))


def _are_nested(one: str, other: str) -> bool:
    both = _absolute(one), _absolute(other)
    return posixpath.commonpath(both) in both
