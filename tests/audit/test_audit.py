import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from calls import call, shell, write

from handrail.audit import entries as audit
from handrail.audit import logfile
from handrail.hooks.approvals import ApprovalStore

POLICY = """
command git push * ask
write path ./db/** deny
network * deny
"""
SECRET = "s3cr3tvalue"
LEAKY_LINES = """
curl -H 'Authorization: Bearer SECRET' https://dev:SECRET@api.example.com/SECRET?key=SECRET#SECRET
curl --made-up-option SECRET https://api.example.com
TOKEN=SECRET make deploy PASSWORD=SECRET --key=SECRET -pSECRET SECRET
export TOKEN=SECRET; $TOKEN; cat $TOKEN; touch "db/${TOKEN}"; curl https://$TOKEN.example.com
for each in SECRET; do rm $each; done
git push https://SECRET@git.example.com/a.git SECRET
git SECRET; git commit -m SECRET; npm run SECRET; cat SECRET; grep SECRET db/a
echo SECRET > db/a; cat <<< SECRET; python -c 'print("SECRET")'; sed -i s/a/SECRET/ db/a
cp a https://dev:SECRET@api.example.com/a?key=SECRET
curl -O https://api.example.com/SECRET; rsync --made-up SECRET a b; tee --made-up SECRET
echo 'SECRET
yarn SECRET; npx SECRET; echo SECRET | sh; T='SECRET x'; "$T"
mysql -ppass;SECRET; mysql -ppass&SECRET; TOKEN= SECRET make; ./SECRET
curl https://SECRET#x@api.example.com https://dev:a@SECRET/b@api.example.com
curl https://dev:a@SECRET.io/b@api.example.com
curl --made-up dev:a@SECRET https://api.example.com
wget api.example.com/SECRET; git clone git@git.example.com:SECRET
"""


@pytest.fixture(autouse=True)
def policy(project):
    write(project, {"policy.handrail": POLICY})


def test_a_decision_is_one_private_line(hook, home, project):
    payload = shell("claude", "git push origin main", project, agent_id="1", agent_type="scout")
    hook("claude", payload, HANDRAIL_SPACE="release")
    log = home / ".local/state/handrail/audit.jsonl"
    entry = json.loads(log.read_text())
    assert entry.pop("time").endswith("Z") and len(entry.pop("revision")) == 16
    assert entry == {
        "version": 1,
        "workspace": str(project),
        "client": "claude",
        "agent": "claude",
        "subagent": "scout",
        "space": "release",
        "mode": "chat",
        "tool": "Bash",
        "classes": ["git_push", "network_egress", "process_spawn"],
        "asks": ["git_push"],
        "decision": "ask",
        "source": "workspace",
        "layer": "project",
        "rule": {"file": "policy.handrail", "line": 2, "text": "command git push * ask"},
        "targets": [{"kind": "command", "name": "git push", "decision": "ask"}],
        "session": payload["session_id"],
        **dict.fromkeys(("cause", "approval", "event")),
        "observed": False,
    }
    assert (log.stat().st_mode & 0o777, log.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_planted_secrets_reach_neither_the_log_nor_the_state_folder(hook, home, project):
    lines = LEAKY_LINES.replace("SECRET", SECRET).strip().split("\n")
    payloads = [
        *(shell("claude", line, project) for line in lines),
        call("claude", "Write", {"file_path": "db/b", "content": SECRET}, project),
        call("claude", "WebFetch", {"url": f"https://{SECRET}@web.example.com?{SECRET}"}, project),
        call("claude", "WebFetch", {"url": f"https://dev:a@{SECRET}/b@web.example.com"}, project),
        {"tool_name": "write_bash", "tool_input": {"input": f"{SECRET}\n"}, "timestamp": 1},
        call("claude", "WebSearch", {"query": SECRET}, project),
        call("claude", "Grep", {"pattern": SECRET, "glob": SECRET}, project),
        call("claude", "mcp__vault__put", {"value": SECRET}, project),
        call("claude", "Bash", {"command": [SECRET]}, project),
        f'{{"tool_name": {SECRET}'.encode(),
    ]
    for payload in payloads:
        hook("claude", payload, API_KEY=SECRET)
    store = ApprovalStore()
    for line in lines:  # each is observed, denied, approved where it can be, and tried again
        hook("codex", shell("codex", line, project), "--observe")
        hook("codex", shell("codex", line, project), approvals=store)
        for approval in store.approvals():
            assert SECRET in store.grant(approval.id, None).action
        hook("codex", shell("codex", line, project), approvals=store)
    files = [path for path in (home / ".local").rglob("*") if path.is_file()]
    assert [line for path in files for line in path.read_text().split("\n") if SECRET in line] == []
    entries = list(audit.entries())
    decisions = [entry for entry in entries if not entry["event"]]
    assert len(entries) > len(decisions) == len(payloads) + 3 * len(lines)
    kept = {target["name"] for entry in entries for target in entry["targets"]}
    assert kept >= {"curl", "api.example.com", "web.example.com", "git commit", f"{project}/db/b"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd app && ./run.sh", "run.sh"),
        ("terraform apply", "terraform apply"),
        ("in-house ship", "in-house"),
        ("curl https://registry.example.com/@scope/name", "registry.example.com"),
        ("curl http://dev:word@db:8080/a", "db"),
        ("curl http://[::1]:8080", "::1"),
        ("ssh dev@bastion", "bastion"),
    ],
)
def test_what_is_surely_a_program_or_a_host_is_kept(hook, project, line, expected):
    write(project, {"policy.handrail": "command in-house ship ask", "app/run.sh": ""})
    hook("claude", shell("claude", line, project))
    (entry,) = audit.entries()
    assert expected in [target["name"] for target in entry["targets"]]


