"""The contexts in which two policies judge a cell differently, and the edits that do it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from handrail.analysis.causes import CausingCommands
from handrail.analysis.cells import Cell, Circumstances
from handrail.analysis.clauses import AgentDial, Clause, ClauseKind, Provision, clauses_in
from handrail.analysis.conditions import ConditionSplitter
from handrail.analysis.rulebook import Rulebook
from handrail.model.request import Context
from handrail.model.scope import WORKSPACE, Scope, ScopeKind, scopes_in_play
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import DEFAULT_MODE, Subject
from handrail.semantics.context import ResolvedContext
from handrail.semantics.finalize import FinalDecision, finalize
from handrail.semantics.findings import heaviest
from handrail.semantics.resolve import MatchSet, resolve
from handrail.semantics.traits import Traits, implied_classes

# The read-only modes differ only in a pinned verb. No approver makes every ask a deny alike.
_MODES = (DEFAULT_MODE, "plan")
_CAUSE = Traits(Subject.COMMAND, implied_classes(Subject.COMMAND))


class Permissiveness(IntEnum):
    """How freely an action may go ahead."""

    DENY = 0
    ASK = 1
    ALLOW = 2
    PREAPPROVED = 3

    @classmethod
    def of(cls, verdict: Verdict | FinalDecision) -> "Permissiveness":
        """Return the level of a verdict."""
        return cls.PREAPPROVED if verdict.preapproved else cls[verdict.decision.name]


class DecisionDelta(NamedTuple):
    """A cell that two policies judge differently in one context."""

    cell: Cell
    context: Context
    before: Permissiveness
    after: Permissiveness
    edits: tuple[Provision, ...]
    """Those that bring it about."""
    lifted: Clause | None
    """An unchanged ask or deny that decided before, and no longer does."""
    dialled: bool
    """An unchanged dial has a part in it."""

    @property
    def widens(self) -> bool:
        """Whether the action goes ahead more freely afterwards."""
        return self.after > self.before


class _Levels(NamedTuple):
    context: Context
    before: Permissiveness
    after: Permissiveness


class Comparison:
    """Puts cells to the semantics under two policies."""

    def __init__(
        self,
        books: tuple[Rulebook, Rulebook],
        changed: Iterable[Provision],
        causes: CausingCommands,
        splitter: ConditionSplitter,
    ) -> None:
        self.unfinished: set[Provision] = set()
        """The edits that met more combinations of conditions than are tried."""
        self._books, self._causes, self._splitter = books, causes, splitter
        self._changed = set(changed)
        self._settings = sorted(edit for edit in self._changed if edit.is_setting)
        self._resolved: dict[tuple[Context, Circumstances], list[ResolvedContext]] = {}
        self._levels: dict[tuple[Traits, MatchSet, MatchSet, Circumstances], list[_Levels]] = {}

    def deltas(self, cell: Cell) -> Iterator[DecisionDelta]:
        """Yield the differences, the plainest circumstances and the widest context first."""
        edits = self._changed.intersection((*cell.matched, *cell.candidates))
        for part in self._split(cell, edits):
            found = list(self._own_deltas(part))
            yield from found
            if not found and any(map(part.circumstances.may_have, clauses_in(edits))):
                for caused in self._causes.of(part):
                    for variant in self._split(caused, edits):
                        yield from self._own_deltas(variant)

    def _split(self, cell: Cell, edits: set[Provision]) -> list[Cell]:
        parts, is_whole = self._splitter.split(cell, self._changed)
        if not is_whole:
            self.unfinished.update(edits, self._settings)
        return parts

    def _own_deltas(self, cell: Cell) -> Iterator[DecisionDelta]:
        old, new = (book.match_set(cell) for book in self._books)
        if old == new and not self._settings:
            return
        settings = cell.circumstances.of_settings()
        key = cell.traits, old, new, settings
        if key not in self._levels:
            self._levels[key] = list(self._differences(*key))
        by_scopes = {}
        for context, before, after in self._levels[key]:
            if (scopes := scopes_in_play(context)) not in by_scopes:
                by_scopes[scopes] = self._moved_and_lifted(cell, scopes)
            moved, lifted = by_scopes[scopes]
            old_dials, new_dials = (resolved.dials for resolved in self._resolve(context, settings))
            dialled = bool(old_dials) and old_dials == new_dials
            edits = self._edits_behind(cell, context, moved)
            yield DecisionDelta(cell, context, before, after, edits, lifted, dialled)

    def _moved_and_lifted(
        self, cell: Cell, scopes: tuple[Scope, ...]
    ) -> tuple[list[Clause], Clause | None]:
        """Return the deciding rules whose standing has changed, and one that no longer stops."""
        was, now = (book.deciding(cell, scopes) for book in self._books)
        moved = sorted(rule for rule in {*was, *now} if was.get(rule) != now.get(rule))
        stood = (rule for rule in was if rule not in now and rule not in self._changed)
        return moved, next((rule for rule in stood if rule.restricts), None)

    def _differences(
        self, traits: Traits, old: MatchSet, new: MatchSet, settings: Circumstances
    ) -> Iterator[_Levels]:
        modes = (settings.mode,) if settings.mode else _MODES
        for context in self._contexts({*_scopes_of(old), *_scopes_of(new)}, modes):
            was, now = self._resolve(context, settings)
            before, after = _level(traits, old, was), _level(traits, new, now)
            if before != after:
                yield _Levels(context, before, after)

    def _contexts(self, matched: set[Scope], modes: Sequence[str]) -> Iterator[Context]:
        """Yield those with each scope that has a say, and one of each set of like scopes."""
        pairs = [
            (space, agent)
            for space in self._names(ScopeKind.SPACE, matched)
            for agent in self._names(ScopeKind.AGENT, matched.union(self._dialled.get(space, ())))
        ]
        pairs.sort(key=lambda pair: -pair.count(None))
        return (Context(agent=a, space=s, mode=mode) for s, a in pairs for mode in modes)

    def _names(self, kind: ScopeKind, singled_out: set[Scope]) -> list[str | None]:
        """List no scope of a kind, those that are singled out, and one of each set of like ones."""
        others = (
            next((s for s in alike if s not in singled_out), WORKSPACE) for alike in self._alike
        )
        return [None, *(s.name for s in sorted({*singled_out, *others}) if s.kind is kind)]

    @cached_property
    def _alike(self) -> list[list[Scope]]:
        """The agents and spaces that have settings, grouped by those."""
        settings = defaultdict(set)
        for book in self._books:
            for setting in book.settings:
                settings[setting.scope].add((book, setting.content))
        groups = defaultdict(list)
        for scope in sorted(settings):
            groups[scope.kind, frozenset(settings[scope])].append(scope)
        return list(groups.values())

    @cached_property
    def _dialled(self) -> dict[str | None, set[Scope]]:
        """For each space, the agents whose dial it sets."""
        agents: dict[str | None, set[Scope]] = defaultdict(set)
        for setting in (setting for book in self._books for setting in book.settings):
            if isinstance(setting, AgentDial):
                agents[setting.scope.name].add(Scope(ScopeKind.AGENT, setting.agent))
        return agents

    def _resolve(self, context: Context, settings: Circumstances) -> list[ResolvedContext]:
        key = context, settings
        if key not in self._resolved:
            self._resolved[key] = [book.resolve_context(*key) for book in self._books]
        return self._resolved[key]

    def _edits_behind(
        self, cell: Cell, context: Context, moved: list[Clause]
    ) -> tuple[Provision, ...]:
        """Return the provisions to blame, given the deciding rules whose standing has `moved`."""
        scopes = scopes_in_play(context)
        near = [c for c in (*cell.matched, *cell.cause, *cell.candidates) if c.scope in scopes]
        near = list(filter(cell.circumstances.may_have, near))
        traits = cell.traits
        classes = traits.classes.union(traits.possible_classes, *(c.classes for c in near))
        with_a_say = sorted([*moved, *(c for c in near if c.kind is not ClauseKind.RULE)])
        edits = [clause for clause in with_a_say if clause in self._changed] + [
            setting
            for setting in self._settings
            if setting.scope in scopes and self._bears(setting, cell, classes, context)
        ]
        if edits:
            return tuple(edits)
        # An edit that decides nothing may still override a rule, or be met by an unknown part.
        if indirect := [clause for clause in near if clause in self._changed]:
            return tuple(indirect)
        # No clause here was edited: one moved to another file, or the catalogue reads it anew.
        return tuple(moved)

    def _bears(
        self, setting: Provision, cell: Cell, classes: frozenset[str], context: Context
    ) -> bool:
        traits, circumstances = cell.traits, cell.circumstances
        was, now = self._resolve(context, circumstances.of_settings())
        match setting:
            case Clause() if not circumstances.may_have(setting):
                return False
            case AgentDial(agent=agent):
                return agent == context.agent
            case Clause(subject=Subject.OPAQUE):
                may_be_opaque = traits.may_be_opaque or bool(circumstances.undecided)
                return may_be_opaque and heaviest(was.opaque) != heaviest(now.opaque)
        name = str(setting)
        if name not in classes:
            return False
        # A rule that is undecided on either side is weighed against all the others of its class.
        is_in_doubt = name in was.undecided or name in now.undecided
        return is_in_doubt or not was.classes[name].is_like(now.classes[name])


def _level(traits: Traits, matched: MatchSet, context: ResolvedContext) -> Permissiveness:
    effects = [resolve(traits, matched, context)]
    if matched.of_cause:
        effects.append(resolve(_CAUSE, MatchSet(matched.of_cause), context))
    return Permissiveness.of(finalize(effects, context))


def _scopes_of(matched: MatchSet) -> Iterator[Scope]:
    for rules in (matched.rules, matched.of_cause, *matched.alternatives):
        yield from (rule.scope for rule in rules)
    yield from (declaration.scope for declaration in matched.declarations)
