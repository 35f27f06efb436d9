import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

RULES = """\
# The team's rules
write path ./app/** allow
command git push * ask: external state change
network * deny: domain not approved
action package_install ask: new dependencies get a look  # agreed in May
locked action pr_publish ask

agent reviewer {
  write path ** deny: reviewers only read
  action git_commit deny
}

space release {
  autonomy deployer act_freely
}
"""


@pytest.fixture
def policy(project):
    path = project / "policy.handrail"
    path.write_text(RULES)
    return path


@pytest.fixture
def start_ui(policy, environment):
    """Runs `handrail ui`, and gives its process, with the address that it printed as `url`."""
    with ExitStack() as stack:

        def start(*arguments, env=None):
            process = subprocess.Popen(
                [sys.executable, "-m", "handrail", "ui", *arguments],
                cwd=policy.parent,
                env={**environment, **(env or {})},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                # A shell's background job would pass on that it ignores Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            process.url = process.stdout.readline().strip()
            assert process.url, process.stderr.read()
            return process

        yield start


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium")
    if not executable:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("there is no chromium on PATH; .ci/install-browser installs it")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=executable,
            args=[*offline, "--disable-quic", "--disable-gpu", "--no-proxy-server"],
        )
