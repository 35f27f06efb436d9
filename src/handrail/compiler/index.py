"""Filing patterns so that a target finds its few candidates without looking at the rest.

Each way in which a pattern can match demands some tokens of the target's text. The pattern is filed
under the rarest of them. `rego/handrail/index` looks targets up by the same keys.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from handrail.language.policy import Pattern
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD, fold_case
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import PathPattern

TOKEN = r"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+"
"""A run of anything but ASCII punctuation, spaces and controls."""

CATCH_ALL = ""
_CROWD = 8
"""Pairs and parts of tokens cost every lookup more keys, so they only thin out more than this."""

_TOKEN = re.compile(TOKEN)


class KeyForms(NamedTuple):
    """What a lookup must try besides single tokens."""

    pairs: bool
    heads: list[int]
    """The lengths of the beginnings of tokens, as in `secret12*`."""
    tails: list[int]


class _Way(NamedTuple):
    number: int
    runs: list[list[str]]
    """A target that matches this way has each run of tokens."""


class Index:
    def __init__(self, patterns: Mapping[int, Pattern]) -> None:
        ways = [
            _Way(number, list(map(_tokens, globs)))
            for number, pattern in patterns.items()
            for globs in _ways_to_match(pattern)
        ]
        filed = _under_rarest(ways, _whole_tokens)
        crowded = [key for key, crowd in filed.items() if len(crowd) > _CROWD]
        refiled = _under_rarest([way for key in crowded for way in filed.pop(key)], _every_key)
        for key, crowd in refiled.items():
            filed[key] += crowd
        self.buckets = {key: sorted({way.number for way in crowd}) for key, crowd in filed.items()}
        self._forms = key_forms(self.buckets)

    def candidates(self, text: str) -> set[int]:
        """A superset of the patterns that match a target with this text."""
        tokens = _tokens(text)
        keys = {CATCH_ALL, *tokens}
        pairs, heads, tails = self._forms
        keys.update(map(" ".join, itertools.pairwise(tokens)) if pairs else ())
        keys.update(f"{token[:size]}*" for size in heads for token in tokens)
        keys.update(f"*{token[-size:]}" for size in tails for token in tokens)
        return {number for key in keys for number in self.buckets.get(key, ())}


def key_forms(keys: Collection[str]) -> KeyForms:
    return KeyForms(
        pairs=any(" " in key for key in keys),
        heads=sorted({len(key) - 1 for key in keys if key.endswith("*")}),
        tails=sorted({len(key) - 1 for key in keys if key.startswith("*")}),
    )


def instance_text(pattern: Pattern) -> str:
    """The text by which to look up the patterns that might contain this one."""
    if isinstance(pattern, CommandPattern):
        command = pattern.instances[0]
        operands = (operand.text for each in pattern.instances for operand in each.operands)
        spelled = itertools.chain.from_iterable(command.spellings)
        return " ".join([*spelled, *command.programs, *operands, *command.option_texts])
    if isinstance(pattern, HostPattern) and not isinstance(pattern.hosts, str):
        return str(pattern.hosts[0])
    return _ways_to_match(pattern)[0][0]


def _ways_to_match(pattern: Pattern) -> list[list[str]]:
    """For each way, globs whose tokens all appear in the target, in order within each glob."""
    if isinstance(pattern, CommandPattern):
        ways = [[" ".join(literal)] for literal in pattern.literals]
        ways += [[each.program, *each.operands, *each.options] for each in pattern.readings]
        return [[text.replace("~", f" {WILD} ") for text in way] for way in ways]
    if isinstance(pattern, PathPattern):
        return [["/".join(pattern.segments)]]
    if not isinstance(pattern, HostPattern):
        return [[pattern.name]]
    hosts = pattern.hosts
    if isinstance(hosts, str):
        return [[hosts]]
    if hosts.version == 6:
        groups = str(hosts[0]).split(":") if hosts.num_addresses == 1 else []
        return [[group for group in groups if group != "0"]]  # which `::` may hide
    return [[".".join(str(hosts[0]).split(".")[: hosts.prefixlen // 8])]]


def _under_rarest(ways: list[_Way], offer: Callable[[_Way], set[str]]) -> dict[str, list[_Way]]:
    offers = list(map(offer, ways))
    crowds = Counter(itertools.chain.from_iterable(offers))
    filed = defaultdict(list)
    for way, keys in zip(ways, offers, strict=True):
        filed[min((crowds[key], -len(key), key) for key in keys)[-1]].append(way)
    return filed


def _whole_tokens(way: _Way) -> set[str]:
    return {token for run in way.runs for token in run if WILD not in token} or {CATCH_ALL}


def _every_key(way: _Way) -> set[str]:
    keys = _whole_tokens(way)
    for run in way.runs:
        keys.update(pair for pair in map(" ".join, itertools.pairwise(run)) if WILD not in pair)
        for head, *_, tail in (token.split(WILD) for token in run if WILD in token):
            keys.update((f"{head}*", f"*{tail}"))
    return keys - {"*"}


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold_case(text))
