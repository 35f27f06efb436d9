"""What a change to a policy comes to."""

from dataclasses import dataclass
from typing import NamedTuple

from handrail.analysis.layouts import Layout, absolute
from handrail.analysis.outcomes import Level
from handrail.analysis.targets import Example
from handrail.language.policy import Scope
from handrail.model.effects import Json
from handrail.model.verdict import Citation, Verdict

_SHOWN = ("decision", "preapproved", "source", "rule", "reason")


class Edit(NamedTuple):
    change: str
    """`added`, `removed`, or `affected` if it is on both sides and means something else."""
    scope: Scope
    rule: Citation
    alternative: str | None = None
    """Which one, if the line lists several."""

    def to_json(self) -> Json:
        place = {"file": self.rule.file, "line": self.rule.line, "text": self.rule.text}
        about = {"change": self.change, "scope": str(self.scope)}
        return {**about, **place, "alternative": self.alternative}


@dataclass(frozen=True)
class Change:
    """OPA gave both verdicts."""

    example: Example
    before: Verdict
    after: Verdict
    edits: tuple[Edit, ...]

    @property
    def widens(self) -> bool:
        return Level.of(self.after) > Level.of(self.before)

    def conditions(self, here: Layout) -> Json:
        """What the example needs, other than an empty workspace where this one is."""
        _, layout, files, own_tool = self.example
        conditions: Json = {"files": dict(files), "own_tool": own_tool}
        if layout and layout != here:
            conditions |= {"workspace": absolute(layout.workspace), "home": absolute(layout.home)}
        return {key: value for key, value in conditions.items() if value}

    def to_json(self, here: Layout) -> Json:
        before, after = (verdict.to_json() for verdict in (self.before, self.after))
        return {
            "request": self.example.request.to_json(),
            "given": self.conditions(here),
            "before": {key: before[key] for key in _SHOWN},
            "after": {key: after[key] for key in _SHOWN},
            "rules": [edit.to_json() for edit in self.edits],
        }


class Undecided(NamedTuple):
    edit: Edit
    why: str


@dataclass(frozen=True)
class Difference:
    here: Layout
    widened: list[Change]
    undecided: list[Undecided]
    tightened: list[Change]
    unchanged: list[Edit]
    """The edits that change no verdict."""

    @property
    def may_widen(self) -> bool:
        return bool(self.widened or self.undecided)

    @property
    def result(self) -> str:
        found = (name for name in ("widened", "undecided", "tightened") if getattr(self, name))
        return next(found, "unchanged")

    def to_json(self) -> Json:
        return {
            "result": self.result,
            "widened": [change.to_json(self.here) for change in self.widened],
            "undecided": [{"why": why, "rules": [edit.to_json()]} for edit, why in self.undecided],
            "tightened": [change.to_json(self.here) for change in self.tightened],
            "unchanged": [edit.to_json() for edit in self.unchanged],
        }
