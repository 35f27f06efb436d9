"""Claude Code. Copilot runs its hooks too."""

import os
import re
import sys
from collections.abc import Iterator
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
    PlanFiles,
    ToolUse,
    Variables,
    own_folder,
)
from handrail.clients.configuration import items_at, peek, switched, value_at
from handrail.clients.copilot import COPILOT
from handrail.clients.payloads import read_use
from handrail.clients.transcripts import (
    RecordedCall,
    RecordedResult,
    SessionStart,
    TranscriptReader,
)
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.tools.places import touch
from handrail.model.effects import ClassUse, Json, ToolCall
from handrail.model.vocabulary import Subject
from handrail.patterns.hosts import endpoints

_SYSTEM = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)
_SKIPPING_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
_PROTECTED = """settings.json settings.local.json
    hooks/** skills/** commands/** agents/** workflows/** plugins/**"""
_FAILED_RUN = re.compile(r"(Error: )?(Exit code \d|Command timed out|Request failed with status)")
"""Any other error may be a refusal, whose words a hook or a person chooses."""
_NEW_FILE = re.compile(r"File created successfully at: (.+?)(?: \(.*)?$", re.MULTILINE)
_MODE_AFTER = {"EnterPlanMode": "plan", "ExitPlanMode": "default"}


def _sender(payload: Json, variables: Variables) -> Client:
    """Tell the two apart. Copilot's variable may only mean that its shell started Claude."""
    by_copilot = _hints_at_copilot(payload, variables) and "permission_mode" not in payload
    return COPILOT if by_copilot else CLAUDE


def _hints_at_copilot(payload: Json, variables: Variables) -> bool:
    return "timestamp" in payload or bool(variables.get("COPILOT_CLI"))


def _read(payload: Json, variables: Variables, cwd: str) -> ToolUse:
    use = read_use(_sender(payload, variables), payload, variables, cwd, CLAUDE.payload_keys)
    use = replace(use, arguments=use.arguments | _as_understood(use))
    # An allow overrides Copilot's own denials, and would let a command out of Claude's sandbox.
    unsandboxed = use.arguments.get("dangerouslyDisableSandbox")
    return replace(use, takes_allow=not (unsandboxed or _hints_at_copilot(payload, variables)))


def _as_understood(use: ToolUse) -> Json:
    """Return the skill, subagent or host that a call means, in one spelling, for `when arg`."""
    match use.tool, use.arguments:
        case "Skill", {"skill": str(skill)}:
            return {"skill": skill.strip().removeprefix("/").lower()}
        case "Agent" | "Task", _:
            return {"agent": "".join(use.texts("subagent_type")).lower() or "general-purpose"}
        case "WebFetch", {"url": str(url)}:
            return {"domain": [host for host, _ in endpoints(url) if host]}
    return {}


