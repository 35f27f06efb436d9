"""What one policy permits that another does not, and the reverse."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from handrail.analysis.cells import Example
from handrail.analysis.clauses import CatalogueEntry, Clause, Provision, Provisions, clauses_in
from handrail.analysis.deltas import Permissiveness
from handrail.analysis.diff.candidates import CandidateChange, ChangeSearch
from handrail.analysis.diff.catalogues import catalogue_changes
from handrail.analysis.diff.declarations import declaration_changes
from handrail.analysis.diff.modules import module_changes
from handrail.analysis.diff.results import Change, Difference, Edit, Inconclusive
from handrail.analysis.diff.variants import ContextVariants
from handrail.analysis.diff.verifier import Verifier
from handrail.analysis.rulebook import Rulebook, import_of, lists_alternatives
from handrail.language.policy import Policy
from handrail.model.roots import Roots
from handrail.opa.engine import Engine

_OVER_BUDGET = "it overlaps other rules in too many ways to search them all"
_NO_EXAMPLE = "it may widen, but no example that was tried shows it"
_MASKED = "it cannot widen, and tightens no example that was tried"
_REDESCRIBED = "the catalogue describes this program differently, which may hide an effect"


def compare(before: Policy, after: Policy, opa: Engine, layouts: Sequence[Roots]) -> Difference:
    """Compare two policies, and have OPA confirm an example of each change.

    Examples are for the first layout, where it has them. OPA starts only if one is needed.
    """
    provisions, here = Provisions(), layouts[0]
    old, new = Rulebook(before, provisions), Rulebook(after, provisions)
    search = ChangeSearch(provisions, old, new, layouts)
    candidates = [
        *search.run(),
        *catalogue_changes(old, new, here),
        *declaration_changes(search.edited, old, new),
    ]
    verifier = Verifier(opa, before, after, here, ContextVariants(old, new, here))
    confirmed = verifier.confirm(candidates)

    undecided = dict(_undecided(candidates, confirmed, search.unfinished))
    shown = {*undecided, *(candidate.edit for candidate in confirmed)}
    masked = dict.fromkeys(c.edit for c in candidates if not (c.speculative or c.edit in shown))
    idle = [edit for edit in search.edited if edit not in shown and edit not in masked]
    halves = _other_halves([*shown, *masked], idle, new)
    paired = {half for others in halves.values() for half in others}

    behind: dict[Example, list[Provision]] = defaultdict(list)
    for candidate, example in confirmed.items():
        behind[example] += (candidate.edit, *halves.get(candidate.edit, ()))
    changes = _distinct(
        Change(
            example, *verifier.verdicts(example), tuple(_edit(e, old, new) for e in sorted(edits))
        )
        for example, edits in behind.items()
    )

    def inconclusive(edit: Provision, why: str) -> Inconclusive:
        tried = (example for c in candidates if c.edit is edit for example in c.examples())
        attempt = verifier.attempt(tried, removed=edit not in new)
        return Inconclusive(_edit(edit, old, new), why, attempt)

    unread, only_tightening = module_changes(before, after)
    return Difference(
        here,
        widened=[change for change in changes if change.widens],
        undecided=[inconclusive(edit, why) for edit, why in undecided.items()] + unread,
        tightened=[change for change in changes if not change.widens],
        masked=[inconclusive(edit, _MASKED) for edit in masked] + only_tightening,
        unchanged=[_edit(edit, old, new) for edit in _reworded(idle) if edit not in paired],
    )


def _undecided(
    candidates: list[CandidateChange],
    confirmed: dict[CandidateChange, Example],
    unfinished: list[Provision],
) -> Iterator[tuple[Provision, str]]:
    """Yield the edits that may widen and were not seen to, each with the reason."""
    widening = {candidate.edit for candidate in confirmed if candidate.widens}
    yield from ((edit, _OVER_BUDGET) for edit in unfinished if edit not in widening)
    for candidate in candidates:
        edit = candidate.edit
        if candidate.widens and not candidate.speculative and edit not in widening:
            yield edit, _REDESCRIBED if isinstance(edit, CatalogueEntry) else _NO_EXAMPLE


def _other_halves(
    edits: list[Provision], idle: list[Provision], new: Rulebook
) -> dict[Provision, list[Clause]]:
    """Pair each edit with the idle ones that are the same line with other conditions or roles."""
    by_line = defaultdict(list)
    for half in clauses_in(idle):
        by_line[half.scope, half.subject, half.kind, half.pattern, half in new].append(half)
    return {
        edit: [
            half
            for half in by_line[edit.scope, edit.subject, edit.kind, edit.pattern, edit not in new]
            if (half.conditions, half.roles) != (edit.conditions, edit.roles)
        ]
        for edit in clauses_in(edits)
    }


def _distinct(changes: Iterator[Change]) -> list[Change]:
    """Drop the changes that only say again what another says, and sort by file and line."""
    told: set[object] = set()
    kept = []
    for change in changes:
        step = Permissiveness.of(change.before), Permissiveness.of(change.after), change.before.rule
        if news := {(edit, step) for edit in change.edits} - told:
            told |= news
            kept.append(replace(change, edits=tuple(dict.fromkeys(change.edits))))
    return sorted(kept, key=lambda change: min((e.rule.file, e.rule.line) for e in change.edits))


def _reworded(edits: list[Provision]) -> list[Provision]:
    """Keep the edits whose words changed.

    Under another catalogue, the same words are another clause, though nobody edited them.
    """
    words = {e: (e.scope, frozenset((key, str(value)) for key, value in e.content)) for e in edits}
    counts = Counter(words.values())
    return [edit for edit in edits if counts[words[edit]] == 1]


def _edit(provision: Provision, old: Rulebook, new: Rulebook) -> Edit:
    if is_program := isinstance(provision, CatalogueEntry):
        book = new if new.policy.catalogue_additions else old
        change, span = "affected", import_of(book.policy, (".yaml", ".yml"))
    elif provision in new:
        change, span = "affected" if provision in old else "added", new.spans[provision][0]
    else:
        change, span = "removed", old.spans[provision][0]
    alternative = str(provision) if is_program or lists_alternatives(span) else None
    return Edit(change, provision.scope, span.citation, alternative)
