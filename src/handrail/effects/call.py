"""Where the shell walk and the command catalogue meet."""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct

from handrail.effects.collector import EffectCollector


class Call(Struct, frozen=True):
    """One simple command after expansion. `UNKNOWN` marks the text that could not be worked out."""

    words: tuple[str, ...]
    cwd: str | None
    """Absolute, as the shell spells it; None when unknown."""
    assignments: tuple[tuple[str, str], ...] = ()
    """Variables set in front of this command."""
    exported: Mapping[str, str] = {}
    """Variables that the line put into the environment earlier."""
    stdin: str | None = None
    """The text that a pipe or a redirect puts on standard input, as far as it is known."""
    depth: int = 0
    """How many wrappers and nested shells enclose it."""
    stdin_file: str | None = None
    """The file whose content is on standard input."""
    is_pattern: bool = False
    """These are a rule's words, so the unknown text is its wildcards."""
    revealed: frozenset[str] = frozenset()
    """The inherited variables whose values may be in its words, assignments or input."""


class Shell(Protocol):
    def __call__(
        self,
        text: str,
        caller: Call,
        arguments: tuple[str, ...] = (),
        into: EffectCollector | None = None,
    ) -> None:
        """Walk shell text in a new shell with the caller's directory, variables and input.

        `arguments` are `$0`, `$1` and so on. `into` takes the effects, if not the line's collector.
        """


def no_shell(*_: object, **__: object) -> None:
    """Pass over shell text, for a caller that wants only a command's own effects."""
