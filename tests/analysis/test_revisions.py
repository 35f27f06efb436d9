import shutil
import subprocess

import pytest

from handrail.analysis.revisions import NoPolicyAtRef, load_policy_at
from handrail.language.diagnostics import PolicyError
from handrail.model.errors import InputError


def texts(policy):
    return sorted(rule.span.text for rule in policy.rules)


def test_the_policy_and_its_imports_come_from_the_ref(project, commit):
    main = 'import "../team/a b.handrail"\ncommand ls deny\n'
    commit({"app/policy.handrail": main, "team/a b.handrail": "command rm deny\n"})
    commit({"app/policy.handrail": "command ls allow\n", "team/a b.handrail": ""})
    file = project / "app/policy.handrail"
    assert texts(load_policy_at(file, "HEAD~1")) == ["command ls deny", "command rm deny"]
    assert texts(load_policy_at(file, "HEAD")) == ["command ls allow"]


def test_links_lead_where_they_led_then(project, commit):
    (project / "policy.handrail").symlink_to("old.handrail")
    commit({"old.handrail": "command ls deny\n", "new.handrail": "command ls allow\n"})
    (project / "policy.handrail").unlink()
    (project / "policy.handrail").symlink_to("new.handrail")
    assert texts(load_policy_at(project / "policy.handrail", "HEAD")) == ["command ls deny"]


def test_an_import_in_a_submodule_comes_from_the_recorded_commit(project, commit):
    commit({"base.handrail": "command rm deny\n"}, project / "team")
    commit({"policy.handrail": 'import "team/base.handrail"\n'})
    commit({"base.handrail": "command rm allow\n"}, project / "team")
    assert texts(load_policy_at(project / "policy.handrail", "HEAD")) == ["command rm deny"]


def test_a_submodule_that_is_not_checked_out_is_named(project, commit):
    commit({"base.handrail": "command rm deny\n"}, project / "team")
    commit({"policy.handrail": 'import "team/base.handrail"\n'})
    shutil.rmtree(project / "team")
    with pytest.raises(PolicyError, match="git submodule update --init"):
        load_policy_at(project / "policy.handrail", "HEAD")


def test_an_import_from_outside_the_repository_is_read_as_it_is(project, commit):
    (project.parent / "mine.handrail").write_text("command rm deny\n")
    commit({"policy.handrail": 'import "../mine.handrail"\n'})
    assert texts(load_policy_at(project / "policy.handrail", "HEAD")) == ["command rm deny"]


def test_an_import_that_was_not_committed_is_an_error(project, commit):
    commit({"policy.handrail": 'import "later.handrail"\n'})
    (project / "later.handrail").write_text("command rm allow\n")
    with pytest.raises(PolicyError, match="no file at `later"):
        load_policy_at(project / "policy.handrail", "HEAD")


def test_the_variables_of_a_git_hook_do_not_move_the_repository(project, commit, monkeypatch):
    commit({"app/policy.handrail": "command ls deny\n"})
    monkeypatch.setenv("GIT_DIR", str(project / ".git"))
    assert texts(load_policy_at(project / "app/policy.handrail", "HEAD")) == ["command ls deny"]


def test_a_policy_that_is_new_has_an_error_of_its_own(project, commit, environment):
    subprocess.run(["git", "init", "-q"], cwd=project, env=environment, check=True)
    with pytest.raises(NoPolicyAtRef):
        load_policy_at(project / "policy.handrail", "HEAD")
    commit({"README": ""})
    with pytest.raises(NoPolicyAtRef):
        load_policy_at(project / "policy.handrail", "HEAD")


@pytest.mark.parametrize("ref", ["nowhere", "--help", "", "HEAD:policy.handrail", "HEAD..HEAD"])
def test_a_bad_ref_is_named(project, commit, ref):
    commit({"policy.handrail": ""})
    with pytest.raises(InputError, match="no commit called") as failure:
        load_policy_at(project / "policy.handrail", ref)
    assert not isinstance(failure.value, NoPolicyAtRef)


def test_there_must_be_a_repository(project):
    with pytest.raises(InputError, match="cannot find the history"):
        load_policy_at(project / "policy.handrail", "HEAD")
