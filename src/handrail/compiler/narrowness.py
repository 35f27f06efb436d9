"""The "narrower" relation, worked out once so that no decision has to."""

from collections.abc import Mapping
from typing import Any

from handrail.compiler.index import Index, instance_text
from handrail.language.policy import Pattern


def is_narrower(narrow: Pattern, wide: Any) -> bool:
    """The other matches all that this one spells out, and not the reverse."""
    return bool(wide.contains(narrow)) and not narrow.contains(wide)


def wider_rules(patterns: Mapping[int, Pattern], index: Index) -> dict[int, list[int]]:
    """For each rule of one scope and subject, those that it is narrower than."""
    return {
        number: [
            other
            for other in sorted(index.candidates(instance_text(pattern)))
            if other != number and is_narrower(pattern, patterns[other])
        ]
        for number, pattern in patterns.items()
    }
