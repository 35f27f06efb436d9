"""Whether what is installed would stop anything: each part is tried, not only looked for."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from handrail.audit import logfile
from handrail.clients import CLIENTS
from handrail.clients.client import Client, Installation, Level, Plugin
from handrail.clients.configuration import JsonFile
from handrail.guard.changes import Checkout
from handrail.hooks import githook, managed, relay, settings
from handrail.hooks.hook import Hook, hook_in, level_in, observing_notice
from handrail.hooks.hook_run import DOCTOR_SESSION
from handrail.hooks.installation import is_found_from_below
from handrail.hooks.launcher import launcher_is_current, launcher_path
from handrail.language.diagnostics import shown_path
from handrail.language.loader import POLICY_FILE
from handrail.model.binary import find_opa
from handrail.model.documents import read_bytes
from handrail.model.effects import Json
from handrail.model.errors import HandrailError, InputError
from handrail.model.request import Request
from handrail.opa.baseline import server_file
from handrail.opa.cache import CacheKey, PolicyCache
from handrail.opa.loading import LayeredPolicy
from handrail.opa.project import Project
from handrail.opa.trust import is_trusted
from handrail.sandbox.backend import missing_backend

_TRIAL = "touch policy.handrail"
"""A command that is never run. No policy allows it, so a working hook always objects."""


class Check(NamedTuple):
    """One line of the doctor's report."""

    status: Literal["ok", "note", "WARN", "FAIL"]
    subject: str
    detail: str


def examine(project: Project, opa_url: str | None) -> Iterator[Check]:
    """Yield a check of each part that enforces a project's policy."""
    project, installed_url = settings.as_installed(project)
    workspace = project.workspace.resolve()
    if server_file() in project.layer_files().values():
        yield from _baseline()
    hooks = [
        check
        for client in CLIENTS.values()
        for level in Level
        for check in _hooks(client, level, workspace)
    ]
    opa_url = opa_url or installed_url
    if hooks and not (opa_url or project.layer_files()):
        yield Check("note", "policy", "there is none here, so the hooks say nothing")
    else:
        yield from _policy(project, opa_url)
    yield from hooks or [Check("note", "hooks", "none is installed: `handrail install AGENT`")]
    if any(check.status != "note" for check in hooks):
        yield from _state()
    yield from _commit_guard(workspace)
    missing = missing_backend()
    yield Check("note", "sandbox", missing) if missing else Check("ok", "sandbox", "srt is there")


def _policy(project: Project, opa_url: str | None) -> Iterator[Check]:
    try:
        where = opa_url or str(find_opa())
        if not (opa_url or project.layer_files()):
            raise InputError(f"there is no {POLICY_FILE} here or above; try `handrail init`")
        key = CacheKey(project, opa_url)
        with PolicyCache() as cache:
            verdict = cache.consult(key, lambda judge: judge.decide(Request(command=_TRIAL)))
    except HandrailError as error:
        yield Check("FAIL", "policy" if isinstance(error, InputError) else "OPA", str(error))
        return
    name = "OPA's bundle" if opa_url else "the layers"
    name = shown_path(project.policy_file) if project.policy_file else name
    yield Check("ok", "OPA", where)
    yield Check("ok", "policy", f"{name}, revision {verdict.revision}")
    if project.layer_files():
        yield from _layers(project)


def _baseline() -> Iterator[Check]:
    """Ask the server now. If there is no good bundle, the policy's check says why."""
    from handrail.opa.baseline.store import BaselineStore  # it imports `requests`

    with suppress(HandrailError):
        store = BaselineStore(server_file())
        problem = store.refresh().problem
        if sources := store.sources():
            kept = f"serial {sources.serial} from {store.server.shown_url}"
            detail = f"{kept} still decides, since {problem}" if problem else f"{kept} is current"
            yield Check("note" if problem else "ok", "baseline", detail)


