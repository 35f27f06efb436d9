"""The what-if form: a request as a person fills it in, and OPA's verdict on it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import PurePosixPath
from typing import NamedTuple

from handrail.effects.environment import Environment
from handrail.language.policy import Policy
from handrail.model.errors import InputError
from handrail.model.request import Request
from handrail.model.scope import Scope, ScopeKind
from handrail.model.text import comma_separated, shortened
from handrail.model.verdict import EffectVerdict, Verdict
from handrail.model.vocabulary import DEFAULT_MODE, PATH_SUBJECTS, Decision, Source, Stage, Subject
from handrail.opa.judge import Judge
from handrail.report.verdicts import held_decision, verdict_to_show
from handrail.web.scopes import named

KINDS = {
    Subject.COMMAND: "runs a command",
    Subject.WRITE: "writes a path",
    Subject.READ: "reads a path",
    Subject.DELETE: "deletes a path",
    Subject.NETWORK: "reaches a host or URL",
    Subject.TOOL: "calls a tool",
    Subject.SQL: "runs SQL",
    Subject.ACTION: "does anything of a class",
}
_LONGEST_TARGET = 300
_MULTILINE = (Subject.COMMAND, Subject.SQL)


@dataclass(frozen=True)
class WhatIfForm:
    """The form's fields, as they were typed."""

    kind: str = ""
    """Empty until the form is sent."""
    target: str = ""
    action: str = ""
    args: str = ""
    agent: str = ""
    space: str = ""
    mode: str = DEFAULT_MODE
    unattended: str = ""
    stage: str = Stage.HOOK.value
    used: str = ""
    created: str = ""

    @classmethod
    def from_form(cls, form: Mapping[str, str], policy: Policy, scope: Scope) -> "WhatIfForm":
        """Read the form. Until it is filled in, it asks about the scope on show."""
        given = {key: form[key] for key in FIELDS if key in form}
        for kind in (ScopeKind.AGENT, ScopeKind.SPACE):
            typed = form.get(kind, scope.name if scope.kind is kind else "")
            given[kind] = named(policy, kind, typed).name
        return cls(**given)

    def request(self) -> Request:
        """Check the fields, and turn them into a request."""
        if self.kind not in KINDS:
            raise InputError(f"the kinds of action are {', '.join(KINDS)}")
        # Browsers send each line break as CRLF, and a shell would take the CR for text.
        target = self.target.replace("\r\n", "\n")
        if self.kind == Subject.ACTION:
            target = self.action
        elif self.kind not in _MULTILINE and "\n" in (target := target.strip()):
            raise InputError("only a command or SQL can have several lines; try one at a time")
        if not target.strip():
            raise InputError("fill in the command, path, host or tool to try")
        who = {key: name for key, name in (("agent", self.agent), ("space", self.space)) if name}
        context = {"mode": self.mode, "approver": not self.unattended, **who}
        session = {"used": comma_separated(self.used), "created": comma_separated(self.created)}
        given = {self.kind: target, **context, "stage": self.stage, "session": session}
        if self.kind == Subject.TOOL and self.args.strip():
            try:
                given["args"] = json.loads(self.args)
            except (ValueError, RecursionError):
                raise InputError('the arguments must be JSON, such as `{"key": "value"}`') from None
        return Request.parse(given)


FIELDS = tuple(field.name for field in fields(WhatIfForm))


class Answer(NamedTuple):
    """The verdict on a question, or what is wrong with the question."""

    verdict: Verdict | None = None
    effects: tuple[tuple[EffectVerdict, str], ...] = ()
    """Each with its target as it is shown."""
    problem: str = ""
    headline: str = ""
    asks: tuple[str, ...] = ()
    """The classes that a person would have to approve."""


def answer(judge: Judge, question: WhatIfForm) -> Answer:
    """Ask OPA the question, if one was sent."""
    if not question.kind:
        return Answer()
    try:
        verdict, _ = verdict_to_show(judge, question.request(), explain=True)
    except InputError as problem:
        return Answer(problem=str(problem))
    effects = dict.fromkeys(verdict.effects)  # a command has an effect for each way to read it
    shown = tuple((effect, _target(effect, judge.environment)) for effect in effects)
    # A verdict keeps the reason and the classes of an ask that the dial has lifted.
    freed = verdict.source is Source.AUTONOMY and verdict.decision is Decision.ALLOW
    headline = f"{question.agent} acts freely in {question.space}" if freed else verdict.reason
    asks = verdict.asks if held_decision(verdict) is Decision.ASK else ()
    return Answer(verdict, shown, headline=headline, asks=asks)


def _target(effect: EffectVerdict, environment: Environment) -> str:
    """Spell a path as a rule would."""
    if effect.target and effect.kind in PATH_SUBJECTS:
        path = PurePosixPath(effect.target)
        for anchor, folder in ((".", environment.workspace), ("~", environment.home)):
            if path.is_relative_to(folder):
                return "/".join((anchor, *path.relative_to(folder).parts))
    return shortened(effect.label, _LONGEST_TARGET)
