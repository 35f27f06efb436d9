"""Rules that overlap, where the one that wins is probably not the one that was meant to."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from handrail.analysis.clauses import SETTINGS, Clause
from handrail.analysis.lint.study import Study, Written
from handrail.analysis.outcomes import Level, narrower, speakers, voices
from handrail.analysis.regions.domain import Domain
from handrail.analysis.regions.paths import Paths
from handrail.analysis.regions.unify import TooIntricate
from handrail.analysis.targets import Target, context_of
from handrail.language.diagnostics import Diagnostic, Severity
from handrail.language.policy import WORKSPACE
from handrail.model.vocabulary import PATH_SUBJECTS, Decision, Subject
from handrail.patterns.paths import ANYWHERE, DEEP, PathPattern
from handrail.patterns.paths import WORKSPACE as IN_WORKSPACE


def lifted_denies(study: Study) -> Iterator[Diagnostic]:
    """An agent's or a space's rule comes first, however much narrower the workspace's deny is."""
    denies = {
        subject: [c for c in study.book.filed(WORKSPACE, subject) if c.decision is Decision.DENY]
        for subject in Subject
    }
    for rule in study.own_rules:
        clause = rule.clause
        lenient = clause.decision is not Decision.DENY and clause.subject not in SETTINGS
        if lenient and clause.scope != WORKSPACE:
            with suppress(TooIntricate):
                if found := next(_lifts(study, rule, denies[Subject(clause.subject)]), None):
                    yield _lifted(study, rule, *found)


def _lifts(study: Study, rule: Written, denies: list[Clause]) -> Iterator[tuple[Clause, Target]]:
    clause = rule.clause
    domain = study.atlas.domains(Subject(clause.subject))[0]
    context = context_of(clause.scope)
    for deny, target in _overlaps(domain, clause, [each for each in denies if not each.locked]):
        if deny.pattern.contains(clause.pattern) or narrower(clause, deny, target.layout):
            continue  # to spell out a part of the deny is to mention it
        for shift in study.adding(rule)[1].shifts(target):
            lifts = (shift.context, shift.before, shift.lifted) == (context, Level.DENY, deny)
            if lifts and study.example(rule, target):
                yield deny, target


def _lifted(study: Study, rule: Written, deny: Clause, target: Target) -> Diagnostic:
    other = study.first(deny)
    fix = "repeat that rule at the top level with" if other.in_pack else "start that rule with"
    return study.warning(
        rule,
        "lifts-deny",
        f"in {rule.clause.scope}, {rule.name} lifts {rule.cite(other)} without mentioning it",
        f"{fix} `locked`, so that no scope lifts it, or repeat it in this block",
        study.example(rule, target),
    )


def failed_exceptions(study: Study) -> Iterator[Diagnostic]:
    """`**/*.md allow` reaches outside `./** deny`, so it is not narrower, and loses inside it."""
    for rule in study.own_rules:
        clause = rule.clause
        if clause.subject in PATH_SUBJECTS and clause.pattern.anchor == ANYWHERE:
            beside = study.book.filed(clause.scope, clause.subject)
            trees = [each for each in beside if clause.is_looser(each) and each.pattern.is_tree]
            trees.sort(key=lambda each: len(study.layouts[0].stem(each.pattern)))
            if clause.pattern.segments != (DEEP,):
                with suppress(TooIntricate):
                    if found := next(_defeats(study, rule, trees), None):
                        yield found


def _defeats(study: Study, rule: Written, trees: list[Clause]) -> Iterator[Diagnostic]:
    clause = rule.clause
    domain = study.atlas.domains(Subject(clause.subject))[0]
    assert isinstance(domain, Paths)
    for tree, target in _overlaps(domain, clause, trees):
        everywhere = domain.layout.matches(tree.pattern, domain.layout.workspace)
        # Elsewhere the stricter rule may well be the exception, as `./vendor/** deny` would be.
        if not everywhere and (tree.locked or tree.pattern.anchor != IN_WORKSPACE):
            continue
        winners = speakers(voices(study.book, target), (clause.scope,))
        example = study.example(rule, target)
        in_workspace = example and getattr(example, clause.subject).startswith("./")
        if in_workspace and tree in winners and not narrower(tree, clause, target.layout):
            stem = () if everywhere else tree.pattern.fixed
            offer = PathPattern(IN_WORKSPACE, stem + clause.pattern.segments)
            yield study.warning(
                rule,
                "not-narrower",
                f"{rule.name} is no exception to {rule.cite(study.first(tree))}: "
                "it also matches paths outside that one, so neither is narrower",
                f"write `{offer}`" if everywhere else f"if it should be, add a rule for `{offer}`",
                example,
                Severity.WARNING if everywhere else Severity.NOTE,
            )


def _overlaps(
    domain: Domain[Any], clause: Clause, others: list[Clause]
) -> Iterator[tuple[Clause, Target]]:
    regions = list(domain.regions(clause)) if others else []
    for other in others:
        for part in (part for region in regions for part in domain.meet(region, other)):
            yield from ((other, target) for target in domain.targets(part) if not target.minor)
