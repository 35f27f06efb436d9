"""The effects of the arguments to which a declaration gives a role."""

import shlex
from collections.abc import Collection, Mapping

from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.shell import walk_line
from handrail.effects.sql import record_sql
from handrail.effects.tools.places import reach, spellings, touch
from handrail.effects.walk import EVERYTHING
from handrail.model.arguments import values_at
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import ArgumentRole, Role, Subject
from handrail.patterns.hosts import local_path

_FOLDER_KEYS = ("cwd", "workdir", "working_dir", "working_directory", "workingDirectory")
"""The arguments that say where a command runs."""


def record_roles(
    roles: Collection[ArgumentRole],
    arguments: Mapping[str, object],
    cwd: str,
    collector: EffectCollector,
    catalogue: Catalogue,
) -> None:
    """Record each argument as its role has it. One that is not text is unknown."""
    for role, key in sorted(roles):
        given = (value for value in values_at(arguments, key) if value not in (None, ""))
        texts = [value if isinstance(value, str) else UNKNOWN for value in given]
        if role is Role.COMMAND:
            for folder in _folders(arguments, cwd, collector):
                for line in _lines(texts):
                    walk_line(line, folder, collector, catalogue)
        else:
            for text in dict.fromkeys(texts):
                _record(role, text, cwd, collector)


def _record(role: Role, text: str, cwd: str, collector: EffectCollector) -> None:
    if role is Role.NETWORK:
        reach(text, collector)
    elif role is Role.SQL:
        record_sql(text, collector)
    else:
        walk_filter = EVERYTHING if role is Role.DELETE else None
        touch(Subject(role), local_path(text) or text, cwd, collector, walk_filter)


def _lines(texts: list[str]) -> list[str]:
    """Return the lines in a list, which may also be the words of one command."""
    may_be_words = len(texts) > 1 and len(texts[0].split()) == 1
    return [shlex.join(texts), *texts] if may_be_words else texts


def _folders(arguments: Mapping[str, object], cwd: str, collector: EffectCollector) -> list[str]:
    named = [folder for key in _FOLDER_KEYS if isinstance(folder := arguments.get(key), str)]
    return [spellings(folder, cwd, collector)[-1] for folder in named] or [cwd]
