"""Copying, moving and linking: sources, and a destination that may be a directory."""

import posixpath
from collections.abc import Iterator
from functools import partial

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.findings import Use
from handrail.effects.catalogue.readers import network, trees
from handrail.effects.files import Kind
from handrail.effects.walk import EVERYTHING, Reach
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject


def copy(use: Use) -> None:
    parsed = use.parsed
    reach = Reach(follows_links=parsed.has("--dereference")) if "recursive" in use.traits else None
    for source, target in _pairs(use):
        _transfer(use, source, target, reach)
        if parsed.has("--symbolic-link", "--link"):
            use.create(target, Kind.LINK, use.locate(source) or UNKNOWN)


def move(use: Use) -> None:
    for source, target in _pairs(use) if "dry-run" not in use.traits else ():
        _transfer(use, source, target, EVERYTHING, move=True)


def install(use: Use) -> None:
    if not use.parsed.has("--directory"):
        copy(use)


def link(use: Use) -> None:
    parsed = use.parsed
    for source, target in _pairs(use, default="."):
        use.path(Subject.WRITE, target, follow=False)
        if not parsed.has("--symbolic"):  # a second name for a file is a way to read and change it
            use.read(source)
            use.write(source)
        elif parsed.has("--relative"):
            use.create(target, Kind.LINK, use.locate(source) or UNKNOWN)
        else:
            use.create(target, Kind.LINK, source)


def remote_copy(use: Use) -> None:
    """`scp` and `rsync`, where either end may be `host:path`."""
    parsed = use.parsed
    ends = [(text, _is_remote(use, text)) for text in parsed.arguments]
    if len(ends) < 2 or "dry-run" in use.traits:
        return
    *sources, (destination, sends) = ends
    for source, fetches in sources:
        reach = _remote_reach(use, source)
        inside = len(sources) > 1 or _is_directory(use, destination) or (reach and _is_rsync(use))
        path = source.rpartition(":")[2] if fetches else source
        name = "" if _is_rsync(use) and source.endswith("/") else _name(path)
        if parsed.has("--relative") and not fetches:
            name = source.lstrip("/")
        target = posixpath.join(destination, name) if inside else destination
        if not fetches and not sends:
            _transfer(use, source, target, reach)
        elif not fetches:
            use.read(source, reach)
        elif not sends and (reach or any(mark in name for mark in "*?[")):
            trees.unpack(use, destination if any(mark in name for mark in "*?[") else target)
        elif not sends:
            use.write(target)
        if parsed.has("--remove-source-files") and not fetches:
            use.path(Subject.DELETE if sends else Subject.WRITE, source, reach)
        if parsed.has("--delete") and not sends:
            _delete_extraneous(use, None if fetches else source, target, reach)


def _delete_extraneous(use: Use, source: str | None, target: str, reach: Reach | None) -> None:
    use.found.classes.add("file_delete")
    if reach is None or use.parsed.has("--delete-excluded"):
        reach, source = EVERYTHING, None
    for path in trees.select(use, target, reach):
        if source is None or not use.kind(f"{source}/{path.removeprefix(target)}"):
            use.delete(path)


def _is_rsync(use: Use) -> bool:
    return "--rsh" in use.parsed.entry.options


def _remote_reach(use: Use, source: str) -> Reach | None:
    parsed = use.parsed
    if "recursive" not in use.traits:
        return None
    excludes = [] if parsed.has("--include", "--filter") else parsed.values("--exclude")
    follows = parsed.has("--copy-links") or not _is_rsync(use)
    return trees.excluding(excludes, "", follows_links=follows)


def _is_remote(use: Use, text: str) -> bool:
    host = roles.remote_host(text)
    if host:
        use.host(host, 873 if "::" in text else network.port(use) or 22)
    elif text[:1] == UNKNOWN:
        use.host(UNKNOWN)
    return bool(host)


def _pairs(use: Use, default: str | None = None) -> Iterator[tuple[str, str]]:
    """Each source, with the exact path that it gets."""
    parsed = use.parsed
    sources, directory = list(parsed.arguments), parsed.value("--target-directory")
    if directory is None and len(sources) == 1:
        directory = UNKNOWN if UNKNOWN in sources[0] and not default else default
    elif directory is None and sources:
        last = sources.pop()
        is_link = use.ledger.files.link_target(use.ledger.absolute(last, use.cwd) or "")
        replaces = parsed.has("--no-target-directory") or (is_link and parsed.has("--replace-link"))
        if len(sources) == 1 and (replaces or not _is_directory(use, last, sources[0])):
            yield sources[0], last
            return
        directory = last
    for source in sources if directory else ():
        name = source.lstrip("/") if parsed.has("--parents") else _name(source)
        if UNKNOWN in name:  # the directory may be denied whatever the name is
            use.write(directory or "")
        yield source, posixpath.join(directory or "", name)


def _is_directory(use: Use, text: str, source: str = "") -> bool:
    if kind := use.kind(text):
        return kind is Kind.DIRECTORY
    return text.endswith(("/", "/.")) and not (source and use.kind(source) is Kind.DIRECTORY)


def _name(path: str) -> str:
    name = posixpath.basename(path.rstrip("/"))
    return "" if name in (".", "..") else name


def _transfer(use: Use, source: str, target: str, reach: Reach | None, move: bool = False) -> None:
    use.later(partial(use.ledger.transfer, source, target, use.cwd, reach=reach, move=move))
