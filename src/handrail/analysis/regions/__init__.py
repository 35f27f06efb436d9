"""Cutting up what a rule matches into the targets that other rules tell apart.

The full partition is exponential, and most of it says nothing new. Where two policies differ, one
rule is strict on one side, one is loose on the other, and one of the two has changed. Any other
strict rule in the way must have an exception. So it is enough to meet a changed rule with one more,
and then with the exceptions to whatever still stands.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from handrail.analysis.clauses import DECLARE, GUARD, Clause, Clauses, Rulebook
from handrail.analysis.layouts import Layout
from handrail.analysis.outcomes import narrower, voices
from handrail.analysis.regions.commands import Commands
from handrail.analysis.regions.domain import Domain, Shelf
from handrail.analysis.regions.names import Hosts, Tools
from handrail.analysis.regions.paths import Paths
from handrail.analysis.regions.unify import TooIntricate
from handrail.analysis.targets import Target
from handrail.model.vocabulary import PATH_SUBJECTS, Decision, Subject
from handrail.patterns.paths import ANYWHERE, OUTSIDE, WORKSPACE

JUDGED_BY: dict[Subject, tuple[str, ...]] = {
    Subject.READ: (Subject.READ,),
    Subject.WRITE: (Subject.WRITE, GUARD),
    Subject.DELETE: (Subject.DELETE, Subject.WRITE, GUARD),
    Subject.NETWORK: (Subject.NETWORK,),
    Subject.TOOL: (Subject.TOOL, DECLARE),
    Subject.COMMAND: (Subject.COMMAND,),
}
"""The subjects of the clauses that match each kind of effect."""

BUDGET = 1_000_000
"""In steps, not seconds, so that every machine gives the same answer."""
_STEPS_PER_TARGET = 8


class _Cell(NamedTuple):
    region: Any
    core: tuple[Clause, ...]
    """The clauses that were met to make it."""


class Atlas:
    def __init__(self, clauses: Clauses, books: Sequence[Rulebook], layouts: Sequence[Layout]):
        self._clauses, self._books, self._layouts = clauses, books, layouts
        self._domains: dict[Subject, list[Domain[Any]]] = {}
        self._steps_left = BUDGET

    def domains(self, kind: Subject) -> list[Domain[Any]]:
        """One, or one for each layout that the rules can tell apart."""
        if kind not in self._domains:
            shelf = Shelf([c for c in self._clauses.values() if c.subject in JUDGED_BY[kind]])
            if kind in PATH_SUBJECTS:
                anchors = {clause.pattern.anchor for clause in shelf.clauses}
                portable = anchors <= {WORKSPACE, ANYWHERE, OUTSIDE}
                layouts = self._layouts[:1] if portable else self._layouts
                self._domains[kind] = [Paths(kind, shelf, layout) for layout in layouts]
            elif kind is Subject.COMMAND:
                self._domains[kind] = [Commands(shelf, self._books)]
            else:
                self._domains[kind] = [Hosts(shelf) if kind is Subject.NETWORK else Tools(shelf)]
        return self._domains[kind]

    def alone(self, seed: Clause) -> Iterator[Target]:
        """The clause's most general targets."""
        for domain, repeats in self._domains_of(seed):
            for region in domain.regions(seed):
                yield from (_demoted(target, repeats) for target in domain.targets(region))

    def among_others(self, seed: Clause, books: Sequence[Rulebook]) -> Iterator[Target]:
        """The rest of those in which these policies could differ over the clause."""
        for domain, repeats in self._domains_of(seed):
            yield from (_demoted(target, repeats) for target in self._search(domain, seed, books))
            for target in domain.doubts(seed):
                self._spend(_STEPS_PER_TARGET + len(target.rivals))
                yield target

    def _domains_of(self, seed: Clause) -> Iterator[tuple[Domain[Any], bool]]:
        kinds = [kind for kind, subjects in JUDGED_BY.items() if seed.subject in subjects]
        domains = (domain for kind in kinds for domain in self.domains(kind))
        return ((domain, at > 0) for at, domain in enumerate(domains))

    def _search(
        self, domain: Domain[Any], seed: Clause, books: Sequence[Rulebook]
    ) -> Iterator[Target]:
        for start in domain.regions(seed):
            self._spend(len(domain.shelf.clauses) // 16)
            near = [each for each in domain.shelf.clauses if domain.meet(start, each)]
            queue, seen = deque([_Cell(start, (seed,))]), {start}
            while queue:
                cell = queue.popleft()
                targets = list(domain.targets(cell.region))
                self._spend(_STEPS_PER_TARGET * len(targets) + len(near) // 16)
                if cell.region is not start:
                    yield from targets
                for other in _worth_meeting(cell.core, targets, near, books):
                    self._spend(1)
                    for region in domain.meet(cell.region, other):
                        if region not in seen:
                            seen.add(region)
                            queue.append(_Cell(region, (*cell.core, other)))

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooIntricate


def _worth_meeting(
    core: tuple[Clause, ...], targets: list[Target], near: list[Clause], books: Sequence[Rulebook]
) -> list[Clause]:
    everywhere = set(core).union(c for c in near if all(c in t.matched for t in targets))
    others = [each for each in near if each not in everywhere]
    if len(core) == 1:
        return others
    standing = {
        (book, rule): target
        for target in targets
        for book in books
        for rule in voices(book, target)
        if rule.decision is not Decision.ALLOW
    }
    locked = any(rule.locked for target in targets for rule in target.matched)

    def is_exception(other: Clause) -> bool:
        return any(
            other.is_looser(rule)
            and other.is_beside(rule)
            and other in book
            and narrower(other, rule, target.layout)
            for (book, rule), target in standing.items()
        )

    def may_unmask(other: Clause) -> bool:
        """An earlier scope cannot hide a lock, nor one subject's rules another's."""
        seed, partner = core
        crosses = other.subject != seed.subject == partner.subject
        lifts = locked and any(other.is_looser(r) and other.scope != r.scope for _, r in standing)
        return other.decision is not Decision.DENY and (crosses or lifts)

    return [c for c in others if is_exception(c) or (len(core) == 2 and may_unmask(c))]


def _demoted(target: Target, minor: bool) -> Target:
    return replace(target, minor=True) if minor else target
