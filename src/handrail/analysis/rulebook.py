"""One policy as a set of provisions, and what the semantics makes of a cell under it."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Self

from handrail.analysis.cells import Cell, Circumstances, site_at
from handrail.analysis.clauses import (
    AgentDial,
    Clause,
    ClauseKind,
    Provision,
    Provisions,
    clauses_in,
)
from handrail.language.imports import scope_name
from handrail.language.policy import Policy, Rule
from handrail.language.syntax import Import, Span
from handrail.language.words import unquote
from handrail.model.request import Context
from handrail.model.roots import Roots
from handrail.model.scope import WORKSPACE, Scope, scopes_in_play
from handrail.model.vocabulary import SETTING_SUBJECTS, Decision, Dial, Subject
from handrail.semantics.context import ResolvedContext, resolve_context
from handrail.semantics.naming import Namer
from handrail.semantics.precedence import MatchedRule, determining, locks, rank
from handrail.semantics.resolve import MatchedDeclaration, MatchSet
from handrail.subjects.protocol import Naming

_KEPT_RANKINGS = 1 << 14


class Rulebook:
    """The provisions of one policy, and the places where it says each."""

    def __init__(self, policy: Policy, provisions: Provisions) -> None:
        self.policy = policy
        self.spans: dict[Provision, list[Span]] = {}
        self._namer = namer = Namer(policy)
        self._ranked = lru_cache(_KEPT_RANKINGS)(
            lambda rules, site, options: rank(rules, site, namer, options)
        )
        self._clause_of = {rule: provisions.intern(_clause(rule)) for rule in policy.rules}
        self._rules: dict[Clause, list[Rule]] = defaultdict(list)
        self._groups: dict[tuple[Scope, Subject], list[Clause]] = defaultdict(list)
        for rule, clause in self._clause_of.items():
            if clause not in self._rules:
                self._groups[clause.scope, clause.subject].append(clause)
            self._rules[clause].append(rule)
            self.spans.setdefault(clause, []).append(rule.span)
        for provision, span in _other_provisions(policy):
            self.spans.setdefault(provisions.intern(provision), []).append(span)
        self.clauses = clauses_in(self.spans)
        self.settings = [provision for provision in self.spans if provision.is_setting]

    def __contains__(self, provision: Provision) -> bool:
        return provision in self.spans

    def without(self, clause: Clause, span: Span) -> Self:
        """Return the rulebook as it would be if one rule were deleted."""
        less = copy.copy(self)
        less.spans = {**self.spans, clause: [kept for kept in self.spans[clause] if kept != span]}
        if not less.spans[clause]:
            del less.spans[clause]
        return less

    def lookup(self, scope: Scope, subject: Subject) -> list[Clause]:
        """Return the rules of one scope and subject."""
        return [rule for rule in self._groups.get((scope, subject), ()) if rule in self]

    def files(self, provision: Provision) -> set[str]:
        """Return the names of the files that say it."""
        return {span.file.name for span in self.spans[provision]}

    def naming(self, clause: Clause) -> Naming:
        """Return what a rule's words show, or the classes that a declaration gives."""
        if clause.kind is ClauseKind.RULE:
            return self._namer.naming(self._rules[clause][0])
        return Naming(clause.classes)

    def named_classes(self, clause: Clause, roots: Roots | None) -> frozenset[str]:
        """Return the classes that a declaration gives, or whose decision a rule may set aside."""
        if clause.kind is not ClauseKind.RULE or clause.decision is Decision.DENY:
            return clause.classes
        return self._namer.named_classes(self._rules[clause][0], site_at(roots))

    def written(self, clause: Clause) -> Rule | None:
        """Return the first rule that says the clause, if this policy has one."""
        return next(iter(self._rules.get(clause, ())), None)

    def resolve_context(self, context: Context, circumstances: Circumstances) -> ResolvedContext:
        """Return what holds for every cell in this context and these circumstances."""
        scopes = scopes_in_play(context)
        settings = [
            rule for s in scopes for subject in SETTING_SUBJECTS for rule in self.lookup(s, subject)
        ]
        present = self._written(filter(circumstances.has, settings))
        undecided = self._written(rule for rule in settings if rule in circumstances.undecided)
        return resolve_context(context, self.policy, present, site_at(None), self._namer, undecided)

    def match_set(self, cell: Cell) -> MatchSet:
        """Return all that the policy says about a cell, in a form that can be compared."""
        circumstances = cell.circumstances
        others = [c for c in cell.matched if c.kind is not ClauseKind.RULE and c in self]
        possible = [rule for rule in cell.candidates if circumstances.may_have(rule)]
        possible += (rule for rule in cell.matched if rule in circumstances.undecided)
        candidates = [rule for rule in possible if rule in self]
        present = list(filter(circumstances.has, cell.matched))
        sure = (*present, *(rule for rule in candidates if rule.is_total))
        return MatchSet(
            rules=frozenset(self._rank(present, cell)),
            of_cause=frozenset(self._rank(filter(circumstances.has, cell.cause), cell)),
            alternatives=frozenset(
                frozenset(self._rank((*sure, rule), cell)) for rule in candidates if rule.restricts
            ),
            declarations=frozenset(
                MatchedDeclaration(clause.scope, clause.classes, clause.layer)
                for clause in others
                if clause.kind is ClauseKind.DECLARATION
            ),
            guarded=any(clause.kind is ClauseKind.GUARDRAIL for clause in others),
        )

    def contenders(self, cell: Cell) -> list[Clause]:
        """Return the rules that have a say about the cell in some context and circumstances."""
        ranked = self._rank((rule for rule in cell.matched if not rule.conditions), cell)
        conditional = [rule for rule in cell.matched if rule.conditions and rule in self]
        return [self._clause_of[matched.rule] for matched in ranked] + conditional

    def deciding(self, cell: Cell, scopes: tuple[Scope, ...]) -> dict[Clause, MatchedRule]:
        """Return the determining rules and the locks, for the cell and for its cause."""
        ranked = self._rank(filter(cell.circumstances.has, (*cell.matched, *cell.cause)), cell)
        deciding = determining(ranked, scopes) + locks(ranked, scopes)
        return {self._clause_of[matched.rule]: matched for matched in deciding}

    def _rank(self, clauses: Iterable[Clause], cell: Cell) -> list[MatchedRule]:
        if not (rules := self._written(clauses)):
            return []
        return self._ranked(tuple(rules), site_at(cell.roots), cell.traits.unknown_options)

    def _written(self, clauses: Iterable[Clause]) -> list[Rule]:
        """Return a rule for each file that has one of the clauses: locks depend on the file."""
        by_file = {
            (clause, rule.span.file): rule
            for clause in clauses
            for rule in self._rules.get(clause, ())
            if rule.span in self.spans.get(clause, ())
        }
        return list(by_file.values())


