"""From a client's payload to the text that it is answered with."""

import json
from contextlib import suppress
from dataclasses import replace

from handrail.clients.client import BadPayload, Client, Level
from handrail.hooks.approvals import ApprovalStore
from handrail.hooks.hook import managed_layer_files, parse_hook
from handrail.hooks.hook_run import HookResult, HookRun
from handrail.hooks.relay import FAILED, MAX_PAYLOAD_BYTES, OBSERVE, HookCall
from handrail.model.effects import Json
from handrail.model.text import printable
from handrail.model.vocabulary import Decision, Source, Subject
from handrail.opa.cache import CacheKey, PolicyCache
from handrail.opa.loading import NoLayer
from handrail.opa.project import Project
from handrail.report.verdicts import held_decision, hook_message

_OTHER_EVENTS = frozenset(
    """stop subagentstart subagentstop permissionrequest notification posttooluse sessionstart
    sessionend userpromptsubmit precompact afteragent aftertool beforeagent""".split()  # noqa: SIM905
)


def respond(call: HookCall, cache: PolicyCache, approvals: ApprovalStore | None = None) -> str:
    """Return what the hook prints, which is nothing where Handrail has no objection."""
    arguments, _, _, content, _ = call
    run = HookRun(call, cache)
    try:
        hook = parse_hook(tuple(arguments))
        run.level, payload = hook.level, parse_payload(content)
        if _is_other_event(run.client, payload):
            return ""
        result = run.judge(run.read(hook, payload))
    except Exception as error:
        if isinstance(error, NoLayer) and run.level is not Level.PROJECT:
            return ""
        result = HookResult.refusal(error)
    observed = OBSERVE in arguments and not run.is_trial
    if observed and (held := _held_by_managed_layer(run, result)):
        result, observed = held, False
    try:
        if approvals and not observed:
            result = run.with_approval(result, approvals)
            run.note_pushes(result, approvals.pushes)
        run.remember(result, observed=observed)
    except Exception as error:
        result = HookResult.refusal(error)
    run.log(result, observed=observed)
    verdict = result.verdict
    skips_prompt = verdict.preapproved and run.use and run.use.takes_allow
    if observed or (verdict.decision is Decision.ALLOW and not skips_prompt):
        return ""
    return run.client.answer.write(verdict.decision, _message(run, result))


def parse_payload(content: bytes) -> Json:
    """Return the object that a client wrote to a hook's standard input."""
    if len(content) > MAX_PAYLOAD_BYTES:
        raise BadPayload(f"the payload is over the limit of {MAX_PAYLOAD_BYTES >> 20} MB")
    try:
        payload = json.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise BadPayload("the payload is not JSON in UTF-8") from None
    if not isinstance(payload, dict):
        raise BadPayload("the payload is not a JSON object")
    return payload


def error_text(error: str) -> str:
    """Return an error as text. Its later lines are indented, so that none passes for a label."""
    return "\n  ".join(map(printable, error.split("\n")))


def _held_by_managed_layer(run: HookRun, by_all: HookResult) -> HookResult | None:
    """Return the objection that an observing hook must still make.

    That is the looser of the results with all layers and with the managed alone. So it keeps
    every managed rule, and no default that another layer has set aside.
    """
    is_allowed = by_all.verdict.decision is Decision.ALLOW
    if is_allowed or run.level is Level.MANAGED or not (files := managed_layer_files()):
        return None
    if run.key is None:
        return by_all
    project = Project(None, run.key.project.workspace, files, alone=True)
    try:
        alone = run.judge(CacheKey(project, guardrails=run.key.guardrails))
    except Exception as error:
        return HookResult.refusal(error)
    looser = min(alone, by_all, key=lambda result: held_decision(result.verdict).strictness)
    return None if looser.verdict.decision is Decision.ALLOW else looser


def _message(run: HookRun, result: HookResult) -> str:
    verdict, unknown_words = result.verdict, []
    if verdict.source is Source.ERROR:
        return f"{FAILED}: {error_text(verdict.reason)}\nNext step: {verdict.next_step}"
    stopped = [
        f"{target['kind']} {target['name']}"
        for target in run.targets(result)
        if target["decision"] == held_decision(verdict) and target["kind"] != Subject.OPAQUE
    ]
    with suppress(Exception):  # they only describe the verdict, and must not change it
        unknown_words = result.judgement.unknown_words if result.judgement else []
    if result.approval:
        step = (
            f"ask your user to run `handrail approve {result.approval}` in a terminal of their "
            "own, and then try exactly the same call again"
        )
        if verdict.rule and verdict.next_step in verdict.rule.text:
            step = f"{verdict.next_step}; or {step}"
        verdict = replace(verdict, next_step=step)
    return hook_message(verdict, stopped, unknown_words)


def _is_other_event(client: Client, payload: Json) -> bool:
    if "hook_event_name" in payload:
        return str(payload["hook_event_name"]).lower() in _OTHER_EVENTS
    is_marked = any(key in payload for key in client.other_event_keys)
    return is_marked and client.payload_keys.arguments not in payload
