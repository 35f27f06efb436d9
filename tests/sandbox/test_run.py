"""`handrail run` and `handrail build --target sandbox`, with the real srt."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from handrail.sandbox.backend import SRT_VERSION

EXAMPLE = Path(__file__).parents[2] / "examples" / "sandbox"
RUN = [sys.executable, "-m", "handrail", "run", "--"]

ATTEMPT = """
import json, os, sys, tempfile
from pathlib import Path
from urllib.request import urlopen

def works(code):
    try:
        eval(code)
    except OSError:
        return False
    return True

print(json.dumps([code for code in sys.argv[1:] if works(code)]))
"""


@pytest.fixture
def run(backend, cli, capfd):
    """`handrail run`: the exit code, the command's output, and all else that was said."""

    def run(*arguments):
        code, said = cli("run", *arguments)
        output, errors = capfd.readouterr()
        return code, output, errors + said

    return run


@pytest.fixture
def attempt(run):
    """Which of these Python expressions work in the sandbox."""

    def attempt(*codes):
        code, output, errors = run("--", sys.executable, "-I", "-c", ATTEMPT, *codes)
        assert (code, errors) == (0, "")
        return json.loads(output)

    return attempt


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_script_is_held_to_the_policy(attempt, lay_out, project):
    lay_out(
        "write path ./app/** allow\nwrite path ./db/migrations/** deny\nwrite path ../** deny\n"
        "write path ./soon deny\nread path **/.env deny\nread path ./keys/** deny",
        *("app/.env", "db/migrations/1.sql", "keys/a", ".git/config", "../outside"),
        "app/way -> ../db/migrations",
    )
    allowed = [
        "Path('app/new').write_text('x')",
        "os.rename('app/new', 'db/new')",
        "os.remove('db/new')",
        "tempfile.TemporaryFile().write(b'x')",
    ]
    closed = ["db/migrations/1.sql", "db/migrations/2.sql", "app/way/1.sql", "../outside", "soon"]
    closed += ["policy.handrail", ".git/config", ".git/hooks/x", ".claude/settings.json"]
    fixed = ["db/migrations/1.sql", "db/migrations", "db", "policy.handrail", ".git", "app/.env"]
    denied = [
        *(f"Path({name!r}).write_text('x')" for name in closed),
        *(f"os.rename({name!r}, 'moved')" for name in fixed),
        *(f"os.remove({name!r})" for name in ("db/migrations/1.sql", "policy.handrail")),
        "__import__('shutil').rmtree('db')",
        "Path('app/.env').read_text()",
        "Path('keys/a').read_text()",
        "Path('keys/new').write_text('x')",
    ]
    before = contents(project)
    assert attempt(*allowed, *denied) == allowed
    assert contents(project) == before


def test_a_read_only_mode_has_a_read_only_workspace(run, lay_out, monkeypatch):
    """The context comes from options or variables, and is passed on to any hook inside."""
    lay_out("write path ./** allow", "a")
    monkeypatch.setenv("HANDRAIL_MODE", "plan")
    script = 'cat a; touch a || mkdir b || echo " $HANDRAIL_AGENT $HANDRAIL_MODE"'
    assert run("--agent", "coder", "sh", "-c", script)[:2] == (0, "original coder plan\n")


def test_the_starter_leaves_the_workspace_writable_and_home_closed(attempt, cli, tmp_path):
    cli("init")
    # The machine's own temporary folder changes while other tests run.
    policy = Path("policy.handrail")
    pack = re.sub(r"\{/tmp,.*\}", str(tmp_path), cli("packs", "scratch-files")[1])
    policy.write_text(policy.read_text().replace("use scratch-files", pack))
    codes = [f"Path({name!r}).write_text('x')" for name in ("a", "../a", "policy.handrail")]
    assert attempt(*codes) == codes[:1]


@pytest.fixture
def give_away(monkeypatch):
    """Only root can. For any other user the folder gets a stranger's rights and seems not ours."""

    def give_away(folder, mode):
        if os.geteuid() == 0:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, 65534, 65534)
            folder.chmod(mode)
            return
        real = os.stat

        def stat(path, **options):
            status = real(path, **options)
            return os.stat_result((*status[:4], 0, *status[5:])) if path == str(folder) else status

        folder.chmod(0o500 if mode & 0o005 else 0o400)
        monkeypatch.setattr(os, "stat", stat)

    return give_away


