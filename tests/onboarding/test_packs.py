import json

import pytest

from handrail.language.formatter import format_policy
from handrail.language.imports import PACKS, pack_names
from handrail.language.loader import load_policy
from handrail.model.request import Request
from handrail.patterns.glob import WILD
from handrail.patterns.wellknown import CREDENTIALS, NOT_CREDENTIALS
from handrail.testing.runner import prepare, run
from handrail.testing.suites import load_suites


@pytest.mark.parametrize("name", pack_names())
def test_a_packs_suite_passes_and_reaches_every_line(name, opa):
    suites = load_suites([PACKS / f"{name}.handrail.yaml"])
    results = [result for batch in prepare(suites, opa, None) for result in run(batch, opa)]
    assert [result.case.name for result in results if not result.passed] == []
    deciding = (
        effect.rule for result in results for effect in result.verdict.effects if effect.rule
    )
    reached = {rule.line for rule in deciding if rule.file == f"{name}.handrail"}
    assert reached == {rule.span.line for rule in load_policy(PACKS / f"{name}.handrail").rules}


@pytest.mark.parametrize("name", pack_names())
def test_a_pack_is_formatted(name):
    path = PACKS / f"{name}.handrail"
    assert format_policy(path.read_text(), path) == path.read_text()


@pytest.mark.parametrize("name", pack_names())
def test_a_pack_has_no_scopes(name):
    """`diff` counts on this, when it takes a pack's ask to override no deny that outlasts it."""
    assert len(load_policy(PACKS / f"{name}.handrail").scopes) == 1


def test_secrets_denies_every_credential_file_that_handrail_knows(judge_for):
    def decision(pattern):
        path = "/".join(pattern.segments[1:]).replace(WILD, "x")
        return judge.decide(Request(read=f"~/{path}")).decision

    judge = judge_for("use secrets")
    assert {str(known) for known in CREDENTIALS if decision(known) != "deny"} == set()
    assert {decision(harmless) for harmless in NOT_CREDENTIALS} == {"allow"}


def test_packs_lists_them_and_prints_one(cli):
    listed = json.loads(cli("packs", "--json")[1])
    assert [pack["name"] for pack in listed] == pack_names()
    assert all(pack["summary"].endswith(".") for pack in listed)
    assert cli("packs", "Secrets") == (0, (PACKS / "secrets.handrail").read_text())


def test_an_unknown_pack_is_named(cli):
    code, said = cli("packs", "secret")
    assert code == 2 and "did you mean `secrets`?" in said
