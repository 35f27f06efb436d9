"""What git says has changed."""

import hashlib
import os
import posixpath
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from handrail.model.documents import read_text
from handrail.model.errors import InputError
from handrail.model.git import commit_named, run_git, top_of, unknown_commit

OBJECT_NAME = "[0-9a-f]{40,64}"

_LISTING = ("-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=dirty")
_EMPTY_BLOBS = {hashlib.new(name, b"blob 0\0").hexdigest() for name in ("sha1", "sha256")}
_WORKTREE_DIFF = ("-c", "diff.autoRefreshIndex=true", "diff", "--no-relative")
"""Unlike `diff-index`, this looks into a file whose time alone has changed."""
_PATHS_PER_CALL = 1000
_MERGED_HEAD = re.compile(f"GITHEAD_({OBJECT_NAME})")
"""`git merge` names each side in such a variable. It writes MERGE_HEAD only after its hook."""


class FileChange(NamedTuple):
    """One entry of a git diff."""

    verb: Literal["write", "delete", "move"]
    paths: tuple[str, ...]
    """From the top of the repository. A move has its old path, then its new one."""
    adds_path: bool = False
    ref: str | None = None
    """The ref that it is pushed to."""

    def __str__(self) -> str:
        change = f"{self.verb} {' -> '.join(self.paths)}"
        return f"{change} in {self.ref}" if self.ref else change


