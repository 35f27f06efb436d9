"""Which of its variables a hook may believe."""

import os
import pwd
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from handrail.clients.client import MACHINE_VARIABLES, Client, Level, Variables
from handrail.model.errors import InputError
from handrail.model.variables import CONTEXT_VARIABLES

_ASSIGNED_NAME = re.compile(r"[^\w#]*(?:export\W+)?(\w+)")
"""Matches a line of an env file more loosely than any client does."""


def possible_variables(
    variables: Variables, client: Client, workspace: Path, cwd: Path, level: Level
) -> Iterator[Variables]:
    """Yield each set of variables that the person may have started the client with.

    A value that also stands in one of the workspace's env files may have come from there. The
    agent, space and mode are then tried both with it and without, and any other is refused.
    A managed hook always tries them both ways, since the user sets them.
    """
    ambiguous = _set_in_files(variables, client, workspace, cwd)
    for name, file in ambiguous.items():
        if name in MACHINE_VARIABLES:
            raise InputError(
                f"{file} sets {name}, and no file in the workspace may steer the hook; "
                "take it out, and start the agent again"
            )
    doubted = list(ambiguous)
    if level is Level.MANAGED:
        doubted = [name for name in CONTEXT_VARIABLES.values() if variables.get(name)]
    for count in range(len(doubted) + 1):
        for kept in combinations(doubted, count):
            yield {**variables, **{name: "" for name in doubted if name not in kept}}


def _set_in_files(
    variables: Variables, client: Client, workspace: Path, cwd: Path
) -> Mapping[str, Path]:
    """Return the variables that Handrail obeys whose name and value an env file has."""
    folders = [folder for folder in (cwd, *cwd.parents) if workspace in folder.parents]
    files = (folder / name for folder in (*folders, workspace) for name in client.env_files)
    obeyed = (*CONTEXT_VARIABLES.values(), *MACHINE_VARIABLES)
    found = {}
    for file in filter(Path.is_file, files):
        text = file.read_text(errors="replace")
        names = {match[1] for line in text.splitlines() if (match := _ASSIGNED_NAME.match(line))}
        for name in sorted(names.intersection(obeyed)):
            value = variables.get(name)
            if value and value.splitlines()[0] in text and not _is_own_home(name, value):
                found[name] = file
    return found


def _is_own_home(name: str, value: str) -> bool:
    with suppress(KeyError):  # a container's user may have no entry
        return name == "HOME" and value == pwd.getpwuid(os.getuid()).pw_dir
    return False
