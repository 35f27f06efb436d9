"""The commands that a program which the catalogue lacks may run, as a wrapper would."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.describe import Program
from handrail.effects.catalogue.library import Library
from handrail.effects.catalogue.parse import parse
from handrail.effects.catalogue.readers.git.guardrails import is_guardrail
from handrail.effects.catalogue.roles import split_words
from handrail.effects.collector import EffectCollector
from handrail.effects.facts.branches import Branches
from handrail.model.effects import Command, PathAccess
from handrail.model.vocabulary import WRITING_SUBJECTS

MAX_COMMANDS = 32
MAX_UNLISTED = 4
"""How many of the first operands are each taken for a program that the catalogue lacks too."""

_PROGRAM = re.compile(r"[A-Za-z_./][\w./+-]*")
_OPERATORS = re.compile(r"[;&|()\n]+")
_NEVER_WRAPPED = frozenset({"plumbing", "transparent"})
"""Among arguments, `set` and `env` are subcommands. What `env` would run is found by itself."""


class Trial(NamedTuple):
    """What a tentative command would do, as far as that is judged."""

    changes_guardrails: bool = False
    branches: Branches = ()
    """Those that it is about, if they may not be the ones checked out where it runs."""

    @staticmethod
    def of(collector: EffectCollector, cwd: str | None) -> "Trial":
        """Sum up the effects that were collected for the command alone, started in `cwd`."""
        commands = [effect for effect in collector.effects if isinstance(effect, Command)]
        changed = (
            effect.path
            for effect in collector.effects
            if isinstance(effect, PathAccess) and effect.kind in WRITING_SUBJECTS and effect.path
        )
        is_elsewhere = any(
            "git_push" in command.classes or command.cwd != cwd for command in commands
        )
        return Trial(
            any(command.protected for command in commands)
            or any(is_guardrail(collector, path) for path in changed),
            [None] if is_elsewhere else (),
        )


def trailing_commands(
    context: CommandContext, words: Sequence[str], library: Library
) -> Iterator[tuple[str, ...]]:
    """Yield each run of a command's last words that could be a command of its own."""
    for place in _starts(context, words, library):
        command = tuple(words[place:])
        yield command
        entry, _ = library.find(Program.of(command[0]).name)
        if entry and entry.reader == "shell" and (shell := parse(command, entry)).has("-c"):
            for text in _OPERATORS.split("".join(shell.arguments[:1])):
                inner = ("", "--", *split_words(text))
                yield from (inner[start:] for start in _starts(context, inner, library))


def as_tentative(command: Command) -> Command:
    """Mark a command as one that may not run, so that its classes are only possible."""
    return replace(
        command,
        classes=(),
        possible_classes=command.classes,
        name="",
        cwd=None,
        plumbing=True,
        unknown_options=(),
        tentative=True,
    )


def _starts(context: CommandContext, words: Sequence[str], library: Library) -> Iterator[int]:
    unlisted = 0
    for place, (before, word) in enumerate(pairwise(words), start=1):
        if not _PROGRAM.fullmatch(word):
            continue
        entry, _ = library.find(Program.of(word).name)
        if before == "--":
            yield place
        elif entry:
            if entry.reader == "shell" or _NEVER_WRAPPED.isdisjoint(entry.does):
                yield place
        elif unlisted < MAX_UNLISTED and ("/" in word or "." not in word):  # `a.sh` is a file
            unlisted += 1
            if not _is_list_of_files(context, words[place : place + 2]):
                yield place


def _is_list_of_files(context: CommandContext, words: Sequence[str]) -> bool:
    """Tell `shellcheck a.sh b.sh` from `retry ./a.sh prod`."""
    return all(map(context.kind, words))
