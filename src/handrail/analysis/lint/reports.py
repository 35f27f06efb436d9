"""Checking policy files, and the result for a terminal, a program, code scanning and CI."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from handrail.analysis.github import annotation
from handrail.analysis.layouts import layouts_for
from handrail.analysis.lint import lint
from handrail.analysis.lint.imports import empty_files
from handrail.analysis.lint.undeclared_tools import ListedTool, undeclared_tools
from handrail.effects.files import RealFiles
from handrail.effects.git.worktrees import find_worktree
from handrail.language.diagnostics import Diagnostic, PolicyError, Severity, shown_path
from handrail.language.layers import under_baselines
from handrail.language.loader import load_policy
from handrail.language.policy import Policy
from handrail.model.effects import Json
from handrail.model.request import Request
from handrail.model.text import count, printable
from handrail.report.requests import request_text

_NOTES_SHOWN = 3
_DRAFTED = "Drafted from what the server says of itself. Review each line, then add it:"
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


class Report(Struct, frozen=True):
    """What `check` found in one policy."""

    path: Path
    rules: int | None
    """None if the policy does not load."""
    diagnostics: Sequence[Diagnostic]
    drafts: Sequence[str] = ()
    """The `declare` lines that are drafted for tools which have none."""

    def exit_code(self, *, strict: bool) -> int:
        """Return the status with which `check` exits for this policy."""
        if self.rules is None:
            return PolicyError.exit_code
        failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
        return int(any(finding.severity in failing for finding in self.diagnostics))

    def as_text(self) -> str:
        """Return the diagnostics and a tally, for a terminal."""
        blocks = list(_blocks(self.diagnostics))
        if self.drafts:
            blocks.append("\n".join([_DRAFTED, *map(printable, self.drafts)]))
        if self.rules is not None:
            counts = Counter(finding.severity for finding in self.diagnostics)
            found = [count(counts[level], level) for level in Severity if counts[level]]
            tally = ", ".join([count(self.rules, "rule"), *(found or ["no problems"])])
            blocks.append(printable(f"{shown_path(self.path)}: {tally}"))
        return "\n\n".join(blocks)


def check_file(
    path: Path, workspace: Path, tools: dict[str, ListedTool], baselines: Sequence[Path] = ()
) -> Report:
    """Load and lint a policy under any baselines, and hold these tools against its declarations."""
    try:
        policy = load_policy(path)
        joined = under_baselines(policy, baselines)
    except PolicyError as error:
        return Report(path, None, error.diagnostics)
    found = findings_of(policy, workspace, joined if baselines else None)
    undeclared = dict(undeclared_tools(joined, tools))
    drafts = [draft for name in undeclared if (draft := tools[name].draft)]
    return Report(path, len(policy.rules), [*found, *undeclared.values()], drafts)


def findings_of(policy: Policy, workspace: Path, joined: Policy | None = None) -> list[Diagnostic]:
    """Return the warnings and notes of a policy that loads. `joined` adds its baselines."""
    return [*empty_files(policy), *lint(policy, layouts_for(workspace), joined)]


def as_json(reports: Sequence[Report], *, strict: bool) -> Json:
    """Return the reports for a program."""
    drafts = list(dict.fromkeys(draft for report in reports for draft in report.drafts))
    return {
        "ok": not any(report.exit_code(strict=strict) for report in reports),
        "rules": sum(report.rules or 0 for report in reports),
        "diagnostics": [finding.to_json() for finding in _all(reports)],
        **({"drafts": drafts} if drafts else {}),
    }


def as_github(reports: Sequence[Report]) -> list[str]:
    """Return the reports as annotations for GitHub Actions."""
    return [
        annotation(
            _GITHUB_LEVELS[finding.severity],
            map(printable, prose_of(finding)),
            file=_from_top(finding),
            line=finding.line,
            col=finding.span.start + 1,
            endColumn=finding.span.end + 1,
            title=finding.code,
        )
        for finding in _all(reports)
    ]


def as_sarif(reports: Sequence[Report]) -> Json:
    """Return the reports as SARIF, for code scanning."""
    from importlib.metadata import version  # slow to import, and no other form needs it

    diagnostics = _all(reports)
    rules = [{"id": code} for code in sorted({finding.code for finding in diagnostics})]
    run = {
        "tool": {"driver": {"name": "handrail", "version": version("handrail"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, diagnostics)),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _sarif_result(diagnostic: Diagnostic) -> Json:
    file, span = _from_top(diagnostic), diagnostic.span
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="surrogateescape")
    region = {
        "startLine": diagnostic.line,
        "startColumn": span.start + 1,
        "endColumn": span.end + 1,
    }
    # In SARIF's plain text, braces mark arguments and brackets mark links.
    escapes = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})
    return {
        "ruleId": diagnostic.code,
        "level": diagnostic.severity.value,
        "message": {"text": "\n".join(prose_of(diagnostic)).translate(escapes)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _from_top(diagnostic: Diagnostic) -> Path:
    """Return the file's path from the top of the repository, where CI looks for it."""
    here = os.path.realpath(Path.cwd())
    worktree = find_worktree(RealFiles(here), here)
    given = diagnostic.span.file.path
    file = Path(os.path.realpath(given.parent), given.name)
    if worktree and file.is_relative_to(worktree.top):
        return file.relative_to(worktree.top)
    return Path(diagnostic.file)


def _all(reports: Sequence[Report]) -> list[Diagnostic]:
    """List each diagnostic once, though two policies may import one file."""
    found = (finding for report in reports for finding in report.diagnostics)
    return list({(d.file, d.line, d.span.start, d.message): d for d in found}.values())


def _blocks(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """Render the diagnostics, but only a few like notes, which would bury the warnings."""
    notes: Counter[str] = Counter()
    for finding in diagnostics:
        notes[finding.code] += finding.severity is Severity.NOTE
        if finding.severity is not Severity.NOTE or notes[finding.code] <= _NOTES_SHOWN:
            yield _render(finding)
    for code, number in notes.items():
        if number > _NOTES_SHOWN:
            yield f"note[{code}]: and {number - _NOTES_SHOWN:,} more, which --format json lists"


def _render(diagnostic: Diagnostic) -> str:
    *source, help = diagnostic.render().split("\n")
    return "\n".join([*source, *(f"  {printable(line)}" for line in _example(diagnostic)), help])


def prose_of(diagnostic: Diagnostic) -> list[str]:
    """Return a diagnostic's message, its example and its help, a line each."""
    return [diagnostic.message, *_example(diagnostic), f"help: {diagnostic.help}"]


def _example(diagnostic: Diagnostic) -> list[str]:
    request = diagnostic.example
    return [f"example: {request_text(Request.from_json(request))}"] if request else []
