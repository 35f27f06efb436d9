"""A policy and its imports as they are at a git ref."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from handrail.effects.files import RealFiles, resolve
from handrail.language.diagnostics import shown_path
from handrail.language.imports import Locate
from handrail.language.loader import load_policy
from handrail.language.policy import Policy
from handrail.model.errors import InputError
from handrail.model.git import commit_named, run_git, top_of, unknown_commit
from handrail.opa.loading import load_for_enforcement

_LINK, _SUBMODULE, _FOLDER = "120000", "160000", "040000"


class NoPolicyAtRef(InputError):
    """The ref is sound, or is a `HEAD` with no commit yet, and the policy is not in it."""


def load_policy_at(
    policy_file: Path, ref: str, *, to_enforce: bool = False, name: str = ""
) -> Policy:
    """Load a policy as of a ref. An import from outside the repository is read as it is now."""
    root = _repository_of(policy_file)
    commit = commit_named(root, ref)
    if commit is None:
        if ref == "HEAD" and run_git(root, "branch", "--show-current").strip():
            raise _missing(policy_file, ref)  # the branch has no commit yet
        raise unknown_commit(ref, root)
    with locating_at(root, commit) as locate:
        if not locate(policy_file).is_file():
            raise _missing(policy_file, ref)
        load = load_for_enforcement if to_enforce else load_policy
        return load(policy_file, locate=locate, name=name)


@contextmanager
def locating_at(root: Path, commit: str) -> Iterator[Locate]:
    """Give a way to find this machine's files, with one repository's as they were at a commit."""
    with tempfile.TemporaryDirectory(prefix="handrail-") as scratch:
        yield _Revision(root, commit, Path(scratch)).locate


def _missing(policy_file: Path, ref: str) -> NoPolicyAtRef:
    return NoPolicyAtRef(f"{shown_path(policy_file)} does not exist at `{ref}`")


class _GitObject(NamedTuple):
    repository: Path
    mode: str
    object_name: str

    def content(self) -> bytes:
        return run_git(self.repository, "cat-file", "blob", self.object_name)


class _Revision(RealFiles):
    """This machine's files, with one repository as it was at one commit."""

    def __init__(self, root: Path, commit: str, scratch: Path) -> None:
        super().__init__(str(root))
        self._root, self._scratch, self._listing = root, scratch, cache(_listing)
        self._entries: dict[Path, _GitObject | None] = {root: _GitObject(root, _FOLDER, commit)}

    def link_target(self, path: str) -> str | None:
        if not Path(path).is_relative_to(self._root):
            return super().link_target(path)
        entry = self._entry(Path(path))
        return os.fsdecode(entry.content()) if entry and entry.mode == _LINK else None

    def locate(self, path: Path) -> Path:
        """Give a copy of the file, or a place where there is none."""
        resolved = resolve(self, str(path.absolute()))
        if resolved is None:
            return self._scratch
        if not Path(resolved).is_relative_to(self._root):
            return Path(resolved)
        copy = self._scratch / Path(resolved).relative_to(self._root)
        entry = self._entry(Path(resolved))
        if entry and entry.mode not in (_FOLDER, _SUBMODULE) and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(entry.content())
        return copy

    def _entry(self, path: Path) -> _GitObject | None:
        if path not in self._entries:
            self._entries[path] = self._look_up(path)
        return self._entries[path]

    def _look_up(self, path: Path) -> _GitObject | None:
        parent = self._entry(path.parent)
        if parent is None or parent.mode not in (_FOLDER, _SUBMODULE):
            return None
        if parent.mode == _SUBMODULE and not (path.parent / ".git").exists():
            raise InputError(
                f"the submodule {shown_path(path.parent)} is not checked out; "
                "run `git submodule update --init`"
            )
        repository = path.parent if parent.mode == _SUBMODULE else parent.repository
        return self._listing(repository, parent.object_name).get(path.name)


def _listing(repository: Path, tree: str) -> dict[str, _GitObject]:
    lines = os.fsdecode(run_git(repository, "ls-tree", "-z", "--full-tree", tree)).split("\0")[:-1]
    entries = {}
    for about, _, name in (line.partition("\t") for line in lines):
        mode, _, object_name = about.split()
        entries[name] = _GitObject(repository, mode, object_name)
    return entries


def _repository_of(file: Path) -> Path:
    folder = next(filter(Path.is_dir, file.absolute().parents))
    try:
        return top_of(folder)
    except InputError as error:
        raise InputError(f"cannot find the history of {shown_path(file)}: {error}") from None
