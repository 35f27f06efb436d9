"""What an agent session has used and created. Nothing here reads a file or the clock.

A hook runs before its action, which may then be refused or fail. So a path is only expected at
first, and counts as created once a later call finds there what the action would have left.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from handrail.model.request import AgentSession
from handrail.model.vocabulary import Decision

MAX_PATHS = 1_000
"""Past this many, the paths that were created first no longer count."""
ACTION_SECONDS = 10
"""How soon after its verdict a file of unknown size must be written, to be the action's work."""
_CLOCK_SECONDS = 0.05
"""How far the clock that stamps files may lag."""


class Stamp(NamedTuple):
    """What tells a file from another of the same name. Its inode alone is soon used again."""

    inode: int
    is_folder: bool
    size: int
    modified: float
    changed: float

    def is_same(self, other: "Stamp") -> bool:
        """Tell whether both are of one folder, or of one file that has not changed."""
        both_folders = self.is_folder and other.is_folder
        return self.inode == other.inode if both_folders else self == other


class ExpectedWrite(NamedTuple):
    """A write that was let through, and that may or may not have happened."""

    time: float
    size: int | None

    def explains(self, stamp: Stamp) -> bool:
        """Tell whether a file is as this write would have left it."""
        return stamp.size == self.size if self.size else self.is_recent(stamp.changed)

    def is_recent(self, now: float) -> bool:
        """Tell whether the write may still be under way."""
        return now <= self.time + ACTION_SECONDS


class JudgedAction(NamedTuple):
    """The decision on an action, and what the action does if it runs."""

    decision: Decision
    classes: tuple[str, ...]
    made: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    """The session's paths that it removes, or replaces by older files."""
    written: tuple[str, ...] = ()
    size: int | None = None
    """The size of the file that it writes, if the call holds the whole content."""


class SessionState(Struct, frozen=True):
    """All that is remembered of one agent session."""

    began: float
    used: frozenset[str] = frozenset()
    created: Mapping[str, Stamp] = {}
    expected: Mapping[str, ExpectedWrite] = {}

    @property
    def session(self) -> AgentSession:
        """The session as a request has it."""
        return AgentSession(tuple(sorted(self.used)), tuple(self.created))

    def after(self, outcome: JudgedAction, now: float) -> "SessionState":
        """Return the state once an action has been answered."""
        if outcome.decision is Decision.DENY:
            return self
        lost = set(outcome.lost)
        created = {path: stamp for path, stamp in self.created.items() if path not in lost}
        expected = {path: write for path, write in self.expected.items() if path not in lost}
        paths = [path for path in outcome.written if path in created]
        # A person who refuses an action may do it by hand, and only the size could show that.
        if outcome.decision is Decision.ALLOW or outcome.size:
            paths += outcome.made
        for path in paths:
            is_sized = path in outcome.written  # and not a folder on the way to it
            expected[path] = ExpectedWrite(now, outcome.size if is_sized else None)
        used = self.used.union(outcome.classes)
        return SessionState(self.began, used, created, dict([*expected.items()][-MAX_PATHS:]))

    def confirmed(self, stamp_of: Callable[[str], Stamp | None], now: float) -> "SessionState":
        """Return the state with only those paths that hold what the session's actions left."""
        created, expected = {}, {}
        for path in {**self.created, **self.expected}:
            known, write, stamp = self.created.get(path), self.expected.get(path), stamp_of(path)
            if stamp and known and stamp.is_same(known):
                created[path] = known
            elif stamp and write and write.explains(stamp) and self._is_new(stamp):
                created[path] = stamp
                continue
            if write and write.size and write.is_recent(now):  # calls may run side by side
                expected[path] = write
        return replace(self, created=dict([*created.items()][-MAX_PATHS:]), expected=expected)

    def _is_new(self, stamp: Stamp) -> bool:
        """Tell a new file from an older one that was moved to its place."""
        return stamp.modified >= self.began - _CLOCK_SECONDS
