"""Wildcards, within a word and over a list of words."""

import re
from collections.abc import Sequence
from functools import cache

from handrail.model.effects import UNKNOWN

STAR = UNKNOWN
"""How a parsed pattern holds `*`."""

FRESH = "\0"
"""Text that no pattern spells, so that only a wildcard matches it."""


def fits(glob: str, text: str) -> bool:
    return glob == text if STAR not in glob else bool(_expression(glob).fullmatch(text))


def fit_all(globs: Sequence[str], texts: Sequence[str], many: str) -> bool:
    """Each glob takes one text, except `many`, which takes any number."""
    for at, glob in enumerate(globs):
        if glob == many:
            rest = globs[at + 1 :]
            return any(fit_all(rest, texts[end:], many) for end in range(at, len(texts) + 1))
        if at == len(texts) or not fits(glob, texts[at]):
            return False
    return len(globs) == len(texts)


@cache
def _expression(glob: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, glob.split(STAR))), re.DOTALL)
