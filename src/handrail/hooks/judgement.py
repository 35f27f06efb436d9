"""Judging one tool call, with nothing logged or stored."""

from dataclasses import replace
from functools import partial

from msgspec import Struct, structs

from handrail.audit.redaction import loggable_paths
from handrail.clients import action_of, delivers_plan, tools
from handrail.clients.client import ToolUse
from handrail.effects.collector import EffectCollector
from handrail.hooks.session_state import JudgedAction
from handrail.model.effects import Effect, PathAccess
from handrail.model.request import Context
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import DEFAULT_MODE, Subject
from handrail.opa.judge import Judge
from handrail.report.verdicts import opaque_words


class Judgement(Struct, frozen=True):
    """A verdict, and what it was reached from."""

    verdict: Verdict
    context: Context
    effects: list[Effect]
    collector: EffectCollector

    @property
    def unknown_words(self) -> list[str]:
        """The expansions in the commands that are opaque."""
        return opaque_words(self.verdict, self.collector)


def judge_use(use: ToolUse, context: Context, judge: Judge) -> Judgement:
    """Judge a tool call, as the subagent that made it and in the mode that it shows."""
    planning = use.planning or context.mode == "plan"
    delivers = delivers_plan(structs.replace(use, planning=planning), judge.environment)
    action = partial(tools.submit_plan, use) if delivers else action_of(use)
    # Not every client says that it is planning, but handing in a plan shows it.
    if (use.planning and delivers) or (context.mode == DEFAULT_MODE and (use.planning or delivers)):
        context = replace(context, mode="plan")
    verdict, collector = judge.judge_with_collector(action, use.acting(context))
    if delivers:  # an allow for a plan would skip the person's review of it
        verdict = replace(verdict, preapproved=False)
    return Judgement(verdict, context, collector.effects, collector)


def outcome_of(use: ToolUse, judgement: Judgement) -> JudgedAction:
    """Return what the session must remember of a call."""
    verdict, effects = judgement.verdict, judgement.effects
    accesses = [effect for effect in effects if isinstance(effect, PathAccess)]
    # A tree that was too large to search may have held credentials.
    is_unsearched = any(access.inexact and access.kind is Subject.READ for access in accesses)
    creations = judgement.collector.creations()
    content = use.arguments.get("content", use.arguments.get("file_text"))
    return JudgedAction(
        verdict.decision,
        (*verdict.classes, "secret_access") if is_unsearched else verdict.classes,
        made=tuple(loggable_paths(use, effects, creations.made)) if creations.made else (),
        lost=creations.lost,
        written=tuple(a.path for a in accesses if a.path and a.kind is Subject.WRITE),
        size=len(content.encode(errors="replace")) if isinstance(content, str) else None,
    )
