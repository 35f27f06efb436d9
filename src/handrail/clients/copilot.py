"""Copilot CLI. Under Claude Code's settings it sends Claude's tool names, with its own keys."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from handrail.clients import tools
from handrail.clients.client import (
    AnswerForm,
    Asking,
    Client,
    Guardrails,
    HookSettings,
    Installation,
    Level,
    PayloadKeys,
    PlanFiles,
    ToolUse,
    Variables,
    own_folder,
)
from handrail.clients.configuration import items_at, peek, switched
from handrail.clients.payloads import mcp_name, possible_mcp_names, read_use
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.shell import walk_line
from handrail.model.effects import Json

_SYSTEM = Path("/etc/github-copilot")
_BUILT_IN_SERVER = "github-mcp-server"
_PROTECTED = """config.json settings.json mcp-config.json lsp-config.json
    hooks/** skills/** agents/** extensions/** installed-plugins/**"""


def _read(payload: Json, variables: Variables, cwd: str) -> ToolUse:
    if "tool_name" in payload:
        return read_use(COPILOT, payload, variables, cwd, PayloadKeys())
    if isinstance(arguments := payload.get("toolArgs"), str):
        with suppress(ValueError):  # it is JSON text, or else a patch
            payload = {**payload, "toolArgs": json.loads(arguments)}
    return read_use(COPILOT, payload, variables, cwd)


def _edit(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record an edit or a patch, which go by one name."""
    if patches := use.texts("patch", "input"):
        tools.patch(replace(use, arguments={"patch": patches}), collector, catalogue)
    if not patches or use.texts("path", "file_path"):
        viewing = use.tool == "str_replace_editor" and use.arguments.get("command") == "view"
        (tools.read if viewing else tools.write)(use, collector, catalogue)


def _type_into_shell(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for text in use.texts("input"):
        walk_line(text.replace("{enter}", "\n"), use.cwd, collector, catalogue)


def _foreign_names(use: ToolUse) -> list[str]:
    """Split `SERVER-TOOL`, where both may hold hyphens, by the servers that are configured."""
    project = Path(use.variables.get("COPILOT_PROJECT_DIR") or use.cwd)
    own = _own_folder(use.variables)
    servers = {_BUILT_IN_SERVER}
    for file in (own / "mcp-config.json", project / ".mcp.json", project / ".github/mcp.json"):
        if isinstance(listed := peek(file).get("mcpServers"), dict):
            servers.update(listed)
    known = [
        mcp_name(server, use.tool.removeprefix(f"{server}-"))
        for server in sorted(servers)
        if use.tool.startswith(f"{server}-")
    ]
    return known or possible_mcp_names(use.tool, "-") or [use.tool]


def _plan_files(use: ToolUse) -> list[PlanFiles]:
    return [PlanFiles(_own_folder(use.variables), r"session-state/[^/]+/plan\.md")]


def _reasons_to_skip(installation: Installation) -> Iterator[str]:
    if installation.level is Level.MANAGED:
        return
    workspace = installation.workspace
    own = [_own_folder(os.environ) / name for name in ("settings.json", "config.json")]
    names = ("settings.local.json", "settings.json")
    for files in (
        [*(workspace / ".github/copilot" / name for name in names), *own],
        [workspace / ".claude" / name for name in names],
        [COPILOT.settings.path(installation.level, workspace)],
    ):
        yield from switched(files, "disableAllHooks", to=True)
    if installation.level is Level.USER:
        return
    keys = ("trustedFolders", "trusted_folders")
    trusted = [str(folder) for file in own for key in keys for folder in items_at(peek(file), key)]
    if os.environ.get("COPILOT_ALLOW_ALL") != "true" and not any(
        workspace.is_relative_to(os.path.realpath(folder)) for folder in trusted
    ):
        yield f"the folder is untrusted: {COPILOT.trust_step}"


def _own_folder(variables: Variables) -> Path:
    return own_folder(variables, "COPILOT_HOME", ".copilot")


COPILOT: Client = Client(
    name="copilot",
    guardrails=Guardrails(
        by_name={
            ".github": "mcp.json lsp.json hooks/** skills/** agents/** extensions/**",
            ".github/copilot": "settings.json settings.local.json",
            ".copilot": f". {_PROTECTED}",
            "etc/github-copilot": "**",
        },
        moved={"COPILOT_HOME": _PROTECTED},
    ),
    settings=HookSettings(
        file=".github/hooks/handrail.json",
        user_file=lambda variables: _own_folder(variables) / "hooks/handrail.json",
        managed_file=lambda: _SYSTEM / "policy.d/handrail.json",
        tool_event="preToolUse",
        stop_event="agentStop",
        handler=lambda command, timeout: {
            "type": "command",
            "bash": command,
            "timeoutSec": timeout,
        },
        grouped=False,
        skeleton={"version": 1},
        found_from_below=True,
    ),
    reasons_to_skip=_reasons_to_skip,
    trust_step="start Copilot in this project and trust the folder, or pass --trust-folder",
    project_variable="COPILOT_PROJECT_DIR",
    answer=AnswerForm(),
    asking=Asking.ALWAYS,
    payload_keys=PayloadKeys(
        tool="toolName",
        arguments="toolArgs",
        subagent_id="agentId",
        subagent_type="agentType",
        session="sessionId",
        parent_session="parentAgentId",
    ),
    other_event_keys=("stopReason", "agentName", "hookName", "toolResult"),
    read=_read,
    foreign_names=_foreign_names,
    plan_files=_plan_files,
    shell_tool="bash",
    tools={
        **tools.all_of("bash Bash", tools.shell),
        "write_bash": _type_into_shell,
        **tools.all_of("powershell write_powershell", tools.other_shell),
        **tools.all_of("view Read", tools.read),
        **tools.all_of("create Write", tools.write),
        **tools.all_of("edit Edit str_replace_editor", _edit),
        "apply_patch": tools.patch,
        **tools.all_of("grep rg Grep", tools.grep),
        **tools.all_of("web_fetch WebFetch", tools.fetch),
        **tools.all_of("web_search WebSearch", tools.web_search),
        **tools.all_of("exit_plan_mode ExitPlanMode", tools.submit_plan),
        **tools.all_of(
            """glob Glob task Agent Task ask_user AskUserQuestion update_todo TodoWrite skill Skill
            read_bash stop_bash list_bash read_agent write_agent list_agents report_intent
            task_complete sql session_store_sql fetch_copilot_cli_documentation
            tool_search_tool""",
            tools.harmless,
        ),
    },
)
