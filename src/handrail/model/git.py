"""Running git."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from handrail.model.errors import InputError


def run_git(folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> bytes:
    try:
        result = subprocess.run(
            ["git", "-C", folder, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run git: {getattr(error, 'strerror', error)}") from None
    if result.returncode:
        complaint = os.fsdecode(result.stderr).partition("\n")[0].removeprefix("fatal: ")
        raise InputError(f"git failed in {folder}: {complaint}")
    return result.stdout
