# ruff: noqa: E501  (a case reads best on one line)
import pytest
from analysis.test_diff import LAYOUTS, policy

from handrail.analysis import conditions
from handrail.analysis.diff import compare
from handrail.analysis.diff.reports import as_text
from handrail.analysis.lint import lint

MAIN = {"git": {"branch": "main"}}
MODIFIED = {"git": {"branch": "main", "committed": ["x"], "modified": ["x"]}}

# A policy, a looser one, an example and what it needs.
LOOSENED = [
    ("command git commit deny when branch main", "", {"command": "git commit"}, MAIN),
    ("command p deny", "command p deny unless branch main", {"command": "p"}, MAIN),
    ("command p deny", "command p deny when branch a; command p deny unless branch a", {"command": 'cd "$X" && p'}, {}),
    ("action git_push deny when branch {a,main}", "action git_push deny when branch a", {"action": "git_push"}, MAIN),
    ("write path ./x deny when committed", "write path ./x deny when clean", {"write": "./x"}, MODIFIED),
    ("command rm * allow; delete path ./** ask when committed", "command rm * allow; delete path ./** ask when clean", {"command": "rm ./x"}, MODIFIED),
    ("command uv run deny unless option --frozen", "command uv run deny unless option --{frozen,locked}", {"command": "uv run --locked"}, {}),
    ("command p deny", "command p deny unless matches uv run *", {"command": "uv run p"}, {}),
    ("command p deny unless matches uv run *", "command p deny unless matches {uv,poetry} run *", {"command": "poetry run p"}, {}),
    ("command p deny when matches bundle *", "", {"command": "bundle exec p"}, {}),
    ("command p deny when matches uv run * when matches npx *", "", {"command": "npx uv run p"}, {}),
    ("command uv tree deny", "command uv tree deny unless matches uv run *", {"command": "uv run uv tree"}, {}),
    ("command p deny unless cwd ./a", "command p deny unless cwd ./{a,b}", {"command": "p", "cwd": "b"}, {}),
    ("write path ./** deny unless matches ./a", "write path ./** deny unless matches ./{a,b}", {"write": "./b/x"}, {}),
    ("write path ./ab deny unless matches ./a*", "", {"write": "./ab/x"}, {}),
    ("tool mcp__s__t deny unless arg o a", "tool mcp__s__t deny unless arg o {a,b}", {"tool": "mcp__s__t", "args": {"o": "b"}}, {}),
    ("network a.test ask when used git_push", "", {"network": "a.test", "session": {"used": ["git_push"]}}, {}),
    ("command p allow when mode chat", "command p allow when mode {chat,review}", {"command": "p", "mode": "review"}, {}),
    ("write path ./x deny", "write path ./x deny when stage hook", {"write": "./x", "stage": "commit"}, {}),
    ("", "opaque allow when matches tmux send-keys a", {"command": "tmux send-keys a"}, {}),
    ("declare mcp__s__t write=to read=b", "declare mcp__s__t read=b", {"tool": "mcp__s__t", "args": {"to": "policy.handrail"}}, {}),
]  # fmt: skip


@pytest.mark.parametrize(("strict", "loose", "example", "given"), LOOSENED)
def test_diff_shows_a_change_both_ways(opa, strict, loose, example, given):
    there = compare(policy(strict), policy(loose), opa, LAYOUTS).to_json()
    back = compare(policy(loose), policy(strict), opa, LAYOUTS).to_json()
    assert (there["result"], back["result"]) == ("widened", "tightened")
    for change in (there["widened"][0], back["tightened"][0]):
        request = change["request"]
        if "write" in request:  # samples spell a path with and without `./`
            request["write"] = "./" + request["write"].removeprefix("./")
        assert (request, change["given"]) == (example, given)
    assert not there["unchanged"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("command p deny when branch {a,b}", "command p deny when branch a; command p deny when branch b"),
        ("command p deny when branch a when mode chat", "command p deny when mode chat when branch a"),
        ("command p allow when mode chat", "command p allow unless mode {plan,review,orchestrate}"),
        ("write path ./a deny when exists", "write path ./a deny when exists; write path ./a deny when clean"),
        ("write path ./a deny when matches ./b", ""),
    ],
)  # fmt: skip
def test_the_same_conditions_in_other_words_are_no_change(opa, old, new):
    assert compare(policy(old), policy(new), opa, LAYOUTS).result == "unchanged"


def test_removing_an_allow_widens_where_it_hid_one_that_names_a_class(opa):
    kept = "declare *get git_commit; tool mcp__a__get allow"
    old, new = policy(f"{kept}; agent a {{ tool mcp__a__* allow }}"), policy(kept)
    (change,) = compare(old, new, opa, LAYOUTS).widened
    assert change.example.request.to_json() == {"tool": "mcp__a__get", "agent": "a", "mode": "plan"}


