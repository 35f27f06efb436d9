"""Text with holes in it.

Inside the walk, a hole says what sort of text will fill it. Each sort is one Unicode noncharacter,
which no input keeps. `render` turns them into what the rest of Handrail understands.
"""

import re
from collections.abc import Iterable

from handrail.model.effects import UNKNOWN

MANY = "\ufdd0"
"""A whole word that stands for any number of words. Here, `UNKNOWN` alone is exactly one."""
INHERITED = "\ufdd1"
"""Text from the environment, which this line did not choose."""
NUMBER = "\ufdd2"
"""A number that the line may be able to choose."""

# What nobody can steer is given a likely value, so that `> /tmp/out.$$` is a known path.
SERIAL, YEAR, TWO_DIGITS, EPOCH, RANDOM_NAME = "\ufdd3\ufdd4\ufdd5\ufdd6\ufdd7"
_STAND_INS = {
    SERIAL: "28657",
    YEAR: "2030",
    TWO_DIGITS: "11",
    EPOCH: "1920000000",
    RANDOM_NAME: "Xq3k9ZbT",
}
DIGITS = NUMBER + SERIAL + YEAR + TWO_DIGITS + EPOCH

LABELS = "".join(map(chr, range(0xFDE0, 0xFDEA)))
"""After a hole, the digits of the number of the listing that will fill it."""
CONTENT = "\ufdea"
"""Between a hole and its label, when it is a file's content that will fill it."""
SET_UP = "\ufdeb"
"""After a hole, when it is a tool's set-up for the shell that will fill it."""

_RENDERED = str.maketrans(
    dict.fromkeys(MANY + INHERITED + NUMBER, UNKNOWN)
    | dict.fromkeys(LABELS + CONTENT + SET_UP, "")
    | _STAND_INS
)
_HOLE = re.compile(f"[{UNKNOWN}\ufdd0-\ufdef]")
_RESERVED = re.compile("[\ufdd0-\ufdef\ud800-\udfff]")
_NUMERIC = re.compile(f"-?[0-9{DIGITS}]*")


def admit(text: str) -> str:
    """Return outside text in which nothing can pass for one of the walk's own holes."""
    return text if text.isascii() else _RESERVED.sub(UNKNOWN, text)


def render(text: str) -> str:
    """Replace each hole with `UNKNOWN` or with its stand-in."""
    return text if text.isascii() else text.translate(_RENDERED)


def is_known(text: str) -> bool:
    """Return whether text has no holes."""
    return text.isascii() or not _HOLE.search(text)


def either(texts: Iterable[str]) -> str:
    """Return one value that stands for each of these."""
    choices = set(texts)
    if len(choices) == 1:
        return choices.pop()
    if choices and all(_NUMERIC.fullmatch(text) for text in choices - {INHERITED}):
        return INHERITED if INHERITED in choices else NUMBER
    return UNKNOWN
