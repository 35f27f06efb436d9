"""A private OPA server on loopback, which never outlives this process."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from handrail.model.binary import find_opa, opa_environment
from handrail.model.errors import OpaError

START_SECONDS = 60

_SMALL_BUNDLE_BYTES = 8 << 20
_FOR_SMALL_BUNDLES = {"GOGC": "400"}
"""With a small heap, Go would collect it every few decisions."""

# Any local process can reach the port, the agent's too, and OPA's API can rewrite the rules.
_AUTHORIZATION = (
    'package system.authz\n\ndefault allow := false\n\nallow if input.identity == "{}"\n'
)

# Its input is a pipe from this process, which closes however this process ends, even by SIGKILL.
_WATCHDOG = 'read _; kill -s KILL -- "-$1"; rm -rf "$2"'


class OpaProcess:
    """An OPA server that Handrail starts on a loopback port."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        """Start on a bundle's files.

        They are loaded as plain files, since OPA lets nothing replace the data of a `--bundle`.
        """
        binary = find_opa()
        self.token = secrets.token_hex(16)
        with ExitStack() as stack:
            folder = Path(tempfile.mkdtemp(prefix="handrail-"))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            authorization = {"system/authz.rego": _AUTHORIZATION.format(self.token).encode()}
            for name, content in {**files, **authorization}.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            is_small = sum(map(len, files.values())) < _SMALL_BUNDLE_BYTES
            self._environment = (_FOR_SMALL_BUNDLES if is_small else {}) | opa_environment()
            self._start(binary, folder, stack)
            self._cleanup = stack.pop_all()

    @property
    def pid(self) -> int:
        """The server's process id."""
        return self._server.pid

    @property
    def running(self) -> bool:
        """Whether the server has not exited."""
        return self._server.poll() is None

    def wait_until_ready(self) -> None:
        """Return once the port answers."""
        deadline = time.monotonic() + START_SECONDS
        while not _listening(self._port):
            if not self.running:
                said = self._log.read_text(errors="replace").strip()[-2000:]
                raise OpaError(f"OPA stopped as it started: {said or 'it gave no reason'}")
            if time.monotonic() > deadline:
                raise OpaError(f"OPA did not start within {START_SECONDS} s")
            time.sleep(0.005)

    def stop(self) -> None:
        """End the server, and remove its files."""
        self._cleanup.close()

    def _start(self, binary: Path, folder: Path, stack: ExitStack) -> None:
        self._port = port = _free_port()
        self._log = folder / "log"
        self.url = f"http://127.0.0.1:{port}"
        with self._log.open("wb") as log:
            self._server = _spawn(
                stack,
                *(str(binary), "run", "--server", f"--addr=127.0.0.1:{port}"),
                *("--authentication=token", "--authorization=basic"),
                *("--skip-version-check", "--log-level=error", "."),
                cwd=folder,
                output=log.fileno(),
                environment=self._environment,
            )
        _spawn(stack, "/bin/sh", "-c", _WATCHDOG, "sh", str(self.pid), str(folder), cwd=Path("/"))


def _spawn(
    stack: ExitStack,
    *command: str,
    cwd: Path,
    output: int = subprocess.DEVNULL,
    environment: Mapping[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    except OSError as error:
        raise OpaError(f"cannot run {command[0]}: {error.strerror}") from None
    stack.enter_context(process)
    stack.callback(_kill_group, process.pid)
    return process


def _kill_group(leader: int) -> None:
    """Kill the whole group, since `opa` may be a wrapper with the server as its child."""
    with suppress(ProcessLookupError, PermissionError):  # it has ended; macOS says the latter
        os.killpg(leader, signal.SIGKILL)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
