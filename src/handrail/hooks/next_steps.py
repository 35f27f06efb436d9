"""The next step of a denied tool call, tried under the policy before the agent is told of it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs

from handrail.clients import tools
from handrail.clients.client import ToolUse
from handrail.hooks.judgement import Judgement, judge_use
from handrail.model.errors import HandrailError
from handrail.model.request import Context
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Decision
from handrail.opa.judge import Judge
from handrail.report import offers


def judge_and_advise(use: ToolUse, context: Context, judge: Judge) -> Judgement:
    """Judge a tool call, and give a deny a next step that is not itself denied."""
    judgement = judge_use(use, context, judge)
    if judgement.verdict.decision is Decision.DENY:
        with suppress(HandrailError):  # the deny stands, with the step that its rule gives
            step = _next_step(use, judgement, judge)
            return structs.replace(judgement, verdict=replace(judgement.verdict, next_step=step))
    return judgement


def _next_step(use: ToolUse, judgement: Judgement, judge: Judge) -> str:
    verdict, context, step = judgement.verdict, judgement.context, None

    def decide(key: str, text: str) -> Verdict:
        changed = structs.replace(use, arguments={**use.arguments, key: text})
        return judge_use(changed, context, judge).verdict

    if use.recorder is tools.grep:
        step = offers.offered_glob(" ".join(use.texts("glob")), verdict, partial(decide, "glob"))
    elif use.tool == use.client.shell_tool:
        line = "".join(use.texts("command"))
        step = offers.offered_command(line, verdict, partial(decide, "command"))
    return step or offers.without_denied_paths(judge, use.acting(context), verdict)
