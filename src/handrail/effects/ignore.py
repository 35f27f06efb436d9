"""What `.gitignore` and its like leave out."""

import posixpath
from collections.abc import Callable

from pathspec import GitIgnoreSpec

from handrail.effects.files import FileSystem

GIT_NAMES = (".git/info/exclude", ".gitignore")
NOTHING, ALL = "!*", "*"
"""The two extremes of what an ignore file can say."""

_MAX_BYTES = 1 << 20


class IgnoreRules:
    """The ignore files at and below one directory. Later names, then deeper files, win.

    One that has been `rewritten` could say anything, so it is taken to say the `worst`.
    """

    def __init__(
        self,
        files: FileSystem,
        top: str,
        names: tuple[str, ...] = GIT_NAMES,
        *,
        rewritten: Callable[[str], bool] = lambda _: False,
        worst: str = NOTHING,
    ) -> None:
        self._rewritten, self._worst = rewritten, worst
        self._files, self._top, self._names = files, top.rstrip("/") + "/", names
        self._specs: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}

    def lists(self, path: str, *, directory: bool) -> bool:
        """Whether the path itself is ignored, whatever holds for the directories above it."""
        for base, spec in self._in_force(posixpath.dirname(path).rstrip("/") + "/"):
            ignored = spec.check_file(path[len(base) :] + ("/" if directory else "")).include
            if ignored is not None:
                return ignored
        return False

    def hides(self, directory: str) -> bool:
        """Whether the directory, or one above it, is ignored."""
        while directory.startswith(self._top) and directory != "/":
            if self.lists(directory, directory=True):
                return True
            directory = posixpath.dirname(directory)
        return False

    def _in_force(self, base: str) -> list[tuple[str, GitIgnoreSpec]]:
        if not base.startswith(self._top):
            return []
        if base not in self._specs:
            above = [] if base == self._top else self._in_force(base[:-1].rpartition("/")[0] + "/")
            specs = (self._read(base + name) for name in reversed(self._names))
            self._specs[base] = [(base, spec) for spec in specs if spec] + above
        return self._specs[base]

    def _read(self, path: str) -> GitIgnoreSpec | None:
        text = self._worst if self._rewritten(path) else self._files.text(path, _MAX_BYTES)
        try:
            return (
                GitIgnoreSpec.from_lines(text.removeprefix("\ufeff").splitlines()) if text else None
            )
        except ValueError:  # ignoring nothing only brings more files under the rules
            return None
