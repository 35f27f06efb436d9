"""From a policy's text to the resolved policy, or to all that is wrong with it."""

import itertools
import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from msgspec.structs import replace

from handrail.effects.catalogue import Catalogue
from handrail.language.conditions import read_condition, refuse_early_clause
from handrail.language.dead_conditions import refuse_clusters, refuse_contradictions
from handrail.language.diagnostics import Diagnostic, Fix, PolicyError, error, misspelt, reporting
from handrail.language.imports import (
    MAX_RULES,
    ImportResolver,
    Locate,
    guarded_import,
    scope_name,
    too_many_rules,
)
from handrail.language.parser import source_file
from handrail.language.policy import Declaration, Policy, Rule
from handrail.language.rego import checked_modules
from handrail.language.remembered import is_shipped, remembered, remembered_of_pack
from handrail.language.rule_patterns import declared_patterns, read_patterns
from handrail.language.specifiers import with_specifier_as_condition
from handrail.language.syntax import Autonomy, Declare, Module, RuleStatement, Span
from handrail.language.words import argument_key, count_alternatives, unquote
from handrail.model.documents import read_text
from handrail.model.errors import InputError
from handrail.model.scope import WORKSPACE, Scope, ScopeKind, in_listing_order
from handrail.model.vocabulary import ArgumentRole, Decision, Dial, Role
from handrail.patterns.commands import CommandPattern
from handrail.subjects.action import class_name

POLICY_FILE = "policy.handrail"

_Placed = tuple[Scope, RuleStatement | Declare | Autonomy]
_IN_USE = WeakValueDictionary[str, Policy]()
"""By fingerprint, so that a policy which is the same at two revisions is unpickled once."""


def nearest_policy(*starts: Path | None) -> Path | None:
    """Return the policy at or above the first of these folders that has one."""
    folders = [Path(os.path.abspath(start)) for start in starts if start]
    candidates = (above / POLICY_FILE for folder in folders for above in (folder, *folder.parents))
    # A dangling link is a broken policy, not a reason to obey the one above it.
    return next(filter(os.path.lexists, candidates), None)


def find_policy(start: Path, *others: Path | None) -> Path:
    """Return the nearest policy, or raise an error that says how to make one."""
    if path := nearest_policy(start, *others):
        return path
    raise no_policy(start)


def no_policy(start: Path) -> InputError:
    """Return the error for a folder that no policy governs."""
    return InputError(
        f"there is no {POLICY_FILE} in {start} or above it; "
        "name one with --policy, or write one with `handrail init`"
    )


def load_policy(path: Path | str, *, locate: Locate = Path, name: str = "") -> Policy:
    """Read and resolve the policy in a file, which verdicts cite by `name` or else its own.

    The files are always read. What is made of their content comes from the disk cache if it can.
    """
    resolver, path = ImportResolver(locate, remembers=True), Path(path)
    resolver.gather(source_file(read_text(locate(path)), name or path.name, path))
    if not (fingerprint := resolver.fingerprint()):
        return _resolve(resolver)
    if (policy := _IN_USE.get(fingerprint)) is None:
        policy = remembered(("policy", fingerprint), lambda: _resolve(resolver))
        policy = _IN_USE[fingerprint] = policy.with_fingerprint(fingerprint)
    return policy


def parse_policy(
    text: str,
    path: Path | str = POLICY_FILE,
    *,
    offset: int = 0,
    locate: Locate = Path,
    name: str = "",
) -> Policy:
    """Resolve text as if it stood in the file at `path`, after `offset` other lines."""
    resolver, path = ImportResolver(locate), Path(path)
    resolver.gather(source_file(text, name or path.name, path, offset))
    return _resolve(resolver)


def _resolve(resolver: ImportResolver) -> Policy:
    diagnostics = resolver.diagnostics
    additions = tuple(itertools.chain.from_iterable(resolver.catalogues.values()))
    catalogue = Catalogue(additions)
    of_packs = {
        module.file: remembered_of_pack(
            module.file,
            additions,
            partial(_sound_rules, module, catalogue),
            on_disk=resolver.remembers,
        )
        for module in resolver.modules.values()
        if is_shipped(module.file)
    }

    rules: list[Rule] = []
    declarations: list[Declaration] = []
    dials: dict[tuple[str, str], tuple[Dial, Span]] = {}
    for scope, statement in _within_limits(resolver.statements, diagnostics):
        with reporting(diagnostics, _pattern_span(statement)):
            if isinstance(statement, RuleStatement):
                span, locked = statement.span, statement.locked is not None
                if known := of_packs.get(span.file, {}).get(span.line):
                    rules += (replace(r, scope=scope, span=span, locked=locked) for r in known)
                else:
                    rules += _rules(scope, statement, catalogue, diagnostics)
            elif isinstance(statement, Declare):
                declarations += _declarations(scope, statement, diagnostics)
            else:
                _set_dial(scope, statement, dials)
    try:
        rego = checked_modules(list(resolver.rego.values()))
    except PolicyError as failure:
        diagnostics += failure.diagnostics
    if diagnostics:
        raise PolicyError(diagnostics)

    return Policy(
        rules=tuple(sorted(rules, key=lambda rule: (rule.span.file.name, rule.span.line))),
        declarations=tuple(declarations),
        dials={key: dial for key, (dial, _) in dials.items()},
        autonomy=tuple((at, s) for at, s in resolver.statements if isinstance(s, Autonomy)),
        scopes=in_listing_order(resolver.scopes),
        catalogue=catalogue,
        catalogue_additions=additions,
        modules=tuple(resolver.modules.values()),
        files=(*resolver.modules, *resolver.catalogues, *resolver.rego),
        rego=rego,
        guarded_imports=tuple(
            guarded_import(name)
            for name in sorted(resolver.names)
            if not name.endswith(".handrail")
        ),
    )


