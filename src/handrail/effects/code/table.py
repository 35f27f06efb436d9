"""The library calls that `calls.yaml` describes."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from handrail.effects.tables import built_in_table


class CodeLanguage(StrEnum):
    """A language whose code is read."""

    PYTHON = "python"
    JAVASCRIPT = "javascript"


class CallParameter(NamedTuple):
    """One parameter of a library function."""

    keyword: str
    role: str


class CallTable(Struct, frozen=True):
    """One language's library, by dotted name."""

    aliases: Mapping[str, str]
    constants: Mapping[str, str]
    effects: Mapping[str, tuple[CallParameter, ...]]
    commands: Mapping[str, str]
    results: Mapping[str, str]
    modules: frozenset[str]
    """Those that have a function with effects."""


@cache
def call_table(language: CodeLanguage) -> CallTable:
    """Load a language's table."""
    document = built_in_table(Path(__file__).with_name("calls.yaml"))

    def section(title: str) -> dict[str, str]:
        rows = document["both"].get(title, {}) | document[language].get(title, {})
        return {name: row for key, row in rows.items() for name in _names(key)}

    effects = {
        name: tuple(CallParameter(*word.rpartition(":")[::2]) for word in signature.split())
        for name, signature in section("effects").items()
    }
    modules = frozenset(name.rpartition(".")[0] for name in effects)
    return CallTable(
        section("aliases"),
        section("constants"),
        effects,
        section("commands"),
        section("results"),
        modules,
    )


def _names(key: str) -> list[str]:
    """List the names in a key, where `os.remove|unlink` is two functions of one module."""
    groups = (word.rpartition(".") for word in key.split())
    return [module + dot + name for module, dot, names in groups for name in names.split("|")]
