"""A repository as one action sees it: its files, and what the action has done to it so far."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from handrail.effects.environment import Environment
from handrail.effects.files import FileSystem, Kind, folded, self_and_parents, within
from handrail.effects.git.blobs import Blob, holds_blob
from handrail.effects.git.config import ConfigReader, GitConfig, GitSetting
from handrail.effects.git.history import UnreadableRepository
from handrail.effects.git.ignore import Assume, IgnoreRules
from handrail.effects.git.kept import KeptAnswer
from handrail.effects.git.worktrees import Worktree, find_worktree, worktree_at
from handrail.effects.walk import EVERYTHING, entries_under
from handrail.model.text import composed

BRANCH_PREFIX, TAG_PREFIX = "refs/heads/", "refs/tags/"

_MAX_REFERENCE_BYTES = 4 << 20
_MAX_COMPARED = 200
"""Past this many files in one action, it is quicker to have git compare them all."""
_ON_BRANCH = re.compile(rf"ref:\s*{BRANCH_PREFIX}(\S+)")
_PACKED_BRANCH = re.compile(rf" {BRANCH_PREFIX}(\S+)")
_REVISION_NAME = re.compile(r"(?:(?!@\{u)[^~^:])*")


class FileSet:
    """Files and the folders that hold them, in any spelling that the file system accepts."""

    def __init__(self, files: FileSystem, paths: Iterable[str]) -> None:
        self._files = files
        self._paths = {self._key(path) for path in paths}
        self._folders: set[str] = set()
        for path in self._paths:
            while path and (path := path.rpartition("/")[0]) not in self._folders:
                self._folders.add(path)

    def __contains__(self, path: str) -> bool:
        return self._key(path) in self._paths

    def reaches(self, path: str) -> bool:
        """Tell whether a path is one of the files, or a folder that holds one."""
        key = self._key(path)
        return key in self._paths or key in self._folders

    def _key(self, path: str) -> str:
        return folded(self._files, composed(path))


_TRACKED = KeptAnswer[FileSet]()
_COMMITTED = KeptAnswer[FileSet]()
_STAGED = KeptAnswer[FileSet]()
_BLOBS = KeptAnswer[Mapping[str, Blob]]()


@dataclass
class PlannedGit:
    """What the earlier commands of a line will have done to a repository."""

    added: set[str] = field(default_factory=set)
    """Paths at or under which files that are not ignored have been put into the index."""
    restaged: set[str] = field(default_factory=set)
    """Paths at or under which any file may have been put into the index, or taken out."""
    staged: set[str] = field(default_factory=set)
    """The new and changed files that have been put into the index."""
    committed: set[str] = field(default_factory=set)
    """The files that new commits change, and so any earlier commit has otherwise."""
    branches: list[str] = field(default_factory=list)
    """The branches that have been checked out, in order."""
    revisions: dict[str, str] = field(default_factory=dict)
    """For `HEAD` and each name that has been set, the revision on disk that it stands for."""
    tags: set[str] = field(default_factory=set)
    settings: list[GitSetting] = field(default_factory=list)
    stashes: int = 0

    def is_restaged(self, path: str) -> bool:
        """Tell whether the index on disk no longer speaks for a path."""
        return bool(self.restaged) and not self.restaged.isdisjoint(self_and_parents(path))

    def on_disk(self, revision: str) -> str:
        """Respell a revision so that it names now what it will name by then."""
        name = "".join(_REVISION_NAME.findall(revision)[:1])
        is_head = name == "@" or revision.startswith("@{u")
        return self.revisions.get("HEAD" if is_head else name, name) + revision[len(name) :]


class GitRepository:
    """One worktree of a repository. Whatever reads its files may raise `UnreadableRepository`.

    Paths are absolute, with links resolved. The answers describe it as it is before the action.
    """

    def __init__(
        self,
        worktree: Worktree,
        files: FileSystem,
        environment: Environment,
        rewritten: Callable[[str], bool],
    ) -> None:
        self.worktree = worktree
        self.history = environment.git.history(worktree)
        """None where there is no repository, or a suite gives no more of one than plain files."""
        self.planned = PlannedGit()
        self._files, self._environment, self._rewritten = files, environment, rewritten
        self._ignoring: list[IgnoreRules] | None = None
        self._compared = 0
        self._differing: FileSet | None = None

    @cached_property
    def branch(self) -> str | None:
        """The branch that is checked out. None for a detached `HEAD`, or no repository."""
        if self.history and self._files.kind(f"{self.worktree.common_dir}/reftable"):
            current = (name for name, is_current in self.history.references().items() if is_current)
            return next((name.removeprefix(BRANCH_PREFIX) for name in current), None)
        path = f"{self.worktree.git_dir}/HEAD"
        head = self._files.link_target(path)
        text = f"ref: {head}" if head else self._files.text(path, _MAX_REFERENCE_BYTES)
        if self._rewritten(path) or (self.history and not text):
            raise UnreadableRepository("the repository's HEAD")
        match = _ON_BRANCH.match(text or "")
        return match[1] if match else None

    def branches(self) -> list[str]:
        """List the local branches, those that a suite gives as plain files included."""
        if self.history:
            names = (name for name in self.history.references() if name.startswith(BRANCH_PREFIX))
            return sorted(name.removeprefix(BRANCH_PREFIX) for name in names)
        shared = self.worktree.common_dir
        loose = entries_under(self._files, f"{shared}/refs/heads", EVERYTHING)
        packed = self._files.text(f"{shared}/packed-refs", _MAX_REFERENCE_BYTES) or ""
        unpacked = (entry.relative for entry in loose if entry.kind is Kind.FILE)
        return [*unpacked, *_PACKED_BRANCH.findall(packed)]

    def config(self, variables: dict[str, str] | None = None) -> GitConfig:
        """Read the configuration as a command with these environment variables would."""
        stored = self._reader(variables or {}).read()
        return GitConfig([*stored.settings, *self.planned.settings])

    def ignore_rules(
        self, assume: Assume = Assume.NOTHING_IGNORED, config: GitConfig | None = None
    ) -> IgnoreRules:
        """Gather `.gitignore` files, `info/exclude` and the user's own ignore file."""
        top, _, shared = self.worktree
        config, reader = config or self.config(), self._reader({})
        chosen = config.value("core.excludesFile")
        personal = f"{reader.user_folder}/ignore" if chosen is None else reader.expand(chosen, top)
        return IgnoreRules(
            self._files,
            top,
            outer=(f"{shared}/info/exclude", personal),
            rewritten=self._rewritten,
            assume=assume,
            ignores_case=config.is_on("core.ignoreCase"),
        )

    @cached_property
    def tracked(self) -> FileSet:
        """The files in the index."""
        history = self.history
        if history is None:
            return self._as_set(())
        stamp = history.index_stamp()
        return _TRACKED.get(self.worktree, stamp, lambda: self._as_set(history.tracked()))

    @cached_property
    def committed(self) -> FileSet:
        """The files in `HEAD`, or in the environment's base."""
        history, base = self.history, self._environment.base
        if history is None:
            return self._as_set(())

        def ask() -> FileSet:
            if base == "HEAD" and not history.resolve(base):
                history.references()  # raises if git refuses the repository, which is not empty
                return self._as_set(())
            return self._as_set(history.files_in(base))

        stamp = history.head_stamp() if base == "HEAD" else history.resolve(base)
        return _COMMITTED.get(self.worktree, stamp, ask)

    def is_clean(self, path: str) -> bool:
        """Tell whether the committed files at or under a path are as git would bring them back."""
        if not (self.history and self.committed.reaches(path)) or self._staged.reaches(path):
            return False
        self._compared += 1
        blob = self._blobs.get(path) if self._compared <= _MAX_COMPARED else None
        same = holds_blob(self.worktree, path, blob) if blob else None
        return not self._unstaged.reaches(path) if same is None else same

    def is_ignored(self, path: str) -> bool | None:
        """Tell whether git ignores a path and tracks nothing at or under it. None if unknown."""
        return not self.tracked.reaches(path) and self.hides(path)

    def hides(self, path: str) -> bool | None:
        """Tell whether the ignore files name a path. None if that hangs on one that is unread."""
        directory = self._files.kind(path) is Kind.DIRECTORY
        if self._ignoring is None:
            config = self.config()
            self._ignoring = [self.ignore_rules(assume, config) for assume in Assume]
        least, most = (rules.hides(path, directory=directory) for rules in self._ignoring)
        return least if least == most else None

    def forget_ignore_rules(self) -> None:
        """Have the ignore files read again, as the action may have changed them."""
        self._ignoring = None

    @cached_property
    def _staged(self) -> FileSet:
        history = self.history
        assert history
        stamps = history.head_stamp(), history.index_stamp()
        stamp = None if None in stamps else stamps
        return _STAGED.get(self.worktree, stamp, lambda: self._as_set(history.staged()))

    @cached_property
    def _blobs(self) -> Mapping[str, Blob]:
        assert self.history
        return _BLOBS.get(self.worktree, self.history.head_stamp(), self.history.blobs)

    @property
    def _unstaged(self) -> FileSet:
        """Not a `cached_property`, whose lock would hold up other actions while git walks."""
        assert self.history
        if self._differing is None:
            self._differing = self._as_set([*self.history.unstaged(), *self.history.unchecked()])
        return self._differing

    def _as_set(self, paths: Iterable[str]) -> FileSet:
        return FileSet(self._environment.files, paths)

    def _reader(self, variables: dict[str, str]) -> ConfigReader:
        return ConfigReader(
            self._files,
            self.worktree,
            variables.get("HOME", self._environment.home),
            {**self._environment.git.variables, **variables},
            lambda: self.branch,
            self._rewritten,
        )


