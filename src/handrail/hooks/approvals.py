"""Asks that wait for a person, and the person's approvals. They live in the gate's memory alone."""

import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from handrail.audit import logfile
from handrail.hooks.asked_pushes import AskedPushes
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.vocabulary import Decision, Source

WAIT_SECONDS = 600
"""How long an ask waits for its approval, and a single approval for its call."""
LONGEST_SECONDS = 24 * 3600
MAX_WAITING = 50


@dataclass(frozen=True, kw_only=True)
class Approval:
    """An action that waits for a person, or that a person has approved."""

    id: str = ""
    workspace: str
    cwd: str
    client: str
    agent: str | None
    tool: str
    action: str
    """All of the call's arguments, as lines that a terminal would not obey."""
    reason: str
    asked: float = 0
    expires: float = 0
    state: Literal["waiting", "once", "until"] = "waiting"


class WaitingAsk(NamedTuple):
    """What a hook tells the store of an ask."""

    approval: Approval
    entry: Json
    """Its line in the audit log, which the lines about its approval repeat."""


@dataclass
class _Kept:
    approval: Approval
    entry: Json
    digests: set[bytes]
    """One for each way in which the hooks of the call read its action."""


class ApprovalClaim(NamedTuple):
    """What one call got from the store."""

    id: str
    covered: frozenset[bytes]
    """The digests that may go through, which are none while the ask waits."""


class ApprovalStore:
    """One gate's approvals. Times are the wall clock's, which goes on while a machine sleeps."""

    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self.pushes = AskedPushes()
        self._lock = threading.RLock()

    def approvals(self) -> list[Approval]:
        """Return those that have not expired, the oldest first."""
        with self._lock:
            return [kept.approval for kept in self._live().values()]

    def claim(self, digest: bytes, ask: WaitingAsk) -> ApprovalClaim:
        """Use the approval of an action if it has one, and else have the action wait."""
        with self._lock:
            kept = next((kept for kept in self._live().values() if digest in kept.digests), None)
            if kept and kept.approval.state != "waiting":
                if kept.approval.state == "once":
                    del self._kept[kept.approval.id]
                return ApprovalClaim(kept.approval.id, frozenset(kept.digests))
            name, now = kept.approval.id if kept else secrets.token_hex(4), time.time()
            approval = replace(ask.approval, id=name, asked=now, expires=now + WAIT_SECONDS)
            self._kept.pop(name, None)
            self._kept[name] = _Kept(approval, ask.entry, kept.digests if kept else {digest})
            waiting = [old.id for old in self.approvals() if old.state == "waiting"]
            for oldest in waiting[:-MAX_WAITING]:
                del self._kept[oldest]
            return ApprovalClaim(name, frozenset())

    def add_reading(self, name: str, digest: bytes) -> None:
        """Have a waiting ask cover its action as another hook of the same call reads it."""
        with self._lock:
            if (kept := self._live().get(name)) and kept.approval.state == "waiting":
                kept.digests.add(digest)

    def grant(self, name: str, seconds: float | None) -> Approval:
        """Approve an action once, or for so many seconds."""
        if seconds is not None and not 0 < seconds <= LONGEST_SECONDS:
            raise InputError(f"an approval lasts between 1s and {LONGEST_SECONDS // 3600}h")
        with self._lock:
            kept, expires = self._named(name), time.time() + (seconds or WAIT_SECONDS)
            kept.approval = replace(
                kept.approval, state="until" if seconds else "once", expires=expires
            )
        until = logfile.stamp(datetime.fromtimestamp(expires, UTC)) if seconds else None
        _log(kept, event="approved", decision=Decision.ALLOW, until=until)
        return kept.approval

    def revoke(self, name: str) -> Approval:
        """End an approval, or drop an ask that waits."""
        with self._lock:
            kept = self._named(name)
            del self._kept[name]
        _log(kept, event="revoked", decision=Decision.DENY)
        return kept.approval

    def _named(self, name: str) -> _Kept:
        if name not in self._live():
            raise unknown_approval(name)
        return self._kept[name]

    def _live(self) -> dict[str, _Kept]:
        now = time.time()
        self._kept = {
            name: kept for name, kept in self._kept.items() if now < kept.approval.expires
        }
        return self._kept


def unknown_approval(name: str) -> InputError:
    """Return the error for an id that no gate has."""
    return InputError(
        f"nothing waits or is approved as `{name}`; it may have expired, so let the agent try again"
    )


def _log(kept: _Kept, **keys: str | None) -> None:
    with suppress(OSError):
        named = {"source": Source.APPROVAL, "approval": kept.approval.id}
        logfile.append({**kept.entry, **named, **keys})
