"""A process for slow work, which then neither holds the server's interpreter nor ends it."""

import asyncio
import gc
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from handrail.model.errors import HandrailError

PATIENCE_SECONDS = 1.0
"""How long a job that nobody waits for may go on. A new process costs about as much."""

_T = TypeVar("_T")


class Worker:
    """Runs one job at a time, in a process that starts with the first."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._latest: asyncio.Task[object] | None = None
        self._turn = asyncio.Lock()

    async def run(self, job: Callable[[], _T]) -> _T:
        """Return the result of a job that can be pickled, or raise a `HandrailError`."""
        async with self._turn:
            if self._latest:
                await asyncio.wait([self._latest], timeout=PATIENCE_SECONDS)
                self._latest.cancel()
                await asyncio.wait([self._latest])
            self._latest = asyncio.create_task(self._result(job))
            result = await asyncio.shield(self._latest)
        if isinstance(result, HandrailError):
            raise result
        return cast(_T, result)

    async def _result(self, job: Callable[[], object]) -> object:
        if self._process is None or self._process.poll() is not None:
            # Without -P, a module in the folder that is being edited would be imported.
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        try:
            return await asyncio.to_thread(_exchange, self._process, job)
        except asyncio.CancelledError:
            self._process.kill()
            self._process.wait()
            raise


def _exchange(process: subprocess.Popen[bytes], job: Callable[[], object]) -> object:
    assert process.stdin and process.stdout
    try:
        pickle.dump(job, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return HandrailError(f"the process ended with status {process.wait()}")


def _serve() -> None:
    """Run the jobs on standard input until the server closes it."""
    gc.set_threshold(300_000)  # a policy is very many objects, which each collection scans
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            job = pickle.load(sys.stdin.buffer)
            try:
                result = job()
            except Exception as failure:
                result = HandrailError(str(failure) or type(failure).__name__)
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
