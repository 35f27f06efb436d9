"""Every way in which two policies may differ, each with examples to put to OPA."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from handrail.analysis.causes import CausingCommands
from handrail.analysis.cells import NO_CONDITIONS, Cell, Example, site_at
from handrail.analysis.clauses import AgentDial, Clause, Provision, Provisions, clauses_in
from handrail.analysis.conditions import ConditionSplitter
from handrail.analysis.deltas import Comparison, DecisionDelta, Permissiveness
from handrail.analysis.regions import Partitioner
from handrail.analysis.regions.untargeted import classes_and_opaque, unknown_places
from handrail.analysis.rulebook import Rulebook
from handrail.model.request import Context
from handrail.model.roots import Roots
from handrail.model.scope import WORKSPACE, scopes_in_play
from handrail.model.vocabulary import PATH_SUBJECTS, Decision, Subject
from handrail.patterns.paths import DEEP, parse_path
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics.match import is_narrower
from handrail.semantics.traits import Traits

_CELLS_SEARCHED = 48
_CELLS_TRIED = 6
_EXAMPLES_TRIED = 16
"""Of each cell."""
_LIFTED_SHOWN = 5

_EVERY_WRITE: Clause = Clause(WORKSPACE, Subject.WRITE, parse_path(DEEP))


@dataclass(eq=False)
class CandidateChange:
    """One kind of change that one edit may make."""

    edit: Provision
    widens: bool
    minor: bool
    """It is shown only if nothing else shows that the edit cuts this way."""
    speculative: bool = True
    """Else a change cannot be ruled out, even if no example shows one."""
    cells: list[tuple[Cell, Context]] = field(default_factory=list)
    """Where the semantics expects the change. OPA has yet to confirm any."""
    most_tried: float = math.inf
    """How many of the speculative cells are tried, and how many of the others."""
    _has_examples: dict[int, bool] = field(default_factory=dict)

    def add(self, cell: Cell, context: Context) -> None:
        """Keep a cell that shows the change, unless there are enough like it."""
        self.speculative &= cell.speculative
        alike = [seen.examples for seen, _ in self.cells if seen.speculative == cell.speculative]
        if len(alike) < _CELLS_SEARCHED and cell.examples not in alike:
            self.cells.append((cell, context))

    def places(self) -> Iterator[tuple[Cell, Context]]:
        """Yield the first few cells that have examples, which are slow to find."""
        yielded: Counter[bool] = Counter()
        for at, (cell, context) in enumerate(self.cells):
            if yielded[cell.speculative] < self.most_tried:
                if at not in self._has_examples:
                    self._has_examples[at] = any(cell.examples())
                if self._has_examples[at]:
                    yielded[cell.speculative] += 1
                    yield cell, context

    def examples(self) -> Iterator[Example]:
        """Yield requests that may show the change."""
        for cell, context in self.places():
            for example in itertools.islice(cell.examples(), _EXAMPLES_TRIED):
                yield example.by(context)


class _Move(NamedTuple):
    edit: Provision
    before: Permissiveness
    after: Permissiveness


class ChangeSearch:
    """Searches the regions around each edit for cells that two policies judge differently."""

    def __init__(
        self, provisions: Provisions, old: Rulebook, new: Rulebook, layouts: Sequence[Roots]
    ) -> None:
        self.edited = sorted(old.spans.keys() ^ new.spans.keys())
        self.unfinished: list[Provision] = []
        """The edits whose search passed the budget."""
        self._books, self._layouts = (old, new), layouts
        self._shared = sorted(clause for clause in old.clauses if clause in new)
        self._partitioner = Partitioner(provisions, self._books, layouts)
        causes, splitter = CausingCommands(self._books), ConditionSplitter(self._books)
        self._comparison = Comparison(self._books, self.edited, causes, splitter)
        self._opaque_always_asks = all(
            isinstance(setting, Clause) and setting.subject is Subject.ACTION
            for setting in (*old.settings, *new.settings)
        )
        self._candidates: dict[object, CandidateChange] = {}
        self._known: set[tuple[Provision, bool]] = set()
        self._lifted: dict[_Move, list[Clause | None]] = {}

    def run(self) -> list[CandidateChange]:
        """Return every change that the edits may make."""
        settings = [edit for edit in self.edited if edit.is_setting]
        rules = [edit for edit in clauses_in(self.edited) if not edit.is_setting]
        rules += [*self._relocated_locks(), *self._renamed()]
        if settings:
            self._note(classes_and_opaque())
        # The plainest examples come first, and are found whatever becomes of the budget.
        for rule in rules:
            self._try(rule, self._partitioner.alone(rule))
        if self.edited:
            self._note(unknown_places(self._books))
        for rule in rules:
            if not self._is_settled(rule):
                self._try(rule, self._among_others(rule, rule), deep=True)
        for setting in settings:
            for rule in self._rules_under(setting):
                self._try(setting, self._partitioner.alone(rule), deep=True)
                self._try(setting, self._among_others(rule, setting), deep=True)
        self.unfinished += sorted(self._comparison.unfinished)
        self.unfinished = [edit for edit in self.unfinished if not self._is_settled(edit)]
        return list(self._candidates.values())

    def _among_others(self, rule: Clause, edit: Provision) -> Iterator[Cell]:
        @cache
        def own_deltas(sketch: Cell) -> list[DecisionDelta]:
            return [delta for delta in self._comparison.deltas(sketch) if edit in delta.edits]

        def matters(sketch: Cell) -> bool:
            return any(self._is_news(edit, delta) for delta in own_deltas(sketch))

        return self._partitioner.among_others(rule, self._books, matters)

    def _is_news(self, edit: Provision, delta: DecisionDelta) -> bool:
        # A command's other effects may spoil an example, so more of those are always welcome.
        is_command = isinstance(edit, Clause) and edit.subject is Subject.COMMAND
        if is_command or (edit, delta.widens) not in self._known:
            return True
        lifted = self._lifted.get(_Move(edit, delta.before, delta.after), [])
        lifts = delta.widens and delta.lifted is not None and not delta.dialled
        return lifts and delta.lifted not in lifted and len(lifted) < _LIFTED_SHOWN

    def _is_settled(self, edit: Provision) -> bool:
        """Tell whether an edit has already moved a verdict in the only way that it can."""
        widens = edit not in self._books[1]
        is_edited = widens or edit not in self._books[0]
        return is_edited and self._only_tightens(edit) and (edit, widens) in self._known

    def _only_tightens(self, edit: Provision) -> bool:
        """Tell whether adding a rule can only tighten, and so removing it only widen.

        A pack's ask overrides no deny but its pack's, and those come and go with it. Any ask can
        make an action less opaque, which widens only under a dial or an `opaque` rule.
        """
        if not isinstance(edit, Clause) or edit.is_setting:
            return False
        is_packs_ask = (
            edit.decision is Decision.ASK and edit.pack and edit.subject is not Subject.TOOL
        )
        return edit.decision is Decision.DENY or bool(is_packs_ask and self._opaque_always_asks)

    def _try(self, edit: Provision, cells: Iterable[Cell], *, deep: bool = False) -> None:
        try:
            self._note(cells, deep=deep)
        except BudgetExceeded:
            self.unfinished.append(edit)

    def _note(self, cells: Iterable[Cell], *, deep: bool = False) -> None:
        for delta in itertools.chain.from_iterable(map(self._comparison.deltas, cells)):
            minor = delta.cell.minor or delta.dialled or (deep and not delta.widens)
            for edit in delta.edits:
                key = (edit, delta.widens) if minor else self._heading(edit, delta)
                change = self._candidates.setdefault(
                    key, CandidateChange(edit, delta.widens, minor, most_tried=_CELLS_TRIED)
                )
                change.add(delta.cell, delta.context)
                if delta.cell.speculative or (edit, delta.widens) in self._known:
                    continue
                # Conditions may be unable to hold in a cell, so the search goes on until they do.
                if delta.cell.circumstances == NO_CONDITIONS or any(change.places()):
                    self._known.add((edit, delta.widens))

    def _heading(self, edit: Provision, delta: DecisionDelta) -> object:
        """Return what an example is filed under: its edit's move, and one of a few lifted rules."""
        move = _Move(edit, delta.before, delta.after)
        lifted = self._lifted.setdefault(move, [])
        rule = delta.lifted if delta.widens else None
        if rule not in lifted and len(lifted) < _LIFTED_SHOWN:
            lifted.append(rule)
        return move, rule if rule in lifted else lifted[0]

    def _relocated_locks(self) -> Iterator[Clause]:
        """Yield the locks that may have gained or lost an exception by a move between files."""
        old, new = self._books
        if locks := [clause for clause in self._shared if clause.locked]:
            main = {old.policy.modules[0].file.name: new.policy.modules[0].file.name}
            moved = {
                c for c in self._shared if {main.get(f, f) for f in old.files(c)} != new.files(c)
            }
            for lock in locks:
                rules = self._shared if lock in moved else moved
                if any(self._may_except(rule, lock) for rule in rules):
                    yield lock

    def _may_except(self, rule: Clause, lock: Clause) -> bool:
        if not (rule.is_beside(lock) and rule.is_looser(lock)):
            return False
        return any(is_narrower(rule, lock, site_at(roots)) for roots in self._layouts)

    def _renamed(self) -> list[Clause]:
        """Return the rules that name other classes under the other catalogue."""
        old, new = self._books
        if old.policy.catalogue_additions == new.policy.catalogue_additions:
            return []
        commands = (rule for rule in self._shared if rule.subject is Subject.COMMAND)
        return [rule for rule in commands if old.naming(rule) != new.naming(rule)]

    def _rules_under(self, setting: Provision) -> Iterator[Clause]:
        """Yield the unchanged rules through which a setting may show what it has not alone."""
        lenient = (c for c in self._shared if not c.is_setting and c.decision is not Decision.DENY)
        match setting:
            case Clause(subject=Subject.ACTION):
                yield from (rule for rule in lenient if self._names_to_new_effect(rule, setting))
            case AgentDial(scope=space, agent=agent):  # it cuts one way: one witness is enough
                scopes = scopes_in_play(Context(space=space.name, agent=agent))
                for rule in (_EVERY_WRITE, *(rule for rule in lenient if rule.scope in scopes)):
                    if self._known.isdisjoint({(setting, True), (setting, False)}):
                        yield rule

    def _names_to_new_effect(self, rule: Clause, action: Clause) -> bool:
        name = str(action.pattern)
        outside = name == "write_outside_worktree" and rule.subject in PATH_SUBJECTS
        if not outside and not any(name in book.naming(rule).classes for book in self._books):
            return False
        traits = Traits(rule.subject, frozenset({name}), neutral=rule.subject is Subject.TOOL)
        return any(
            action in delta.edits and (action, delta.widens) not in self._known
            for roots in (self._layouts if outside else [None])
            for delta in self._comparison.deltas(Cell(traits, (rule,), list, roots))
        )
