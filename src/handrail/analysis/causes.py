"""A path or a host as the effect of a command whose rule names its class.

`delete path ./docs/** ask` adds nothing to the default, until `command rm * allow` sets that aside.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from msgspec import structs

from handrail.analysis.cells import Cell, Example, site_at
from handrail.analysis.clauses import Clause, clauses_in, with_pattern
from handrail.analysis.rulebook import Rulebook
from handrail.effects.environment import Environment
from handrail.effects.requests import effects_of
from handrail.model.effects import UNKNOWN
from handrail.model.request import Request
from handrail.model.vocabulary import CLASSES, PATH_SUBJECTS, Decision, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD
from handrail.semantics.traits import traits_of
from handrail.subjects.command.overlap import covers
from handrail.subjects.command.samples import shell_line
from handrail.subjects.samples import fill

_KINDS = (*PATH_SUBJECTS, Subject.NETWORK)
_TRIED = 4

_CommandRule = Clause[CommandPattern]


class CausingCommands:
    """Finds the commands through which a cell may fare differently than it does alone."""

    def __init__(self, books: Sequence[Rulebook]) -> None:
        self._books = books
        ruled = (str(rule.pattern) for book in books for rule in clauses_in(book.settings))
        asking = (name for name, about in CLASSES.items() if about.default is not Decision.ALLOW)
        self._restricted = frozenset({*ruled, *asking})
        self._over = cache(self._covering)
        self._able = cache(self._find)

    def of(self, cell: Cell) -> Iterator[Cell]:
        """Yield the cell again for each kind of command rule that names one of its classes."""
        kind, classes = cell.traits.kind, cell.traits.classes & self._restricted
        if kind in _KINDS and classes and not cell.speculative:
            yield from (self._caused(cell, rules[:_TRIED]) for rules in self._able(kind, classes))

    @cached_property
    def _commands(self) -> list[_CommandRule]:
        clauses = {clause for book in self._books for clause in book.clauses}
        return sorted(with_pattern(clauses, CommandPattern))

    def _covering(self, rule: _CommandRule) -> tuple[Clause, ...]:
        """Return the rules that match wherever this one does."""
        return tuple(other for other in self._commands if covers(other.pattern, rule.pattern))

    def _find(self, kind: Subject, classes: frozenset[str]) -> list[list[_CommandRule]]:
        """Return the rules that can cause such an effect, grouped by what they do for it."""
        groups = defaultdict(list)
        for rule in self._commands:
            named = tuple(rule in b and b.named_classes(rule, None) & classes for b in self._books)
            if any(named) and self._has_effect(rule, kind):
                others = frozenset(self._over(rule)) - {rule}
                groups[rule.force, named, others].append(rule)
        return [
            sorted(rules, key=lambda rule: WILD not in rule.pattern.words)
            for rules in groups.values()
        ]

    def _has_effect(self, rule: _CommandRule, kind: Subject) -> bool:
        request = _through(rule, "https://x.example/" if kind is Subject.NETWORK else "./x")
        effects = effects_of(request, Environment(), self._books[-1].policy.catalogue)
        return any(traits_of(effect, site_at(None)).kind is kind for effect in effects)

    def _caused(self, cell: Cell, rules: list[_CommandRule]) -> Cell:
        kind = cell.traits.kind

        def examples() -> Iterator[Example]:
            for example in cell.examples():
                text = getattr(example.request, kind) or UNKNOWN
                asked = example.request
                for rule in rules:
                    through = replace(
                        _through(rule, text), stage=asked.stage, session=asked.session
                    )
                    yield example._replace(request=through)
                    if kind in PATH_SUBJECTS and UNKNOWN not in text:
                        yield example._replace(
                            request=replace(through, command=_through(rule, "x").command, cwd=text)
                        )

        return structs.replace(cell, cause=self._over(rules[0]), examples=examples)


def _through(rule: _CommandRule, argument: str) -> Request:
    words = [argument if word == WILD else fill(word) for word in rule.pattern.words]
    if rule.pattern.generous and WILD not in rule.pattern.words:
        words.append(argument)
    return Request(command=shell_line(words))
