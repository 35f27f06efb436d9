"""Copying, moving and linking: sources, and a destination that may be a directory."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import network, trees
from handrail.effects.facts.changes import Alteration
from handrail.effects.files import Kind
from handrail.effects.walk import EVERYTHING, WalkFilter
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject


class _End(NamedTuple):
    path: str
    remote: bool


def copy(context: CommandContext) -> None:
    """Note each copy, or the link that is made in its place."""
    parsed = context.parsed
    walk_filter = (
        WalkFilter(follows_links=parsed.has("--dereference"))
        if "recursive" in context.traits
        else None
    )
    keeps_links = parsed.has("--no-dereference") or (walk_filter and not walk_filter.follows_links)
    for source, target in _pairs(context):
        transfer(context, source, target, walk_filter)
        if parsed.has("--symbolic-link", "--link"):
            context.create(target, Kind.LINK, context.locate(source) or UNKNOWN)
        elif keeps_links and (leads_to := _link_target(context, source)):
            context.create(target, Kind.LINK, leads_to)


def move(context: CommandContext) -> None:
    """Note each move."""
    for source, target in _pairs(context) if "dry-run" not in context.traits else ():
        transfer(context, source, target, EVERYTHING, move=True)


def install(context: CommandContext) -> None:
    """Note the copies of `install`, unless it only makes directories."""
    if not context.parsed.has("--directory"):
        copy(context)


def link(context: CommandContext) -> None:
    """Note each link that `ln` makes."""
    symbolic = context.parsed.has("--symbolic")
    for source, target in _pairs(context, default="."):
        if symbolic and context.parsed.has("--relative"):
            make_link(context, context.locate(source) or UNKNOWN, target, symbolic=True)
        else:
            make_link(context, source, target, symbolic=symbolic)


def make_link(context: CommandContext, source: str, target: str, *, symbolic: bool) -> None:
    """Note that a link is made at `target`, so that later commands follow it."""
    context.path(Subject.WRITE, target, follow=False)
    if symbolic:
        context.create(target, Kind.LINK, source)
    else:  # a second name for a file is a way to read and change it
        context.read(source)
        context.write(source)
        context.alter(Alteration.OLDER, target)


def scp(context: CommandContext) -> None:
    """Note the hosts, and the local side of each copy."""
    walk_filter = WalkFilter(follows_links=True) if "recursive" in context.traits else None
    *sources, destination = _ends(context)
    for source in sources:
        inside = len(sources) > 1 or _is_directory(context, destination.path)
        _carry(context, source, destination, _name(source.path) if inside else "", walk_filter)


def rsync(context: CommandContext) -> None:
    """Note the hosts, the local side of each copy, and what is deleted."""
    parsed = context.parsed
    excludes = _rsync_excludes(context)
    *sources, destination = _ends(context)
    for source in sources if "dry-run" not in context.traits else ():
        top = "/" if source.path.endswith("/") else posixpath.join("/", _name(source.path))
        root = "." if parsed.has("--relative") else top
        walk_filter = trees.excluding(excludes, root, follows_links=parsed.has("--copy-links"))
        tree = "recursive" in context.traits and (
            source.remote or context.kind(source.path) is not Kind.FILE
        )
        inside = tree or len(sources) > 1 or _is_directory(context, destination.path)
        name = "" if source.path.endswith("/") or not inside else _name(source.path)
        name = source.path.lstrip("/") if parsed.has("--relative") else name
        target = _carry(context, source, destination, name, walk_filter if tree else None)
        if parsed.has("--remove-source-files") and not source.remote:
            subject = Subject.DELETE if destination.remote else Subject.WRITE
            context.path(subject, source.path, walk_filter)
            if not destination.remote:
                context.alter(Alteration.OLDER, target)
        if parsed.has("--delete") and not destination.remote:
            _delete_extraneous(context, None if source.remote else source.path, target, walk_filter)


def _rsync_excludes(context: CommandContext) -> list[str]:
    """Return the patterns that surely hold: none, where another rule may come before them."""
    parsed = context.parsed
    globs = parsed.values("--exclude")
    globs += [
        line for name in parsed.values("--exclude-from") for line in roles.listed(context, name)
    ]
    if parsed.has("--include", "--include-from", "--filter", "-F") or any(
        glob.startswith(("+ ", "!", UNKNOWN)) for glob in globs
    ):
        return []
    names = [glob.removeprefix("**/") for glob in globs]
    # Here a `*` would cross a `/`, which rsync's does not.
    paths = [glob for glob in names if "/" in glob[:-1] and "*" not in glob.rstrip("*")]
    tails = [glob if glob.startswith("/") else f"*/{glob}" for glob in paths]
    return [glob for glob in names if "/" not in glob[:-1]] + tails


def _carry(
    context: CommandContext,
    source: _End,
    destination: _End,
    name: str,
    walk_filter: WalkFilter | None,
) -> str:
    """Note the local half of one transfer, and return where it lands."""
    wild = source.remote and trees.has_wildcard(name)
    target = posixpath.join(destination.path, name) if name and not wild else destination.path
    if destination.remote:
        context.read("" if source.remote else source.path, walk_filter)
    elif not source.remote:
        transfer(context, source.path, target, walk_filter)
    elif walk_filter or wild:
        trees.unpack(context, target)
    else:
        context.write(target)
    return target


def _delete_extraneous(
    context: CommandContext, source: str | None, target: str, walk_filter: WalkFilter
) -> None:
    context.found.classes.add("file_delete")
    if context.parsed.has("--delete-excluded"):
        walk_filter, source = EVERYTHING, None
    for path in trees.select(context, target, walk_filter):
        if source is None or not context.kind(f"{source}/{path.removeprefix(target)}"):
            context.delete(path)


def _ends(context: CommandContext) -> list[_End]:
    """Note the operands' hosts, and return the operands. There is always a last one."""
    ends = []
    for text in context.parsed.arguments or [""]:
        host = roles.remote_host(text)
        if host or text[:1] == UNKNOWN:
            network.host(context, host or UNKNOWN, 873 if "::" in text else 22)
        ends.append(_End(text.rpartition(":")[2] if host else text, bool(host)))
    return ends


