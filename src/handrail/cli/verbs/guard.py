import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from typer import Option

from handrail.cli.options import (
    AgentOption,
    BaselineOption,
    JsonOption,
    ModeOption,
    OpaUrlOption,
    PolicyOption,
    RootOption,
    SpaceOption,
)
from handrail.cli.output import print_json
from handrail.effects.environment import Environment
from handrail.guard.changes import Checkout, FileChange
from handrail.guard.commits import Guard, StoppedChange, describe
from handrail.guard.policies import PolicyFinder
from handrail.guard.pushes import stopped_updates, was_asked
from handrail.guard.received import ReceivingGuard
from handrail.guard.refs import PRE_PUSH_LINE, PRE_RECEIVE_LINE, read_updates
from handrail.hooks.control import asked_pushes
from handrail.model.documents import require_workspace
from handrail.model.errors import InputError
from handrail.model.git import commit_named
from handrail.model.request import Context
from handrail.model.text import count, printable
from handrail.model.variables import context_of
from handrail.model.vocabulary import Decision
from handrail.opa.engine import open_opa
from handrail.opa.judge import Judge
from handrail.opa.loading import NoLayer
from handrail.opa.project import Project

_YES = ("1", "true", "t", "yes", "y", "on")
_SERVER_NAME = "origin"
"""A server cannot know what its clones call it, so it takes git's default."""


class _Checked(NamedTuple):
    changes: int
    violations: Sequence[StoppedChange]
    how_to_approve: str
    notes: Sequence[str] = ()


def command(
    staged: Annotated[
        bool, Option("--staged", help="Check what is about to be committed.")
    ] = False,
    base: Annotated[
        str | None, Option(metavar="REF", help="Check HEAD's changes since REF, by REF's policy.")
    ] = None,
    pre_push: Annotated[
        str | None, Option(metavar="REMOTE", help="As git's pre-push hook: check the refs.")
    ] = None,
    pre_receive: Annotated[
        bool, Option("--pre-receive", help="As a server's hook: check the refs and the files.")
    ] = False,
    approved: Annotated[
        bool,
        Option("--approved", help="A person approves what asks; or set HANDRAIL_APPROVED=1."),
    ] = False,
    approved_edit: Annotated[
        Path | None, Option(metavar="FILE", help="Approve only an edit of this protected file.")
    ] = None,
    agent: AgentOption = None,
    space: SpaceOption = None,
    mode: ModeOption = None,
    policy: PolicyOption = None,
    root: RootOption = None,
    baseline: BaselineOption = None,
    opa_url: OpaUrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a commit, a branch or a push against the rules."""
    if [staged, base is not None, pre_push is not None, pre_receive].count(True) != 1:
        raise InputError("give one of --staged, --base REF, --pre-push REMOTE and --pre-receive")
    if root and pre_receive:
        raise InputError("with --pre-receive, `./` is the top of the repository; leave out --root")
    require_workspace(root, "" if base else "; if it has moved, run `handrail install git` there")
    # A pusher may be able to set the variables of a server's hook.
    variables = {} if pre_receive else os.environ
    context = context_of(variables, agent=agent, space=space, mode=mode)
    approved = approved or variables.get("HANDRAIL_APPROVED", "").strip().lower() in _YES
    checkout = Checkout.bare(Path.cwd()) if pre_receive else Checkout.at_hand(root or Path.cwd())
    with open_opa() as opa, ExitStack() as servers:
        finder = PolicyFinder(checkout, policy, root, opa, tuple(baseline or ()))

        def judges(local: Callable[[], list[Judge]]) -> list[Judge]:
            if not opa_url:
                return local()
            project = Project.locate(policy, checkout.top if pre_receive else root, required=False)
            server = servers.enter_context(open_opa(opa_url))
            remote = Judge(server, None, Environment.real(project.workspace))
            try:
                return [*local(), remote]
            except NoLayer:
                if policy:
                    raise
                return [remote]

        if pre_receive:
            outcome = _received(checkout, judges(lambda: [finder.judge_of_server()]), context)
        elif pre_push is not None:
            outcome = _pushed(
                checkout, judges(lambda: finder.judges_of_staged([])), context, pre_push
            )
        elif base is not None:
            changes = checkout.since(base)
            guard = Guard(checkout, judges(lambda: [finder.judge_at(base)]), context, base)
            how = "run this with --approved"
            outcome = _Checked(len(changes), guard.commit_violations(changes), how)
        else:
            changes = checkout.staged()
            guard = Guard(checkout, judges(lambda: finder.judges_of_staged(changes)), context)
            how = "commit with HANDRAIL_APPROVED=1"
            outcome = _Checked(len(changes), guard.commit_violations(changes), how)
    if approved_edit:
        edit = FileChange("write", (os.path.relpath(approved_edit, checkout.top),))
        others = [found for found in outcome.violations if not found.asks_only_as_guardrail(edit)]
        outcome = outcome._replace(violations=others)
    _report(outcome, approved=approved, as_json=as_json)


def _pushed(checkout: Checkout, judges: list[Judge], context: Context, remote: str) -> _Checked:
    updates = list(read_updates(os.fsdecode(sys.stdin.buffer.read()), PRE_PUSH_LINE, checkout))
    stopped = stopped_updates(updates, remote, checkout.top, judges, context)
    asks = {found.change for found in stopped if found.verdict.decision is Decision.ASK}
    asked = asked_pushes() if asks else []
    seen = {u for u in updates if u in asks and was_asked(u, remote, checkout.top, asked)}
    violations = [found for found in stopped if found.change not in seen]
    refused = {found.change for found in violations}
    notes = [
        f"{update.ref} has commits on the remote that are not here; pull them to push without force"
        for update in updates
        if update in refused and update.verb == "force-push" and update.branch
        if not commit_named(checkout.top, update.old or "")
    ]
    return _Checked(len(updates), violations, "push with HANDRAIL_APPROVED=1", notes)


def _received(repository: Checkout, judges: list[Judge], context: Context) -> _Checked:
    updates = list(read_updates(os.fsdecode(sys.stdin.buffer.read()), PRE_RECEIVE_LINE, repository))
    violations = stopped_updates(updates, _SERVER_NAME, repository.top, judges, context)
    guard, total = ReceivingGuard(repository, judges, context), len(updates)
    for update in updates:
        changes, stopped = guard.check(update)
        violations += stopped
        total += len(changes)
    return _Checked(total, violations, "allow it in the server's policy, or its hook")


def _report(checked: _Checked, *, approved: bool, as_json: bool) -> None:
    changes, violations, how, notes = checked
    denied = sum(violation.verdict.decision is Decision.DENY for violation in violations)
    asked = len(violations) - denied
    passed = not denied and (approved or not asked)
    if as_json:
        found = [violation.to_json() for violation in violations]
        print_json({"passed": passed, "changes": changes, "objections": found})
    else:
        asks = f"{asked:,} {'approved' if approved else 'not approved'}"
        totals = f"{count(changes, 'change')}: {denied:,} denied, {asks}"
        print(*describe(violations), *map(printable, notes), totals, sep="\n")
        if asked and not approved:
            print(f"Only a person may approve; they can {how}")
    if not passed:
        raise typer.Exit(1)