def _layers(project: Project) -> Iterator[Check]:
    policy = LayeredPolicy(project).current().policy
    for part in policy.layers:
        yield Check("ok", "layer", f"{part.layer.kind}: {shown_path(part.files[0])}")
    if project.policy_file and is_trusted(project.workspace):
        yield Check("ok", "trust", "this project is trusted")
    elif project.policy_file:
        effect = "under a user's or a managed hook its policy only tightens"
        yield Check("note", "trust", f"this project is not trusted, so {effect}: `handrail trust`")


def _hooks(client: Client, level: Level, workspace: Path) -> Iterator[Check]:
    path = client.settings.path(level, workspace)
    try:
        file = settings.as_the_client_reads(client, path)
        commands = settings.installed_commands(client, file, level)
    except (InputError, OSError) as error:
        ours = b"Handrail is missing" in _content(path)
        yield Check("FAIL" if ours else "note", client.name, str(error))
        return
    if not commands:
        return
    for event, command in commands.items():
        yield from _hook(client, file, event, command, workspace)
    if client.settings.tool_event not in commands:
        yield Check("FAIL", client.name, f"there is no {client.settings.tool_event} hook")
    if plugin := client.settings.plugin:
        yield _plugin(client, plugin, level, path)
    for reason in client.reasons_to_skip(Installation(workspace, commands, level)):
        yield Check("FAIL", client.name, f"the client would skip the {level} hook, as {reason}")
    if level is Level.MANAGED:
        if not managed.has_switch(client):
            yield Check("FAIL", client.name, f"a user can switch it off: {_mend(client, level)}")
        return
    if options := client.skipping_options:
        yield Check("note", client.name, f"it may skip the {level} hook under {options}")
    if level is Level.PROJECT and not is_found_from_below(client, workspace):
        again = f"`handrail install {client.name}` at a repository's top, or "
        mend = f"{again if client.settings.local_file else ''}{_mend(client, Level.USER)}"
        yield Check("note", client.name, f"from a subfolder it skips the project hook: {mend}")


def _plugin(client: Client, plugin: Plugin, level: Level, file: Path) -> Check:
    try:
        files = plugin.files(level, file)
    except InputError as error:
        return Check("FAIL", client.name, str(error))
    for path, content in files.items():
        if _content(path) != content:
            detail = f"{shown_path(path)} is not as installed: run {_mend(client, level)} again"
            return Check("FAIL", client.name, detail)
    loads = plugin.loads(level, file)
    if loads is None:
        return Check("note", client.name, f"it is not on PATH, so the {level} plugin is untried")
    if not loads:
        return Check("FAIL", client.name, f"it does not load the {level} plugin")
    return Check("ok", client.name, f"it loads the {level} plugin")


def _content(path: Path) -> bytes:
    with suppress(InputError):
        return read_bytes(path)
    return b""


def _mend(client: Client, level: Level) -> str:
    option = "" if level is Level.PROJECT else f" --{level}"
    return f"`handrail install {client.name}{option}`"


def _hook(
    client: Client, file: JsonFile, event: str, command: str, workspace: Path
) -> Iterator[Check]:
    """Try a hook only if Handrail itself would write it so, since settings come with a clone."""
    mend = f"run {_mend(client, level_in(command) or Level.PROJECT)} again"
    hook, entries = hook_in(command), settings.entries(file, event)
    handler = settings.handlers(hook)[event] if hook and hook.client_name == client.name else None
    current = handler and settings.entry_for(client, handler) in entries
    if not (hook and handler and (current or _has_version_1_entry(client, handler, entries))):
        yield Check("FAIL", client.name, f"the {event} hook is not as installed: {mend}")
        return
    yield _trial(hook, file.path, workspace)
    if hook.observe:
        yield Check("WARN", client.name, observing_notice(hook))
    if not (current and settings.has_list_items(client, file)):
        yield Check("note", client.name, f"an env file could steer the {event} hook: {mend}")


def _has_version_1_entry(client: Client, handler: Json, entries: list[object]) -> bool:
    without_variables = {key: value for key, value in handler.items() if key != "env"}
    return settings.entry_for(client, without_variables) in entries


