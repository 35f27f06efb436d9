# ruff: noqa: E501  (a case reads best on one line)
import pytest

from handrail.analysis import regions
from handrail.analysis.diff import compare
from handrail.analysis.diff.reports import as_text
from handrail.analysis.layouts import IN_HOME, OUT_OF_HOME
from handrail.language.loader import load_policy, parse_policy
from handrail.model.roots import Roots
from handrail.opa.servers import LocalOpa

LAYOUTS = [IN_HOME, OUT_OF_HOME]


def policy(text):
    return parse_policy(text.replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}"))


@pytest.fixture
def diff(opa):
    return lambda old, new, layouts=LAYOUTS: compare(policy(old), policy(new), opa, layouts)


def examples(changes):
    return [change.example.request.to_json() for change in changes]


SAME = {
    "reordered": ("command a deny; command b allow", "command b allow; command a deny"),
    "reformatted": ("write path ./a/** deny: x", "WRITE  path a/  deny: y -> z # note"),
    "merged with braces": ("command p a allow; command p b allow", "command p {a,b} allow"),
    "inside a wildcard": ("command p a allow; command p * allow", "command p * allow"),
    "a generous tail": ("command git push deny", "command git push * deny"),
    "another spelling": ("command git push -f deny", "command git push --force deny"),
    "moved options": ("command rm -r -f ask", "command rm -fr ask"),
    "a narrower deny beside an exception": (
        "command git * deny; command git status * allow; command git push -f deny",
        "command git * deny; command git status * allow",
    ),
    "inside a runner's rule": (
        "command uv run pytest * allow; command uv run pytest -x allow",
        "command uv run pytest * allow",
    ),
    "two halves of a range": ("network 10.0.0.0/9 deny; network 10.128.0.0/9 deny", "network 10.0.0.0/8 deny"),
    "two halves of everywhere": ("read path {.,..}/** ask", "read path ** ask"),
    "levels of a tree": ("write path ./a/* deny", "write path ./a/*/** deny"),
    "outside already": ("write path ../** deny; write path /etc/** deny", "write path ../** deny"),
    "a host under a domain": ("network {*,a}.example.com allow", "network *.example.com allow"),
    "split declarations": ("declare t git_push git_commit", "declare t git_push; declare t git_commit"),
    "a dead allow": ("action git_push deny", "action git_push deny; command git push origin main allow"),
    "under a lock": ("locked network * deny", "locked network * deny; agent a { network b.test allow }"),
    "the default dial": ("", "space s { autonomy a act_with_approval }"),
    "the default for opaque": ("", "opaque ask"),
    "an empty block": ("", "agent a { # nothing }"),
    "a lock that nothing would lift": ("command a deny", "locked command a deny"),
}  # fmt: skip


@pytest.mark.parametrize(("old", "new"), SAME.values(), ids=SAME)
def test_no_change_needs_no_opa(old, new):
    with LocalOpa() as opa:
        for pair in ((old, new), (new, old)):
            assert compare(*map(policy, pair), opa, LAYOUTS).result == "unchanged"
        assert opa.process is None


