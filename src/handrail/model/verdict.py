"""What OPA answered."""

from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from handrail.model.effects import Json
from handrail.model.errors import OpaError
from handrail.model.vocabulary import Decision, Source

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Citation:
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


@dataclass(frozen=True, slots=True)
class EffectVerdict:
    kind: str
    target: str | None
    classes: tuple[str, ...]
    decision: Decision
    source: Source
    rule: Citation | None
    reason: str
    lost: tuple[Loss, ...]

    @property
    def label(self) -> str:
        """What it is about, for people."""
        untargeted = {"action": ", ".join(self.classes), "opaque": self.reason}
        return self.target or untargeted.get(self.kind, "(unknown)")


@dataclass(frozen=True, slots=True)
class Verdict:
    decision: Decision
    resolved: Decision
    source: Source
    rule: Citation | None
    reason: str
    next_step: str
    classes: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    preapproved: bool = False
    effects: tuple[EffectVerdict, ...] = ()
    revision: str = ""

    @classmethod
    def refusal(cls, reason: str, next_step: str) -> "Verdict":
        """For what never reached OPA, where an answer in the shape of a verdict is still owed."""
        return cls(Decision.DENY, Decision.DENY, Source.ERROR, None, reason, next_step)

    @classmethod
    def from_json(cls, result: Any) -> "Verdict":
        try:
            return cls(
                **_finding(result),
                resolved=Decision(result["resolved"]),
                next_step=_typed(result["next_step"], str),
                asks=_texts(result["asks"]),
                preapproved=_typed(result["preapproved"], bool),
                effects=tuple(map(_effect, _typed(result["effects"], list))),
                revision=_typed(result["revision"], str),
            )
        except (KeyError, TypeError, ValueError):
            raise OpaError("OPA's answer is not a Handrail verdict") from None

    def to_json(self) -> Json:
        return asdict(self)


def _finding(value: Any) -> Json:
    return {
        "decision": Decision(value["decision"]),
        "source": Source(value["source"]),
        "rule": _citation(value["rule"]),
        "reason": _typed(value["reason"], str),
        "classes": _texts(value["classes"]),
    }


def _effect(value: Any) -> EffectVerdict:
    return EffectVerdict(
        kind=_typed(value["kind"], str),
        target=None if value["target"] is None else _typed(value["target"], str),
        lost=tuple(map(_loss, value["lost"])),
        **_finding(value),
    )


def _loss(value: Any) -> Loss:
    rule, why = _typed(_citation(value["rule"]), Citation), _typed(value["why"], str)
    return Loss(rule, Source(value["source"]), why, _citation(value["by"]))


def _citation(value: Any) -> Citation | None:
    if value is None:
        return None
    return Citation(
        _typed(value["file"], str), _typed(value["line"], int), _typed(value["text"], str)
    )


def _texts(value: object) -> tuple[str, ...]:
    return tuple(_typed(item, str) for item in _typed(value, list))


def _typed(value: object, expected: type[_T]) -> _T:
    if not isinstance(value, expected):
        raise TypeError(expected)
    return value
