"""Compiling a policy into the disk cache on another core, for whatever needs its bundle next."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from handrail.compiler.bundle import compile_policy, is_cached
from handrail.language.policy import Policy


@contextmanager
def compiling(policy: Policy) -> Iterator[None]:
    """Compile in a child process while the block runs. A failure leaves the cache as it was."""
    child = _start(policy)
    try:
        yield
    finally:
        if child:
            with suppress(ChildProcessError):  # where SIGCHLD is ignored, it ends without a status
                os.waitpid(child, 0)


def _start(policy: Policy) -> int | None:
    """Return the child's process id, or None if none is needed or can be had."""
    # A child would inherit the locks that other threads hold.
    if not policy.fingerprint or is_cached(policy) or threading.active_count() > 1:
        return None
    try:
        child = os.fork()
    except OSError:
        return None
    if child == 0:
        try:
            compile_policy(policy)
        finally:
            os._exit(0)
    return child
