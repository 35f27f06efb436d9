"""The gate's side of `handrail approve`: who may send a request, and what it is answered."""

import os
import re
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from handrail.hooks.approvals import ApprovalStore
from handrail.model.effects import Json
from handrail.model.errors import InputError

_CREDENTIALS = struct.Struct("3i")
_INTERPRETERS = ("node", "bun")


def answer_request(request: Json, store: ApprovalStore, connection: socket.socket) -> Json:
    """Return the `items` that a request lists or changes, or else an `error`."""
    if request["verb"] == "pushes":
        return {"items": store.pushes.current()}
    approvals = store.approvals()
    try:
        if client := _starter(connection, {approval.client for approval in approvals}):
            raise InputError(
                f"only a person approves, and {client} started this; use a terminal of your own"
            )
        if request["verb"] != "list":
            approvals = [approval for approval in approvals if approval.id == request["id"]]
        if request["verb"] == "grant":
            approvals = [store.grant(approval.id, request["seconds"]) for approval in approvals]
        elif request["verb"] == "revoke":
            approvals = [store.revoke(approval.id) for approval in approvals]
    except InputError as error:
        return {"error": str(error)}
    return {"items": list(map(asdict, approvals))}


def _starter(connection: socket.socket, clients: set[str]) -> str | None:
    """Return the client that the process at the other end descends from, where Linux tells."""
    if sys.platform != "linux":
        return None
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    programs = _programs_above(_CREDENTIALS.unpack(credentials)[0])
    return next((program for program in programs if program in clients), None)


def _programs_above(pid: int) -> Iterator[str]:
    """Yield the first word in the name of a process's program, and in each of its ancestors'."""
    with suppress(OSError):
        while pid:
            words = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")
            names = (os.path.basename(word) for word in words if not word.startswith("-"))
            name = next((name for name in names if name not in _INTERPRETERS), "")
            yield re.split(r"\W", name)[0]
            status = Path(f"/proc/{pid}/stat").read_bytes()
            pid = int(status.rpartition(b")")[2].split()[1])
