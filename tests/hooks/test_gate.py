"""The installed command, the gate and OPA, as real processes."""

import json
import os
import pwd
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from calls import finish, installed_command, read_answer, shell, start, write
from platformdirs.macos import MacOS

from handrail.audit import entries as audit
from handrail.clients import CLIENTS
from handrail.hooks import relay
from handrail.hooks.control import running_gates
from handrail.hooks.launcher import launcher_path
from handrail.model.assets import ASSETS
from handrail.model.folders import state_folder

DENIED, ALLOWED = "make deploy", "make test"


@pytest.fixture
def project(tmp_path):
    """In a home whose path is odd, and too long for a socket's."""
    folder = tmp_path / ("it's a $long home " * 7).strip() / "project"
    write(folder, {"policy.handrail": "command make deploy deny: by CI\ncommand make test allow"})
    return folder


@pytest.fixture
def send(cli, project, environment):
    """Starts the installed command, far from the project and with no sign of where that is."""
    cli("install", "claude")
    command = installed_command("claude", project)

    def send(line, **variables):
        return start(command, shell("claude", line, project), "/", {**environment, **variables})

    return send


def answer(process):
    result = finish(process)
    assert (result.returncode, result.stderr) == (0, "")
    return read_answer("claude", result.stdout)


def by_the_rule(process):
    return answer(process).reason.startswith("Handrail denies this: by CI")


def gate_pid():
    (gate,) = running_gates()
    return gate["pid"]


def ends(pid):
    for _ in range(200):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        if state.strip()[:1] in (b"", b"Z"):
            return True
        time.sleep(0.05)
    return False


def test_32_hooks_from_cold_start_one_private_gate(send, cli):
    lines = [DENIED, ALLOWED] * 16
    answers = [answer(process) for process in [send(line) for line in lines]]
    assert [reply.decision for reply in answers] == ["deny", "allow"] * 16
    assert not any("could not judge" in reply.reason for reply in answers)
    assert [gate["calls"] for gate in running_gates()] == [32] == [len(list(audit.entries()))]
    state = launcher_path().parent
    assert {
        path.stat().st_mode & 0o077 for path in (state, *state.glob("*"), *state.glob("gates/*"))
    } == {0}

    pid = gate_pid()
    assert f"Gate {pid} is running" in cli("gate", "status")[1]
    assert cli("gate", "stop") == (0, f"Stopped gate {pid}\n")
    assert cli("gate", "status") == (0, "No gate is running\n")
    assert ends(pid)


def test_no_death_or_stall_lets_a_call_through_and_the_next_recovers(send):
    assert by_the_rule(send(DENIED))
    os.kill(pid := gate_pid(), signal.SIGSTOP)  # so that the kill falls in the middle of the call
    waiting = send(DENIED)
    time.sleep(0.3)
    os.kill(pid, signal.SIGKILL)
    assert by_the_rule(waiting)
    os.kill(pid := gate_pid(), signal.SIGSTOP)
    decision, reason = answer(send(ALLOWED, HANDRAIL_HOOK_SECONDS="0.5"))
    assert (decision, "no answer within 0.5 s" in reason) == ("deny", True)
    assert by_the_rule(send(DENIED))
    assert ends(pid)
    logged = [(line["decision"], line["source"], line["tool"]) for line in audit.entries()]
    assert logged[2:] == [("deny", "error", "Bash"), ("deny", "workspace", "Bash")]


@pytest.mark.parametrize("client", CLIENTS)
def test_the_relays_own_denial_has_the_clients_form(client):
    assert read_answer(client, relay._deny(client, 'a "b"')) == ("deny", 'a "b"')


def test_an_idle_gate_leaves(send):
    assert by_the_rule(send(DENIED, HANDRAIL_GATE_IDLE_SECONDS="1"))
    assert ends(gate_pid())
    assert os.listdir(relay.gates_folder()) == []


def test_without_opa_every_call_is_denied_with_the_cause(send):
    decision, reason = answer(send(ALLOWED, HANDRAIL_OPA="/nowhere/opa"))
    assert (decision, "HANDRAIL_OPA is `/nowhere/opa`" in reason) == ("deny", True)


