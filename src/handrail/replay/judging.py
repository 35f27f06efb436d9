"""Judging past calls as the hooks would, with what each session had used and created."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from handrail.clients.client import Asking, BadPayload, ToolUse
from handrail.hooks.judgement import Judgement, judge_use, outcome_of
from handrail.hooks.session_state import SessionState, Stamp
from handrail.language.imports import Locate
from handrail.language.policy import Policy
from handrail.model.layers import Layer, LayerKind
from handrail.model.request import Context
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Decision
from handrail.opa.engine import open_opa
from handrail.opa.judge import Judge
from handrail.opa.loading import CompiledPolicy, LayeredPolicy, guarded_files, load_layer
from handrail.opa.project import Project
from handrail.patterns import glob
from handrail.replay.calls import CallReader, PastCall
from handrail.replay.discovery import Transcript
from handrail.replay.snapshot import RememberingEngine, Snapshot
from handrail.report.verdicts import held_decision

_JUDGEMENTS_KEPT, _EFFECTS_KEPT = 2000, 50
_UNREAD_ARGUMENTS = {
    "Bash": ("description", "timeout"),
    "Read": ("offset", "limit"),
    "Edit": ("old_string", "new_string", "replace_all"),
    "Grep": ("pattern", "output_mode", "head_limit", "context", "-n", "-i", "-A", "-B", "-C"),
}
"""These have no part in a call's effects, unless a rule asks about them."""
_AS_WRITTEN = Stamp(inode=0, is_folder=False, size=0, modified=0, changed=0)
"""A transcript says that a write happened, so today's file is not asked to confirm it."""


class Share(StrEnum):
    """What would have become of a call."""

    PREAPPROVED = "pre-approved"
    LEFT = "left to the client"
    ASKED = "asked"
    DENIED = "denied"

    @classmethod
    def of(cls, verdict: Verdict) -> "Share":
        """Return a verdict's share. An ask counts as one even where nobody can be asked."""
        allowed = cls.PREAPPROVED if verdict.preapproved else cls.LEFT
        stopped = {Decision.ASK: cls.ASKED, Decision.DENY: cls.DENIED}
        return stopped.get(held_decision(verdict), allowed)


class ReplayedCall(NamedTuple):
    """A past call, and its judgement by each judge."""

    call: PastCall
    judgements: list[Judgement]


def layered(project: Project, own: Policy | None = None) -> CompiledPolicy:
    """Return the layers in force in a project, with `own` in the place of its own policy."""

    def load(layer: Layer, file: Path, locate: Locate) -> Policy:
        return own if own and layer.kind is LayerKind.PROJECT else load_layer(layer, file, locate)

    return LayeredPolicy(project, load).current()


@contextmanager
def judge_by(compiled: CompiledPolicy, workspace: Path) -> Iterator[Judge]:
    """Give a judge of this machine's files, whose OPA runs until the block ends."""
    with RememberingEngine(open_opa()) as opa:
        environment = Snapshot.of(workspace, guarded_files(compiled.policy))
        yield Judge(opa, compiled.bundle, environment)


def replay(
    sessions: Iterable[Sequence[Transcript]],
    reader: CallReader,
    judges: Sequence[Judge],
    context: Context,
) -> Iterator[ReplayedCall]:
    """Judge each call by each judge. The agent is the client, unless the context names one."""
    memories = [_JudgementMemory(judge) for judge in judges]
    for session in sessions:
        client = session[0].client
        can_ask = client.asking is Asking.ALWAYS
        acting = replace(context, agent=context.agent or client.name, approver=can_ask)
        states = [SessionState(began=0) for _ in judges]
        for call in reader.calls(session):
            try:
                judgements = [
                    memory.judgement(call.use, replace(acting, session=state.session))
                    for memory, state in zip(memories, states, strict=True)
                ]
            except (BadPayload, ValueError, RecursionError):
                reader.notes.note_unreadable(call.place)
                continue
            states = [_after(call, *pair) for pair in zip(judgements, states, strict=True)]
            yield ReplayedCall(call, judgements)


class _JudgementMemory:
    """Keeps a judge's latest judgements, for the calls that come again."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._asked = judge, judge.profile.asked
        self._latest: OrderedDict[Hashable, Judgement] = OrderedDict()
        self._watched_tools = {tool for tool, _ in self._asked.arguments}
        self._watched_tools |= {declared.tools for declared in self._asked.tools if declared.roles}

    def judgement(self, use: ToolUse, context: Context) -> Judgement:
        unread = () if self._is_watched(use.tool) else _UNREAD_ARGUMENTS.get(use.tool, ())
        arguments = repr([item for item in use.arguments.items() if item[0] not in unread])
        key = (
            use.client.name,
            use.tool,
            use.cwd,
            use.subagent,
            use.planning,
            context,
            hash(arguments),
        )
        found = self._latest.pop(key, None) or judge_use(use, context, self._judge)
        if len(found.effects) <= _EFFECTS_KEPT:
            self._latest[key] = found
        if len(self._latest) > _JUDGEMENTS_KEPT:
            self._latest.popitem(last=False)
        return found

    def _is_watched(self, tool: str) -> bool:
        """Tell whether the policy may look at any of a tool's arguments."""
        named = (glob.matches(pattern, tool) for pattern in self._watched_tools)
        return self._asked.all_arguments or any(named)


def _after(call: PastCall, judgement: Judgement, state: SessionState) -> SessionState:
    """Return a session's state after a call. Only a call that ran has created anything."""
    outcome = outcome_of(call.use, judgement)
    made = outcome.made if call.made is None else call.made
    state = state.after(outcome._replace(made=made if call.ran else ()), now=0)
    if not state.expected:
        return state
    created = {**state.created, **dict.fromkeys(state.expected, _AS_WRITTEN)}
    return structs.replace(state, created=created, expected={}).confirmed(created.get, now=0)
