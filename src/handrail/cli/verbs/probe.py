import json
import sys
from contextlib import suppress
from typing import Annotated

import typer
from typer import Option

from handrail.cli.garbage import collect_often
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
from handrail.cli.verdicts import note_misspelt_scopes, print_verdict
from handrail.model.arguments import nested
from handrail.model.errors import InputError
from handrail.model.request import Request
from handrail.model.text import comma_separated
from handrail.model.vocabulary import CLASSES, Source, Stage
from handrail.opa.batch import decide_lines
from handrail.opa.cache import open_judge
from handrail.opa.judge import Judge
from handrail.report.offers import with_offer
from handrail.report.verdicts import verdict_to_show

# Lists, so that a repeated flag is refused rather than silently dropped.
_Once = list[str] | None


def command(
    command: Annotated[_Once, Option(help="A shell line. It is never run.")] = None,
    write: Annotated[_Once, Option(help="A path that is written.")] = None,
    read: Annotated[_Once, Option(help="A path that is read.")] = None,
    delete: Annotated[_Once, Option(help="A path that is deleted.")] = None,
    network: Annotated[_Once, Option(help="A host or URL that is reached.")] = None,
    tool: Annotated[_Once, Option(help="A tool that is called.")] = None,
    arg: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="An argument of the tool; repeat a key for a list."),
    ] = None,
    sql: Annotated[_Once, Option(help="SQL statements that are sent to a database.")] = None,
    action: Annotated[
        list[str] | None,
        Option(help="A class; repeat it for several.", autocompletion=lambda: [*CLASSES]),
    ] = None,
    agent: AgentOption = None,
    space: SpaceOption = None,
    mode: ModeOption = None,
    approver: Annotated[bool, Option(help="Whether a person is there to ask.")] = True,
    cwd: Annotated[str | None, Option(help="Where it runs, from the workspace.")] = None,
    stage: Annotated[
        str | None,
        Option(help="Who asks: hook, commit, push or sandbox.", autocompletion=lambda: [*Stage]),
    ] = None,
    used: Annotated[
        list[str] | None,
        Option(help="A class that the session has used.", autocompletion=lambda: [*CLASSES]),
    ] = None,
    created: Annotated[
        list[str] | None, Option(help="A path that the session has created.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show the rules that lost.")] = False,
    batch: Annotated[
        bool, Option("--batch", help="Read JSON Lines requests; print one verdict a line.")
    ] = False,
    show_input: Annotated[
        bool, Option("--show-input", help="Print what would be sent to OPA instead.")
    ] = False,
    policy: PolicyOption = None,
    root: RootOption = None,
    baseline: BaselineOption = None,
    opa_url: OpaUrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask what would happen to an action."""
    paths = {"write": write, "read": read, "delete": delete}
    targets = {"command": command, **paths, "network": network, "tool": tool, "sql": sql}
    session = {"used": comma_separated(*used or ()), "created": created or []}
    given: dict[str, object] = {key: _once(key, values) for key, values in targets.items()} | {
        "action": action and [name.strip() for names in action for name in names.split(",")],
        "args": arg and nested(list(map(_argument, arg))),
        "agent": agent,
        "space": space,
        "mode": mode,
        "approver": approver,
        "cwd": cwd,
        "stage": stage,
        "session": session if used or created else None,
    }
    given = {key: value for key, value in given.items() if value is not None}
    if batch and show_input:
        raise InputError("--show-input is for one request, not for --batch")
    request = None if batch else Request.parse(given)
    with open_judge(policy, root, opa_url, baselines=baseline or ()) as judge:
        note_misspelt_scopes(judge, agent, space)
        if request is None:
            _answer_lines(judge, given, explain=explain)
        elif show_input:
            print_json(judge.input_for(request, explain=explain))
        elif as_json:
            verdict = judge.decide(request, explain=explain)
            print_json(with_offer(judge, request, verdict).to_json())
        else:
            verdict, unknown_words = verdict_to_show(judge, request, explain=explain)
            print_verdict(with_offer(judge, request, verdict), unknown_words)


def _once(key: str, values: _Once) -> str | None:
    if values and len(values) > 1:
        raise InputError(f"--{key} is given more than once; use --batch for several requests")
    return values[0] if values else None


def _argument(text: str) -> tuple[str, object]:
    """Read `KEY=VALUE`. The value is text, unless it is a list or an object in JSON."""
    key, equals, value = text.partition("=")
    if not (equals and all(key.split("."))):
        raise InputError(f"--arg takes KEY=VALUE, and `{text}` is not that")
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list | dict):
            return key, parsed
    return key, value


def _answer_lines(judge: Judge, defaults: dict[str, object], *, explain: bool) -> None:
    collect_often()
    sources = set()
    for verdict in decide_lines(judge, sys.stdin.buffer, defaults, explain=explain):
        print(json.dumps(verdict.to_json()), flush=True)
        sources.add(verdict.source)
    if Source.ERROR in sources:
        raise typer.Exit(InputError.exit_code)
