"""What the sides of every kind of pattern have in common."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from handrail.model.request import Request
from handrail.patterns.glob import WILD

FILLER = "x"
ODD = '.it\'s "ø" [$1]\n'
"""What trips a careless matcher: a leading dot, quotes, spaces, regex syntax, a line break."""


class Side(NamedTuple):
    """One way to approach a rule's boundary. The evaluator says on which side it falls."""

    label: str
    request: Request
    links: Mapping[str, str] = {}
    """The symbolic links that it needs."""


def filled(glob: str, filler: str = FILLER) -> str:
    return glob.replace(WILD, filler)


def lengthened(parts: Sequence[str], suffix: str = "2") -> Iterator[tuple[str, list[str]]]:
    """For each part that is not just a wildcard: its sibling's name, and the parts with that."""
    for at, part in enumerate(parts):
        if stem := part.rstrip(WILD):
            # `app*` takes `app2`, so its sibling differs in the last letter instead.
            sibling = (
                part + suffix if stem == part else stem[:-1] + ("3" if stem[-1] == "2" else "2")
            )
            yield filled(sibling), [*parts[:at], sibling, *parts[at + 1 :]]


def shell_word(word: str) -> str:
    """Quoted as little as will do, with a leading `~` or `NAME=` left to work."""
    lead = re.match(r"~(/|\Z)|[A-Za-z_][A-Za-z0-9_]*=", word)
    start, rest = (lead[0], word[lead.end() :]) if lead else ("", word)
    return start + (shlex.quote(rest) if rest or not start else "")