def _pairs(context: CommandContext, default: str | None = None) -> Iterator[tuple[str, str]]:
    """Yield each source, with the exact path that it gets."""
    parsed = context.parsed
    sources, directory = list(parsed.arguments), parsed.value("--target-directory")
    if directory is None and len(sources) == 1:
        directory = UNKNOWN if UNKNOWN in sources[0] and not default else default
    elif directory is None and sources:
        last = sources.pop()
        is_link = _link_target(context, last)
        replaces = parsed.has("--no-target-directory") or (is_link and parsed.has("--replace-link"))
        if len(sources) == 1 and (replaces or not _is_directory(context, last, sources[0])):
            yield sources[0], last
            return
        directory = last
    for source in sources if directory else ():
        name = source.lstrip("/") if parsed.has("--parents") else _name(source)
        if UNKNOWN in name:  # the directory may be denied whatever the name is
            context.write(directory or "")
        yield source, posixpath.join(directory or "", name)


def _link_target(context: CommandContext, text: str) -> str | None:
    return context.collector.files.link_target(context.collector.absolute(text, context.cwd) or "")


def _is_directory(context: CommandContext, text: str, source: str = "") -> bool:
    if kind := context.kind(text):
        return kind is Kind.DIRECTORY
    return text.endswith(("/", "/.")) and not (source and context.kind(source) is Kind.DIRECTORY)


def _name(path: str) -> str:
    name = posixpath.basename(path.rstrip("/"))
    return "" if name in (".", "..") else name


def transfer(
    context: CommandContext,
    source: str,
    target: str,
    walk_filter: WalkFilter | None,
    *,
    move: bool = False,
) -> None:
    """Note that `source` is copied or moved to exactly `target`."""
    origin = context.collector.absolute(source, context.cwd)
    if origin and context.collector.files.is_filled(origin):
        _bring_unseen(context, target)
    context.later(
        partial(
            context.collector.transfer,
            source,
            target,
            context.cwd,
            walk_filter=walk_filter,
            move=move,
        )
    )


def _bring_unseen(context: CommandContext, target: str) -> None:
    """Note a transfer out of a folder that the line has unpacked or cloned."""
    if trees.has_wildcard(_name(target)):
        trees.unpack(context, posixpath.dirname(target) or ".")
    elif context.kind(target) is Kind.DIRECTORY:
        trees.unpack(context, target)
    else:
        context.fill(target)
