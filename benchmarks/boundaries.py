"""Generating and running boundary cases: of 1,000 rules, and of the starter beside 0.1.0."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from first_release import source_of_first_release
from policies import policy_text

from handrail.model.binary import find_opa

RULES = 1000
ROUNDS = 5
TARGET_SECONDS = 60
THREE_RULES = """write path ./vendor/** deny: it is generated -> change its source
command make deploy * ask: it is live
network *.example.com allow
"""


def timed(folder, *arguments, environment=None):
    """The seconds that the command takes, and its last line. It must succeed."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "handrail", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"handrail {' '.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return time.perf_counter() - start, done.stdout.splitlines()[-1]


def starter_and_three_rules(home, **variables):
    """Time `generate` and `test` with nothing cached but what `init` leaves, and after an edit."""
    project = home / "project"
    project.mkdir(parents=True)
    (project / "pyproject.toml").touch()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": home,
        "HANDRAIL_OPA": find_opa(),
        **variables,
    }
    timed(project, "init", environment=environment)
    for added in (THREE_RULES, "# An edit.\n"):
        with (project / "policy.handrail").open("a") as policy:
            policy.write(added)
        steps = [("generate", "-o", "boundaries.handrail.yaml"), ("test", "--fail-under", "100")]
        (writing, written), (running, _) = (
            timed(project, *step, environment=environment) for step in steps
        )
        yield writing + running, written


def compare_starters(folder):
    """Time both in turn, each time in a new home, so that a slow moment falls on both alike."""
    source, rounds = source_of_first_release(folder), []
    for number in range(ROUNDS):
        old = next(starter_and_three_rules(folder / f"old{number}", PYTHONPATH=source))
        rounds.append([old, *starter_and_three_rules(folder / f"new{number}")])
    medians = [statistics.median_low(column) for column in zip(*rounds, strict=True)]
    (old, written), *others = medians
    print(f"the starter of 0.1.0 {old:5.1f} s  {written}")
    labels = ("the starter, at first", "  after an edit")
    for label, (new, written) in zip(labels, others, strict=True):
        print(f"{label:21}{new:5.1f} s  {new / old:.3f}×  (target: at most 0.1)  {written}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        compare_starters(Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "policy.handrail").write_text(policy_text(RULES))
        at_once, tally = timed(folder, "test", "--boundaries")
        print(f"test --boundaries    {at_once:5.1f} s  (target: under {TARGET_SECONDS} s)  {tally}")
        writing, written = timed(folder, "generate", "-o", "boundaries.handrail.yaml")
        running, tally = timed(folder, "test")
        total = writing + running
        print(f"generate, then test  {total:5.1f} s  (target: under {TARGET_SECONDS} s)  {tally}")
        print(f"  of which generate  {writing:5.1f} s  {written}")
        covering, tally = timed(folder, "test", "--coverage")
        print(f"test --coverage      {covering / running:5.1f} × test  {tally}")


if __name__ == "__main__":
    main()
