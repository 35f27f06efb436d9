"""Generating and running the boundary cases of a 1,000-rule policy, and measuring coverage."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from policies import policy_text

RULES = 1000
TARGET_SECONDS = 60


def timed(folder, *arguments):
    """The seconds that the command takes, and its last line. It must succeed."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "handrail", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"handrail {' '.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return time.perf_counter() - start, done.stdout.splitlines()[-1]


def main():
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
