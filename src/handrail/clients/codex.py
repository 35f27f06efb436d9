"""Codex, which reads and searches through its shell, and writes by patch."""

import json
import os
import re
import shlex
import shutil
import subprocess
import threading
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
    Switch,
    ToolUse,
    Variables,
    own_folder,
)
from handrail.clients.configuration import items_at, peek, switched, value_at
from handrail.clients.payloads import mcp_name, read_use
from handrail.clients.transcripts import (
    RecordedCall,
    RecordedResult,
    SessionStart,
    TranscriptReader,
)
from handrail.model.effects import Json

_SYSTEM = Path("/etc/codex")
_PROTECTED = "hooks.json config.toml .env rules/** skills/** prompts/** agents/** plugins/**"
_NAMESPACES = ("multi_agent_v1", "collaboration", "message_user", "goals", "clock", "image_gen")
"""Codex runs one of these and a tool's name together."""
_EVENT_LABELS = {"PreToolUse": "pre_tool_use", "Stop": "stop"}
_SERVER_SECONDS = 10
_SHELL_TOOLS = ("exec_command", "shell_command", "shell", "container.exec")
_UNHOOKED_TOOLS = ("write_stdin", "wait")
_RAN = re.compile(r'Chunk ID: |Exit code: |Wall time: |Success\. |\{\s*"output":')
_REFUSED = re.compile(r"rejected|blocked|denied|aborted|cancelled|failed", re.IGNORECASE)
_NEW_FILE = re.compile(r"^A (.+)$", re.MULTILINE)


def _read(payload: Json, variables: Variables, cwd: str) -> ToolUse:
    use = read_use(CODEX, payload, variables, cwd)
    names = (use.tool.removeprefix(namespace) for namespace in _NAMESPACES)
    return replace(use, tool=next(filter(CODEX.tools.__contains__, names), use.tool))


def _reasons_to_skip(installation: Installation) -> Iterator[str]:
    config = _own_folder(os.environ) / "config.toml"
    managed = [_SYSTEM / "requirements.toml", _SYSTEM / "managed_config.toml"]
    files = [*managed, installation.workspace / ".codex/config.toml", config]
    for feature in ("hooks", "codex_hooks"):
        yield from switched([*files, _SYSTEM / "config.toml"], "features", feature, to=False)
    if installation.level is Level.MANAGED:
        return
    yield from switched(managed, "allow_managed_hooks_only", to=True)
    hooks = _hooks_by_codex(installation)
    if hooks is None:
        yield from _reasons_in_files(installation, config)
    elif not hooks:
        yield f"the project is untrusted, or its hooks do not load: {CODEX.trust_step}"
    for hook in hooks or ():
        if hook.get("trustStatus") not in ("trusted", "managed") or not hook.get("enabled"):
            state = "untrusted" if hook.get("enabled") else "disabled"
            yield f"its {hook.get('eventName')} hook is {state}: {CODEX.trust_step}"


def _hooks_by_codex(installation: Installation) -> list[Json] | None:
    """Ask Codex, which alone can tell whether its record of trust fits the hook as it is now."""
    if not (codex := shutil.which("codex")):
        return None
    client = {"name": "handrail", "version": "1"}
    messages = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(installation.workspace)]}},
    )
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with (
        suppress(OSError, ValueError, LookupError, TypeError, StopIteration),
        subprocess.Popen([codex, "app-server"], stdin=pipe, stdout=pipe, stderr=nowhere) as server,
    ):
        assert server.stdin and server.stdout
        watchdog = threading.Timer(_SERVER_SECONDS, server.terminate)
        watchdog.start()
        try:
            server.stdin.writelines(f"{json.dumps(message)}\n".encode() for message in messages)
            server.stdin.flush()
            reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        finally:
            watchdog.cancel()
            server.terminate()
        hooks = reply["result"]["data"][0]["hooks"]
        return [hook for hook in hooks if hook.get("command") in installation.commands.values()]
    return None


def _reasons_in_files(installation: Installation, config_file: Path) -> Iterator[str]:
    """Yield what can be told without Codex."""
    workspace, config = installation.workspace, peek(config_file)
    file = CODEX.settings.path(installation.level, workspace)
    events = peek(file).get("hooks")
    for event in events if isinstance(events, dict) else ():
        for position, group in enumerate(items_at(events, event)):
            for handler in items_at(group, "hooks"):
                if value_at(handler, "type") == "http":
                    yield f"{file} has a hook of the type `http`, which voids the whole file"
                elif value_at(handler, "command") in installation.commands.values():
                    key = f"{file}:{_EVENT_LABELS.get(event)}:{position}:0"
                    state = value_at(config, "hooks", "state", key)
                    if not value_at(state, "trusted_hash") or value_at(state, "enabled") is False:
                        yield f"its {event} hook is untrusted or disabled: {CODEX.trust_step}"
    trust = value_at(config, "projects", str(workspace), "trust_level")
    if installation.level is Level.PROJECT and trust == "untrusted":
        yield f"the project is untrusted: {CODEX.trust_step}"


def _own_folder(variables: Variables) -> Path:
    return own_folder(variables, "CODEX_HOME", ".codex")