def test_no_socket_is_used_in_a_folder_that_others_can_reach(send):
    folder = Path(os.fsdecode(relay.gates_folder()))
    folder.mkdir()
    folder.chmod(0o777)
    assert by_the_rule(send(DENIED))
    assert list(folder.iterdir()) == []


def test_a_teammates_clone_works_by_path_or_says_that_handrail_is_missing(send, cli, git, project):
    cli("install", "claude", "--stop")
    shutil.rmtree(launcher_path().parent)
    command, tools = installed_command("claude", project), project.parent / "bin"
    write(tools, {"handrail": f'#!/bin/sh\nexec "{sys.executable}" -m handrail "$@"'})
    for name in ("cat", "grep"):
        (tools / name).symlink_to(shutil.which(name))
    teammate, payload = {**os.environ, "PATH": str(tools)}, shell("claude", DENIED, project)

    result = finish(start(command, payload, project, teammate))
    assert (result.returncode, result.stdout) == (2, "") and "Handrail is missing" in result.stderr
    at_stop = installed_command("claude", project, stop=True)
    stops = [start(at_stop, {"stop_hook_active": a}, project, teammate) for a in (False, True)]
    assert [finish(stop).returncode for stop in stops] == [2, 1]

    (tools / "handrail").chmod(0o755)
    assert by_the_rule(start(command, payload, project, teammate))
    assert launcher_path().exists()


@pytest.fixture
def source(send, tmp_path):
    """A module of the copy of Handrail that the running gate is made of."""
    package = Path(relay.__file__).parents[1]
    copy = shutil.copytree(package, tmp_path / "site/handrail")
    for name in ("rego", "grammar"):
        shutil.copytree(ASSETS / name, copy / "_assets" / name, dirs_exist_ok=True)
    launcher_path().write_text(launcher_path().read_text().replace(str(package), str(copy)))
    assert by_the_rule(send(DENIED))
    return copy / "report/verdicts.py"


def test_an_upgrade_is_in_force_at_the_next_call(send, source):
    upgraded = source.read_text().replace("Handrail denies this", "Upgraded")
    source.unlink()
    source.write_text(upgraded)
    assert answer(send(DENIED)).reason.startswith("Upgraded: by CI")


def test_a_gate_leaves_when_its_source_is_edited_in_place(send, source):
    pid = gate_pid()
    source.write_text("import gone")
    assert ends(pid)
    decision, reason = answer(send(ALLOWED))
    assert (decision, "No module named 'gone'" in reason) == ("deny", True)


def test_the_hook_works_by_itself(handrail, home, project):
    payload = json.dumps(shell("gemini", DENIED, project))
    result = handrail("hook", "gemini", "-p", project / "policy.handrail", stdin=payload, cwd=home)
    assert result.returncode == 0 and "by CI" in read_answer("gemini", result.stdout).reason


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"HOME": "/h"}, "/h/.local/state/handrail"),
        ({"HOME": "/h", "XDG_STATE_HOME": "/s/"}, "/s/handrail"),
        ({"HOME": "/h", "XDG_STATE_HOME": "relative"}, "/h/.local/state/handrail"),
        ({"HOME": "/h", "XDG_STATE_HOME": ""}, "/h/.local/state/handrail"),
        ({}, f"{pwd.getpwuid(os.getuid()).pw_dir}/.local/state/handrail"),
    ],
)
def test_the_state_folder_that_is_used_is_the_one_that_is_guarded(monkeypatch, variables, expected):
    for name in ("HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("platformdirs.PlatformDirs", MacOS)
    assert state_folder() == Path(os.fsdecode(relay.state_folder())) == Path(expected)


def test_a_warm_call_imports_only_the_relay_and_a_socket(send):
    """Any Python module more would cost the hook its place under twice a bare interpreter."""

    def imports(result):
        return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    assert by_the_rule(send(DENIED))
    launcher_path().write_text(launcher_path().read_text().replace(" -S ", " -S -X importtime "))
    bare = [sys.executable, "-I", "-S", "-X", "importtime", "-c", "pass"]
    at_start = imports(subprocess.run(bare, capture_output=True, text=True))
    assert imports(finish(send(DENIED))) - at_start == {"relay", "_socket"}