def _clause(rule: Rule) -> Clause:
    return Clause(
        rule.scope,
        rule.subject,
        rule.pattern,
        rule.decision,
        rule.locked,
        rule.pack,
        conditions=rule.conditions,
        layer=rule.layer,
    )


def _other_provisions(policy: Policy) -> Iterator[tuple[Provision, Span]]:
    for found in policy.declarations:
        clause = Clause(found.scope, Subject.TOOL, found.pattern, kind=ClauseKind.DECLARATION)
        yield (
            replace(
                clause,
                classes=frozenset(found.classes),
                roles=frozenset(found.roles),
                layer=found.layer,
            ),
            found.span,
        )
    for part in policy.layers:
        for space, line in part.autonomy:
            agent = scope_name(line.agent)
            if (dial := part.dials[space.name, agent]) is not Dial.ACT_WITH_APPROVAL:
                yield AgentDial(space, agent, dial, layer=part.layer), line.span
    for file in policy.guarded_imports:
        guard = Clause(
            WORKSPACE, Subject.WRITE, file, Decision.ASK, locked=True, kind=ClauseKind.GUARDRAIL
        )
        yield guard, import_of(policy, file.segments[-1])


def import_of(policy: Policy, ending: str | tuple[str, ...]) -> Span:
    """Return the line that imports a file whose name ends like this."""
    modules = (module for part in policy.layers for module in part.modules)
    lines = (line for module in modules for line in module.statements)
    imports = (line for line in lines if isinstance(line, Import))
    return max(imports, key=lambda line: unquote(line.path).endswith(ending)).span


def lists_alternatives(statement: Span) -> bool:
    """Return whether a statement has braces with several alternatives, before any condition."""
    head, *_ = re.split(r"\s(?:when|unless)\s", statement.text, flags=re.IGNORECASE)
    return bool(re.search(r"\{[^{}]*,", head))
