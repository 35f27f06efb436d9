"""A policy with all that the checks ask of it."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Generic, cast

from msgspec import Struct

from handrail.analysis.causes import CausingCommands
from handrail.analysis.cells import Cell, context_in
from handrail.analysis.clauses import (
    Clause,
    ClauseKind,
    P,
    P_co,
    Provisions,
    clauses_in,
    has_pattern,
)
from handrail.analysis.conditions import ConditionSplitter
from handrail.analysis.conditions.patterns import settled_by_pattern
from handrail.analysis.conditions.truths import can_all_hold
from handrail.analysis.deltas import Comparison
from handrail.analysis.regions import Partitioner
from handrail.analysis.regions.untargeted import classes_and_opaque
from handrail.analysis.rulebook import Rulebook, lists_alternatives
from handrail.effects.suite_environment import suite_environment
from handrail.language.diagnostics import Diagnostic, Fix, Severity
from handrail.language.policy import Policy
from handrail.language.syntax import RuleStatement, Span
from handrail.model.request import Request
from handrail.model.roots import Roots
from handrail.model.vocabulary import Subject
from handrail.patterns.unify import BudgetExceeded
from handrail.subjects import Pattern, rule_head, targets_of

_ORDER = attrgetter("number")


class RuleOccurrence(Struct, Generic[P_co], frozen=True):
    """A rule, in one of the places where the policy says it."""

    clause: Clause[P_co]
    span: Span

    @property
    def name(self) -> str:
        """How a message that underlines the rule refers to it."""
        return f"`{self.clause.pattern}`" if lists_alternatives(self.span) else "this rule"

    def if_alone(self, fix: Fix) -> list[Fix]:
        """Return the fix, unless it would change the statement's other alternatives too."""
        return [] if lists_alternatives(self.span) else [fix]

    def deleting(self, noun: str = "this rule") -> list[Fix]:
        """Return the fix that deletes the rule."""
        return self.if_alone(Fix.deleting(noun, self.span))

    def adding(self, subject: Subject, pattern: Pattern, *conditions: str) -> Fix:
        """Return the fix that adds a rule with this one's decision and conditions, and any more."""
        own = (condition.text for condition in self.clause.conditions)
        words = [rule_head(subject, pattern), self.clause.decision, *own, *conditions]
        return Fix.adding(" ".join(words), self.span)

    def locking(self) -> Fix:
        """Return the fix that starts the rule with `locked`."""
        title = f"Lock the rule at {self.span.place}"
        return Fix(title, "locked ", (self.span.within(0, 0),))

    def cite(self, other: "RuleOccurrence") -> str:
        """Spell the other rule, as a message about this one refers to it."""
        clause, span = other.clause, other.span
        lock = "locked " if clause.locked else ""
        text = f"{lock}{rule_head(clause.subject, clause.pattern)} {clause.decision}"
        text = " ".join([text, *(condition.text for condition in clause.conditions)])
        place = "line " if span.file is self.span.file else f"{span.file.name}:"
        return f"`{text}` ({place}{span.line})"


