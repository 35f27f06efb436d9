import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer

from handrail.cli.options import (
    AgentOption,
    BaselineOption,
    ModeOption,
    PolicyOption,
    RootOption,
    SpaceOption,
)
from handrail.cli.sandbox import remind
from handrail.language.loader import nearest_policy
from handrail.model.errors import InputError
from handrail.model.text import printable
from handrail.model.variables import as_variables, context_of
from handrail.opa.engine import open_opa
from handrail.opa.project import Project
from handrail.sandbox.backend import missing_backend
from handrail.sandbox.launch import launch
from handrail.sandbox.plan import plan_sandbox

app = Typer(add_completion=False, rich_markup_mode=None)


# Whatever follows the command's name is the command's, even `-p` or `--help`.
@app.command(context_settings={"allow_interspersed_args": False})
def run(
    command: Annotated[list[str], Argument(metavar="-- COMMAND...", help="No shell reads it.")],
    agent: AgentOption = None,
    space: SpaceOption = None,
    mode: ModeOption = None,
    policy: PolicyOption = None,
    root: RootOption = None,
    baseline: BaselineOption = None,
) -> None:
    """Run a command in a sandbox that holds the policy's paths and hosts."""
    if missing := missing_backend():
        raise InputError(f"there is no sandbox here, so the command was not run: {missing}")
    project = Project.locate(policy, root, baselines=baseline or ())
    context = context_of(os.environ, agent=agent, space=space, mode=mode)
    with open_opa() as opa:
        plan = plan_sandbox(opa, project, context)
    remind(plan.report, context)
    before = nearest_policy(Path.cwd())
    code = launch(plan, command, {**os.environ, **as_variables(context)})  # for hooks inside
    if (after := nearest_policy(Path.cwd())) != before:
        warning = f"warning: {after} appeared during the run, and is now the nearest policy"
        print(printable(warning), file=sys.stderr)
    raise Exit(code)
