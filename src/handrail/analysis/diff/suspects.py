"""Every way in which two policies may differ, each with examples to put to OPA."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from handrail.analysis.carriers import Carriers
from handrail.analysis.clauses import AUTONOMY, SETTINGS, Clause, Clauses, Rulebook
from handrail.analysis.layouts import Layout
from handrail.analysis.outcomes import narrower
from handrail.analysis.regions import Atlas
from handrail.analysis.regions.unify import TooIntricate
from handrail.analysis.regions.untargeted import classes_and_opaque, unknown_places
from handrail.analysis.shifts import Comparison
from handrail.analysis.targets import Example, Target, Traits
from handrail.language.policy import WORKSPACE
from handrail.model.request import Context
from handrail.model.vocabulary import PATH_SUBJECTS, Decision, Source, Subject
from handrail.patterns.paths import DEEP, parse_path

_TARGETS_TRIED = 6
_EXAMPLES_TRIED = 12
"""Of each target."""
_LIFTED_SHOWN = 5

_EVERY_WRITE = Clause(-1, WORKSPACE, Subject.WRITE, parse_path(DEEP))


@dataclass(eq=False)
class Suspect:
    """One kind of change that one clause may make."""

    culprit: Clause
    widens: bool
    minor: bool
    """It is shown only if nothing else shows that the clause cuts this way."""
    speculative: bool = True
    """Else a change cannot be ruled out, even if no example shows one."""
    sightings: list[tuple[Target, Context]] = field(default_factory=list)

    def examples(self) -> Iterator[Example]:
        for target, context in self.sightings:
            for example in itertools.islice(target.examples(), _EXAMPLES_TRIED):
                yield example.by(context)


class Search:
    def __init__(self, clauses: Clauses, old: Rulebook, new: Rulebook, layouts: Sequence[Layout]):
        self.edited = sorted(old.spans.keys() ^ new.spans.keys())
        self.unfinished: list[Clause] = []
        """The clauses whose search passed the budget."""
        self._books, self._layouts = (old, new), layouts
        self._shared = sorted(old.spans.keys() & new.spans.keys())
        self._atlas = Atlas(clauses, self._books, layouts)
        self._comparison = Comparison(old, new, self.edited, Carriers(self._books))
        self._suspects: dict[object, Suspect] = {}
        self._known: set[tuple[Clause, bool]] = set()
        self._lifts: Counter[object] = Counter()

    def run(self) -> list[Suspect]:
        settings = [each for each in self.edited if each.subject in SETTINGS]
        seeds = [each for each in self.edited if each.subject not in SETTINGS]
        seeds += [*self._relocated_locks(), *self._renamed()]
        if settings:
            self._note(classes_and_opaque())
        # The plainest examples come first, and are found whatever becomes of the budget.
        for seed in seeds:
            self._try(seed, self._atlas.alone(seed))
        if self.edited:
            self._note(unknown_places(self._books))
        for seed in seeds:
            self._try(seed, self._atlas.among_others(seed, self._books), deep=True)
        for setting in settings:
            for rule in self._rules_under(setting):
                self._try(setting, self._atlas.alone(rule), deep=True)
                self._try(setting, self._atlas.among_others(rule, self._books), deep=True)
        return list(self._suspects.values())

    def _try(self, culprit: Clause, targets: Iterable[Target], *, deep: bool = False) -> None:
        try:
            self._note(targets, deep=deep)
        except TooIntricate:
            self.unfinished.append(culprit)

    def _note(self, targets: Iterable[Target], *, deep: bool = False) -> None:
        for shift in itertools.chain.from_iterable(map(self._comparison.shifts, targets)):
            target, widens = shift.target, shift.after > shift.before
            minor = target.minor or shift.dialled or (deep and not widens)
            for culprit in shift.culprits:
                key: object = (culprit, widens) if minor else (culprit, shift.before, shift.after)
                if shift.lifted and widens and not minor and self._lifts[key] < _LIFTED_SHOWN:
                    self._lifts[key] += (key, shift.lifted) not in self._suspects
                    key = key, shift.lifted
                elif self._lifts[key] >= _LIFTED_SHOWN:
                    continue
                suspect = self._suspects.setdefault(key, Suspect(culprit, widens, minor))
                if not target.speculative:
                    suspect.speculative = False
                    self._known.add((culprit, widens))
                tried = [
                    each for each, _ in suspect.sightings if each.speculative == target.speculative
                ]
                if len(tried) < _TARGETS_TRIED and not any(each is target for each in tried):
                    suspect.sightings.append((target, shift.context))

    def _relocated_locks(self) -> Iterator[Clause]:
        """Only a rule in a lock's own file is an exception to it."""
        old, new = self._books
        if locks := [each for each in self._shared if each.locked]:
            main = {old.policy.modules[0].file.name: new.policy.modules[0].file.name}
            moved = {
                c for c in self._shared if {main.get(f, f) for f in old.files(c)} != new.files(c)
            }
            for lock in locks:
                rules = self._shared if lock in moved else moved
                rivals = (each for each in rules if each.is_beside(lock) and each.is_looser(lock))
                if any(self._may_except(each, lock) for each in rivals):
                    yield lock

    def _may_except(self, rule: Clause, lock: Clause) -> bool:
        layouts = self._layouts if rule.subject in PATH_SUBJECTS else [None]
        return rule.subject not in SETTINGS and any(narrower(rule, lock, at) for at in layouts)

    def _renamed(self) -> list[Clause]:
        """The rules that name other classes under the other catalogue."""
        old, new = self._books
        if old.policy.catalogue_additions == new.policy.catalogue_additions:
            return []
        commands = (each for each in self._shared if each.subject == Subject.COMMAND)
        return [each for each in commands if old.naming(each) != new.naming(each)]

    def _rules_under(self, setting: Clause) -> Iterator[Clause]:
        """The unchanged rules through which a setting may show what it has not shown alone."""
        rules = (c for c in self._shared if c.subject not in SETTINGS)
        lenient = (c for c in rules if c.decision is not Decision.DENY)
        if setting.subject == Subject.ACTION:
            yield from (rule for rule in lenient if self._names_to_new_effect(rule, setting))
        elif setting.subject == AUTONOMY:  # it cuts one way, so one sighting is enough
            scopes = (WORKSPACE, setting.scope, (Source.AGENT, setting.pattern))
            for rule in (_EVERY_WRITE, *(each for each in lenient if each.scope in scopes)):
                if self._known.isdisjoint({(setting, True), (setting, False)}):
                    yield rule

    def _names_to_new_effect(self, rule: Clause, setting: Clause) -> bool:
        name = setting.pattern
        outside = name == "write_outside_worktree" and rule.subject in PATH_SUBJECTS
        if not outside and not any(name in book.naming(rule).classes for book in self._books):
            return False
        # A declaration is met as a tool that it alone matches.
        kind = Subject(rule.subject) if rule.subject in list(Subject) else Subject.TOOL
        traits = Traits(kind, frozenset({name}), neutral=kind is Subject.TOOL)
        return any(
            setting in shift.culprits and (setting, shift.after > shift.before) not in self._known
            for layout in (self._layouts if outside else [None])
            for shift in self._comparison.shifts(Target(traits, (rule,), list, layout))
        )