@pytest.mark.parametrize("spoil", [os.mkdir, os.mkfifo, lambda path: os.symlink("/dev/full", path)])
def test_a_failed_write_changes_no_verdict(hook, project, spoil):
    log = logfile.log_files()[1]
    log.parent.mkdir(parents=True)
    spoil(log)
    assert hook("codex", shell("codex", "ls", project)).decision is None
    assert "policy.handrail:3" in hook("codex", shell("codex", "touch db/a", project)).reason


def test_the_log_is_bounded_and_whole_under_concurrent_writers(home, monkeypatch):
    monkeypatch.setattr(logfile, "MAX_FILE_BYTES", 70_000)
    with ThreadPoolExecutor(16) as pool:
        for n in range(400):
            pool.submit(logfile.append, {"n": n, "text": "x" * 5000})
    files = [path for path in logfile.log_files() if path.exists()]  # the last write may turn them
    lines = [line for path in files for line in path.read_text().splitlines()]
    numbers = [json.loads(line)["n"] for line in lines]
    assert 180 < len(numbers) == len(set(numbers)) and 399 in numbers
    # A writer that is held up as it turns the files over lets the others overshoot for that long.
    for n in range(400):
        logfile.append({"n": n, "text": "x" * 5000})
    assert all(path.stat().st_size < 71_000 for path in logfile.log_files() if path.exists())


def test_a_torn_or_foreign_line_costs_only_itself(hook, project):
    hook("codex", shell("codex", "ls", project))
    with logfile.log_files()[1].open("a") as log:
        log.write(json.dumps({**next(audit.entries()), "version": 2}) + '\n{"version":1,"ti')
    hook("codex", shell("codex", "git push", project))
    assert [entry["decision"] for entry in audit.entries()] == ["allow", "deny"]


def test_audit_lists_filters_and_sums_up(hook, cli, project):
    assert cli("audit") == (0, "0 decisions: 0 allow, 0 ask, 0 deny\n")
    for command in ("ls", "git push", "touch 'db/\x1b[2J'", "touch db/b", "rm a"):
        hook("claude", shell("claude", command, project))
    hook("codex", shell("codex", "git push", project))

    def listed(*options):
        return len(json.loads(cli("audit", "--json", *options)[1])["entries"])

    assert (listed(), listed("-n", 2), listed("--decision", "deny")) == (6, 2, 3)
    assert (listed("--agent", "codex"), listed("--class", "git_push")) == (1, 2)
    assert (listed("--rule", "policy.handrail:3"), listed("--rule", "default")) == (2, 2)
    assert (listed("--since", "1h"), listed("--since", "2999-01-01")) == (6, 0)
    assert (listed("--root", "."), listed("--root", "..")) == (6, 0)
    for mistake in ("--since=soon", "--class=git-push", "--mode=planning"):
        assert cli("audit", mistake)[0] == 2
    assert "db/\\x1b[2J" in cli("audit")[1]
    assert cli("audit", "--summary")[1].splitlines() == [
        "6 decisions: 1 allow, 2 ask, 3 deny",
        "denied  asked  by",
        "1       1      policy.handrail:2  command git push * ask",
        "2       0      policy.handrail:3  write path ./db/** deny",
        "0       1      default            deleting files or discarding work needs approval",
    ]


def test_several_workspaces_are_told_apart(hook, cli, home, project):
    write(home, {"other/policy.handrail": POLICY})
    for folder in (project, home / "other"):
        hook(
            "codex",
            shell("codex", "git push", project),
            f"--root={folder}",
            f"--policy={folder}/policy.handrail",
        )
    lines = [line for line in cli("audit")[1].splitlines() if "policy.handrail:2" in line]
    assert [line.split()[-1] for line in lines] == [str(project), str(home / "other")] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("$PROGRAM a", "the program to run is only known at run time"),
        ("touch $FILE", "a path is only known at run time"),
        ("echo 'a", "cannot be parsed"),
    ],
)
def test_an_opaque_command_is_summed_up_by_its_cause(hook, cli, project, line, cause):
    hook("claude", shell("claude", line, project))
    summary = cli("audit", "--summary")[1]
    assert cause in summary and "process_spawn" not in summary


@pytest.mark.parametrize(
    ("line", "policy", "cause"),
    [
        ("touch policy.handrail", POLICY, "only a person changes the guardrails"),
        ("$PROGRAM a", "opaque deny", "the program to run is only known at run time"),
        ("git push", POLICY, None),
        ("ls", "\ncommand", "the policy has an error at policy.handrail:2"),
        (["ls"], POLICY, "the tool's `command` is missing, or is not text"),
    ],
)
def test_the_cause_is_logged_whatever_the_source(hook, project, line, policy, cause):
    write(project, {"policy.handrail": policy})
    hook("codex", shell("codex", line, project))
    assert [entry["cause"] for entry in audit.entries()] == [cause]


def test_a_line_of_the_first_release_is_listed_beside_a_new_one(hook, cli, project):
    hook("claude", shell("claude", "rm a", project, session_id="first"))
    (entry,) = audit.entries()
    added = ("layer", "session", "cause", "approval", "event", "observed")
    logfile.append({key: value for key, value in entry.items() if key not in added})
    assert "2 decisions" in cli("audit")[1] and "1 decision:" in cli("audit", "--session=first")[1]
    recent, rules = audit.activity(project)
    assert [entry["session"] for entry in recent] == [None, "first"]
    assert {rule.text for rule in rules} == {"file_delete", entry["cause"]}
