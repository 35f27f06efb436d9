"""What OPA answered."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import msgspec

from handrail.model.effects import UNKNOWN, Json
from handrail.model.errors import OpaError
from handrail.model.layers import LayerKind
from handrail.model.vocabulary import Decision, Source

_UNKNOWN_WORDS = re.compile(f"{UNKNOWN}(?: {UNKNOWN})*(?!\\S)|{UNKNOWN}")


@dataclass(frozen=True, slots=True)
class Citation:
    """Where a rule is written, and its text."""

    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, slots=True)
class Loss:
    """A rule that matched an effect and did not decide it."""

    rule: Citation
    source: Source
    why: str
    by: Citation | None
    condition: str | None = None
    """The clause that failed or is unknown, if that is why."""
    layer: LayerKind | None = None


@dataclass(frozen=True, slots=True)
class EffectVerdict:
    """The strictest finding about one effect."""

    kind: str
    target: str | None
    classes: tuple[str, ...]
    decision: Decision
    source: Source
    rule: Citation | None
    reason: str
    lost: tuple[Loss, ...]
    layer: LayerKind | None = None

    @property
    def label(self) -> str:
        """What the effect is about, for people."""
        untargeted = {"action": ", ".join(self.classes), "opaque": self.reason}
        target = _UNKNOWN_WORDS.sub("(unknown)", self.target or "")
        return target or untargeted.get(self.kind, "(unknown)")


@dataclass(frozen=True, slots=True)
class Verdict:
    """The decision on a request, with its source, rule, reason and next step."""

    decision: Decision
    resolved: Decision
    source: Source
    rule: Citation | None
    reason: str
    next_step: str
    classes: tuple[str, ...]
    asks: tuple[str, ...]
    preapproved: bool
    effects: tuple[EffectVerdict, ...]
    revision: str
    layer: LayerKind | None = None
    """That of the rule. A bundle of 0.1.0 gives none."""

    @property
    def strictness(self) -> tuple[int, bool]:
        """A key that orders verdicts, with a pre-approval as the loosest."""
        return self.decision.strictness, not self.preapproved

    @classmethod
    def refusal(cls, reason: str, next_step: str) -> "Verdict":
        """Deny what never reached OPA, where an answer in the shape of a verdict is still owed."""
        return cls(
            decision=Decision.DENY,
            resolved=Decision.DENY,
            source=Source.ERROR,
            rule=None,
            reason=reason,
            next_step=next_step,
            classes=(),
            asks=(),
            preapproved=False,
            effects=(),
            revision="",
        )

    @classmethod
    def from_json(cls, result: object) -> "Verdict":
        """Read OPA's result, or raise `OpaError` if any part of it is missing or mistyped."""
        try:
            return msgspec.convert(result, cls)
        except msgspec.ValidationError:
            raise OpaError("OPA's answer is not a Handrail verdict") from None

    def to_json(self) -> Json:
        """Return the verdict as OPA gave it."""
        return asdict(self)


def strictest_verdict(verdicts: Sequence[Verdict]) -> Verdict:
    """Join the answers to several queries about one action. Of equals, the first stands."""
    chosen, *others = sorted(verdicts, key=lambda verdict: verdict.strictness, reverse=True)
    asks = {name for verdict in verdicts for name in verdict.asks}
    return replace(chosen, asks=tuple(sorted(asks))) if others else chosen


def checked(verdict: Verdict, judged: str) -> Verdict:
    """Pass a verdict on, unless it reports a failure to judge."""
    if verdict.source is Source.ERROR:
        raise OpaError(f"OPA could not judge {judged}: {verdict.reason}")
    return verdict
