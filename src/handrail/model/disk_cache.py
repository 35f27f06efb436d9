"""Results that are costly to make, kept between runs in the user's cache.

An entry may hold code, so it is read only from a folder that no other user can enter. An entry
that is missing, damaged or cannot be written costs time, and changes no result.
"""

import hashlib
import os
import pickle
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, count
from pathlib import Path
from typing import TypeVar, cast

from msgspec import Struct

from handrail.model.folders import cache_folder

_SUFFIX = ".cached"
_MAX_ENTRIES = 4096
"""Each of a repository's folder policies takes two."""
_SMALL_SHARE, _SMALL_WRITES = 1024, 64
"""Making room looks at every entry, so entries that take under 1/1024 of it share the cost."""
_writes = count()
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_T = TypeVar("_T")


def digest(*parts: object) -> str:
    """Return a name for some values, each of which is bytes or has a complete `repr`."""
    texts = (part if isinstance(part, bytes) else ascii(part).encode() for part in parts)
    return hashlib.sha256(b"".join(hashlib.sha256(t).digest() for t in texts)).hexdigest()[:32]


class DiskCache(Struct, frozen=True):
    """One folder of entries, each named by all that it depends on. The oldest make room."""

    kind: str
    max_bytes: int = 64 << 20

    def remember(self, key: tuple[object, ...], make: Callable[[], _T]) -> _T:
        """Return what `make` gives, which must depend on nothing but the key."""
        name = digest(sys.version, *key)
        if (content := self.read(name)) is not None:
            return cast(_T, pickle.loads(content))
        value = make()
        self.write(name, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        return value

    def holds(self, key: tuple[object, ...]) -> bool:
        """Tell whether `remember` would find the key."""
        return self.read(digest(sys.version, *key)) is not None

    def names(self, prefix: str) -> list[str]:
        """List the entries whose names start so."""
        return sorted(path.stem for path in self._folder().glob(f"{prefix}*{_SUFFIX}"))

    def read(self, name: str) -> bytes | None:
        """Return an entry, unless it is damaged or another user could have written it."""
        if _is_managed():
            return None
        with suppress(OSError), _opened(self._folder(), os.O_DIRECTORY) as folder:
            if not _is_private(os.fstat(folder)):
                return None
            with _opened(name + _SUFFIX, os.O_NONBLOCK | os.O_NOFOLLOW, folder) as descriptor:
                status = os.fstat(descriptor)
                if not (_is_private(status) and stat.S_ISREG(status.st_mode)):
                    return None
                with open(descriptor, "rb", closefd=False) as file:
                    checksum, content = file.read(_CHECKSUM_BYTES), file.read()
            if checksum == _checksum(name, content):
                return content
        return None

    def write(self, name: str, content: bytes) -> None:
        """Store an entry whole, if the folder is this user's and can be written."""
        folder = self._folder()
        draft = folder / f".{os.urandom(8).hex()}{_SUFFIX}"
        with suppress(OSError):
            if _is_managed() or not _claim(folder):
                return
            try:
                with open(
                    os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb"
                ) as file:
                    file.writelines((_checksum(name, content), content))
                draft.replace(folder / (name + _SUFFIX))
            finally:
                draft.unlink(missing_ok=True)
            is_large = (_CHECKSUM_BYTES + len(content)) * _SMALL_SHARE > self.max_bytes
            if next(_writes) % _SMALL_WRITES == 0 or is_large:
                self._make_room(folder)

    def _make_room(self, folder: Path) -> None:
        entries = [entry for entry in os.scandir(folder) if entry.name.endswith(_SUFFIX)]
        newest = sorted(entries, key=lambda entry: -entry.stat().st_mtime_ns)
        totals = accumulate(entry.stat().st_size for entry in newest)
        for number, (entry, total) in enumerate(zip(newest, totals, strict=True)):
            if number >= _MAX_ENTRIES or total > self.max_bytes:
                os.unlink(entry)

    def _folder(self) -> Path:
        return cache_folder() / self.kind


TABLES = DiskCache("tables")
"""What is made of the files that ship with Handrail."""


@contextmanager
def _opened(path: Path | str, flags: int, folder: int | None = None) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | flags, dir_fd=folder)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _is_managed() -> bool:
    """Tell whether this process answers a managed hook, which runs nothing of the user's."""
    return bool(os.environ.get("HANDRAIL_MANAGED"))


def _is_private(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def _claim(folder: Path) -> bool:
    """Make a folder private, and tell whether it is this user's."""
    owner = next(path for path in (folder, *folder.parents) if path.exists()).stat().st_uid
    # Under `sudo`, the home may be another user's, who could not use folders that root made.
    if not folder.is_absolute() or (os.geteuid() == 0 and owner != 0):
        return False
    folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if status.st_uid == os.geteuid() and not _is_private(status):
        for untrusted in folder.glob(f"*{_SUFFIX}"):
            untrusted.unlink()
        folder.chmod(0o700)
    return status.st_uid == os.geteuid()


def _checksum(name: str, content: bytes) -> bytes:
    """Cover the name too, so that one entry cannot pass for another."""
    checksum = hashlib.sha256(name.encode())
    checksum.update(content)
    return checksum.digest()