# What both policies say, what only the tighter says, what only the looser says, and an example.
WIDER = {
    "newly pre-approved": ("", "", "write path ./a/** allow", {"write": "./a/x"}),
    "only in a read-only mode": (
        "", "", "action package_install ask", {"action": "package_install", "mode": "plan"},
    ),
    "an agent lifts a deny": (
        "read path **/.env deny", "", "agent a { read path ./docs/** allow }",
        {"read": "./docs/.env", "agent": "a"},
    ),
    "a redundant deny that beat an exception": (
        "write path ./** deny; write path ./a/** allow", "write path ./**/*.key deny", "",
        {"write": "./a/x.key"},
    ),
    "a moved flag": (
        "command git * deny; command git push origin * allow", "command git push --force deny", "",
        {"command": "git push origin --force"},
    ),
    "a lock that a space was under": (
        "space s { network * allow }", "locked network a.test deny", "network a.test deny",
        {"network": "a.test", "space": "s"},
    ),
    "a lock that the dial was under": (
        "space s { autonomy a act_freely }", "locked command p ask", "command p ask",
        {"command": "p", "agent": "a", "space": "s"},
    ),
    "a program's path, which a namesake lacks": (
        "command * ~/* ask", "locked command ~/db/make * ask", "", {"command": "make"},
    ),
    "a script that runs without its interpreter": (
        "command python * deny", "command python a.py deny", "", {"command": "./a.py"},
    ),
    "one port": ("network * deny", "network a.test:81 allow", "network a.test allow", {"network": "a.test"}),
    "a gap between ranges": (
        "", "network 10.0.0.0/24 deny", "network 10.0.0.{0/25,192/26} deny", {"network": "10.0.0.128"},
    ),
    "IPv6": ("", "network fd00::/8 deny", "", {"network": "[fd00::]"}),
    "a depth": ("", "write path ./a/**/b deny", "write path ./a/{,*/}b deny", {"write": "./a/x/x/b"}),
    "the workspace lies in home": ("read path ../** deny", "read path ~/** deny", "", {"read": "./x"}),
    "a class is named": (
        "command git * allow", "", "command git push * allow", {"command": "git push"},
    ),
    "a class's rule goes, and a rule that names it is heard": (
        "agent a { command git push * allow }", "locked action git_push ask", "action git_push ask",
        {"command": "git push", "agent": "a"},
    ),
    "behind a class that a command names": (
        "command rm * allow", "delete path ./docs/** ask", "", {"command": "rm ./docs/x"},
    ),
    "a credential's harmless twin": (
        "action secret_access deny; read path **/.env.*/* deny", "read path **/.env.* deny", "", {"read": "./.env.example"},
    ),
    "a wrapper": (
        "command * deny", "command timeout * deny", "", {"command": "timeout 1 true"},
    ),
    "under a runner": (
        "command * ask; command uv run pytest * allow", "command pytest * ask", "",
        {"command": "uv run pytest"},
    ),
    "a declaration loses a class": ("", "declare mcp__s__a git_push", "declare mcp__s__a none", {"tool": "mcp__s__a"}),
    "an agent's own tool": ("tool * deny", "tool WebSearch deny", "", {"tool": "WebSearch"}),
    "an unknown path behind a catch-all": (
        "read path ./a deny", "agent a { read path {.,..}/** allow }", "agent a { read path ** allow }",
        {"command": 'true < "$FILE"', "agent": "a"},
    ),
    "opaque": ("", "opaque deny", "", {"command": 'eval "$CODE"'}),
    "a port inside a wildcard": (
        "network * allow", "network a.test:81 ask", "", {"network": "a.test:81"},
    ),
    "the dial, with no class left to ask": (
        "action {file_delete,git_push,pr_create,pr_publish,tracker_write} deny; tool mcp__s__t ask",
        "", "space s { autonomy a act_freely }", {"tool": "mcp__s__t", "agent": "a", "space": "s"},
    ),
    "in a folder where the command's effect is free": (
        "delete path /tmp/** allow", "command rm a.log ask", "", {"command": "rm a.log x", "cwd": "/tmp"},
    ),
    "for an agent to whom the command's effect is free": (
        "network * deny; agent a { network a.test allow }", "", "command curl https://a.test allow",
        {"command": "curl https://a.test", "agent": "a"},
    ),
    "an unknown option is spelled": (
        "command git status * allow", "", "command git status --novel allow", {"command": "git status --novel"},
    ),
    "a deny that a pack's exception was under": (
        "use secrets", "read path **/.env.example deny", "", {"read": "./.env.example"},
    ),
    "a rule spells the filler": ("", "command p f/x* allow", "command p f/* allow", {"command": "p f/q9"}),
    "a wrapper with no options": ("", "", "command time * allow", {"command": "time true"}),
    "in an ignored folder": ("", "locked write path **/*.db deny", "write path **/*.db deny", {"delete": "./x"}),
}  # fmt: skip


@pytest.mark.parametrize(("both", "tight", "loose", "example"), WIDER.values(), ids=WIDER)
def test_a_widening_is_found_and_its_reverse_tightens(diff, both, tight, loose, example):
    forward = diff(f"{both}; {tight}", f"{both}; {loose}")
    assert example in examples(forward.widened)
    assert not forward.undecided
    assert diff(f"{both}; {loose}", f"{both}; {tight}").tightened


def test_each_change_names_its_own_rule_and_the_rest_are_unchanged(diff):
    difference = diff(
        "tool mcp__* deny; tool mcp__s__a deny; network a.test deny", "tool mcp__* deny"
    )
    [change] = difference.widened
    assert [(edit.change, edit.rule.line) for edit in change.edits] == [("removed", 3)]
    assert (change.before.decision, change.after.decision) == ("deny", "allow")
    assert [edit.rule.text for edit in difference.unchanged] == ["tool mcp__s__a deny"]


def test_a_change_that_shows_only_in_another_layout_says_so(diff):
    here = Roots("/srv/app", "/root")
    both = "read path ../** deny"
    [change] = diff(f"{both}; read path ~/** deny", both, [here, IN_HOME]).widened
    assert change.given(here) == {"workspace": "/home/dev/project", "home": "/home/dev"}


