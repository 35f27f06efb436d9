"""What a client needs of a policy to work out effects. It travels in the bundle."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from handrail.effects.catalogue import Catalogue
from handrail.effects.watch import Stake, Watched
from handrail.language.policy import Policy
from handrail.model.effects import Json
from handrail.model.errors import OpaError
from handrail.model.vocabulary import FORMAT_VERSION, Decision, Subject
from handrail.patterns import wellknown
from handrail.patterns.paths import ANYWHERE, PathPattern


def profile_data(policy: Policy) -> Json:
    """Rego never reads these, so OPA holds each as one string, not as a tree."""
    watched = [
        [subject, pattern.anchor, pattern.segments, pattern.covers, stake]
        for subject, pattern, stake in dict.fromkeys(_watched(policy))
    ]
    return {
        "format": FORMAT_VERSION,
        "catalogue": json.dumps(policy.catalogue_additions),
        "watched": json.dumps(watched, separators=(",", ":"), ensure_ascii=False),
    }


@dataclass(frozen=True)
class Profile:
    revision: str
    _catalogue: str
    _watched: str

    @classmethod
    def from_json(cls, data: Json) -> "Profile":
        if data.get("format") != FORMAT_VERSION:
            raise OpaError(
                f"the bundle has format {data.get('format')}, and this Handrail reads format "
                f"{FORMAT_VERSION}; upgrade Handrail, or rebuild the bundle with this version"
            )
        revision, catalogue, watched = (data.get(k) for k in ("revision", "catalogue", "watched"))
        if not (
            isinstance(revision, str) and isinstance(catalogue, str) and isinstance(watched, str)
        ):
            raise OpaError("what OPA holds is not a Handrail bundle")
        return cls(revision, catalogue, watched)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(json.loads(self._catalogue))

    def __iter__(self) -> Iterator[Watched]:
        """The path patterns. Most actions walk no tree, and never ask for them."""
        for subject, anchor, segments, covers, stake in json.loads(self._watched):
            pattern = PathPattern(anchor, tuple(segments), covers)
            yield Watched(Subject(subject), pattern, Stake(stake))


def _watched(policy: Policy) -> Iterator[Watched]:
    for rule in policy.rules:
        if isinstance(rule.pattern, PathPattern):
            stays_out = rule.pattern.anchor == ANYWHERE and not rule.locked
            yield Watched(
                rule.subject, rule.pattern, Stake.UNLESS_IGNORED if stays_out else Stake.ALWAYS
            )
        elif rule.pattern == "secret_access" and rule.decision is not Decision.ALLOW:
            yield from (Watched(Subject.READ, each, Stake.ALWAYS) for each in wellknown.CREDENTIALS)
    for pattern in policy.guarded_imports:
        yield Watched(Subject.WRITE, pattern, Stake.ALWAYS)
