"""The files in which clients keep their settings."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from handrail.model.documents import read_text, without_repeats, write_atomically
from handrail.model.effects import Json
from handrail.model.errors import InputError

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_COMMENTS = "it has comments, which would be lost; take them out, and try again"


@dataclass
class JsonFile:
    """An object to change and save, in the layout that it was found in."""

    path: Path
    content: Json
    _text: str

    @classmethod
    def open(cls, path: Path, *, drop_comments: bool = False) -> "JsonFile":
        """Read a file, which may be absent. One that saving would damage is refused."""
        text = read_text(path) if path.exists() else ""
        text = _uncommented(text) if drop_comments else text
        try:
            content = json.loads(text, object_pairs_hook=without_repeats) if text.strip() else {}
            json.dumps(content, allow_nan=False)  # 1e400 would be saved as Infinity
        except (ValueError, RecursionError) as error:
            cause = _COMMENTS if text != _uncommented(text) else error
            raise InputError(f"{path} is not plain JSON, so it is left alone: {cause}") from None
        if not isinstance(content, dict):
            raise InputError(f"{path} does not hold a JSON object, so it is left alone")
        return cls(path, content, text)

    def save(self) -> None:
        """Write the content."""
        write_atomically(self.path, self.encoded())

    def encoded(self) -> bytes:
        """Return the content, with the indent and the line ends that the file had."""
        indent = re.search(r"^[ \t]+(?=\S)", self._text, re.MULTILINE)
        text = json.dumps(self.content, indent=indent[0] if indent else 2, ensure_ascii=False)
        text = (text + "\n").replace("\n", "\r\n" if "\r\n" in self._text else "\n")
        return text.encode(errors="backslashreplace")


def peek(path: Path) -> Json:
    """Return what a client would read in a TOML or JSON file, which is nothing if it is broken."""
    try:
        text = read_text(path) if path.is_file() else ""
        content = tomllib.loads(text) if path.suffix == ".toml" else json.loads(_uncommented(text))
    except (InputError, OSError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}


def value_at(value: object, *keys: str) -> object:
    """Return what nested objects hold under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items_at(value: object, *keys: str) -> list[object]:
    """Return the list that nested objects hold under these keys, or an empty one."""
    found = value_at(value, *keys)
    return found if isinstance(found, list) else []


def switched(files: Iterable[Path], *keys: str, to: bool) -> Iterator[str]:
    """Yield a sentence if a switch has that value. The first file that sets it decides."""
    for file in files:
        if (value := value_at(peek(file), *keys)) is not None:
            if value is to:
                yield f"`{'.'.join(keys)}` is {json.dumps(to)} in {file}"
            return


def _uncommented(text: str) -> str:
    return _STRING_OR_COMMENT.sub(r"\1", text)
