"""An action that a person is to approve: how it is shown, and what makes it the same action."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from handrail.clients.client import ToolUse
from handrail.hooks.approvals import Approval
from handrail.hooks.judgement import Judgement
from handrail.model.effects import Command, Effect, Json, PathAccess
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.wellknown import TASK_FILES

MAX_ACTION_CHARACTERS = 1 << 20
_MAX_HASHED_BYTES = 1 << 20
_MAX_NAMES = 10_000


def approval_for(use: ToolUse, judgement: Judgement, workspace: Path) -> Approval:
    """Return what a person is shown of an ask."""
    return Approval(
        workspace=str(workspace),
        cwd=use.cwd,
        client=use.client.name,
        agent="/".join(filter(None, (judgement.context.agent, use.subagent))),
        tool=use.tool,
        action="\n".join(_lines(_arguments(use))),
        reason=visible("; ".join(_asks(judgement.verdict))),
    )


def action_digest(use: ToolUse, judgement: Judgement, workspace: Path) -> bytes:
    """Return a digest of who calls what and where, its effects, and the files that it rests on."""
    context, effects = judgement.context, judgement.effects
    parts = (
        [str(workspace), use.cwd, use.client.name, use.subagent],
        [context.agent, context.space, context.mode],
        [use.tool, _arguments(use), sorted(_asks(judgement.verdict))],
        [effect.to_json() for effect in effects],
        {path: _content(path) for path in _inputs(effects)},
        [list(islice(_names_below(path), _MAX_NAMES)) for path in _paths(effects, Subject.DELETE)],
    )
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()


def visible(text: str) -> str:
    """Return a text with an escape for each character that is obeyed or cannot be seen."""
    return "".join(
        character if character.isprintable() else character.encode("unicode_escape").decode()
        for character in text
    )


def _arguments(use: ToolUse) -> Json:
    """Leave out the agent's own account of a command, which may mislead and is reworded."""
    is_shell = use.recorder and use.tool == use.client.shell_tool
    return {
        key: value for key, value in use.arguments.items() if not is_shell or key != "description"
    }


def _lines(arguments: Json) -> Iterator[str]:
    """Put a bar before each line of a value, so that none passes for a label."""
    for key, value in arguments.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
        yield f"{visible(key)}:"
        yield from (f"| {visible(line)}" for line in text.split("\n"))


def _asks(verdict: Verdict) -> list[str]:
    reasons = (effect.reason for effect in verdict.effects if effect.decision is Decision.ASK)
    return list(dict.fromkeys(reasons))


def _paths(effects: Sequence[Effect], kind: Subject) -> list[str]:
    accesses = (effect for effect in effects if isinstance(effect, PathAccess))
    return [access.path for access in accesses if access.path and access.kind is kind]


def _inputs(effects: Sequence[Effect]) -> set[str]:
    """Return the paths that are read or run, and the operands, since one may name a script."""
    paths = set(_paths(effects, Subject.READ))
    outputs = {
        (effect.cause, effect.path)
        for effect in effects
        if isinstance(effect, PathAccess) and effect.kind is Subject.WRITE
    }
    for position, effect in enumerate(effects):
        if isinstance(effect, Command):
            operands = (operand.text for operand in effect.operands)
            tasks = (name for program in effect.programs for name in TASK_FILES.get(program, ()))
            words = (*effect.programs, *operands, *tasks)
            named = (os.path.normpath(os.path.join(effect.cwd or "/", word)) for word in words)
            paths.update(path for path in named if (position, path) not in outputs)
    return paths


def _content(path: str) -> str | None:
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            status = os.stat(path)
            if 0 < status.st_size <= _MAX_HASHED_BYTES:
                return hashlib.sha256(Path(path).read_bytes()).hexdigest()
            return f"{status.st_size} {status.st_ctime_ns}"
    return None


def _names_below(path: str) -> Iterator[str]:
    for folder, folders, files in os.walk(path):
        folders.sort()
        yield from (os.path.join(folder, name) for name in (*folders, *sorted(files)))