def test_a_change_with_no_example_is_undecided(diff):
    both = "network * deny"
    difference = diff(both, f"{both}; command curl https://a.test allow")
    assert difference.result == "undecided"
    assert difference.may_widen
    assert difference.undecided[0].tried.verdict.rule.text == both


def test_a_deny_that_another_effect_hides_is_masked_and_its_removal_is_undecided(diff):
    both = "read path **/.env deny"
    added = diff(both, f"{both}; command cat .env deny")
    assert (added.result, added.may_widen, added.unchanged) == ("masked", False, [])
    assert "deny either way, from policy.handrail:1" in as_text(added)
    assert added.to_json()["masked"][0]["tried"]["verdict"]["rule"]["text"] == both
    assert diff(f"{both}; command cat .env deny", both).result == "undecided"


def test_a_pack_of_overlapping_wildcards_is_well_within_the_budget(diff, monkeypatch):
    monkeypatch.setattr(regions, "BUDGET", regions.BUDGET // 3)
    own = "read path **/.env* deny; read path **/.env.example allow"
    assert not diff(own, f"{own}; use secrets").undecided


def test_a_lock_is_searched_only_against_other_files_and_scopes(diff):
    own = "read path **/*.{pem,key} deny; read path **/cacert.pem allow"
    assert diff(f"locked {own}", own).result == "unchanged"
    lifted = "agent a {; read path ./a.key allow; }"
    assert diff(f"locked {own}; {lifted}", f"{own}; {lifted}").widened


def test_a_packs_asks_need_no_search_among_their_neighbours(diff, monkeypatch):
    monkeypatch.setattr(regions, "BUDGET", 0)
    assert not diff("command ls allow", "command ls allow; use machine").undecided
    assert diff("opaque deny", "opaque deny; use machine").undecided


def test_an_edit_that_shows_only_inside_an_exception_to_a_deny_is_found(diff):
    shared = "read path ./a/** deny; read path ./a/b/** ask"
    old = f"{shared}; read path ./a/**/*.md deny; read path ./a/b/**/*.md ask"
    assert diff(old, f"{old}; read path ./a/b/**/x.md allow").result == "widened"


def test_past_the_budget_is_undecided(diff, monkeypatch):
    monkeypatch.setattr(regions, "BUDGET", 0)
    assert (
        diff(
            "write path ./{**,a} allow; write path **/b ask",
            "write path ./** allow; write path **/b ask",
        ).result
        == "undecided"
    )


def load(folder, text, **files):
    folder.mkdir()
    for name, content in {"policy.handrail": text, **files}.items():
        (folder / name).write_text(content)
    return load_policy(folder / "policy.handrail")


def test_an_exception_that_leaves_its_locks_file_stops_working(opa, tmp_path):
    lock, exception = "locked write path ./db/** deny\n", "write path ./db/a allow\n"
    old = load(tmp_path / "old", lock + exception)
    apart = load(tmp_path / "apart", exception + 'import "b.handrail"', **{"b.handrail": lock})
    moved = load(tmp_path / "moved", 'import "b.handrail"', **{"b.handrail": lock + exception})
    assert examples(compare(apart, old, opa, LAYOUTS).widened) == [{"write": "./db/a"}]
    assert compare(old, moved, opa, LAYOUTS).result == "unchanged"


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("{ship: {does: none, commands: {a: git_push, b: none}}}", "{ship: {does: none, commands: {b: none, a: {does: git_push}}}}", "unchanged"),
        ("{ship: {does: none, commands: {a: none}}}", "{ship: {does: none, commands: {a: none, b: git_push}}}", "tightened"),
        ("{ship: {does: none, commands: {a: git_push}}}", "{ship: {does: none, commands: {a: none}}}", "widened"),
        ("{ship: {does: none, with: {--out=: write}}}", "{ship: {does: none, options: --out=}}", "widened"),
        ("{ship: {does: none, options: -a}}", "{ship: {does: none, options: -a -b=}}", "undecided"),
    ],
)  # fmt: skip
def test_a_catalogue(opa, tmp_path, old, new, result):
    text = 'import "c.yaml"\nwrite path ../** deny\n'
    policies = (
        load(tmp_path / name, text, **{"c.yaml": f"version: 1\nprograms: {programs}"})
        for name, programs in {"old": old, "new": new}.items()
    )
    assert compare(*policies, opa, LAYOUTS).result == result


def test_a_pack_does_not_bury_the_teams_own_change(diff):
    difference = diff("", "use node; tool mcp__a__b allow")
    lines = as_text(difference).splitlines()
    assert lines[:2] == ["widened", "  tool mcp__a__b"]
    shown = sum(line.startswith("    before ") for line in lines)
    assert f"lists {len(difference.widened + difference.tightened) - shown} more" in lines[-2]
    assert shown < len(difference.widened) / 2
