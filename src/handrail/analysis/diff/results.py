"""What a change to a policy comes to."""

from typing import NamedTuple

from msgspec import Struct

from handrail.analysis.cells import Example
from handrail.analysis.deltas import Permissiveness
from handrail.model.effects import Json
from handrail.model.request import Request
from handrail.model.roots import Roots
from handrail.model.scope import Scope
from handrail.model.verdict import Citation, Verdict

GROUPS = ("widened", "undecided", "tightened", "masked")
"""Of the edits that may matter, the gravest first."""
_SHOWN = ("decision", "preapproved", "source", "rule", "reason")


class Edit(NamedTuple):
    """A line of a policy that has a part in a change."""

    change: str
    """`added`, `removed`, or `affected` if it is on both sides and means something else."""
    scope: Scope
    rule: Citation
    alternative: str | None = None
    """Which one, if the line lists several."""

    def to_json(self) -> Json:
        """Return the form that `--format json` prints."""
        place = {"file": self.rule.file, "line": self.rule.line, "text": self.rule.text}
        about = {"change": self.change, "scope": str(self.scope)}
        return {**about, **place, "alternative": self.alternative}


class Change(Struct, frozen=True):
    """An example that the two policies judge differently. OPA gave both verdicts."""

    example: Example
    before: Verdict
    after: Verdict
    edits: tuple[Edit, ...]

    @property
    def widens(self) -> bool:
        """Whether the action goes ahead more freely afterwards."""
        return Permissiveness.of(self.after) > Permissiveness.of(self.before)

    def given(self, here: Roots) -> Json:
        """Return what the example needs, other than an empty workspace where this one is."""
        example, roots = self.example, self.example.roots
        given: Json = {"files": example.all_files, "git": example.git, "own_tool": example.own_tool}
        if roots and roots != here:
            given |= {"workspace": roots.workspace, "home": roots.home}
        return {key: value for key, value in given.items() if value}

    def to_json(self, here: Roots) -> Json:
        """Return the form that `--format json` prints."""
        return {
            "request": self.example.request.to_json(),
            "given": self.given(here),
            "before": _brief(self.before),
            "after": _brief(self.after),
            "rules": [edit.to_json() for edit in self.edits],
        }


class Attempt(NamedTuple):
    """An example that an edit does not move."""

    request: Request
    verdict: Verdict
    """Without the edited rule, so it shows what hides it."""


class Inconclusive(NamedTuple):
    """An edit whose effect was neither shown nor ruled out."""

    edit: Edit
    why: str
    tried: Attempt | None = None

    def to_json(self) -> Json:
        """Return the form that `--format json` prints."""
        tried = self.tried and {
            "request": self.tried.request.to_json(),
            "verdict": _brief(self.tried.verdict),
        }
        return {"why": self.why, "tried": tried, "rules": [self.edit.to_json()]}


class Difference(Struct, frozen=True):
    """All that `diff` found, by group."""

    here: Roots
    widened: list[Change]
    undecided: list[Inconclusive]
    tightened: list[Change]
    masked: list[Inconclusive]
    """The edits that cannot widen, and were not seen to tighten."""
    unchanged: list[Edit]
    """The edits that change no verdict."""

    @property
    def may_widen(self) -> bool:
        """Whether anything is widened or undecided."""
        return bool(self.widened or self.undecided)

    @property
    def result(self) -> str:
        """The gravest group that has an entry."""
        return next((name for name in GROUPS if getattr(self, name)), "unchanged")

    def to_json(self) -> Json:
        """Return the form that `--format json` prints."""
        return {
            "result": self.result,
            "widened": [change.to_json(self.here) for change in self.widened],
            "undecided": [entry.to_json() for entry in self.undecided],
            "tightened": [change.to_json(self.here) for change in self.tightened],
            "masked": [entry.to_json() for entry in self.masked],
            "unchanged": [edit.to_json() for edit in self.unchanged],
        }


def _brief(verdict: Verdict) -> Json:
    whole = verdict.to_json()
    return {key: whole[key] for key in _SHOWN}
