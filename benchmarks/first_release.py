"""Version 0.1.0, taken from this repository's history."""

import subprocess
import tarfile
from pathlib import Path

COMMIT = "3c86491"


def source_of_first_release(folder):
    """Unpack it in a folder, once, and give the place from which it can be imported."""
    source = folder / "first"
    if not source.exists():
        archive, top = folder / "first.tar", Path(__file__).parent.parent
        subprocess.run(["git", "archive", "-o", archive, COMMIT], cwd=top, check=True)
        with tarfile.open(archive) as tar:
            tar.extractall(source, filter="data")
    return source / "src"
