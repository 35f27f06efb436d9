"""The resident process that answers hooks. The relay starts it, and it leaves when it is idle."""

import gc
import marshal
import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from handrail.effects.turns import taking_turns
from handrail.hooks.approval_requests import answer_request
from handrail.hooks.approvals import ApprovalStore
from handrail.hooks.relay import STATUS, STOP, HookCall
from handrail.model.assets import ASSETS
from handrail.opa.baseline import refresh_in_background

if TYPE_CHECKING:
    from handrail.opa.cache import PolicyCache

IDLE_SECONDS = 900
_TICK_SECONDS = 2
_LARGE_CALL_SECONDS = 1
"""The CPU time of a call that may leave many paths behind, in cycles that Python frees late."""
_PACKAGE = Path(__file__).parents[1]
_NOT_READ = ("_test.rego", ".handrail.yaml", ".pyc")


class _Sources:
    """The files that this process is made of. Once one changes, the process must leave."""

    def __init__(self) -> None:
        roots = {_PACKAGE, ASSETS / "rego/handrail", ASSETS / "grammar"}
        files = {file for root in roots for file in root.rglob("*.*") if file.is_file()}
        files = {file for file in files if not file.name.endswith(_NOT_READ)}
        self._files, self._folders = _stamps(files), _stamps({file.parent for file in files})

    @property
    def changed(self) -> bool:
        """Whether any file has changed since the start."""
        return _any_changed(self._files)

    @property
    def replaced(self) -> bool:
        """Whether a file was replaced, as installers and git do. Its folder shows that cheaply."""
        return _any_changed(self._folders) and self.changed


def _stamps(paths: Iterable[Path]) -> dict[bytes, int]:
    return {os.fsencode(path): path.stat().st_ctime_ns for path in paths}


def _any_changed(stamps: Mapping[bytes, int]) -> bool:
    try:
        return any(os.stat(path).st_ctime_ns != stamp for path, stamp in stamps.items())
    except OSError:
        return True


class Gate:
    """A server that answers relays on one socket."""

    def __init__(self, name: str) -> None:
        self._socket = Path(f"{name}.sock").absolute()
        self._inode = self._socket.stat().st_ino
        self._sources = _Sources()
        self._respond, self._cache = _load()
        self._approvals = ApprovalStore()
        self._last_call = time.monotonic()
        self._calls = 0
        self._lock, self._leaving = threading.Lock(), threading.Event()

    def serve(self, listener: socket.socket) -> None:
        """Answer calls until the gate is idle, stopped or out of date."""
        idle = _idle_seconds()
        refresh_in_background()
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()
        while not self._leaving.wait(min(idle, _TICK_SECONDS)):
            self._cache.close(unused_for=idle)
            unused = time.monotonic() - self._last_call > idle and not self._cache.entries
            awaited = self._approvals.approvals() or self._approvals.pushes.current()
            if (unused and not awaited) or not self._has_socket() or self._sources.changed:
                self._leave()
        self._cache.close()

    def _accept(self, listener: socket.socket) -> None:
        try:
            while True:
                connection, _ = listener.accept()
                threading.Thread(target=self._converse, args=(connection,), daemon=True).start()
        finally:
            self._leave()

    def _converse(self, connection: socket.socket) -> None:
        """Answer one message. A relay that is hung up on starts another gate, and asks again."""
        with connection, suppress(OSError, EOFError, ValueError), taking_turns():
            message = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 18), b"")))
            if message in (STATUS, STOP):
                connection.sendall(marshal.dumps(self._status()))
                if message == STOP:
                    self._leave()
                    threading.Event().wait()  # the caller takes the hang-up to mean "gone"
            elif self._leaving.is_set() or self._sources.replaced:
                self._leave()
            elif isinstance(message, dict):
                reply = answer_request(message, self._approvals, connection)
                connection.sendall(marshal.dumps(reply))
            else:
                self._calls += 1
                self._last_call = time.monotonic()
                answer = self._respond(message, self._cache, self._approvals)
                connection.sendall(marshal.dumps(answer))
        if time.thread_time() > _LARGE_CALL_SECONDS:
            gc.collect()

    def _status(self) -> dict[str, object]:
        return {
            "pid": os.getpid(),
            "calls": self._calls,
            "loading": any(entry.loading for entry in self._cache.entries),
            "policies": [entry.status() for entry in self._cache.entries],
        }

    def _has_socket(self) -> bool:
        try:
            return self._socket.stat().st_ino == self._inode
        except OSError:
            return False

    def _leave(self) -> None:
        """Give up the socket, once only: by a second time, the name could be the next gate's."""
        with self._lock:
            if not self._leaving.is_set() and self._has_socket():
                with suppress(OSError):
                    self._socket.with_suffix(".pid").unlink(missing_ok=True)
                    self._socket.unlink()
            self._leaving.set()


def main(name: str | None = None) -> None:
    """Serve the named gate, whose socket is standard input, or else answer a single call."""
    if name:
        Gate(name).serve(socket.socket(fileno=os.dup(0)))
        return
    respond, cache = _load()
    answer = respond(marshal.loads(sys.stdin.buffer.read()), cache, None)
    cache.close()
    sys.stdout.buffer.write(marshal.dumps(answer))


def _load() -> "tuple[Callable[[HookCall, PolicyCache, ApprovalStore | None], str], PolicyCache]":
    """Import the rest late, so that an upgrade which lands during the import is noticed."""
    from handrail.hooks.answers import respond
    from handrail.opa.cache import PolicyCache

    return respond, PolicyCache()


def _idle_seconds() -> float:
    try:
        return max(0.1, float(os.environ.get("HANDRAIL_GATE_IDLE_SECONDS", IDLE_SECONDS)))
    except ValueError:
        return IDLE_SECONDS
