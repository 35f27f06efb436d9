"""The pytest plugin, in a project of its own."""

import subprocess
import sys

import pytest

SUITE = """\
cases:
  - {write: app/a, expect: allow}
  - {write: app/a, expect: allow}
  - {network: "[::1]", expect: allow}
  - {name: pushes, command: git push, expect: deny}
"""
FIXTURE_TESTS = """
def test_nearest_policy(handrail_decide):
    assert handrail_decide(write="app/a/b", links={"app/a": "/etc"}).reason == "outside workspace"

def test_rewritten_policy(handrail_decide, tmp_path):
    for decision in ("ask", "deny"):
        (tmp_path / "p.handrail").write_text(f"tool t {decision}")
        assert handrail_decide(policy=tmp_path / "p.handrail", tool="t").decision == decision

def test_inline_rules(handrail_decide):
    assert handrail_decide(rules="tool t deny", tool="t").decision == "deny"
"""


@pytest.fixture
def run_pytest(project, environment):
    def run(*arguments, **variables):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "handrail.testing.plugin"]
        command.append(f"--basetemp={project.parent}/tmp")  # or it clears out earlier runs' files
        alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **variables}
        return subprocess.run(
            [*command, *arguments],
            cwd=project,
            env=environment | alone,
            text=True,
            capture_output=True,
        ).stdout

    return run


def test_each_case_is_a_test_and_one_opa_serves_all(run_pytest, write, opa_binary, project):
    write("a.handrail.yaml", SUITE)
    write("bad.handrail.yaml", "cases: [{write: a, expect: alow}]")
    write("broken.handrail.yaml", "rules: action nope deny\ncases: [{write: a, expect: allow}]")
    write("tests/test_it.py", FIXTURE_TESTS)
    counter = write("opa", f'#!/bin/sh\necho "$1" >> "$0.log"\nexec "{opa_binary}" "$@"\n')
    counter.chmod(0o755)

    beside_another_plugin = ("-p", "pytest_lsp", "--continue-on-collection-errors")
    output = run_pytest(*beside_another_plugin, HANDRAIL_OPA=str(counter))
    assert "2 failed, 6 passed, 1 error" in output
    assert "FAILED a.handrail.yaml::pushes" in output
    assert "expected deny, got ask\ndecided by policy.handrail:3" in output
    assert "bad.handrail.yaml:1: `expect` cannot be `alow`" in output
    assert "no class is called `nope`" in output
    assert "Traceback" not in output
    assert (project / "opa.log").read_text().split().count("run") == 1


def test_it_works_under_xdist(run_pytest, write):
    write("a.handrail.yaml", SUITE)
    assert "1 failed, 3 passed" in run_pytest("-p", "xdist.plugin", "-n", "2")


def test_with_no_suite_nothing_more_is_imported(run_pytest, write):
    write(
        "test_it.py",
        "import sys\n"
        "def test_it():\n"
        "    print(sorted(m for m in sys.modules if m.startswith(('handrail', 'lark', 'yaml'))))\n",
    )
    assert "['handrail', 'handrail.testing', 'handrail.testing.plugin']" in run_pytest("-s")
