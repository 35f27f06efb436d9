import json
import os

import pytest
from calls import STOPPING, captured, installed_command, shell, write

from handrail.guard import commits
from handrail.guard.changes import Checkout
from handrail.hooks import githook
from handrail.hooks.hook import hook_in
from handrail.opa.judge import Judge

POLICY = """
import "rules/base.handrail"
write path ./api/** ask
delete path ./build/** allow
agent reviewer {
  write path ** deny
}
"""
FILES = {
    "policy.handrail": POLICY,
    "rules/base.handrail": "write path ./db/** deny: migrations are by hand",
    **{name: f"{name}\n" * 20 for name in ("app/a.py", "db/1.sql", "build/out")},
}


@pytest.fixture(autouse=True)
def repository(project, git):
    write(project, FILES)
    git("add", ".")
    git("commit", "-m", "Start")


@pytest.fixture
def guard(cli):
    def run(*options):
        code, output = cli("guard", "--json", *options)
        violations = json.loads(output)["objections"]
        return code, [(found["decision"], found["change"], *found["paths"]) for found in violations]

    return run


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("mv app/a.py app/b.py", []),
        ("rm build/out", []),
        ("rm app/a.py", [("ask", "delete", "app/a.py")]),
        ("rm db/1.sql", [("deny", "delete", "db/1.sql")]),
        ("mv db/1.sql app/1.sql", [("deny", "move", "db/1.sql", "app/1.sql")]),
        ("mv app/a.py db/a.py", [("deny", "move", "app/a.py", "db/a.py")]),
        ("update-index --chmod=+x db/1.sql", [("deny", "write", "db/1.sql")]),
    ],
)
def test_each_kind_of_change_is_judged(guard, git, step, expected):
    git(*step.split())
    assert guard("--staged") == (len(expected), expected)
    git("commit", "-m", "Change")
    assert guard("--base", "HEAD~") == (len(expected), expected)


def test_odd_names_are_judged_and_shown_safely(guard, cli, git, project):
    names = ["a b", "line\nbreak", 'qu"ote', "é", "-rf", "*", "\x1b[2J", os.fsdecode(b"\xff")]
    write(
        project,
        {
            f"{folder}/{name}": name.encode(errors="replace").hex()
            for folder in ("app", "db")
            for name in names
        },
    )
    write(project, {f"app/many/{n}": str(n) for n in range(110)})
    (project / "app/link").symlink_to("../db/1.sql")
    git("add", ".")
    code, objections = guard("--staged")
    assert (code, {objection[2] for objection in objections}) == (
        1,
        {f"db/{name}" for name in names},
    )
    output = cli("guard", "--staged")[1]
    assert "deny  write db/line\\nbreak" in output and "\x1b" not in output


def test_many_objections_take_few_questions_and_few_lines(cli, git, project, monkeypatch):
    names = [f"{folder}/{n}" for folder in ("api", "app", "db") for n in range(70)]
    write(project, {name: name for name in names})
    git("add", ".")
    questions, judge = [], Judge.judge
    monkeypatch.setattr(Judge, "judge", lambda *given: questions.append(given) or judge(*given))
    lines = cli("guard", "--staged")[1].splitlines()
    assert len(questions) < 10 and len(lines) < 50 and lines.count("      and 50 more") == 2
    assert "210 changes: 70 denied, 70 not approved" in lines
    for objection in json.loads(cli("guard", "--staged", "--json")[1])["objections"]:
        assert [effect["target"] for effect in objection["effects"]] == [
            f"{project}/{objection['paths'][0]}"
        ]


def test_changes_that_look_alike_are_told_apart_by_the_dial(guard, git, project):
    free = POLICY + "space night {\n  autonomy coder act_freely\n}"
    write(project, {"policy.handrail": free})
    git("commit", "-am", "Act freely")
    write(project, {f"api/{name}": name for name in ("a", "b.handrail", "c")})
    git("add", ".")
    objections = guard("--staged", "--agent=coder", "--space=night")[1]
    assert objections == [("ask", "write", "api/b.handrail")]


