"""The targets that no pattern matches: classes alone, and what is only known at run time."""

from collections.abc import Iterable, Iterator

from handrail.analysis.clauses import Clause, Rulebook
from handrail.analysis.regions import JUDGED_BY
from handrail.analysis.targets import Example, Target, Traits
from handrail.model.effects import UNKNOWN
from handrail.model.request import Request
from handrail.model.vocabulary import CLASSES, Subject

# For each kind: a command that has such an effect, its classes, and those that it might have.
_UNKNOWN = {
    Subject.READ: ('true < "$FILE"', (), ("secret_access",)),
    Subject.WRITE: ('true > "$FILE"', (), ("write_outside_worktree",)),
    Subject.DELETE: ('rm -- "$FILE"', ("file_delete",), ("write_outside_worktree",)),
    Subject.NETWORK: ('curl "https://$HOST"', ("network_egress",), ()),
}


def classes_and_opaque() -> Iterator[Target]:
    for name in CLASSES:
        examples = [Example(Request(action=(name,)))]
        yield Target(Traits(Subject.ACTION, frozenset({name}), neutral=True), (), examples.copy)
    examples = [Example(Request(command=line)) for line in ('eval "$CODE"', "(")]
    yield Target(Traits(Subject.OPAQUE), (), examples.copy)


def unknown_places(books: Iterable[Rulebook], subject: str | None = None) -> Iterator[Target]:
    """A path or a host that could be any; given a subject, only those that its rules judge."""
    worst = _worst(books)
    for kind, (command, classes, possible) in _UNKNOWN.items():
        if subject is None or subject in JUDGED_BY[kind]:
            rivals = tuple(rule for rule in worst if rule.subject in JUDGED_BY[kind])
            traits = Traits(kind, frozenset(classes), False, False, True, frozenset(possible))
            requests = Request(command=command), Request.from_json({kind: UNKNOWN})
            examples = list(map(Example, requests))
            yield Target(traits, (), examples.copy, rivals=rivals, minor=True)


def _worst(books: Iterable[Rulebook]) -> list[Clause]:
    """Of each scope and subject: the strictest rule, the strictest lock, and any catch-all."""
    found: set[Clause] = set()
    for book in books:
        for scope in book.policy.scopes:
            for subject in _UNKNOWN:
                rules = sorted(book.filed(scope, subject), key=lambda rule: rule.weight)
                found.update(rules[-1:], [rule for rule in rules if rule.locked][-1:])
                found.update(rule for rule in rules if rule.is_total)
    return sorted(found)
