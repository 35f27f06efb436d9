"""The clauses that overlap a changed one, and which of them could reveal the change."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from handrail.analysis.cells import Cell, site_at
from handrail.analysis.clauses import Clause, ClauseKind
from handrail.analysis.regions.domain import Region
from handrail.analysis.rulebook import Rulebook
from handrail.model.vocabulary import WRITING_SUBJECTS, Decision, Subject
from handrail.semantics.match import spares_ignored
from handrail.semantics.precedence import overrides
from handrail.semantics.traits import Traits

_FEW_EXCEPTIONS = 8


class Neighbours:
    """The clauses that overlap one region of a changed clause, the seed."""

    def __init__(self, seed: Clause, region: Region, books: Sequence[Rulebook]) -> None:
        alone, near = list(region.cells()), region.neighbours()
        self._index = region.domain.index
        self._seed, self._alone, self._books = seed, alone, books
        self._roots = alone[0].roots if alone else None
        self._near = [
            clause
            for clause in near
            if clause.scope.coexists_with(seed.scope) and not self._overrides_seed(clause)
        ]
        self._exceptions: dict[Clause, list[Clause]] = {}
        self._containers = _in_all(self._near, alone) - {seed}
        beside = (clause for clause in self._containers if clause.is_beside(seed))
        self._immovable = {clause for clause in beside if not self._exceptions_to(clause)}
        self.partners = list(filter(self._is_partner, self._near)) if alone else []

    def sketches(self, partner: Clause) -> list[Cell]:
        """Imagine the two together: with what contains the seed, and with that out of the way."""
        core = {self._seed, partner}
        least = core if partner.locked else core | self._immovable
        cleared = [least | way for way in self._ways_past_a_deny]
        groups = {tuple(sorted(group)) for group in (*cleared, core | self._containers)}
        named = {
            frozenset({name})
            for book in self._books
            for rule in core | self._containers
            if rule in book
            for name in book.named_classes(rule, self._roots)
        }
        kind, own = self._alone[0].traits.kind, {cell.traits.classes for cell in self._alone}
        possible = [Traits(kind, classes) for classes in {frozenset[str](), *own, *named}]
        if kind is Subject.TOOL:  # as if it were declared
            possible += [Traits(kind, traits.classes, neutral=True) for traits in possible]
        return [Cell(traits, group, list, self._roots) for group in groups for traits in possible]

    def loosening(self, core: tuple[Clause, ...], cells: list[Cell]) -> list[Clause]:
        """Return the clauses that may clear away a strict rule where the seed meets `core`."""
        distinct = {cell.matched: cell for cell in cells}.values()
        # Once a narrower rule has overridden the seed, no further rule brings it back.
        live = [cell for cell in distinct if not any(map(self._overrides_seed, cell.matched))]
        found = set(self._loosening(core, live))
        return sorted(found - _in_all(found, live) - {self._seed, *core})

    def _is_partner(self, clause: Clause) -> bool:
        # One of the two must be the loose one, which a deny cannot be.
        both_deny = clause.decision is self._seed.decision is Decision.DENY
        is_new = clause is not self._seed and clause not in self._containers
        is_idle = self._is_deny_of_same_edit(clause) or self._ignores_lock(clause)
        return is_new and not both_deny and not is_idle

    def _ignores_lock(self, clause: Clause) -> bool:
        """Tell whether only the seed's lock is edited, and a rule fares alike with and without it.

        A rule of the seed's own file that overrides it is also an exception to its lock.
        """
        if not (self._relocked and clause.is_beside(self._seed)):
            return False
        return all(clause in book and book.files(clause) == files for book, files in self._relocked)

    @cached_property
    def _relocked(self) -> list[tuple[Rulebook, set[str]]]:
        """The seed's files in each policy, if it is a deny that only one of them locks."""
        seed = self._seed
        twin = replace(seed, locked=not seed.locked)
        if seed.decision is not Decision.DENY or seed.subject is Subject.COMMAND:
            return []
        if seed.subject in WRITING_SUBJECTS and (spares_ignored(seed) or spares_ignored(twin)):
            return []  # the lock also reaches into ignored folders
        beside = (c for c in self._near if c.is_beside(seed) and c.pattern == seed.pattern)
        versions = [seed, *(clause for clause in beside if clause.content == twin.content)]
        held = [[version for version in versions if version in book] for book in self._books]
        if len(versions) != 2 or sorted(held) != sorted([version] for version in versions):
            return []
        return [(book, book.files(own)) for book, [own] in zip(self._books, held, strict=True)]

    def _is_deny_of_same_edit(self, clause: Clause) -> bool:
        """Tell whether a deny is in just the policies that have the seed.

        Where it stands, the change is its own. Where the seed overrides it, the seed shows no more
        than it does alone, except among commands, where "narrower" is not transitive.
        """
        seed = self._seed
        if clause.decision is not Decision.DENY or seed.subject is Subject.COMMAND:
            return False
        places = [(seed in book, clause in book) for book in self._books]
        return sorted(places) == [(False, False), (True, True)]

    def _overrides_seed(self, other: Clause) -> bool:
        seed = self._seed
        # Among commands "narrower" is not transitive, so an overridden rule may override others.
        if seed.locked or seed.subject is Subject.COMMAND or seed.kind is not ClauseKind.RULE:
            return False
        if not other.is_beside(seed) or not _reaches_as_far(other, seed):
            return False
        if not other.is_present_with(seed):
            return False
        everywhere = all(other in book for book in self._books if seed in book)
        return everywhere and overrides(other, seed, site_at(self._roots))

    def _loosening(self, core: tuple[Clause, ...], cells: list[Cell]) -> Iterator[Clause]:
        strict = {
            (book, rule)
            for cell in cells
            for book in self._books
            for rule in book.contenders(cell)
            if rule.decision is not Decision.ALLOW
        }
        for book, rule in strict:
            yield from (clause for clause in self._exceptions_to(rule) if clause in book)
        if len(core) > 1:
            return
        # An earlier scope hides neither a lock nor another subject's rule, so it may reveal them.
        if self._seed.subject == core[0].subject:
            crossing = (clause for clause in self._near if clause.subject != self._seed.subject)
            yield from (clause for clause in crossing if clause.decision is not Decision.DENY)
        if any(rule.locked for cell in cells for rule in cell.matched):
            for (_, rule), clause in itertools.product(strict, self._near):
                if clause.scope != rule.scope and clause.is_looser(rule):
                    yield clause

    @cached_property
    def _ways_past_a_deny(self) -> list[set[Clause]]:
        """A deny that contains the seed in every policy, paired with each of its few exceptions.

        The policies can only differ where one of these matches. Other scopes, locks and commands
        have further ways past, so with them this assumes nothing.
        """
        seed = self._seed
        is_plain = seed.subject is not Subject.COMMAND and all(
            not clause.locked and (clause is seed or clause.is_beside(seed))
            for clause in self._near
        )
        ways = [
            [{deny, exception} for exception in self._exceptions_to(deny)]
            for deny in sorted(self._containers - self._immovable if is_plain else ())
            if deny.decision is Decision.DENY and not deny.conditions
            if all(deny in book for book in self._books)
        ]
        return min((way for way in ways if len(way) <= _FEW_EXCEPTIONS), key=len, default=[set()])

    @cached_property
    def _inside(self) -> dict[Clause, list[Clause]]:
        """For each command rule, the neighbours that it may contain."""
        inside = defaultdict(list)
        for clause in self._near:
            for container in self._index.possible_containers(clause.pattern):
                inside[container].append(clause)
        return inside

    def _exceptions_to(self, rule: Clause) -> list[Clause]:
        if rule not in self._exceptions:
            site = site_at(self._roots)
            self._exceptions[rule] = [
                clause
                for clause in (
                    self._inside[rule] if rule.subject is Subject.COMMAND else self._near
                )
                if clause.is_beside(rule)
                and clause.is_looser(rule)
                and overrides(clause, rule, site)
            ]
        return self._exceptions[rule]


def _reaches_as_far(rule: Clause, seed: Clause) -> bool:
    """Tell whether a rule that overrides the seed also overrides all that the seed does."""
    # Unlike a pack's allow, its ask leaves a catch-all standing.
    falls_short = seed.decision is Decision.ALLOW and rule.decision is Decision.ASK
    return rule.pack is None or (rule.pack == seed.pack and not falls_short)


def _in_all(clauses: Iterable[Clause], cells: list[Cell]) -> set[Clause]:
    return set(clauses).intersection(*(cell.matched for cell in cells))
