"""A diagnostic's fixes are the edits that its help names."""

from pathlib import Path

import pytest

from handrail.analysis.layouts import IN_HOME
from handrail.analysis.lint import lint
from handrail.language.diagnostics import PolicyError
from handrail.language.loader import parse_policy

FIXED = {
    "action git_psh deny": ["action git_push deny"],
    "action {git_push,Git_Comit} ask": ["action {git_push,git_commit} ask"],
    "comand ls ask": ["command ls ask"],
    "command ls alow: é": ["command ls allow: é"],
    "command ls": ["command ls allow", "command ls ask", "command ls deny"],
    "// note": ["# note"],
    "read ./path ask": ["read path ./path ask"],
    "read pth ./a ask": ["read path ./a ask"],
    "read path .env ask": ["read path ./.env ask", "read path **/.env ask"],
    "read path {./a,b} ask": ["read path {./a,./b} ask", "read path {./a,**/b} ask"],
    "read path {a,b}.txt ask": [],
    "read path /**/a ask": ["read path **/a ask", "read path ./**/a ask"],
    "read path ./a/**.py ask": ["read path ./a/**/*.py ask", "read path ./a/*.py ask"],
    "read path ~x/a ask": ["read path ./~x/a ask"],
    "read path $HOME/a ask": ["read path ~/a ask"],
    "read path $ROOT/a ask": ["read path ./a ask"],
    'read path "$HOME/a"/** ask': ["read path ~/a/** ask"],
    "command echo $FOO ask": ["command echo * ask"],
    "read path ./a** ask": ["read path ./a/** ask", "read path ./a* ask"],
    "network git@example.com:acme/x ask": ["network example.com ask"],
    "sql DROP TABEL ask": ["sql drop table ask"],
    "command ls ask unless mode plan and branch a": [],
    "command {git,gh} psuh ask": [],
    "command git push: deny: why": ["command git push deny: why"],
    "read path .\\a\\b ask": ["read path ./a/b ask"],
    "command echo “a b” ask": ['command echo "a b" ask', "command echo 'a b' ask"],
    "command rm –force ask": ["command rm --force ask", "command rm -force ask"],
    "command rm \u200bx ask": ["command rm x ask"],
    "network https://example.com/a ask": ["network example.com ask"],
    "tool mcp__tickets ask": ["tool mcp__tickets__* ask"],
    "sql drp ask": ["sql drop ask"],
    "sql drop table users ask": ["sql drop table ask"],
    'command "git push *" ask': ["command git push * ask"],
    "network a.example b.example ask": ["network {a.example,b.example} ask"],
    "command * ask": ["use safe-commands\ncommand * ask"],
    "write path ./a/** ask\ndelete path ./a/b allow": [
        "write path ./a/** ask\nwrite path ./a/b allow\ndelete path ./a/b allow",
        "write path ./a/** ask\n",
    ],
    "action git_push ask\ncommand git push origin a allow when mode chat": [
        "\ncommand git push origin a allow when mode chat"
    ],
    "delete path ./** ask\ncommand rm b allow when mode chat": [
        "delete path ./** ask\ndelete path ./b allow when mode chat\n"
        "command rm b allow when mode chat",
        "delete path ./** ask\n",
    ],
    "use secret": ["use secrets"],
    "locked command ls allow": ["command ls allow"],
    "declare x none git_push": ["declare x git_push"],
    "declare x wrte=path": ["declare x write=path"],
    "space s {\nautonomy a act_frely\n}": ["space s {\nautonomy a act_freely\n}"],
    "agent a {\n  command ls ask  # x": ["agent a {\n  command ls ask  # x\n}"],
    "}": [""],
    "command ls ask if mode plan": ["command ls ask when mode plan"],
    "command ls ask mode plan": ["command ls ask when mode plan"],
    "command ls ask when not mode plan": ["command ls ask unless mode plan"],
    "command ls ask when mode plan and branch a": ["command ls ask when mode plan when branch a"],
    "command ls ask when brnch a": ["command ls ask when branch a"],
    "command ls ask when mode {plan,revew}": ["command ls ask when mode {plan,review}"],
    "command ls ask when branch refs/heads/a": ["command ls ask when branch a"],
    "command ls when mode plan ask: why": ["command ls ask when mode plan: why"],
    "command git push:* ask": ["command git push * ask"],
    "command git {push:*,pull} ask": [],
    'read path "./a/*.txt" ask': ["read path ./a/*.txt ask"],
    "read path ./**/a?.log ask": ["read path ./**/a*.log ask"],
    "command make ask\ncommand make ask  # x": ["command make ask\n  # x"],
    "command make ask\ncommand {make,ls} ask": [],
    "write path ./** ask\nwrite path ./a allow\nwrite path **/*.md allow": [
        "write path ./** ask\nwrite path ./a allow\nwrite path ./**/*.md allow"
    ],
    "delete path ./a ask when clean when exists": ["delete path ./a ask when clean"],
    "command git commit * allow: ok": ["command git commit * allow when mode chat: ok"],
    "write path ./.git/hooks/** allow": ["write path ./.git/hooks/** ask", ""],
    "tool mcp__a__b allow": ["declare mcp__a__b none\ntool mcp__a__b allow"],
    "read path **/k deny: x\nagent a {\n  read path ./d/** ask\n}": [
        "locked read path **/k deny: x\nagent a {\n  read path ./d/** ask\n}",
        "read path **/k deny: x\nagent a {\n  read path **/k deny: x\n  read path ./d/** ask\n}",
    ],
}


def findings(text):
    try:
        return lint(parse_policy(text, Path("policy.handrail")), [IN_HOME])
    except PolicyError as error:
        return error.diagnostics


def applied(fix, text):
    lines = text.split("\n")
    for span in reversed(fix.spans):
        line = lines[span.line - 1]
        lines[span.line - 1] = line[: span.start] + fix.text + line[span.end :]
    return "\n".join(lines)


@pytest.mark.parametrize(("text", "expected"), FIXED.items())
def test_each_fix_removes_its_finding(text, expected):
    *_, finding = findings(text)
    assert [applied(fix, text) for fix in finding.fixes] == expected
    assert finding.code not in [other.code for fixed in expected for other in findings(fixed)]
