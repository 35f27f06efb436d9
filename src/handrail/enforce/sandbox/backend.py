"""Whether this host can run a sandbox."""

import shutil
import sys

SRT_VERSION = "0.0.84"

_SRT = f"npm install -g @anthropic-ai/sandbox-runtime@{SRT_VERSION}"
_NEEDS = {
    "linux": {"bwrap": "bubblewrap", "socat": "socat", "rg": "ripgrep", "node": "nodejs"},
    "darwin": {"node": "node"},
}
"""What srt runs, and the package that has it."""


def missing_backend() -> str | None:
    """What to install, or None when srt and all that it needs are there."""
    if sys.platform not in _NEEDS:
        return "the sandbox needs Linux or macOS; on Windows, install WSL 2 and work in it"
    packages = [name for program, name in _NEEDS[sys.platform].items() if not shutil.which(program)]
    missing = [f"{', '.join(packages)} with the system's package manager"] if packages else []
    if not shutil.which("srt"):
        missing.append(f"srt with `{_SRT}`")
    return f"install {', and '.join(missing)}" if missing else None
