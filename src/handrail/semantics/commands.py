"""Which commands a pattern matches: an allow literally, an ask or a deny generously.

A pattern comes with the catalogue's description of its own words, here called `spelled`.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from handrail.model.effects import UNKNOWN, Command, Operand
from handrail.patterns.commands import CommandPattern
from handrail.semantics.globs import ONE, STAR, each_fits_some, fit_all, fits

Words = tuple[str, ...]

_TILDE = re.compile(r"^(-[^=]*=|\w+=|)~(?=/|$)")
"""A `~` that stands for home: it starts a word, or the value of an option or a variable."""


def matches(pattern: CommandPattern, command: Command, home: str, *, generous: bool) -> bool:
    """Return whether the pattern matches the command, in the literal or the generous reading."""
    for spelled in pattern.instances:
        if command.plumbing and STAR in spelled.programs[0]:
            return False
        words = (*spelled.spellings[0], STAR) if generous else spelled.spellings[0]
        tolerated = each_fits_some(spelled.dressing, command.dressing)
        if (generous or tolerated) and _literally(words, command, home):
            return True
    return generous and any(
        _generously(spelled, command, home, potential=False)
        for spelled in pattern.instances + pattern.variants
    )


def could_match(pattern: CommandPattern, command: Command, home: str) -> bool:
    """Return whether some values of the command's unknown words would make the pattern match."""
    return any(
        _generously(spelled, command, home, potential=True)
        for spelled in pattern.instances + pattern.variants
        if not (command.plumbing and STAR in spelled.programs[0])
    )


def has_unknown_word(command: Command) -> bool:
    """Return whether a word of the command is only known at run time."""
    return any(UNKNOWN in word for word in command.spellings[0])


def with_program_of(pattern: CommandPattern, command: Command) -> Command:
    """Return the command, with the pattern's programs if its own is unknown and could be those."""
    if UNKNOWN not in (own := command.programs[0]):
        return command
    names = (spelled.programs[0] for spelled in pattern.instances)
    return replace(command, programs=(own, *(n for n in names if _agrees(n, own, potential=True))))


def shares_program(pattern: CommandPattern, command: Command) -> bool:
    """Return whether the pattern names the command's program, or has a wildcard there."""
    names = (spelled.programs[0] for spelled in pattern.instances + pattern.variants)
    return any(STAR in name or name in command.programs for name in names)


def contains(wide: CommandPattern, narrow: CommandPattern, *, generous: bool) -> bool:
    """Return whether the first pattern matches all that the second spells out, wherever home is."""
    # Instances with one spelling are views of one command, as with `docker container rm`.
    matched = {
        spelled.spellings[0]
        for spelled in narrow.instances
        if matches(wide, spelled, "~", generous=generous)
    }
    return all(spelled.spellings[0] in matched for spelled in narrow.instances)


def spells_options(pattern: CommandPattern, unknown_options: Words) -> bool:
    """Return whether the pattern lists each of these options, which the catalogue lacks."""
    return any(
        each_fits_some([glob for glob in spelled.unknown_options if glob != STAR], unknown_options)
        for spelled in pattern.instances
    )


@lru_cache(1 << 14)
def with_home(words: Words, home: str) -> Words:
    """Return the words with each `~` that stands for home expanded."""
    return tuple(
        _TILDE.sub(lambda found: found[1] + home, word) if "~" in word else word for word in words
    )


def _literally(words: Words, command: Command, home: str) -> bool:
    words = with_home(words, home)
    for spelling in command.spellings:
        if fit_all(words, with_home(spelling, home), STAR):
            bare = words[0] not in (STAR, ONE) and "/" not in words[0] and "=" not in words[0]
            if not (bare and "/" in spelling[0]):
                return True
    return False


def _generously(spelled: Command, command: Command, home: str, *, potential: bool) -> bool:
    program, path = spelled.programs[0], spelled.programs[-1]
    if program[:1] == STAR and "/" in path:  # `./scripts/*` is not every program
        program = home + path[1:] if path[:2] == "~/" else STAR + path.removeprefix(".")
    for name in command.programs:
        for operands, options in _demands(spelled, home) if fits(program, name) else ():
            called = _opens(
                (program, *operands), (Operand(name), *command.operands), home, potential
            )
            if called and all(has_option(command, o, home, potential=potential) for o in options):
                return True
    return False


def _demands(spelled: Command, home: str) -> Iterator[tuple[Words, Words]]:
    """Yield the operands and options for each way to settle the ambiguous operands."""
    sure = [(option.names[0], option.value) for option in spelled.options if not option.guessed]
    ways = [
        (None, after) if after and text != STAR else (None,) for text, after in spelled.operands
    ]
    for owners in itertools.product(*ways):
        settled = list(zip(owners, (text for text, _ in spelled.operands), strict=True))
        given = sure + [(owner, text) for owner, text in settled if owner]
        operands = tuple(text for owner, text in settled if not owner)
        options = tuple(name if text in (None, STAR) else f"{name}={text}" for name, text in given)
        yield with_home(operands, home), with_home(options, home)


def _opens(wanted: Words, operands: Sequence[Operand], home: str, potential: bool) -> bool:
    """Return whether the operands begin so, skipping any that may be an option's value."""
    if not wanted:
        return True
    if wanted[0] == STAR:
        ends = range(len(operands) + 1)
        return any(_opens(wanted[1:], operands[end:], home, potential) for end in ends)
    if not operands:
        return False
    (text,), rest = with_home((operands[0].text,), home), operands[1:]
    if potential and text == UNKNOWN:
        return True
    if _agrees(wanted[0], text, potential) and _opens(wanted[1:], rest, home, potential):
        return True
    return operands[0].skippable and _opens(wanted, rest, home, potential)


def has_option(command: Command, option: str, home: str, *, potential: bool) -> bool:
    """Return whether the command has the option or, if `potential`, could have it."""
    sure = [(name, given.value) for given in command.options for name in given.names]
    ambiguous = [(after, text) for text, after in command.operands if after]
    present = tuple(name if text is None else f"{name}={text}" for name, text in sure + ambiguous)
    return any(
        _agrees(option, text, potential) or fits(f"{option}={STAR}", text)
        for text in with_home(present, home)
    )


def _agrees(glob: str, word: str, potential: bool) -> bool:
    if not potential or UNKNOWN not in word:
        return fits(glob, word)
    known, wanted = word.partition(UNKNOWN)[0], glob.partition(STAR)[0]
    if glob.endswith(ONE):
        return glob.removesuffix(ONE).startswith(known) or fits(glob, known)
    return wanted.startswith(known) or (STAR in glob and known.startswith(wanted))
