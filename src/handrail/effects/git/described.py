"""The repository that a suite describes with its `git` key."""

import posixpath
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from handrail.effects.files import normalise
from handrail.effects.git.blobs import Blob
from handrail.effects.git.worktrees import Worktree


class DescribedRepository(Struct, frozen=True):
    """A repository with one commit, which all of its worktrees have checked out."""

    branch: str = "main"
    committed: Sequence[str] = ()
    """Paths from the top of a worktree, as is `modified`."""
    modified: Sequence[str] = ()
    worktrees: Sequence[str] = ()
    """Absolute folders. Each is on a branch with the folder's name."""

    def files(self, top: str) -> dict[str, str]:
        """Lay out the repository at `top` as git would, as a text for each absolute path."""
        texts = {f"{top}/.git/HEAD": f"ref: refs/heads/{self.branch}\n"}
        folders = [normalise(folder) for folder in self.worktrees]
        for number, folder in enumerate(folders):
            git_dir = f"{top}/.git/worktrees/{number}"
            texts[f"{folder}/.git"] = f"gitdir: {git_dir}\n"
            texts[f"{git_dir}/gitdir"] = f"{folder}/.git\n"
            texts[f"{git_dir}/commondir"] = "../..\n"
            texts[f"{git_dir}/HEAD"] = f"ref: refs/heads/{posixpath.basename(folder)}\n"
        paths = (*self.committed, *self.modified)
        return texts | {f"{folder}/{path}": "" for folder in (top, *folders) for path in paths}


class DescribedGit(Struct, frozen=True):
    """Reaches a suite's repositories, each by the folder that holds its shared files."""

    repositories: Mapping[str, DescribedRepository] = {}
    variables: Mapping[str, str] = {}

    def history(self, worktree: Worktree) -> "DescribedHistory | None":
        """Open a worktree's history. None if the suite gives only plain files."""
        repository = self.repositories.get(worktree.common_dir)
        return DescribedHistory(repository, worktree) if repository else None


class DescribedHistory:
    """The `History` of a described repository. Only its main worktree has modified files."""

    def __init__(self, repository: DescribedRepository, worktree: Worktree) -> None:
        def placed(paths: Sequence[str]) -> set[str]:
            return {normalise(f"{worktree.top}/{path}") for path in paths}

        is_main = worktree.git_dir == worktree.common_dir
        self._committed = placed([*repository.committed, *repository.modified])
        self._modified = placed(repository.modified if is_main else ())
        self._branches = {repository.branch, *map(posixpath.basename, repository.worktrees)}
        self._current = repository.branch if is_main else posixpath.basename(worktree.top)

    def head_stamp(self) -> None:
        return None

    def index_stamp(self) -> None:
        return None

    def blobs(self) -> Mapping[str, Blob]:
        return {}

    def tracked(self) -> Collection[str]:
        return self._committed

    def unstaged(self) -> Collection[str]:
        return self._modified

    def unchecked(self) -> Collection[str]:
        return ()

    def unmerged(self) -> Collection[str]:
        return ()

    def staged(self) -> Collection[str]:
        return ()

    def untracked(self) -> None:
        return None

    def resolve(self, revision: str) -> str | None:
        return "HEAD" if revision in ("HEAD", "@", *self._branches) else None

    def files_in(self, revision: str) -> Collection[str]:
        return self._committed

    def differences(self, old: str, new: str) -> Collection[str]:
        return ()

    def merge_base(self, first: str, second: str) -> str | None:
        return "HEAD"

    def touched(
        self, options: Sequence[str], revisions: Sequence[str], paths: Sequence[str] = ()
    ) -> Collection[str]:
        return self._committed

    def blob_names(self, revision: str) -> Collection[str] | None:
        return None

    def references(self) -> Mapping[str, bool]:
        return {f"refs/heads/{branch}": branch == self._current for branch in self._branches}
