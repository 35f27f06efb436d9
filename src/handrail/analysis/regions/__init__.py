"""Cutting up what a rule matches into the cells that other rules tell apart.

The full partition is exponential, and most of it says nothing new. Where two policies differ, one
rule is strict on one side, one is loose on the other, and one of the two has changed. Any other
strict rule in the way must have an exception. So it is enough to meet a changed rule with one more,
and then with the exceptions to whatever still stands.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from handrail.analysis.cells import Cell
from handrail.analysis.clauses import Clause, Provisions, with_pattern
from handrail.analysis.regions.commands import CommandDomain
from handrail.analysis.regions.domain import Domain, Region, RuleIndex
from handrail.analysis.regions.neighbours import Neighbours
from handrail.analysis.regions.paths import PathDomain
from handrail.analysis.regions.simple import SimpleDomain
from handrail.analysis.rulebook import Rulebook
from handrail.model.roots import ANYWHERE, OUTSIDE, WORKSPACE, Roots
from handrail.model.vocabulary import Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.paths import PathPattern
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics.match import subjects_of
from handrail.subjects import kind_of
from handrail.subjects.command import CommandSet
from handrail.subjects.path import PathSet

BUDGET = 600_000
"""The limit is in steps, not seconds, so that every machine gives the same answer."""
_STEPS_PER_CELL = 8
_SCANNED_PER_STEP = 8


class Partitioner:
    """The search for cells that the clauses of some policies tell apart, on one budget."""

    def __init__(self, provisions: Provisions, books: Sequence[Rulebook], layouts: Sequence[Roots]):
        self._provisions, self._books, self._layouts = provisions, books, layouts
        self._domains: dict[Subject, list[Domain]] = {}
        self._steps_left = BUDGET

    def domains(self, subject: Subject) -> list[Domain]:
        """Return a subject's domain, or one for each layout that the rules can tell apart."""
        if subject not in self._domains:
            self._domains[subject] = self._make_domains(subject)
        return self._domains[subject]

    def alone(self, seed: Clause) -> Iterator[Cell]:
        """Yield the clause's most general cells."""
        for at, domain in enumerate(self._domains_of(seed)):
            for region in domain.regions(seed):
                yield from _demoted(region.cells()) if at else region.cells()

    def among_others(
        self, seed: Clause, books: Sequence[Rulebook], matters: Callable[[Cell], bool]
    ) -> Iterator[Cell]:
        """Yield the other cells in which these policies could differ over the clause.

        `matters` is asked about sketches: imagined cells, with no other rule in the way. Where no
        sketch shows anything of interest, no real cell would, and none is worked out.
        """
        for at, domain in enumerate(self._domains_of(seed)):
            for start in domain.regions(seed):
                self._spend(len(domain.index.clauses) // _SCANNED_PER_STEP)
                neighbours = Neighbours(seed, start, books)
                found = self._search(start, neighbours, matters)
                yield from _demoted(found) if at else found
            for cell in domain.unknowns(seed):
                self._spend(_STEPS_PER_CELL + len(cell.candidates))
                yield cell

    def _make_domains(self, subject: Subject) -> list[Domain]:
        judges, kind = subjects_of(subject), kind_of(subject)
        clauses = [clause for clause in self._provisions.clauses() if clause.subject in judges]
        if issubclass(kind, CommandSet):
            return [CommandDomain(RuleIndex(with_pattern(clauses, CommandPattern)), self._books)]
        if issubclass(kind, PathSet):
            index = RuleIndex(with_pattern(clauses, PathPattern))
            anchors = {clause.pattern.anchor for clause in index.clauses}
            portable = anchors <= {WORKSPACE, ANYWHERE, OUTSIDE}
            layouts = self._layouts[:1] if portable else self._layouts
            return [PathDomain(subject, index, roots) for roots in layouts]
        return [SimpleDomain(subject, kind, RuleIndex(clauses))]

    def _domains_of(self, seed: Clause) -> Iterator[Domain]:
        for subject in Subject:
            if seed.subject in subjects_of(subject):
                yield from self.domains(subject)

    def _search(
        self, start: Region, neighbours: Neighbours, matters: Callable[[Cell], bool]
    ) -> Iterator[Cell]:
        seen = {start}
        for partner in neighbours.partners:
            self._spend(_STEPS_PER_CELL)
            sketches = neighbours.sketches(partner)
            # A region, and the clauses that it is to meet: it has met all but the last.
            queue: deque[tuple[Region, tuple[Clause, ...]]] = deque([(start, (partner,))])
            while queue and any(map(matters, sketches)):
                region, core = queue.popleft()
                for part in region.intersect(core[-1]):
                    if part in seen:
                        continue
                    seen.add(part)
                    cells = list(part.cells())
                    self._spend(_STEPS_PER_CELL * len(cells))
                    yield from cells
                    looser = neighbours.loosening(core, cells)
                    queue += ((part, (*core, clause)) for clause in looser)

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise BudgetExceeded


def _demoted(cells: Iterable[Cell]) -> Iterator[Cell]:
    """Mark the cells of a later domain as minor, since they mostly repeat the first's."""
    return (replace(cell, minor=True) for cell in cells)
