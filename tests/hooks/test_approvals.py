import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from calls import call, finish, installed_command, read_answer, shell, start, write

from handrail.audit import entries as audit
from handrail.compiler.profile import Profile
from handrail.hooks import approvals
from handrail.hooks.approvals import ApprovalStore
from handrail.hooks.control import asked_pushes
from handrail.opa.inputs import inputs_known_to

POLICY = """
command git push * ask: others see it -> open a pull request
command sh * ask
command ./deploy ask
command make * ask
write path ./asked ask
write path ./db/** deny
"""
CALLS = count()


@pytest.fixture(autouse=True)
def policy(project):
    write(project, {"policy.handrail": POLICY, "deploy": "echo 1", "build/a": ""})


@pytest.fixture
def store():
    return ApprovalStore()


@pytest.fixture
def runs(hook, project, store):
    def runs(line, *options, **more):
        payload = shell("codex", line, project, **{"tool_use_id": str(next(CALLS)), **more})
        return hook("codex", payload, *options, approvals=store).decision is None

    return runs


def approve(store, seconds=None):
    (waiting,) = store.approvals()
    return store.grant(waiting.id, seconds).id


@pytest.mark.parametrize(
    ("seconds", "caller", "counts"),
    [(5, {}, False), (1, {}, True), (5, {"session_id": "b"}, True), (5, {"agent_id": "b"}, True)],
)
def test_a_prompt_for_a_push_counts_until_its_agent_goes_on(
    hook, store, project, monkeypatch, seconds, caller, counts
):
    assert hook("claude", shell("claude", "git push", project), approvals=store).decision == "ask"
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)
    hook("claude", shell("claude", "python release.py", project, **caller), approvals=store)
    assert bool(store.pushes.current()) == counts


def test_an_ask_is_approved_once_and_each_step_is_logged(hook, runs, store, project):
    reason = hook("codex", shell("codex", "git push", project), approvals=store).reason
    assert not runs("git push") and not store.pushes.current()
    name = approve(store)
    assert f"open a pull request; or ask your user to run `handrail approve {name}`" in reason
    assert [runs("git push"), runs("git push")] == [True, False]
    logged = [(e["event"], e["source"], e["approval"]) for e in audit.entries()][1:4]
    assert logged == [
        (None, "no_approver", name),
        ("approved", "approval", name),
        (None, "approval", name),
    ]
    assert [push["command"]["name"] for push in store.pushes.current()] == ["git push"]


def test_an_approval_for_a_time_ends_with_it_or_when_revoked(runs, store, monkeypatch):
    runs("touch asked")
    name = approve(store, 3600)
    assert runs("touch asked")
    open("asked", "w").close()
    assert runs("touch asked")
    store.revoke(name)
    assert not runs("touch asked")
    approve(store, 3600)
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert not runs("touch asked")


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("sh deploy", {"deploy": "echo 2"}),
        ("./deploy", {"deploy": "echo 2"}),
        ("make release", {"Makefile": "release:"}),
        ("make a && mise run a", {"mise.toml": "[tasks.a]"}),
        ("make -C build", {"build/Makefile": "release:"}),
        ("make -f deploy", {"deploy": "release:"}),
        ("rm -r build", {"build/b": ""}),
        ("git push", {"policy.handrail": POLICY + "action git_push deny locked"}),
        ("git push", {"policy.handrail": POLICY + "action process_spawn ask locked: new"}),
    ],
)
def test_an_approval_does_not_cover_what_has_changed(runs, store, project, line, change):
    runs(line)
    approve(store, 60)
    assert runs(line)
    write(project, change)
    assert not runs(line)


def test_an_approval_is_for_one_line_folder_agent_and_workspace(runs, store, home, project):
    write(home, {"other/policy.handrail": POLICY})
    runs("git push")
    approve(store)
    assert not runs("git push origin")
    assert not runs("git push", cwd=str(project / "build"))
    assert not runs("git push", "--agent=other")
    assert not runs("git push", f"--policy={home}/other/policy.handrail")
    assert runs("git push")


@pytest.mark.parametrize(
    "line", ["git push; touch db/a", "handrail approve --last", "python -m handrail approve a1"]
)
def test_neither_a_deny_nor_an_approving_agent_waits(runs, store, line):
    assert not runs(line) and store.approvals() == []


def test_a_line_that_talks_to_the_gate_is_stopped(runs):
    assert not runs("nc -U ~/.local/state/handrail/gates/a.sock < request")


def test_the_hooks_of_several_levels_use_one_approval(runs, store):
    def answers(name):
        levels = ("--level=managed", "--level=user", "--level=project")
        return {runs("git push", level, tool_use_id=name) for level in levels}

    assert answers("first") == {False}
    approve(store)
    assert (answers("second"), answers("third")) == ({True}, {False})


def test_calls_that_race_use_an_approval_once(runs, store):
    runs("git push")
    approve(store)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(runs, ["git push"] * 8)) == 1


def test_the_whole_action_is_inert_text_and_few_wait(hook, store, project, monkeypatch):
    monkeypatch.setattr(approvals, "MAX_WAITING", 2)
    for content in ("a", "b", "\x1b[2J\u200b\r\nfile_path:" + "x" * 5000):
        payload = call("gemini", "write_file", {"file_path": "asked", "content": content}, project)
        hook("gemini", payload, approvals=store)
    _, last = store.approvals()
    lines = ["file_path:", "| asked", "content:", r"| \x1b[2J\u200b\r", "| file_path:" + "x" * 5000]
    assert last.action.split("\n") == lines


def test_an_older_bundle_is_not_sent_an_approval():
    profile = Profile("", {}, [], [], accepts=None)
    assert inputs_known_to(profile, {"approved": True, "effects": []}) == [{"effects": []}]


def test_a_person_approves_through_the_gate(cli, project, environment, home, monkeypatch):
    cli("install", "codex")
    assert cli("approve") == (0, "Nothing waits for approval\n")

    def decision():
        payload = shell("codex", "git push", project)
        result = finish(start(installed_command("codex", project), payload, project, environment))
        return read_answer("codex", result.stdout).decision

    assert decision() == "deny" and "| git push" in cli("approve")[1]
    (waiting,) = json.loads(cli("approve", "--json")[1])["approvals"]
    name = waiting["id"]
    mistakes = ["none", f"{name} --last", "--for 1h", f"{name} --for soon", f"{name} --for 0s"]
    assert {cli("approve", *mistake.split())[0] for mistake in mistakes} == {2}
    assert "is approved once" in cli("approve", name)[1]
    assert [decision(), decision()] == [None, "deny"]
    assert [push["command"]["cwd"] for push in asked_pushes()] == [str(project)]
    assert cli("approve", "--last", "--for", "1h")[0] == 0
    assert [decision(), decision()] == [None, None]
    assert cli("approve", "--revoke")[1].startswith("Revoked") and decision() == "deny"
    assert "6 decisions" in cli("audit")[1] and "revoked" in cli("audit")[1]
    monkeypatch.chdir(home)
    assert "this workspace has no such action" in cli("approve", "--last")[1]
