"""What git says has changed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from handrail.model.errors import InputError
from handrail.model.git import run_git

_LISTING = ("-z", "--name-status", "--find-renames", "--ignore-submodules=dirty")


class Change(NamedTuple):
    verb: str
    """`write`, `delete` or `move`."""
    paths: tuple[str, ...]
    """From the top of the repository. A move has its old path, then its new one."""


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        # In a git hook GIT_DIR may be set, and any folder would then pass for the top.
        environment = {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
        top = run_git(folder, "rev-parse", "--show-toplevel", environment=environment)
        return cls(Path(os.path.realpath(os.fsdecode(top).removesuffix("\n"))))

    def git(self, *arguments: str) -> str:
        return os.fsdecode(run_git(self.top, *arguments))

    def commit(self, ref: str) -> str | None:
        try:
            verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
            return self.git(*verify, f"{ref}^{{commit}}").strip()
        except InputError:
            return None

    def staged(self) -> list[Change]:
        return self._since_head("diff-index", "--cached", "--ita-invisible-in-index")

    def uncommitted(self) -> list[Change]:
        """Staged or not, and new files that are not ignored."""
        # Unlike `diff-index`, this looks into a file whose time alone has changed.
        tracked = self._since_head("-c", "diff.autoRefreshIndex=true", "diff", "--no-relative")
        untracked = self.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        new = [Change("write", (path.rstrip("/"),)) for path in untracked]
        return list(dict.fromkeys([*tracked, *self.staged(), *new]))

    def since(self, base: str) -> list[Change]:
        """What HEAD has changed since it left `base`."""
        try:
            fork = self.git("merge-base", base, "HEAD").strip()
        except InputError:
            raise InputError(
                "HEAD shares no commit with the base; in a shallow clone, fetch the whole history"
            ) from None
        return list(_parse(self.git("diff-tree", "-r", *_LISTING, fork, "HEAD", "--")))

    def _since_head(self, *command: str) -> list[Change]:
        head = self.commit("HEAD") or self.git("hash-object", "-t", "tree", os.devnull).strip()
        changes = list(_parse(self.git(*command, *_LISTING, head, "--")))
        # What a merge brings in as it was is not this commit's doing.
        if merged := self.commit("MERGE_HEAD"):
            differing = _parse(self.git(*command, *_LISTING, merged, "--"))
            paths = {path for change in differing for path in change.paths}
            changes = [change for change in changes if paths.intersection(change.paths)]
        return changes


def _parse(listing: str) -> Iterator[Change]:
    fields = iter(listing.split("\0")[:-1])
    for status in fields:
        if status.startswith("R"):
            yield Change("move", (next(fields), next(fields)))
        else:
            yield Change("delete" if status == "D" else "write", (next(fields),))
