"""Reading and writing users' files."""

import os
from contextlib import suppress
from pathlib import Path

from handrail.model.effects import Json
from handrail.model.errors import InputError

MAX_FILE_BYTES = 64 << 20


def read_text(path: Path) -> str:
    """Read a user's UTF-8 file, or raise `InputError`."""
    return decoded(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    """Read a user's file, or raise `InputError` if it is unreadable or over the limit."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB")
    return content


def decoded(content: bytes, path: Path) -> str:
    """Decode UTF-8 without its byte order mark. An error names the file and the line."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8; save the file as UTF-8") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file whole or not at all, through a link and keeping its owner and mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a device or a pipe must not be replaced
            return
        if target.exists() and not os.access(target, os.W_OK):  # replacing it would work
            raise InputError(f"{path} is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                _take_after(draft, target.stat())
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _take_after(draft: Path, original: os.stat_result) -> None:
    with suppress(OSError):  # only root can give a file away, as it must in a container
        os.chown(draft, original.st_uid, original.st_gid)
    draft.chmod(original.st_mode)


def without_repeats(pairs: list[tuple[str, object]]) -> Json:
    """Make a JSON object of its members, or raise `ValueError` if a key is repeated."""
    content: Json = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key `{key}` is repeated")
        content[key] = value
    return content


def require_workspace(folder: Path | None, advice: str = "") -> None:
    """Raise `InputError` if a workspace is named, and is not a directory."""
    if folder and not folder.is_dir():
        raise InputError(f"the workspace {folder} is not a directory{advice}")
