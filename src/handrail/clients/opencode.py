"""OpenCode, in versions 1 and 2. It has no hooks, so the plugin `opencode.js` runs one."""

import os
import posixpath
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from handrail.clients import tools
from handrail.clients.client import (
    AnswerForm,
    Asking,
    BadPayload,
    Client,
    Guardrails,
    HookSettings,
    Installation,
    Level,
    PayloadKeys,
    PlanFiles,
    Plugin,
    ToolUse,
    Variables,
    own_folder,
)
from handrail.clients.configuration import JsonFile, items_at, peek, value_at
from handrail.clients.payloads import mcp_name, possible_mcp_names, read_use
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.tools.places import spellings
from handrail.model.effects import Json

_SYSTEM = Path("/Library/Application Support" if sys.platform == "darwin" else "/etc", "opencode")
_CONFIG_NAMES = ("opencode.json", "opencode.jsonc")
_PROTECTED = """opencode.json opencode.jsonc tui.json package.json node_modules/**
    plugin/** plugins/** tool/** tools/** agent/** agents/** mode/** modes/**
    command/** commands/** skill/** skills/**"""
_COMMON_KEYS = {"filePath": "path", "patchText": "patch"}
_PLUGIN_IDS = "handrail.*"
_OFFLINE = {
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "npm_config_offline": "true",
}
_START_SECONDS = 90


def _sender(payload: Json, variables: Variables) -> Client:
    return _VERSION_1 if "output" in payload else OPENCODE


def _read(payload: Json, variables: Variables, cwd: str) -> ToolUse:
    """Read either version's call. The plugin adds `sessions`: its own, then each one's parent."""
    client, call = _sender(payload, variables), payload
    if client is _VERSION_1:
        names = {key: value_at(payload, "input", key) for key in ("tool", "sessionID")}
        call = payload | names | {"input": value_at(payload, "output", "args")}
    sessions = items_at(payload, "sessions") or [{}]
    agents = [value_at(session, "agent") for session in sessions]
    agents[0] = payload.get("agent") or agents[0]
    parent = value_at(sessions[0], "parentID")
    subagent = (agents[0] or "default") if parent else None
    use = read_use(client, call | {"parentID": parent, "subagent": subagent}, variables, cwd)
    if use.recorder:
        given = use.arguments
        common = {name: given[key] for key, name in _COMMON_KEYS.items() if key in given}
        if any(given.get(name, value) != value for name, value in common.items()):
            raise BadPayload("the tool has both versions' arguments, and they differ")
        use = replace(use, arguments=given | common)
    return replace(use, planning="plan" in agents)


