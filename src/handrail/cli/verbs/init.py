from pathlib import Path
from typing import Annotated

from typer import Option

from handrail.cli.options import JsonOption
from handrail.cli.output import print_json, print_table
from handrail.language.diagnostics import shown_path
from handrail.language.loader import POLICY_FILE, nearest_policy
from handrail.model.text import printable
from handrail.onboarding.files import write_new
from handrail.onboarding.starter import write_starter
from handrail.onboarding.workflow import PLACEHOLDER, workflow_files
from handrail.opa.project import Project

_NEXT_STEPS = [
    ("handrail test", "run the suite"),
    ("handrail probe --command 'git push -f'", "see a verdict"),
    ("handrail install claude", "enforce it; or codex, gemini, copilot, opencode"),
]


def command(
    root: Annotated[
        Path, Option("--root", help="The repository. Default: the current directory.")
    ] = Path(),
    ci: Annotated[
        bool, Option("--ci", help="Write a GitHub Actions workflow too. A policy is kept.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a starter policy that fits this repository, and its test suite."""
    above = nearest_policy(root)
    policy = root / POLICY_FILE
    workflow = workflow_files(policy) if ci else {}
    keeps_policy = ci and policy.exists()
    if keeps_policy:
        write_new(workflow, "edit that workflow, or move it away")
    files = workflow if keeps_policy else write_starter(policy, workflow)
    written = [shown_path(path) for path in files]
    if as_json:
        print_json({"written": written})
        return
    print(printable(f"wrote {' and '.join(written)}"))
    if ci:
        print(f"in the workflow, replace {PLACEHOLDER} with your copy of Handrail's repository")
    if keeps_policy:
        return
    if above:
        print(printable(_under(above, policy)))
    print("\nRead the policy, then:")
    print_table(_NEXT_STEPS, indent="  ")


def _under(above: Path, policy: Path) -> str:
    """Say how a new policy stands to the one in a folder above it."""
    if (own := Project.locate(start=policy.parent).policy_file) and not own.samefile(policy):
        return f"this is a folder layer: it can tighten {own}, and its allows pre-approve nothing"
    return f"in this folder, commands now use it in place of {above}"