@pytest.mark.parametrize("mode", [0o700, 0o755], ids=oct)
def test_another_users_folder_does_not_stop_the_start(attempt, lay_out, give_away, project, mode):
    lay_out("read path **/.env deny", "theirs/a/.git/config", "theirs/a/.env")
    give_away(project / "theirs", mode)
    names = ("a", "theirs/a/new", "theirs/a/.git/config")
    codes = [f"Path({name!r}).write_text('x')" for name in names]
    assert attempt(*codes, "Path('theirs/a/.env').read_text()") == codes[:1]


@contextmanager
def server():
    visits = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            visits.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.05,)).start()
        try:
            yield http.server_port, visits
        finally:
            http.shutdown()


def test_of_two_servers_only_the_allowed_one_is_reached(attempt, lay_out):
    with server() as (allowed, visits), server() as (other, no_visits):
        lay_out(f"network 127.0.0.1:{allowed} allow\nnetwork * deny")
        codes = [f"urlopen('http://127.0.0.1:{port}/', timeout=20)" for port in (allowed, other)]
        direct = f"__import__('socket').create_connection(('127.0.0.1', {other}), 20)"
        assert attempt(*codes, direct) == codes[:1]
    assert (visits, no_visits) == (["/"], [])


def test_the_example_project_passes_its_tests(run, project):
    shutil.copytree(EXAMPLE, project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))
    assert run("--", "make", "--silent", "test")[:2] == (0, "OK\n")
    assert "Ran 1 test" in (project / "build" / "test.log").read_text()


def test_git_commits_the_work_and_no_placeholder(run, lay_out, project):
    lay_out("write path ./soon deny", "a")
    subprocess.run(["git", "init", "-q", project], check=True)
    commit = "git -c user.name=a -c user.email=a@example.com commit -qm x"
    result = run("--", "sh", "-c", f"git add -A && {commit} && git ls-files")
    assert result == (0, "a\npolicy.handrail\n", "")


def test_a_worktree_commits_once_gits_folder_is_opened(run, lay_out):
    git = "git -c user.name=a -c user.email=a@example.com"
    start = f"git init -q main && cd main && {git} commit -q --allow-empty -m a"
    subprocess.run(f"{start} && git worktree add -q ../project", shell=True, cwd="..", check=True)
    lay_out("write path ../main/.git/** allow")
    script = f"git add -A && {git} commit -qm b && git ls-files; git config a.b c || echo closed"
    assert run("--", "sh", "-c", script)[1] == "policy.handrail\nclosed\n"


def test_a_deny_holds_in_a_worktree_inside_the_workspace(attempt, lay_out):
    lay_out("write path ./db/** deny", "db/1.sql")
    git = "git -c user.name=a -c user.email=a@example.com"
    start = f"git init -q && git add . && {git} commit -qm a && git worktree add -q trees/x"
    subprocess.run(start, shell=True, check=True)
    codes = [f"Path('trees/x/{name}').write_text('x')" for name in ("a", "db/1.sql", "db/2.sql")]
    assert attempt(*codes) == codes[:1]


def test_arguments_input_and_exit_code_pass_unchanged(backend, lay_out, project, environment):
    lay_out("")
    words = [b"", b"a b", b"$HOME `id` *", b'it\'s "x" \\ !', b"\n", b"--help", b"-p", b"--"]
    words += [b"caf\xe9", b"\x01\x7f", b"'" * 50_000]
    script = "printf '%s\\0' \"$@\"; cat; exit 42"
    result = subprocess.run(
        [*RUN[:-1], "sh", "-c", script, "sh", *words],
        cwd=project,
        env=environment,
        input=b"in\xff",
        capture_output=True,
        timeout=60,
    )
    assert (result.returncode, result.stdout.split(b"\0")) == (42, [*words, b"in\xff"])


def test_signals_and_the_terminal_reach_the_command(backend, lay_out, project, environment):
    lay_out("")
    script = """
import os, signal, sys
signal.signal(signal.SIGINT, lambda *_: os.write(1, b"interrupted\\n"))
print(all(map(os.isatty, (0, 1, 2))), input(), flush=True)
while True: signal.pause()
"""
    ours, theirs = pty.openpty()
    options = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    # A shell's background job would pass on that it ignores Ctrl-C.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    command = [*RUN, sys.executable, "-c", script]
    with (
        subprocess.Popen(command, cwd=project, env=environment, **options) as process,
        open(ours, "r+b", buffering=0) as terminal,
    ):
        os.close(theirs)
        try:
            terminal.write(b"typed\n")
            assert [terminal.readline() for _ in range(2)] == [b"typed\r\n", b"True typed\r\n"]
            process.send_signal(signal.SIGINT)
            assert terminal.readline() == b"interrupted\r\n"
            process.terminate()
            assert process.wait(30) == 128 + signal.SIGTERM
        finally:
            process.kill()
    assert os.listdir(project) == ["policy.handrail"]


