"""Rules that can never decide. Each has a cause that its author can see, and is proved idle."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from handrail.analysis.cells import Cell, context_in, site_at
from handrail.analysis.clauses import Clause, clauses_in
from handrail.analysis.deltas import DecisionDelta, Permissiveness
from handrail.analysis.lint.conditions import impossibility
from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.analysis.regions.untargeted import classes_and_opaque, unknown_places
from handrail.language.diagnostics import Diagnostic, Severity
from handrail.model.layers import PROJECT_LAYER
from handrail.model.scope import WORKSPACE, scopes_in_play
from handrail.model.vocabulary import CLASSES, Subject
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics.match import is_narrower, subjects_of
from handrail.semantics.precedence import overrides
from handrail.semantics.traits import Traits
from handrail.subjects import targets_of

_TEXTS = {
    "duplicate-rule": ("{rule} repeats {other}", "delete one of the two"),
    "idle-condition": (
        "the conditions change nothing: {other} says the same wherever they hold",
        "delete this rule, or give the other one a condition",
    ),
    "overridden": (
        "{rule} never decides: wherever it applies, a rule such as {other} prevails",
        "delete it, or change the conditions",
    ),
    "tied-rule": (
        "{rule} never decides: it ties with {other}, and the stricter wins",
        "delete it, or make it narrower so that it is an exception",
    ),
    "under-lock": (
        "{rule} never decides: {other} is a floor",
        "delete it; only a narrower rule in the lock's own file and scope is an exception",
    ),
    "under-write": (
        "{rule} never decides: a delete is also a write, and {other} overrules it",
        "make the same exception for `write path`, or delete it",
    ),
    "under-action": (
        "{rule} never decides: {other} overrules it",
        "move it into an agent or a space, which may lift an unlocked `action` rule, or delete one",
    ),
}
_OVERRULED = "{rule} never decides an action of the class {name}: {other} overrules it"
_INSTEAD_OF_THE_DEFAULT = (
    "delete the `action` rule: the class asks by default, and a default gives way to this rule"
)


class _Cause(NamedTuple):
    code: str
    other: RuleOccurrence


def dead_rules(context: LintContext) -> Iterator[Diagnostic]:
    """Report the rules whose deletion would change no verdict."""
    # A file that is imported into two scopes may be idle in only one of them.
    uses = defaultdict(list)
    for rule in context.own_rules:
        if not impossibility(context, rule.clause):
            uses[rule.span, rule.clause.pattern].append(rule)
    for rules in uses.values():
        try:
            found = [next(_diagnoses(context, rule), None) for rule in rules]
        except BudgetExceeded:
            message = f"{rules[0].name} may never decide, but overlaps too many others to be sure"
            help = "see whether `handrail diff` finds a change when it is deleted"
            yield context.warning(rules[0], "unproven", message, help, severity=Severity.NOTE)
            continue
        if found[0] and all(found):
            yield found[0]


def overruled_by_baselines(context: LintContext) -> Iterator[Diagnostic]:
    """Report the project's rules that get no action past a stricter rule of a baseline."""
    for rule in context.own_rules:
        if rule.clause.layer == PROJECT_LAYER:
            with suppress(BudgetExceeded):  # then nothing is proved
                yield from itertools.islice(_overrulings(context, rule), 1)


def _overrulings(context: LintContext, rule: RuleOccurrence) -> Iterator[Diagnostic]:
    clause = rule.clause
    for other in _baseline_rules_over(context, clause):
        deltas = list(_where_it_shows(context, rule))
        if other.is_setting and not clause.is_setting:
            escapes, weaker = any(_escapes(delta, other) for delta in deltas), _OVERRULED
        else:
            escapes = any(delta.after > Permissiveness[other.decision.name] for delta in deltas)
            weaker = "{rule} gets no action past {other}"
        if not escapes:
            text = weaker if deltas else "{rule} never decides: {other} overrules it"
            cited = f"the baseline's {rule.cite(context.first(other))}"
            message = text.format(rule=rule.name, other=cited, name=other.pattern)
            help = "no rule here can loosen a baseline; have the exception made there"
            yield context.warning(rule, "under-baseline", message, help, context.example(rule))


