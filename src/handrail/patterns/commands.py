"""Command patterns, in their literal and their generous reading.

The catalogue describes a pattern's words just as it does a command's, with each wildcard as
unknown text. That description is the pattern's most general instance, so containment is matching.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from handrail.model.effects import Command, Operand
from handrail.patterns import glob
from handrail.patterns.glob import ONE_WORD, WILD, PatternError

MAX_AMBIGUOUS_OPERANDS = 6


class NormalForm(NamedTuple):
    """What a generous pattern demands of a command."""

    program: str
    operands: tuple[str, ...]
    options: tuple[str, ...]
    """`name`, or `name=value`."""

    def matches(self, command: Command) -> bool:
        """Tell whether a command has the form's program, operands and options."""
        return any(
            _ends((self.program, *self.operands), (Operand(program), *command.operands))
            for program in command.programs
            if glob.matches(self.program, program)
        ) and all(_has_option(option, command.option_texts) for option in self.options)

    @property
    def words(self) -> list[str]:
        """The program and the operands. More may always follow, so a last `*` adds nothing."""
        words = [self.program, *self.operands]
        while words[-1:] == [WILD]:
            words.pop()
        return words


class CommandPattern(Struct, frozen=True, dict=True):
    """Some commands, by their words and what the catalogue makes of them."""

    words: tuple[str, ...]
    """Globs; one that is only a wildcard stands for any number of words, and `ONE_WORD` for one."""
    instances: tuple[Command, ...]
    """The catalogue's description of the words: one command, or one for each refspec of a push."""
    generous: bool
    variants: tuple[Command, ...] = ()
    """Other ways to type a generous pattern's words. They only add normal forms."""

    def __post_init__(self) -> None:
        ambiguous = max(
            sum(bool(operand.after) for operand in instance.operands) for instance in self.instances
        )
        if self.generous and ambiguous > MAX_AMBIGUOUS_OPERANDS:
            raise PatternError(
                "limit",
                f"over {MAX_AMBIGUOUS_OPERANDS} of these options may or may not take a value",
                "write them as `--option=value`, or describe the program in a catalogue file",
            )

    @cached_property
    def literals(self) -> tuple[tuple[str, ...], ...]:
        """The words to match as they stand. After those of an ask or a deny, more may follow."""
        spelled = (instance.spellings[0] for instance in self.instances)
        more = (WILD,) if self.generous and self.words[-1] != WILD else ()
        return tuple(dict.fromkeys(words + more for words in spelled))

    @cached_property
    def all_spellings(self) -> frozenset[tuple[str, ...]]:
        """Each way in which the catalogue spells its words."""
        return frozenset(words for instance in self.instances for words in instance.spellings)

    @cached_property
    def normal_forms(self) -> tuple[NormalForm, ...]:
        """What a generous pattern demands of a command; any one of these will do."""
        instances = self.instances + self.variants if self.generous else ()
        return tuple(
            dict.fromkeys(form for instance in instances for form in _normal_forms(instance))
        )

    @property
    def dressing(self) -> tuple[str, ...]:
        """The dressing that the pattern spells, which therefore does not defeat it."""
        return self.instances[0].dressing

    @property
    def names_program(self) -> bool:
        """Whether the program has no wildcard. Only such a pattern matches shell plumbing."""
        return WILD not in self.instances[0].programs[0]

    def matches(self, command: Command) -> bool:
        """Tell whether the pattern, in its own reading, matches a command."""
        if command.plumbing and not self.names_program:
            return False
        if any(form.matches(command) for form in self.normal_forms):
            return True
        if not self.generous and not all(map(self._spells_dressing, command.dressing)):
            return False
        return any(
            _spells(literal, words) for literal in self.literals for words in command.spellings
        )

    def _spells_dressing(self, item: str) -> bool:
        return any(glob.matches(spelled, item) for spelled in self.dressing)

    def contains(self, other: "CommandPattern") -> bool:
        """Tell whether this, in its own reading, matches all that the other spells out."""
        # Instances with one spelling are views of one command, as with `docker container rm`.
        matched = {instance.spellings[0] for instance in other.instances if self.matches(instance)}
        return all(instance.spellings[0] in matched for instance in other.instances)

    def __str__(self) -> str:
        return " ".join(glob.show(word) or '""' for word in self.words)


def _normal_forms(instance: Command) -> Iterator[NormalForm]:
    """Yield one form for each way to settle the operands that may be an option's value."""
    program = instance.programs[0]
    path = next((name for name in instance.programs if "/" in name), None)
    if path and program.startswith(WILD):  # `./scripts/*` is not every program
        program = path if path.startswith("~/") else WILD + path.removeprefix(".")
    options = [
        option.names[0] if option.value in (None, WILD) else f"{option.names[0]}={option.value}"
        for option in instance.options
        if not option.guessed
    ]
    choices = [
        (False, True) if operand.after and operand.text != WILD else (False,)
        for operand in instance.operands
    ]
    for is_value in itertools.product(*choices):
        settled = list(zip(instance.operands, is_value, strict=True))
        values = [f"{after}={text}" for (text, after), value in settled if value]
        operands = tuple(text for (text, _), value in settled if not value)
        yield NormalForm(program, operands, tuple(dict.fromkeys(options + values)))


def _has_option(option: str, present: Sequence[str]) -> bool:
    with_any_value = f"{option}={WILD}"
    return any(glob.matches(with_any_value, text) or glob.matches(option, text) for text in present)


def _ends(globs: Sequence[str], words: Sequence[Operand]) -> set[int]:
    """Return after how many words a match of the globs, from the first word on, can end."""
    ends = {0}
    for pattern in globs:
        if pattern == WILD:
            ends = set(range(min(ends), len(words) + 1))
            continue
        for at, word in enumerate(words):
            if at in ends and word.skippable:
                ends.add(at + 1)
        ends = {at + 1 for at in ends if at < len(words) and glob.matches(pattern, words[at].text)}
        if not ends:
            break
    return ends


def _spells(literal: tuple[str, ...], words: tuple[str, ...]) -> bool:
    if is_bare_program(literal[0]) and ("/" in words[0] or not glob.matches(literal[0], words[0])):
        return False
    for spelled, word in zip(literal, words, strict=False):
        if WILD in spelled:
            break
        if spelled != word:  # as most do, and it is told without following every way to match
            return False
    return len(words) in _ends(literal, [Operand(word) for word in words])


def is_bare_program(word: str) -> bool:
    """Tell whether a first word names a program with no folder, which no path then matches."""
    return word not in (WILD, ONE_WORD) and "/" not in word and "=" not in word
