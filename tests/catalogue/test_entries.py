"""The built-in entries, and a team's."""

from collections import Counter

import pytest

from handrail.effects.call import Call
from handrail.effects.catalogue import Catalogue
from handrail.effects.catalogue.check import read_catalogue
from handrail.effects.catalogue.library import PROGRAMS, families, family
from handrail.effects.collector import EffectCollector
from handrail.effects.environment import SUITE_WORKSPACE, Environment
from handrail.model.effects import Command, HostAccess, PathAccess
from handrail.model.errors import InputError

FILES = sorted(PROGRAMS.glob("*.yaml"))


def effects(catalogue, line):
    collector = EffectCollector(Environment())
    catalogue.run(Call(tuple(line.split()), SUITE_WORKSPACE), collector, None)
    found = set()
    for effect in collector.effects:
        if isinstance(effect, Command):
            found |= {effect.name, *effect.classes}
        elif isinstance(effect, PathAccess):
            found.add(f"{effect.kind} {effect.path.removeprefix(SUITE_WORKSPACE + '/')}")
        elif isinstance(effect, HostAccess):
            found.add(effect.host)
    return found


@pytest.fixture
def team(tmp_path):
    def load(programs, version=1):
        path = tmp_path / "programs.yaml"
        path.write_text(f"version: {version}\nprograms:\n{programs}\n")
        return Catalogue(read_catalogue(path))

    return load


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_built_in_entries_pass_the_checks_that_a_teams_must(path):
    (document,) = read_catalogue(path)
    assert document["programs"]


def test_each_program_is_described_once_and_the_index_finds_it():
    keys = [key for path in FILES for key in read_catalogue(path)[0]["programs"]]
    names = Counter(name for key in keys for name in key.replace("|", " ").split())
    assert [name for name, count in names.items() if count > 1] == []
    assert families() == {name: path for path in FILES for name in family(path)}


@pytest.mark.parametrize(
    ("programs", "line", "complaint"),
    [
        ("  ship: {options: -v}", 3, "`ship` declares no effects; if it has none, write"),
        ("  ship:\n    does: none\n    commands:\n      go: {}", 6, "`go` declares no effects"),
        ("  ship: git_psh", 3, "no effect is called `git_psh`; did you mean `git_push`?"),
        ("  ship:\n    operands: reed...", 4, "no role is called `reed`; did you mean `read`?"),
        ("  ship: {operands: read... write...}", 3, "only one role can take any number"),
        ("  ship: {operands: command read}", 3, "must come last"),
        ("  ship:\n    does: none\n    with:\n      -o: write", 6, "write `-o=`"),
        ("  ship: {does: none, options: verbose}", 3, "`verbose` is not an option"),
        ("  ship: {like: kubctl}", 3, "did you mean `kubectl`?"),
        ("  ship:\n    operand: read", 4, "unknown key `operand`; did you mean `operands`?"),
        ("  ship:", 3, "must be text or a mapping"),
        ("  yes: none", 3, "put it in quotes"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_line(team, programs, line, complaint):
    with pytest.raises(InputError) as error:
        team(programs)
    assert f"programs.yaml:{line}: " in str(error.value)
    assert complaint in str(error.value)


def test_a_later_format_is_refused(team):
    with pytest.raises(InputError, match="version: 1"):
        team("  ship: none", version=2)


def test_a_team_describes_its_own_program(team):
    catalogue = team("""
  ship:
    does: none
    with: {--to=: url, --log=: write}
    commands:
      release|r: {does: git_push, operands: read...}
      with: {operands: text command}
""")
    assert effects(catalogue, "ship --to a.example.com r x --log=l") == {
        *("ship release", "git_push", "a.example.com", "read x", "write l")
    }
    assert effects(catalogue, "ship with prod rm x") == {"ship with", "rm", "delete x"}


def test_a_team_adds_to_a_built_in_program_and_cannot_take_from_it(team):
    catalogue = team("""
  rm: {does: network_egress, operands: text..., options: --new=}
  git: {does: none, commands: {push: none, ship: git_push}}
""")
    assert effects(catalogue, "rm --new a b") == {"rm", "network_egress", "delete a", "delete b"}
    assert "git_push" in effects(catalogue, "git push") & effects(catalogue, "git ship")
    assert effects(Catalogue(), "git ship") == {"git"}


def test_a_team_gives_a_program_another_name(team):
    catalogue = team("  k|kubectl: none\n  erase: {like: rm}\n  a: {like: b}\n  b: {like: a}")
    (command,) = catalogue.describe(Call(("k", "delete", "ns/shop"), None))
    assert "kubectl" in command.programs
    assert [operand.text for operand in command.operands] == ["delete", "namespace", "shop"]
    assert effects(catalogue, "erase -f x") == {"erase", "delete x"}
    assert effects(catalogue, "a x") == {"a"}