class _CodexTranscript(TranscriptReader):
    """Codex records the calls as the model made them, and gives hooks another form."""

    @staticmethod
    def folders(variables: Variables) -> list[Path]:
        return [_own_folder(variables) / name for name in ("sessions", "archived_sessions")]

    @staticmethod
    def start(record: Json, file: Path) -> SessionStart | None:
        match record:
            case {"type": "session_meta", "payload": {"id": str(session), "cwd": str(cwd)} as meta}:
                spawn = value_at(meta, "source", "subagent", "thread_spawn")
                if parent := value_at(spawn, "parent_thread_id"):
                    role = value_at(spawn, "agent_role") or "default"
                    return SessionStart(session, cwd, str(parent), str(role))
                return SessionStart(session, cwd)
        return None

    def events(self, record: Json) -> Iterator[RecordedCall | RecordedResult]:
        item = record.get("payload") or {}
        match record.get("type"), item:
            case "turn_context", {"cwd": str(cwd)}:
                self._common["cwd"] = cwd
            case "response_item", {"type": str(kind), "call_id": str(identifier)}:
                if kind.endswith("call_output"):
                    yield _recorded_result(identifier, item.get("output"))
                elif call := _as_hooked(item):
                    yield self._call(identifier, *call)


def _as_hooked(item: Json) -> tuple[str, object] | None:
    """Return the tool and the arguments of a recorded call, unless no hook would see it."""
    match item:
        case {"type": "tool_search_call" | "tool_search_output" | "web_search_call"}:
            return None
        case {"type": "local_shell_call", "action": {"command": command}}:
            return "Bash", {"command": _shell_line(command)}
        case {"type": "custom_tool_call", "name": "apply_patch", "input": patch}:
            return "apply_patch", {"command": patch}
        case {"type": "function_call", "name": str(name), "arguments": str(text)}:
            arguments, namespace = json.loads(text or "{}"), str(item.get("namespace") or "")
            if namespace.startswith("mcp__"):
                server = namespace.removeprefix("mcp__").rstrip("_")
                return mcp_name(server, name.lstrip("_")), arguments
            if name in _SHELL_TOOLS:
                command = value_at(arguments, "cmd") or value_at(arguments, "command")
                return "Bash", {"command": _shell_line(command)}
            return None if name in _UNHOOKED_TOOLS else (namespace + name, arguments)
    raise ValueError("a call is of no known form")


def _shell_line(command: object) -> object:
    match command:
        case ["bash" | "zsh" | "sh", "-c" | "-lc", line]:
            return line
        case [*words]:
            return shlex.join(map(str, words))
    return command


def _recorded_result(identifier: str, output: object) -> RecordedResult:
    text = str(output)
    first_line = text[:300].partition("\n")[0]
    ran = bool(_RAN.match(text)) or not _REFUSED.search(first_line)
    _, is_patch, files = text[:100_000].partition("Success. Updated the following files:\n")
    return RecordedResult(identifier, ran, tuple(_NEW_FILE.findall(files)) if is_patch else None)


CODEX: Client = Client(
    name="codex",
    guardrails=Guardrails(
        by_name={
            ".codex": f". {_PROTECTED}",
            ".agents": ". skills/** plugins/**",
            "etc/codex": "**",
        },
        moved={"CODEX_HOME": _PROTECTED},
    ),
    settings=HookSettings(
        file=".codex/hooks.json",
        user_file=lambda variables: _own_folder(variables) / "hooks.json",
        managed_file=lambda: _SYSTEM / "hooks.json",
        managed_switch=Switch("requirements.toml", "features", "hooks"),
        tool_event="PreToolUse",
        stop_event="Stop",
        tool_handler_extras={"onFailure": "block"},
        found_from_below=True,
    ),
    reasons_to_skip=_reasons_to_skip,
    skipping_options="--disable hooks",
    trust_step="start Codex in this project, and trust the hook under /hooks",
    trusted_levels=(Level.PROJECT, Level.USER),
    project_variable=None,  # it runs hooks in the folder where the session began
    answer=AnswerForm(envelope="hookSpecificOutput", constants={"hookEventName": "PreToolUse"}),
    asking=Asking.NEVER,
    read=_read,
    transcripts=_CodexTranscript,
    shell_tool="Bash",
    tools={
        "Bash": tools.shell,
        "apply_patch": tools.patch,
        "view_image": tools.read,
        "web_search": tools.web_search,
        "imagegen": tools.upload("referenced_image_paths"),
        **tools.all_of(
            """update_plan request_user_input request_user_input_async request_permissions
            send_message_to_user_async spawn_agent send_input send_message followup_task wait_agent
            resume_agent interrupt_agent close_agent list_agents list_agent_models tool_search
            get_goal create_goal update_goal get_context_remaining new_context sleep curr_time
            environment_info wait_for_environment list_available_plugins_to_install
            list_mcp_resources list_mcp_resource_templates""",
            tools.harmless,
        ),
    },
    unseen={"network_egress": "web search"},
    caveats=(
        "Codex's web search runs on its provider's servers, and reaches no hook.",
        "What Codex types into a program that is already running counts as inside a script.",
    ),
)
