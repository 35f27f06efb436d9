"""The rules on `git push`, checked again on the refs that a push really updates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.git.repository import TAG_PREFIX
from handrail.effects.requests import record_request
from handrail.effects.suite_environment import suite_environment
from handrail.guard.commits import StoppedChange, strictest
from handrail.guard.refs import RefUpdate
from handrail.model.effects import UNKNOWN, Json
from handrail.model.request import Context, Request
from handrail.model.verdict import checked
from handrail.model.vocabulary import Decision, Stage
from handrail.opa.joint import judges_in
from handrail.opa.judge import Judge

_NEEDED_OPTIONS = {"force-push": {"--force", "--force-with-lease"}, "delete": {"--delete"}}
_TAG_OPTIONS = {"--tags", "--follow-tags", "--mirror"}


def stopped_updates(
    updates: Sequence[RefUpdate], remote: str, top: Path, judges: Sequence[Judge], context: Context
) -> list[StoppedChange]:
    """Find the updates that are stopped, each judged as the `git push` that would make it."""
    context = replace(context, approver=True, stage=Stage.PUSH)
    return strictest(
        stopped
        for joint in judges
        for judge in judges_in(joint)
        for stopped in _judge_updates(judge, updates, remote, top, context)
    )


def was_asked(update: RefUpdate, remote: str, top: Path, asked: Sequence[Json]) -> bool:
    """Tell whether one of the commands that a hook put to a person would make this update."""
    return any(_makes(push["command"], update, remote, top) for push in asked)


def in_memory(judge: Judge, git: Json, files: dict[str, str] | None = None) -> Judge:
    """Give a judge whose workspace holds only a repository and files, described as in a suite."""
    real = judge.environment
    described = suite_environment(files or {}, git=git, roots=real.roots)
    return Judge(judge.opa, judge.bundle, replace(described, guardrails=real.guardrails))


def _judge_updates(
    judge: Judge, updates: Sequence[RefUpdate], remote: str, top: Path, context: Context
) -> Iterator[StoppedChange]:
    # Git has applied the clone's settings to the refspecs, so they must not be read again.
    judge = in_memory(judge, {"branch": ""})
    cwd = str(top) if top.is_relative_to(judge.environment.workspace) else "."
    for update in updates:
        request = Request(command=update.command(remote), cwd=cwd)
        verdict = checked(judge.judge(partial(_record, update, request), context), "the push")
        if verdict.decision is not Decision.ALLOW:
            yield StoppedChange(update, verdict)


def _record(
    update: RefUpdate, request: Request, collector: EffectCollector, catalogue: Catalogue
) -> None:
    if update.ref.startswith(TAG_PREFIX):
        collector.repositories.around(collector.environment.workspace).planned.tags.add(update.name)
    record_request(request, collector, catalogue)


def _makes(command: Json, update: RefUpdate, remote: str, top: Path) -> bool:
    options = {option.partition("=")[0] for option in command["options"]}
    needed = _NEEDED_OPTIONS.get(update.verb)
    if not Path(command.get("cwd", "")).is_relative_to(top) or "--dry-run" in options:
        return False
    if needed and options.isdisjoint(needed):
        return False
    _, *words = (operand[1:] for operand in command["operands"])  # each starts with a mark
    if words[:1] not in ([remote], [UNKNOWN], []):
        return False
    if update.ref.startswith(TAG_PREFIX) and options & _TAG_OPTIONS:
        return True
    return any(word in (update.name, update.ref) or UNKNOWN in word for word in words[1:])
