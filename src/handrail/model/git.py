"""The one place where git is run."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from handrail.model.errors import InputError

_REPOSITORY_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}
)
"""Git sets these for its hooks, and they would override the folder that it is asked about."""


class GitRefused(InputError):
    """Git ran to its end and reported a failure."""


def run_git(
    folder: Path,
    *arguments: str,
    environment: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> bytes:
    """Run git in a folder and return its output. The default environment names no repository."""
    try:
        result = subprocess.run(
            ["git", "-C", folder, *arguments],
            env=without_repository(os.environ) if environment is None else environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"git took over {seconds:g} seconds in {folder}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run git: {getattr(error, 'strerror', error)}") from None
    if result.returncode:
        complaint = os.fsdecode(result.stderr).partition("\n")[0].removeprefix("fatal: ")
        raise GitRefused(f"git failed in {folder}: {complaint}")
    return result.stdout


def top_of(folder: Path, environment: Mapping[str, str] | None = None) -> Path:
    """Return the top of the working tree that holds a folder, with links resolved."""
    top = run_git(folder, "rev-parse", "--show-toplevel", environment=environment)
    return Path(os.path.realpath(os.fsdecode(top.removesuffix(b"\n"))))


def commit_named(repository: Path, ref: str) -> str | None:
    """Resolve any ref that git takes to a commit's full name."""
    verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
    try:
        if ref.startswith(":/"):  # it would take `^{commit}` for more of its text
            ref = run_git(repository, *verify, ref).decode().strip()
        return run_git(repository, *verify, f"{ref}^{{commit}}").decode().strip()
    except InputError:
        return None


def unknown_commit(ref: str, repository: Path) -> InputError:
    """Return the error for a ref that names no commit."""
    advice = "a shallow clone may have to fetch it"
    return InputError(f"git knows no commit called `{ref}` in {repository}; {advice}")


def without_repository(variables: Mapping[str, str]) -> dict[str, str]:
    """Drop the variables that point git at a repository other than its folder's."""
    return {name: value for name, value in variables.items() if name not in _REPOSITORY_VARIABLES}
