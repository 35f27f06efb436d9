import os
from pathlib import Path

import pytest
from enforce.inprocess import cli, home, one_opa  # noqa: F401

from handrail.enforce.sandbox.backend import missing_backend
from handrail.enforce.sandbox.plan import plan_sandbox
from handrail.model.request import Context
from handrail.opa.project import Project

TOOLS = Path(__file__).parents[2] / ".tools" / "sandbox" / "node_modules" / ".bin"


@pytest.fixture
def backend(monkeypatch, environment):
    """The real srt, for this process and for the `handrail` fixture."""
    environment["PATH"] = os.pathsep.join([str(TOOLS), os.environ["PATH"]])
    monkeypatch.setenv("PATH", environment["PATH"])
    if missing := missing_backend():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no sandbox: {missing}")


@pytest.fixture
def lay_out(project):
    """Files, folders (`name/`) and links (`name -> target`), from the workspace."""

    def lay_out(rules, *names):
        (project / "policy.handrail").write_text(rules)
        for name, _, target in (each.partition(" -> ") for each in names):
            path = project / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if target:
                path.symlink_to(target)
            elif not name.endswith("/"):
                path.write_text("original")

    return lay_out


@pytest.fixture
def plan_for(opa, home, lay_out):  # noqa: F811
    def plan_for(rules, *names, **context):
        lay_out(rules, *names)
        return plan_sandbox(opa, Project.locate(), Context(**context))

    return plan_for
