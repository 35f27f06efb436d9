"""What is offered at the end of a line."""

import pytest

from handrail.lsp.buffers import Buffers
from handrail.lsp.completion import Completer

OFFERED = [
    ("  ", "  read path", "  allow"),
    ("Locked ", "Locked use", "Locked agent"),
    ("write pa", "write path", "write ./"),
    ("use sec", "use secrets", "use allow"),
    ("action {git_push,pr", "action {git_push,pr_create", "action {git_push,allow"),
    ("action git_push ", "action git_push deny", "action git_push git_push"),
    ("opaque ", "opaque ask", "opaque when"),
    ("sql dr", "sql drop", "sql deny"),
    ("declare x ", "declare x write=", "declare x allow"),
    ("autonomy a ", "autonomy a act_freely", "autonomy a ask"),
    ("command gi", "command git", "command allow"),
    ("command sudo -E git pu", "command sudo -E git push", "command sudo -E git pytest"),
    ("command uv run pyt", "command uv run pytest", "command uv run push"),
    ("command git pu", "command git push", "command git kubectl"),
    ("command git -C a push --fo", "command git -C a push --force", "command git -C a push pull"),
    ("command gh pr ", "command gh pr merge", "command gh pr repo"),
    (
        "command cargo deny check ",
        "command cargo deny check allow",
        "command cargo deny check when",
    ),
    ("command git push ask ", "command git push ask unless", "command git push ask --force"),
    ("command ls ask when ", "command ls ask when cwd", "command ls ask when exists"),
    (
        "command ls ask when mode p",
        "command ls ask when mode plan",
        "command ls ask when mode when",
    ),
    ("opaque ask when stage ", "opaque ask when stage hook", "opaque ask when stage plan"),
    ("opaque ask when used ", "opaque ask when used git_push", "opaque ask when used hook"),
    (
        "opaque ask when matches git ",
        "opaque ask when matches git log",
        "opaque ask when matches git git",
    ),
    (
        "command rm ask when option ",
        "command rm ask when option -r",
        "command rm ask when option rm",
    ),
    (
        "read path ./a ask when clean ",
        "read path ./a ask when clean when",
        "read path ./a ask when clean src/",
    ),
    ("read path s", "read path ./src/", "read path src/"),
    ("read path ./src/", 'read path ./src/"my é.py"', "read path ./src/docs/"),
    ("read path ./{docs,s", "read path ./{docs,src/", "read path ./{docs,allow"),
    ('read path "./src/my ', 'read path "./src/my é.py', 'read path "./src/"my é.py"'),
    ('import "', 'import "team.handrail', 'import "notes.txt'),
]


@pytest.fixture
def completed(tmp_path):
    for name in ("src/my é.py", "docs/a.md", "team.handrail", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    policy = tmp_path / "policy.handrail"

    def complete(line):
        offers = Completer(line, policy, policy, Buffers()).completions()
        return [line.removesuffix(offer.replaces) + offer.text for offer in offers]

    return complete


@pytest.mark.parametrize(("line", "wanted", "unwanted"), OFFERED)
def test_what_fits_is_offered(completed, line, wanted, unwanted):
    assert wanted in completed(line)
    assert unwanted not in completed(line)


@pytest.mark.parametrize(
    "line",
    [
        "# use ",
        "use x # ",
        "opaque deny: it ",
        "opaque deny : ",
        "opaque ask when mode plan: a",
        "agent ",
    ],
)
def test_nothing_is_offered_in_prose(completed, line):
    assert not completed(line)
