"""Progress on standard error, once a run has gone on long enough to need it."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")

TERMINAL_SECONDS = 0.5
LOG_SECONDS = 10.0


def tracked(items: Iterable[_T], doing: str, total: int | None = None) -> Iterator[_T]:
    """Pass items on, with one line rewritten on a terminal, or a line at times in a log."""
    terminal = sys.stderr.isatty()
    interval = TERMINAL_SECONDS if terminal else LOG_SECONDS
    due, shown = time.monotonic() + interval, False
    try:
        for done, item in enumerate(items, start=1):
            if time.monotonic() >= due:
                line = f"{doing}: {done:,}" + (f" of {total:,}" if total else "")
                print(line, end="\r" if terminal else "\n", file=sys.stderr, flush=True)
                due, shown = time.monotonic() + interval, True
            yield item
    finally:
        if terminal and shown:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
