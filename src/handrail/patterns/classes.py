"""The patterns of the rules that match no target: `action` and `opaque`."""

from msgspec import Struct


class ClassPattern(Struct, frozen=True):
    """The class that an `action` rule is about."""

    name: str

    def __str__(self) -> str:
        return self.name


class OpaquePattern(Struct, frozen=True):
    """The empty pattern of an `opaque` rule, which matches every opaque effect."""

    def __str__(self) -> str:
        return ""
