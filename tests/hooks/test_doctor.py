import json
from pathlib import Path

import pytest
from calls import installed_command, write

from handrail.audit import entries as audit
from handrail.clients import CLIENTS
from handrail.clients.client import Installation
from handrail.hooks.enforcement import enforcement_table
from handrail.hooks.launcher import launcher_path, write_launcher
from handrail.model.vocabulary import CLASSES


@pytest.fixture(autouse=True)
def policy(project, monkeypatch):
    monkeypatch.setattr("handrail.clients.codex._hooks_by_codex", lambda _: None)  # runs a client
    monkeypatch.setattr("handrail.clients.claude._SYSTEM", project.parent / "system")
    monkeypatch.setattr("handrail.clients.codex._SYSTEM", project.parent / "system")
    monkeypatch.setattr("handrail.clients.gemini._SYSTEM", project.parent / "system")
    write(project, {"policy.handrail": "write path ** allow\ncommand * allow"})


def failures(cli):
    code, output = cli("doctor", "--json")
    checks = json.loads(output)["checks"]
    found = ["{subject}: {detail}".format(**check) for check in checks if check["status"] == "FAIL"]
    assert code == bool(found)
    return "\n".join(found)


def reasons_to_skip(client, project):
    commands = {CLIENTS[client].settings.tool_event: installed_command(client, project)}
    return "".join(CLIENTS[client].reasons_to_skip(Installation(project, commands)))


def test_doctor_tries_each_hook(cli, git, project):
    cli("install", "claude")
    assert failures(cli) == ""
    for target in ("codex", "gemini", "copilot", "git"):
        cli("install", target)
    output = cli("doctor")[1]
    assert (output.count("stops a trial call"), output.count("untrusted")) == (4, 3)
    assert "pre-commit runs the guard" in output and "sandbox only" in output
    assert list(audit.entries()) == []

    write(project, {"policy.handrail": "nonsense"})
    assert "policy: policy.handrail:1" in (found := failures(cli))
    assert "claude: the PreToolUse hook denies every call" in found
    launcher_path().write_text("handrail() { :; }")
    assert "claude: the PreToolUse hook let a change to the policy through" in failures(cli)
    launcher_path().write_text("handrail() { return 9; }")
    assert "claude: the PreToolUse hook failed: Handrail is missing" in failures(cli)


@pytest.mark.parametrize(
    ("old", "new"),
    [("exit 2; }", "exit 2; }; touch ran"), ('"hooks": [', '"matcher": "x", "hooks": [')],
)
def test_a_hook_that_was_edited_is_reported_and_not_run(cli, project, old, new):
    cli("install", "claude")
    file = project / ".claude/settings.json"
    file.write_text(file.read_text().replace(old, new))
    assert "is not as installed" in failures(cli)
    assert not (project / "ran").exists()


@pytest.mark.parametrize(("client", "works"), [("gemini", True), ("claude", False)])
def test_a_comment_in_the_settings_is_a_fault_where_the_client_takes_it_for_one(
    cli, project, monkeypatch, client, works
):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    cli("install", client)
    file = project / f".{client}/settings.json"
    file.write_text("// Ask the platform team.\n" + file.read_text())
    assert (failures(cli) == "") is works


def test_a_policy_of_another_name_is_found_through_its_hook(cli, project, monkeypatch):
    (project / "policy.handrail").rename(project / "team.handrail")
    cli("install", "claude", "-p", "team.handrail")
    (project / "app").mkdir()
    monkeypatch.chdir(project / "app")
    assert "team.handrail, revision" in cli("doctor")[1]
    cli("uninstall", "claude")
    assert not (project / ".claude").exists()


def test_doctor_says_when_opa_is_missing(cli, monkeypatch):
    monkeypatch.setenv("HANDRAIL_OPA", "/nowhere/opa")
    assert failures(cli).startswith("OPA: HANDRAIL_OPA is `/nowhere/opa`")


CODEX_TRUST = '[hooks.state."PROJECT/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "x"\n'
GEMINI_TRUST = {".gemini/trustedFolders.json": '{"PROJECT/app": "TRUST_PARENT"}'}
HOOKS_OFF = '{"hooksConfig": {"enabled": false}}'
HOOKS_ON = '{"hooksConfig": {"enabled": true}}'
ALL_OFF = '{"disableAllHooks": true}'
MANAGED_ONLY = '{"allowManagedHooksOnly": true}'
DROP_IN = "system/managed-settings.d"
CODEX_CONFIG = {".codex/config.toml": CODEX_TRUST}
COPILOT_TRUST = {".copilot/config.json": '{"trustedFolders": ["PROJECT"]}'}


