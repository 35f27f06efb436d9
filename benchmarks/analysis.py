"""How long `handrail check` and `handrail diff` take, as whole processes."""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from policies import policy_text

TARGETS = {300: 2, 10_000: 30}
"""Seconds, by the number of rules."""
EDITS = 20
_FLIPPED = {"allow": "deny", "ask": "allow", "deny": "ask"}


def edited(text, seed=0):
    """With some rules deleted, and as many given another decision."""
    lines = text.splitlines()
    rules = [at for at, line in enumerate(lines) if line.split()[-1] in _FLIPPED]
    for turn, at in enumerate(random.Random(seed).sample(rules, EDITS)):
        rule, _, decision = lines[at].rpartition(" ")
        lines[at] = f"{rule} {_FLIPPED[decision]}" if turn % 2 else ""
    return "\n".join(lines)


def reordered(text):
    """With the top-level rules in reverse."""
    lines = text.splitlines()
    top = next(at for at, line in enumerate(lines) if line.endswith("{"))
    return "\n".join(lines[top:] + lines[top - 1 :: -1])


def run(folder, *arguments):
    """The JSON that it prints, and the seconds that it took on the clock and on the processor."""
    start, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "handrail", *arguments, "--json"]
    result = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    return json.loads(result.stdout), time.perf_counter() - start, cpu


def found(result):
    keys = ("diagnostics", "widened", "tightened", "undecided")
    return ", ".join(f"{len(result[key])} {key}" for key in keys if result.get(key)) or "nothing"


def main():
    print(f"{'rules':>6}  {'task':<16} {'seconds':>7} {'CPU':>6} {'target':>6}  found")
    for size, target in TARGETS.items():
        text = policy_text(size)
        with tempfile.TemporaryDirectory() as folder:
            for name, content in {
                "old": text,
                "new": edited(text),
                "same": reordered(text),
            }.items():
                Path(folder, f"{name}.handrail").write_text(content)
            tasks = {
                "check": ("check", "old.handrail"),
                f"diff, {EDITS} edits": ("diff", "old.handrail", "new.handrail"),
                "diff, reordered": ("diff", "old.handrail", "same.handrail"),
            }
            for task, arguments in tasks.items():
                result, seconds, cpu = run(folder, *arguments)
                print(
                    f"{size:>6}  {task:<16} {seconds:7.2f} {cpu:6.2f} {target:>6}  {found(result)}"
                )


if __name__ == "__main__":
    main()
