import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace
from typer import Argument, Option

from handrail.cli.options import (
    BaselineOption,
    JsonOption,
    OpaUrlOption,
    PolicyOption,
    RootOption,
    policy_file,
)
from handrail.cli.output import coloured, print_json, print_table
from handrail.cli.progress import tracked
from handrail.effects.suite_environment import suite_environment
from handrail.language.diagnostics import shown_path
from handrail.language.layers import under_baselines
from handrail.language.loader import load_policy
from handrail.model.documents import write_atomically
from handrail.model.errors import InputError
from handrail.model.text import printable
from handrail.opa.engine import Engine
from handrail.opa.project import Project
from handrail.opa.servers import LocalOpa, RemoteOpa
from handrail.testing import ci, reports
from handrail.testing.boundaries import Boundaries
from handrail.testing.boundaries.modules import decided_by_rules
from handrail.testing.coverage import CoverageMeter, RuleCoverage, percentage
from handrail.testing.runner import Result, compiled, prepare, run, unserved
from handrail.testing.suites import Suite, load_suites


def command(
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Suites, folders of them, or the policy. "
            "Default: every *.handrail.yaml in the workspace."
        ),
    ] = None,
    boundaries: Annotated[
        bool, Option("--boundaries", help="Generate every rule's boundary cases, and run those.")
    ] = False,
    coverage: Annotated[
        bool, Option("--coverage", help="Show which rules the cases test.")
    ] = False,
    fail_under: Annotated[
        float | None,
        Option(metavar="N", help="Fail if under N percent of the rules are tested."),
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the results as JUnit XML.")
    ] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="List passing cases too.")] = False,
    policy: PolicyOption = None,
    root: RootOption = None,
    baselines: BaselineOption = None,
    opa_url: OpaUrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run test suites against OPA."""
    if fail_under is not None and not 0 <= fail_under <= 100:
        raise InputError("--fail-under takes a percentage, from 0 to 100")
    coverage = coverage or fail_under is not None
    policy, paths = _split_arguments(paths or [], policy)
    project = Project.nearest(policy, root, required=boundaries)
    suites = load_suites(paths or ([] if boundaries else [project.workspace]))
    _warn_unless_tested(policy, suites)
    if boundaries and project.policy_file:
        generator = Boundaries(under_baselines(load_policy(project.policy_file), baselines))
        suites += generator.suites(tracked(decided_by_rules(generator), "Generating"))
    elif coverage and not paths and project.policy_file:  # its rules count, tested or not
        suites.append(Suite(project.policy_file, (), suite_environment(), project.policy_file))
    suites = [replace(suite, baselines=tuple(baselines or ())) for suite in suites]

    results = []
    with RemoteOpa(opa_url) if opa_url else LocalOpa() as opa:
        _compare_revisions(suites, opa, policy, must_agree=coverage)
        batches = compiled(suites, policy) if coverage else prepare(suites, opa, policy)
        meters = [CoverageMeter(batch) if coverage else None for batch in batches]
        running = (
            (result, meter)
            for batch, meter in zip(batches, meters, strict=True)
            for result in run(batch, opa)
        )
        for result, meter in tracked(running, "Running", sum(len(s.cases) for s in suites)):
            results.append(result)
            if meter and result.passed:
                meter.add(result.case)
            if not as_json and (verbose or not result.passed):
                _print_result(result)
    measured = (rule for meter in meters if meter for rule in meter.measure())
    rules = list(tracked(measured, "Measuring coverage"))

    if as_json:
        extra = {"coverage": reports.coverage_json(rules)} if coverage else {}
        print_json(reports.results_json(results) | extra)
    else:
        _print_summary(results, rules if coverage else None)
    for annotation in ci.annotations(results, rules):
        print(annotation, file=sys.stderr if as_json else sys.stdout)
    if junit:
        write_atomically(junit, ci.junit(results))
    too_few = percentage(rules) < (fail_under or 0)
    if too_few:
        print(f"coverage is under {fail_under:g}%", file=sys.stderr)
    if too_few or not all(result.passed for result in results):
        raise typer.Exit(1)


def _split_arguments(paths: list[Path], policy: Path | None) -> tuple[Path | None, list[Path]]:
    """Tell the policy, which may be an argument as for other verbs, from the suites."""
    policies = [path for path in paths if path.suffix == ".handrail" and path.is_file()]
    for argument in policies:
        policy = policy_file(argument, policy)
    return policy, [path for path in paths if path not in policies]


def _warn_unless_tested(policy: Path | None, suites: list[Suite]) -> None:
    if policy and suites and not any(suite.tests(policy, default=policy) for suite in suites):
        _warn(f"these suites name their own policy, so none of their cases tests {policy}")


def _warn(message: str) -> None:
    print(printable(f"warning: {message}"), file=sys.stderr)


def _compare_revisions(
    suites: list[Suite], opa: Engine, policy: Path | None, *, must_agree: bool
) -> None:
    if not opa.remote:
        return
    served = opa.serve(None).revision
    for path in unserved(suites, served, policy):
        differs = f"OPA serves revision {served}, which differs from {shown_path(path)}"
        if must_agree:
            raise InputError(f"{differs}; coverage needs the policy that is served")
        _warn(f"{differs}; testing what is served")


def _print_result(result: Result) -> None:
    case = result.case
    if result.passed:
        print(f"{coloured('ok')}    {coloured(result.verdict.decision.ljust(5))}  {case.name}")
    else:
        print(f"{coloured('FAIL')}  {printable(case.location)}: {case.name}")
        print(*(f"      {line}" for line in reports.failure_details(result)), sep="\n")


def _print_summary(results: list[Result], rules: list[RuleCoverage] | None) -> None:
    if rules:
        print_table(reports.coverage_rows(rules))
        print()
    for covered in rules or ():
        if not covered.tested:
            where, *advice = reports.untested_details(covered)
            print(f"{coloured('untested', 'yellow')}  {where}", *advice, sep="\n  ")
    print(reports.tally(results))
    if rules is not None:
        print(reports.coverage_tally(rules))
