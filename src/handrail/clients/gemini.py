"""Gemini CLI, which takes liberties with the paths that its model writes."""

import os
import posixpath
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from handrail.clients import tools
from handrail.clients.client import (
    MACHINE_VARIABLES,
    AnswerForm,
    Asking,
    Client,
    Guardrails,
    HookSettings,
    Installation,
    Level,
    PlanFiles,
    Switch,
    ToolUse,
    Variables,
    command_handler,
    own_folder,
)
from handrail.clients.configuration import items_at, peek, switched
from handrail.clients.payloads import mcp_name, possible_mcp_names, read_use
from handrail.effects.catalogue import Catalogue
from handrail.effects.catalogue.describe import SYSTEM_DIRECTORIES
from handrail.effects.collector import EffectCollector
from handrail.effects.files import Kind
from handrail.effects.tools.places import reach, touch
from handrail.effects.walk import EntryBudget, EntryBudgetExceeded, WalkFilter, entries_under
from handrail.model.effects import UNKNOWN, Json
from handrail.model.variables import CONTEXT_VARIABLES
from handrail.model.vocabulary import Subject

_SCHEME = r"[a-z]{1,20}://"
_URL = re.compile(rf"{_SCHEME}\S+?(?=\]?[,;|(<]{_SCHEME}|\s|$)", re.IGNORECASE)
"""A URL ends at white space, or where a list or a Markdown link goes on to another."""
_ENTRIES_SEARCHED = 50_000
"""The limit for a file that was named by the end of its path. Gemini stops at 50 folders."""
_NOT_SEARCHED = (".git", "node_modules")

_SYSTEM = Path(
    "/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli"
)
_MOVED_FILES = (
    "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
    "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
    "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
)
_OBEYED = (*CONTEXT_VARIABLES.values(), *MACHINE_VARIABLES)
_NOT_FROM_ENV_FILE = (
    *_OBEYED,
    *_MOVED_FILES,
    *("GEMINI_CLI_HOME", "GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_RESTRICTED_MODE"),
    *("NODE_OPTIONS", "LD_LIBRARY_PATH"),
)
"""Gemini loads a workspace's `.env`, where these would steer the hook or switch it off."""
_HOOK_VARIABLES = {
    # Gemini fills these in from its own environment, which it strips for a hook in GitHub Actions.
    **{name: f"${{{name}:-}}" for name in (*_OBEYED, "HANDRAIL_OPA_TOKEN") if name != "HOME"},
    # By these, a file could take over the hook's shell before it has run a command.
    **dict.fromkeys(("BASH_ENV", "SHELLOPTS", "LD_PRELOAD", "LD_AUDIT"), ""),
}
_PYTHON_VARIABLES = dict.fromkeys(
    ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONWARNINGS", "PYTHONPYCACHEPREFIX"), ""
)
"""They count only in a clone's first call, which runs `handrail` from PATH."""


