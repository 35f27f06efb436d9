"""Where a decision's time goes at 10,000 rules, by Rego package, from OPA's own profiler."""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from policies import policy_text, requests

from handrail import Judge, Request, compile_policy, open_opa, parse_policy
from handrail.model.binary import find_opa

RULES, REQUESTS = 10_000, 500
TARGET = 220
QUERY = "[1 | some each in input; data.handrail.decision with input as each]"


def profile():
    bundle = compile_policy(parse_policy(policy_text(RULES)))
    judge = Judge(open_opa(), bundle)
    inputs = [judge.input_for(Request.from_json(request)) for request in requests(RULES, REQUESTS)]
    with tempfile.TemporaryDirectory() as folder:
        bundle.write(Path(folder, "bundle.tar.gz"))
        options = ["--bundle=bundle.tar.gz", "--stdin-input", "--profile", "--profile-limit=100000"]
        result = subprocess.run(
            [find_opa(), "eval", *options, QUERY],
            cwd=folder,
            input=json.dumps(inputs).encode(),
            capture_output=True,
            check=True,
        )
    return [line for line in json.loads(result.stdout)["profile"] if line["location"]["file"]]


def main():
    lines = profile()
    times, steps = Counter(), Counter()
    for line in lines:
        package = Path(line["location"]["file"]).parent.name
        times[package] += line["total_time_ns"]
        steps[package] += line["num_eval"]
    print("| Package | Share of the time | Expressions a decision |")
    for package, time in times.most_common():
        print(f"| `{package}` | {time / times.total():.0%} | {steps[package] / REQUESTS:.0f} |")
    slowest = max(line["total_time_ns"] for line in lines) / times.total()
    print(f"{steps.total() / REQUESTS:.1f} expressions (target: at most {TARGET})")
    print(f"the costliest line takes {slowest:.0%}")


if __name__ == "__main__":
    main()
