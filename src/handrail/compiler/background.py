"""Compiling a policy into the disk cache on another core, for whatever needs its bundle next."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from handrail.compiler.bundle import compile_policy, is_cached
from handrail.language.policy import Policy


@contextmanager
def compiling(policy: Policy) -> Iterator[None]:
    """Compile in a child process while the block runs. A failure leaves the cache as it was."""
    # A child would inherit the locks that other threads hold.
    if not policy.fingerprint or is_cached(policy) or threading.active_count() > 1:
        yield
        return
    child = os.fork()
    if child == 0:
        try:
            compile_policy(policy)
        finally:
            os._exit(0)
    try:
        yield
    finally:
        os.waitpid(child, 0)
