"""Empty files and folders that give the sandbox something to mount on.

srt would make its own, and remove them when its command ends. Removing a mount point unmounts it
in every sandbox, so Handrail makes them first, and the last run that uses one removes it.

Runs coordinate through the placeholder itself, so they need share no state folder. Each holds a
shared lock on it, which ends with the run however the run ends.
"""

import fcntl
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from msgspec.structs import replace

from handrail.effects.files import Kind, self_and_parents, within
from handrail.model.errors import InputError
from handrail.sandbox.paths import PathLists
from handrail.sandbox.places import closed_by_srt

_MARK = stat.S_ISVTX
"""The sticky bit has no use where only the owner can write, so there it marks a placeholder."""
_CLOSED_IN_A_REPOSITORY = (".git/hooks", ".git/config")


@contextmanager
def placeholders_for(paths: PathLists, kinds: Mapping[str, Kind]) -> Iterator[PathLists]:
    """Keep placeholders in place during a run, and give the lists that refer to them.

    `kinds` has each read-only path, with what stands in for it while it is absent.
    """
    with ExitStack() as stack:
        leases = _Leases(stack)
        for folder in paths.new_folders:
            for path in _from_the_top(folder):
                leases.take(path, create=Kind.DIRECTORY)
        for listed in (*paths.writable, *paths.hidden):
            for path in _from_the_top(listed):
                leases.take(path)
        if sys.platform == "linux":  # macOS goes by names, and mounts nothing
            mounts = (_mount_point(path, kind, paths, leases) for path, kind in kinds.items())
            paths = replace(paths, read_only=sorted(set(mounts)))
            # srt mounts on these even inside a closed folder, where it could not create them.
            for path in (*closed_by_srt(), *map(os.path.realpath, _CLOSED_IN_A_REPOSITORY)):
                in_placeholder = leases.take(os.path.dirname(path))
                leases.take(path, create=Kind.DIRECTORY if in_placeholder else None)
        yield paths


def _mount_point(closed: str, kind: Kind, paths: PathLists, leases: "_Leases") -> str:
    """Find what must be read-only: the path, or the placeholder for an absent folder above it."""
    for path in _from_the_top(closed):
        if any(within(writable, path) for writable in paths.writable):
            continue
        wanted = kind if path == closed else Kind.DIRECTORY
        can_create = paths.can_write(os.path.dirname(path))
        if leases.take(path, create=wanted if can_create else None):
            return path
    return closed


class _Leases:
    """This run's shared locks. They are given up in reverse order, so the deepest first."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._is_placeholder: dict[str, bool] = {}

    def take(self, path: str, create: Kind | None = None) -> bool:
        """Keep other runs from removing the path. Return whether it is an unused placeholder."""
        while path not in self._is_placeholder:
            created = create is not None and _create(path, create)
            with suppress(FileNotFoundError):  # the last run to use it has just ended
                if not (created or _may_be_placeholder(path)):
                    return False
                self._lock(path, created=created)
        return self._is_placeholder[path]

    def _lock(self, path: str, *, created: bool) -> None:
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
            self._stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_SH)
        except FileNotFoundError:
            raise
        except OSError as error:
            raise InputError(f"cannot keep {path} in place: {error.strerror}") from None
        status = os.fstat(descriptor)
        if os.path.samestat(status, os.lstat(path)):
            is_ours = created or _is_marked(status)
            self._is_placeholder[path] = is_ours and _is_unused(path)
            if is_ours:
                self._stack.callback(_release, path, descriptor)
            if self._is_placeholder[path] and os.path.isdir(path):
                for name in os.listdir(path):  # left by another run, which may end first
                    self.take(os.path.join(path, name))


def _create(path: str, kind: Kind) -> bool:
    try:
        if kind is Kind.DIRECTORY:
            os.mkdir(path, _MARK | 0o755)
        else:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, _MARK | 0o644))
    except OSError:  # it exists, or else the command could not create it either
        return False
    return True


def _release(path: str, descriptor: int) -> None:
    """Remove a placeholder that no other run uses. One that has been filled only loses its mark."""
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        status = os.fstat(descriptor)
        if not (os.path.samestat(status, os.lstat(path)) and _is_empty(path)):
            os.fchmod(descriptor, stat.S_IMODE(status.st_mode) & ~_MARK)
        elif stat.S_ISDIR(status.st_mode):
            os.rmdir(path)
        else:
            os.unlink(path)


def _may_be_placeholder(path: str) -> bool:
    """Count any empty folder too, since a file system with no modes drops the mark."""
    if os.path.islink(path) or not os.access(path, os.R_OK):
        return False
    return _is_marked(os.stat(path)) or (os.path.isdir(path) and _is_empty(path))


def _is_marked(status: os.stat_result) -> bool:
    return status.st_mode & (_MARK | stat.S_IWGRP | stat.S_IWOTH) == _MARK


def _is_unused(path: str) -> bool:
    """Tell whether a placeholder holds nothing but other placeholders."""
    if not os.path.isdir(path):
        return _is_empty(path)
    with os.scandir(path) as entries:
        return all(_is_marked(os.lstat(entry)) and _is_unused(entry.path) for entry in entries)


def _is_empty(path: str) -> bool:
    if not os.path.isdir(path):
        return os.path.getsize(path) == 0
    with os.scandir(path) as entries:
        return next(entries, None) is None


def _from_the_top(path: str) -> list[str]:
    return list(self_and_parents(path))[::-1]
