import json
import os
import subprocess
import time

import pytest
from enforce.hooks import read_answer
from typer.testing import CliRunner

from handrail.cli import app
from handrail.enforce.answers import respond
from handrail.enforce.control import stop_gates
from handrail.enforce.judges import Judges
from handrail.model.errors import HandrailError
from handrail.opa.servers import LocalOpa, RemoteOpa


@pytest.fixture
def home(project, environment, monkeypatch):
    """This process, moved into the scratch home and its project."""
    for name in set(os.environ) - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(project)
    yield project.parent
    stop_gates()


@pytest.fixture
def one_opa(opa, monkeypatch):
    """Whatever would start an OPA in this process gets the run's own, which saves the start."""

    class Shared(LocalOpa):
        def serve(self, bundle):
            profile = opa.serve(bundle)
            self.client = opa.client
            return profile

    def open_opa(url=None, **options):
        return RemoteOpa(url, **options) if url else Shared()

    for module in ("enforce.judges", "enforce.stop", "enforce.doctor", "cli.verbs.guard"):
        monkeypatch.setattr(f"handrail.{module}.open_opa", open_opa)


@pytest.fixture
def cli(home, one_opa):
    """The command line, in this process."""

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(app, [*map(str, arguments)], input=stdin)
        if isinstance(error := result.exception, HandrailError):
            return error.exit_code, str(error)
        assert error is None or isinstance(error, SystemExit), repr(error)
        return result.exit_code, result.output

    return run


@pytest.fixture
def hook(home, one_opa, project):
    """What a gate would answer, without the relay and its socket."""
    judges = Judges()

    def ask(client, payload, *options, **variables):
        content = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        environment = {**os.environb, **{k.encode(): v.encode() for k, v in variables.items()}}
        call = [client, *options], str(project), environment, content, time.monotonic() + 60
        return read_answer(client, respond(call, judges))

    return ask


@pytest.fixture
def git(home, project):
    def run(*arguments, check=True, cwd=project):
        identity = ("-c", "user.name=Dev", "-c", "user.email=dev@example.com")
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=cwd, check=check, capture_output=True, text=True)

    run("init", "--initial-branch=main")
    return run
