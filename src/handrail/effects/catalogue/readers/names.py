"""The searches that print only names of files. Any file that they would look at may be one."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from handrail.effects.call import Call
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.library import BUILT_IN
from handrail.effects.catalogue.parse import parse
from handrail.effects.catalogue.readers import grep, search, trees
from handrail.effects.catalogue.readers.git import worktree
from handrail.effects.catalogue.traits import traits_of
from handrail.effects.catalogue.variables import is_harmless, watches_variable
from handrail.effects.collector import EffectCollector
from handrail.effects.files import Kind
from handrail.effects.listing import Listing


class _Search(NamedTuple):
    places: Callable[[CommandContext], Iterable[trees.Place]]
    names_only: str
    """One of these options makes it print names and no more. Empty if it always does."""
    choosing: str
    """The options that only choose among files. Any other might change what is printed."""
    null: str = "--null"
    shortens: bool = False
    """It prints the shortest path from its directory, however the place was spelled."""


_MATCHING = """
    --regexp --fixed-strings --ignore-case --word-regexp --line-regexp --invert-match --text
    --no-messages --line-number --max-count --extended-regexp --perl-regexp -I -e
"""
_WITH_MATCHES = "--files-with-matches --files-without-match"
_SEARCHES = {
    "grep": _Search(
        grep.grep_places,
        _WITH_MATCHES,
        f"{_MATCHING} --recursive --dereference-recursive --include --exclude --exclude-dir",
    ),
    "rg": _Search(
        search.ripgrep_places,
        f"{_WITH_MATCHES} --files",
        f"{_MATCHING} --smart-case --multiline --pcre2 --glob --iglob --type --type-not --hidden"
        " --no-ignore --unrestricted --follow --max-depth --sort",
    ),
    "fd": _Search(
        search.fd_places,
        "",
        "--hidden --no-ignore --glob --extension --type --exclude --max-depth --ignore-case",
        null="--print0",
    ),
    "git grep": _Search(
        worktree.grep_places, f"{_WITH_MATCHES} --name-only", _MATCHING, shortens=True
    ),
    "git ls-files": _Search(
        worktree.listed_places, "", "--cached --modified", null="-z", shortens=True
    ),
}
PROGRAMS = frozenset({"grep", "egrep", "fgrep", "rg", "fd", "fdfind", "git"})


def listing(call: Call, collector: EffectCollector) -> Listing | None:
    """Return the names that a search prints, if it prints nothing else."""
    entry, _ = BUILT_IN.find(posixpath.basename(call.words[0]))
    parsed = entry and parse(call.words, entry)
    if not parsed or not (row := _SEARCHES.get(parsed.entry.title)):
        return None
    context = CommandContext.to_look(call, parsed, collector, traits_of(parsed))
    if not _prints_only_names(context, row) or not (here := context.locate(".")):
        return None
    separator = "\0" if parsed.has(row.null) else "\n"
    return Listing(lambda: list(dict.fromkeys(_names(context, row, here))), separator)


def _prints_only_names(context: CommandContext, row: _Search) -> bool:
    required = row.names_only.split()
    known = {*required, *row.choosing.split(), row.null, "--"}
    return (
        (not required or context.parsed.has(*required))
        and all(known.intersection(option.names) for option in context.parsed.options)
        and all(
            is_harmless(*pair) for pair in context.variables.items() if watches_variable(pair[0])
        )
    )


def _names(context: CommandContext, row: _Search, here: str) -> Iterator[str]:
    for root, walk_filter in row.places(context):
        is_tree = context.kind(root) is Kind.DIRECTORY
        for path in trees.select(context, root, walk_filter) if walk_filter and is_tree else [root]:
            if row.shortens:
                yield posixpath.relpath(posixpath.join(here, path), here)
            else:  # which of these it prints differs by version and system
                ends = ("", "/") if context.kind(path) is Kind.DIRECTORY else ("",)
                yield from (name + end for name in (path, path.removeprefix("./")) for end in ends)
