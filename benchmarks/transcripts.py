"""How many of real agents' shell commands the starter pre-approves, and how many it stops.

python benchmarks/transcripts.py FOLDER [--without PROGRAM...] [--verdicts FILE]

FOLDER holds `NAME/checkout`, a repository, and `NAME/transcripts/*.jsonl`, sessions of Claude Code
or Codex in it. Each command is judged in the checkout, after the session's earlier calls, under the
policy that `init` would write there. Nothing is run, and nothing is written to a checkout.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from handrail import Judge, compile_policy, open_opa, parse_policy
from handrail.effects.environment import Environment
from handrail.model.request import Context
from handrail.onboarding.detection import detect_project
from handrail.onboarding.starter import starter_files
from handrail.replay.calls import CallReader
from handrail.replay.discovery import find_transcripts
from handrail.replay.judging import Share, replay


def verdicts(judge, transcripts):
    """Yield each shell command with its verdict, in order."""
    sessions = find_transcripts(transcripts, judge.environment).sessions
    for call, (judgement,) in replay(sessions, CallReader(judge.environment), [judge], Context()):
        if call.use.tool == call.use.client.shell_tool:
            yield call.use.arguments["command"], judgement.verdict


def starter_text(checkout):
    policy = checkout / "policy.handrail"
    return starter_files(detect_project(checkout), policy)[policy]


def starter_judge(opa, checkout):
    bundle = compile_policy(parse_policy(starter_text(checkout)))
    return Judge(opa, bundle, Environment.real(checkout))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without", nargs="*", default=[], help="a team's own programs")
    parser.add_argument("--verdicts", type=Path, help="a file for the verdicts, to label them")
    options, rows = parser.parse_args(), []
    with open_opa() as opa:
        for checkout in sorted(options.folder.resolve().glob("*/checkout")):
            judge, counts = starter_judge(opa, checkout), Counter()
            files = sorted(checkout.parent.glob("transcripts/*.jsonl"))
            for command, verdict in verdicts(judge, files):
                lines = (effect.label for effect in verdict.effects if effect.kind == "command")
                programs = {Path(word).name for line in lines for word in line.split()[:1]}
                if programs.isdisjoint(options.without):
                    counts[Share.of(verdict)] += 1
                    rows.append({"command": command, "verdict": verdict.to_json()})
            print(f"{checkout.parent.name}: {counts.total()} commands")
            for decision, count in counts.most_common():
                print(f"  {decision:20} {count:5} {count / counts.total():6.1%}")
    if options.verdicts:
        options.verdicts.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


if __name__ == "__main__":
    main()
