import pytest
import yaml
from coverages import measure

from handrail.compiler.bundle import compile_policy
from handrail.language.loader import parse_policy
from handrail.testing.boundaries import rule_title
from handrail.testing.reports import coverage_tally, untested_details
from handrail.testing.runner import Batch, compiled, run
from handrail.testing.suites import load_suites


@pytest.fixture
def batch_of(tmp_path):
    def batch(rules, *cases):
        file = tmp_path / "a.handrail.yaml"
        file.write_text(yaml.safe_dump({"rules": rules, "cases": cases}))
        (batch,) = compiled(load_suites([file]))
        return batch

    return batch


def columns(batch):
    return [
        (coverage.decides, coverage.catches_removal, coverage.catches_flip)
        for coverage in measure(batch)
    ]


@pytest.mark.parametrize(
    ("pinned", "catches_removal"),
    [
        ({}, False),
        ({"source": "workspace"}, True),
        ({"preapproved": True}, True),
        ({"line": 1}, True),
    ],
)
def test_only_what_a_case_compares_can_catch_a_change(batch_of, pinned, catches_removal):
    batch = batch_of("write path ./a/** allow", {"write": "a/b", "expect": "allow", **pinned})
    assert columns(batch) == [(True, catches_removal, True)]


def test_it_agrees_with_running_each_mutant_on_opa(opa, batch_of):
    rules = [
        ("command git push * {}: shared", "ask"),
        ("command git push --force {}: rewrites", "deny"),
        ("command make {}", "allow"),
        ("write path ./a/** {}", "deny"),
        ("write path ./a/b/** {}", "deny"),
        ("read path ./secret {}", "deny"),
        ("action file_delete {}", "allow"),
        ("network a.test {}", "allow"),
        ("opaque {}", "deny"),
    ]
    lines = [text.format(decision) for text, decision in rules]
    batch = batch_of(
        "\n".join(lines),
        {"command": "git push", "expect": "ask", "reason": "shared"},
        {"command": "make all", "expect": "allow"},
        {"write": "a/b/c", "expect": "deny"},
        {"command": "cat $X", "expect": "deny"},
        {"delete": "x", "expect": "allow"},
    )

    def fails(number, line):
        mutant = parse_policy("\n".join([*lines[:number], line, *lines[number + 1 :]]))
        return not all(
            r.passed for r in run(Batch(batch.suites, mutant, compile_policy(mutant)), opa)
        )

    assert not fails(0, lines[0])
    assert [caught for _, *caught in columns(batch)] == [
        [fails(number, ""), fails(number, text.format("deny" if was == "allow" else "allow"))]
        for number, (text, was) in enumerate(rules)
    ]


def test_a_condition_that_can_be_dropped_is_named_with_a_case_for_it(batch_of):
    rules = "command make deny when stage hook unless branch main"
    (covered,) = measure(batch_of(rules, {"command": "make", "expect": "deny"}))
    assert covered.is_exercised
    assert not covered.tested
    assert untested_details(covered)[1:] == [
        "no case fails if `when stage hook` is dropped",
        "no case fails if `unless branch main` is dropped",
        "- {command: make, stage: commit, expect: allow, source: default, preapproved: false}",
    ]
    cases = {"command": "make", "expect": "deny"}, covered.suggestion.case
    (covered,) = measure(batch_of(rules, *cases))
    assert [condition.tested for condition in covered.conditions] == [True, False]
    assert untested_details(covered)[-1] == "in a suite with git: {branch: main}"


def test_each_suggestion_passes_and_tests_its_rule(opa, batch_of):
    rules = """
        write path ./{a,b}/** allow
        command git push --force deny
        action pr_create deny
        command gh pr create * allow
        agent ann {
          action pr_create allow
          read path **/*.key ask
        }
    """
    before = list(measure(batch_of(rules, {"read": "x", "expect": "allow"})))
    assert not any(coverage.tested for coverage in before)
    batch = batch_of(rules, *(coverage.suggestion.case for coverage in before))
    assert all(result.passed for result in run(batch, opa))
    assert coverage_tally(list(measure(batch))) == "7 of 7 rules tested (100%)"


def test_a_rule_that_never_decides_has_no_suggestion(batch_of):
    batch = batch_of("tool t allow\ntool t deny", {"tool": "t", "expect": "deny"})
    assert [(coverage.tested, coverage.suggestion) for coverage in measure(batch)] == [
        (False, None),
        (True, None),
    ]


def test_a_packs_rules_are_not_counted(batch_of):
    batch = batch_of("use secrets\ntool t deny", {"tool": "t", "expect": "deny"})
    assert [rule_title(coverage.rule) for coverage in measure(batch)] == ["tool t deny"]
