"""Where a repository keeps its files, and which worktrees it has."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from handrail.effects.files import FileSystem, Kind, folded, normalise, resolve, self_and_parents

_MAX_POINTER_BYTES = 8192
_GIT_FILE_PREFIX = "gitdir: "


class Worktree(NamedTuple):
    """A folder that git has checked out. Its paths are absolute, with links resolved."""

    top: str
    git_dir: str
    """Holds this worktree's `HEAD` and index."""
    common_dir: str
    """Holds what all worktrees share: objects, branches and configuration."""


class WorkspaceCopy(NamedTuple):
    """Another worktree of the workspace's repository."""

    top: str
    workspace: str
    """The folder in it that stands for the workspace: `top`, unless that is a subfolder."""


def find_worktree(files: FileSystem, folder: str) -> Worktree | None:
    """Find the worktree that git would use in a folder, whose links are already resolved."""
    for top in self_and_parents(folder):
        if files.kind(dot_git := posixpath.join(top, ".git")):
            return worktree_at(files, top, dot_git)
    return None


def worktree_at(files: FileSystem, top: str, dot_git: str) -> Worktree:
    """Describe the worktree whose git folder is `dot_git`, or is named by that file."""
    git_dir = _pointer(files, dot_git, _GIT_FILE_PREFIX) or resolve(files, dot_git) or dot_git
    return Worktree(top, git_dir, _pointer(files, f"{git_dir}/commondir") or git_dir)


def workspace_copies(files: FileSystem, workspace: str) -> list[WorkspaceCopy]:
    """List the other worktrees of the workspace's repository, the main one included.

    A worktree counts only if it and the repository name each other, and so does the workspace's.
    """
    own = find_worktree(files, workspace)
    if own is None:
        return []
    tops = {folded(files, top): top for top in _verified_tops(files, own.common_dir)}
    if not tops.pop(folded(files, own.top), None) and own.git_dir != own.common_dir:
        return []
    subfolder = posixpath.relpath(workspace, own.top)
    return [WorkspaceCopy(top, normalise(f"{top}/{subfolder}")) for top in sorted(tops.values())]


def main_copy(files: FileSystem, folder: str) -> str | None:
    """Find the folder of the main worktree that stands for one in a linked worktree."""
    own = find_worktree(files, folder)
    if own is None or own.git_dir == own.common_dir:
        return None
    copies = workspace_copies(files, folder)
    return next((copy.workspace for copy in copies if f"{copy.top}/.git" == own.common_dir), None)


def _verified_tops(files: FileSystem, common_dir: str) -> Iterator[str]:
    if posixpath.basename(common_dir) == ".git":
        yield posixpath.dirname(common_dir)
    for name in files.entries(f"{common_dir}/worktrees"):
        git_dir = f"{common_dir}/worktrees/{name}"
        top, git_file = posixpath.split(_pointer(files, f"{git_dir}/gitdir") or "")
        if git_file == ".git" and files.kind(f"{top}/.git") is Kind.FILE:
            named = _pointer(files, f"{top}/.git", _GIT_FILE_PREFIX) or ""
            if folded(files, named) == folded(files, git_dir):
                yield top


def _pointer(files: FileSystem, path: str, prefix: str = "") -> str | None:
    """Follow a file that holds one path, which may be relative to the file's folder."""
    line = (files.text(path, _MAX_POINTER_BYTES) or "").rstrip("\r\n")
    if not line or not line.startswith(prefix):
        return None
    return resolve(files, posixpath.join(posixpath.dirname(path), line.removeprefix(prefix)))
