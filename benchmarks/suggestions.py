"""How much of a repository's later work is pre-approved by rules suggested from its earlier half.

python benchmarks/suggestions.py FOLDER

FOLDER is as for `transcripts.py`. The halves have equal numbers of sessions.
"""

import subprocess
import sys
from pathlib import Path

import yaml
from transcripts import starter_text

from handrail import Request
from handrail.effects.environment import Environment
from handrail.model.request import Context
from handrail.opa.project import Project
from handrail.replay.calls import CallReader
from handrail.replay.discovery import find_transcripts
from handrail.replay.judging import judge_by, layered, replay

STARTER_CASES = Path(__file__).parents[1] / "tests/conformance/starter.yaml"


def measured(policy, checkout, sessions):
    """Give the pre-approved shares of the commands and of all calls, and the cases that stop."""
    with judge_by(layered(Project.locate(policy, checkout)), checkout) as judge:
        replayed = replay(sessions, CallReader(judge.environment), [judge], Context())
        calls = [(call.use, judged.verdict.preapproved) for call, (judged,) in replayed]
        lines = yaml.safe_load(STARTER_CASES.read_text())["stopped"]
        stopped = {
            line for line in lines if judge.decide(Request(command=line)).decision != "allow"
        }
    commands = [approved for use, approved in calls if use.tool == use.client.shell_tool]
    shares = sum(commands) / len(commands), sum(approved for _, approved in calls) / len(calls)
    return "{:.1%} of commands, {:.1%} of all calls".format(*shares), stopped


def main(folder):
    for checkout in sorted(folder.resolve().glob("*/checkout")):
        policy = checkout.with_name("policy.handrail")
        policy.write_text(starter_text(checkout))
        found = find_transcripts([checkout.with_name("transcripts")], Environment.real(checkout))
        half = len(found.sessions) // 2
        earlier = [transcript.file for session in found.sessions[:half] for transcript in session]
        before, stopped_before = measured(policy, checkout, found.sessions[half:])
        suggest = ["-m", "handrail", "suggest", "--write", "--policy", policy, "--root", checkout]
        subprocess.run([sys.executable, *suggest, *earlier], capture_output=True, check=True)
        after, stopped_after = measured(policy, checkout, found.sessions[half:])
        policy.unlink()
        print(f"{checkout.parent.name}: {after}; before, {before}")
        print(
            f"  of {len(stopped_before)} stopped cases, {len(stopped_before - stopped_after)} pass"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
