"""The script of `action.yml`, run on real branches as a runner would check them out."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from calls import write

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEP = ACTION["runs"]["steps"][-1]
POLICY = "write path ./db/** deny\n"
SUITE = "policy: policy.handrail\ncases:\n  - {write: db/a, expect: deny}\n"
BASE = "main$(touch${IFS}ran)"
LABELLED = {"action": "labeled", "label.name": "handrail-approved", "sender.login": "reviewer"}

# Each call of `handrail` comes back to this process, which saves a second.
FORWARD = r"""handrail() {
    { printf '%s\0' "$@"; echo; } >&2
    read -r code && cat "$HOME/output" && return "$code"
}
"""


@pytest.fixture
def pull_request(project, git):
    write(project, {"policy.handrail": POLICY, "policy.handrail.yaml": SUITE, "a.py": "a\n"})
    git("add", ".")
    git("commit", "-m", "Start")
    git("update-ref", f"refs/remotes/origin/{BASE}", "HEAD")

    def open_with(files):
        git("switch", "-c", "topic")
        write(project, {name: text for name, text in files.items() if text})
        for name in (name for name, text in files.items() if not text):
            git("rm", name)
        git("add", ".")
        git("commit", "-m", "Change")
        git("switch", "--detach", "main")
        git("merge", "--no-ff", "topic")

    return open_with


@pytest.fixture
def action(cli, git, home):
    """Gives the exit code, the log and the job's summary."""

    def run(event=None):
        event = {
            "action": "synchronize",
            "label.name": "",
            "sender.login": "author",
            "sender.type": "User",
            "pull_request.user.login": "author",
            "pull_request.base.ref": BASE,
            "pull_request.head.sha": git("rev-parse", "topic").stdout.strip(),
            **(event or {}),
        }
        values = {f"github.event.{key}": value for key, value in event.items()}
        values |= {f"inputs.{key}": about["default"] for key, about in ACTION["inputs"].items()}
        variables = {name: values[text.strip("${ }")] for name, text in STEP["env"].items()}
        (summary := home / "summary").write_text("")
        with subprocess.Popen(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", FORWARD + STEP["run"]],
            env={**os.environ, **variables, "GITHUB_STEP_SUMMARY": str(summary)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as shell:
            for call in shell.stderr:
                code, output = cli(*call.split("\0")[:-1])
                (home / "output").write_text(output)
                print(code, file=shell.stdin, flush=True)
            log = shell.stdout.read()
        return shell.returncode, log, summary.read_text()

    return run


@pytest.mark.parametrize(
    ("files", "codes", "shown"),
    [
        ({"a.py": "b\n"}, (0, 0), "### Handrail"),
        ({"a.py": None}, (1, 0), "adding the label `handrail-approved`"),
        ({"policy.handrail": POLICY + "write path ./api/** deny\n"}, (0, 0), "1 tightened"),
        ({"policy.handrail": POLICY + "write path ./db/new/** allow\n"}, (1, 0), "1 widened"),
        ({"policy.handrail": "# Ours.\n" + POLICY, "db/1.sql": "a"}, (1, 1), "### Handrail"),
        ({"policy.handrail": "write   path ./db/** deny\n"}, (1, 1), "### Handrail"),
    ],
    ids=["ordinary", "deletes", "tightens", "widens", "denied", "unformatted"],
)
def test_a_pull_request_without_and_with_the_label(pull_request, action, files, codes, shown):
    pull_request(files)
    code, log, summary = action()
    assert (code, action(LABELLED)[0]) == codes, log
    assert shown in summary


@pytest.mark.parametrize(
    ("text", "code", "shown"),
    [("write path gen dney\n", 1, "api/"), ("# None.\n", 0, "1 widened"), (None, 0, "is removed")],
)
def test_a_folders_policy_is_checked_and_shown(
    pull_request, action, git, project, text, code, shown
):
    write(project, {"api/policy.handrail": "write path ./gen/** deny\n"})
    git("add", ".")
    git("commit", "-m", "Before")
    git("update-ref", f"refs/remotes/origin/{BASE}", "HEAD")
    pull_request({"api/policy.handrail": text})
    labelled, log, summary = action(LABELLED)
    assert (action()[0], labelled) == (1, code), log
    assert shown in summary


def test_only_a_reviewers_label_on_the_latest_commit_approves(pull_request, action):
    pull_request({"a.py": None})
    for other in (
        {"action": "synchronize"},
        {"label.name": "bug"},
        {"sender.login": "author"},
        {"sender.type": "Bot"},
        {"pull_request.head.sha": "1" * 40},
    ):
        assert action(LABELLED | other)[0] == 1, other


def test_the_first_policy_needs_the_label(pull_request, action, git):
    git("rm", "policy.handrail")
    git("commit", "-m", "Before")
    git("update-ref", f"refs/remotes/origin/{BASE}", "HEAD")
    pull_request({"policy.handrail": POLICY})
    assert (action()[0], action(LABELLED)[0]) == (1, 0)


def test_a_pull_requests_text_stays_text(pull_request, action, project):
    pull_request({"db/##[error]$(touch ran)": "a"})
    log = action()[1]
    assert re.search(r"::stop-commands::(\w{32})\n.*##\[error\].*\n::\1::\n\Z", log, re.DOTALL)
    assert not (project / "ran").exists()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_init_writes_the_workflow_at_the_top_and_keeps_a_policy(cli, git, project):
    write(project, {"a: b/policy.handrail": POLICY})
    assert "YOUR_ORG" in cli("init", "--ci", "--root", "a: b")[1]
    workflow = yaml.safe_load((project / ".github/workflows/handrail.yml").read_text())
    assert workflow["jobs"]["policy"]["steps"][-1]["with"] == {"policy": "a: b/policy.handrail"}
    assert (project / "a: b/policy.handrail").read_text() == POLICY
    assert "exists already" in cli("init", "--ci")[1]
    assert not (project / "policy.handrail").exists()
