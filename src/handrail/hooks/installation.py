"""Installing for an agent at any level, or for git."""

import os
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from handrail.clients import CLIENTS, client_named
from handrail.clients.client import Asking, Client, Level
from handrail.clients.configuration import JsonFile
from handrail.guard.changes import Checkout
from handrail.hooks import githook, managed, settings
from handrail.hooks.hook import Hook
from handrail.hooks.launcher import write_launcher
from handrail.language.loader import no_policy
from handrail.model.binary import find_opa
from handrail.model.documents import read_bytes, write_atomically
from handrail.model.errors import InputError
from handrail.model.variables import context_of
from handrail.opa.engine import open_opa
from handrail.opa.loading import load_for_enforcement
from handrail.opa.project import Project
from handrail.opa.trust import trust

GIT = "git"
TARGETS = (*CLIENTS, GIT)


class Installed(NamedTuple):
    """What an installation did."""

    file: Path
    changed: bool
    dropped: Sequence[str] = ()
    """Options that the hook had before."""


def install(hook: Hook, project: Project) -> Installed:
    """Put a hook into a project's settings for a client, or the guard into git's hooks."""
    _check_options(hook)
    workspace, policy = project.workspace.resolve(), project.policy_file
    # A hook that cannot judge denies everything, so what is known to fail is refused now.
    if policy:
        load_for_enforcement(policy)
        find_opa()
    elif not hook.opa_url:
        raise no_policy(workspace)
    if hook.client_name == GIT:
        repository = Checkout.at_hand(workspace)
        named = _from(repository.top, policy) if policy else None
        guard = githook.GitHook(_from(repository.top, workspace), named, hook.opa_url)
        installed = Installed(githook.hook_file(repository), githook.install(repository, guard))
    else:
        hook = replace(hook, policy=_from(workspace, policy) if policy else None)
        installed = _install_in_project(hook, workspace)
    trust(workspace)
    return installed


def install_for_user(hook: Hook) -> Installed:
    """Put a hook into the user's settings for a client."""
    _check_options(hook)
    find_opa()
    file = JsonFile.open(hook.client.settings.user_file(os.environ))
    dropped = _dropped(hook, file)
    write_launcher()
    if changed := settings.put(hook, file):
        file.save()
    return Installed(file.path, _write_plugin(hook, file.path) or changed, dropped)


def managed_files(hook: Hook) -> dict[Path, bytes]:
    """Return the files that a managed install writes."""
    _check_options(hook)
    opa = find_opa().resolve()
    managed.check_owners(opa)
    plugin, file = hook.client.settings.plugin, hook.client.settings.managed_file()
    return managed.planned_files(hook, opa) | (plugin.files(hook.level, file) if plugin else {})


def install_managed(hook: Hook, files: Mapping[Path, bytes]) -> Installed:
    """Write the files of a managed hook."""
    file = JsonFile.open(hook.client.settings.managed_file())
    return Installed(file.path, managed.write(files), _dropped(hook, file))


def uninstall(target: str, project: Project) -> tuple[Path, bool]:
    """Take a project's hook out, and return the file that would hold it and whether it did."""
    if _known(target) == GIT:
        repository = Checkout.at_hand(project.workspace)
        return githook.hook_file(repository), githook.uninstall(repository)
    client, workspace = client_named(target), settings.as_installed(project)[0].workspace
    files = [JsonFile.open(workspace / name) for name in client.settings.project_files]
    _remove_plugin(client, Level.PROJECT, files[0].path)
    removed = [file for file in files if settings.take_out(client, Level.PROJECT, file)]
    with suppress(OSError):  # the folders go too, if they are empty
        for folder in Path(client.settings.file).parents[:-1] if removed else ():
            os.rmdir(workspace / folder)
    return files[0].path, bool(removed)


def uninstall_at(level: Level, target: str) -> tuple[Path, bool]:
    """Take a user's or a managed hook out, and return its file and whether it was there."""
    client = client_named(target)
    path = client.settings.path(level, Path())
    _remove_plugin(client, level, path)
    if level is Level.MANAGED:
        return path, managed.uninstall(client)
    return path, settings.take_out(client, level, JsonFile.open(path))


