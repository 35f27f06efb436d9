"""Putting a hook into a client's settings, and taking it out again."""

import copy
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from handrail.clients import CLIENTS
from handrail.clients.client import Client, Level
from handrail.clients.configuration import JsonFile, items_at
from handrail.hooks.hook import Hook, hook_in, level_in
from handrail.hooks.relay import CLIENT_SECONDS
from handrail.hooks.stop import CLIENT_STOP_SECONDS
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.opa.project import Project


def put(hook: Hook, file: JsonFile) -> bool:
    """Leave exactly this hook at its level, and a stop hook if it has `stop`.

    Tell whether the content has changed. It is not saved.
    """
    client, before = hook.client, copy.deepcopy(file.content)
    file.content = {**client.settings.skeleton, **file.content}
    if not has_list_items(client, file):
        _add_list_items(client, file)
    for event, handler in handlers(hook).items():
        _set(client, hook.level, file, event, handler)
    return file.content != before


def take_out(client: Client, level: Level, file: JsonFile) -> bool:
    """Save a file without Handrail's hooks of a level, and tell whether there were any."""
    if not installed_commands(client, file, level):
        return False
    for event in (client.settings.tool_event, client.settings.stop_event):
        _set(client, level, file, event, None)
    has_others = any(installed_commands(client, file, other) for other in Level)
    if has_list_items(client, file) and not has_others:
        _remove_list_items(client, file)
    if file.content not in ({}, client.settings.skeleton) or file.path.is_symlink():
        file.save()
    else:
        file.path.unlink()
    return True


def handlers(hook: Hook) -> dict[str, Json | None]:
    """Return the handler that a hook wants for each of the client's two events."""
    client = hook.client
    before_tool = replace(hook, stop=False, stop_commands=())
    handler = client.settings.handler(before_tool.command, CLIENT_SECONDS)
    handler |= client.settings.tool_handler_extras
    if hook.observe:
        handler.pop("onFailure", None)  # it has the client block a call whose hook times out
    at_stop = client.settings.handler(hook.command, CLIENT_STOP_SECONDS) if hook.stop else None
    return {client.settings.tool_event: handler, client.settings.stop_event: at_stop}


def installed_commands(
    client: Client, file: JsonFile, level: Level = Level.PROJECT
) -> dict[str, str]:
    """Return Handrail's command for each event that has one."""
    return {
        event: _command(handler)
        for event in (client.settings.tool_event, client.settings.stop_event)
        for entry in entries(file, event)
        for handler in _handlers_in(client, entry)
        if level_in(_command(handler)) is level
    }


def installed_hooks(client: Client, file: JsonFile, level: Level = Level.PROJECT) -> list[Hook]:
    """Return the hooks that the installed commands run."""
    return [*filter(None, map(hook_in, installed_commands(client, file, level).values()))]


def as_the_client_reads(client: Client, path: Path) -> JsonFile:
    """Open a client's settings, without comments if the client passes over them."""
    return JsonFile.open(path, drop_comments=client.settings.takes_comments)


def as_installed(project: Project) -> tuple[Project, str | None]:
    """Return the project and the OPA that the hooks use, which may name another policy."""
    start = project.workspace.resolve()
    here = Path.cwd()
    start = here if here.is_relative_to(start) and not project.policy_file else start
    for workspace in [start] if project.policy_file else [start, *start.parents]:
        for client in CLIENTS.values():
            with suppress(InputError, OSError):
                file = as_the_client_reads(client, workspace / client.settings.file)
                for hook in installed_hooks(client, file):
                    named = workspace / hook.policy if hook.policy else None
                    policy = project.policy_file or named
                    return structs.replace(
                        project, policy_file=policy, workspace=workspace
                    ), hook.opa_url
    return project, None


def entry_for(client: Client, handler: Json) -> Json:
    """Return a handler as it stands in the client's list for an event."""
    return {"hooks": [handler]} if client.settings.grouped else handler


def entries(file: JsonFile, event: str) -> list[object]:
    """Return the list for an event, or refuse a file that has another shape."""
    events = file.content.get("hooks", {})
    if not isinstance(events, dict):
        raise InputError(f"`hooks` in {file.path} is not an object, so the file is left alone")
    found = events.get(event, [])
    if not isinstance(found, list):
        raise InputError(f"`hooks.{event}` in {file.path} is not a list, so the file is left alone")
    return found


def has_list_items(client: Client, file: JsonFile) -> bool:
    """Tell whether the lists in the settings have every item that the hook needs."""
    return all(
        item in items_at(file.content, *keys)
        for keys, items in client.settings.list_items.items()
        for item in items
    )


def section(file: JsonFile, name: str) -> Json:
    """Return the object under a key, which is added if need be."""
    found = file.content.setdefault(name, {})
    if not isinstance(found, dict):
        raise InputError(f"`{name}` in {file.path} is not an object, so the file is left alone")
    return found


def remove_key(file: JsonFile, name: str, key: str) -> None:
    """Take a key out of a section, and the section too if that leaves it empty."""
    section(file, name).pop(key, None)
    if not file.content[name]:
        del file.content[name]


def _add_list_items(client: Client, file: JsonFile) -> None:
    """Add even an item that the user has, so that taking it out again leaves theirs."""
    for (name, key), items in client.settings.list_items.items():
        listed = section(file, name).setdefault(key, [])
        if not isinstance(listed, list):
            raise InputError(f"`{name}.{key}` in {file.path} is not a list, so it is left alone")
        listed += items


def _remove_list_items(client: Client, file: JsonFile) -> None:
    for (name, key), items in client.settings.list_items.items():
        backwards = file.content[name][key][::-1]
        for item in items:
            backwards.remove(item)
        file.content[name][key] = backwards[::-1]
        if not backwards:
            remove_key(file, name, key)


def _set(client: Client, level: Level, file: JsonFile, event: str, handler: Json | None) -> None:
    """Put the new entry in the old one's place, since Codex records its trust by position."""
    wanted = [entry_for(client, handler)] if handler else []
    old, new = entries(file, event), []
    for entry in old:
        handlers = _handlers_in(client, entry)
        others = [other for other in handlers if level_in(_command(other)) is not level]
        if others == handlers:
            new.append(entry)
        elif others and isinstance(entry, dict):
            new.append({**entry, "hooks": others})
        else:
            new, wanted = new + wanted, []
    new += wanted
    if new:
        file.content.setdefault("hooks", {})[event] = new
    elif old:
        remove_key(file, "hooks", event)


def _handlers_in(client: Client, entry: object) -> list[object]:
    return items_at(entry, "hooks") if client.settings.grouped else [entry]


def _command(handler: object) -> str:
    return str(handler.get("bash") or handler.get("command")) if isinstance(handler, dict) else ""
