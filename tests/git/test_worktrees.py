import shutil

import pytest
from seeded import Seeded

from handrail.effects.files import RealFiles
from handrail.effects.git.worktrees import workspace_copies
from handrail.effects.suite_environment import suite_environment


@pytest.fixture
def main(tmp_path):
    repository = Seeded(tmp_path / "main", tmp_path / "home")
    repository.commit({"app/a.py": ""})
    repository.git("worktree", "add", "../outside")
    repository.git("worktree", "add", ".claude/worktrees/inside")
    return repository.top


def copies(workspace):
    return [copy.workspace for copy in workspace_copies(RealFiles(str(workspace)), str(workspace))]


def test_each_worktree_sees_the_others(main):
    inside, outside = main / ".claude/worktrees/inside", main.parent / "outside"
    assert copies(main) == [str(inside), str(outside)]
    assert copies(outside) == [str(main), str(inside)]
    assert copies(main / "app") == [str(inside / "app"), str(outside / "app")]


def test_a_git_file_that_the_repository_does_not_name_is_no_worktree(main):
    forged = main / "db"
    forged.mkdir()
    shutil.copy(main.parent / "outside/.git", forged)
    assert str(forged) not in copies(main)
    assert copies(forged) == []


def test_a_folder_that_does_not_name_the_repository_is_no_worktree(main):
    (main.parent / "outside/.git").write_text("gitdir: /elsewhere\n")
    shutil.rmtree(main / ".claude")
    assert copies(main) == []


def test_relative_pointers_are_followed(main):
    (main.parent / "outside/.git").write_text("gitdir: ../main/.git/worktrees/outside\n")
    (main / ".git/worktrees/outside/gitdir").write_text("../../../../outside/.git\n")
    assert str(main.parent / "outside") in copies(main)


def test_a_suite_describes_worktrees():
    environment = suite_environment(git={"committed": ["a.py"], "worktrees": ["../other", "w/x"]})
    found = workspace_copies(environment.files, environment.workspace)
    assert [copy.top for copy in found] == ["/home/dev/other", "/home/dev/project/w/x"]
    assert environment.files.kind("/home/dev/other/a.py")


@pytest.mark.parametrize(
    ("folder", "decision"),
    [
        ("../review", "allow"),
        ("../project.worktrees/fix", "allow"),
        ("../neighbour/fix", "deny"),
        ("../.config/autostart", "deny"),
        ("../bin", "deny"),
        ("../../review", "deny"),
    ],
)
def test_a_new_folder_beside_the_workspace_is_a_worktree_already(seeded, judged, folder, decision):
    seeded.commit({"a": ""})
    for name in ("neighbour", "project.worktrees"):
        (seeded.top.parent / name).mkdir()
    verdict = judged("write path ../** deny\nwrite path ../** allow when worktree")
    assert verdict(f"git worktree add {folder}").decision == decision
    assert verdict(f"mkdir -p {folder}").decision == "deny"


def test_taking_a_side_in_a_conflict_discards_no_work(seeded, judged):
    seeded.commit({"both": "1", "edited": "1"})
    seeded.git("branch", "other")
    seeded.commit({"both": "2"})
    seeded.git("switch", "other")
    seeded.commit({"both": "3"})
    seeded.git("merge", "@{-1}", check=False)
    seeded.write({"edited": "2"})
    verdict = judged("")
    assert verdict("git checkout --theirs both").decision == "allow"
    assert verdict("git restore --ours both").decision == "allow"
    for lost in ("--theirs edited", "--theirs .", '--ours -- "$FILE"', "HEAD both"):
        assert "file_delete" in verdict(f"git checkout {lost}").classes, lost