class LintContext:
    """One policy's rules and regions, shared by the checks."""

    def __init__(self, policy: Policy, layouts: Sequence[Roots]) -> None:
        provisions = Provisions()
        self.book = Rulebook(policy, provisions)
        self.partitioner = Partitioner(provisions, [self.book], layouts)
        self.layouts = layouts
        self.environment = suite_environment(roots=layouts[0])
        lines = (line for module in policy.modules for line in module.statements)
        self.statements = {line.span: line for line in lines if isinstance(line, RuleStatement)}
        self.rules = [
            RuleOccurrence(clause, span)
            for clause in self.book.clauses
            if clause.kind is ClauseKind.RULE
            for span in dict.fromkeys(self.book.spans[clause])
        ]
        self.own_rules = [rule for rule in self.rules if not rule.clause.pack]
        """A pack is not its user's to fix."""
        self.alternatives: dict[Span, list[Clause]] = defaultdict(list)
        for rule in self.own_rules:
            self.alternatives[rule.span].append(rule.clause)
        self.locked = {(rule.scope, rule.subject) for rule in self.book.clauses if rule.locked}
        self.splitter = ConditionSplitter([self.book])
        self._causes = CausingCommands([self.book])

    def own(self, kind: type[P]) -> list[RuleOccurrence[P]]:
        """Return the user's own rules whose patterns are of this type."""
        rules = [rule for rule in self.own_rules if has_pattern(rule.clause, kind)]
        return cast(list[RuleOccurrence[P]], rules)

    def first(self, clause: Clause) -> RuleOccurrence:
        """Return the first place where the policy says a rule."""
        return RuleOccurrence(clause, self.book.spans[clause][0])

    def adding(self, rule: RuleOccurrence) -> tuple[Rulebook, Comparison]:
        """Return the policy without the rule, and that compared with the policy as it is."""
        less = self.book.without(rule.clause, rule.span)
        return less, Comparison((less, self.book), [rule.clause], self._causes, self.splitter)

    def containers(
        self, clause: Clause, subject: Subject | None = None, kind: ClauseKind = ClauseKind.RULE
    ) -> Iterator[Clause]:
        """Yield the other clauses, by default rules of its subject, that contain it anywhere."""
        subject = subject or clause.subject
        if clause.is_setting:
            near = clauses_in(self.book.settings)
        else:
            near = self.partitioner.domains(subject)[0].index.possible_containers(clause.pattern)
        for other in near:
            is_wanted = other is not clause and other.subject is subject and other.kind is kind
            if is_wanted and targets_of(other.pattern).contains(clause.pattern):
                yield other

    def cells(self, clause: Clause) -> Iterator[Cell]:
        """Yield the most general cells of a clause's own subject, in the first layout."""
        domain = self.partitioner.domains(clause.subject)[0]
        return (cell for region in domain.regions(clause) for cell in region.cells())

    def overlaps(self, clause: Clause, others: set[Clause]) -> Iterator[tuple[Clause, Cell]]:
        """Yield each of these asks and denies that the rule meets, with the cells of both."""
        domain = self.partitioner.domains(clause.subject)[0]
        for region in domain.regions(clause):
            for other in sorted(others.intersection(region.restrictions()), key=_ORDER):
                parts = region.intersect(other) if other.subject is clause.subject else ()
                if parts and self.can_coincide(clause, other):
                    major = (cell for part in parts for cell in part.cells() if not cell.minor)
                    yield from ((other, cell.supposing(clause, other)) for cell in major)

    def can_coincide(self, one: Clause, other: Clause) -> bool:
        """Return whether the conditions of both rules could hold for a target of both."""
        catalogue, conditions = self.book.policy.catalogue, (*one.conditions, *other.conditions)
        return can_all_hold(conditions, catalogue) and not any(
            settled_by_pattern(rule.pattern, condition.test, catalogue) is condition.negated
            for rule, condition in itertools.product((one, other), conditions)
        )

    def example(self, rule: RuleOccurrence, cell: Cell | None = None) -> Request | None:
        """Return an action that the rule matches, by someone whom it binds."""
        clause = rule.clause
        if clause.is_setting:
            cell = next(t for t in classes_and_opaque() if "".join(t.traits.classes) == str(clause))
        try:
            cells = [cell] if cell else self.partitioner.alone(clause)
            rules = [clause, *sorted(cell.circumstances.present - {clause})] if cell else [clause]
            staged = (self.splitter.examples_for(rules, found.examples) for found in cells)
            example = next(itertools.chain.from_iterable(staged), None)
        except BudgetExceeded:
            return None
        if example is None:
            return None
        return example.by(replace(context_in(clause.scope), mode=example.request.mode)).request

    def warning(
        self,
        rule: RuleOccurrence,
        code: str,
        message: str,
        help: str,
        example: Request | None = None,
        severity: Severity = Severity.WARNING,
        *,
        fixes: Iterable[Fix] = (),
    ) -> Diagnostic:
        """Make a diagnostic that underlines the rule's pattern."""
        span = self.statements[rule.span].pattern_span
        request = example.to_json() if example else None
        return Diagnostic(span, code, message, help, severity, request, tuple(fixes))

    def rewriting(self, rule: RuleOccurrence, pattern: Pattern) -> list[Fix]:
        """Return the fix that gives the rule another pattern."""
        return rule.if_alone(Fix.writing(str(pattern), self.statements[rule.span].pattern_span))
