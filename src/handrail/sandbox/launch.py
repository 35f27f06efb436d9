"""Running a command under srt, as if it had been run directly."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

from msgspec.structs import replace

from handrail.effects.files import self_and_parents, within
from handrail.model.errors import InputError
from handrail.model.folders import state_folder
from handrail.patterns.hosts import endpoints
from handrail.sandbox.backend import is_linux_root
from handrail.sandbox.paths import PathLists
from handrail.sandbox.placeholders import placeholders_for
from handrail.sandbox.places import is_virtual
from handrail.sandbox.plan import SandboxPlan

_ENDING = ("HUP", "INT", "QUIT", "TERM")
_RELAYED = (*_ENDING, "USR1", "USR2", "WINCH", "TSTP", "CONT")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_OBEY_MODES = ("setpriv", "--bounding-set", "-dac_override", "--")
"""Else root would write to the stand-ins of hidden folders, and lose what it wrote."""
_FITS_A_SOCKET = re.compile(r"[\w./-]{1,40}", re.ASCII)
"""srt puts sockets in the scratch folder. Their paths are short, and socat parses them."""


def launch(plan: SandboxPlan, command: Sequence[str], variables: Mapping[str, str]) -> int:
    """Run the command in the sandbox. Return its exit code, or 128 + N if signal N ended it."""
    _check_that_programs_can_run(plan.paths)
    state_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    with (
        # The settings go where no sandbox can write, this one or another.
        tempfile.NamedTemporaryFile("w", dir=state_folder(), suffix=".json") as settings,
        _scratch_folder() as scratch,
        placeholders_for(plan.paths, plan.placeholders) as paths,
    ):
        root = Path(scratch).resolve()
        control, temporary, started = root / "control", root / "tmp", root / "started"
        temporary.mkdir()
        started.touch()
        paths = replace(
            paths,
            writable=[*paths.writable, str(temporary), str(started)],
            read_only=[*paths.read_only, str(control)],
            revealed=[*paths.revealed, str(control), *_srts_helpers()],
        )
        _write_control_folder(control, command, _stand_ins(paths))
        json.dump(replace(plan, paths=paths, placeholders={}).settings(), settings)
        settings.flush()
        inner = ["bash", str(control / "launch.sh"), str(control), _unproxied(plan.hosts.allowed)]
        folders = {"TMPDIR": str(control), "CLAUDE_CODE_TMPDIR": str(temporary)}
        wrapper = _OBEY_MODES if is_linux_root() else ()
        srt = ["srt", "--settings", settings.name, "--", *wrapper, *inner]
        return _supervise(srt, {**variables, **folders}, control / "signals", started)


def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    usual = os.path.realpath(tempfile.gettempdir())
    parent = usual if _FITS_A_SOCKET.fullmatch(usual) else "/tmp"
    return tempfile.TemporaryDirectory(prefix="handrail-", dir=parent, ignore_cleanup_errors=True)


def _check_that_programs_can_run(paths: PathLists) -> None:
    here = os.getcwd()
    if not paths.can_read(here) and not any(within(path, here) for path in paths.revealed):
        raise InputError(f"the policy lets nothing in {here} be read, so no command can run there")
    for program in filter(None, map(shutil.which, ("bash", "socat"))):
        path = os.path.realpath(program)
        if not paths.can_read(path):
            raise InputError(
                f"the policy does not let {path} be read, so nothing can run in the sandbox; "
                "add `read path /{usr,bin,lib,lib64,etc}/** allow`"
            )


def _srts_helpers() -> Iterator[str]:
    """List what srt runs inside the sandbox, since it may be installed in a hidden folder."""
    package = Path(shutil.which("srt") or "").resolve().parent.parent
    return map(str, package.glob("vendor/seccomp"))


def _stand_ins(paths: PathLists) -> list[str]:
    """List the folders that bubblewrap makes up: hidden ones, and the way to what they reveal."""
    above = {folder for path in paths.revealed for folder in self_and_parents(path)}
    top = (str(path) for path in Path("/").iterdir() if not path.is_symlink())
    unreadable = (
        p for p in above.union(paths.hidden, top) if not (paths.can_read(p) or is_virtual(p))
    )
    return sorted(filter(os.path.isdir, unreadable)) if sys.platform == "linux" else []


def _write_control_folder(control: Path, command: Sequence[str], stand_ins: Iterable[str]) -> None:
    """Put the command in a file, out of reach of the shells that srt stacks up."""
    control.mkdir()
    lists = {
        "command": [os.getcwd(), *command],
        "hidden": [f"{os.stat(path).st_dev}:{path}" for path in stand_ins],
    }
    for name, words in lists.items():
        (control / name).write_bytes(b"".join(os.fsencode(word) + b"\0" for word in words))
    (control / "launch.sh").write_bytes((files(__package__) / "launch.sh").read_bytes())
    os.mkfifo(control / "signals")


def _unproxied(allowed: Iterable[str]) -> str:
    """List the loopback names that bypass the proxy.

    The sandbox has a loopback of its own. The host's is reached only through the proxy.
    """
    on_the_host = {endpoint.host for entry in allowed for endpoint in endpoints(entry)}
    return ",".join(name for name in _LOOPBACK if name not in on_the_host)


def _supervise(srt: list[str], environment: dict[str, str], signals: Path, started: Path) -> int:
    endings: list[int] = []
    process: subprocess.Popen[bytes] | None = None

    def relay(number: int, _: object) -> None:
        name = signal.Signals(number).name.removeprefix("SIG")
        # The kernel drops TSTP for a process that has no controlling terminal.
        pipe.write(b"STOP\n" if name == "TSTP" else f"{name}\n".encode())
        if name == "TSTP":
            os.kill(os.getpid(), signal.SIGSTOP)
        elif name in _ENDING:
            endings.append(number)
            if process and not started.stat().st_size:
                process.terminate()

    with signals.open("r+b", buffering=0) as pipe, ExitStack() as handlers:
        for number in (signal.Signals[f"SIG{name}"] for name in _RELAYED):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                handlers.callback(signal.signal, number, signal.signal(number, relay))
        # In a session of its own, so that Ctrl-C reaches the command once and srt not at all.
        process = subprocess.Popen(srt, env=environment, start_new_session=True)
        code = process.wait()
    if started.stat().st_size:
        return code if code >= 0 else 128 - code
    if endings:
        return 128 + endings[0]
    raise InputError("the sandbox did not start, so the command was not run; srt says why above")
