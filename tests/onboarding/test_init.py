import os
from pathlib import Path

import pytest
from calls import write

from handrail.analysis.lint.reports import check_file
from handrail.compiler.bundle import compile_policy
from handrail.effects.environment import Environment
from handrail.language.formatter import format_policy
from handrail.language.loader import parse_policy
from handrail.model.request import Request
from handrail.onboarding.detection import ProjectFacts
from handrail.onboarding.starter import starter_files, write_starter
from handrail.opa.judge import Judge
from handrail.testing.runner import prepare, run
from handrail.testing.suites import load_suites

ODD_FOLDERS = ["my app", "a*{b,c}", 'it\'s "x" #1', "new\nline", "allow: $HOME\u00a0“é”"]
REPOSITORIES = {
    "empty": ({}, {"command": "make test"}, False),
    "python": (
        {"pyproject.toml": "", "app/migrations/0001.py": ""},
        {"command": "pytest -q"},
        True,
    ),
    "node": (
        {"package.json": '\ufeff{"scripts": {"check": "tsc", "ship": "x"}}', "pnpm-lock.yaml": ""},
        {"command": "pnpm run check && pnpm test"},
        True,
    ),
    "rust": ({"Cargo.toml": "", ".gitignore": "/target\n"}, {"command": "cargo clippy"}, True),
    "go": ({"services/api/go.mod": ""}, {"command": "go test -race ./..."}, True),
    "dotnet": ({"src/A/A.csproj": ""}, {"command": "dotnet test"}, True),
    "make": ({"Makefile": "all lint: x\r\ntest::\r\n"}, {"command": "make lint; make test"}, True),
    "runners": (
        {
            "mise.toml": '[tasks."test:ci"]\n',
            "mise-tasks/lint/_default": "",
            "Taskfile.yml": "tasks: {build: {}}",
            "justfile": "check target='all': build\n",
        },
        {"command": "mise run test:ci && mise lint && task build && just check"},
        True,
    ),
    "edits": ({"Makefile": "test lint-fix:\n"}, {"command": "make lint-fix"}, False),
    "build in plan mode": (
        {"Makefile": "build:"},
        {"command": "make build", "mode": "plan"},
        False,
    ),
    "make variables": ({"Makefile": "test := 1\nlint:\n"}, {"command": "make test"}, False),
    "malformed": (
        {"package.json": "{", "pyproject.toml": "[[", "Makefile": "\0\udcff:", ".gitignore": "!\\"},
        {"command": "npm test && pytest"},
        True,
    ),
    "wrong shapes": (
        {"package.json": '{"scripts": []}', "Makefile/a": ""},
        {"command": "ls"},
        True,
    ),
    "odd names": ({f"{n}/migrations/1.sql": "" for n in ODD_FOLDERS[:4]}, {"command": "ls"}, True),
    "everything": (
        {
            **dict.fromkeys(["manage.py", "tox.ini", "setup.py", "package.json", "Cargo.toml"], ""),
            **dict.fromkeys(["go.mod", ".golangci.yml", "gradlew", "pom.xml", ".rspec"], ""),
            **dict.fromkeys(["mvnw", "bin/rails", "phpunit.xml.dist", "artisan", "mix.exs"], ""),
            "Package.swift": "",
            **{f"{name}/migrations/1.sql": "" for name in ODD_FOLDERS},
            "db/migrate/1.rb": "",
            "justfile": "test:\n",
            ".gitignore": "dist/\nbuild\n",
        },
        {"command": "just test"},
        True,
    ),
}


def start(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(os.fsencode(text))
    return write_starter(root / "policy.handrail")


@pytest.mark.parametrize("kind", ["empty", "node", "make", "runners", "malformed", "everything"])
def test_the_starter_passes_its_own_checks(kind, project, opa):
    policy, suite = start(project, REPOSITORIES[kind][0])
    text = policy.read_text()

    assert format_policy(text, policy) == text
    report = check_file(policy, project, {})
    assert report.exit_code(strict=True) == 0, report.as_text()
    results = [
        result for batch in prepare(load_suites([suite]), opa, None) for result in run(batch, opa)
    ]
    assert [result.case.name for result in results if not result.passed] == []


@pytest.mark.parametrize("kind", REPOSITORIES)
def test_the_starter_fits_the_repository(kind, project, judge_for):
    files, request, preapproved = REPOSITORIES[kind]
    judge = judge_for(start(project, files)[0].read_text())
    assert judge.decide(Request(**request)).preapproved is preapproved
    for name in files:
        decision = "ask" if "/migrat" in name else "allow"
        assert judge.decide(Request(write=f"./{name}")).decision == decision, name


def test_the_package_manager_is_that_of_the_top_folder(project):
    scripts = '{"scripts": {"verify": "x"}}'
    files = {"package.json": scripts, "package-lock.json": "{}", "docs/yarn.lock": ""}
    assert "command npm run verify" in start(project, files)[0].read_text()


def test_init_below_a_policy_says_that_it_only_tightens(cli, project):
    write(project, {".git/HEAD": "", "policy.handrail": "", "api/go.mod": ""})
    assert "this is a folder layer" in cli("init", "--root", "api")[1]


def test_other_peoples_migrations_are_not_the_projects(project):
    folders = ["node_modules/a", ".venv/lib/django", "env/lib/django"]
    policy, _ = start(project, {".gitignore": "env/", **{f"{f}/migrations/1": "" for f in folders}})
    assert "migration" not in policy.read_text()


@pytest.mark.parametrize(
    ("workspace", "home"),
    [
        ("/tmp/t/home/work", "/tmp/t/home"),
        ("/tmp/t/a/work", "/tmp/h"),
        ("/tmp/t/h/a/b", "/tmp/t/h"),
    ],
)
def test_a_workspace_and_a_home_in_tmp_are_not_temporary(opa, workspace, home, monkeypatch):
    monkeypatch.setenv("HOME", home)
    text, _ = starter_files(ProjectFacts(), Path(workspace, "policy.handrail")).values()
    judge = Judge(
        opa, compile_policy(parse_policy(text)), Environment(workspace=workspace, home=home)
    )
    expected = {"touch a": "allow", "rm a": "ask", "rm /tmp/a": "allow"}
    expected |= dict.fromkeys(["touch ~/.bashrc", "rm ~/a/c/d", "touch ../a"], "deny")
    assert {line: judge.decide(Request(command=line)).decision for line in expected} == expected
    assert not judge.decide(Request(write="a")).preapproved


def test_from_nothing_to_a_policy_that_passes(cli, project, monkeypatch):
    root = project / "my répo's #1"
    root.mkdir()
    monkeypatch.chdir(root)
    assert "handrail test" in cli("init")[1]
    for check in (["check", "--strict"], ["fmt", "--check"], ["test"]):
        code, said = cli(*check)
        assert code == 0, said


@pytest.mark.parametrize("name", ["policy.handrail", "policy.handrail.yaml"])
def test_init_overwrites_nothing(name, cli, project):
    (project / name).symlink_to("elsewhere")
    code, said = cli("init")
    assert code == 2 and f"{name} exists already" in said
    assert [path.name for path in project.iterdir()] == [name]
