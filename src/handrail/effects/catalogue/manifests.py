"""The `package.json` files whose scripts a package manager runs."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.files import self_and_parents
from handrail.effects.walk import EntryBudgetExceeded, WalkFilter, entries_under
from handrail.model.effects import Json

_MANIFEST = "package.json"
_MAX_BYTES = 1 << 20
_MEMBER_DEPTH = 3
_MEMBERS = WalkFilter(
    lambda folder: (
        folder.relative.count("/") < _MEMBER_DEPTH
        and not re.fullmatch(r"\..*|node_modules|src|dist|build|target|vendor|venv", folder.name)
    ),
    lambda entry: entry.name == _MANIFEST,
)
_PLAIN_FILTER = re.compile(r"(?!.*\.\.\.)[\w@./*-]+")
"""One that names packages, and not their dependents or their changes."""


def packages_of(
    context: CommandContext, members: Sequence[str] = ()
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the folder and the scripts of each package that a command is about."""
    parsed, collector = context.parsed, context.collector
    around = self_and_parents(here) if (here := context.locate(".")) else ()
    folder = next((top for top in around if context.kind(posixpath.join(top, _MANIFEST))), None)
    if folder is None:
        return
    filters = [*members, *parsed.values("--workspace", "--filter")]
    paths = [posixpath.join(folder, _MANIFEST)]
    if filters or parsed.has("--workspaces", "--recursive"):
        with suppress(EntryBudgetExceeded):
            found = entries_under(collector.files, folder, _MEMBERS, collector.found)
            paths = [entry.path for entry in found]
    for path in paths:
        place = posixpath.dirname(path)
        for text in [collector.files.text(path, _MAX_BYTES) or "", *collector.written.texts(path)]:
            name = str(_parsed(text).get("name"))
            names = (name, name.rpartition("/")[2], posixpath.relpath(place, folder))
            if not filters or any(_selects(given, names) for given in filters):
                yield place, scripts_in(text)


def scripts_in(manifest: str) -> dict[str, str]:
    """Return a manifest's scripts by name."""
    scripts = _parsed(manifest).get("scripts")
    return {name: str(text) for name, text in scripts.items()} if isinstance(scripts, dict) else {}


def _selects(given: str, names: Sequence[str]) -> bool:
    is_plain = _PLAIN_FILTER.fullmatch(given)
    return not is_plain or any(fnmatchcase(name, posixpath.normpath(given)) for name in names)


def _parsed(manifest: str) -> Json:
    try:
        return dict(json.loads(manifest.removeprefix("\ufeff")))
    except (ValueError, TypeError, RecursionError):
        return {}