def _sound_rules(module: Module, catalogue: Catalogue) -> dict[int, list[Rule]]:
    """Resolve a file's rules, by line. One that a team's catalogue makes wrong is left out."""
    by_line = {}
    for statement in module.statements:
        errors: list[Diagnostic] = []
        if isinstance(statement, RuleStatement):
            with reporting(errors, statement.span):
                rules = list(_rules(WORKSPACE, statement, catalogue, errors))
            if not errors:
                by_line[statement.span.line] = rules
    return by_line


def _within_limits(statements: list[_Placed], diagnostics: list[Diagnostic]) -> list[_Placed]:
    """Count every alternative before any is spelled out."""
    kept: list[_Placed] = []
    totals: Counter[type] = Counter()
    for scope, statement in statements:
        with reporting(diagnostics, statement.span):
            totals[type(statement)] += _size(statement) if "{" in statement.span.text else 1
            kept.append((scope, statement))
        if totals[type(statement)] > MAX_RULES:
            raise too_many_rules(statement.span)
    return kept


def _size(statement: RuleStatement | Declare | Autonomy) -> int:
    """Count a statement's alternatives. Each of them carries all those of its conditions."""
    clauses = statement.conditions if isinstance(statement, RuleStatement) else ()
    further_values = sum(count_alternatives(clause.values) - 1 for clause in clauses)
    return count_alternatives(_pattern_words(statement)) * (1 + further_values)


def _pattern_words(statement: RuleStatement | Declare | Autonomy) -> tuple[Span, ...]:
    if isinstance(statement, Autonomy):
        return ()
    return (statement.tool,) if isinstance(statement, Declare) else statement.words


def _pattern_span(statement: RuleStatement | Declare | Autonomy) -> Span:
    if isinstance(statement, RuleStatement):
        return statement.pattern_span
    return statement.tool if isinstance(statement, Declare) else statement.span


def _rules(
    scope: Scope, rule: RuleStatement, catalogue: Catalogue, diagnostics: list[Diagnostic]
) -> Iterator[Rule]:
    if rule.locked and rule.decision is Decision.ALLOW:
        help = "a lock is a floor that no scope lifts; drop `locked`, or ask or deny"
        unlock = Fix.deleting("`locked`", rule.locked.within(0, len("locked ")))
        raise error(rule.locked, "locked-allow", "an allow cannot be locked", help, unlock)
    refuse_early_clause(rule, catalogue)
    conditions = {}
    for clause in rule.conditions:
        with reporting(diagnostics, clause.span):
            conditions[clause.span] = read_condition(clause, rule.subject, catalogue)
    refuse_contradictions(conditions)
    for pattern in read_patterns(rule.subject, rule.words, rule.decision, catalogue):
        if conditions and isinstance(pattern, CommandPattern):
            refuse_clusters(conditions, pattern, catalogue)
        resolved = Rule(
            scope=scope,
            subject=rule.subject,
            pattern=pattern,
            decision=rule.decision,
            locked=rule.locked is not None,
            reason=rule.reason,
            next_step=rule.next_step,
            span=rule.span,
            conditions=tuple(conditions.values()),
        )
        yield with_specifier_as_condition(resolved)


def _declarations(
    scope: Scope, statement: Declare, diagnostics: list[Diagnostic]
) -> Iterator[Declaration]:
    classes = set()
    for word in statement.classes:
        with reporting(diagnostics, word):
            if word.text.lower() != "none":
                classes.add(class_name(unquote(word)))
            elif len(statement.classes) > 1:
                message = "`none` says that the tool has no class"
                help = "keep either `none` or the classes"
                raise error(word, "none-and-class", message, help, Fix.deleting("`none`", word))
    roles = tuple(sorted(set(map(_role, statement.roles))))
    for pattern in declared_patterns(statement.tool):
        yield Declaration(scope, pattern, tuple(sorted(classes)), statement.span, roles)


def _role(word: Span) -> ArgumentRole:
    name = word.text.partition("=")[0]
    if name.lower() not in set(Role):
        span = word.within(0, len(name))
        raise misspelt(span, "unknown-role", f"no role is called `{name}`", name, list(Role))
    return ArgumentRole(
        Role(name.lower()), argument_key(word.within(len(name) + 1, len(word.text)))
    )


def _set_dial(
    scope: Scope, statement: Autonomy, dials: dict[tuple[str, str], tuple[Dial, Span]]
) -> None:
    if scope.kind is not ScopeKind.SPACE and (scope.name or scope.kind is ScopeKind.WORKSPACE):
        message = "the dial is set for an agent in a space"
        raise error(statement.span, "dial-outside-space", message, "move it into `space NAME { }`")
    written = unquote(statement.dial)
    if written.lower() not in set(Dial):
        message = f"the dial has no setting `{written}`"
        raise misspelt(statement.dial, "unknown-dial", message, written, list(Dial))
    dial, agent = Dial(written.lower()), scope_name(statement.agent)
    earlier, where = dials.setdefault((scope.name, agent), (dial, statement.span))
    if earlier is not dial:
        raise error(
            statement.span,
            "conflicting-dial",
            f"`{agent}` already has the autonomy `{earlier}` in this space",
            f"delete this line, or line {where.line} of {where.file.name}",
            Fix.deleting("this line", statement.span),
        )