def _monitor(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    socket = use.arguments.get("ws")
    if isinstance(socket, dict):
        tools.fetch(replace(use, arguments=socket), collector, catalogue)
    if not socket or "command" in use.arguments:
        tools.shell(use, collector, catalogue)


def _subagent(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    if use.tool != "Agent":  # a rule for the present name holds for the former one
        tools.called(ToolCall("Agent", plumbing=True), use, collector, catalogue)
    if use.arguments.get("isolation") == "remote":  # no hook of this machine's follows it there
        tools.called(ToolCall(use.tool), use, collector, catalogue)


def _workflow(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for script in use.texts("scriptPath"):
        touch(Subject.READ, script, use.cwd, collector)


def _artifact(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    tools.upload("file_path", "file_paths")(use, collector, catalogue)
    for folder in use.texts("out_dir"):
        for asset in use.texts("asset_id"):
            touch(Subject.WRITE, f"{folder}/{asset}", use.cwd, collector)


def _enter_worktree(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    if not use.texts("path"):  # to enter one that exists is only to change directory
        collector.add(ClassUse(("workspace_mutation",)))


def _exit_worktree(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    if use.arguments.get("action") != "keep":
        discards = ("file_delete",) if use.arguments.get("discard_changes") else ()
        collector.add(ClassUse((*discards, "workspace_mutation")))


def _plan_files(use: ToolUse) -> list[PlanFiles]:
    if not use.planning:
        return []
    project = Path(use.variables.get("CLAUDE_PROJECT_DIR") or use.cwd)
    places = [PlanFiles(_own_folder(use.variables), r"plans/[^/]+\.md")]
    for file in _settings_files(project, use.variables):
        if isinstance(chosen := peek(file).get("plansDirectory"), str):
            return [*places, PlanFiles(project / chosen, r"[^/]+\.md")]
    return places


def _reasons_to_skip(installation: Installation) -> Iterator[str]:
    managed = _managed_files()
    if installation.level is Level.MANAGED:
        yield from switched(managed, "disableAllHooks", to=True)
        return
    files = [*managed, *_settings_files(installation.workspace, os.environ)]
    yield from switched(files, "disableAllHooks", to=True)
    yield from switched(managed, "allowManagedHooksOnly", to=True)
    yield from switched(managed, "strictPluginOnlyCustomization", to=True)
    for file in managed:
        if "hooks" in items_at(peek(file), "strictPluginOnlyCustomization"):
            yield f"`strictPluginOnlyCustomization` in {file} lists `hooks`"
    for name in _SKIPPING_VARIABLES:
        if os.environ.get(name, "").lower() in ("1", "true", "yes", "on"):
            yield f"{name} is set"


def _managed_files() -> list[Path]:
    """Return an administrator's settings files, the one that prevails first."""
    moved = os.environ.get("CLAUDE_CODE_MANAGED_SETTINGS_PATH")
    files = []
    for folder in (Path(moved), _SYSTEM) if moved else (_SYSTEM,):
        files += sorted(folder.glob("managed-settings.d/[!.]*.json"), reverse=True)
        files.append(folder / "managed-settings.json")
    return files


def _settings_files(project: Path, variables: Variables) -> list[Path]:
    """Return the project's and the user's settings files, the one that prevails first."""
    shared = project / CLAUDE.settings.file
    own = _own_folder(variables) / "settings.json"
    return [shared.with_name("settings.local.json"), shared, own]


def _own_folder(variables: Variables) -> Path:
    return own_folder(variables, "CLAUDE_CONFIG_DIR", ".claude")


class _ClaudeTranscript(TranscriptReader):
    """A subagent's messages are in a file of its own, or in its parent's records of progress."""

    def __init__(self, start: SessionStart) -> None:
        super().__init__(start)
        self._tools: dict[str, str] = {}
        self._subagents: dict[str, str] = {}

    @staticmethod
    def folders(variables: Variables) -> list[Path]:
        return [_own_folder(variables) / "projects"]

    @staticmethod
    def start(record: Json, file: Path) -> SessionStart | None:
        match record:
            case {"sessionId": str(session), "cwd": str(cwd), "isSidechain": True}:
                kind = peek(file.with_suffix(".meta.json")).get("agentType") or "default"
                return SessionStart(session, cwd, subagent=str(kind))
            case {"sessionId": str(session), "cwd": str(cwd)}:
                return SessionStart(session, cwd)
        return None

    def events(self, record: Json) -> Iterator[RecordedCall | RecordedResult]:
        for key, name in (("cwd", "cwd"), ("permissionMode", "permission_mode")):
            if isinstance(record.get(key), str):
                self._common[name] = record[key]
        match record:
            case {"message": {"content": list(blocks)}}:
                subagent = self._common["agent_type"]
            case {"data": {"message": {"message": {"content": list(blocks)}}}}:
                subagent = self._subagents.get(str(record.get("parentToolUseID")), "default")
            case _:
                return
        for block in blocks:
            match block:
                case {"type": "tool_use", "id": str(identifier), "name": str(tool)}:
                    self._tools[identifier] = tool
                    if kind := value_at(block, "input", "subagent_type"):
                        self._subagents[identifier] = str(kind)
                    yield self._call(identifier, tool, block.get("input"), agent_type=subagent)
                case {"type": "tool_use"}:
                    raise ValueError("a call has no id or no name")
                case {"type": "tool_result", "tool_use_id": str(identifier)}:
                    yield self._result(identifier, block)

    def _result(self, identifier: str, block: Json) -> RecordedResult:
        tool, content = self._tools.pop(identifier, ""), block.get("content")
        text = str(value_at(content[0], "text") if content and type(content) is list else content)
        if block.get("is_error"):
            return RecordedResult(identifier, ran=bool(_FAILED_RUN.match(text)))
        if tool in _MODE_AFTER:
            self._common["permission_mode"] = _MODE_AFTER[tool]
        if CLAUDE.tools.get(tool) is not tools.write:
            return RecordedResult(identifier, ran=True)
        new = _NEW_FILE.match(text)
        return RecordedResult(identifier, ran=True, made=new.groups() if new else ())


CLAUDE: Client = Client(
    name="claude",
    guardrails=Guardrails(
        by_name={
            ".": ".mcp.json .claude.json",
            ".claude": f". {_PROTECTED}",
            "etc/claude-code": "**",
            "ClaudeCode": "managed-settings.json managed-settings.d/** managed-mcp.json",
        },
        moved={
            "CLAUDE_CONFIG_DIR": _PROTECTED,
            "CLAUDE_CODE_MANAGED_SETTINGS_PATH": ".",
            "CLAUDE_CODE_PLUGIN_CACHE_DIR": ".",
        },
    ),
    settings=HookSettings(
        file=".claude/settings.json",
        local_file=".claude/settings.local.json",
        user_file=lambda variables: _own_folder(variables) / "settings.json",
        managed_file=lambda: _SYSTEM / "managed-settings.d/handrail.json",
        tool_event="PreToolUse",
        stop_event="Stop",
        tool_handler_extras={"onFailure": "block"},
    ),
    reasons_to_skip=_reasons_to_skip,
    skipping_options="--bare or --safe-mode",
    project_variable="CLAUDE_PROJECT_DIR",
    answer=AnswerForm(envelope="hookSpecificOutput", constants={"hookEventName": "PreToolUse"}),
    asking=Asking.ALWAYS,
    sender=_sender,
    read=_read,
    plan_files=_plan_files,
    transcripts=_ClaudeTranscript,
    shell_tool="Bash",
    tools={
        "Bash": tools.shell,
        "Monitor": _monitor,
        "PowerShell": tools.other_shell,
        **tools.all_of("Read NotebookRead LSP", tools.read),
        **tools.all_of("Write Edit MultiEdit NotebookEdit", tools.write),
        "Grep": tools.grep,
        "WebFetch": tools.fetch,
        "Skill": tools.harmless,
        "WebSearch": tools.web_search,
        "ExitPlanMode": tools.submit_plan,
        "Workflow": _workflow,
        **tools.all_of("Agent Task", _subagent),
        "EnterWorktree": _enter_worktree,
        "ExitWorktree": _exit_worktree,
        "Artifact": _artifact,
        "Projects": tools.upload("local_path"),
        **tools.all_of(
            """Glob LS AskUserQuestion EnterPlanMode SlashCommand ToolSearch StructuredOutput
            TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop
            BashOutput KillShell KillBash ListAgents SendMessage ReportFindings ReadNotifications
            PushNotification ProposeGoal ProposeSkills ScheduleWakeup CronCreate CronDelete
            CronList ListMcpResourcesTool RefreshMcpTools WaitForMcpServers
            ShowOnboardingRolePicker OfferChromeSetup""",
            tools.harmless,
        ),
    },
    unseen={"secret_access": "@file"},
    caveats=(tools.FILE_MENTIONS,),
)
