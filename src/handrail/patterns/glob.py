"""Text with wildcards, the stuff of every pattern.

A glob is a plain string in which `WILD` stands for any run of characters. No literal text may hold
that character, so a glob is also its own most general instance: one glob contains another exactly
when it matches the other's text.
"""

import re
from collections.abc import Collection, Iterable
from typing import Self

from handrail.model.effects import UNKNOWN
from handrail.model.text import closest, suggest

WILD = UNKNOWN
ONE_WORD = f"\x1a{WILD}"
"""A command's `<word>`: text that starts neither with `-` nor with unknown text, which could."""

_ESCAPED = str.maketrans({mark: f"\\{mark}" for mark in r"\.+*?()|[]{}^$"})
_WILDCARDS = re.compile(f"{WILD}+")
_NEEDS_QUOTES = re.compile(r"""[\s*{}"'#\\$|&;<>`“”‘’]""")


class PatternError(ValueError):
    """A pattern that could never match what its author meant."""

    def __init__(
        self, code: str, message: str, help: str, *, written: str = "", meant: Iterable[str] = ()
    ) -> None:
        """Describe the error. `meant` is what the help offers in the place of `written`."""
        super().__init__(message)
        self.code, self.message, self.help = code, message, help
        self.written, self.meant = written, tuple(meant)

    @classmethod
    def misspelt(cls, code: str, message: str, word: str, choices: Collection[str]) -> Self:
        """Return the error for a word that is none of the choices."""
        meant = filter(None, [closest(word, choices)])
        return cls(code, message, suggest(word, choices), written=word, meant=meant)


def matches(glob: str, text: str) -> bool:
    """Tell whether a glob matches the whole of a text."""
    if WILD not in glob:
        return glob == text
    if ONE_WORD in glob:
        head, _, tail = glob.partition(ONE_WORD)
        if WILD not in head and text.startswith(("-", WILD), len(head)):
            return False
        glob = head + WILD + tail.replace(ONE_WORD, WILD)
    first, *middle, last = glob.split(WILD)
    start, end = len(first), len(text) - len(last)
    if start > end or not text.startswith(first) or not text.endswith(last):
        return False
    for part in middle:
        start = text.find(part, start, end)
        if start < 0:
            return False
        start += len(part)
    return True


def regex(glob: str, wildcard: str) -> str:
    """Return the glob in RE2 syntax, unanchored."""
    escaped = glob.translate(_ESCAPED)
    return escaped.replace(ONE_WORD, rf"([^-\x00\x{{fffd}}]{wildcard})?").replace(WILD, wildcard)


def collapse(glob: str) -> str:
    """Reduce each run of wildcards to one: within a word, `**` means no more than `*`."""
    return _WILDCARDS.sub(WILD, glob)


def show(glob: str) -> str:
    """Spell the glob as a policy would."""
    if glob == ONE_WORD:
        return "<word>"
    return WILD.join(map(_quote, glob.split(WILD))).replace(WILD, "*")


def _quote(literal: str) -> str:
    if not _NEEDS_QUOTES.search(literal):
        return literal
    return "'\"'".join(f'"{part}"' if part else "" for part in literal.split('"'))


def fold_case(text: str) -> str:
    """Put text in lower case a character at a time, as Rego's `lower` does."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()  # the two that Python does otherwise
