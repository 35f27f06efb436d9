"""A command's words, sorted into subcommand, options and operands."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from handrail.effects.catalogue.entries import SCRIPT_ROLES, OptionSpec, ProgramEntry, Shape
from handrail.model.effects import UNKNOWN, Operand, Option

_T = TypeVar("_T")


class ParsedOption(NamedTuple):
    """A catalogued option, as the command gives it."""

    spec: OptionSpec
    values: tuple[str, ...]
    place: int
    """Which word it ends in."""
    ambiguous: bool = False
    """It may be the value of the option before it, so it makes nothing milder."""


class OptionWords(NamedTuple):
    """The words of one catalogued option, or of one cluster of them."""

    places: range
    specs: tuple[OptionSpec, ...]


class Rest(NamedTuple):
    """Where another program's words begin."""

    place: int
    operands: int
    """How many come before it."""
    options: int


class OwnWords(NamedTuple):
    """How many of the operands and options are the program's own."""

    operands: int
    options: int


@dataclass(slots=True)
class Parsed:
    """One reading of a command's words."""

    words: tuple[str, ...]
    entry: ProgramEntry
    shape: Shape
    options: list[Option] = field(default_factory=list)
    operands: list[Operand] = field(default_factory=list)
    given: list[ParsedOption] = field(default_factory=list)
    by_name: dict[str, list[ParsedOption]] = field(default_factory=dict)
    arguments: list[str] = field(default_factory=list)
    """The operands after the subcommand."""
    places: list[int] = field(default_factory=list)
    """Which word each argument is."""
    start: int = 1
    """The first word after the subcommand."""
    dashes: int | None = None
    """How many arguments come before `--`."""
    certain: list[OptionWords] = field(default_factory=list)
    """The options whose words can be read in only one way."""
    ambiguous: list[int] = field(default_factory=list)
    """The places of the words that may be the value of an option that the catalogue lacks."""
    unlisted_values: list[str] = field(default_factory=list)
    unknown_options: list[str] = field(default_factory=list)
    """The options, by name, of which the catalogue cannot say what they do."""
    open: bool = False
    """An unknown word may be an option."""
    guessed: bool = False
    """An ambiguous word was taken for a value, which is no ground for assuming an operand."""
    rest: Rest | None = None
    own: OwnWords | None = None
    """Set when the later words are another program's."""
    negated: tuple[str, ...] | None = None
    is_pattern: bool = False

    def add(self, given: ParsedOption) -> None:
        """Record a catalogued option under each of its names."""
        self.given.append(given)
        for name in given.spec.names:
            self.by_name.setdefault(name, []).append(given)

    @property
    def script(self) -> tuple[str, ...]:
        """Return the file that an interpreter is to run, and the words after it."""
        named = self.arguments[:1] not in ([], ["-"], [""])
        runs = named and not SCRIPT_ROLES.isdisjoint(self.shape.first[:1])
        return self.words[self.places[0] :] if runs else ()

    @property
    def only_asks_for_help(self) -> bool:
        """Tell whether the only word after the subcommand asks for the help or the version."""
        if self.arguments or len(self.options) != 1 or len(self.words) != self.start + 1:
            return False
        names, value, _ = self.options[0]
        asks = "--help" in names or (names == ("-h",) and "-h" not in self.entry.options)
        return value is None and (asks or ("--version" in names and self.start == 1))

    def is_gap(self, word: str) -> bool:
        """Tell whether a word is a rule's lone `*`, which stands for any number of words."""
        return self.is_pattern and word == UNKNOWN

    def has(self, *names: str) -> bool:
        """Tell whether any of the options is given."""
        return not self.by_name.keys().isdisjoint(names)

    def occurrences(self, *names: str) -> list[ParsedOption]:
        """List each time that one of the options is given, in order."""
        found = [given for name in names for given in self.by_name.get(name, ())]
        return sorted(found, key=lambda given: given.place)

    def surely(self, *names: str) -> bool:
        """Tell whether one of the options is certainly in force, as a milder one must be."""
        return any(self.stands(given) for name in names for given in self.by_name.get(name, ()))

    def stands(self, given: ParsedOption) -> bool:
        """Tell whether an option is neither ambiguous, nor set to false, nor undone by `--no-`."""
        if self.negated is None:
            self.negated = tuple({"--" + word[5:] for word in self.words if word[:5] == "--no-"})
        return not (
            given.ambiguous
            or (not given.spec.values and given.values[:1] in (("false",), ("0",), ("none",)))
            or any(name.startswith(self.negated) for name in given.spec.names)
        )

    def values(self, *names: str) -> list[str]:
        """List the values of the options, in order."""
        return [value for given in self.occurrences(*names) for value in given.values]

    def value(self, *names: str) -> str | None:
        """Return the last value of the options."""
        return next(reversed(self.values(*names)), None)

    def number(self, *names: str, default: _T, digits: int = 8) -> int | _T:
        """Return the last value of the options, if it is a number of at most so many digits."""
        text = self.value(*names) or ""
        return int(text) if text.isascii() and text.isdecimal() and len(text) <= digits else default
