"""Rules that overlap, where the one that wins is probably not the one that was meant to."""

import itertools
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from handrail.analysis.cells import NO_CONDITIONS, Cell, context_in, site_at
from handrail.analysis.clauses import Clause, with_pattern
from handrail.analysis.deltas import Permissiveness
from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.language.diagnostics import Diagnostic, Fix, Severity
from handrail.language.policy import PACK_PREFIX
from handrail.model.roots import ANYWHERE, Roots, split_path
from handrail.model.roots import WORKSPACE as IN_WORKSPACE
from handrail.model.scope import WORKSPACE
from handrail.model.vocabulary import DEFAULT_MODE, Decision
from handrail.patterns.paths import DEEP, PathPattern
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics.implication import all_follow
from handrail.semantics.match import contains, is_narrower

_PathRule = Clause[PathPattern]
_REWRITE = "write `{}`"


def lifted_denies(context: LintContext) -> Iterator[Diagnostic]:
    """Report an agent's or a space's rule that lifts a workspace deny which it does not mention."""
    top_level = (rule for rule in context.book.clauses if rule.scope == WORKSPACE)
    denies = {rule for rule in top_level if rule.decision is Decision.DENY and not rule.locked}
    for rule in context.own_rules:
        clause = rule.clause
        lenient = clause.decision is not Decision.DENY and not clause.is_setting
        if lenient and clause.scope != WORKSPACE:
            with suppress(BudgetExceeded):
                if found := next(_lifts(context, rule, denies), None):
                    yield _lifted(context, rule, *found)


def _lifts(
    context: LintContext, rule: RuleOccurrence, denies: set[Clause]
) -> Iterator[tuple[Clause, Cell]]:
    clause = rule.clause
    for deny, cell in context.overlaps(clause, denies.difference(context.containers(clause))):
        if contains(deny, clause, site_at(cell.roots)):
            continue  # to spell out a part of the deny is to mention it
        plain = structs.replace(cell, circumstances=NO_CONDITIONS)
        for delta in context.adding(rule)[1].deltas(plain):
            was_denied = delta.before is Permissiveness.DENY and delta.lifted is deny
            mode = delta.cell.circumstances.mode or DEFAULT_MODE
            in_scope = delta.context == replace(context_in(clause.scope), mode=mode)
            if was_denied and in_scope and context.example(rule, cell):
                yield deny, cell


def _lifted(context: LintContext, rule: RuleOccurrence, deny: Clause, cell: Cell) -> Diagnostic:
    other = context.first(deny)
    help = "start that rule with `locked`, so that no scope lifts it, or repeat it in this block"
    fixes = [other.locking(), Fix.adding(other.span.text, rule.span)]
    if deny.pack:
        use = f"use {deny.pack.removeprefix(PACK_PREFIX)}"
        help, fixes = f"add `{use}` to this block", [Fix.adding(use, rule.span)]
    return context.warning(
        rule,
        "lifts-deny",
        f"in {rule.clause.scope}, {rule.name} lifts {rule.cite(other)} without mentioning it",
        help,
        context.example(rule, cell),
        fixes=fixes,
    )


def failed_exceptions(context: LintContext) -> Iterator[Diagnostic]:
    """Report a rule such as `**/*.md allow`, which reaches outside `./** deny` and so loses."""
    for rule in context.own(PathPattern):
        clause = rule.clause
        if clause.pattern.anchor == ANYWHERE and clause.pattern.segments != (DEEP,):
            beside = with_pattern(context.book.lookup(clause.scope, clause.subject), PathPattern)
            stricter = [c for c in beside if clause.is_looser(c) and not c.pattern.floats]
            stricter.sort(key=lambda other: len(other.pattern.stem(context.layouts[0])))
            with suppress(BudgetExceeded):
                found = (
                    warning for other in stricter for warning in _defeats(context, rule, other)
                )
                yield from itertools.islice(found, 1)


def _defeats(
    context: LintContext, rule: RuleOccurrence[PathPattern], other: _PathRule
) -> Iterator[Diagnostic]:
    clause, roots = rule.clause, context.layouts[0]
    offer = _anchored(clause.pattern, other, roots)
    if offer is None or not context.can_coincide(clause, other):
        return
    help = offer.help.format(offer.pattern)
    if missing := [c.text for c in other.conditions if not all_follow([c], clause.conditions)]:
        help += f", with `{' '.join(missing)}`"
    fixes = [rule.adding(clause.subject, offer.pattern, *missing)]
    if offer.help == _REWRITE and not missing:
        fixes = context.rewriting(rule, offer.pattern) or fixes
    for general in context.cells(replace(clause, pattern=offer.pattern)):
        cell = general.supposing(clause, other)
        loses = not cell.minor and other in context.book.deciding(cell, (clause.scope,))
        if loses and clause in cell.matched and not is_narrower(other, clause, site_at(roots)):
            yield context.warning(
                rule,
                "not-narrower",
                f"{rule.name} is no exception to {rule.cite(context.first(other))}: "
                "it also matches paths outside that one, so neither is narrower",
                help,
                context.example(rule, cell),
                offer.severity,
                fixes=fixes,
            )


class _Offer(NamedTuple):
    pattern: PathPattern
    help: str
    severity: Severity = Severity.WARNING


def _anchored(floating: PathPattern, other: _PathRule, roots: Roots) -> _Offer | None:
    """Offer the pattern as an exception to the other rule, if that seems to be what is meant."""
    wide = other.pattern
    if wide.is_tree and wide.matches_path(split_path(roots.workspace), roots):
        return _Offer(structs.replace(floating, anchor=IN_WORKSPACE), _REWRITE)
    for segments in (floating.segments, floating.segments[1:]):
        same_anchor = structs.replace(floating, anchor=wide.anchor, segments=segments)
        if wide.segments != (DEEP,) and is_narrower(
            replace(other, pattern=same_anchor), other, site_at(roots)
        ):
            return _Offer(same_anchor, "add a rule for `{}`")
    # Here the stricter rule may well be the exception, as `./vendor/** deny` would be.
    is_folder = wide.is_tree and not posixpath.splitext("/".join(wide.segments))[1]
    if is_folder and wide.anchor == IN_WORKSPACE and not other.locked:
        within = structs.replace(
            floating, anchor=IN_WORKSPACE, segments=wide.fixed + floating.segments
        )
        return _Offer(within, "if it should be, add a rule for `{}`", Severity.NOTE)
    return None
