"""Filing patterns so that a target finds its few candidates without looking at the rest.

Each way in which a pattern can match demands some tokens of the target's text. The pattern is filed
under the rarest of them. `rego/handrail/index` looks targets up by the same keys.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from handrail.language.policy import Pattern
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD, fold_case
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import PathPattern

TOKEN = r"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+"
"""A run of anything but ASCII punctuation, spaces and controls."""

CATCH_ALL = ""
_CROWDED = 8
"""Partial tokens cost every lookup more keys, so they are used only to thin out a crowd."""

_TOKEN = re.compile(TOKEN)


class Index:
    def __init__(self, patterns: Mapping[int, Pattern]) -> None:
        offers = [
            (number, _offered_keys(way))
            for number, pattern in patterns.items()
            for way in _ways_to_match(pattern)
        ]
        crowds = Counter(key for _, keys in offers for key in keys)
        buckets: dict[str, dict[int, None]] = defaultdict(dict)
        for number, keys in offers:
            best = min(
                keys, key=lambda key: (crowds[key] + _CROWDED * ("*" in key), -len(key), key)
            )
            buckets[best][number] = None
        self.buckets = {key: list(numbers) for key, numbers in buckets.items()}
        self.heads = {len(key) - 1 for key in buckets if key.endswith("*")}
        self.tails = {len(key) - 1 for key in buckets if key.startswith("*")}

    def candidates(self, text: str) -> set[int]:
        """A superset of the patterns that match a target with this text."""
        tokens = _tokens(text)
        keys = {CATCH_ALL, *tokens, *map(" ".join, itertools.pairwise(tokens))}
        keys.update(f"{token[:size]}*" for size in self.heads for token in tokens)
        keys.update(f"*{token[-size:]}" for size in self.tails for token in tokens)
        return {number for key in keys for number in self.buckets.get(key, ())}


def instance_text(pattern: Pattern) -> str:
    """The text by which to look up the patterns that might contain this one."""
    if isinstance(pattern, CommandPattern):
        command = pattern.instances[0]
        operands = (operand.text for operand in command.operands)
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
        return [[str(hosts[0]) if hosts.num_addresses == 1 else WILD]]
    return [[".".join(str(hosts[0]).split(".")[: hosts.prefixlen // 8])]]


def _offered_keys(globs: Iterable[str]) -> set[str]:
    whole: set[str] = set()
    partial: set[str] = set()
    for tokens in map(_tokens, globs):
        texts = (*tokens, *map(" ".join, itertools.pairwise(tokens)))
        whole.update(text for text in texts if WILD not in text)
        for head, *_, tail in (token.split(WILD) for token in tokens if WILD in token):
            partial.update((f"{head}*", f"*{tail}"))
    return (whole or {CATCH_ALL}) | (partial - {"*"})


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold_case(text))
