"""Calls that one gate answers at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller

import pytest

from handrail.effects import turns
from handrail.model.effects import ClassUse
from handrail.model.request import Context, Request
from handrail.opa.cache import CacheKey, PolicyCache
from handrail.opa.project import Project


def test_a_slow_call_holds_up_no_other_and_outlasts_a_reload(home, project):
    policy = project / "policy.handrail"
    policy.write_text("action git_push deny\n")
    key, started, finish = CacheKey(Project(policy, project)), threading.Event(), threading.Event()

    def slow(collector, _):
        started.set()
        assert finish.wait(20)
        collector.add(ClassUse(("git_push",)))

    with PolicyCache() as cache, ThreadPoolExecutor() as pool:
        waiting = pool.submit(cache.consult, key, lambda judge: judge.judge(slow, Context()))
        assert started.wait(20)
        policy.write_text("action git_push allow\n")
        request = Request.parse({"action": "git_push"})
        assert cache.consult(key, lambda judge: judge.decide(request)).decision == "allow"
        cache.close()
        assert cache.entries and not waiting.done()
        finish.set()
        assert waiting.result().decision == "deny"


def test_a_long_call_waits_for_a_new_one(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 0)
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 20)
    order = []

    def long_call():
        with turns.taking_turns():
            turns.give_way()
            order.append("long")

    with ThreadPoolExecutor() as pool, turns.taking_turns():
        pool.submit(long_call)
        time.sleep(0.05)
        order.append("short")
    assert order == ["short", "long"]


@pytest.mark.parametrize(("managed", "kept"), [("", 1), ("1", 3)])
def test_a_policy_makes_room_only_if_it_is_quick_to_load_again(home, monkeypatch, managed, kept):
    monkeypatch.setattr("handrail.opa.cache._KEPT_BYTES", 0)
    monkeypatch.setenv("HANDRAIL_MANAGED", managed)  # such a gate has no disk cache
    with PolicyCache() as cache:
        for name in "abca":
            policy = home / name / "policy.handrail"
            policy.parent.mkdir(exist_ok=True)
            policy.write_text(f"command {name} deny\n")
            ask = methodcaller("decide", Request(command=name))
            assert cache.consult(CacheKey(Project(policy, policy.parent)), ask).decision == "deny"
        assert len(cache.entries) == kept
