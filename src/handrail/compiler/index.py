"""An index of patterns, so that a target finds its few candidates without looking at the rest.

Each way in which a pattern can match demands some tokens of the target's text. The pattern is kept
under the rarest of them. `rego/handrail/index` looks targets up by the same keys.
"""

import itertools
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import NamedTuple, Self

from handrail.patterns.glob import WILD, fold_case
from handrail.subjects import Pattern, targets_of

TOKEN = r"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+"
"""A run of anything but ASCII punctuation, spaces and controls."""

ANY_KEY = ""
"""The key of the patterns that demand no token. Every lookup tries it."""
_THINNINGS = ((8, 3), (32, sys.maxsize))
"""How many patterns make a key crowded, and how much of a token's head or tail then thins it out.

Pairs, and each length of head and of tail, cost every lookup more keys.
"""

_TOKEN = re.compile(TOKEN)


class KeyForms(NamedTuple):
    """What a lookup must try besides single tokens."""

    pairs: bool
    heads: list[int]
    """The lengths of the beginnings of tokens, as in `secret12*`."""
    tails: list[int]


class _WayToMatch(NamedTuple):
    number: int
    runs: list[list[str]]
    """A target that matches this way has each run of tokens."""
    whole_tokens: set[str]
    """Those with no wildcard, or else `ANY_KEY`."""

    @classmethod
    def of(cls, number: int, runs: list[list[str]]) -> Self:
        whole = {token for run in runs for token in run if WILD not in token}
        return cls(number, runs, whole or {ANY_KEY})


class Index:
    """Numbered patterns, each under the rarest key of each way in which it matches."""

    def __init__(self, patterns: Mapping[int, Pattern]) -> None:
        tokens_in = cache(lambda glob: _tokens(_without_recent_letters(glob)))
        ways = [
            _WayToMatch.of(number, list(map(tokens_in, globs)))
            for number, pattern in patterns.items()
            for globs in targets_of(pattern).index_terms()
        ]
        by_key = _under_rarest(ways, lambda way: way.whole_tokens)
        for limit, length in _THINNINGS:
            crowded = [key for key, crowd in by_key.items() if len(crowd) > limit]
            moved = [way for key in crowded for way in by_key.pop(key)]
            for key, crowd in _under_rarest(moved, partial(_every_key, length)).items():
                by_key[key] += crowd
        self.buckets = {key: sorted({way.number for way in crowd}) for key, crowd in by_key.items()}
        self._ways, self._forms = dict(by_key), key_forms(by_key)

    def candidates(self, text: str) -> set[int]:
        """Return a superset of the patterns that match a target with this text."""
        tokens = _tokens(text)
        keys = {ANY_KEY, *tokens}
        pairs, heads, tails = self._forms
        keys.update(map(" ".join, itertools.pairwise(tokens)) if pairs else ())
        keys.update(f"{token[:size]}*" for size in heads for token in tokens)
        keys.update(f"*{token[-size:]}" for size in tails for token in tokens)
        ways = (way for key in keys & self._ways.keys() for way in self._ways[key])
        return {way.number for way in ways if way.whole_tokens <= keys}

    def possible_containers(self, pattern: Pattern) -> list[int]:
        """Return a superset of the patterns that contain this one, in order."""
        return sorted(self.candidates(targets_of(pattern).lookup_text()))


def key_forms(keys: Collection[str]) -> KeyForms:
    """Return the forms of key that are in use."""
    return KeyForms(
        pairs=any(" " in key for key in keys),
        heads=sorted({len(key) - 1 for key in keys if key.endswith("*")}),
        tails=sorted({len(key) - 1 for key in keys if key.startswith("*")}),
    )


def _under_rarest(
    ways: list[_WayToMatch], offer: Callable[[_WayToMatch], set[str]]
) -> dict[str, list[_WayToMatch]]:
    offers = list(map(offer, ways))
    crowds = Counter(itertools.chain.from_iterable(offers))
    by_key = defaultdict(list)
    for way, keys in zip(ways, offers, strict=True):
        by_key[min((crowds[key], -len(key), key) for key in keys)[-1]].append(way)
    return by_key


def _every_key(length: int, way: _WayToMatch) -> set[str]:
    keys = set(way.whole_tokens)
    for run in way.runs:
        keys.update(pair for pair in map(" ".join, itertools.pairwise(run)) if WILD not in pair)
        for head, *_, tail in (token.split(WILD) for token in run if WILD in token):
            keys.update((f"{head[:length]}*", f"*{tail[-length:]}"))
    return keys - {"*"}


def _without_recent_letters(glob: str) -> str:
    """Keep a letter out of keys if an engine's Unicode tables may be too old to lower it."""
    if glob.replace(WILD, "").isascii():
        return glob
    is_recent = {c: c.lower() != c and unicodedata.ucd_3_2_0.category(c) == "Cn" for c in glob}
    return "".join(WILD if is_recent[character] else character for character in glob)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold_case(text))