def _baseline_rules_over(context: LintContext, clause: Clause) -> Iterator[Clause]:
    """Yield the baselines' stricter rules that are in play wherever the clause is."""
    near = [
        c for subject in subjects_of(clause.subject) for c in context.containers(clause, subject)
    ]
    if clause.is_setting:
        near += context.containers(clause)
    else:
        named = context.book.named_classes(clause, context.layouts[0])
        near += (rule for rule in clauses_in(context.book.settings) if str(rule) in named)
    for other in near:
        binds = other.scope in (clause.scope, WORKSPACE) and other.is_present_with(clause)
        if binds and other.layer != clause.layer and clause.is_looser(other):
            yield other


def _diagnoses(context: LintContext, rule: RuleOccurrence) -> Iterator[Diagnostic]:
    stands_somewhere = cache(partial(_stands_somewhere, context, rule.clause))
    for code, other in _causes(context, rule):
        if code == "overridden" and stands_somewhere():
            continue
        is_plain = not (other.clause.pack or other.clause.conditions or rule.clause.conditions)
        is_idle = is_plain and _is_plainly_idle(context, rule, code)
        shown = iter(()) if is_idle else _where_it_shows(context, rule)
        message, help = _TEXTS[code]
        if first := next(shown, None):
            deltas = itertools.chain([first], shown)
            if code != "under-action" or any(_escapes(delta, other.clause) for delta in deltas):
                continue
            message = _OVERRULED
        fixes = [] if first else rule.deleting()
        if code == "under-action" and _is_default(other.clause):
            help = _INSTEAD_OF_THE_DEFAULT
            fixes = [] if other.clause.pack else other.deleting(f"`action {other.clause}`")
        elif code == "under-write":
            fixes.insert(0, rule.adding(Subject.WRITE, rule.clause.pattern))
        message = message.format(rule=rule.name, other=rule.cite(other), name=other.clause.pattern)
        harmless = code == "duplicate-rule" and other.clause.pack
        severity = Severity.NOTE if harmless else Severity.WARNING
        example = context.example(rule)
        yield context.warning(rule, code, message, help, example, severity, fixes=fixes)


def _causes(context: LintContext, rule: RuleOccurrence) -> Iterator[_Cause]:
    clause = rule.clause
    for other in (clause, *context.containers(clause)):
        yield from _causes_in_container(context, rule, other)
    if clause.subject is Subject.DELETE:
        for write in context.containers(clause, Subject.WRITE):
            binds = write.scope in (clause.scope, WORKSPACE) and write.is_present_with(clause)
            if binds and clause.is_looser(write):
                yield _Cause("under-write", context.first(write))
    for action in _actions_over(context, clause):
        yield _Cause("under-action", context.first(action))


def _causes_in_container(
    context: LintContext, rule: RuleOccurrence, other: Clause
) -> Iterator[_Cause]:
    clause = rule.clause
    tied = clause.is_beside(other) and (targets_of(clause.pattern).contains(other.pattern))
    if not other.is_present_with(clause):
        if _may_prevail(context, other, clause):
            yield _Cause("overridden", context.first(other))
    elif tied and not clause.is_present_with(other):
        if other.decision is clause.decision:
            yield _Cause("idle-condition", context.first(other))
        elif _is_under_lock(context, rule, other):
            yield _Cause("under-lock", context.first(other))
    elif other is clause or (tied and other.decision is clause.decision):
        copies = (RuleOccurrence(other, span) for span in context.book.spans[other])
        kept = min(copies, key=lambda copy: _seniority(context, copy))
        # Braces that list two names for one thing do no harm.
        if kept.span != rule.span and _seniority(context, kept) < _seniority(context, rule):
            yield _Cause("duplicate-rule", kept)
    elif tied and clause.is_looser(other) and (other.locked or not clause.locked):
        yield _Cause("tied-rule", context.first(other))
    elif _is_under_lock(context, rule, other):
        yield _Cause("under-lock", context.first(other))


def _may_prevail(context: LintContext, other: Clause, clause: Clause) -> bool:
    """Tell whether a rule with other conditions, which contains the clause, can win against it."""
    if not clause.is_beside(other) or other.decision is clause.decision:
        return False
    wins = clause.is_looser(other) or is_narrower(other, clause, site_at(None))
    return wins and context.can_coincide(clause, other)


