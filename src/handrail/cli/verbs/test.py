from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from handrail.cli.options import JsonOption, OpaUrlOption, PolicyOption, RootOption
from handrail.cli.output import coloured, print_json
from handrail.opa.project import Project
from handrail.opa.servers import open_opa
from handrail.testing.reports import failure_details, results_json, tally
from handrail.testing.runner import Result, prepare, run
from handrail.testing.suites import load_suites


def command(
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Suites, or folders of them. Default: every *.handrail.yaml in the workspace."
        ),
    ] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="List passing cases too.")] = False,
    policy: PolicyOption = None,
    root: RootOption = None,
    opa_url: OpaUrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run test suites against OPA."""
    suites = load_suites(paths or [Project.locate(policy, root, required=False).workspace])
    results = []
    with open_opa(opa_url) as opa:
        for batch in prepare(suites, opa, policy):
            for result in run(batch, opa):
                results.append(result)
                if not as_json and (verbose or not result.passed):
                    _print_result(result)
    if as_json:
        print_json(results_json(results))
    else:
        print(tally(results))
    if not all(result.passed for result in results):
        raise typer.Exit(1)


def _print_result(result: Result) -> None:
    case = result.case
    if result.passed:
        print(f"{coloured('ok')}    {coloured(result.verdict.decision.ljust(5))}  {case.name}")
    else:
        print(f"{coloured('FAIL')}  {case.location}: {case.name}")
        print(*(f"      {line}" for line in failure_details(result)), sep="\n")
