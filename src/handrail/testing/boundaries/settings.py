"""Samples for what a policy says besides its rules: declarations, dials and the defaults."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from handrail.language.loader import POLICY_FILE
from handrail.language.policy import Declaration, Rule
from handrail.model.request import Request
from handrail.model.scope import WORKSPACE, Scope, ScopeKind
from handrail.model.vocabulary import CLASSES, MODES, Decision, Role, Subject
from handrail.subjects import Pattern, targets_of
from handrail.subjects.opaque import UNKNOWN_PROGRAM
from handrail.subjects.samples import Sample
from handrail.subjects.variations import with_argument

READ_ONLY = next(name for name, mode in MODES.items() if mode.read_only)

_UNLISTED = (
    Sample("a command", Request(command="unlisted")),
    Sample("a write", Request(write="unlisted")),
    Sample("a write outside the workspace", Request(write="/unlisted")),
    Sample("a read", Request(read="unlisted")),
    Sample("a delete", Request(delete="unlisted")),
    Sample("a host", Request(network="unlisted.test")),
    Sample("a tool", Request(tool="unlisted")),
    Sample("an opaque command", UNKNOWN_PROGRAM),
    Sample("a change to the policy", Request(write=POLICY_FILE)),
)
_TELLING = {
    Role.READ: "~/.ssh/id_rsa",
    Role.WRITE: POLICY_FILE,
    Role.DELETE: "unlisted",
    Role.NETWORK: "unlisted.test",
    Role.COMMAND: "git push",
}
"""For each role but `sql`, a value that has a class or meets a floor in that role alone."""
_CLASSES = tuple(Sample(name, Request(action=(name,))) for name in CLASSES)


def titled(scope: Scope, text: str) -> str:
    """Put the scope before a title, unless it is the workspace."""
    return text if scope == WORKSPACE else f"{scope}: {text}"


def in_scopes(request: Request, *scopes: Scope) -> Request:
    """Return the request as made by these scopes' agent, in their space."""
    for scope in scopes:
        if scope.kind is ScopeKind.AGENT:
            request = replace(request, agent=scope.name)
        elif scope.kind is ScopeKind.SPACE:
            request = replace(request, space=scope.name)
    return request


def samples_of(subject: Subject, pattern: Pattern) -> Iterator[Sample]:
    """Yield a plain match of the pattern, and then its near misses."""
    targets = targets_of(pattern)
    yield Sample(targets.sample_label, targets.sample(subject))
    yield from targets.near_misses(subject)


def declaration_samples(
    declarations: Iterable[Declaration], rules: Sequence[Rule]
) -> list[tuple[str, list[Sample]]]:
    """Return a title and samples for each declaration. Its roles meet some of the rules."""
    restricting = (rule for rule in reversed(rules) if rule.decision is not Decision.ALLOW)
    stopping = {rule.subject: rule for rule in restricting}

    def stopped(role: Role) -> str | None:
        rule = stopping.get(Subject(role))
        return getattr(rule.targets.sample(rule.subject), role) if rule else None

    return sorted((_declaration(found, stopped) for found in declarations), key=itemgetter(0))


def _declaration(
    declaration: Declaration, stopped: Callable[[Role], str | None]
) -> tuple[str, list[Sample]]:
    scope, classes = declaration.scope, " ".join(declaration.classes) or "none"
    match, *near = samples_of(Subject.TOOL, declaration.pattern)
    samples = [match, *near, Sample("in a read-only mode", replace(match.request, mode=READ_ONLY))]
    samples += (
        Sample(f"with {key}={value}", replace(match.request, args=with_argument({}, key, value)))
        for role, key in declaration.roles
        for value in dict.fromkeys(filter(None, (_TELLING.get(role), stopped(role))))
    )
    scoped = [Sample(label, in_scopes(request, scope)) for label, request, _ in samples]
    scoped.append(Sample(f"not in {scope}", match.request))
    return titled(scope, f"declare {declaration.pattern} {classes}"), scoped


def dial_samples(space: str, agent: str) -> Iterator[Sample]:
    """Yield actions by the agent in the space, and by others."""
    for label, request, _ in (*_UNLISTED, *_CLASSES):
        yield Sample(label, replace(request, space=space, agent=agent))
    for label, request, _ in _CLASSES:
        if CLASSES[label].default is Decision.ASK:
            yield Sample(f"{label}, by another agent", replace(request, space=space))
            yield Sample(f"{label}, in no space", replace(request, agent=agent))


def default_samples() -> Iterator[Sample]:
    """Yield actions that few rules are about, so that the defaults decide them."""
    for label, request, _ in (*_UNLISTED, *_CLASSES):
        yield Sample(label, request)
        yield Sample(f"{label}, in a read-only mode", replace(request, mode=READ_ONLY))
    yield Sample("every class at once", Request(action=tuple(CLASSES)))
    yield Sample("with no approver", Request(write=POLICY_FILE, approver=False))
    for name, mode in MODES.items():
        if mode.pinned_verb:
            yield Sample(f"the result of {name} mode", Request(tool=mode.pinned_verb, mode=name))
