"""Which OPA to run: the one named, else one on PATH, else a pinned one from conda-forge."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from handrail.model.errors import OpaError
from handrail.model.folders import cache_folder

PINNED_VERSION = "1.17.0"
OLDEST_VERSION = "1.9.0"


def find_opa() -> Path:
    if named := os.environ.get("HANDRAIL_OPA"):
        path = Path(shutil.which(named) or named).absolute()
        if problem := _unfit(path):
            raise OpaError(f"HANDRAIL_OPA is `{named}`, which {problem}")
        return path
    on_path = shutil.which("opa")
    if on_path and not _unfit(Path(on_path)):
        return Path(on_path).absolute()
    return fetch("opa", PINNED_VERSION)


def fetch(program: str, version: str) -> Path:
    """A self-contained program from conda-forge, kept in the user's cache."""
    target = cache_folder() / "bin" / f"{program}-{version}"
    if target.is_file():
        return target
    print(f"Fetching {program} {version} from conda-forge into {target.parent}", file=sys.stderr)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            asyncio.run(_install(f"{program} =={version}", Path(scratch)))
            Path(scratch, "prefix", "bin", program).replace(target)
    except Exception as error:  # rattler's errors share no base class
        raise OpaError(
            f"could not fetch {program} {version}: {error}\n"
            "Install OPA on PATH yourself, or set HANDRAIL_OPA to its path."
        ) from None
    return target


async def _install(spec: str, scratch: Path) -> None:
    import rattler  # slow to import, and needed once

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=scratch / "channels", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, scratch / "prefix", cache_dir=scratch / "packages")


def _unfit(path: Path) -> str | None:
    try:
        result = subprocess.run(
            [path, "version"], capture_output=True, timeout=10, stdin=subprocess.DEVNULL
        )
    except OSError as error:
        return f"cannot be run: {error.strerror}"
    except subprocess.TimeoutExpired:
        return "did not answer `version`"
    found = re.match(r"Version: (\d+\.\d+\.\d+)", result.stdout.decode(errors="replace"))
    if not found:
        return "is not OPA"
    if not _numbers(OLDEST_VERSION) <= _numbers(found[1]) < (2,):
        return f"is OPA {found[1]}; Handrail needs 1.x, from {OLDEST_VERSION} on"
    return None


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
