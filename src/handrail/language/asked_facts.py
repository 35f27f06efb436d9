"""Which facts a policy's conditions ask about, so that no others are gathered."""

from typing import assert_never

from handrail.language.policy import Policy
from handrail.model.facts import AskedFacts, AskedPlace, PathFact, ToolDescription
from handrail.model.vocabulary import WRITING_SUBJECTS, Subject
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
)
from handrail.patterns.paths import PathPattern
from handrail.patterns.tools import ToolPattern

_JUDGED_BY = {
    Subject.WRITE: WRITING_SUBJECTS,
    Subject.ACTION: tuple(Subject),
    Subject.OPAQUE: tuple(Subject),
}
"""The kinds of effect that a subject's rules are judged on, where that is not its own alone."""


def asked_facts(policy: Policy) -> AskedFacts:
    """Find the facts that each kind of effect must carry for the policy to judge it."""
    branch: set[Subject] = set()
    paths: set[tuple[Subject, PathFact]] = set()
    places: set[AskedPlace] = set()
    arguments: set[tuple[str, str]] = set()
    for rule in policy.rules:
        for condition in rule.conditions:
            subjects = _JUDGED_BY.get(rule.subject, (rule.subject,))
            match condition.test:
                case OnBranch():
                    branch.update(subjects)
                case PathIs(fact) if isinstance(place := rule.pattern, PathPattern):
                    paths.update((subject, fact) for subject in subjects)
                    places.add(AskedPlace(rule.subject, place.anchor, place.segments, place.covers))
                case HasArgument(key) if isinstance(rule.pattern, ToolPattern):
                    arguments.add((rule.pattern.name, key))
                case PathIs() | HasArgument():  # the parser has these on their own subjects alone
                    pass
                case InMode() | AtStage() | HasUsed():  # these ask about the request
                    pass
                case AlsoMatches() | RunsIn() | HasOption() | InWorktree():  # and these the effect
                    pass
                case _:
                    assert_never(condition.test)
    return AskedFacts(
        branch=frozenset(branch),
        paths=frozenset(paths),
        places=frozenset(places),
        arguments=frozenset(arguments),
        all_arguments=bool(policy.rego.modules),
        sql=bool(policy.rego.modules) or any(rule.subject is Subject.SQL for rule in policy.rules),
        tools=frozenset(
            ToolDescription(found.scope, found.pattern.name, bool(found.classes), found.roles)
            for found in policy.declarations
        ),
    )
