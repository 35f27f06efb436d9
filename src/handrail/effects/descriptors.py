"""The files that a shell line's descriptors may lead to."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

NOT_A_FILE = re.compile(
    r"/dev/(null|zero|full|u?random|tty|std(in|out|err))|/(dev|proc/self)/fd/[0-9]+"
)
_STREAMS = {"stdin": 0, "stdout": 1, "stderr": 2}
_FIRST_CHOSEN = 10


class Descriptors:
    """Each file that a descriptor has been opened on. None is a number that is not known."""

    def __init__(self) -> None:
        self._paths: dict[int | None, set[str]] = {}

    def open(self, number: int | None, path: str) -> None:
        """Record that from now on `/dev/fd/N` may lead to this file."""
        self._paths.setdefault(number, set()).add(path)

    def copy(self, source: int | None, number: int | None) -> None:
        """Record that one descriptor may lead wherever another does."""
        self._paths.setdefault(number, set()).update(self._opened(source))

    @contextmanager
    def behind(self, device: str) -> Iterator[list[str]]:
        """Give the files behind a device. One may be a device too, so none leads on meanwhile."""
        name = device.rpartition("/")[2]
        number = int(name[:9]) if name.isdigit() else _STREAMS.get(name)
        found = [] if number is None else sorted(self._opened(number))
        paths, self._paths = self._paths, {}
        try:
            yield found
        finally:
            self._paths = paths

    def _opened(self, number: int | None) -> set[str]:
        if number is None or number >= _FIRST_CHOSEN:
            return set().union(*self._paths.values())
        return set(self._paths.get(number, ()))
