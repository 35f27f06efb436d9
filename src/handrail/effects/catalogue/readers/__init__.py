"""The little languages that tables cannot describe. An entry selects one by name."""

from collections.abc import Callable

from handrail.effects.catalogue.findings import Use
from handrail.effects.catalogue.readers import wrappers

READERS: dict[str, Callable[[Use], None]] = {
    "shell": wrappers.shell,
    "env": wrappers.env,
    "xargs": wrappers.xargs,
    "python": wrappers.python,
}
"""For a whole command."""

VALUE_READERS: dict[str, Callable[[Use, str], None]] = {}
"""Roles for one word."""