def _shell(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for folder in _meanings(use.texts("dir_path", "directory") or ["."]):
        cwd = posixpath.normpath(posixpath.join(use.cwd, folder))
        tools.shell(replace(use, cwd=cwd), collector, catalogue)


def _read(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for path in _meanings(tools.paths(use)):
        touch(Subject.READ, path, use.cwd, collector)


def _write(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for path in _meanings(tools.paths(use)):
        touch(Subject.WRITE, path, use.cwd, collector)


def _replace(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for path in _meanings(tools.paths(use)):
        lost = not path.startswith("/") and collector.kind(path, use.cwd) is None
        for found in (path, *(_ending_in(path, use.cwd, collector) if lost else ())):
            touch(Subject.WRITE, found, use.cwd, collector)


def _grep(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    options = ["--no-ignore"] if use.arguments.get("no_ignore") else []
    ripgrep = shutil.which("rg", path=use.variables.get("PATH")) or ""
    if posixpath.dirname(ripgrep) not in SYSTEM_DIRECTORIES:
        options.append("--hidden")  # it then uses `git grep`
    globs = use.texts("include_pattern", "include")
    for root in _meanings(use.texts("dir_path", "path") or ["."]):
        tools.search(root, use.cwd, options, globs, collector, catalogue)


def _read_many(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    excluded = [f"!{glob}" for glob in use.texts("exclude")]
    options = ["--hidden", "--glob-case-insensitive"]
    options += ["--no-ignore"] if use.arguments.get("file_filtering_options") else []
    for pattern in _meanings(use.required("include", "paths")):
        wild = None if collector.kind(pattern, use.cwd) else re.search(r"[^/]*[*?\[{(].*", pattern)
        root, globs = (pattern[: wild.start()], [wild[0]]) if wild else (pattern, [])
        tools.search(root or ".", use.cwd, options, globs + excluded, collector, catalogue)


def _fetch(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    in_prose = [url.rstrip(".,;:!?*)>\"'`") for url in _URL.findall(" ".join(use.texts("prompt")))]
    for url in use.texts("url") + in_prose or [UNKNOWN]:
        reach(url, collector)


def _meanings(paths: list[str]) -> list[str]:
    """Return each reading, as Gemini may drop `@` or `file://` and undo percent signs."""
    bare = [re.sub(r"^(@[/\\]*|file://[^/]*)", "", path.replace("\0", "")) for path in paths]
    return list(dict.fromkeys([*paths, *bare, *map(unquote, bare)]))


def _ending_in(path: str, top: str, collector: EffectCollector) -> Iterator[str]:
    ending = path.replace("\\", "/")
    walk_filter = WalkFilter(
        enters=lambda entry: entry.name not in _NOT_SEARCHED,
        touches=lambda entry: entry.name == posixpath.basename(ending),
    )
    budget = EntryBudget(_ENTRIES_SEARCHED)
    with suppress(EntryBudgetExceeded):
        for entry in entries_under(collector.files, top, walk_filter, budget):
            if entry.kind is not Kind.DIRECTORY and entry.path.endswith(ending):
                yield entry.path


def _foreign_names(use: ToolUse) -> list[str]:
    match use.payload.get("mcp_context"):
        case {"server_name": str(server), "tool_name": str(tool)}:
            return [mcp_name(server, tool)]
    if not use.tool.startswith("mcp_"):
        return [use.tool]
    return possible_mcp_names(use.tool.removeprefix("mcp_"), "_") or [use.tool]


def _plan_files(use: ToolUse) -> list[PlanFiles]:
    files = [PlanFiles(_own_folder(use.variables), r"tmp/[^/]+/([^/]+/)?plans/[^/]+\.md")]
    if use.planning and (chosen := use.variables.get("GEMINI_PLANS_DIR")):
        files.append(PlanFiles(Path(chosen), r"[^/]+\.md"))
    return files


def _handler(command: str, seconds: int) -> Json:
    return {**command_handler(command, seconds * 1000), "env": _HOOK_VARIABLES}


def _reasons_to_skip(installation: Installation) -> Iterator[str]:
    system = Path(os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or _SYSTEM / "settings.json")
    defaults = os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
    fallbacks = [
        _own_folder(os.environ) / "settings.json",
        Path(defaults or system.with_name("system-defaults.json")),
    ]
    files = [system, installation.workspace / GEMINI.settings.file, *fallbacks]
    yield from switched(files, "hooksConfig", "enabled", to=False)
    for file in files:
        disabled = items_at(peek(file), "hooksConfig", "disabled")
        if any(command in disabled for command in installation.commands.values()):
            yield f"`hooksConfig.disabled` in {file} lists it"
    if installation.level is Level.MANAGED and system != GEMINI.settings.managed_file():
        yield "GEMINI_CLI_SYSTEM_SETTINGS_PATH names another file"
    needs_trust = installation.level is Level.PROJECT
    if needs_trust and not _is_trusted(installation.workspace, [system, *fallbacks]):
        yield f"the folder is untrusted: {GEMINI.trust_step}"


def _is_trusted(workspace: Path, settings: list[Path]) -> bool:
    if os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return False
    if (forced := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return forced == "true"
    if any(switched(settings, "security", "folderTrust", "enabled", to=False)):
        return True
    moved = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    listed = peek(Path(moved or _own_folder(os.environ) / "trustedFolders.json"))
    levels = {
        Path(folder).parent if level == "TRUST_PARENT" else Path(folder): level
        for folder, level in listed.items()
    }
    nearest = next(filter(levels.__contains__, (workspace, *workspace.parents)), None)
    return nearest is not None and levels[nearest] in ("TRUST_FOLDER", "TRUST_PARENT")


def _own_folder(variables: Variables) -> Path:
    return own_folder(variables, "GEMINI_CLI_HOME", "") / ".gemini"


GEMINI: Client = Client(
    name="gemini",
    guardrails=Guardrails(
        by_name={
            ".gemini": """. settings.json trustedFolders.json .env
                hooks/** skills/** commands/** agents/** extensions/** policies/**""",
            ".agents": ". skills/**",
            "etc/gemini-cli": "**",
            "GeminiCli": "settings.json system-defaults.json policies/**",
        },
        moved=dict.fromkeys(_MOVED_FILES, "."),  # GEMINI_CLI_HOME holds a `.gemini`
    ),
    settings=HookSettings(
        file=".gemini/settings.json",
        user_file=lambda variables: _own_folder(variables) / "settings.json",
        managed_file=lambda: _SYSTEM / "settings.json",
        managed_switch=Switch("settings.json", "hooksConfig", "enabled"),
        tool_event="BeforeTool",
        stop_event="AfterAgent",
        handler=_handler,
        tool_handler_extras={"env": _HOOK_VARIABLES | _PYTHON_VARIABLES},
        list_items={("advanced", "excludedEnvVars"): _NOT_FROM_ENV_FILE},
        takes_comments=True,
    ),
    reasons_to_skip=_reasons_to_skip,
    skipping_options="--skip-trust",
    trust_step="start Gemini in this project, and trust the folder",
    project_variable="GEMINI_PROJECT_DIR",
    env_files=(".gemini/.env", ".env"),
    answer=AnswerForm("decision", "reason"),
    asking=Asking.IF_INTERACTIVE,  # with nobody at the terminal it would wait for ever
    stop_refusal="deny",
    read=lambda payload, variables, cwd: read_use(GEMINI, payload, variables, cwd),
    foreign_names=_foreign_names,
    plan_files=_plan_files,
    shell_tool="run_shell_command",
    tools={
        "run_shell_command": _shell,
        "read_file": _read,
        "read_many_files": _read_many,
        "write_file": _write,
        "replace": _replace,
        **tools.all_of("grep_search search_file_content", _grep),
        "web_fetch": _fetch,
        "google_web_search": tools.web_search,
        "exit_plan_mode": tools.submit_plan,
        **tools.all_of(
            """glob list_directory ask_user write_todos update_topic enter_plan_mode invoke_agent
            complete_task activate_skill get_internal_docs list_background_processes
            read_background_output list_mcp_resources tracker_create_task tracker_update_task
            tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize""",
            tools.harmless,
        ),
    },
    unseen={"secret_access": "@file"},
    caveats=(tools.FILE_MENTIONS,),
)
