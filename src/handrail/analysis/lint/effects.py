"""Commands that a rule allows, and that a rule about their own words stops all the same."""

import itertools
import posixpath
from collections.abc import Iterator
from contextlib import suppress

from handrail.analysis.cells import Example, context_in
from handrail.analysis.clauses import Clause, has_pattern, with_pattern
from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.effects.requests import effects_of
from handrail.language.diagnostics import Diagnostic
from handrail.model.effects import HostAccess, PathAccess
from handrail.model.request import Request
from handrail.model.roots import split_path, starts_with
from handrail.model.scope import scopes_in_play
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import RunsIn
from handrail.patterns.glob import PatternError
from handrail.patterns.hosts import HostPattern, parse_host
from handrail.patterns.paths import PathPattern, parse_path
from handrail.patterns.unify import BudgetExceeded
from handrail.subjects import rule_head
from handrail.subjects.command.samples import sample_line

_Place = tuple[Subject, PathPattern | HostPattern]


def stopped_commands(context: LintContext) -> Iterator[Diagnostic]:
    """Report allows such as `command rm -rf build`, whose delete has a rule of its own."""
    for rule in context.own(CommandPattern):
        moves = any(isinstance(condition.test, RunsIn) for condition in rule.clause.conditions)
        if rule.clause.decision is Decision.ALLOW and not moves:
            with suppress(BudgetExceeded, PatternError):
                yield from itertools.islice(_stops(context, rule), 1)


def _stops(context: LintContext, rule: RuleOccurrence[CommandPattern]) -> Iterator[Diagnostic]:
    clause = rule.clause
    first, second = (Request(command=sample_line(clause.pattern.words, filler)) for filler in "xy")
    for kind, place in _places(context, first):
        other = _stopper(context, Clause(clause.scope, kind, place, conditions=clause.conditions))
        if other and (kind, place) in _places(context, second):  # so it is no wildcard's doing
            yield context.warning(
                rule,
                "effect-stopped",
                f"{rule.name} allows the command, but {rule.cite(context.first(other))} "
                "still stops what it does",
                f"add `{rule_head(other.subject, place)} allow`, or delete it",
                Example(first).by(context_in(clause.scope)).request,
                fixes=[rule.adding(other.subject, place), *rule.deleting()],
            )


def _places(context: LintContext, request: Request) -> Iterator[_Place]:
    """Yield the places that the command names. It may well have an option for the others."""
    roots, line = context.layouts[0], str(request.command)
    for effect in effects_of(request, context.environment, context.book.policy.catalogue):
        match effect:
            case PathAccess(kind, str(path)) if posixpath.basename(path) in line:
                yield kind, parse_path(roots.spell(split_path(path)))
            case HostAccess(str(host), port):
                yield Subject.NETWORK, HostPattern(parse_host(host).hosts, port)


def _stopper(context: LintContext, place: Clause) -> Clause | None:
    """Return the rule that stops this effect, unless it is free in some scope, case or part."""
    cell, scopes = next(context.cells(place), None), scopes_in_play(context_in(place.scope))
    if cell is None or any(c.scope not in scopes and not c.restricts for c in cell.matched):
        return None
    if any(rule.conditions and not rule.restricts for rule in cell.matched):
        return None
    cell = cell.supposing(place)
    stopper = next((rule for rule in context.book.deciding(cell, scopes) if rule.restricts), None)
    if stopper and cell.roots and has_pattern(place, PathPattern):
        folder = place.pattern.stem(cell.roots)
        rules = with_pattern(
            context.partitioner.domains(place.subject)[0].index.clauses, PathPattern
        )
        allowed = (rule.pattern.stem(cell.roots) for rule in rules if not rule.restricts)
        if any(starts_with(stem, folder) for stem in allowed):
            return None
    return stopper
