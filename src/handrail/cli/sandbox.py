"""What `build --target sandbox` and `run` print."""

import json
import sys
from collections import Counter
from pathlib import Path

from handrail.cli.output import print_json
from handrail.enforce.sandbox.plan import plan_sandbox
from handrail.enforce.sandbox.report import Hold, Row
from handrail.model.documents import write_atomically
from handrail.model.request import Context
from handrail.model.text import count, printable
from handrail.opa.project import Project
from handrail.opa.servers import open_opa

_NOTES_SHOWN = 4
_WIDTH = max(map(len, Hold)) + 2


def export_sandbox(
    project: Project, context: Context, output: Path | None, *, as_json: bool
) -> None:
    output = output or Path("srt-settings.json")
    with open_opa() as opa:
        plan = plan_sandbox(opa, project, context, guarded=[output])
    write_atomically(output, (json.dumps(plan.settings(), indent=2) + "\n").encode())
    if as_json:
        rules = [row.to_json() for row in plan.report if row.line]
        floors = [row.to_json() for row in plan.report if not row.line]
        print_json({"output": str(output), "rules": rules, "without_a_rule": floors})
        return
    for row in plan.report:
        _print_row(row)
    print(f"\n{printable(str(output))}: {_summary(plan.report)}")


def remind(report: list[Row]) -> None:
    """Tell a person when some rule on files or hosts is not held as it is written."""
    if sys.stderr.isatty() and any(
        row.line and row.hold in (Hold.TIGHTENED, Hold.EXISTING) for row in report
    ):
        advice = "`handrail build --target sandbox` has the details"
        print(f"handrail: {_summary(report)}; {advice}", file=sys.stderr)


def _print_row(row: Row) -> None:
    place = f"{row.line.file}:{row.line.number}  " if row.line else ""
    notes = list(row.notes[:_NOTES_SHOWN])
    if more := len(row.notes) - len(notes):
        notes.append(f"and {more:,} more, which --json lists")
    print(row.hold.ljust(_WIDTH) + printable(place + row.text))
    for note in notes:
        print(" " * (_WIDTH + 2) + printable(note))


def _summary(report: list[Row]) -> str:
    holds = Counter(row.hold for row in report if row.line)
    parts = ", ".join(f"{hold}: {holds[hold]:,}" for hold in Hold if holds[hold])
    return count(holds.total(), "rule") + (f" ({parts})" if parts else "")