def test_only_what_is_staged_counts_from_any_folder(guard, git, project, monkeypatch):
    write(project, {"db/1.sql": "changed", "app/a.py": "changed"})
    git("config", "diff.relative", "true")
    git("add", "app")
    monkeypatch.chdir(project / "app")
    assert guard("--staged") == (0, [])
    assert guard("--staged", "--agent", "reviewer") == (1, [("deny", "write", "app/a.py")])
    git("add", "db")
    assert guard("--staged") == (1, [("deny", "write", "db/1.sql")])


def test_the_first_commit_is_judged(guard, git):
    git("checkout", "--orphan", "fresh")
    assert ("deny", "write", "db/1.sql") in guard("--staged")[1]


def test_approval_passes_an_ask_and_never_a_deny(guard, git, monkeypatch):
    git("rm", "app/a.py")
    assert (guard("--staged")[0], guard("--staged", "--approved")[0]) == (1, 0)
    monkeypatch.setenv("HANDRAIL_APPROVED", "1")
    assert guard("--staged")[0] == 0
    git("rm", "db/1.sql")
    assert guard("--staged")[0] == 1


@pytest.mark.parametrize("trick", ["edit", "edit an import", "delete", "shadow"])
def test_a_branch_cannot_approve_itself(guard, git, project, monkeypatch, trick):
    git("checkout", "-b", "topic")
    loosened = {"edit an import": "rules/base.handrail", "shadow": "db/policy.handrail"}
    write(project, {loosened.get(trick, "policy.handrail"): "write path ** allow", "db/2.sql": ""})
    if trick == "delete":
        (project / "policy.handrail").unlink()
    git("add", ".")
    git("commit", "-m", "Loosen")
    monkeypatch.chdir(project / "db")
    code, objections = guard("--base", "main", "--approved")
    assert code == 1 and ("deny", "write", "db/2.sql") in objections and len(objections) == 2


@pytest.mark.parametrize("name", ["policy.handrail", "rules/base.handrail"])
def test_a_policy_is_loosened_only_by_an_edit_that_is_staged(guard, git, project, name):
    write(project, {name: "# no rules", "db/1.sql": "changed"})
    git("add", "db")
    assert guard("--staged", "--approved") == (1, [("deny", "write", "db/1.sql")])
    git("add", name)
    assert guard("--staged") == (1, [("ask", "write", name)])


def test_a_staged_policy_file_does_not_bring_in_an_unstaged_one(guard, git, project):
    edits = {"rules/base.handrail": "# no rules", "policy.handrail": POLICY + "# a note"}
    write(project, {**edits, "db/1.sql": "changed"})
    git("add", "db", "policy.handrail")
    code, objections = guard("--staged", "--approved")
    assert code == 1 and ("deny", "write", "db/1.sql") in objections


@pytest.mark.parametrize(
    ("new", "expected"), [("b/.keep", [("ask", "delete", "a/__init__.py")]), ("b/__init__.py", [])]
)
def test_an_empty_file_has_moved_only_if_it_kept_its_name(guard, git, project, new, expected):
    write(project, {"a/__init__.py": ""})
    git("add", ".")
    git("commit", "-m", "Add a package")
    git("rm", "a/__init__.py")
    write(project, {new: ""})
    git("add", ".")
    assert guard("--staged")[1] == expected


def test_a_person_can_commit_the_policys_removal(guard, git):
    git("rm", "policy.handrail")
    assert guard("--staged", "--approved") == (0, [("ask", "delete", "policy.handrail")])


def test_what_others_changed_on_the_base_is_not_held_against_a_branch(guard, git, project):
    git("branch", "topic")
    git("rm", "db/1.sql")
    git("commit", "-m", "By hand")
    git("checkout", "topic")
    git("mv", "app/a.py", "app/b.py")
    git("commit", "-m", "Rename")
    assert guard("--base", "main") == (0, [])
    git("merge", "--no-commit", "main")
    assert guard("--staged") == (0, [])


