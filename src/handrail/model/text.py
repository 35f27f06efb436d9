"""Small things done to users' text."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

SHORT_WORD, LONG_WORD = 3, 7
"""A word that is not long is often a word with another letter too, as `dist` and `list` are."""

_CONTROLS = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Put a text on one line, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def code_span(text: str) -> str:
    """Return the text as a Markdown code span, which nothing in it can end."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return fence + padding + printable(text) + padding + fence


def shortened(text: str, limit: int) -> str:
    """Return at most so many characters, with an ellipsis where some were cut."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def composed(text: str) -> str:
    """Give `é` one spelling, however the editor or the file system stored it."""
    return unicodedata.normalize("NFC", text)


def count(number: int, noun: str) -> str:
    """Spell a number with its noun, as in `1 rule` and `2,000 rules`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def comma_separated(*texts: str) -> list[str]:
    """Return the items of lists such as `a, b`."""
    return [item.strip() for text in texts for item in text.split(",") if item.strip()]


def closest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that a misspelt word most likely meant."""
    return next(iter(difflib.get_close_matches(word.lower()[:100], list(choices), 1)), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return the help for a word that is none of the choices."""
    choices = list(choices)
    guess = closest(word, choices)
    return f"did you mean `{guess}`?" if guess else f"the choices are {', '.join(choices)}"


def is_slip(word: str, meant: str) -> bool:
    """Tell whether two letters are swapped, or one is added, left out or changed."""
    short, long = (word, meant) if len(word) <= len(meant) else (meant, word)
    if len(short) < SHORT_WORD or len(long) > len(short) + 1:
        return False
    if short == long:
        return True
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if not long[at].isalpha() and long[at] not in "-_":  # `v2` is no slip for `v1`
        return False
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    is_swap = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return is_swap or (len(short) >= LONG_WORD and short[at + 1 :] == long[at + 1 :])
