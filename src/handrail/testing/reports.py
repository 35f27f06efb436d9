"""Results, for people and for programs."""

from collections.abc import Sequence

from handrail.language.diagnostics import shown_path
from handrail.model.effects import Json
from handrail.model.text import printable
from handrail.testing.runner import Result
from handrail.testing.suites import describe


def failure_details(result: Result) -> list[str]:
    """What was asked, what was expected and got, and what decided."""
    case, verdict = result.case, result.verdict
    request = printable(describe(case.request))
    if verdict.rule:
        decider = f"{verdict.rule} ({verdict.source}): {verdict.rule.text}"
    else:
        decider = f"{verdict.source}: {verdict.reason or 'no rule is against it'}"
    lines = [*map(str, result.mismatches), f"decided by {decider}"]
    return [*([request] if request != case.name else []), *map(printable, lines)]


def tally(results: Sequence[Result]) -> str:
    passed = sum(result.passed for result in results)
    return f"{passed} passed, {len(results) - passed} failed"


def results_json(results: Sequence[Result]) -> Json:
    passed = sum(result.passed for result in results)
    cases = [
        {
            "name": result.case.name,
            "file": shown_path(result.case.file),
            "line": result.case.line,
            "passed": result.passed,
            "request": result.case.request.to_json(),
            "expected": result.case.expected,
            "mismatches": [mismatch._asdict() for mismatch in result.mismatches],
            "verdict": result.verdict.to_json(),
        }
        for result in results
    ]
    return {"passed": passed, "failed": len(results) - passed, "cases": cases}