def is_found_from_below(client: Client, workspace: Path) -> bool:
    """Tell whether a client that starts in a subfolder finds a project's hook."""
    if local := client.settings.local_file:
        with suppress(InputError):
            has_hook = settings.installed_commands(client, JsonFile.open(workspace / local))
            return bool(has_hook) and _is_repository_top(workspace)
    return client.settings.found_from_below


def _install_in_project(hook: Hook, workspace: Path) -> Installed:
    """Give the local file the very same line, which the client then runs only once."""
    if hook.stop:
        Checkout.around(workspace)
    client = hook.client
    names = client.settings.project_files
    files = [JsonFile.open(workspace / name) for name in names]
    earlier = (old for file in files for old in settings.installed_hooks(client, file))
    mark = next((old.installation for old in earlier), None) or secrets.token_hex(4)
    hook = replace(hook, installation=mark)
    dropped = _dropped(hook, files[0])
    wanted = files if _is_repository_top(workspace) else files[:1]
    changed = [file for file in wanted if settings.put(hook, file)]
    write_launcher()
    for file in changed:
        file.save()
    for file in wanted[1:]:
        _exclude(file.path, workspace)
    hook.record.parent.mkdir(0o700, exist_ok=True)
    hook.record.unlink(missing_ok=True)
    with suppress(FileExistsError):
        hook.record.symlink_to(workspace)
    return Installed(files[0].path, _write_plugin(hook, files[0].path) or bool(changed), dropped)


def _write_plugin(hook: Hook, file: Path) -> bool:
    plugin = hook.client.settings.plugin
    return managed.write(plugin.files(hook.level, file)) if plugin else False


def _remove_plugin(client: Client, level: Level, file: Path) -> None:
    if plugin := client.settings.plugin:
        plugin.remove(level, file)


def _is_repository_top(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _exclude(path: Path, top: Path) -> None:
    """Keep a local file out of commits, since the client saves the person's own choices in it."""
    name = str(path.relative_to(top))
    with suppress(InputError):
        checkout = Checkout.around(top)
        if checkout.git("ls-files", "--others", "--exclude-standard", "--", name):
            excluded = checkout.own_path("info/exclude")
            lines = read_bytes(excluded).splitlines() if excluded.exists() else []
            write_atomically(excluded, b"\n".join([*lines, f"/{name}\n".encode()]))


def _dropped(hook: Hook, file: JsonFile) -> list[str]:
    """Return the options that the hook in a file has, and that this one lacks."""
    earlier = settings.installed_hooks(hook.client, file, hook.level)
    had = (word for old in earlier for word in replace(old, sets_switch=False).arguments)
    return [word for word in dict.fromkeys(had) if word not in hook.arguments]


def _check_options(hook: Hook) -> None:
    for_git = _known(hook.client_name) == GIT
    if hook.level is not Level.PROJECT and (for_git or hook.stop):
        option = "git" if for_git else "--stop"
        raise InputError(f"{option} is for a project, and cannot go with --{hook.level}")
    if hook.stop and (for_git or hook.client.settings.plugin):
        raise InputError(f"--stop cannot go with {hook.client_name}, which has no stop hook")
    if hook.observe and (for_git or hook.stop):
        raise InputError(f"--observe cannot go with {'git' if for_git else '--stop'}, which blocks")
    if for_git and (hook.agent or hook.space or hook.mode):
        raise InputError("--agent, --space and --mode are for an agent; git's hook reads variables")
    if hook.interactive and (for_git or hook.client.asking is not Asking.IF_INTERACTIVE):
        names = (name for name in CLIENTS if CLIENTS[name].asking is Asking.IF_INTERACTIVE)
        raise InputError(
            f"--interactive is for {', '.join(names)}, which does not say if a person is there"
        )
    context_of({}, mode=hook.mode)
    if hook.opa_url:
        open_opa(hook.opa_url).close()


def _known(target: str) -> str:
    if target not in TARGETS:
        raise InputError(f"no agent is called `{target}`; the choices are {', '.join(TARGETS)}")
    return target


def _from(folder: Path, path: Path) -> str:
    """Return a path, relative if it lies in the folder, so that it holds for every clone."""
    path = Path(os.path.realpath(path.parent), path.name)
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)
