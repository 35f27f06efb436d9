"""The files that a push brings to a bare repository, which has no working tree to look at."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from msgspec import Struct

from handrail.guard.changes import Checkout, FileChange
from handrail.guard.commits import Guard, StoppedChange
from handrail.guard.pushes import in_memory
from handrail.guard.refs import RefUpdate
from handrail.model.facts import PathFact
from handrail.model.request import Context
from handrail.model.vocabulary import PATH_SUBJECTS, Stage
from handrail.opa.judge import Judge


class ReceivingGuard(Struct, frozen=True, dict=True):
    """Judges the files of a push whose objects are still in git's quarantine."""

    repository: Checkout
    judges: Sequence[Judge]
    context: Context

    def check(self, update: RefUpdate) -> tuple[list[FileChange], list[StoppedChange]]:
        """List an update's changes, and those that are stopped.

        A file that may not be read is stopped even if only the history keeps it.
        """
        new = update.new and self._commit(update.new)
        if not new:
            return [], []
        changes = [change._replace(ref=update.ref) for change in self._changes(update, new)]
        kept = {change.paths[-1] for change in changes}
        dropped = [
            FileChange("write", (path,), adds_path=True, ref=update.ref)
            for path in self._added_by_new_commits(new)
            if path not in kept
        ]
        if not (changes or dropped):
            return [], []
        before = [
            change.paths[0] for change in changes if change.verb == "move" or not change.adds_path
        ]
        git = {"branch": update.branch, "committed": before}
        judges = [in_memory(judge, git, self._ignore_files(judge, new)) for judge in self.judges]
        guard = Guard(self.repository, judges, self.context, stage=Stage.PUSH)
        return changes, [*guard.commit_violations(changes), *guard.unreadable(dropped)]

    def _changes(self, update: RefUpdate, new: str) -> list[FileChange]:
        """Compare the two ends, since a merge can undo a change that no commit's diff shows."""
        forks = [] if update.ref == self._default_branch else self._forks(new)
        if new in forks:
            return []
        old = update.old and self._commit(update.old)
        sides = [*dict.fromkeys(filter(None, (old, *forks)))] or [self.repository.empty_tree()]
        return self.repository.between(sides, new)

    @cached_property
    def _default_branch(self) -> str:
        return self.repository.git("symbolic-ref", "HEAD").strip()

    def _commit(self, name: str) -> str | None:
        """Follow a tag to its commit. None if it leads to a tree or a blob."""
        target = self.repository.git("rev-parse", "--verify", f"{name}^{{}}").strip()
        return target if self.repository.git("cat-file", "-t", target) == "commit\n" else None

    def _forks(self, new: str) -> list[str]:
        """List the latest commits that `new` shares with the branches whose files it may take."""
        accepted = ["--branches"]
        if any(judge.profile.asked.branch.intersection(PATH_SUBJECTS) for judge in self.judges):
            accepted = ["--ignore-missing", self._default_branch]  # others may have looser rules
        listed = self.repository.git("rev-list", "--boundary", new, "--not", *accepted, "--")
        if not listed:
            return [new]
        shared = [line.removeprefix("-") for line in listed.split() if line.startswith("-")]
        return self.repository.git("merge-base", "--independent", *shared).split() if shared else []

    def _added_by_new_commits(self, new: str) -> Iterator[str]:
        form = ("-z", "--format=", "--name-only", "--no-renames", "--root", "-c", "--diff-filter=A")
        listing = self.repository.git("log", *form, new, "--not", "--branches", "--tags", "--")
        return filter(None, dict.fromkeys(listing.split("\0")))

    def _ignore_files(self, judge: Judge, commit: str) -> dict[str, str]:
        if all(fact is not PathFact.IGNORED for _, fact in judge.profile.asked.paths):
            return {}
        return {
            f"./{name}": self.repository.git("cat-file", "blob", f"{commit}:{name}")
            for name in self.repository.files_at(commit)
            if PurePosixPath(name).name == ".gitignore"
        }