def _shell(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    for given in use.texts("workdir") or ["."]:
        meanings = (posixpath.join(use.cwd, given), *spellings(given, use.cwd, collector))
        for cwd in dict.fromkeys(map(posixpath.normpath, meanings)):
            tools.shell(replace(use, cwd=cwd), collector, catalogue)


def _grep(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    globs = [*use.texts("include"), "!.git"]
    for root in use.texts("path") or ["."]:
        tools.search(root, use.cwd, ["--hidden"], globs, collector, catalogue)


def _foreign_names(use: ToolUse) -> list[str]:
    """Split `SERVER_TOOL`, where both may hold underscores, by the servers that are configured."""
    sections = (peek(file).get("mcp") for file in _config_files(Path(use.cwd), use.variables))
    tables = (table for mcp in sections for table in (mcp, value_at(mcp, "servers")))
    servers = {server for table in tables if isinstance(table, dict) for server in table}
    known = [
        mcp_name(server, use.tool.removeprefix(f"{server}_"))
        for server in sorted(servers)
        if use.tool.startswith(f"{server}_")
    ]
    return known or [use.tool, *possible_mcp_names(use.tool, "_")]


def _plan_files(use: ToolUse) -> list[PlanFiles]:
    folders = (
        Path(use.cwd, ".opencode/plans"),
        Path.home() / ".opencode/plan",
        own_folder(use.variables, "XDG_DATA_HOME", ".local/share") / "opencode/plans",
    )
    return [PlanFiles(folder, r"[^/]+\.md") for folder in folders] if use.planning else []


def _reasons_to_skip(installation: Installation) -> Iterator[str]:
    """Yield what the settings tell. Starting OpenCode in the project would run a clone's code."""
    if installation.level is Level.MANAGED:
        return  # the administrator's settings are read last, and name the plugin
    for file in _config_files(installation.workspace, os.environ):
        for entry in (*items_at(peek(file), "plugin"), *items_at(peek(file), "plugins")):
            if entry == "-*" or fnmatchcase(str(entry), f"-{_PLUGIN_IDS}"):
                yield f"{file} switches the plugin off with `{entry}`"


def _plugin_files(level: Level, settings: Path) -> dict[Path, bytes]:
    files = {settings.with_suffix(".js"): Path(__file__).with_suffix(".js").read_bytes()}
    if level is Level.MANAGED:
        config = JsonFile.open(_SYSTEM / _CONFIG_NAMES[0])
        for key, entry in _managed_entries(settings).items():
            if entry not in items_at(config.content, key):
                config.content[key] = [*items_at(config.content, key), entry]
        files[config.path] = config.encoded()
    return files


def _remove_plugin(level: Level, settings: Path) -> None:
    if level is Level.MANAGED:
        config = JsonFile.open(_SYSTEM / _CONFIG_NAMES[0])
        for key, entry in _managed_entries(settings).items():
            config.content[key] = [kept for kept in items_at(config.content, key) if kept != entry]
            if not config.content[key]:
                del config.content[key]
        if config.content:
            config.save()
        else:
            config.path.unlink(missing_ok=True)
    settings.with_suffix(".js").unlink(missing_ok=True)


def _managed_entries(settings: Path) -> dict[str, str]:
    """Return what makes version 1 load the plugin, and keeps version 2's users from removing it."""
    return {"plugin": settings.with_suffix(".js").as_uri(), "plugins": _PLUGIN_IDS}


def _loads(level: Level, settings: Path) -> bool | None:
    """Start OpenCode, with no model, in a folder that has at most a copy of the plugin."""
    plugin = settings.with_suffix(".js")
    if not (opencode := shutil.which("opencode")):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        project, report = Path(scratch, "project").resolve(), Path(scratch, "loaded")
        project.mkdir()
        report.touch()
        if level is Level.PROJECT:
            copy = (project / OPENCODE.settings.file).with_name(plugin.name)
            copy.parent.mkdir(parents=True)
            plugin = shutil.copyfile(plugin, copy)
        own = {"HANDRAIL_LOADED_FILE": str(report), "XDG_DATA_HOME": scratch, "PWD": str(project)}

        def run(*arguments: str) -> bytes:
            return subprocess.run(
                [opencode, *arguments],
                cwd=project,
                env={**os.environ, **_OFFLINE, **own},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_START_SECONDS,
            ).stdout

        try:
            if run("--version").startswith(b"1."):
                run("debug", "config")
            else:  # its `plugin list` answers before the plugins have loaded
                run("run", "--standalone", "--model=handrail/none", "nothing")
        except (OSError, subprocess.TimeoutExpired):
            return False
        return any(map(plugin.samefile, report.read_text().splitlines()))


def _config_files(folder: Path, variables: Variables) -> list[Path]:
    folders = [above / name for above in (folder, *folder.parents) for name in (".", ".opencode")]
    folders += [_own_folder(variables), _SYSTEM]
    return [folder / name for folder in folders for name in _CONFIG_NAMES]


def _own_folder(variables: Variables) -> Path:
    usual = own_folder(variables, "XDG_CONFIG_HOME", ".config") / "opencode"
    return Path(variables.get("OPENCODE_CONFIG_DIR") or usual)


OPENCODE: Client = Client(
    name="opencode",
    guardrails=Guardrails(
        by_name={
            ".": " ".join(_CONFIG_NAMES),
            ".opencode": f". {_PROTECTED}",
            ".config/opencode": ". **",
            ".cache/opencode": "**",
            "etc/opencode": "**",
            "Library/*/opencode": "plugin/** plugins/**",
        },
        moved={
            "OPENCODE_CONFIG": ".",
            "OPENCODE_CONFIG_DIR": _PROTECTED,
            "XDG_CONFIG_HOME": "opencode",
        },
    ),
    settings=HookSettings(
        file=".opencode/plugins/handrail.json",
        user_file=lambda variables: _own_folder(variables) / "plugins/handrail.json",
        managed_file=lambda: _SYSTEM / "plugins/handrail.json",
        tool_event="execute.before",
        stop_event="session.idle",
        grouped=False,
        found_from_below=True,
        plugin=Plugin(_plugin_files, _remove_plugin, _loads),
    ),
    reasons_to_skip=_reasons_to_skip,
    skipping_options="version 1's --pure",
    project_variable=None,  # the plugin runs the hook in the folder where the session began
    answer=AnswerForm("decision", "reason"),
    asking=Asking.ALWAYS,
    payload_keys=PayloadKeys(
        tool="tool",
        arguments="input",
        subagent_id="parentID",
        subagent_type="subagent",
        session="sessionID",
        parent_session="parentID",
    ),
    sender=_sender,
    read=_read,
    foreign_names=_foreign_names,
    plan_files=_plan_files,
    shell_tool="shell",
    tools={
        **tools.all_of("bash shell", _shell),
        "read": tools.read,
        **tools.all_of("write edit", tools.write),
        **tools.all_of("apply_patch patch", tools.patch),
        "grep": _grep,
        "webfetch": tools.fetch,
        "websearch": tools.web_search,
        "plan_exit": tools.submit_plan,
        # Each call and each `fetch` in the code of `execute` is judged as it is made.
        **tools.all_of(
            """glob task subagent skill todowrite question invalid plan_enter execute
            opencode_session_rename opencode_models opencode_list_mcp_resources""",
            tools.harmless,
        ),
    },
    unseen={"secret_access": "@file"},
    caveats=(tools.FILE_MENTIONS, "Under version 1 of opencode an ask is denied."),
)
_VERSION_1 = replace(OPENCODE, asking=Asking.NEVER)
