"""What a source's rule becomes."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from handrail.onboarding.drafts import Draft


class Converted(NamedTuple):
    """The rules that one of a source's rules becomes."""

    drafts: Sequence[Draft]
    note: str = ""
    """How they differ from the source's rule."""


class Unportable(Exception):
    """Why a rule cannot be carried over."""


class SourceExample(NamedTuple):
    """A command that a source says its rule does, or does not, match."""

    kind: str
    """`match` or `not_match`."""
    words: tuple[str, ...]


class SourceRule(Struct, frozen=True):
    """A rule or a setting of a source, and what becomes of it."""

    source: str
    """The rule, as the source has it."""
    drafts: Sequence[Draft] = ()
    """Empty if it is left out."""
    note: str = ""
    fallback: bool = False
    """Whether it applies only where no other rule does, so that narrower rules should beat it."""
    examples: Sequence[SourceExample] = ()
