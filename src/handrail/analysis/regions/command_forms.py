"""The ways in which a command rule matches: by its own words, or through a runner."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from handrail.analysis.cells import site_at
from handrail.analysis.clauses import Clause
from handrail.analysis.regions.domain import RuleIndex
from handrail.analysis.rulebook import Rulebook
from handrail.effects.catalogue import Catalogue
from handrail.effects.environment import Environment
from handrail.effects.requests import effects_of
from handrail.model.effects import Command
from handrail.model.request import Request
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD
from handrail.patterns.unify import Parts
from handrail.semantics.traits import Traits, implied_classes, traits_of
from handrail.subjects.command.calls import pattern_call
from handrail.subjects.command.overlap import covers
from handrail.subjects.command.samples import fewest_words, shell_line, witnesses

CommandClause = Clause[CommandPattern]

SPAWN = implied_classes(Subject.COMMAND)
PLUMBING = Traits(Subject.COMMAND, neutral=True)
_EMPTY = Environment()


class CommandForm(Struct, frozen=True, eq=False, dict=True):
    """A rule's own pattern, or the part of it that comes after a runner such as `uv run`."""

    clause: CommandClause
    pattern: CommandPattern
    runner: Parts
    containers: frozenset[CommandClause]
    """The rules that match wherever this does."""
    catalogue: Catalogue

    @cached_property
    def traits(self) -> list[Traits]:
        """The least that the form's commands have: as programs, and then as plumbing."""
        seen = list(map(command_traits, self._samples()))
        programs = [traits for traits in seen if not traits.neutral]
        plumbing = [PLUMBING] if PLUMBING in seen else []
        if programs:
            least = frozenset.intersection(*(traits.classes for traits in programs))
            protected = all(traits.protected for traits in programs)
            return [Traits(Subject.COMMAND, least | SPAWN, protected=protected), *plumbing]
        if plumbing and not self.pattern.generous:  # a generous `cd` also matches `./cd`
            return plumbing
        return [Traits(Subject.COMMAND, SPAWN), *plumbing]

    @property
    def _may_be_plumbing(self) -> bool:
        if self.pattern.instances[0].classes:
            return False
        words = pattern_call(self.pattern.words).words
        return not self.pattern.names_program or self.catalogue.may_be_plumbing(words)

    def _samples(self) -> Iterator[Command]:
        """Yield commands of the form. Running one costs far more than describing it."""
        as_described: set[tuple[Traits, ...]] = set()
        for words in witnesses([self.pattern], self.catalogue):
            described = self.catalogue.describe(pattern_call(words))
            expected = tuple(map(command_traits, described))
            if expected in as_described:
                continue
            effects = effects_of(Request(command=shell_line(words)), _EMPTY, self.catalogue)
            if command := next((found for found in effects if isinstance(found, Command)), None):
                if command.classes and set(command.classes) <= set(described[0].classes):
                    as_described.add(expected)
                # A host may carry `network_egress` in the command's place, with rules of its own.
                classes = tuple(name for name in command.classes if name != "network_egress")
                yield replace(command, classes=classes)
                if not (classes or command.protected or self._may_be_plumbing):
                    return  # as with `git push --dry-run`: no other sample could have less


class FormTable(dict[CommandClause, list[CommandForm]]):
    """The forms of each rule, with its own pattern first. They are worked out on first use."""

    def __init__(self, index: RuleIndex[CommandPattern], books: Sequence[Rulebook]) -> None:
        self._index, self._books = index, books
        self.catalogue = books[-1].policy.catalogue

    def __missing__(self, clause: CommandClause) -> list[CommandForm]:
        containers = self._containers(clause.pattern) | {clause}
        own = CommandForm(clause, clause.pattern, (), containers, self.catalogue)
        inner = (self._inner_form(own, program) for program in sorted(self._launched(clause)))
        return self.setdefault(clause, [own, *inner])

    def pattern(self, words: Parts, *, generous: bool) -> CommandPattern:
        """Return the pattern that has these words, with no variants."""
        return CommandPattern(words, self.catalogue.describe(pattern_call(words)), generous)

    def named_classes(self, clause: Clause) -> frozenset[str]:
        """Return the classes that a rule names in any of the policies."""
        books = (book for book in self._books if clause in book)
        return frozenset(name for book in books for name in book.naming(clause).classes)

    def _launched(self, clause: Clause) -> set[str]:
        if clause.decision is Decision.DENY:
            return set()
        books = (book for book in self._books if clause in book)
        return {program for book in books for program in book.naming(clause).runs}

    def _inner_form(self, own: CommandForm, program: str) -> CommandForm:
        words = own.pattern.words
        starts = (at for at, word in enumerate(words) if at and posixpath.basename(word) == program)
        start = next(starts, len(words))
        inner = self.pattern(words[start:] or (program, WILD), generous=own.pattern.generous)
        launching = {clause for clause in own.containers if program in self._launched(clause)}
        containers = self._containers(inner) | launching
        return replace(
            own, pattern=inner, runner=fewest_words(words[:start]), containers=containers
        )

    def _containers(self, pattern: CommandPattern) -> frozenset[CommandClause]:
        near = self._index.possible_containers(pattern)
        return frozenset(clause for clause in near if covers(clause.pattern, pattern))


def command_traits(command: Command) -> Traits:
    """Return what is true of a command whatever the rules say."""
    if command.plumbing:
        return PLUMBING
    return traits_of(command, site_at(None))._replace(approvable=True)
