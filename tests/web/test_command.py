import signal
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
import requests


def fetch(url):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, timeout=60)


def test_it_opens_a_browser_serves_quietly_and_stops_on_ctrl_c(policy, environment, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.new" && mv "{opened}.new" "{opened}"\n')
    browser.chmod(0o755)
    with subprocess.Popen(
        [sys.executable, "-m", "handrail", "ui"],
        cwd=policy.parent,
        env={**environment, "BROWSER": str(browser)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell's background job would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as ui:
        try:
            url = ui.stdout.readline().strip()
            assert urlsplit(url).hostname == "127.0.0.1"
            deadline = time.monotonic() + 30
            while not opened.exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            response = fetch(opened.read_text().strip())
            ui.send_signal(signal.SIGINT)
            assert (ui.communicate(timeout=30)[0], ui.returncode) == ("", 0)
        finally:
            ui.terminate()
    assert (response.url, "Read-only" in response.text) == (url, True)
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_port_that_is_taken_is_named(cli, policy):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, said = cli("ui", "--no-browser", "--port", port)
    assert code == 2 and f"cannot use port {port}: address already in use" in said


def test_a_missing_policy_is_an_error(cli):
    code, said = cli("ui", "--no-browser", "-p", "nothing.handrail")
    assert code == 2 and "cannot read nothing.handrail" in said


@pytest.mark.parametrize(
    "command",
    [
        "handrail ui --edit",
        "handrail ui --port 8000 --no-browser --edit",
        "handrail ui -p other.handrail --edit &",
        ".venv/bin/handrail ui --edit",
        "python3 -m handrail ui --edit",
        "uv run handrail ui --edit",
    ],
)
def test_starting_it_to_edit_changes_the_guardrails(decide, command):
    verdict = decide("command * allow", command=command)
    assert (verdict.decision, verdict.source) == ("ask", "protected")


def test_starting_it_to_look_does_not(decide):
    assert decide("", command="handrail ui --port 8000").decision == "allow"
