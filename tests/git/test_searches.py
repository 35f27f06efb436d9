"""Commands that choose among a tree's files, against what the real programs print."""

import os
import shutil
import subprocess

import pytest

RULES = "read path **/*.key deny\nread path **/.aws/credentials deny"
SECRET = "secret() { mkdir -p $(dirname $1); echo k=TOPSECRET > $1; }; echo k=plain > a.py"
KEY = "secret conf/prod.key"
LINKED = f"{KEY}; ln -s conf live"
STOWED = "secret store/credentials; mkdir svc; ln -s ../store svc/.aws"

SHOWS_IT = [
    (KEY, "rg k= -g 'conf/**' \"$PWD\""),
    (KEY, "mkdir -p src && rg k= -g '!conf/*' src/.."),
    (KEY, "rg k= -g '!*.KEY' --iglob '!*.md'"),
    (KEY, "rg k= --iglob '*.key' -g '!*.key'"),
    (KEY, "rg k= --max-depth 2"),
    (KEY, "grep -r k= . --include='*.[^x]ey'"),
    (KEY, "grep -r k= . --include='*.[[:alpha:]]ey'"),
    (KEY, r"grep -r k= . --include='*\.key'"),
    (KEY, "grep -r k= . --exclude='*.[^k]ey'"),
    (KEY, "grep -r k= . --exclude-dir='c[^o]*'"),
    (KEY, "tar cf - --exclude='*.[^k]ey' ."),
    (f"{KEY}; mkdir ../empty", "diff -rN -x 'conf/*' . ../empty"),
    (LINKED, "rg -L k= -g '!conf/*'"),
    (LINKED, "find -L . -name '*.key' -not -path './conf/*' -exec cat {} +"),
    (f"{LINKED}; echo 'conf/*.key' > .gitignore", "rg -L k="),
    (STOWED, "grep -R k= ."),
    (STOWED, "rg -L --hidden k="),
    (STOWED, "tar chf - ."),
    (f"{KEY}; mkdir d; ln -s ../conf/prod.key d/a", "cp -r d e && grep -R k= e"),
    (f"{KEY}; echo '*.key' > ~/.config/git/ignore", "rg --no-ignore-global k="),
    (f"{KEY}; echo '*.key' > ~/.config/git/ignore", "HOME=/ rg k="),
]
SPARES_IT = [
    (KEY, "rg k= -g '!conf/**' \"$PWD\""),
    (KEY, "rg k= --max-depth 1"),
    (KEY, "rg k= -tsh -truby -ttxt"),
    (KEY, "grep -r k= . --include='*.[ch]' --include='*.py'"),
    (f"{KEY}; echo '*.key' > .gitignore; ln -s . loop", "rg -L k= conf ."),
    (f"{KEY}; echo '*.key' > ~/.config/git/ignore", "rg k="),
    (f"{KEY}; echo '*.key' > ~/mine; git config --global core.excludesFile '~/mine'", "rg k="),
]
SHOWN_BY_SOME_RIPGREP = [
    (f"{KEY}; echo /conf/prod.key > .gitignore", "rg k= conf"),
    ("secret conf/a/b.key; echo 'conf/a/*.key' > .gitignore", "cd conf && rg k="),
    (f"{LINKED}; echo 'conf/*.key' > .gitignore", "rg k= live"),
    (rf"{KEY}; printf '# caf\351\n*.key\n' > .gitignore", "rg k="),
]


@pytest.fixture
def run(seeded):
    if not shutil.which("rg"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("rg is not installed")
    (seeded.home / ".config/git").mkdir(parents=True)

    def output(line):
        words = ["bash", "-c", line]
        done = subprocess.run(words, cwd=seeded.top, stdin=subprocess.DEVNULL, capture_output=True)
        return done.stdout

    return output


@pytest.mark.parametrize(("setup", "line"), SHOWS_IT + SPARES_IT)
def test_a_line_is_denied_if_it_shows_the_secret(run, judged, setup, line):
    run(f"{SECRET}; {setup}")
    is_denied = judged(RULES)(line).decision == "deny"
    assert is_denied == (b"TOPSECRET" in run(line)) == ((setup, line) in SHOWS_IT)


@pytest.mark.parametrize(("setup", "line"), SHOWN_BY_SOME_RIPGREP)
def test_so_is_one_that_shows_it_under_ripgrep_13_or_14(run, judged, setup, line):
    run(f"{SECRET}; {setup}")
    assert judged(RULES)(line).decision == "deny"
