"""The paths and hosts that an MCP tool's arguments plainly name, where no role says so."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from handrail.effects.collector import MAX_PATH_LENGTH, EffectCollector
from handrail.effects.tools.places import spellings
from handrail.model.effects import HostAccess, Opaque, PathAccess
from handrail.model.vocabulary import Subject
from handrail.patterns.hosts import DEFAULT_PORTS, local_path

PATH_KEY = re.compile(
    r"^(?!(json|jmes|x|field|property|api|url|request|route)_paths?$)"
    r"(.*_)?((file|dir)?path|file_?name|dir|directory|directorie|folder)s?$"
)
URL_KEY = re.compile(r"(^|_)(url|uri|href)s?$")
_VAGUE_KEY = re.compile(r"(^|_)(source|src|destination|dest|dst|file|endpoint)s?$")
"""These name a path or a URL only if the value looks like one."""
_ELSEWHERE = frozenset(("repo", "repository", "project_id", "bucket"))
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|-")
_SCHEME = re.compile(r"\s*(?:\w+\+)?(\w+):")
_HOST = re.compile(r"\s*(//)?([\w.-]+@)?(localhost|[\w-]+(\.[\w-]+)+)\.?([:/?#]|\s*$)")


def record_presumed(
    arguments: Mapping[str, object],
    subjects: tuple[Subject, ...],
    cwd: str,
    collector: EffectCollector,
) -> None:
    """Record each path under these subjects, and each host, as effects that only tighten."""
    apart = EffectCollector(collector.environment, collector.context)  # no file really changes
    for key, text in dict.fromkeys(_texts("", arguments)):
        if _is_url(key, text):
            apart.host(text)
        elif path := _path(key, text, cwd, apart):
            for spelling in spellings(path, cwd, apart):
                for subject in subjects if len(spelling) <= MAX_PATH_LENGTH else ():
                    apart.path(subject, spelling, cwd)
    remote = is_elsewhere(arguments)
    for effect in apart.effects:
        match effect:
            case PathAccess():
                collector.add(replace(effect, presumed=True, remote=remote))
            case HostAccess():
                collector.add(replace(effect, presumed=True))
            case Opaque():
                collector.add(effect)


def _texts(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Yield each text at any depth, with the nearest key."""
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _texts(snake_case(name), inner)
    elif isinstance(value, list):
        for element in value:
            yield from _texts(key, element)
    elif isinstance(value, str) and value.strip():
        yield key, value


def is_elsewhere(keys: Iterable[str]) -> bool:
    """Tell whether a tool with these arguments probably takes its paths to be on a server."""
    return not _ELSEWHERE.isdisjoint(map(snake_case, keys))


def snake_case(key: str) -> str:
    """Spell a name in lower case, with `_` between its words."""
    return _WORD_BREAK.sub("_", key).lower()


def _is_url(key: str, text: str) -> bool:
    if (scheme := _SCHEME.match(text)) and scheme[1].lower() in DEFAULT_PORTS:
        return _may_name_a_place(key)
    return bool(_HOST.match(text) and URL_KEY.search(key))


def _may_name_a_place(key: str) -> bool:
    return any(pattern.search(key) for pattern in (PATH_KEY, URL_KEY, _VAGUE_KEY))


def _path(key: str, text: str, cwd: str, collector: EffectCollector) -> str | None:
    if (path := local_path(text)) and _may_name_a_place(key):
        return path
    if "\0" in text or ("://" in text and ".." not in text):
        return None
    if PATH_KEY.search(key):
        return text
    if not _VAGUE_KEY.search(key) or key.endswith("endpoint") or "\n" in text.strip():
        return None
    return text if re.search(r"[/~]|\.\w", text) or collector.kind(text, cwd) else None
