"""Claude Code. Copilot runs its hooks too."""

import os
from dataclasses import replace
from pathlib import Path

from handrail.effects.catalogue import Catalogue
from handrail.effects.ledger import Ledger
from handrail.enforce.adapters import tools
from handrail.enforce.adapters.client import (
    Client,
    Environment,
    PlanFiles,
    ToolUse,
    command_handler,
    read_use,
)
from handrail.enforce.adapters.copilot import COPILOT
from handrail.enforce.jsonfiles import peek
from handrail.model.effects import ClassUse, Json, ToolCall


def sender(payload: Json, environment: Environment) -> Client:
    """Copilot's variable alone may only mean that Claude Code was started from its shell."""
    by_copilot = _hints_at_copilot(payload, environment) and "permission_mode" not in payload
    return COPILOT if by_copilot else CLAUDE


def _hints_at_copilot(payload: Json, environment: Environment) -> bool:
    return "timestamp" in payload or bool(environment.get("COPILOT_CLI"))


def _read(payload: Json, environment: Environment, cwd: str) -> ToolUse:
    use = read_use(sender(payload, environment), payload, environment, cwd)
    # An allow overrides Copilot's own denials, and would let a command out of Claude's sandbox.
    unsandboxed = use.arguments.get("dangerouslyDisableSandbox")
    return replace(use, takes_allow=not (unsandboxed or _hints_at_copilot(payload, environment)))


def _monitor(use: ToolUse, ledger: Ledger, catalogue: Catalogue) -> None:
    socket = use.arguments.get("ws")
    if isinstance(socket, dict):
        tools.fetch(replace(use, arguments=socket), ledger, catalogue)
    if not socket or "command" in use.arguments:
        tools.shell(use, ledger, catalogue)


def _subagent(use: ToolUse, ledger: Ledger, catalogue: Catalogue) -> None:
    if use.arguments.get("isolation") == "remote":  # no hook of this machine's follows it there
        ledger.add(ToolCall(use.tool))


def _workflow(use: ToolUse, ledger: Ledger, catalogue: Catalogue) -> None:
    if script := use.texts("scriptPath"):
        tools.read(replace(use, arguments={"path": script}), ledger, catalogue)


def _worktree(use: ToolUse, ledger: Ledger, catalogue: Catalogue) -> None:
    discards = ("file_delete",) if use.arguments.get("discard_changes") else ()
    ledger.add(ClassUse((*discards, "workspace_mutation")))


def _plan_files(use: ToolUse) -> list[PlanFiles]:
    if not use.planning:
        return []
    own = use.configuration("CLAUDE_CONFIG_DIR", ".claude")
    project = use.environment.get("CLAUDE_PROJECT_DIR") or use.cwd
    chosen = (peek(path).get("plansDirectory") for path in settings_files(Path(project), Path(own)))
    folders = [os.path.join(project, each) for each in chosen if isinstance(each, str)]
    return [PlanFiles(own, r"plans/[^/]+\.md"), *(PlanFiles(f, r"[^/]+\.md") for f in folders[:1])]


def settings_files(project: Path, own: Path) -> list[Path]:
    """The one that prevails comes first."""
    shared = project / CLAUDE.settings
    return [shared.with_name("settings.local.json"), shared, own / "settings.json"]


CLAUDE = Client(
    name="claude",
    settings=".claude/settings.json",
    tool_event="PreToolUse",
    stop_event="Stop",
    project_variable="CLAUDE_PROJECT_DIR",
    can_ask=True,
    handler=command_handler,
    blocks_on_failure=True,
    read=_read,
    plan_files=_plan_files,
    shell_tool="Bash",
    tools={
        "Bash": tools.shell,
        "Monitor": _monitor,
        "PowerShell": tools.other_shell,
        **tools.all_of("Read NotebookRead LSP", tools.read),
        **tools.all_of("Write Edit MultiEdit NotebookEdit", tools.write),
        "Grep": tools.grep,
        "WebFetch": tools.fetch,
        "WebSearch": tools.web_search,
        "ExitPlanMode": tools.submit_plan,
        "Workflow": _workflow,
        **tools.all_of("Agent Task", _subagent),
        **tools.all_of("EnterWorktree ExitWorktree", _worktree),
        **tools.all_of(
            """Glob LS AskUserQuestion EnterPlanMode Skill SlashCommand ToolSearch StructuredOutput
            TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop
            BashOutput KillShell KillBash ListAgents SendMessage ReportFindings ReadNotifications
            PushNotification ProposeGoal ProposeSkills ScheduleWakeup CronCreate CronDelete
            CronList ListMcpResourcesTool RefreshMcpTools WaitForMcpServers""",
            tools.harmless,
        ),
    },
)
