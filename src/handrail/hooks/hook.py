"""A hook's options, its command line, and the project that it belongs to."""

import argparse
import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from handrail.clients import client_named
from handrail.clients.client import Asking, Client, Level, Variables
from handrail.hooks.context import possible_variables
from handrail.hooks.launcher import HANDRAIL, launcher_path, managed_launcher_path
from handrail.hooks.relay import MANAGED_LAYER_FILES, OBSERVE
from handrail.language.loader import POLICY_FILE
from handrail.model.errors import InputError
from handrail.model.layers import LayerKind
from handrail.model.request import Context
from handrail.model.variables import context_of
from handrail.opa.project import Project
from handrail.opa.trust import is_trusted

_MISSING = "echo 'Handrail is missing or failed. Install it, then run: handrail doctor' >&2"
# The payload is read to its end, since a client whose write fails may not wait for the exit code.
_ON_FAILURE = f" || {{ {_MISSING}; cat >/dev/null; exit 2; }}"
_ON_OBSERVING_FAILURE = f" || {{ {_MISSING}; cat >/dev/null; }}"
_UNLESS_MANAGED = "".join(f"[ -e {shlex.quote(file)} ] && exit 2; " for file in MANAGED_LAYER_FILES)
_ON_OBSERVING_FAILURE_BELOW = f" || {{ {_MISSING}; cat >/dev/null; {_UNLESS_MANAGED}exit 0; }}"
# At a stop, exit 2 means "carry on", which must be said only once.
_ON_STOP_FAILURE = f" || {{ {_MISSING}; grep -q 'stop_hook_active.: *false' && exit 2; exit 1; }}"
_INSTALLED = re.compile(
    r".*?(?:handrail|launcher\.sh)\S* hook (?=.*?--(?:installation=|level=(user|managed)\b))"
)


@dataclass(frozen=True)
class Hook:
    """The options of one hook."""

    client_name: str
    level: Level = Level.PROJECT
    policy: str | None = None
    root: str | None = None
    opa_url: str | None = None
    agent: str | None = None
    space: str | None = None
    mode: str | None = None
    interactive: bool = False
    observe: bool = False
    """It judges and logs, and enforces only a managed layer."""
    installation: str | None = None
    """Marks the settings that hold this hook. Their project is the workspace, wherever it is."""
    sets_switch: bool = False
    """The install has set the client's managed switch, so the uninstall unsets it."""
    stop: bool = False
    stop_commands: tuple[str, ...] = ()

    @property
    def client(self) -> Client:
        """The client whose settings hold the hook."""
        return client_named(self.client_name)

    @property
    def arguments(self) -> list[str]:
        """The arguments of `handrail hook`. The launcher looks for `--stop` in the first place."""
        named = {
            "level": None if self.level is Level.PROJECT else self.level,
            "installation": self.installation,
            "policy": self.policy,
            "root": self.root,
            "opa-url": self.opa_url,
            "agent": self.agent,
            "space": self.space,
            "mode": self.mode,
        }
        return [
            *(["--stop"] if self.stop else []),
            self.client_name,
            *(f"--{name}={value}" for name, value in named.items() if value),
            *(["--interactive"] if self.interactive else []),
            *([OBSERVE] if self.observe else []),
            *(["--sets-switch"] if self.sets_switch else []),
            *(f"--stop-command={command}" for command in self.stop_commands),
        ]

    @property
    def command(self) -> str:
        """The shell line for a client's settings, which is the same on every machine."""
        ending = _ON_STOP_FAILURE if self.stop else _ON_FAILURE
        if self.observe:
            is_managed = self.level is Level.MANAGED
            ending = _ON_OBSERVING_FAILURE if is_managed else _ON_OBSERVING_FAILURE_BELOW
        program = HANDRAIL
        if self.level is Level.MANAGED:
            program = shlex.join(["/bin/sh", str(managed_launcher_path())])
        return f"{program} hook {shlex.join(self.arguments)}{ending}"

    def contexts(
        self, sender: Client, variables: Variables, workspace: Path, cwd: Path
    ) -> list[Context]:
        """Return the context to judge in, or several where it is ambiguous."""
        given = {"agent": self.agent, "space": self.space, "mode": self.mode}
        approver = sender.asking is Asking.ALWAYS or (
            sender.asking is Asking.IF_INTERACTIVE and self.interactive
        )
        return [
            replace(context_of(possible, sender.name, **given), approver=approver)
            for possible in possible_variables(variables, sender, workspace, cwd, self.level)
        ]

    def project(self, variables: Variables, cwd: str, agent_cwd: str) -> Project:
        """Return the policy and the workspace. `cwd` is the hook's own directory."""
        if self.installation:
            workspace = self._installed_in(variables, cwd)
            policy = workspace / (self.policy or POLICY_FILE)
            is_remote = self.opa_url and not (self.policy or os.path.lexists(policy))
            return Project(None if is_remote else policy, workspace)
        start = Path(variables.get(self.client.project_variable or "") or cwd)
        if self.level is not Level.PROJECT:
            project = Project.locate(required=False, start=start)
            return structs.replace(project, trusted=is_trusted(project.workspace))
        named, root = (Path(cwd, path) if path else None for path in (self.policy, self.root))
        project = Project.locate(named, root, required=False, start=start)
        if project.policy_file:
            return project
        return Project.locate(named, root, required=not self.opa_url, start=Path(agent_cwd))

    def _installed_in(self, variables: Variables, cwd: str) -> Path:
        starts = filter(None, (variables.get(self.client.project_variable or ""), cwd))
        for start in map(Path, starts):
            if found := next(filter(self._is_set_in, (start, *start.parents)), None):
                return found
        with suppress(OSError):
            if self._is_set_in(recorded := self.record.readlink()):
                return recorded
        raise InputError(
            f"no {self.client.settings.file} at or above {cwd} holds this hook, so its policy is "
            "unknown; restart the agent in its project, "
            f"after `handrail install {self.client_name}`"
        )

    @property
    def record(self) -> Path:
        """A link to where it was last installed, for a caller that gives no sign of its project."""
        return launcher_path().with_name("installations") / os.path.basename(
            self.installation or ""
        )

    def _is_set_in(self, folder: Path) -> bool:
        for name in self.client.settings.project_files:
            with suppress(OSError), open(f"{folder}/{name}", "rb") as file:
                if f"--installation={self.installation}".encode() in file.read():
                    return True
        return False