def _stands_somewhere(context: LintContext, clause: Clause) -> bool:
    """Tell whether a clause prevails for some target.

    A rule that only repeats a default is idle too, though nothing prevails against it.
    """
    scopes, book = scopes_in_play(context_in(clause.scope)), context.book
    if clause.is_setting:
        rivals = [clause, *context.containers(clause)]
        cells = [Cell(Traits(Subject.ACTION), tuple(rivals), list)]
    else:
        cells = list(context.cells(clause))
    # Then none of the many ways in which the conditions could come out need be tried.
    if any(_is_unrivalled(clause, cell) for cell in cells):
        return True
    parts = (part for cell in cells for part in context.splitter.split(cell, ())[0])
    return any(clause in book.deciding(part, scopes) for part in parts)


def _is_unrivalled(clause: Clause, cell: Cell) -> bool:
    """Tell whether each other rule of a cell is overridden by the clause, or is merely like it."""
    site = site_at(cell.roots)
    return clause in cell.matched and all(
        overrides(clause, other, site)
        or (other.decision is clause.decision and not overrides(other, clause, site))
        for other in cell.matched
    )


def _is_under_lock(context: LintContext, rule: RuleOccurrence, lock: Clause) -> bool:
    clause = rule.clause
    binds = lock.locked and lock.scope in (clause.scope, WORKSPACE) and clause.is_looser(lock)
    return binds and not (
        clause.is_beside(lock) and context.book.files(lock) == {rule.span.file.name}
    )


def _seniority(context: LintContext, rule: RuleOccurrence) -> tuple[object, ...]:
    """Rank rules that say the same: the lock stays, then the shared one, then the first."""
    main = rule.span.file is context.book.policy.modules[0].file
    place = rule.span.file.name, rule.span.line
    return not rule.clause.locked, not rule.clause.pack, main, place


def _actions_over(context: LintContext, clause: Clause) -> Iterator[Clause]:
    if clause.is_setting:
        return
    for scope in dict.fromkeys((clause.scope, WORKSPACE)):
        for action in context.book.lookup(scope, Subject.ACTION):
            binds = clause.is_looser(action) and (action.locked or scope == clause.scope)
            binds = binds and action.is_present_with(clause)
            if binds and str(action) in context.book.named_classes(clause, context.layouts[0]):
                yield action


def _is_plainly_idle(context: LintContext, rule: RuleOccurrence, code: str) -> bool:
    """Tell, without a search, whether a rule is idle.

    A rule whose twin matches all that it does can matter only as an exception to a lock.
    """
    clause = rule.clause
    is_copy = len(set(context.book.spans[clause])) > 1 and code == "duplicate-rule"
    has_twin = code in ("duplicate-rule", "tied-rule") and clause.subject is not Subject.COMMAND
    return (is_copy or has_twin) and (clause.scope, clause.subject) not in context.locked


def _where_it_shows(context: LintContext, rule: RuleOccurrence) -> Iterator[DecisionDelta]:
    """Yield the verdicts that would change if the rule were deleted."""
    clause = rule.clause
    less, comparison = context.adding(rule)
    books = less, context.book
    cells = itertools.chain(
        classes_and_opaque() if clause.is_setting else context.partitioner.alone(clause),
        unknown_places(books, clause.subject) if clause.restricts or clause.is_total else (),
        context.partitioner.among_others(
            clause, books, lambda sketch: any(comparison.deltas(sketch))
        ),
    )
    # Nobody keeps a rule for its say in a git-ignored folder, where the one over it has none.
    real = (t for t in cells if not (t.speculative and t.traits.kind is Subject.DELETE))
    yield from itertools.chain.from_iterable(map(comparison.deltas, real))
    if comparison.unfinished:
        raise BudgetExceeded


def _escapes(delta: DecisionDelta, action: Clause) -> bool:
    """Return whether an action of the class goes ahead more freely than its rule lets it.

    `git push --dry-run` has no class to rule on, and a dial is no doing of the rule's.
    """
    traits = delta.cell.traits
    classed = str(action) in traits.classes or traits.kind is Subject.TOOL
    return classed and delta.after > Permissiveness[action.decision.name] and not delta.dialled


def _is_default(action: Clause) -> bool:
    return action.decision is CLASSES[str(action)].default and not action.locked
