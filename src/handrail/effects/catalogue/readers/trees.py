"""Choosing among the entries of a tree."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.files import Kind, within
from handrail.effects.listing import Listed
from handrail.effects.walk import (
    EVERYTHING,
    EntryBudgetExceeded,
    TreeEntry,
    WalkFilter,
    entries_under,
)
from handrail.model.effects import UNKNOWN, PathAccess
from handrail.model.vocabulary import Subject

MAX_ALTERNATIVES = 64

Place = tuple[str, WalkFilter | None]
"""A path that a command is given, and what it touches under it."""

_READ_VARIOUSLY = re.compile(r"\\|\[(?!(0-9|a-z|A-Z|[a-zA-Z0-9_.])+\])")
"""An escape, or a set that is more than a list of letters and digits."""
_BRACES = re.compile(r"\{([^{}]*)\}")


def select(context: CommandContext, root: str, walk_filter: WalkFilter) -> Iterator[str]:
    """Yield what a filter touches under `root`, spelled from it, and `UNKNOWN` for the unseen."""
    top, collector = context.locate(root), context.collector
    if top is None:
        yield UNKNOWN
        return
    try:
        for entry in entries_under(collector.files, top, walk_filter, collector.visits):
            yield posixpath.join(root, entry.relative)
    except EntryBudgetExceeded:
        yield UNKNOWN


def excluding(
    patterns: Iterable[str], root: str | None, *, follows_links: bool = False, by_name: bool = True
) -> WalkFilter:
    """Make a filter for all but what `--exclude` names, by an entry's name or by its path.

    With no root, only the name counts.
    """
    globs = list(filter(is_plain, patterns))

    def kept(entry: TreeEntry) -> bool:
        spellings = [entry.name] if by_name else []
        if root is not None:
            path = posixpath.join(root, entry.relative)
            spellings += (path, path.removeprefix("./"))
            spellings += [f"{text}/" for text in spellings if entry.kind is Kind.DIRECTORY]
        return not any(fnmatchcase(text, glob) for glob in globs for text in spellings)

    return WalkFilter(kept, kept, follows_links, by_path=bool(globs) and root is not None)


def has_wildcard(text: str) -> bool:
    """Tell whether a program that expands globs could take a word for one."""
    return any(mark in text for mark in "*?[")


def is_plain(glob: str) -> bool:
    """Tell whether every program reads a glob as `fnmatchcase` does."""
    return UNKNOWN not in glob and not _READ_VARIOUSLY.search(glob)


def widest(glob: str) -> str:
    """Return a plain glob for each name that a program could take this one to match."""
    return re.sub(rf"{UNKNOWN}|(?:{_READ_VARIOUSLY.pattern}).*", "*", glob, flags=re.DOTALL)


def alternatives(glob: str) -> list[str]:
    """Expand `*.{ts,tsx}` to two globs. An unknown part, or too many, matches anything."""
    done: list[str] = []
    pending = [glob.replace(UNKNOWN, "*")]
    while pending:
        if len(done) + len(pending) > MAX_ALTERNATIVES or len(glob) > 1000:
            return ["*"]
        text = pending.pop()
        if braces := _BRACES.search(text):
            start, end = braces.span()
            pending += [text[:start] + part + text[end:] for part in braces[1].split(",")]
        else:
            done.append(text)
    return done


def unpack(context: CommandContext, directory: str) -> None:
    """Note that names which cannot be seen are written under a directory."""
    place = context.locate(directory)
    if place is None or within(context.collector.environment.workspace, place):
        context.write(directory)
        context.write(UNKNOWN)
        return
    context.write(directory, EVERYTHING)
    context.create(directory, Kind.DIRECTORY)
    context.fill(directory)
    context.later(
        lambda cause: context.collector.add(PathAccess(Subject.WRITE, place, cause, inexact=True))
    )


def directories_among(context: CommandContext, paths: Iterable[str]) -> list[str]:
    """List the directories that some words name, or that they could if they come from a listing."""
    possible = (
        (path.listing.names or ()) if isinstance(path, Listed) else [path] for path in paths
    )
    return [name for names in possible for name in names if context.kind(name) is Kind.DIRECTORY]