class Repositories:
    """The repositories that one action meets, each opened once."""

    def __init__(
        self,
        files: FileSystem,
        environment: Environment,
        rewritten: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._files, self._environment, self.rewrote = files, environment, rewritten
        self._opened: dict[Worktree, GitRepository] = {}
        self._holding: dict[str, GitRepository | None] = {}

    def holding(self, folder: str) -> GitRepository | None:
        """Open the repository that a folder lies in before the action, if there is one."""
        if folder not in self._holding:
            files, parent = self._environment.files, posixpath.dirname(folder)
            if parent in self._holding and not files.kind(f"{folder}/.git"):
                self._holding[folder] = self._holding[parent]
            else:
                found = find_worktree(files, folder)
                self._holding[folder] = found and self.open(found)
        return self._holding[folder]

    def note_change(self) -> None:
        """Drop what has been worked out from files, one of which the action changes."""
        for repository in self._opened.values():
            repository.forget_ignore_rules()

    def around(self, folder: str) -> GitRepository:
        """Open the repository of a folder. Without one, it is an empty one at the workspace."""
        workspace = self._environment.workspace
        top = workspace if within(folder, workspace) else folder
        found = find_worktree(self._files, folder)
        return self.open(found or worktree_at(self._files, top, posixpath.join(top, ".git")))

    def open(self, worktree: Worktree) -> GitRepository:
        """Open a worktree whose folders are known."""
        if worktree not in self._opened:
            self._opened[worktree] = GitRepository(
                worktree, self._files, self._environment, self.rewrote
            )
        return self._opened[worktree]
