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


def siblings(parts: Sequence[str], extra: str = "2") -> Iterator[tuple[str, list[str]]]:
    """For each end of each name in each part: a part that differs there, and the parts with it."""
    for at, part in enumerate(parts):
        for name in re.finditer(f"[^{WILD}/]+", part):
            head, tail = part[: name.start()], part[name.end() :]
            # `app*` takes `app2`, so beside a wildcard a letter is changed instead.
            last = _changed(name[0], len(name[0]) - 1) if tail[:1] == WILD else name[0] + extra
            first = _changed(name[0], 0) if head[-1:] == WILD else FILLER + name[0]
            for sibling in (head + last + tail, head + first + tail):
                yield filled(sibling), [*parts[:at], sibling, *parts[at + 1 :]]


def _changed(text: str, at: int) -> str:
    return text[:at] + ("3" if text[at] == "2" else "2") + text[at + 1 :]


def shell_word(word: str) -> str:
    """Quoted as little as will do, with a leading `~` or `NAME=` left to work."""
    lead = re.match(r"~(/|\Z)|[A-Za-z_][A-Za-z0-9_]*=", word)
    start, rest = (lead[0], word[lead.end() :]) if lead else ("", word)
    return start + (shlex.quote(rest) if rest or not start else "")
