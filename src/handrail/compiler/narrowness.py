"""The "narrower" relation, worked out once so that no decision has to."""

from collections.abc import Mapping
from functools import cache

from handrail.compiler.index import Index
from handrail.language.policy import Rule
from handrail.patterns.conditions import Condition
from handrail.patterns.paths import PathPattern
from handrail.subjects import Pattern
from handrail.subjects.conditions import follows_from

_Conditions = tuple[Condition[Pattern], ...]


def wider_rules(rules: Mapping[int, Rule], index: Index) -> dict[int, list[int]]:
    """Map each rule of one scope and subject to those that it is narrower than."""
    follows = cache(follows_from)  # a statement's alternatives all have its conditions

    def contains(wide: Rule, narrow: Rule) -> bool:
        """Tell whether one matches all that the other spells out, whenever that one is present."""
        is_present = all(follows(given, narrow.conditions) for given in wide.conditions)
        return is_present and wide.targets.contains(narrow.pattern)

    return {
        number: [
            other
            for other in index.possible_containers(rule.pattern)
            if other != number and contains(rules[other], rule)
            if not contains(rule, rules[other])
        ]
        for number, rule in rules.items()
    }


def implied_conditions(rules: Mapping[int, Rule]) -> dict[int, list[str]]:
    """Map path rules to the text of each condition, under another anchor, that follows from theirs.

    The Rego needs this where two patterns have different anchors, and the roots say which is wider.
    """
    anchors = {n: r.pattern.anchor for n, r in rules.items() if isinstance(r.pattern, PathPattern)}
    written = {(anchors[n], given.text): given for n in anchors for given in rules[n].conditions}

    @cache
    def implied(anchor: str, conditions: _Conditions) -> list[str]:
        foreign = (given for (other, _), given in written.items() if other != anchor)
        return sorted({given.text for given in foreign if follows_from(given, conditions)})

    return {n: implied(anchors[n], rules[n].conditions) for n in anchors if rules[n].conditions}
