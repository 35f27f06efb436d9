"""diff and check against brute force. HANDRAIL_SEEDS=500 makes a long run."""

from itertools import islice

import pytest
from analysis.small_worlds import (
    ALPHABETS,
    LAYOUTS,
    Statement,
    levels,
    load,
    requests,
    seeds,
    statements,
)
from msgspec.structs import replace

from handrail.analysis import lint as checks
from handrail.analysis.deltas import Permissiveness
from handrail.analysis.diff import compare
from handrail.analysis.lint import dead, lint
from handrail.semantics import Evaluator

DEAD = ("duplicate-rule", "tied-rule", "under-lock", "under-write", "under-action")
DEAD += ("overridden", "impossible-condition")
DIRECTIONS = ("widened", "tightened")


def direction(before, after):
    return None if before == after else "widened" if after > before else "tightened"


def moves(old, new, asked, opa=None):
    """Each of the requests that the policies judge differently, with its direction."""
    directions = map(direction, levels(old, asked, opa), levels(new, asked, opa))
    return {request: way for request, way in zip(asked, directions, strict=True) if way}


def assert_diff_is_right(name, before, after, opa, *, oracle=None, compare=compare):
    old, new = load(before), load(after)
    difference = compare(old, new, opa, LAYOUTS)
    # Conditions may come out in ways that no example can be made for.
    assert ALPHABETS[name].conditions or not (difference.undecided or difference.masked)

    asked = requests(name, {statement.scope for statement in set(before) ^ set(after)})
    moved = moves(old, new, asked, oracle)
    for way in DIRECTIONS:
        changes = getattr(difference, way)
        is_flagged = difference.undecided or (way == "tightened" and difference.masked)
        assert changes or is_flagged or way not in moved.values(), f"{way} is missed"
        for example in (change.example for change in changes):
            request, environment = example.request, example.environment(LAYOUTS[0])
            was, now = (Evaluator(policy, environment).decide(request) for policy in (old, new))
            if not (was.borderline or now.borderline or example.own_tool):
                assert direction(Permissiveness.of(was), Permissiveness.of(now)) == way, (
                    f"{request} is not {way}"
                )

    # Both directions may be reported and an edit still be missed.
    for edit in difference.unchanged:
        added = edit.change == "added"
        side, other = (after, before) if added else (before, after)
        idle = [s for s in side if s not in other and s.text == edit.rule.text]
        if len(idle) == 1:
            without = load([statement for statement in side if statement not in idle])
            assert not moves(without, load(side), list(moved)), f"{idle} is not idle"


def assert_dead_rules_can_be_deleted(name, policies, wanted):
    def dead_rules():
        for written in policies:
            for finding in lint(load(written), LAYOUTS):
                if finding.code in DEAD and "of the class" not in finding.message:
                    yield written, finding.line // 3

    found = list(islice(dead_rules(), wanted))
    assert len(found) == wanted, "too few dead rules were found"
    for written, at in found:
        old, new = load(written), load(written[:at] + written[at + 1 :])
        assert not moves(old, new, requests(name, {written[at].scope})), f"{written[at]} decides"


@pytest.mark.parametrize("name", ALPHABETS)
def test_diff_reports_a_change_exactly_when_some_verdict_differs(name, opa):
    for seed in seeds(3)[1:] if ALPHABETS[name].conditions else seeds(5):
        oracle = opa if seed % 5 == 0 else None
        assert_diff_is_right(name, *statements(name, seed), opa, oracle=oracle)


@pytest.mark.parametrize("name", ALPHABETS)
def test_a_dead_rule_can_be_deleted(name, monkeypatch):
    # This check reads packs from disk, where the made-up ones no longer are.
    others = tuple(check for check in checks._CHECKS if check is not checks.loosened_by_imports)
    monkeypatch.setattr(checks, "_CHECKS", others)
    wanted = len(seeds(2))
    policies = (statements(name, seed)[0] for seed in range(100 * wanted))
    assert_dead_rules_can_be_deleted(name, policies, wanted)


def test_a_lint_that_finds_nothing_is_caught(monkeypatch):
    written = [Statement("", "network a.example ask"), Statement("", "network a.example deny")]
    assert_dead_rules_can_be_deleted("hosts", [written], 1)
    monkeypatch.setattr(checks, "_CHECKS", ())
    with pytest.raises(AssertionError, match="too few"):
        assert_dead_rules_can_be_deleted("hosts", [written], 1)


def test_a_lint_that_proves_nothing_is_caught(monkeypatch):
    written = [
        Statement("", "write path ./** deny"),
        Statement("", "delete path ./a/** allow"),
        Statement("agent a", "write path ./a/** allow"),
    ]
    monkeypatch.setattr(dead, "_where_it_shows", lambda *_: iter(()))
    with pytest.raises(AssertionError, match="decides"):
        assert_dead_rules_can_be_deleted("deletes", [written], 1)


def swapped(found):
    return replace(found, widened=found.tightened, tightened=found.widened)


def one_missed(found):
    return replace(found, widened=found.widened[1:], unchanged=list(found.widened[0].edits))


@pytest.mark.parametrize(
    ("fault", "complaint"), [(swapped, "not widened"), (one_missed, "not idle")]
)
def test_a_diff_that_reports_both_directions_wrongly_is_caught(opa, fault, complaint):
    lines = ["network a.example allow", "network *.a.example allow", "network 10.0.0.0/30 deny"]
    after = [Statement("", line) for line in lines]
    assert_diff_is_right("hosts", [], after, opa)
    with pytest.raises(AssertionError, match=complaint):
        assert_diff_is_right("hosts", [], after, opa, compare=lambda *given: fault(compare(*given)))
