import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from handrail.cli.options import JsonOption, PolicyOption
from handrail.cli.output import print_json
from handrail.language.diagnostics import shown_path
from handrail.language.formatter import format_bytes, policy_files, reformatted
from handrail.language.loader import find_policy
from handrail.model.documents import write_atomically
from handrail.model.text import count, printable

_STDIN = Path("-")


def command(
    files: Annotated[
        list[Path] | None,
        Argument(help="Files or folders, or - for stdin. Default: the nearest policy.handrail."),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Write nothing; exit 1 if a file would change.")
    ] = False,
    policy: PolicyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Lay policy files out in the canonical way. If one has a syntax error, none is changed."""
    paths = [*(files or []), *([policy] if policy else [])] or [find_policy(Path.cwd())]
    if paths == [_STDIN]:
        _filter(check)
        return
    paths = policy_files(paths)
    changes = reformatted(paths)
    if not check:
        for path, content in changes.items():
            write_atomically(path, content)
    if as_json:
        print_json({"files": len(paths), "changed": [shown_path(path) for path in changes]})
    elif not changes:
        print(f"{count(len(paths), 'file')} already formatted")
    else:
        for path in changes:
            print(printable(f"{'would format' if check else 'formatted'} {shown_path(path)}"))
    if check and changes:
        raise typer.Exit(1)


def _filter(check: bool) -> None:
    content = sys.stdin.buffer.read()
    formatted = format_bytes(content, Path("<stdin>"))
    if check:
        raise typer.Exit(int(formatted != content))
    sys.stdout.buffer.write(formatted)
