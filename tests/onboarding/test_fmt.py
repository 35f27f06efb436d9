import json
import random
from pathlib import Path

import pytest
from msgspec.structs import astuple, replace

from handrail.language.diagnostics import PolicyError
from handrail.language.formatter import format_policy
from handrail.language.loader import parse_policy
from handrail.language.parser import MAX_LINE_LENGTH

MESSY = (
    "\ufeff\r\n\r\n   # team rules  \r\nUSE  Git-Safety\r\nimport 'a b.handrail'\r\n\r\n\r\n"
    "Locked\tWrite Path ./DB/**   DENY :frozen,  see #412->  ask   ->  ask Ops   # until May\r\n"
    "ACTION\u00a0Git_Push ask:\r\nSPACE release{ # ships\r\n\r\n# dial\r\n"
    "        autonomy  Bot ACT_FREELY\r\n\r\n\r\ndeclare  mcp__A__* NONE\r\n\r\n  } # end"
)
TIDY = """\
# team rules
use git-safety
import "a b.handrail"

locked write path ./DB/** deny: frozen,  see #412->  ask -> ask Ops  # until May
action git_push ask
space release {  # ships
  # dial
  autonomy Bot act_freely

  declare mcp__A__* none
}  # end
"""

SUBJECTS = [
    ["command", "cargo", "deny", "check"],
    ["command", "echo", '"a  #  b"', "x#y", "allow"],
    ["command", "git", "{push,Pull}", "*"],
    ["write", "path", '"./My  Files"/**'],
    ["read", "path", "**/.Env*"],
    ["network", "*.Example.com"],
    ["tool", "mcp__A__*"],
    ["action", "{Git_Push,pr_create}"],
    ["opaque"],
]
PROSE = ["#", "#1", "->", "a->b", ":", "it's", "deny", "é", "{", "}", "x"]
SPACES = [" ", " ", "  ", "\t", "\u00a0"]


def formatted(text):
    return format_policy(text, Path("policy.handrail"))


def random_policy(rng):
    def spaced(words):
        return "".join(rng.choice(SPACES) + word for word in words)

    def rule():
        keyword, *words = rng.choice(SUBJECTS)
        decision = rng.choice(["allow", "ASK", "Deny"])
        locked = ["LOCKED"] * (decision != "allow" and rng.random() < 0.2)
        prose = "".join(
            rng.choice(["", *SPACES]) + w for w in rng.choices(PROSE, k=rng.randrange(5))
        )
        ending = rng.choice(["", " #note", f":{prose}", f" :{prose}"])
        return spaced([*locked, rng.choice([keyword, keyword.upper()]), *words, decision]) + ending

    def body():
        others = ["", " ", "# note ", "\t#", spaced(["declare", "mcp__b__*", "Git_Push"])]
        return [rng.choice([rule(), rule(), rng.choice(others)]) for _ in range(rng.randrange(5))]

    lines = [*body(), 'Space "a b"{', *body(), "autonomy x Act_Freely", "} #end", *body()]
    return rng.choice(["\n", "\r\n", "\r"]).join(lines)


def meaning(text):
    policy = parse_policy(text)
    return (
        [
            astuple(replace(statement, span=None))
            for statement in (*policy.rules, *policy.declarations)
        ],
        policy.dials,
        policy.scopes,
        [comment.text.rstrip() for comment in policy.modules[0].comments.values()],
    )


def test_the_canonical_layout():
    assert formatted(MESSY) == TIDY


@pytest.mark.parametrize("text", ["", "\n \n", "\ufeff"])
def test_a_blank_file_becomes_empty(text):
    assert formatted(text) == ""


def test_formatting_keeps_the_meaning_and_twice_changes_nothing():
    rng, checked = random.Random(8), 0
    for _ in range(160):
        text = random_policy(rng)
        try:
            before = meaning(text)
        except PolicyError:
            continue
        once = formatted(text)
        assert meaning(once) == before, text
        assert formatted(once) == once, text
        checked += 1
    assert checked > 120


def test_a_line_is_not_indented_past_the_limit():
    text = "agent a {\n" + "opaque deny: ".ljust(MAX_LINE_LENGTH, "x") + "\n}\n"
    assert formatted(text) == text


def test_check_writes_nothing_and_fmt_only_what_changes(cli, project):
    messy, tidy = project / "policy.handrail", project / "tidy.handrail"
    messy.write_bytes(MESSY.encode())
    messy.chmod(0o640)
    tidy.write_text(TIDY)
    untouched = tidy.stat().st_ino, tidy.stat().st_mtime_ns

    assert cli("fmt", "--check") == (1, "would format policy.handrail\n")
    assert messy.read_bytes() == MESSY.encode()

    assert json.loads(cli("fmt", ".", "--json")[1]) == {"files": 2, "changed": ["policy.handrail"]}
    assert (messy.read_text(), messy.stat().st_mode & 0o777) == (TIDY, 0o640)
    assert (tidy.stat().st_ino, tidy.stat().st_mtime_ns) == untouched


def test_a_syntax_error_in_one_file_changes_none(cli, project):
    (project / "good.handrail").write_text("command   ls allow")
    (project / "bad.handrail").write_text("command   ls allow\ncommand make test\n")
    code, said = cli("fmt", "good.handrail", "bad.handrail")
    assert code == 2 and "bad.handrail:2" in said
    assert (project / "good.handrail").read_text() == "command   ls allow"


def test_editors_can_filter_through_it(cli):
    assert cli("fmt", "-", stdin=MESSY) == (0, TIDY)