@pytest.mark.parametrize("options", ["", "--staged --base main", "--base none", "--base=--all"])
def test_bad_usage_is_not_a_pass(cli, options):
    assert cli("guard", *options.split())[0] == 2


@pytest.mark.parametrize(
    "theirs",
    [
        None,
        '#!/bin/sh\nbasename "$0" > ran\nexit 0\n',
        "#!/usr/bin/env python3\nopen('ran', 'w')\n",
    ],
    ids=["none", "shell", "python"],
)
def test_the_git_hook_keeps_the_one_that_is_there(cli, git, project, theirs):
    git("config", "core.hooksPath", ".git/own hooks")
    file = project / ".git/own hooks/pre-commit"
    if theirs:
        write(file.parent, {file.name: theirs})
        file.chmod(0o755)
    assert cli("install", "git")[1].startswith("Installed")
    assert cli("install", "git")[1].startswith("Already")
    write(project, {"app/a.py" if theirs else "db/1.sql": "changed"})
    commit = git("commit", "-am", "Change", check=False)
    if theirs:
        assert commit.returncode == 0 and (project / "ran").read_text() in ("pre-commit\n", "")
    else:
        assert commit.returncode == 1 and "migrations are by hand" in commit.stderr
    cli("uninstall", "git")
    assert [path.read_text() for path in file.parent.iterdir()] == [theirs] * bool(theirs)


def test_hooks_that_other_repositories_share_are_left_alone(cli, git, home):
    git("config", "--global", "core.hooksPath", "~/hooks")
    code, said = cli("install", "git")
    assert (code, "all your repositories" in said, (home / "hooks").exists()) == (2, True, False)


def test_hooks_that_are_switched_off_are_pointed_out(cli, git):
    git("config", "core.hooksPath", os.devnull)
    assert "git runs no hooks here" in cli("install", "git")[1]


def test_one_workspace_does_not_take_anothers_guard_unawares(cli, git, project, monkeypatch):
    write(project, {"a/policy.handrail": "# Ours.", "b'\n/policy.handrail": "# Ours."})
    (project / "policy.handrail").unlink()  # or it would be the project's
    assert cli("install", "git", "-p", "a/policy.handrail")[0] == 0
    monkeypatch.chdir(project / "b'\n")
    assert "checked by a/policy.handrail" in cli("install", "git")[1]
    assert f"checked for another workspace, {project}/a" in cli("doctor")[1]
    (project / "a").rename(project / "moved")
    code, said = cli("doctor")
    assert code == 1 and "stops every commit: the workspace a is not a directory" in said
    assert cli("install", "git")[0] == 0
    assert githook.installed_hook(Checkout(project)).root == "b'\n"


def test_a_repository_inside_the_workspace_is_guarded_from_within(cli, git, project, monkeypatch):
    git("init", "db/inner")
    monkeypatch.chdir(inner := project / "db/inner")
    assert cli("install", "git")[1].startswith("Installed in .git/hooks/pre-commit\n")
    write(inner, {"a": ""})
    git("add", "a", cwd=inner)
    assert "deny  write a\n" in git("commit", "-m", "First", cwd=inner, check=False).stderr


def test_a_branch_with_no_policy_is_told_the_way_on(cli, git):
    git("switch", "--orphan", "pages")
    code, said = cli("guard", "--staged", "-p", "policy.handrail")
    assert code == 2 and "--no-verify" in said


def test_only_a_policy_that_no_branch_can_reach_is_read_as_it_is(guard, cli, git, home, project):
    write(home, {"central/policy.handrail": "write path ./app/** deny"})
    (home / "alias").symlink_to(project)
    (project / "policy.handrail").unlink()
    (project / "policy.handrail").symlink_to(home / "central/policy.handrail")
    write(project, {"app/a.py": "changed", "db/1.sql": "changed"})
    git("commit", "-am", "Change")
    for folder, denied in (("central", "app/a.py"), ("alias", "db/1.sql")):
        options = ("--base", "HEAD~", "--root", ".", "-p", home / folder / "policy.handrail")
        assert [objection[2] for objection in guard(*options)[1] if objection[0] == "deny"] == [
            denied
        ]
    code, said = cli("guard", "--base", "HEAD~", "-p", home / "central/policy.handrail")
    assert code == 2 and "name one with --root" in said


