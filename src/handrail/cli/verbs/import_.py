import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from handrail.cli.options import JsonOption, RootOption
from handrail.cli.output import print_json
from handrail.effects.environment import Environment
from handrail.language.diagnostics import shown_path
from handrail.model.errors import InputError
from handrail.model.text import count, printable, shortened
from handrail.onboarding.drafts import MAX_PROSE
from handrail.onboarding.files import write_new
from handrail.onboarding.importers.conversion import convert


def command(
    sources: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Claude Code settings.json, or Codex .rules, files."),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The policy to write. Default: print it.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Overwrite the policy and its suite.")] = False,
    root: RootOption = None,
    as_json: JsonOption = False,
) -> None:
    """Convert Claude Code permissions or Codex rules to a policy that is never looser."""
    if output and output.resolve() in map(Path.resolve, sources):
        raise InputError(f"{output} is being imported, so it cannot also be the output")
    conversion = convert(
        sources, Environment.real(root or (output.parent if output else Path.cwd()))
    )
    texts = conversion.files(output) if output else {}
    write_new(texts, "choose another name, or overwrite it with --force", overwrite=force)
    summary, written = conversion.to_json(), [shown_path(path) for path in texts]
    if as_json:
        print_json({**summary, "written": written, "policy": conversion.text})
        return
    if not output:
        sys.stdout.buffer.write(conversion.text.encode())  # a policy is UTF-8 in any locale
    report = [
        line
        for note in summary["notes"]
        for line in (f"{note['outcome']}: {shortened(note['rule'], MAX_PROSE)}", f"  {note['why']}")
    ]
    report.append(f"carried over {summary['carried']:,} of {count(summary['read'], 'rule')}")
    report += [f"wrote {name}" for name in written]
    print(*map(printable, report), sep="\n", file=sys.stdout if output else sys.stderr)
