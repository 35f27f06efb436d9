"""The verb `suggest`."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option

from handrail.cli import options
from handrail.cli.output import print_json
from handrail.cli.transcripts import (
    OriginOption,
    TranscriptsArgument,
    notes_json,
    print_notes,
    with_progress,
)
from handrail.language.diagnostics import shown_path
from handrail.language.loader import no_policy
from handrail.model.effects import Json
from handrail.model.text import count
from handrail.model.variables import context_of
from handrail.onboarding.drafts import comment
from handrail.opa.project import Project
from handrail.replay.calls import CallReader
from handrail.replay.discovery import find_transcripts
from handrail.replay.evidence import Evidence
from handrail.replay.judging import judge_by, layered, replay
from handrail.replay.proposals import ExtendedPolicy, Savings, safe_rules


def command(
    paths: TranscriptsArgument = None,
    write: Annotated[bool, Option("--write", help="Append the rules to the policy.")] = False,
    limit: Annotated[int, Option("--limit", "-n", min=1, help="At most so many rules.")] = 30,
    origin: OriginOption = None,
    policy: options.PolicyOption = None,
    root: options.RootOption = None,
    baselines: options.BaselineOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Propose the rules that would have saved the most prompts in agents' past work."""
    project = Project.locate(policy, root, baselines=baselines or ())
    if not project.policy_file:
        raise no_policy(project.workspace)
    extended, present = ExtendedPolicy(project.policy_file), layered(project)
    context = context_of(os.environ)
    with ExitStack() as stack:
        before = stack.enter_context(judge_by(present, project.workspace))
        environment = before.environment
        found, reader = find_transcripts(paths or (), environment), CallReader(environment, origin)
        evidence = Evidence(Path(environment.workspace), present.policy)
        for call, (judged,) in with_progress(replay(found.sessions, reader, [before], context)):
            evidence.add(call, judged)

        lines = safe_rules(evidence, extended, limit, lambda own: layered(project, own).policy)
        proposed = layered(project, extended.parsed(lines))
        judges = [stack.enter_context(judge_by(proposed, project.workspace)), before]
        savings, again = (
            Savings(lines, extended.positions(len(lines))),
            CallReader(environment, origin),
        )
        for replayed in with_progress(replay(found.sessions, again, judges, context)):
            savings.add(replayed)

    savings.keep_best(limit)
    rules = [proposal.rule for proposal in savings.proposals()]
    if write and rules:
        extended.write(rules)
    if as_json:
        print_json(_as_json(savings) | notes_json(found, reader.notes))
        return
    print(*_as_text(savings, environment.workspace), sep="\n")
    if rules:
        added = f"{count(len(rules), 'rule')} to {shown_path(project.policy_file)}"
        print(comment(f"Appended {added}." if write else f"--write appends {added}."))
    print_notes(found, reader.notes, mark="# ")


def _as_json(savings: Savings) -> Json:
    return {
        "suggestions": [
            proposal._asdict() | {"case": proposal.case._asdict()}
            for proposal in savings.proposals()
        ],
        "calls": savings.calls,
        "preapproved_before": savings.preapproved_before,
        "preapproved_after": savings.preapproved_after,
    }


def _as_text(savings: Savings, workspace: str) -> Iterator[str]:
    """Yield lines that can be pasted into a policy."""
    if not (proposals := savings.proposals()):
        yield comment(f"No safe rule would have saved a prompt in {count(savings.calls, 'call')}.")
        return
    for rule, calls, case in proposals:
        call = f"{case.tool} {case.text(workspace)}".rstrip()
        yield comment(f"{count(calls, 'call')}, as on {case.time[:10]}: {call}")
        yield rule
    before, after = savings.preapproved_before, savings.preapproved_after
    shares = f"{after / savings.calls:.1%}, up from {before / savings.calls:.1%}"
    yield f"\n# Pre-approved of {count(savings.calls, 'call')}: {shares}."