STOPS = {"claude": "_Stop", "codex": "_Stop", "gemini": "_AfterAgent", "copilot": "_agentStop"}


@pytest.fixture
def stop(cli, project):
    def run(client, **more):
        arguments = hook_in(installed_command(client, project, stop=True)).arguments
        payload = {**captured(f"{client}/{STOPS[client]}", project), **more}
        code, output = cli("hook", *arguments, stdin=json.dumps(payload))
        assert code == 0
        return json.loads(output or "{}")

    return run


@pytest.mark.parametrize("client", STOPPING)
def test_a_stop_is_refused_once_for_a_denied_change(cli, stop, project, client):
    cli("install", client, "--stop")
    (project / "db/1.sql").touch()
    assert stop(client) == {}
    write(project, {"db/2.sql": ""})
    answer = stop(client)
    assert answer["decision"] == ("deny" if client == "gemini" else "block")
    assert "deny  write db/2.sql" in answer["reason"]
    assert stop(client, stop_hook_active=True) == {}


def test_a_stop_runs_the_teams_commands(cli, stop, project):
    cli("install", "codex", "--stop-command", "cat app/missing", "--stop-command", "true")
    assert "`cat app/missing` must pass" in (reason := stop("codex")["reason"])
    assert "No such file" in reason and "`true`" not in reason
    write(project, {"app/missing": ""})
    assert stop("codex") == {}
    write(project, {"policy.handrail": "nonsense"})
    assert "could not check" in stop("codex")["reason"]


def test_a_stop_does_not_raise_an_ask_that_a_person_has_seen(cli, stop, hook, project):
    cli("install", "claude", "--stop")
    write(project, {"api/a.yaml": ""})
    assert "ask   write api/a.yaml" in stop("claude")["reason"]
    assert hook("claude", shell("claude", "touch api/a.yaml", project)).decision == "ask"
    assert stop("claude") == {}


def test_a_stop_does_not_raise_a_delete_that_a_rule_on_its_command_allowed(
    cli, stop, hook, project
):
    cli("install", "claude", "--stop")
    write(project, {"policy.handrail": "command rm * allow\ncommand make deny"})
    assert hook("claude", shell("claude", "rm app/a.py; make", project)).decision == "deny"
    assert (
        hook("claude", shell("claude", "rm build/out; touch app/a.py", project)).decision != "deny"
    )
    for name in ("app/a.py", "build/out"):
        (project / name).unlink()
    assert "delete app/a.py" in (reason := stop("claude")["reason"]) and "build/out" not in reason


def test_a_stop_sees_a_move_that_git_was_not_told_of(cli, stop, git, project):
    cli("install", "claude", "--stop")
    git("init", "nested")
    (project / "app/a.py").unlink()
    write(project, {"app/-b,é.py": FILES["app/a.py"] + "and an edit\n"})
    before = {path: path.read_bytes() for path in project.glob(".git/**/*") if path.is_file()}
    assert stop("claude") == {}
    assert {p: p.read_bytes() for p in project.glob(".git/**/*") if p.is_file()} == before
    (project / "db/1.sql").rename(project / "app/1.sql")
    assert "deny  move db/1.sql -> app/1.sql" in stop("claude")["reason"]


def test_changes_that_share_a_verdict_are_reported_as_if_each_were_judged(
    project, git, cli, monkeypatch
):
    names = [f"{folder}/{n}.txt" for folder in ("app", "api", "db") for n in range(4)]
    write(project, {name: name for name in [*names, "app/more.handrail"]})
    git("add", ".")
    git("mv", "db/1.sql", "app/1.sql")
    each = cli("guard", "--json", "--staged")
    monkeypatch.setattr(commits, "_BATCH_SIZE", 2)
    assert cli("guard", "--json", "--staged") == each
    assert len(json.loads(each[1])["objections"]) == 10
