"""What a client needs of a policy, chiefly to work out effects. It travels in the bundle."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import msgspec
from msgspec import Struct

from handrail.effects.catalogue import Catalogue
from handrail.effects.watch import Relevance, Watched
from handrail.language.asked_facts import asked_facts
from handrail.language.layers import whole_folder
from handrail.language.policy import Policy
from handrail.language.viewpoints import viewpoints
from handrail.model import schemas
from handrail.model.effects import Json
from handrail.model.errors import OpaError
from handrail.model.facts import NOTHING_ASKED, AskedFacts, ToolDescription
from handrail.model.layers import LayerKind
from handrail.model.roots import ANYWHERE
from handrail.model.scope import ScopeKind
from handrail.model.vocabulary import FORMAT_VERSION, Decision, Subject
from handrail.patterns import wellknown
from handrail.patterns.classes import ClassPattern
from handrail.patterns.conditions import AlsoMatches
from handrail.patterns.paths import PathPattern

_JSON_TEXT_IN_FIRST_RELEASE = ("names", "catalogue", "watched")

_WatchedRow = tuple[Subject, str, tuple[str, ...], bool, Relevance]


def profile_data(policy: Policy) -> Json:
    """Compile the profile. The Rego never reads it."""
    names = {
        kind: {scope.name for scope in policy.scopes if scope.kind is kind}
        for kind in (ScopeKind.AGENT, ScopeKind.SPACE)
    }
    names[ScopeKind.AGENT].update(agent for _, agent in policy.dials)
    asked = asked_facts(policy).to_json()
    modules = [module.source.file.name for module in policy.rego.modules]
    others = {
        name: {"additions": viewpoint.additions, "tools": sorted(viewpoint.tools)}
        for name, viewpoint in viewpoints(policy).items()
    }
    return {
        "format": FORMAT_VERSION,
        "names": {kind: sorted(mentioned) for kind, mentioned in names.items()},
        "catalogue": policy.catalogue_additions,
        "watched": [
            (subject, pattern.anchor, pattern.segments, pattern.covers, relevance)
            for subject, pattern, relevance in dict.fromkeys(_watched(policy))
        ],
        **({"asked": asked} if asked else {}),
        **({"modules": modules} if modules else {}),
        **({"viewpoints": others} if others else {}),
        "accepts": {
            name: sorted(schema["properties"])
            for name, schema in {"input": schemas.INPUT, **schemas.EFFECTS}.items()
        },
    }


class ViewpointProfile(Struct, frozen=True, dict=True):
    """What some layers alone add to the catalogue, and declare."""

    additions: list[Json]
    tools: frozenset[ToolDescription]

    @cached_property
    def catalogue(self) -> Catalogue:
        """The built-in programs and the layers' own."""
        with _malformed():
            return Catalogue(self.additions)


class Profile(Struct, frozen=True, dict=True):
    """A bundle's profile. Iterating over it gives the policy's path patterns."""

    revision: str
    names: dict[ScopeKind, list[str]]
    """The agents and the spaces that the policy mentions."""
    additions: list[Json]
    """To the catalogue."""
    watched: list[_WatchedRow]
    accepts: dict[str, frozenset[str]] | None = None
    """The keys that the bundle knows, of the input and of each kind of effect; None in 0.1.0."""
    asked: AskedFacts = NOTHING_ASKED
    modules: tuple[str, ...] = ()
    """The files of the Rego that the policy imports, which the bundle has beside the library."""
    viewpoints: dict[str, ViewpointProfile] = {}

    @classmethod
    def from_json(cls, data: Json) -> "Profile":
        """Read the profile of a bundle that this or an earlier release built."""
        if data.get("format") != FORMAT_VERSION:
            raise OpaError(
                f"the bundle has format {data.get('format')}, and this Handrail reads format "
                f"{FORMAT_VERSION}; upgrade Handrail, or rebuild the bundle with this version"
            )
        with _malformed():
            if "accepts" not in data:
                data = data | {k: msgspec.json.decode(data[k]) for k in _JSON_TEXT_IN_FIRST_RELEASE}
            return msgspec.convert({**data, "additions": data["catalogue"]}, cls)

    @cached_property
    def catalogue(self) -> Catalogue:
        """The built-in programs and the policy's own."""
        with _malformed():
            return Catalogue(self.additions)

    def __iter__(self) -> Iterator[Watched]:
        return iter(self._patterns)

    @cached_property
    def _patterns(self) -> list[Watched]:
        return [
            Watched(subject, PathPattern(anchor, segments, covers), relevance)
            for subject, anchor, segments, covers, relevance in self.watched
        ]


@contextmanager
def _malformed() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError):
        raise OpaError("what OPA holds is not a Handrail bundle") from None


def _watched(policy: Policy) -> Iterator[Watched]:
    for rule in policy.rules:
        if rule.layer.kind is LayerKind.FOLDER and rule.subject is Subject.ACTION:
            # Or deleting a folder above it would show no path for which the rule speaks.
            yield Watched(Subject.WRITE, whole_folder(rule.layer), Relevance.ALWAYS)
        if isinstance(rule.pattern, PathPattern):
            stays_out = rule.pattern.anchor == ANYWHERE and not rule.locked
            relevance = Relevance.UNLESS_IGNORED if stays_out else Relevance.ALWAYS
            yield Watched(rule.subject, rule.pattern, relevance)
            for test in (condition.test for condition in rule.conditions):
                for pattern in test.patterns if isinstance(test, AlsoMatches) else ():
                    assert isinstance(pattern, PathPattern)
                    yield Watched(rule.subject, pattern, relevance)
        elif rule.pattern == ClassPattern("secret_access") and rule.decision is not Decision.ALLOW:
            for pattern in wellknown.CREDENTIALS:
                yield Watched(Subject.READ, pattern, Relevance.ALWAYS)
    for pattern in policy.guarded_imports:
        yield Watched(Subject.WRITE, pattern, Relevance.ALWAYS)
