"""What git keeps in binary form: the index and the commits. All paths are absolute."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Protocol

from handrail.effects.git.blobs import Blob
from handrail.effects.git.worktrees import Worktree


class UnreadableRepository(Exception):
    """A part of a repository cannot be read. The message names the part, and never a path."""


class History(Protocol):
    """One worktree's index and commits. Any method may raise `UnreadableRepository`."""

    def head_stamp(self) -> Hashable:
        """Make a value that changes whenever `HEAD` moves. None if there is no such value."""

    def index_stamp(self) -> Hashable:
        """Make a value that changes whenever the index does. None if there is no such value."""

    def blobs(self) -> Mapping[str, Blob]:
        """Map the files of `HEAD` to their content, where that is known."""

    def tracked(self) -> Collection[str]:
        """List the files in the index. A submodule is one entry."""

    def unstaged(self) -> Collection[str]:
        """List the tracked files that differ from the index, as far as git looks at them."""

    def unchecked(self) -> Collection[str]:
        """List the files that git is told not to look at, as by `--assume-unchanged`."""

    def unmerged(self) -> Collection[str]:
        """List the files that are in conflict."""

    def staged(self) -> Collection[str]:
        """List the files in which the index differs from `HEAD`."""

    def untracked(self) -> Collection[str] | None:
        """List the files that are neither tracked nor ignored. None if only a walk can tell."""

    def resolve(self, revision: str) -> str | None:
        """Find the object that a revision names. None if there is no such object."""

    def files_in(self, revision: str) -> Collection[str]:
        """List the files of a commit."""

    def differences(self, old: str, new: str) -> Collection[str]:
        """List the files that differ between two commits."""

    def merge_base(self, first: str, second: str) -> str | None:
        """Find where two commits parted. None if they share no history."""

    def touched(
        self, options: Sequence[str], revisions: Sequence[str], paths: Sequence[str] = ()
    ) -> Collection[str]:
        """List the files changed by the commits that `git log` selects with these words."""

    def blob_names(self, revision: str) -> Collection[str] | None:
        """List the files that have held a blob. None if the revision names no blob."""

    def references(self) -> Mapping[str, bool]:
        """Map the full name of each branch, local or remote, to whether it is checked out."""


class GitAccess(Protocol):
    """How an environment's repositories are reached."""

    @property
    def variables(self) -> Mapping[str, str]:
        """The environment variables that say where the user's configuration is."""

    def history(self, worktree: Worktree) -> History | None:
        """Open a worktree's history. None if it has no more than plain files."""
