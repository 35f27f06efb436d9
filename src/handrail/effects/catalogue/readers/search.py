"""Searches, which read only what their own hidden-file, ignore and exclude rules let through."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from msgspec import structs

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import find, trees
from handrail.effects.files import Kind
from handrail.effects.git.ignore import BOM, Assume, IgnorePatterns, IgnoreRules
from handrail.effects.git.worktrees import find_worktree
from handrail.effects.listing import Listed
from handrail.effects.walk import TreeEntry, WalkFilter
from handrail.model.effects import UNKNOWN

_FILE_TYPES = {
    "py": "*.py *.pyi",
    "python": "*.py *.pyi",
    "js": "*.js *.jsx *.cjs *.mjs *.vue",
    "ts": "*.ts *.tsx *.cts *.mts",
    "typescript": "*.ts *.tsx *.cts *.mts",
    "rust": "*.rs",
    "go": "*.go",
    "c": "*.[chH] *.[chH].in *.cats",
    "cpp": "*.[ChH] *.cc *.[ch]pp *.[ch]xx *.hh *.inl *.in",
    "java": "*.java *.jsp *.jspx *.properties",
    "md": "*.md *.mdx *.markdown *.mdown *.mdwn *.mkd *.mkdn",
    "markdown": "*.md *.mdx *.markdown *.mdown *.mdwn *.mkd *.mkdn",
    "json": "*.json *.sarif composer.lock",
    "yaml": "*.yaml *.yml",
    "toml": "*.toml Cargo.lock",
    "html": "*.html *.htm *.ejs",
    "css": "*.css *.scss",
    "sql": "*.sql *.psql",
}
"""Any other type is taken to select every file."""

_READ_DIFFERENTLY = re.compile(r"[{}]|\[(?![!^]?(0-9|a-z|A-Z|[\w.~#])+\])|\*\*\*")
_MAY_SPAN_FOLDERS = re.compile(r"^/*$|\[[!^]")
"""To ripgrep an empty glob matches everything, and a negated class matches a slash."""
_PLAIN_PATTERN = re.compile(r"\^?(\\\.|[\w.-])*\$?")


def ripgrep(context: CommandContext) -> None:
    """Note what `rg` reads, or `ag`, whose entry gives its options the same names."""
    if not context.parsed.surely("--files", "--type-list"):
        for path, walk_filter in ripgrep_places(context):
            context.read(path, walk_filter)


def ripgrep_places(context: CommandContext) -> Iterator[trees.Place]:
    """Yield each path that is searched, with what is read under it."""
    parsed = context.parsed
    only_lists = parsed.surely("--files")
    paths = parsed.arguments[not (only_lists or parsed.has("--regexp", "--file")) :]
    filtering = not (paths or only_lists) and context.call.stdin is not None
    names = parsed.values("--type")
    types = [glob for name in names for glob in _FILE_TYPES.get(name, "*").split()]
    types += ["*"] if parsed.has("--type-add") and types else []
    if not filtering and all(isinstance(path, Listed) and path == UNKNOWN for path in paths):
        paths = [*paths, "."]  # a listing may have no names
    for path in paths:
        directories = trees.directories_among(context, [path])
        if path not in directories:
            yield path, None
        yield from ((name, _ripgrep_filter(context, name, types)) for name in directories)


def _ripgrep_filter(context: CommandContext, root: str, types: list[str]) -> WalkFilter:
    ignored, hidden = _skipping(context, root, ".rgignore")
    override = _overrides(context, root)

    def passes(entry: TreeEntry) -> bool:
        if (verdict := override(entry)) is not None:
            return verdict
        if ignored(entry):
            return False
        if types and entry.kind is Kind.FILE:  # a chosen type is searched even when hidden
            return any(fnmatchcase(entry.name, glob) for glob in types)
        return not hidden(entry)

    return WalkFilter(
        passes,
        lambda entry: entry.kind is Kind.FILE and passes(entry),
        follows_links=context.parsed.has("--follow"),
    )


def _overrides(context: CommandContext, root: str) -> Callable[[TreeEntry], bool | None]:
    """Make the test of `--glob`, which outranks the ignore files. None is no verdict."""
    parsed = context.parsed
    fold = str.lower if parsed.has("--iglob", "--glob-case-insensitive") else str
    lines = [
        fold(line)
        for glob in parsed.values("--glob") + parsed.values("--iglob")
        for line in trees.alternatives(glob)
        if not (glob.startswith("!") and UNKNOWN in glob)
    ]
    if not lines:
        return lambda _: None
    patterns = IgnorePatterns(lines, Assume.ALL_IGNORED)  # here a line selects what it matches
    only = any(not line.startswith("!") for line in lines)
    start = f"{posixpath.normpath(root)}/".removeprefix("./").lstrip("/")

    def verdict(entry: TreeEntry) -> bool | None:
        directory = entry.kind is Kind.DIRECTORY
        chosen = patterns.ignores(fold(start + entry.relative), directory=directory)
        return False if chosen is None and only and not directory else chosen

    return verdict


def _skipping(
    context: CommandContext, root: str, own: str
) -> tuple[Callable[[TreeEntry], bool], ...]:
    """Make the tests for what is left out as ignored, and as hidden."""
    parsed, place = context.parsed, context.locate(root) or "/"
    unrestricted = len(parsed.occurrences("--unrestricted"))
    ignores = not (unrestricted or parsed.has("--no-ignore"))
    hides = not (unrestricted > 1 or parsed.has("--hidden"))
    ranked = _ignore_files(context, place, own) if ignores else []

    def verdict(entry: TreeEntry) -> bool | None:
        for rules in ranked:
            ignored = rules.verdict(entry.path, directory=entry.kind is Kind.DIRECTORY)
            if ignored is not None:
                return ignored
        return None

    # A `!` line brings back a hidden file too.
    return (
        lambda entry: bool(verdict(entry)),
        lambda entry: hides and entry.name.startswith(".") and verdict(entry) is None,
    )


def _ignore_files(context: CommandContext, place: str, own: str) -> list[IgnoreRules]:
    """List the kinds of ignore file by rank, which counts for more than their depth."""
    files, rewrote = context.collector.files, context.collector.rewrote
    rules = IgnoreRules(files, "/", own, rewritten=rewrote, dialect=_as_git_lines)
    ranked = [rules, replace(rules, name=".ignore")]
    if worktree := find_worktree(files, place):
        outer = [f"{worktree.common_dir}/info/exclude"]
        ranked.append(replace(rules, top=worktree.top, name=".gitignore", outer=outer))
    return ranked


def _as_git_lines(lines: list[str]) -> Iterator[str]:
    """Respell ripgrep's lines as git's. Where the two could differ, less is ignored."""
    for line in lines:
        text = line if line.endswith("\\ ") else line.rstrip()
        if text.removeprefix(BOM).startswith("!"):
            globs = trees.alternatives(text.partition("!")[2])
            yield from ("!*" if _MAY_SPAN_FOLDERS.search(glob) else f"!{glob}" for glob in globs)
        elif not _READ_DIFFERENTLY.search(text):
            yield text


def fd(context: CommandContext) -> None:
    """Judge the commands that `fd` runs. Listing names is no read."""
    parsed = context.parsed
    for given in parsed.occurrences("--exec", "--exec-batch"):
        if given.values:
            words = [word for word in given.values if word != ";"]
            words = [re.sub(r"\{(/|//|\.|/\.)\}", UNKNOWN, word) for word in words]
            if not any("{}" in word or UNKNOWN in word for word in words):
                words.append("{}")
            places = fd_places(context)
            paths = [
                path
                for root, walk_filter in places
                for path in trees.select(context, root, walk_filter)
            ]
            batch = "--exec-batch" in given.spec.names
            find.run_for_each(context, words, paths or [f"{places[0][0]}/{{}}"], batch=batch)


def fd_places(context: CommandContext) -> list[tuple[str, WalkFilter]]:
    """List each directory that is searched, with what is found under it."""
    roots = context.parsed.arguments[1:] + context.parsed.values("--search-path") or ["."]
    return [(root, _fd_filter(context, root)) for root in roots]


def _fd_filter(context: CommandContext, root: str) -> WalkFilter:
    parsed = context.parsed
    ignored, hidden = _skipping(context, root, ".fdignore")
    kept = trees.excluding(parsed.values("--exclude"), root).enters
    endings = tuple("." + ending.lstrip(".").lower() for ending in parsed.values("--extension"))
    files_only = {*parsed.values("--type")} in ({"f"}, {"file"})
    pattern = "" if parsed.has("--full-path") else "".join(parsed.arguments[:1]).lower()
    if parsed.has("--glob"):
        globs = trees.alternatives(pattern or "*")
    elif _PLAIN_PATTERN.fullmatch(pattern):
        core = pattern.strip("^$").replace(".", "?").replace("\\?", ".")
        start = "" if pattern.startswith("^") else "*"
        end = "" if pattern.endswith("$") else "*"
        globs = [start + core + end]
    else:
        globs = ["*"]

    def enters(entry: TreeEntry) -> bool:
        return kept(entry) and not hidden(entry) and not ignored(entry)

    def touches(entry: TreeEntry) -> bool:
        name = entry.name.lower()
        return (
            (not endings or name.endswith(endings) or UNKNOWN in "".join(endings))
            and (entry.kind is Kind.FILE or not files_only)
            and any(fnmatchcase(name, glob) for glob in globs)
            and enters(entry)
        )

    return WalkFilter(enters, touches, follows_links=parsed.has("--follow"))


def diff(context: CommandContext) -> None:
    """Note the files that are compared: those in a directory too, and with `-r` those below."""
    names = context.parsed.arguments
    walk_filter = trees.excluding(context.parsed.values("--exclude"), "", follows_links=True)
    if "recursive" not in context.traits:
        walk_filter = structs.replace(walk_filter, enters=lambda _: False)
    files = [name for name in names if context.kind(name) is Kind.FILE]
    for name in names:
        if files and context.kind(name) is Kind.DIRECTORY:
            context.read(posixpath.join(name, posixpath.basename(files[0])))
        else:
            context.read(name, walk_filter)