def _trial(hook: Hook, file: Path, workspace: Path) -> Check:
    client = hook.client
    variables = {client.project_variable: str(workspace)} if client.project_variable else {}
    result = subprocess.run(
        replace(hook, stop_commands=()).command,
        shell=True,
        cwd=workspace,
        env={**os.environ, **variables},
        input=json.dumps(_payload(hook, workspace)),
        capture_output=True,
        text=True,
        errors="replace",
    )
    event = client.settings.stop_event if hook.stop else client.settings.tool_event
    if result.returncode:
        return Check("FAIL", client.name, f"the {event} hook failed: {result.stderr.strip()}")
    shown = client.settings.file if hook.level is Level.PROJECT else file
    is_idle = hook.level is not Level.PROJECT and not (
        hook.opa_url or Project.locate(required=False, start=workspace).layer_files()
    )
    if (hook.stop or is_idle) and not result.stdout:
        return Check("ok", client.name, f"the {event} hook in {shown} runs")
    reason = client.answer.objection_in(result.stdout)
    if hook.observe:
        if reason is None or reason.startswith(relay.FAILED):
            why = reason or result.stderr.strip() or "`handrail audit` has the cause"
            return Check("FAIL", client.name, f"the {event} hook judges no call: {why}")
        return Check("ok", client.name, f"the {event} hook in {shown} judges a trial call")
    if reason is None:
        return Check("FAIL", client.name, f"the {event} hook let a change to the policy through")
    if reason.startswith(relay.FAILED):
        why = reason.removeprefix(f"{relay.FAILED}: ").rpartition("\nNext step")[0]
        return Check("FAIL", client.name, f"the {event} hook denies every call: {why}")
    return Check("ok", client.name, f"the {event} hook in {shown} stops a trial call")


def _payload(hook: Hook, workspace: Path) -> Json:
    keys = hook.client.payload_keys
    call = {keys.tool: hook.client.shell_tool, keys.arguments: {"command": _TRIAL}}
    common = {keys.session: DOCTOR_SESSION, "cwd": str(workspace)}
    return {**common, **({"stop_hook_active": True} if hook.stop else call)}


def _state() -> Iterator[Check]:
    if launcher_path().exists() and not launcher_is_current():
        mend = "`handrail install AGENT` points them at this one"
        yield Check("note", "hooks", f"they run another copy of Handrail; {mend}")
    gates = Path(os.fsdecode(relay.gates_folder()))
    if not gates.is_dir() or gates.stat().st_mode & 0o077:
        yield Check("note", "gate", f"hooks are slow until {gates} is a folder of mode 700")
    log = logfile.log_files()[1]
    if log.is_dir() or not os.access(log if log.exists() else log.parent, os.W_OK):
        yield Check("note", "audit", f"decisions are not logged, since {log} cannot be written")


def _commit_guard(workspace: Path) -> Iterator[Check]:
    try:
        repository = Checkout.at_hand(workspace)
    except InputError:
        return
    path, hook = githook.hook_file(repository), githook.installed_hook(repository)
    if not githook.is_installed(repository):
        yield Check("note", "git", "commits are not checked: `handrail install git`")
    elif not os.access(path, os.X_OK):
        yield Check("FAIL", "git", f"git skips {shown_path(path)}, which is not executable")
    elif not hook:
        yield Check(
            "FAIL", "git", "the guard is not as installed: run `handrail install git` again"
        )
    elif (failure := githook.failure_of(hook, repository)) is not None:
        yield Check("FAIL", "git", f"the guard stops every commit: {failure}")
    elif (guarded := (repository.top / hook.root).resolve()) != workspace:
        yield Check("note", "git", f"commits are checked for another workspace, {guarded}")
    elif not githook.checks_pushes(repository, hook):
        yield Check("note", "git", "only commits are checked; for pushes: `handrail install git`")
    else:
        yield Check("ok", "git", f"{shown_path(path)} runs the guard")
