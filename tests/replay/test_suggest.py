import json
from collections import Counter
from types import SimpleNamespace

import pytest
from recordings import REFUSED, claude, save

from handrail.model.vocabulary import Subject
from handrail.replay.evidence import Need
from handrail.replay.generalising import drafts_for

CHAT = " allow when mode chat"


@pytest.fixture
def suggest(handrail, project, tmp_path):
    def run(policy, calls, *arguments, records=()):
        (project / "policy.handrail").write_bytes(policy.encode())
        file = save(tmp_path / "t.jsonl", *(claude(project, call) for call in calls), *records)
        result = handrail("suggest", file, "--json", *arguments)
        assert result.returncode == 0, result.stderr
        assert "hunter" not in result.stdout
        return {found["rule"]: found["calls"] for found in json.loads(result.stdout)["suggestions"]}

    return run


def test_rules_are_as_narrow_as_what_went_through(suggest, project):
    (project / "src/a b").mkdir(parents=True)
    edits = [("Write", {"file_path": f"src/a b/{name}", "content": ""}) for name in "xyz"]
    calls = [*["make test"] * 4, *(f"cargo build -p crate{n}" for n in range(3)), "make", *edits]
    (project / "Makefile").touch()
    calls += [("Edit", {"file_path": "Makefile"})] * 2
    refused = [claude(project, "make clean", REFUSED, error=True) for _ in range(3)]

    assert suggest("command ls allow\r\n# End", calls, "--write", records=refused) == {
        f"command make test{CHAT}": 4,
        f"command cargo build -p *{CHAT}": 3,
        'write path ./src/"a b"/** allow': 3,
    }
    written = (project / "policy.handrail").read_bytes().decode()
    assert written.startswith("command ls allow\r\n# End\r\n\r\n# Suggested")
    assert f"\r\ncommand make test{CHAT}\r\n" in written


def test_nothing_is_loosened_that_was_denied_locked_or_asked_for_a_reason(suggest, project):
    policy = """command * ask
        command make clean deny
        locked command make docs ask
        command make ci ask: it costs money
    """
    lines = ["make clean", "make docs", "make ci", "git push", "make test"]
    assert suggest(policy, lines * 2) == {f"command make test{CHAT}": 2}
    assert (project / "policy.handrail").read_text() == policy


def test_a_word_that_may_be_a_secret_is_never_spelled(suggest):
    lines = ["mysql -phunter", "acme login hunter", "acme hunter", "hunter", "make test K=hunter"]
    assert suggest("command ls allow\n", lines * 2) == {}


@pytest.mark.parametrize(
    "words",
    [
        *("python3", "python3.12 -c", "python -", "python -m", "node -e", "bun -e", "bun run"),
        *("sh -c", "/bin/bash", "sudo make test", "env", "xargs", "ssh web", "uv run python -c"),
        *("npx", "npx -y", "npm run", "npm run --prefix web", "pnpm --filter web", "make -j"),
        *("uv run", "docker exec", "npm install", "bun add", "go run", "git", "gh api", "acme"),
        *("npm create", "go get", "acme run", "acme install", "acme add"),
    ],
)
def test_no_wildcard_hands_over_the_shell(words):
    need = Need(Subject.COMMAND, tuple(words.split()), is_whole=False)
    evidence = SimpleNamespace(calls=Counter({need: 9}), forms={need: {1, 2, 3}})
    assert not drafts_for(evidence)


def test_what_a_teams_own_program_creates_is_not_code(suggest):
    lines = [f"acme create --title ticket{number}" for number in range(3)]
    assert suggest("command ls allow\n", lines) == {f"command acme create --title *{CHAT}": 3}


def test_help_for_three_subcommands_is_one_rule(suggest, project):
    (project / "tasks").touch()
    (project / "README.md").write_text("ship, show and sync")
    programs = ["acme", "npx", "./tasks", "sudo"]
    lines = [
        f"{program} {word} --help" for program in programs for word in ("ship", "show", "sync")
    ]
    assert suggest("command ls allow\n", lines) == {f"command acme <word> --help{CHAT}": 3}


def test_the_limit_keeps_the_rules_that_save_most(suggest):
    lines = [*["make test && python -c pass"] * 4, "make test", *["make lint"] * 2]
    assert suggest("command ls allow\n", lines, "--limit", "1") == {f"command make lint{CHAT}": 2}


def test_writing_is_protected(decide):
    assert decide("command * allow", command="handrail suggest --write").source == "protected"
    assert decide("command * allow", command="handrail suggest").decision == "allow"


def test_a_rule_that_would_lift_a_deny_for_other_agents_is_dropped(suggest):
    policy = """command make * deny
        agent claude {
          command make * ask
        }
    """
    assert suggest(policy, ["make test", "cargo build"] * 2) == {f"command cargo build{CHAT}": 2}