def test_a_long_temporary_folder_does_not_stop_the_start(run, lay_out, project, monkeypatch):
    lay_out("", f"../{'long' * 30}/")
    monkeypatch.setattr("tempfile.tempdir", str(project.parent / ("long" * 30)))
    assert run("echo", "ran") == (0, "ran\n", "")


def test_a_policy_that_appears_nearer_is_pointed_out(run, lay_out, project, monkeypatch):
    lay_out("", "sub/")
    monkeypatch.chdir(project / "sub")
    assert "sub/policy.handrail appeared during the run" in run("touch", "policy.handrail")[2]


def test_the_exported_settings_work_alone_and_protect_themselves(
    backend, cli, lay_out, project, environment
):
    lay_out("write path ./db/** deny\ncommand ls deny", "db/a")
    report = json.loads(cli("build", "--target", "sandbox", "--json")[1])
    assert [(r["line"], r["held"]) for r in report["rules"]] == [(1, "exact"), (2, "not held")]
    codes = [f"Path({name!r}).write_text('x')" for name in ("a", "db/a", report["output"])]
    srt = ["srt", "--settings", report["output"], "--", sys.executable, "-c", ATTEMPT, *codes]
    output = subprocess.check_output(srt, cwd=project, env=environment, timeout=60)
    assert json.loads(output) == codes[:1]


def test_everything_outside_can_be_hidden(run, lay_out):
    lay_out(
        "read path ../** deny\nread path /{usr,bin,lib,lib64,etc}/** allow\n"
        "write path ** deny\nwrite path ./app/** allow",
        *("app/", "../outside"),
    )
    script = 'ls -A ~; for each in ~/a /tmp/a a app/a; do touch "$each" && echo "$each"; done'
    assert run("--", "/bin/sh", "-c", script)[1] == "project\napp/a\n"


def test_with_no_backend_nothing_runs(cli, lay_out, project, monkeypatch):
    lay_out("")
    touch = shutil.which("touch")
    monkeypatch.setenv("PATH", str(project))
    code, said = cli("run", "--", touch, "ran")
    assert code == 2 and "npm install -g @anthropic-ai/sandbox-runtime" in said
    assert not (project / "ran").exists()


def test_a_sandbox_that_fails_to_start_is_not_the_commands_failure(
    run, lay_out, project, monkeypatch
):
    lay_out("", "bin/srt")
    (project / "bin" / "srt").write_text(f"#!/bin/sh\necho {SRT_VERSION}\n")
    (project / "bin" / "srt").chmod(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=os.pathsep)
    code, _, said = run("true")
    assert code == 2 and "the sandbox did not start" in said


@pytest.mark.parametrize(
    ("rules", "advice"),
    [("read path ../** deny", "read path /{usr,"), ("read path ./** deny", "lets nothing in")],
)
def test_a_policy_that_hides_too_much_is_explained(run, lay_out, rules, advice):
    lay_out(rules)
    code, _, said = run("true")
    assert code == 2 and advice in said


@pytest.mark.parametrize(("says", "manifest"), [("0.0.78", None), ("1.0.0", "0.0.50"), ("", None)])
def test_an_old_srt_is_no_sandbox(run, cli, lay_out, project, monkeypatch, says, manifest):
    lay_out("", "srt/dist/srt")
    program = project / "srt" / "dist" / "srt"
    program.write_text(f"#!/bin/sh\necho {says}\n")
    program.chmod(0o755)
    if manifest:
        package = {"name": "@anthropic-ai/sandbox-runtime", "version": manifest}
        (project / "srt" / "package.json").write_text(json.dumps(package))
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    code, _, said = run("true")
    assert code == 2 and f"in place of {manifest or says or 'an unknown version'}" in said
    assert re.search(f"note +sandbox .*sandbox-runtime@{SRT_VERSION}", cli("doctor")[1])
