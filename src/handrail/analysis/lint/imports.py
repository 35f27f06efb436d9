"""A policy's files: those that are empty, and imports that loosen the importer's rules."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from handrail.analysis.cells import Cell, Example, context_in, site_at
from handrail.analysis.clauses import Clause
from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.analysis.regions.domain import RuleIndex
from handrail.language.diagnostics import Diagnostic, Severity
from handrail.language.imports import imported_file
from handrail.language.parser import source_file
from handrail.language.policy import Policy
from handrail.language.syntax import Import, Module, SourceFile, Span, Use
from handrail.model.scope import WORKSPACE, scopes_in_play
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics.match import is_catch_all
from handrail.semantics.precedence import overrides

_Rules = dict[Clause, RuleOccurrence]


def empty_files(policy: Policy) -> Iterator[Diagnostic]:
    """Report the files with no bytes, which a hook takes for a save that is under way."""
    for path in policy.files:
        if path.is_file() and not path.stat().st_size:
            yield Diagnostic(
                Span(source_file("", path.name, path), 1, 0, 0),
                "empty-file",
                "this file has no bytes, so a hook takes the policy for broken and denies",
                "write something in it, if only a comment",
                Severity.WARNING,
            )


def loosened_by_imports(context: LintContext) -> Iterator[Diagnostic]:
    """Report each ask or deny that is loosened by a file or pack which its own file imports."""
    for module in context.book.policy.modules:
        files = _imported_by(module, context.book.policy)
        imported = {rule.clause: rule for rule in context.rules if rule.span.file in files}
        strict = {
            rule.clause: rule
            for rule in (context.own_rules if imported else ())
            if rule.span.file is module.file and _is_meant_to_hold(rule.clause)
        }
        subjects = {clause.subject for clause in strict}
        index = RuleIndex(strict)
        for rule in imported.values() if strict else ():
            clause, near = rule.clause, index.clauses
            if clause.scope == WORKSPACE and clause.subject not in subjects:
                continue
            if clause.scope == WORKSPACE and not clause.is_setting:
                # In one scope it takes a narrower rule, so only its containers can lose to it.
                near = index.possible_containers(clause.pattern)
            with suppress(BudgetExceeded):
                for loosened, cell in _loosened(context, clause, near, strict, imported):
                    if loosened in strict:
                        yield _warning(context, strict.pop(loosened), rule, cell)


def _is_meant_to_hold(rule: Clause) -> bool:
    """Tell whether loosening a rule deserves a warning.

    A catch-all that asks is there to be loosened, and a lock cannot be.
    """
    invites = rule.decision is Decision.ASK and is_catch_all(rule)
    return rule.decision is not Decision.ALLOW and not rule.locked and not invites


def _imported_by(module: Module, policy: Policy) -> set[SourceFile]:
    """Return the files and packs that a file imports, directly or not."""
    by_place = {os.path.realpath(other.file.path): other for other in policy.modules}
    files: set[SourceFile] = set()
    queue = [module]
    for importer in queue:
        for line in importer.statements:
            if not isinstance(line, Import | Use):
                continue
            _, path = imported_file(line)
            found = by_place.get(os.path.realpath(path))
            if found and found.file not in files:
                files.add(found.file)
                queue.append(found)
    return files


def _loosened(
    context: LintContext, rule: Clause, near: Sequence[Clause], strict: _Rules, imported: _Rules
) -> Iterator[tuple[Clause, Cell | None]]:
    """Yield the strict rules that an imported one sets aside, each with a cell where it does."""
    book, roots = context.book, context.layouts[0]
    if rule.decision is Decision.DENY:
        return
    rivals = {
        other
        for other in near
        if other in strict and other.subject is rule.subject and rule.is_looser(other)
        if overrides(rule, other, site_at(roots)) and context.can_coincide(rule, other)
    }
    if rule.is_setting:
        yield from ((other, None) for other in sorted(rivals))
        return
    for other, cell in context.overlaps(rule, rivals) if rivals else ():
        scopes = scopes_in_play(context_in(rule.scope, other.scope))
        own = tuple(c for c in cell.matched if c in strict or c not in imported)
        held = other in book.deciding(structs.replace(cell, matched=own), scopes)
        if held and rule in book.deciding(cell, scopes):
            yield other, cell
    if rule.scope != WORKSPACE:
        named = book.named_classes(rule, roots)
        for action in [other for other in strict if other.subject is Subject.ACTION]:
            earlier = rule.scope != action.scope and overrides(rule, action, site_at(roots))
            earlier = earlier and context.can_coincide(rule, action)
            if earlier and rule.is_looser(action) and str(action.pattern) in named:
                yield action, None


def _warning(
    context: LintContext, rule: RuleOccurrence, imported: RuleOccurrence, cell: Cell | None
) -> Diagnostic:
    request = context.example(imported, cell)
    asker = context_in(imported.clause.scope, rule.clause.scope)
    return context.warning(
        rule,
        "import-loosens",
        f"{rule.name} is loosened by {rule.cite(imported)}, which this file imports",
        "start this rule with `locked`, or say `# import-loosens` on its line if that is meant",
        request and Example(request).by(replace(asker, mode=request.mode)).request,
        fixes=[rule.locking()],
    )
