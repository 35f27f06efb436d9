"""The verb `replay`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option

from handrail.cli import options
from handrail.cli.output import print_json, print_table
from handrail.cli.revisions import policy_at_ref
from handrail.cli.transcripts import (
    OriginOption,
    TranscriptsArgument,
    notes_json,
    print_notes,
    with_progress,
)
from handrail.language.loader import load_policy
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.text import count, printable
from handrail.model.variables import context_of
from handrail.opa.project import Project
from handrail.replay.calls import CallReader
from handrail.replay.discovery import find_transcripts
from handrail.replay.judging import Share, judge_by, layered, replay
from handrail.replay.summary import ReplaySummary

_CAUSES_SHOWN = 10


def command(
    paths: TranscriptsArgument = None,
    against: Annotated[
        Path | None, Option(metavar="OLD", help="Show only the calls that OLD judges otherwise.")
    ] = None,
    base: Annotated[
        str | None, Option(metavar="REF", help="Instead of OLD, take the policy at this git ref.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Show examples whole, with any secrets in them.")
    ] = False,
    examples: Annotated[int, Option(min=0, help="How many calls to show for each rule.")] = 2,
    origin: OriginOption = None,
    agent: options.AgentOption = None,
    space: options.SpaceOption = None,
    mode: options.ModeOption = None,
    policy: options.PolicyOption = None,
    root: options.RootOption = None,
    baselines: options.BaselineOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Judge agents' past work by the present policy. Nothing is run, sent or stored."""
    project = Project.locate(policy, root, baselines=baselines or ())
    policies = [layered(project)]
    if against or base is not None:
        if against and base is not None:
            raise InputError("name what to compare with: either --against OLD, or --base REF")
        if not project.policy_file:
            raise InputError("this workspace has no policy of its own to compare")
        old = load_policy(against) if against else policy_at_ref(project.policy_file, base or "")
        policies.append(layered(project, old))
    context = context_of(os.environ, agent=agent, space=space, mode=mode)
    summary = ReplaySummary(examples, full)
    with ExitStack() as stack:
        judges = [stack.enter_context(judge_by(rules, project.workspace)) for rules in policies]
        environment = judges[0].environment
        found = find_transcripts(paths or (), environment)
        reader = CallReader(environment, origin)
        for replayed in with_progress(replay(found.sessions, reader, judges, context)):
            summary.add(replayed)
    if as_json:
        print_json(_as_json(summary, compared=len(policies) > 1) | notes_json(found, reader.notes))
        return
    print(f"{count(summary.shares.total(), 'call')} in {count(len(found.sessions), 'session')}")
    _print_shares(summary)
    _print_causes(summary, environment.workspace)
    print_notes(found, reader.notes)


def _as_json(summary: ReplaySummary, *, compared: bool) -> Json:
    groups = [
        {**cause._asdict(), "calls": calls}
        | {"examples": [example._asdict() for example in summary.examples[cause]]}
        for cause, calls in summary.causes.most_common()
    ]
    before = {share: summary.shares_before[share] for share in Share}
    return {
        "calls": summary.shares.total(),
        "shares": {share: summary.shares[share] for share in Share},
        "without_approver": summary.without_approver,
        **({"shares_before": before, "changes": groups} if compared else {"rules": groups}),
    }


def _print_shares(summary: ReplaySummary) -> None:
    total = summary.shares.total() or 1
    for share in Share:
        calls, before = summary.shares[share], summary.shares_before[share]
        change = f"  was {before:,}" if summary.shares_before and before != calls else ""
        print(f"  {share:18}  {calls:7,}  {calls / total:6.1%}{change}")
    if summary.without_approver:
        asks = count(summary.without_approver, "ask")
        print(f"In a client that cannot ask, and so denied until a person approves: {asks}.")


def _print_causes(summary: ReplaySummary, workspace: str) -> None:
    if summary.shares_before:
        print(f"\nThe verdict changes for {count(summary.causes.total(), 'call')}.")
    shown = summary.causes.most_common(None if summary.shares_before else _CAUSES_SHOWN)
    for cause, calls in shown:
        share = f"{cause.before} -> {cause.share}" if cause.before else cause.share
        print("", printable(f"{calls:,} {share}  {cause.rule}  {cause.text}".rstrip()), sep="\n")
        rows = (
            (example.time[:10], example.client, example.tool, example.text(workspace))
            for example in summary.examples[cause]
        )
        print_table(rows, indent="  ")
    if hidden := len(summary.causes) - len(shown):
        print(f"\nand {hidden:,} more, which --json lists")
