"""History on disk, as the installed git reports it.

Git is asked only for names, and nothing that a repository configures is run: no file monitor,
hook, filter, diff driver, signature check or fetch.
"""

import os
import time
from collections.abc import Collection, Hashable, Mapping, Sequence
from pathlib import Path

from handrail.effects.git import kept
from handrail.effects.git.blobs import Blob
from handrail.effects.git.history import UnreadableRepository
from handrail.effects.git.worktrees import Worktree
from handrail.model.errors import InputError
from handrail.model.git import GitRefused, run_git, without_repository

MAX_SECONDS = 3
"""For one question to git. Once twice as long has been spent on an action, no more are asked."""

_EMPTY = "HANDRAIL_EMPTY"
_INERT_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_INERT_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    _EMPTY: "",
}
_NAMES_ONLY = (
    "-z",
    "--name-only",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=dirty",
)
_LOG = ("log", "--no-show-signature", "--no-notes", "--format=", "--root", *_NAMES_ONLY)


class InstalledGit:
    """Reaches the repositories on this machine."""

    @property
    def variables(self) -> Mapping[str, str]:
        """The environment variables of this process."""
        return os.environ

    def history(self, worktree: Worktree) -> "DiskHistory | None":
        """Open a worktree's history. Without an object folder, git sees no repository."""
        return DiskHistory(worktree) if os.path.isdir(f"{worktree.common_dir}/objects") else None


class DiskHistory:
    """The `History` of a real worktree. Answers are kept, so one serves a single action."""

    def __init__(self, worktree: Worktree) -> None:
        self._worktree = worktree
        self._answers: dict[tuple[str, ...], str | InputError] = {}
        self._seconds = 0.0

    def head_stamp(self) -> Hashable:
        return kept.head_stamp(self._worktree)

    def index_stamp(self) -> Hashable:
        return kept.index_stamp(self._worktree)

    def blobs(self) -> Mapping[str, Blob]:
        blobs = {}
        for entry in filter(None, self._ask("ls-tree", "-r", "-z", "HEAD").split("\0")):
            about, _, path = entry.partition("\t")
            mode, _, name = about.split()
            blobs[self._placed(path)] = Blob(int(mode, 8), name)
        return blobs

    def tracked(self) -> Collection[str]:
        return self._paths("ls-files", "-z")

    def unstaged(self) -> Collection[str]:
        # To compare a file's content, git would pass it through its filter.
        keys = self._ask("config", "-z", "--list", "--name-only").split("\0")
        off = [f"--config-env={key}={_EMPTY}" for key in keys if key.startswith("filter.")]
        return self._paths(*off, "ls-files", "-z", "--modified")

    def unchecked(self) -> Collection[str]:
        entries = (entry.partition(" ") for entry in self._ask("ls-files", "-z", "-v").split("\0"))
        return [self._placed(name) for tag, _, name in entries if tag.islower() or tag == "S"]

    def unmerged(self) -> Collection[str]:
        entries = self._ask("ls-files", "-z", "--unmerged").split("\0")[:-1]
        return {self._placed(entry.partition("\t")[2]) for entry in entries}

    def staged(self) -> Collection[str]:
        if not self.resolve("HEAD"):
            return self.tracked()
        return self._paths("diff-index", "--cached", *_NAMES_ONLY, "HEAD", "--")

    def untracked(self) -> Collection[str]:
        paths = self._paths("ls-files", "-z", "--others", "--exclude-standard")
        return [path for path in paths if not path.endswith("/")]  # else it is a repository

    def resolve(self, revision: str) -> str | None:
        return self._look_up("rev-parse", "--verify", "--quiet", "--end-of-options", revision)

    def files_in(self, revision: str) -> Collection[str]:
        return self._paths("ls-tree", "-r", "-z", "--name-only", "--end-of-options", revision)

    def differences(self, old: str, new: str) -> Collection[str]:
        return self._paths("diff-tree", "-r", *_NAMES_ONLY, "--end-of-options", old, new, "--")

    def merge_base(self, first: str, second: str) -> str | None:
        return self._look_up("merge-base", "--end-of-options", first, second)

    def touched(
        self, options: Sequence[str], revisions: Sequence[str], paths: Sequence[str] = ()
    ) -> Collection[str]:
        return self._paths(*_LOG, *options, "--end-of-options", *revisions, "--", *paths)

    def blob_names(self, revision: str) -> Collection[str] | None:
        blob = self.resolve(revision)
        blob = blob and self.resolve(f"{blob}^{{blob}}")
        if blob is None:
            return None
        entries = (entry.partition("\t") for entry in self._ask("ls-files", "-zs").split("\0"))
        indexed = [self._placed(name) for about, _, name in entries if blob in about.split()]
        everywhere = ["--all", "--reflog", "--diff-merges=separate", f"--find-object={blob}"]
        return indexed or self.touched(everywhere, [])

    def references(self) -> Mapping[str, bool]:
        lines = self._ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        current = self._look_up("symbolic-ref", "--quiet", "HEAD")
        return dict.fromkeys(lines.split(), False) | ({current: True} if current else {})

    def _paths(self, *arguments: str) -> Collection[str]:
        return {self._placed(name) for name in self._ask(*arguments).split("\0") if name}

    def _placed(self, name: str) -> str:
        return f"{self._worktree.top.rstrip('/')}/{name}"

    def _look_up(self, *arguments: str) -> str | None:
        """Ask a question to which a refusal means that there is no such thing."""
        if isinstance(self._run(arguments), GitRefused):
            return None
        return self._ask(*arguments).strip()

    def _ask(self, *arguments: str) -> str:
        answer = self._run(arguments)
        if isinstance(answer, InputError):
            raise UnreadableRepository("the repository's index or history") from answer
        return answer

    def _run(self, arguments: tuple[str, ...]) -> str | InputError:
        if arguments not in self._answers:
            if self._seconds > 2 * MAX_SECONDS:
                return InputError("git has been asked too much")
            start = time.monotonic()
            top, git_dir, _ = self._worktree
            located = {"GIT_DIR": git_dir, "GIT_WORK_TREE": top}
            environment = without_repository(os.environ) | located | _INERT_VARIABLES
            words = (*_INERT_OPTIONS, *arguments)
            try:
                output = run_git(Path(top), *words, environment=environment, seconds=MAX_SECONDS)
                self._answers[arguments] = os.fsdecode(output)
            except InputError as error:
                self._answers[arguments] = error
            self._seconds += time.monotonic() - start
        return self._answers[arguments]
