"""Where Handrail keeps things outside any repository."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return platformdirs.user_cache_path("handrail")


def state_folder() -> Path:
    """By XDG's rule on every system, which the hook's relay can follow with no library."""
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (state if state.is_absolute() else Path.home() / ".local/state") / "handrail"
