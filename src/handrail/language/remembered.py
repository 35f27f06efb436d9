"""The cache of syntax trees, resolved policies and bundles, which any change of code outdates."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar, cast

import idna

from handrail.language.policy import PACK_PREFIX
from handrail.language.syntax import SourceFile
from handrail.model.assets import ASSETS, PACKAGE
from handrail.model.disk_cache import DiskCache, digest
from handrail.model.effects import Json

MAX_REMEMBERED_LINES = 20_000
"""A longer policy would crowd the others out of the cache."""

_CACHE = DiskCache("policies")
_PACKAGES = ("model", "patterns", "effects", "subjects", "language", "compiler")
_OF_PACKS: dict[str, object] = {}
_MAX_OF_PACKS = 64
_T = TypeVar("_T")


def remembered(key: tuple[object, ...], make: Callable[[], _T]) -> _T:
    """Return what `make` gives, which must depend on nothing but the key and Handrail's files."""
    return _CACHE.remember((_CODE, *key), make)


def is_remembered(key: tuple[object, ...]) -> bool:
    """Tell whether `remembered` would find the key."""
    return _CACHE.holds((_CODE, *key))


def is_shipped(file: SourceFile) -> bool:
    """Tell whether a file is a pack that comes with Handrail, and so changes only with the code."""
    return file.name.startswith(PACK_PREFIX) and file.path.is_relative_to(PACKAGE)


def remembered_of_pack(
    pack: SourceFile, additions: Sequence[Json], make: Callable[[], _T], *, on_disk: bool
) -> _T:
    """Return what `make` gives for a shipped pack under a catalogue, whichever policy uses it."""
    key = digest("pack", file_key(pack), list(additions))
    if (value := _OF_PACKS.get(key)) is None:
        if len(_OF_PACKS) >= _MAX_OF_PACKS:
            _OF_PACKS.clear()
        value = _OF_PACKS[key] = remembered((key,), make) if on_disk else make()
    return cast(_T, value)


def file_key(file: SourceFile) -> str:
    """Return a name for all that a source file holds."""
    return digest(file.name, str(file.path), file.offset, file.lines)


def _stamps(folder: Path | str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                status = entry.stat(follow_symlinks=False)
                yield entry.path, status.st_size, status.st_ctime_ns
            elif entry.name != "__pycache__":
                yield from _stamps(entry.path)


# Taken at import, so that a process which outlives an upgrade files nothing under the new code.
_FOLDERS = (*(PACKAGE / package for package in _PACKAGES), ASSETS / "grammar", ASSETS / "rego")
_CODE = digest(idna.__version__, sorted(stamp for folder in _FOLDERS for stamp in _stamps(folder)))