def managed_layer_files() -> tuple[Path, ...]:
    """Return the files of this machine's managed layers, which `--observe` leaves in force."""
    files = Project(None, Path()).layer_files()
    return tuple(file for layer, file in files.items() if layer.kind is LayerKind.MANAGED)


def observing_notice(hook: Hook) -> str:
    """Return the warning about a hook that observes."""
    is_governed = hook.level is not Level.MANAGED and managed_layer_files()
    enforced = "ONLY THE MANAGED LAYER IS ENFORCED" if is_governed else "NOTHING IS ENFORCED"
    return f"{enforced} by the {hook.level} hook of {hook.client_name}, which has {OBSERVE}"


def level_in(command: str) -> Level | None:
    """Return the level of a command that any release's `install` wrote, even if it is edited."""
    found = _INSTALLED.match(command)
    return Level(found[1] or Level.PROJECT) if found else None


def hook_in(command: str) -> Hook | None:
    """Return the hook that an installed command runs, if that can still be told."""
    found = _INSTALLED.match(command)
    with suppress(ValueError, InputError):
        words = shlex.split(command[found.end() :] if found else "")
        return parse_hook(tuple(words[: words.index("||")]))
    return None


@lru_cache(maxsize=64)
def parse_hook(arguments: Sequence[str]) -> Hook:
    """Return the hook that has these arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("client_name", nargs="?", default="")
    parser.add_argument("--level", type=Level, default=Level.PROJECT)
    for name in (
        "--installation",
        "--policy",
        "--root",
        "--opa-url",
        "--agent",
        "--space",
        "--mode",
    ):
        parser.add_argument(name)
    for name in ("--interactive", OBSERVE, "--stop", "--sets-switch"):
        parser.add_argument(name, action="store_true")
    parser.add_argument("--stop-command", action="append", dest="stop_commands", default=[])
    try:
        options, unknown = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise InputError(f"the hook's command line is wrong: {error}") from None
    if unknown:
        raise InputError(
            f"this Handrail's hook has no `{unknown[0]}`; upgrade it, or install again"
        )
    return Hook(**{**vars(options), "stop_commands": tuple(options.stop_commands)})
