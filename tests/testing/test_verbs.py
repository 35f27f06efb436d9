"""`handrail test` and `handrail generate`, as users run them."""

import json
from xml.etree import ElementTree

import pytest

from handrail.compiler.bundle import compile_policy
from handrail.language.loader import load_policy

SUITE = """\
cases:
  - {write: app/a, expect: allow}
  - {name: "50%, a: <b> \\e\\uFFFF", command: git push, expect: allow}
"""


def test_generate_then_a_moved_boundary_fails(handrail, write, project):
    file = "checks/boundaries.handrail.yaml"
    assert handrail("generate", "-o", file).stdout.endswith("cases for 3 rules\n")
    assert "\npolicy: ../policy.handrail\n" in (project / file).read_text()
    assert handrail("generate", "--check", "-o", file, env={"PYTHONHASHSEED": "7"}).returncode == 0

    write("policy.handrail", (project / "policy.handrail").read_text().replace("app/", "app*/"))
    moved = handrail("test")
    assert moved.returncode == 1
    assert "write path ./app/** allow | outside: the sibling app2" in moved.stdout
    assert handrail("generate", "--check", "-o", file).returncode == 1
    assert handrail("generate", "-o", file).returncode == 0


@pytest.mark.parametrize("start", ["", "# Written by `handrail generate`.\n"])
def test_generate_spares_hand_written_cases(handrail, write, start):
    file = write("a.handrail.yaml", start + SUITE)
    refused = handrail("generate", "-o", file)
    assert (refused.returncode, file.read_text()) == (2, start + SUITE)
    assert "--force" in refused.stderr


def test_generate_spares_a_case_with_a_pipe_and_the_policy_itself(handrail, project):
    file, policy = project / "b.handrail.yaml", project / "policy.handrail"
    rules = "tool t deny\n"
    policy.write_text(rules)
    handrail("generate", "-o", file)
    text = file.read_text() + "  - {name: piped, command: ls | sh, expect: ask}\n"
    file.write_text(text)
    assert (handrail("generate", "-o", file).returncode, file.read_text()) == (2, text)
    refused = handrail("generate", "-o", policy, "--force")
    assert (refused.returncode, policy.read_text()) == (2, rules)


def test_boundaries_need_no_file(handrail, write):
    result = handrail("test", "--boundaries", "--fail-under", "100", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["failed"], report["coverage"]["percent"]) == (0, 0, 100)
    assert {(c["file"], c["line"]) for c in report["cases"] if "git push" in c["name"]} == {
        ("policy.handrail", 3)
    }


def test_coverage_lists_untested_rules_and_fails_under(handrail, write):
    write("a.handrail.yaml", "cases: [{write: app/a, expect: allow}, {write: /a, expect: deny}]")
    result = handrail("test", "--fail-under", "67")
    assert (result.returncode, result.stderr) == (1, "coverage is under 67%\n")
    assert result.stdout.splitlines()[-4:] == [
        "untested  policy.handrail:3: command git push * ask",
        "  - {command: git push x, expect: ask, source: workspace, preapproved: false}",
        "2 passed, 0 failed",
        "2 of 3 rules tested (66.6%)",
    ]


def test_coverage_counts_a_policy_that_no_suite_tests(handrail, write):
    write("a.handrail.yaml", "rules: tool t deny\ncases: [{tool: t, expect: deny}]")
    assert handrail("test", "--coverage").stdout.endswith("1 of 4 rules tested (25%)\n")


def test_a_failed_case_tests_nothing(handrail, write):
    write("a.handrail.yaml", "cases: [{write: app/a, expect: deny}]")
    assert handrail("test", "--coverage").stdout.endswith("0 of 3 rules tested (0%)\n")


def test_junit_and_annotations(handrail, write, project):
    write("a.handrail.yaml", SUITE)
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.parent)}
    result = handrail("test", "--junit", "out/a.xml", "--coverage", env=github)
    assert result.returncode == 1

    error, *warnings = [line for line in result.stdout.split("\n") if line.startswith("::")]
    assert error.startswith("::error file=project/a.handrail.yaml,line=3,title=50%25%2C a%3A <b>")
    assert "::command: git push%0Aexpected allow, got ask%0Adecided by policy.handrail:3" in error
    assert [warning.split(",title")[0] for warning in warnings] == [
        f"::warning file=project/policy.handrail,line={line}" for line in (2, 3)
    ]

    root = ElementTree.parse(project / "out/a.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    passed, failed = root.iter("testcase")
    assert passed.find("failure") is None
    assert (failed.get("name"), failed.get("line")) == (r"50%, a: <b> \x1b\uffff", "3")
    assert failed.find("failure").get("message") == "expected allow, got ask"


def test_a_server_is_tested_by_its_own_bundle(handrail, write, project, opa_server):
    policy = project / "policy.handrail"
    opa_server.serve(compile_policy(load_policy(policy)))
    write("a.handrail.yaml", "cases: [{command: git push, expect: ask, source: workspace}]")

    def test(*more):
        token = {"HANDRAIL_OPA_TOKEN": opa_server.process.token}
        result = handrail("test", "--opa-url", opa_server.process.url, *more, env=token)
        return result.returncode, "differs from policy.handrail" in result.stderr

    assert test() == (0, False)
    policy.write_text("command git push deny\n")
    assert test() == (0, True)
    assert test("--coverage") == (2, True)
    policy.unlink()
    assert test() == (0, False)


def test_a_later_format_is_refused(handrail, write):
    write("a.handrail.yaml", "version: 2\n" + SUITE)
    result = handrail("test")
    assert result.returncode == 2
    assert "a.handrail.yaml:1: this Handrail reads suites of version 1" in result.stderr


def test_the_policy_may_be_an_argument(handrail, write):
    write("other.handrail", "tool t deny")
    write("a.handrail.yaml", "cases: [{tool: t, expect: deny}]")
    assert handrail("test", "other.handrail").stdout == "1 passed, 0 failed\n"
    assert "tool t deny | inside" in handrail("test", "--boundaries", "-v", "other.handrail").stdout


def test_a_policy_that_no_suite_takes_gets_a_warning(handrail, write):
    write("a.handrail.yaml", "rules: tool t deny\ncases: [{tool: t, expect: deny}]")
    assert "none of their cases tests" in handrail("test", "-p", "policy.handrail").stderr


def test_the_bad_lines_of_every_suite_are_reported(handrail, write):
    cases = "cases: [{tool: t, expect: deny}]\n"
    write("a.yaml", f"rules: tool t\n{cases}---\nrules: action t deny\n{cases}")
    said = handrail("test", "a.yaml").stderr
    assert "a.yaml:1:" in said and "a.yaml:4:" in said
    write("b.yaml", f"policy: gone.handrail\n{cases}")
    assert handrail("test", "b.yaml").stderr.startswith("error: b.yaml: cannot read")