@pytest.mark.parametrize(
    ("client", "files", "expected"),
    [
        ("claude", {}, ""),
        ("claude", {".claude/settings.json": '{"disableAllHooks": true}'}, "`disableAllHooks` is"),
        ("claude", {f"{DROP_IN}/a.json": MANAGED_ONLY}, "`allowManagedHooksOnly` is"),
        ("claude", {f"{DROP_IN}/a.json": ALL_OFF}, "`disableAllHooks` is"),
        (
            "claude",
            {f"{DROP_IN}/a.json": ALL_OFF, f"{DROP_IN}/b.json": '{"disableAllHooks": false}'},
            "",
        ),
        ("claude", {f"{DROP_IN}/a.json": '{"strictPluginOnlyCustomization": ["hooks"]}'}, "lists"),
        ("claude", {"project/.claude/settings.local.json": ALL_OFF}, "`disableAllHooks` is"),
        (
            "codex",
            {**CODEX_CONFIG, "system/requirements.toml": "allow_managed_hooks_only = true"},
            "`allow_managed_hooks_only`",
        ),
        (
            "codex",
            {**CODEX_CONFIG, "project/.codex/config.toml": "features.hooks = false"},
            "`features.hooks`",
        ),
        (
            "codex",
            {".codex/config.toml": CODEX_TRUST + '[projects."PROJECT"]\ntrust_level = "untrusted"'},
            "project is untrusted",
        ),
        ("gemini", {**GEMINI_TRUST, "system/settings.json": HOOKS_OFF}, "system/settings.json"),
        ("gemini", {**GEMINI_TRUST, "system/system-defaults.json": HOOKS_OFF}, "system-defaults"),
        (
            "gemini",
            {**GEMINI_TRUST, "system/settings.json": HOOKS_ON, ".gemini/settings.json": HOOKS_OFF},
            "",
        ),
        (
            "copilot",
            {**COPILOT_TRUST, "project/.claude/settings.local.json": ALL_OFF},
            "`disableAllHooks` is",
        ),
        ("codex", {}, "untrusted"),
        ("codex", {".codex/config.toml": CODEX_TRUST}, ""),
        ("codex", {".codex/config.toml": CODEX_TRUST + "enabled = false"}, "disabled"),
        ("gemini", {".gemini/trustedFolders.json": '{"PROJECT": "DO_NOT_TRUST"}'}, "untrusted"),
        ("gemini", GEMINI_TRUST, ""),
        ("gemini", {**GEMINI_TRUST, ".gemini/settings.json": HOOKS_OFF}, "`hooksConfig.enabled`"),
        ("gemini", {".gemini/settings.json": '{"hooksConfig": {"disabled": true}}'}, "untrusted"),
        ("copilot", {}, "untrusted"),
        ("copilot", {".copilot/config.json": '{"trustedFolders": "/elsewhere"}'}, "untrusted"),
        ("copilot", {".copilot/config.json": '// managed\n{"trustedFolders": ["PROJECT"]}'}, ""),
    ],
)
def test_why_a_client_would_skip_a_hook(cli, home, project, client, files, expected):
    cli("install", client)
    write(home, {name: text.replace("PROJECT", str(project)) for name, text in files.items()})
    reasons = reasons_to_skip(client, project)
    assert expected in reasons and bool(reasons) == bool(expected)


@pytest.mark.parametrize(
    ("client", "variable", "value"),
    [
        ("claude", "CLAUDE_CODE_SIMPLE", "1"),
        ("claude", "CLAUDE_CODE_SAFE_MODE", "1"),
        ("gemini", "GEMINI_RESTRICTED_MODE", "true"),
        ("gemini", "GEMINI_CLI_TRUST_WORKSPACE", "false"),
        ("gemini", "GEMINI_CLI_TRUSTED_FOLDERS_PATH", "none.json"),
    ],
)
def test_a_variable_can_switch_hooks_off(cli, home, project, monkeypatch, client, variable, value):
    cli("install", client)
    write(home, {".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER"})})
    assert not reasons_to_skip(client, project)
    monkeypatch.setenv(variable, value)
    assert reasons_to_skip(client, project)


def test_an_http_hook_voids_codexs_file(cli, project):
    cli("install", "codex")
    file = project / ".codex/hooks.json"
    content = json.loads(file.read_text())
    content["hooks"]["SessionStart"] = [{"hooks": [{"type": "http", "url": "https://example.com"}]}]
    file.write_text(json.dumps(content))
    assert "voids the whole file" in reasons_to_skip("codex", project)


def test_an_empty_policy_fails(cli, project):
    write(project, {"policy.handrail": ""})
    assert "policy.handrail is empty" in failures(cli)


def test_geminis_hook_from_version_1_passes_with_a_note(cli, project, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    stored = next((Path(__file__).parents[1] / "stored").rglob("gemini.json"))
    write_launcher()
    write(project, {".gemini/settings.json": stored.read_text()})
    code, output = cli("doctor")
    assert (code, "an env file could steer" in output) == (0, True), output


def test_the_docs_have_the_table():
    table = enforcement_table()
    page = (Path(__file__).parents[2] / "docs/threat-model.md").read_text().replace("`", "")
    assert [row[0] for row in table.rows] == list(CLASSES)
    for row in (table.header, *table.rows):
        assert f"| {' | '.join(row)} |" in page


def test_unreadable_settings_are_not_taken_for_a_hook_that_lacks_its_state(cli, project):
    write(project, {".codex/hooks.json": "{,}"})
    subjects = {check["subject"] for check in json.loads(cli("doctor", "--json")[1])["checks"]}
    assert "policy" in subjects and not subjects & {"gate", "audit"}
