"""Which commands a pattern matches: an allow literally, an ask or a deny generously.

A pattern comes with the catalogue's description of its own words, here called `spelled`.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from handrail.analysis.reference.globs import STAR, fit_all, fits
from handrail.model.effects import UNKNOWN, Command, Operand
from handrail.patterns.commands import CommandPattern

Words = tuple[str, ...]

_TILDE = re.compile(r"(^|=)~(?=/|$)")


def matches(pattern: CommandPattern, command: Command, home: str, *, generous: bool) -> bool:
    for spelled in pattern.instances:
        if command.plumbing and STAR in spelled.programs[0]:
            return False
        words = (*spelled.spellings[0], STAR) if generous else spelled.spellings[0]
        tolerated = all(any(fits(d, item) for d in spelled.dressing) for item in command.dressing)
        if (generous or tolerated) and _literally(words, command, home):
            return True
    return generous and any(
        _generously(spelled, command, home, hopeful=False)
        for spelled in pattern.instances + pattern.variants
    )


def could_match(pattern: CommandPattern, command: Command, home: str) -> bool:
    """Whether it would match generously, for some values of the command's unknown words."""
    return any(
        _generously(spelled, command, home, hopeful=True)
        for spelled in pattern.instances + pattern.variants
        if not (command.plumbing and STAR in spelled.programs[0])
    )


def shares_program(pattern: CommandPattern, command: Command) -> bool:
    """Whether it names the command's program, or has a wildcard there."""
    names = (spelled.programs[0] for spelled in pattern.instances + pattern.variants)
    return any(STAR in name or name in command.programs for name in names)


def _literally(words: Words, command: Command, home: str) -> bool:
    words = _at_home(words, home)
    for spelling in command.spellings:
        if fit_all(words, _at_home(spelling, home), STAR):
            bare = words[0] != STAR and "/" not in words[0] and "=" not in words[0]
            if not (bare and "/" in spelling[0]):
                return True
    return False


def _generously(spelled: Command, command: Command, home: str, *, hopeful: bool) -> bool:
    program, path = spelled.programs[0], spelled.programs[-1]
    if program[:1] == STAR and "/" in path:  # `./scripts/*` is not every program
        program = home + path[1:] if path[:2] == "~/" else STAR + path.removeprefix(".")
    for name in command.programs:
        for operands, options in _demands(spelled, home) if fits(program, name) else ():
            called = _opens((program, *operands), (Operand(name), *command.operands), home, hopeful)
            if called and all(_has(command, option, home, hopeful) for option in options):
                return True
    return False


def _demands(spelled: Command, home: str) -> Iterator[tuple[Words, Words]]:
    """Operands and options, for each way to take the words that may be an option's value."""
    sure = [(each.names[0], each.value) for each in spelled.options if not each.guessed]
    ways = [
        (None, after) if after and text != STAR else (None,) for text, after in spelled.operands
    ]
    for owners in itertools.product(*ways):
        settled = list(zip(owners, (text for text, _ in spelled.operands), strict=True))
        given = sure + [(owner, text) for owner, text in settled if owner]
        operands = tuple(text for owner, text in settled if not owner)
        options = tuple(name if text in (None, STAR) else f"{name}={text}" for name, text in given)
        yield _at_home(operands, home), _at_home(options, home)


def _opens(wanted: Words, operands: Sequence[Operand], home: str, hopeful: bool) -> bool:
    """Whether the operands begin so, skipping any that may be an option's value."""
    if not wanted:
        return True
    if wanted[0] == STAR:
        ends = range(len(operands) + 1)
        return any(_opens(wanted[1:], operands[end:], home, hopeful) for end in ends)
    if not operands:
        return False
    (text,), rest = _at_home((operands[0].text,), home), operands[1:]
    if hopeful and text == UNKNOWN:
        return True
    if _agrees(wanted[0], text, hopeful) and _opens(wanted[1:], rest, home, hopeful):
        return True
    return operands[0].skippable and _opens(wanted, rest, home, hopeful)


def _has(command: Command, option: str, home: str, hopeful: bool) -> bool:
    sure = [(name, each.value) for each in command.options for name in each.names]
    doubtful = [(after, text) for text, after in command.operands if after]
    present = tuple(name if value is None else f"{name}={value}" for name, value in sure + doubtful)
    return any(
        _agrees(option, text, hopeful) or fits(f"{option}={STAR}", text)
        for text in _at_home(present, home)
    )


def _agrees(glob: str, word: str, hopeful: bool) -> bool:
    if not hopeful or UNKNOWN not in word:
        return fits(glob, word)
    known, wanted = word.partition(UNKNOWN)[0], glob.partition(STAR)[0]
    return wanted.startswith(known) or (STAR in glob and known.startswith(wanted))


@lru_cache(1 << 14)
def _at_home(words: Words, home: str) -> Words:
    return tuple(_TILDE.sub(lambda found: found[1] + home, word) for word in words)
