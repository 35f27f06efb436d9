"""The packs that ship with Handrail, for people to read."""

from typing import NamedTuple

from handrail.language.imports import PACKS, pack_names
from handrail.model.documents import read_text
from handrail.model.errors import InputError
from handrail.model.text import suggest


class Pack(NamedTuple):
    """A pack as `handrail packs` shows it."""

    name: str
    summary: str
    """Its first line."""
    text: str


def read_pack(name: str) -> Pack:
    """Read a pack by its name, in any letter case."""
    if name.lower() not in pack_names():
        raise InputError(f"no pack is called `{name}`; {suggest(name, pack_names())}")
    text = read_text(PACKS / f"{name.lower()}.handrail")
    return Pack(name.lower(), text.partition("\n")[0].removeprefix("# "), text)
