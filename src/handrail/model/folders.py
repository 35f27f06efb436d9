"""Where Handrail keeps things outside any repository."""

from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return platformdirs.user_cache_path("handrail")


def state_folder() -> Path:
    return platformdirs.user_state_path("handrail")
