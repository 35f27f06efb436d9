"""The resident process that answers hooks. The relay starts it, and it leaves when it is idle."""

import marshal
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from handrail.enforce.relay import STATUS, STOP
from handrail.model.assets import ASSETS

IDLE_SECONDS = 900
_TICK_SECONDS = 2


class _Sources:
    """Handrail's own files. Once one changes, this process no longer speaks for Handrail."""

    def __init__(self) -> None:
        self._paths = [
            os.fsencode(os.path.join(folder, name))
            for root in (Path(__file__).parents[1], ASSETS / "rego", ASSETS / "grammar")
            for folder, _, names in os.walk(root)
            if not folder.endswith("__pycache__")
            for name in names
        ]
        self._stamps = self._stamp()

    @property
    def changed(self) -> bool:
        return self._stamp() != self._stamps

    def _stamp(self) -> list[int] | None:
        try:
            return [os.stat(path).st_ctime_ns for path in self._paths]
        except OSError:
            return None


class Gate:
    def __init__(self) -> None:
        self._sources = _Sources()
        # Only now, so that an upgrade which lands during the import is noticed.
        from handrail.enforce.answers import respond
        from handrail.enforce.judges import Judges

        self._respond, self._judges = respond, Judges()
        self._started = self._last_call = time.monotonic()
        self._calls = 0
        self._socket: tuple[Path, int] | None = None
        self._leaving = threading.Event()

    def answer_once(self) -> None:
        answer = self._respond(marshal.loads(sys.stdin.buffer.read()), self._judges)
        self._judges.close()
        sys.stdout.buffer.write(marshal.dumps(answer))

    def serve(self, name: str, listener: socket.socket) -> None:
        path = Path(f"{name}.sock").absolute()
        self._socket = path, path.stat().st_ino
        idle = _idle_seconds()
        signal.signal(signal.SIGTERM, lambda *_: self._leave())
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()
        while not self._leaving.wait(min(idle, _TICK_SECONDS)):
            self._judges.close(unused_for=idle)
            unused = time.monotonic() - self._last_call > idle and not self._judges.in_use
            if unused or not self._has_socket():
                self._leave()
        self._judges.close()

    def _accept(self, listener: socket.socket) -> None:
        try:
            while True:
                connection, _ = listener.accept()
                threading.Thread(target=self._converse, args=(connection,), daemon=True).start()
        finally:
            self._leave()

    def _converse(self, connection: socket.socket) -> None:
        """A relay that is hung up on starts another gate, and asks again."""
        with connection, suppress(OSError, EOFError, ValueError):
            message = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 18), b"")))
            if message in (STATUS, STOP):
                connection.sendall(marshal.dumps(self._status()))
                if message == STOP:
                    self._leave()
                    threading.Event().wait()  # the caller takes the hang-up to mean "gone"
            elif self._leaving.is_set() or self._sources.changed:
                self._leave()
            else:
                self._calls += 1
                self._last_call = time.monotonic()
                connection.sendall(marshal.dumps(self._respond(message, self._judges)))

    def _status(self) -> dict[str, object]:
        return {
            "pid": os.getpid(),
            "seconds": round(time.monotonic() - self._started),
            "calls": self._calls,
            "loading": self._judges.loading,
            "policies": self._judges.describe(),
        }

    def _has_socket(self) -> bool:
        with suppress(OSError):
            return self._socket is not None and self._socket[0].stat().st_ino == self._socket[1]
        return False

    def _leave(self) -> None:
        if self._socket and self._has_socket():
            path, self._socket = self._socket[0], None
            with suppress(OSError):
                path.with_suffix(".pid").unlink(missing_ok=True)
                path.unlink()
        self._leaving.set()


def main(name: str | None = None) -> None:
    """With a name, standard input is that gate's socket. Without, it is a single call."""
    if name is None:
        Gate().answer_once()
    else:
        Gate().serve(name, socket.socket(fileno=os.dup(0)))


def _idle_seconds() -> float:
    try:
        return max(0.1, float(os.environ.get("HANDRAIL_GATE_IDLE_SECONDS", IDLE_SECONDS)))
    except ValueError:
        return IDLE_SECONDS