class Checkout(Struct, frozen=True):
    """A repository's working tree and index, as the calling git sees them in a hook."""

    top: Path
    index: Path | None = None
    """An index file to use in place of its own."""

    @classmethod
    def around(cls, folder: Path) -> "Checkout":
        """Find the checkout that holds a folder."""
        # In a git hook GIT_DIR may be set, and any folder would then pass for the top.
        environment = {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
        return cls(top_of(folder, environment))

    @classmethod
    def at_hand(cls, workspace: Path) -> "Checkout":
        """Find the workspace's checkout or, where it holds several, the current folder's."""
        here = Path.cwd()
        return cls.around(here if here.is_relative_to(workspace.resolve()) else workspace)

    @classmethod
    def bare(cls, folder: Path) -> "Checkout":
        """Take a bare repository's own folder for the top of its files."""
        if cls(folder).git("rev-parse", "--is-bare-repository").strip() != "true":
            raise InputError(f"--pre-receive is for a bare repository, and {folder} is not one")
        top = cls(folder).git("rev-parse", "--absolute-git-dir").removesuffix("\n")
        return cls(Path(os.path.realpath(top)))

    def git(self, *arguments: str) -> str:
        """Run git with all its variables, since `git commit -a` names its index in one."""
        # A ref under refs/replace, which anyone can push, would show git another history.
        environment = {**os.environ, "GIT_NO_REPLACE_OBJECTS": "1"}
        if self.index:
            environment["GIT_INDEX_FILE"] = str(self.index)
        return os.fsdecode(run_git(self.top, *arguments, environment=environment))

    def own_path(self, name: str) -> Path:
        """Locate something in `.git`, wherever a worktree or a setting has put it."""
        return self.top / self.git("rev-parse", "--git-path", name).removesuffix("\n")

    def commit(self, ref: str) -> str:
        """Return the full name of the commit that a ref must name."""
        if commit := commit_named(self.top, ref):
            return commit
        raise unknown_commit(ref, self.top)

    def files_at(self, commit: str) -> list[str]:
        """List the files of a commit, from the top."""
        return self.git("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def staged(self) -> list[FileChange]:
        """List what the next commit would change."""
        return self._since_head("diff-index", "--cached", "--ita-invisible-in-index")

    def unstaged(self) -> list[str]:
        """List the tracked files that differ from the index."""
        return self.git(*_WORKTREE_DIFF, "-z", "--name-only", "--").split("\0")[:-1]

    def uncommitted(self) -> list[FileChange]:
        """List the changes, staged or not, and the new files that are not ignored."""
        tracked = self._in_worktree()
        untracked = self.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        files = [path for path in untracked if not path.endswith("/")]  # else it is a repository
        if files and any(change.verb == "delete" for change in tracked):
            with self._tracking(files) as checkout:  # git sees a move only to a file it tracks
                tracked = checkout._in_worktree()
        moved = {change.paths[1] for change in tracked if change.verb == "move"}
        new = [
            FileChange("write", (path.rstrip("/"),), adds_path=True)
            for path in untracked
            if path not in moved
        ]
        return list(dict.fromkeys([*tracked, *self.staged(), *new]))

    def since(self, base: str) -> list[FileChange]:
        """List what HEAD has changed since it left the ref `base`."""
        commit = self.commit(base)
        try:
            fork = self.git("merge-base", commit, "HEAD").strip()
        except InputError:
            raise InputError(
                "HEAD shares no commit with the base; in a shallow clone, fetch the whole history"
            ) from None
        return self.between([fork], "HEAD")

    def between(self, sides: Sequence[str], new: str) -> list[FileChange]:
        """List the changes from the first side to `new`, in files that differ from every side."""
        diffs = (self.git("diff-tree", "-r", *_LISTING, side, new, "--") for side in sides)
        return _common(*diffs)

    def empty_tree(self) -> str:
        """Name the tree that comes before a first commit."""
        return self.git("hash-object", "-t", "tree", os.devnull).strip()

    def _in_worktree(self) -> list[FileChange]:
        return self._since_head(*_WORKTREE_DIFF)

    @contextmanager
    def _tracking(self, paths: list[str]) -> Iterator["Checkout"]:
        """Act as after `git add --intent-to-add`, but write nothing in the repository."""
        empty = self.git("hash-object", os.devnull).strip()
        with tempfile.TemporaryDirectory(prefix="handrail-") as scratch:
            index = Path(scratch, "index")
            shutil.copy2(self.own_path("index"), index)
            copy = replace(self, index=index)
            for start in range(0, len(paths), _PATHS_PER_CALL):
                batch = paths[start : start + _PATHS_PER_CALL]
                words = (word for p in batch for word in ("--cacheinfo", f"100644,{empty},{p}"))
                copy.git("update-index", "--no-split-index", "--add", "--replace", *words)
            yield copy

    def _since_head(self, *command: str) -> list[FileChange]:
        sides = (commit_named(self.top, "HEAD") or self.empty_tree(), *self._merged_heads())
        return _common(*(self.git(*command, *_LISTING, side, "--") for side in sides))

    def _merged_heads(self) -> list[str]:
        """List the other sides of the merge that is under way. An octopus has several."""
        recorded = self.own_path("MERGE_HEAD")
        if recorded.is_file():
            return re.findall(OBJECT_NAME, read_text(recorded))
        return [match[1] for name in os.environ if (match := _MERGED_HEAD.fullmatch(name))]


def _common(listing: str, *others: str) -> list[FileChange]:
    """Keep the changes to paths that all listings name, since a merge only brings in the rest."""
    changes = list(_parse(listing))
    for other in others:
        paths = {path for change in _parse(other) for path in change.paths}
        changes = [change for change in changes if paths.intersection(change.paths)]
    return changes


def _parse(listing: str) -> Iterator[FileChange]:
    fields = iter(listing.split("\0")[:-1])
    for header in fields:
        *_, old_blob, _, status = header.split()
        if status.startswith("R"):
            yield from _rename(next(fields), next(fields), is_empty=old_blob in _EMPTY_BLOBS)
        elif status == "D":
            yield FileChange("delete", (next(fields),))
        else:
            yield FileChange("write", (next(fields),), adds_path=status == "A")


def _rename(old: str, new: str, *, is_empty: bool) -> list[FileChange]:
    """Git pairs any two empty files, so such a file has moved only if it kept its name."""
    if is_empty and posixpath.basename(old) != posixpath.basename(new):
        return [FileChange("delete", (old,)), FileChange("write", (new,), adds_path=True)]
    return [FileChange("move", (old, new), adds_path=True)]
