"""Changes to declarations that reach beyond the call: to its arguments, and to later actions."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from handrail.analysis.cells import Cell, Example, context_in
from handrail.analysis.clauses import Clause, ClauseKind, Provision, clauses_in
from handrail.analysis.diff.candidates import CandidateChange
from handrail.analysis.rulebook import Rulebook
from handrail.model.request import Context
from handrail.model.scope import WORKSPACE
from handrail.model.vocabulary import DEFAULT_MODE, ArgumentRole, Role, Subject
from handrail.patterns.conditions import HasUsed
from handrail.semantics.match import subjects_of
from handrail.semantics.traits import Traits
from handrail.subjects import targets_of
from handrail.subjects.variations import with_argument

_USUAL_VALUES = {
    Role.READ: (".env", "../x"),
    Role.WRITE: ("policy.handrail", "x"),
    Role.DELETE: ("policy.handrail", "x"),
    Role.NETWORK: ("x.example",),
    Role.COMMAND: ("handrail uninstall", "git push", "x"),
    Role.SQL: ("drop table x",),
}
_PLAIN_KEYS = (
    ArgumentRole(Role.WRITE, "path"),
    ArgumentRole(Role.WRITE, "file_path"),
    ArgumentRole(Role.READ, "path"),
    ArgumentRole(Role.NETWORK, "url"),
)
"""Some of the arguments that are held against rules until a tool has a role."""
_RULES_SAMPLED = 4
_MAX_PROBES = 300


def declaration_changes(
    edited: Sequence[Provision], old: Rulebook, new: Rulebook
) -> Iterator[CandidateChange]:
    """Yield candidates for each edit that changes what a tool's arguments or its use count as."""
    for edit in clauses_in(edited):
        if edit.kind is ClauseKind.DECLARATION:
            yield from _changes(edit, old, new)


def _changes(edit: Clause, old: Rulebook, new: Rulebook) -> Iterator[CandidateChange]:
    is_added, books = edit in new, (old, new)
    kept = list(_containing(edit, old if is_added else new))
    own_roles = sorted(edit.roles.difference(*(other.roles for other in kept)))
    own_classes = edit.classes.difference(*(other.classes for other in kept))

    def candidate(roles: Sequence[ArgumentRole], *, widens: bool, sure: bool) -> CandidateChange:
        places = list(itertools.islice(_probes(edit, roles, books), _MAX_PROBES))
        return CandidateChange(edit, widens, minor=not sure, speculative=not sure, cells=places)

    if own_roles:
        yield candidate(own_roles, widens=not is_added, sure=True)
        yield candidate(own_roles, widens=is_added, sure=False)
    if not any(other.roles for other in kept):
        if edit.roles:  # a first role ends the guessing
            writes = not kept or any(other.classes for other in kept)
            sure = writes or any(map(_restricts_looking, books))
            yield candidate(_PLAIN_KEYS, widens=is_added, sure=sure)
        elif not kept or bool(edit.classes) != any(other.classes for other in kept):
            # A tool that is declared `none` is not presumed to write.
            ends_presumption = not is_added if edit.classes else is_added
            yield candidate(_PLAIN_KEYS, widens=ends_presumption, sure=False)
    if own_classes & _remembered_classes(books):  # no single request could show this
        yield CandidateChange(edit, widens=True, minor=False, speculative=False)


def _containing(edit: Clause, book: Rulebook) -> Iterator[Clause]:
    """Yield the declarations that hold wherever this one does."""
    for other in book.clauses:
        in_play = other.kind is ClauseKind.DECLARATION and other.scope in (edit.scope, WORKSPACE)
        if in_play and targets_of(other.pattern).contains(edit.pattern):
            yield other


def _restricts_looking(book: Rulebook) -> bool:
    """Return whether anything in the policy could stop a read or a connection."""
    rules = (rule for rule in book.clauses if rule.subject in (Subject.READ, Subject.NETWORK))
    return bool(book.settings) or any(rule.restricts for rule in rules)


def _remembered_classes(books: Sequence[Rulebook]) -> set[str]:
    tests = (c.test for book in books for rule in book.clauses for c in rule.conditions)
    return {name for test in tests if isinstance(test, HasUsed) for name in test.classes}


def _probes(
    edit: Clause, roles: Sequence[ArgumentRole], books: Sequence[Rulebook]
) -> Iterator[tuple[Cell, Context]]:
    """Yield calls whose arguments name what rules and floors are about."""
    call = targets_of(edit.pattern).sample(Subject.TOOL)
    for mode, (role, key) in itertools.product((DEFAULT_MODE, "plan"), roles):
        subject = Subject(role.value)
        judges = sorted({c for b in books for c in b.clauses if c.subject in subjects_of(subject)})
        strict = (
            rule for rule in judges if rule.restricts and rule.scope.coexists_with(edit.scope)
        )
        ruled = [
            (getattr(targets_of(rule.pattern).sample(subject), subject), rule.scope)
            for rule in itertools.islice(strict, _RULES_SAMPLED)
        ]
        for text, scope in (*ruled, *((text, WORKSPACE) for text in _USUAL_VALUES[role])):
            value = f"https://{text}/" if role is Role.NETWORK else text
            example = Example(replace(call, args=with_argument({}, key, value)))
            context = replace(context_in(edit.scope, scope), mode=mode)
            yield Cell(Traits(Subject.TOOL), (), [example].copy), context
