"""The pushes that a hook has put to a person, which git's own hook need not stop again."""

import threading
import time
from collections.abc import Hashable
from typing import NamedTuple

from handrail.model.effects import Json

LASTS_SECONDS = 600
SIDE_BY_SIDE_SECONDS = 3
"""The calls of one turn may all be judged before any of them runs."""
_MAX_KEPT = 50


class _AskedPush(NamedTuple):
    time: float
    workspace: str
    command: Json
    prompted: Hashable
    """The agent whose client asked, or None if the person is known to have approved."""


class AskedPushes:
    """One gate's pushes. No hook learns how a prompt was answered, only that its agent went on."""

    def __init__(self) -> None:
        self._pushes: list[_AskedPush] = []
        self._lock = threading.Lock()

    def note(self, workspace: str, prompted: Hashable, command: Json) -> None:
        """Remember a push that was put to a person."""
        with self._lock:
            push = _AskedPush(time.time(), workspace, command, prompted)
            self._pushes = [*self._pushes, push][-_MAX_KEPT:]

    def forget_answered(self, agent: Hashable) -> None:
        """Drop the prompts of an agent that has gone on: each push has run, or was refused."""
        earlier = time.time() - SIDE_BY_SIDE_SECONDS
        with self._lock:
            self._pushes = [p for p in self._pushes if p.prompted != agent or p.time > earlier]

    def current(self) -> list[Json]:
        """Return those that still count."""
        since = time.time() - LASTS_SECONDS
        return [
            {"workspace": push.workspace, "time": push.time, "command": push.command}
            for push in self._pushes
            if push.time > since
        ]
