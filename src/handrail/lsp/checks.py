"""Which policies the open files belong to, and what `handrail check` says of them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from handrail.analysis.lint.reports import findings_of
from handrail.language.diagnostics import Diagnostic, PolicyError
from handrail.language.imports import PACKS, ImportResolver, Locate, imported_file
from handrail.language.loader import nearest_policy, parse_policy
from handrail.language.parser import source_file
from handrail.language.policy import Policy
from handrail.language.syntax import Import, Span
from handrail.lsp.buffers import Buffers, real
from handrail.model.documents import read_text
from handrail.model.errors import HandrailError, InputError

_FileVersion = tuple[int, int] | None
"""A file's size and the time of its last change, or None if it is missing."""


class LoadedPolicy(NamedTuple):
    """The result of loading one main file with its imports."""

    path: Path
    files: dict[Path, _FileVersion]
    """Every file that was looked for, as it was on disk then."""
    errors: list[Diagnostic]

    @property
    def is_outdated(self) -> bool:
        """Whether one of its files has changed on disk."""
        return any(_stamp(path) != stamp for path, stamp in self.files.items())


def load_open_policies(buffers: Buffers) -> list[LoadedPolicy]:
    """Load the open policies. One that another imports is checked only as a part of that one."""
    opened = [buffer.path for buffer in buffers.policies]
    nearest = filter(None, (nearest_policy(path.parent) for path in opened))
    loaded: list[LoadedPolicy] = []
    for path in dict.fromkeys([*nearest, *opened]):
        if not any(real(path) in policy.files for policy in loaded):
            new = _load(path, buffers)
            loaded = [*(old for old in loaded if real(old.path) not in new.files), new]
    return loaded


def read_policy(path: Path, locate: Locate) -> Policy:
    """Resolve a policy without the disk cache, which each keystroke would add to."""
    return parse_policy(read_text(locate(path)), path, locate=locate)


def gathered(path: Path, buffers: Buffers) -> ImportResolver:
    """Return all that can be read of a policy and its imports, whatever errors they have."""
    resolver = ImportResolver(buffers.locate)
    with suppress(InputError):
        resolver.gather(buffers.source(path))
    return resolver


def warnings_of(path: Path, buffers: Buffers) -> list[Diagnostic]:
    """Return a policy's warnings and notes. A pack has none, since it is not its user's to fix."""
    if path.parent == PACKS:
        return []
    found = findings_of(read_policy(path, buffers.locate), path.parent)
    # The editor is about to save the file that is empty on disk.
    return [d for d in found if d.code != "empty-file" or not buffers.text(d.span.file.path)]


def _load(path: Path, buffers: Buffers) -> LoadedPolicy:
    files: dict[Path, _FileVersion] = {}

    def locate(file: Path) -> Path:
        with suppress(ValueError):  # no file has such a name
            files.setdefault(real(file), _stamp(file))
            return buffers.locate(file)
        return file

    try:
        read_policy(path, locate)
    except PolicyError as failure:
        errors = failure.diagnostics
        return LoadedPolicy(path, files, [*errors, *_broken_imports(path, errors, buffers)])
    except HandrailError as failure:
        start = Span(source_file("", path.name, path), 1, 0, 0)
        help = "`handrail check` stops here too"
        return LoadedPolicy(path, files, [Diagnostic(start, "not-loaded", str(failure), help)])
    return LoadedPolicy(path, files, [])


def _broken_imports(path: Path, errors: list[Diagnostic], buffers: Buffers) -> Iterator[Diagnostic]:
    """Mark each import that leads to an error, since an editor shows only the file in view."""
    broken = {real(error.span.file.path): error for error in reversed(errors)}
    if broken.keys() == {real(path)}:
        return
    # A file is read before those that it imports, so these come first in reverse.
    for file, module in reversed(gathered(path, buffers).modules.items()):
        for statement in (line for line in module.statements if isinstance(line, Import)):
            with suppress(PolicyError):
                if first := broken.get(real(imported_file(statement)[1])):
                    broken.setdefault(file, first)
                    place = f"{first.span.file.name}:{first.line}"
                    message = f"{place} has an error: {first.message}"
                    yield Diagnostic(statement.path, "bad-import", message, "correct it there")


def _stamp(path: Path) -> _FileVersion:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_ctime_ns
