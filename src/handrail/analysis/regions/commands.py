"""Regions of commands. One is the forms that meet in it, since no pattern could spell it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from handrail.analysis.cells import Cell, Example
from handrail.analysis.clauses import Clause, has_pattern
from handrail.analysis.regions.command_forms import (
    PLUMBING,
    SPAWN,
    CommandClause,
    CommandForm,
    FormTable,
    command_traits,
)
from handrail.analysis.regions.domain import Domain, Region, RuleIndex
from handrail.analysis.rulebook import Rulebook
from handrail.model.request import Request
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD
from handrail.patterns.unify import Parts
from handrail.semantics.traits import Traits
from handrail.subjects.command.calls import pattern_call
from handrail.subjects.command.overlap import is_contrived, may_overlap
from handrail.subjects.command.samples import fewest_words, shell_line, witnesses
from handrail.subjects.samples import FILLER

_CONTRIVED_PER_KIND = 2
_OF_PATHS = frozenset({"file_delete", "write_outside_worktree", "secret_access"})


class CommandDomain(Domain[CommandPattern]):
    """All commands, as the catalogue of the last policy reads them."""

    def __init__(self, index: RuleIndex[CommandPattern], books: Sequence[Rulebook]) -> None:
        self.index, self.books, self.forms = index, books, FormTable(index, books)
        self._generous: dict[str, list[CommandClause]] = defaultdict(list)
        for clause in index.clauses:
            for form in clause.pattern.normal_forms[:1]:
                self._generous[WILD if WILD in form.program else form.program].append(clause)

    def regions(self, clause: Clause) -> list[Region]:
        forms = self.forms[clause] if has_pattern(clause, CommandPattern) else []
        return [CommandRegion(self, (form,)) for form in forms]

    def unknowns(self, clause: Clause) -> Iterator[Cell]:
        if not has_pattern(clause, CommandPattern):
            return
        spelled = fewest_words(clause.pattern.words)
        if not clause.pattern.names_program:
            spelled = (FILLER, *spelled)
        for length in range(len(spelled), 0, -1):
            if pattern_call(spelled[:length]).words:
                yield self._unknown((*spelled[:length], WILD))

    def restrictions_of(self, programs: Iterable[str]) -> list[CommandClause]:
        """Return the asks and denies for a program with these names, and those for any program."""
        return [clause for name in (*programs, WILD) for clause in self._generous.get(name, ())]

    def _unknown(self, words: Parts) -> Cell:
        pattern = self.forms.pattern(words, generous=False)
        command = pattern.instances[0]
        near = self.index.possible_containers(pattern)
        matched = tuple(clause for clause in near if clause.pattern.matches(command))
        rivals = tuple(
            clause
            for clause in self.restrictions_of(command.programs)
            if clause not in matched and may_overlap(pattern, clause.pattern, self.forms.catalogue)
        )
        possible = self.forms.catalogue.possible_classes(pattern_call(words))
        traits = command_traits(command)._replace(unknown=True, possible_classes=possible)
        examples = [Example(Request(command=shell_line(words)))]
        return Cell(traits, matched, examples.copy, candidates=rivals, minor=True, speculative=True)


@dataclass(frozen=True)
class CommandRegion(Region):
    """The commands that match all of some forms. The first is that of the rule under study."""

    domain: CommandDomain
    forms: tuple[CommandForm, ...]

    def intersect(self, clause: Clause) -> list[Region]:
        if not has_pattern(clause, CommandPattern):
            return []
        # Working out a rule's forms is slow, and a later word must name any program that it runs.
        programs = self.forms[0].pattern.instances[0].programs
        later = " ".join(clause.pattern.words[1:])
        may_launch = WILD in programs[0] or any(program in later for program in programs)
        if not may_launch and not self._may_overlap(clause.pattern):
            return []
        fitting = (form for form in self.domain.forms[clause] if self._may_overlap(form.pattern))
        return [CommandRegion(self.domain, (*self.forms, form)) for form in fitting]

    def neighbours(self) -> Iterator[Clause]:
        """Yield only a few of each kind of the asks and denies that meet by a contrived command."""
        counts: Counter[object] = Counter()
        for clause in filter(self.intersect, self.domain.index.clauses):
            if is_contrived(self.forms[0].pattern, clause.pattern):
                sides = tuple(clause in book for book in self.domain.books)
                containers = self.domain.forms[clause][0].containers - {clause}
                kind = clause.force, sides, containers
                counts[kind] += 1
                if counts[kind] > _CONTRIVED_PER_KIND:
                    continue
            yield clause

    def restrictions(self) -> Iterable[Clause]:
        programs = self.forms[0].pattern.instances[0].programs
        if WILD in "".join(programs):
            return self.domain.index.clauses
        return self.domain.restrictions_of(programs)

    def cells(self) -> Iterator[Cell]:
        matched = tuple(sorted({clause for form in self.forms for clause in form.containers}))
        # Where a command can be contrived to match such patterns, `witnesses` contrives one.
        contrived = any(is_contrived(*pair) for pair in itertools.combinations(self._patterns, 2))
        minor = contrived or any(form.runner for form in self.forms)
        base = Cell(PLUMBING, matched, self._examples, minor=minor, speculative=contrived)
        for least in self.forms[0].traits:
            if not least.neutral:
                first, *others = self._possible_traits(least, matched)
                yield replace(base, traits=first)
                yield from (replace(base, traits=traits, minor=True) for traits in others)
            elif all(pattern.names_program for pattern in self._patterns):
                by_name = tuple(clause for clause in matched if clause.pattern.names_program)
                yield replace(base, matched=by_name)

    @property
    def _patterns(self) -> list[CommandPattern]:
        return [form.pattern for form in self.forms]

    def _may_overlap(self, pattern: CommandPattern) -> bool:
        return all(may_overlap(form.pattern, pattern, form.catalogue) for form in self.forms)

    def _named_by(self, clauses: Iterable[Clause]) -> set[str]:
        return {name for clause in clauses for name in self.domain.forms.named_classes(clause)}

    def _possible_traits(self, least: Traits, matched: Iterable[Clause]) -> list[Traits]:
        """Add all, each and none of the named classes, which an option like `--dry-run` drops."""
        sure = least.classes | SPAWN
        for form in self.forms[1:]:
            if self._named_by([form.clause]) - SPAWN:
                sure |= form.traits[0].classes
        named = self._named_by([*matched, *(form.clause for form in self.forms)])
        extras = [named, *({name} for name in sorted(named)), set()]
        spelled = (
            name for form in self.forms for name in form.pattern.instances[0].unknown_options
        )
        options = tuple(name for name in spelled if name != WILD)
        return [
            least._replace(classes=classes, unknown_options=options)
            for classes in dict.fromkeys(sure | extra for extra in extras)
        ]

    def _examples(self) -> Iterator[Example]:
        first = self.forms[0]
        named = self._named_by(form.clause for form in self.forms)
        needs_path = bool((named & _OF_PATHS) - set(first.pattern.instances[0].classes))
        runner = max((form.runner for form in self.forms), key=len)
        for words in witnesses(self._patterns, first.catalogue, arguments_first=needs_path):
            yield Example(Request(command=shell_line((*runner, *words))))
