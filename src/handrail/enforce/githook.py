"""The commit guard as git's pre-commit hook, beside whatever hook is there."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from handrail.enforce.changes import Repository
from handrail.enforce.launcher import HANDRAIL, write_launcher
from handrail.model.documents import write_atomically
from handrail.model.errors import InputError

_KEPT = "pre-commit.before-handrail"
_SHEBANG = b"#!/bin/sh\n"
_CHAIN = f'[ ! -x "${{0%/*}}/{_KEPT}" ] || exec "${{0%/*}}/{_KEPT}" "$@"\n'.encode()
_BLOCK = """# handrail: begin
({handrail} guard {arguments}) || {{
    [ $? -eq 1 ] || echo 'Handrail could not check this commit. Run: handrail doctor' >&2
    exit 1
}}
# handrail: end
"""
_OUR_BLOCK = re.compile(rb"^# handrail: begin\n.*?^# handrail: end\n", re.MULTILINE | re.DOTALL)
_SHELL_SCRIPT = re.compile(rb"#![^\r\n]*\b(ba|da|k|z)?sh\b[^\r\n]*\n|(?!#!)(?=[^\0]*\Z)")


def hook_file(repository: Repository) -> Path:
    """It follows `core.hooksPath`, and is shared between worktrees."""
    hooks = repository.git("rev-parse", "--git-path", "hooks").removesuffix("\n")
    return repository.top / hooks / "pre-commit"


def is_installed(repository: Repository) -> bool:
    return bool(_OUR_BLOCK.search(_content(hook_file(repository))))


def install(repository: Repository, options: Sequence[str]) -> bool:
    """A shell script gains a few lines, since it may go by its own name and folder.

    Any other hook is renamed, and runs after the guard. True if anything changed.
    """
    path, arguments = hook_file(repository), shlex.join(["--staged", *options])
    block = os.fsencode(_BLOCK.format(handrail=HANDRAIL, arguments=arguments))
    content = _content(path)
    if _hooks_are_shared(repository):
        raise InputError(
            f"core.hooksPath sends all your repositories to {path.parent}, where the guard would "
            "stop their commits too; first run `git config core.hooksPath .git/hooks`"
        )
    write_launcher()
    runs = os.access(path, os.X_OK)
    if _OUR_BLOCK.search(content):
        wanted = _OUR_BLOCK.sub(lambda _: block, content)
    elif not os.path.lexists(path):
        wanted = _SHEBANG + block
    elif runs and not path.is_symlink() and (start := _SHELL_SCRIPT.match(content)):
        wanted = start[0] + block + content[start.end() :]
    else:
        if os.path.lexists(kept := path.with_name(_KEPT)):
            raise InputError(f"both {path} and {kept} exist; remove the one that is not wanted")
        path.rename(kept)
        wanted = _SHEBANG + block + _CHAIN
    if runs and wanted == content:
        return False
    write_atomically(path, wanted)
    path.chmod(path.stat().st_mode | 0o111)
    return True


def uninstall(repository: Repository) -> bool:
    if not is_installed(repository):
        return False
    path = hook_file(repository)
    rest, kept = _OUR_BLOCK.sub(b"", _content(path)), path.with_name(_KEPT)
    if rest == _SHEBANG + _CHAIN and os.path.lexists(kept):
        kept.replace(path)
    elif rest in (_SHEBANG, _SHEBANG + _CHAIN):
        path.unlink()
    else:
        write_atomically(path, rest)
    return True


def launch_failure() -> str | None:
    """Why the hook could not run Handrail. The hook itself may do more, and is not run."""
    result = subprocess.run(f"{HANDRAIL} guard --help", shell=True, capture_output=True)
    return os.fsdecode(result.stderr).strip() if result.returncode else None


def _hooks_are_shared(repository: Repository) -> bool:
    setting = repository.git("config", "--show-scope", "--path", "--default=", "core.hooksPath")
    scope, _, folder = setting.partition("\t")
    return scope in ("global", "system") and os.path.isabs(folder)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
