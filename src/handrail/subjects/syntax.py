"""How the patterns of a subject are written, and the traps that several subjects share."""

import re
from typing import NamedTuple


class PatternTrap(NamedTuple):
    """Unquoted text that means something elsewhere, and nothing in a pattern."""

    regex: re.Pattern[str]
    code: str
    message: str
    """`{}` stands for the text that was found."""
    help: str
    instead: tuple[str, ...] = ()
    """What the help offers in the place of that text."""


class Syntax(NamedTuple):
    """What stands between a subject's keyword and the decision."""

    placeholder: str
    """How an error message shows the pattern, such as `HOST`."""
    keyword: str = ""
    """A second keyword, such as `path`."""
    traps: tuple[PatternTrap, ...] = ()
    many_words: bool = False
    extra_words_help: str = "list alternatives with no spaces, as in `{a,b}`"
    placeholders: bool = False
    """Whether `<name>` stands for one word."""


CURLY_QUOTE = PatternTrap(
    re.compile(r"[“”„‘«»]|(?<![^\W\d])’|’(?![^\W\d])"),
    "curly-quote",
    "`{}` is a typographic quote, which quotes nothing",
    "use straight quotes, \" or '",
    instead=('"', "'"),
)
HOME_VARIABLE = PatternTrap(
    re.compile(r"\$HOME\b|\$\{HOME\}|%USERPROFILE%"),
    "variable",
    "a pattern does not expand `{}`",
    "write `~` for home, as in `~/.ssh`; if it is text, put it in quotes",
    instead=("~",),
)
BACKSLASH = PatternTrap(
    re.compile(r"\\"),
    "backslash",
    "`{}` neither escapes nor separates anything",
    "separate folders with `/`, and put spaces and other special characters in quotes",
    instead=("/",),
)
