from typing import Annotated

from typer import Option

from handrail.cli.garbage import collect_often
from handrail.cli.options import BaselineOption, PolicyOption, RootOption
from handrail.language.loader import no_policy
from handrail.opa.project import Project
from handrail.web.server import serve


def command(
    edit: Annotated[bool, Option("--edit", help="Let the page edit and approve.")] = False,
    port: Annotated[
        int, Option(min=0, max=65535, show_default=False, help="Default: any that is free.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    policy: PolicyOption = None,
    root: RootOption = None,
    baseline: BaselineOption = None,
) -> None:
    """Open the permissions page, on this machine only. Ctrl-C stops it."""
    project = Project.locate(policy, root, baselines=baseline or ())
    if edit and not project.policy_file:
        raise no_policy(project.workspace)
    collect_often()
    serve(
        project,
        port=port,
        editable=edit,
        open_browser=not no_browser,
        announce=lambda url: print(url, flush=True),
    )
