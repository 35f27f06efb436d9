from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from handrail.cli.options import (
    BaselineOption,
    JsonOption,
    PolicyArgument,
    PolicyOption,
    RootOption,
    policy_file,
)
from handrail.cli.output import print_json
from handrail.cli.progress import tracked
from handrail.compiler.background import compiling
from handrail.language.layers import under_baselines
from handrail.language.loader import load_policy
from handrail.model.documents import read_text, write_atomically
from handrail.model.errors import InputError
from handrail.model.text import count, printable
from handrail.testing.boundaries import ConciseBoundaries
from handrail.testing.boundaries.document import holds_handwork, render
from handrail.testing.boundaries.modules import decided_by_rules


def command(
    file: PolicyArgument = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Such as boundaries.handrail.yaml. Default: print it."),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Write nothing, and fail if the file is out of date.")
    ] = False,
    force: Annotated[
        bool, Option("--force", help="Replace the file even if it has hand-written cases.")
    ] = False,
    packs: Annotated[
        bool, Option("--packs", help="Also write the cases of every rule in a pack.")
    ] = False,
    policy: PolicyOption = None,
    root: RootOption = None,
    baselines: BaselineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a suite of cases just inside and just outside each of the policy's own rules."""
    path = policy_file(file, policy, root)
    if (check or as_json) and not output:
        raise InputError("--check and --json are about a file; name it with --output")
    loaded = under_baselines(load_policy(path), baselines)
    if output and output.resolve() in map(Path.resolve, loaded.files):
        raise InputError(f"{output} is a part of the policy, so it cannot also be the output")
    if output and not (check or force) and holds_handwork(output):
        raise InputError(
            f"{output} has text that `handrail generate` did not write; "
            "name another file, or replace it with --force"
        )
    with compiling(loaded):  # `test` comes next
        boundaries = ConciseBoundaries(loaded, packs=packs)
        cases = list(tracked(decided_by_rules(boundaries), "Generating"))
        text = render(boundaries.documents(cases), path, output.parent if output else Path.cwd())
    if not output:
        print(text, end="")
        return
    stale = check and not (output.exists() and read_text(output).splitlines() == text.splitlines())
    if not check:
        write_atomically(output, text.encode())
    rules = len(boundaries.rules)
    if as_json:
        print_json({"output": str(output), "cases": len(cases), "rules": rules, "ok": not stale})
    elif stale:
        print(printable(f"{output} is out of date; generate it again"))
    else:
        print(printable(f"{output}: {count(len(cases), 'case')} for {count(rules, 'rule')}"))
    if stale:
        raise typer.Exit(1)
