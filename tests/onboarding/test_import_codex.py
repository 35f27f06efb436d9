import pytest
import yaml

from handrail.model.errors import InputError

RULES = """\
# A comment.
prefix_rule(
    pattern = ["git", ["status", "push"]],
    match = [["git", "status"], "git push 'a b'"],
    not_match = ["git stash", "git -C . reset --hard"],
)
prefix_rule(
    pattern = ["git", "reset"],
    decision = "forbidden",
    justification = "It loses work, see # 4.\\nUse `git stash`.",
    match = ["git reset --hard"],
)
"""


def rules(conversion):
    return [line for line in conversion.text.splitlines() if line and not line.startswith("#")]


def test_rules_keep_their_alternatives_and_reasons(from_codex):
    assert rules(from_codex(RULES)) == [
        "command git {status,push} * allow",
        "command git reset * deny: It loses work, see (#) 4. Use `git stash`.",
    ]


def test_words_stay_text(from_codex):
    text = 'prefix_rule(["rm", "*", ["a,b", ""], "$HOME"], "prompt")'
    assert rules(from_codex(text)) == [
        'command rm "*" "a,b" "$HOME" * ask',
        'command rm "*" "" "$HOME" * ask',
    ]


def test_only_the_covered_alternative_is_left_out(from_codex):
    conversion = from_codex('prefix_rule([["ls", "rm"], "-r"])\nprefix_rule(["rm"], "forbidden")')
    assert rules(conversion) == ["command ls -r * allow", "command rm * deny"]
    assert "a stricter rule covers a part of it" in conversion.text


def test_names_loops_and_network_rules(from_codex):
    text = """
GIT = ["git"]
for verb in ["log", "show"]:
    prefix_rule(pattern = GIT + [verb])
network_rule(host = "example.com:443", protocol = "https", decision = "deny")
"""
    expected = ["command git log * allow", "command git show * allow", "network example.com deny"]
    assert rules(from_codex(text)) == expected


def test_nothing_is_executed(from_codex, tmp_path):
    marker = tmp_path / "marker"
    conversion = from_codex(f"open({str(marker)!r}, 'w').close()\nprefix_rule(['ls'])")
    assert not marker.exists()
    assert rules(conversion) == ["command ls * allow"]
    assert "# Left out: open(" in conversion.text


@pytest.mark.parametrize(
    "unreadable",
    [
        'prefix_rule("git push".split(), decision = "forbidden")',
        'def never(words):\n  prefix_rule(words, "forbidden")\nnever(["git", "push"])',
        'NO = "forbidden"\nprefix_rule("git push".split(), NO)',
        'WORDS = ["git"]\nWORDS.append("push")\nprefix_rule(WORDS, decision = "prompt")',
        'RULE = {"pattern": ["git", "push"], "decision": "prompt"}\nprefix_rule(**RULE)',
    ],
)
def test_no_allow_is_imported_beside_a_restriction_that_cannot_be_read(unreadable, from_codex):
    conversion = from_codex(f'prefix_rule(["git"])\n{unreadable}')
    assert rules(conversion) == []
    assert "may be stricter" in conversion.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nprefix_rule(", ":2: this is not Starlark"),
        ("prefix_rule(['a'], decision='forbiden')", ":1: `decision` must be"),
        ("prefix_rule(['a'], decison='forbidden')", ":1: `prefix_rule` takes only"),
        ("prefix_rule('git push')", ":1: `pattern` must be a list"),
        ("prefix_rule(['a', []])", ":1: each item of `pattern`"),
        ("prefix_rule(['a'], match=['a \"b'])", ":1: No closing quotation"),
        (f"prefix_rule({[['a', 'b']] * 40})", "over the limit of 1,024 alternatives"),
        ("A = ['a']\n" + "A = A + A\n" * 60, "unfolds to over the limit"),
    ],
    ids=range(8),
)
def test_a_broken_source_is_refused(text, message, from_codex):
    with pytest.raises(InputError, match=message):
        from_codex(text)


def test_examples_become_a_suite_that_passes(cli, project):
    (project / "default.rules").write_text(RULES)
    assert cli("import", "default.rules", "-o", "policy.handrail")[0] == 0
    cases = yaml.safe_load((project / "policy.handrail.yaml").read_text())["cases"]
    assert {case["command"]: (case["expect"], case.get("source")) for case in cases} == {
        "git status": ("allow", None),
        "git push 'a b'": ("allow", None),
        "git stash": ("allow", "default"),
        "git -C . reset --hard": ("deny", "workspace"),
        "git reset --hard": ("deny", None),
    }
    assert cli("test") == (0, "5 passed, 0 failed\n")


def test_a_not_match_that_a_rule_now_stops_is_named_as_stricter(cli, project):
    rule = 'prefix_rule(["rm", "-r"], "forbidden", not_match=["rm a -r", "ls"])'
    (project / "a.rules").write_text(rule)
    cli("import", "a.rules", "-o", "a.handrail")
    moved, other = (project / "a.handrail.yaml").read_text().splitlines()[-2:]
    assert "not_match: rm a -r (stricter than the source" in moved
    assert "stricter" not in other
