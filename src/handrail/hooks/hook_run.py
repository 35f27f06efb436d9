"""The steps that one hook takes for one tool call, up to its verdict and its line in the log."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from msgspec import Struct, structs

from handrail.audit import entries as audit
from handrail.audit import logfile
from handrail.audit.redaction import loggable_failure, loggable_targets
from handrail.clients import client_named
from handrail.clients.client import BadPayload, Level, ToolUse
from handrail.hooks.approvals import ApprovalStore, WaitingAsk
from handrail.hooks.asked_action import MAX_ACTION_CHARACTERS, action_digest, approval_for
from handrail.hooks.asked_pushes import AskedPushes
from handrail.hooks.hook import Hook
from handrail.hooks.judgement import Judgement, outcome_of
from handrail.hooks.next_steps import judge_and_advise
from handrail.hooks.relay import HookCall
from handrail.hooks.session_store import StoredSession
from handrail.hooks.shared_calls import SharedCall, shared_call
from handrail.model.effects import Command, Json
from handrail.model.errors import HandrailError
from handrail.model.request import Context
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Decision, Source
from handrail.opa.cache import CacheKey, PolicyCache
from handrail.opa.judge import Judge
from handrail.patterns.wellknown import moved_guardrails

DOCTOR_SESSION = "handrail-doctor"
"""The session of a trial payload, which is neither logged nor kept."""

_LONGEST_ERROR = 2000


class HookResult(Struct, frozen=True):
    """A verdict, with the judgement that reached it or else the error that prevented one."""

    verdict: Verdict
    judgement: Judgement | None = None
    key: CacheKey | None = None
    """The layers that gave the judgement."""
    error: Exception | None = None
    approval: str | None = None
    """The id under which the action waits, or was approved."""

    @classmethod
    def refusal(cls, error: Exception) -> "HookResult":
        """Deny a call that could not be judged."""
        is_expected = isinstance(error, HandrailError | OSError)
        why = str(error) if is_expected else f"it failed with {error!r}"
        step = "tell a person; `handrail doctor` shows what to mend"
        if isinstance(error, BadPayload):
            step = "call the tool with the arguments that it documents"
        return cls(Verdict.refusal(why[:_LONGEST_ERROR], step), error=error)


class HookRun:
    """One hook's work on one call. Its attributes say what is known, however early that failed."""

    def __init__(self, call: HookCall, cache: PolicyCache) -> None:
        arguments, self._cwd, encoded, self._content, self._deadline = call
        self._variables = {os.fsdecode(name): os.fsdecode(value) for name, value in encoded.items()}
        self._cache, self._shared = cache, SharedCall()
        self.client = client_named(arguments[0])
        self.level = Level.PROJECT
        self.use: ToolUse | None = None
        self.key: CacheKey | None = None
        self._workspace: Path | None = None
        self._contexts = [Context(agent=self.client.name)]

    @property
    def is_trial(self) -> bool:
        """Whether the call is the doctor's."""
        return self.use is not None and self.use.session == DOCTOR_SESSION

    def read(self, hook: Hook, payload: Json) -> CacheKey:
        """Work out the call and its contexts, and return the layers that are to judge it."""
        use = self.use = self.client.read(payload, self._variables, self._cwd)
        # Another client that reads these settings runs the same line once for each file.
        is_borrowed = hook.installation and use.client is not self.client
        copies = len(self.client.settings.project_files) if is_borrowed else 1
        self._shared = shared_call(hook.level, self._content, copies=copies)
        project = hook.project(self._variables, self._cwd, use.cwd)
        workspace = self._workspace = project.workspace.resolve()
        self._contexts = hook.contexts(use.client, self._variables, workspace, Path(self._cwd))
        if not self.is_trial:
            session = self._shared.once("recall", self._stored(use).recall)
            self._contexts = [replace(context, session=session) for context in self._contexts]
        self.key = CacheKey(project, hook.opa_url, moved_guardrails(self._variables))
        return self.key

    def judge(self, key: CacheKey, *, approved: bool = False) -> HookResult:
        """Return the strictest result of the call's contexts."""
        questions = (
            partial(self._judge_once, replace(context, approved=approved))
            for context in self._contexts
        )
        judgements = (self._cache.consult(key, ask, attrgetter("effects")) for ask in questions)
        strictest = max(judgements, key=lambda judgement: judgement.verdict.strictness)
        return HookResult(strictest.verdict, strictest, key)

    def with_approval(self, result: HookResult, store: ApprovalStore) -> HookResult:
        """Give an ask that found no approver its approval, or have it wait for one."""
        if result.verdict.source is not Source.NO_APPROVER or self.is_trial:
            return result
        assert self.use and self._workspace and result.key and result.judgement
        commands = (effect for effect in result.judgement.effects if isinstance(effect, Command))
        if any(command.name == "handrail approve" for command in commands):
            return result  # it would take the place of the ask that `--last` is meant for
        lifted = self.judge(result.key, approved=True)
        if lifted.verdict.decision is not Decision.ALLOW:  # by another context, or an older bundle
            return lifted
        assert lifted.judgement
        approval = approval_for(self.use, lifted.judgement, self._workspace)
        digest = action_digest(self.use, lifted.judgement, self._workspace)
        if len(approval.action) > MAX_ACTION_CHARACTERS or self._is_late():
            return result
        ask = WaitingAsk(approval, self._entry(result))
        claim = self._shared.once("approval", partial(store.claim, digest, ask))
        if digest in claim.covered:
            return structs.replace(lifted, approval=claim.id)
        if claim.covered:
            return result
        store.add_reading(claim.id, digest)
        return structs.replace(result, approval=claim.id)

    def note_pushes(self, result: HookResult, pushes: AskedPushes) -> None:
        """Have the gate remember each push that a result puts to a person, or that one approved."""
        decision, judgement, use = result.verdict.decision, result.judgement, self.use
        agent = (self.client.name, use and use.session, use and use.subagent_id)
        self._shared.once("pushes", partial(pushes.forget_answered, agent))
        is_approved = result.approval and decision is Decision.ALLOW
        if judgement and (decision is Decision.ASK or is_approved) and not self._is_late():
            note = partial(pushes.note, str(self._workspace), None if is_approved else agent)
            for effect, judged in zip(judgement.effects, result.verdict.effects, strict=False):
                is_asked = judged.decision is Decision.ASK
                if is_asked and isinstance(effect, Command) and "git_push" in effect.classes:
                    self._shared.once(effect, partial(note, effect.to_json()))

    def remember(self, result: HookResult, *, observed: bool) -> None:
        """Add the call to what its session has done."""
        if self.use and result.judgement and not self._is_late():
            outcome = outcome_of(self.use, result.judgement)
            if observed and outcome.decision is Decision.DENY:  # it may run all the same
                outcome = outcome._replace(decision=Decision.ASK)
            self._shared.once(outcome, partial(self._stored(self.use).record, outcome))

    def log(self, result: HookResult, *, observed: bool) -> None:
        """Log a result, unless another hook of the call has, or the relay has by now."""

        def append() -> None:
            with suppress(Exception):  # no trouble with the log may change a verdict
                logfile.append({**self._entry(result), "observed": observed})

        if not (self.is_trial or self._is_late()):
            self._shared.once((result.verdict.decision, observed), append)

    def targets(self, result: HookResult) -> Sequence[Json]:
        """Return the targets that are safe to keep."""
        with suppress(Exception):  # they only describe the verdict, and must not change it
            if self.use and result.judgement:
                return loggable_targets(self.use, result.judgement.effects, result.verdict)
        return ()

    def _entry(self, result: HookResult) -> Json:
        use, error = self.use, result.error
        entry = audit.new_entry(
            result.verdict,
            result.judgement.context if result.judgement else self._contexts[0],
            client=(use.client if use else self.client).name,
            workspace=self._workspace,
            subagent=use.subagent if use else None,
            tool=use.tool if use else None,
            targets=list(self.targets(result)),
        )
        failure = {"cause": loggable_failure(error)} if error else {}
        return {**entry, **failure, "session": use and use.session, "approval": result.approval}

    def _judge_once(self, context: Context, judge: Judge) -> Judgement:
        """Take another hook's judgement if the same judge made it, which a new policy replaces."""
        assert self.use
        return self._shared.once(
            (judge, context), partial(judge_and_advise, self.use, context, judge)
        )

    def _stored(self, use: ToolUse) -> StoredSession:
        return self._shared.once("store", partial(StoredSession, use))

    def _is_late(self) -> bool:
        return time.monotonic() >= self._deadline