def test_the_report_names_the_facts(opa):
    old, new = (
        policy("write path ./x deny when committed"),
        policy("write path ./x deny when clean"),
    )
    assert "given   the file x, committed and modified" in as_text(compare(old, new, opa, LAYOUTS))


def test_a_first_role_ends_the_guessing_about_other_arguments(opa):
    old, new = policy("declare mcp__s__t git_commit"), policy("declare mcp__s__t git_commit sql=q")
    assert compare(old, new, opa, LAYOUTS).widened[0].example.request.args == {"path": "policy.handrail"}  # fmt: skip


def test_a_class_that_later_actions_depend_on_may_widen(opa):
    rule = "network * ask when used secret_access"
    old, new = (policy(f"{rule}; declare t git_commit {more}") for more in ("secret_access", ""))
    assert compare(old, new, opa, LAYOUTS).may_widen


def test_too_many_combinations_are_undecided(opa, monkeypatch):
    monkeypatch.setattr(conditions, "MAX_CIRCUMSTANCES", 1)
    old = policy("command p deny when branch a")
    assert compare(old, policy(""), opa, LAYOUTS).result == "undecided"


# A policy, and the code and the underlined text of each finding.
FINDINGS = [
    ("write path ./a deny when matches ./b", [("impossible-condition", "when matches ./b")]),
    ("write path ./a/b deny unless matches ./a/**", [("impossible-condition", "unless matches ./a/**")]),
    ("command git push deny when matches git pull *", [("impossible-condition", "when matches git pull *")]),
    ("network a.test deny when matches *.example", [("impossible-condition", "when matches *.example")]),
    ("command rm -f deny unless option --force", [("impossible-condition", "unless option --force")]),
    ("command make test allow when option -j", [("impossible-condition", "when option -j")]),
    ("command p deny when stage commit", [("impossible-condition", "when stage commit")]),
    ("command p deny when branch main:why", [("impossible-condition", "when branch main:why")]),
    ("command p deny when branch {a,b} unless branch a unless branch b", [("impossible-condition", "unless branch b")]),
    ("write path ./a deny when clean when exists", [("idle-condition", "when exists")]),
    ("write path ./a/b deny when matches ./a/**", [("idle-condition", "when matches ./a/**")]),
    ("command p deny; command p deny when branch a", [("idle-condition", "p")]),
    ("command p deny when branch a; command p deny when branch a", [("duplicate-rule", "p")]),
    ("command p * allow when mode chat; command p deny when mode chat", [("tied-rule", "p *")]),
    ("network a.test allow when branch {a,b}; network a.test deny when branch a; network a.test deny when branch b", [("overridden", "a.test")]),
    ("command p deny when matches ls *", [("impossible-condition", "when matches ls *")]),
    ("command p * allow when matches uv run *", [("impossible-condition", "when matches uv run *")]),
    ("command p deny unless matches uv run *", []),
    ("command p deny when matches {mise,direnv} *", []),
    ("command p * allow; command p deny when branch a", []),
    ("command p deny; command p * allow when branch a", []),
    ("command p deny when branch a; command p deny when branch b", []),
    ("write path ./{a,b} deny when matches ./{a,b/c}", []),
    ("action git_push deny when branch main; command git push * allow when mode chat", []),
    ("write path ./b deny when committed; delete path ./b/c allow", []),
    ("delete path ./** ask when committed; command rm -rf build allow", []),
    ("delete path ./** ask; delete path ./** allow when ignored; command rm -rf build allow", []),
    ("command * allow when matches ls *", []),
    ("delete path ./** ask; delete path ./** allow when created", []),
    ("opaque ask; opaque allow when matches tmux *", []),
    ("command * allow when matches bash *", [("whole-shell", "*")]),
    ("command bash * allow when branch a", [("whole-shell", "bash *")]),
    ("command * ask when used secret_access", []),
    ("command * ask when mode chat", [("asks-everything", "*")]),
    ("read path **/.env deny when mode plan; agent a { read path ./d allow }", [("lifts-deny", "./d")]),
    ("read path **/.env deny when exists; agent a { read path ./d allow unless exists }", []),
    ("write path ./** deny when committed; write path **/*.md allow", [("not-narrower", "**/*.md")]),
    ("write path ./** deny when committed; write path **/*.md allow unless committed", []),
    ("command git commit * allow", [("lifts-mode", "git commit *")]),
    ("action git_push allow when branch a", [("lifts-mode", "git_push")]),
    ("command git commit * allow when mode chat; command make test allow; command rm * allow", []),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), FINDINGS)
def test_check(text, expected):
    found = [(finding.code, finding.span.text) for finding in lint(policy(text), LAYOUTS)]
    assert [finding for finding in found if finding[0] != "no-reason"] == expected
