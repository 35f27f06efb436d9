"""The embedded engine: where it could differ from a server, its failures, and its cache."""

import os
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from engines import BothEngines

from handrail import Judge, OpaError, Request, compile_policy, open_opa, parse_policy
from handrail.opa import native

BUNDLE = compile_policy(parse_policy("tool a deny\ncommand git push * --force deny"))


def decision(opa, **request):
    return Judge(opa, BUNDLE).decide(Request(**request or {"tool": "a"})).decision


def commands(count):
    return ";".join(f"make t{number}" for number in range(count))


@pytest.mark.parametrize(
    "asked",
    [
        {"command": "git push \ud800 x\ud83d\ude00 \udc00\ud800 --force"},
        {"command": "git push '\x01\x7f\u2028\\\"\n' --force"},
        {"tool": "a\0b"},
        {"command": f"git push {'é' * 100_000} --force"},
        {"command": commands(300)},
        {"command": "curl a.test:1 a.test:65535 http://[::1]:80/"},
        {"command": "find . -exec cat {} +; cat $(find . -name a)"},
    ],
    ids=["surrogates", "escapes", "NUL", "a long word", "many effects", "ports", "found"],
)
def test_odd_text_gets_a_servers_verdict(opa_server, asked):
    assert Judge(BothEngines(opa_server), BUNDLE).decide(Request(**asked)).source != "error"


def test_a_rule_matches_whatever_unicode_the_engine_knows(judge_for):
    capitals = [c for c in map(chr, range(0x2C00, 0x11000)) if unicodedata.category(c) == "Lu"]
    judge = judge_for("".join(f"write path ./x{letter} deny\n" for letter in capitals))
    verdicts = judge.decide_all(Request(write=f"x{letter}") for letter in capitals)
    assert {verdict.decision for verdict in verdicts} == {"deny"}


def test_an_engine_can_use_hundreds_of_regexes(judge_for, monkeypatch):
    for name in ("_LEAST_GARBAGE", "_MOST_GARBAGE"):  # so that no reset empties the cache
        monkeypatch.setattr(f"handrail.opa.wasm.{name}", 1 << 28)
    judge = judge_for("".join(f"write path ./d{n}/*.a{n} deny\n" for n in range(300)))
    asked = [Request(write=f"d{n}/{name}.a{n}") for n in range(300) for name in "xyz"]
    assert {verdict.decision for verdict in judge.decide_all(asked)} == {"deny"}


def test_verdicts_stay_right_across_resets_of_the_heap(monkeypatch):
    monkeypatch.setattr("handrail.opa.wasm._MOST_GARBAGE", 200_000)
    with open_opa() as opa, ThreadPoolExecutor(4) as pool:
        lines = ["git push a --force", "git push a"] * 100
        decisions = pool.map(lambda line: decision(opa, command=line), lines)
        assert list(decisions) == ["deny", "ask"] * 100


@pytest.mark.parametrize(
    ("patches", "complaint"),
    [
        ({"wasm.MEMORY_BYTES": 4 << 20}, "more than its 4 MB of memory"),
        ({"embedded.time_for": lambda *_: -0.25}, "did not answer"),
        ({"embedded._encode": lambda _: b"{"}, "OPA failed: .*unreachable"),
    ],
    ids=["memory", "timeout", "trap"],
)
def test_a_failure_gives_no_verdict_and_the_next_call_recovers(monkeypatch, patches, complaint):
    with open_opa() as opa:
        with monkeypatch.context() as patch, pytest.raises(OpaError, match=complaint):
            for name, value in patches.items():
                patch.setattr(f"handrail.opa.{name}", value)
            decision(opa, command=commands(1000))
        assert decision(opa) == "deny"


def test_a_decision_that_runs_on_is_stopped():
    endless = b"package handrail\ndecision := count([1 | input.a[_]; input.a[_]; input.a[_] == 0])"
    files = {name: text for name, text in BUNDLE.files.items() if not name.endswith(".rego")}
    with open_opa(timeout=0.1) as opa:
        opa.serve(type(BUNDLE)(files | {"handrail/a.rego": endless}, BUNDLE.profile))
        with pytest.raises(OpaError, match="did not answer within"):
            opa.decide({"a": [1] * 10_000})


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """The library's file, in a cache of the test's own, with nothing loaded yet."""
    module = native.native_module(BUNDLE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(native, "_loaded", {})
    monkeypatch.setattr(native, "_compile", lambda _: builds.append(1) or module)
    builds = []
    native.native_module(BUNDLE)
    native._loaded.clear()
    [file] = tmp_path.glob("handrail/engine/*")
    return file, builds


DAMAGE = {
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-1]),
    "empty": lambda file: file.write_bytes(b""),
    "changed": lambda file: file.write_bytes(file.read_bytes().replace(b"opa_eval", b"opa_evil")),
    "open to others": lambda file: file.chmod(0o666),
    "a pipe": lambda file: file.unlink() or os.mkfifo(file),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_never_run_and_is_replaced(cached, damage):
    file, builds = cached
    damage(file)
    for _ in range(2):
        native._loaded.clear()
        assert decision(open_opa()) == "deny"
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_only_costs_time(cached, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cached[0]))
    assert decision(open_opa()) == "deny"


def test_a_warm_start_needs_no_opa_and_no_http_client(cached, project, tmp_path):
    (project / "policy.handrail").write_text("tool a deny")
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "handrail", "probe", "--tool", "a"],
        cwd=project,
        env={"HOME": str(project.parent), "XDG_CACHE_HOME": str(tmp_path), "PATH": str(project)},
        capture_output=True,
        text=True,
    )
    assert result.stdout.startswith("deny")
    assert "Fetching" not in result.stderr and "opa_client" not in result.stderr


def test_a_build_that_is_not_known_to_be_safe_is_left_to_a_server(cached, monkeypatch):
    cached[0].unlink()
    monkeypatch.setattr(native, "_compile", lambda _: None)
    with open_opa() as opa:
        assert decision(opa) == "deny"
    assert not cached[0].exists()
