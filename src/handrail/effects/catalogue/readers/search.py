"""Searches, which read only what their own hidden-file, ignore and exclude rules let through."""

import math
import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial

from msgspec import structs

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import find, trees
from handrail.effects.catalogue.readers.skipping import Skipping
from handrail.effects.files import Kind
from handrail.effects.git.ignore import Assume, IgnorePatterns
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
    "sh": "*.*sh *shrc *profile *log[io][nu]* *zshenv *.env",
    "ruby": "*.rb *.rbw *.rake *.gemspec .irbrc Gemfile Rakefile config.ru",
    "php": "*.php* *.pht*",
    "kotlin": "*.kt *.kts",
    "scala": "*.scala *.sbt",
    "swift": "*.swift",
    "cs": "*.cs",
    "csharp": "*.cs",
    "vue": "*.vue",
    "svelte": "*.svelte *.svelte.ts",
    "protobuf": "*.proto",
    "graphql": "*.graphql *.graphqls",
    "docker": "*Dockerfile*",
    "rst": "*.rst",
    "txt": "*.txt",
}
"""Any other type is taken to select every file."""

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
    skipping, override = Skipping(context, root, ".rgignore"), _overrides(context, root)
    most = context.parsed.number("--max-depth", "--maxdepth", default=math.inf)

    def passes(entry: TreeEntry) -> bool:
        if entry.relative.count("/") >= most:
            return False
        if (verdict := override(entry)) is not None:
            return verdict
        if skipping.is_ignored(entry):
            return False
        if types and entry.kind is Kind.FILE:  # a chosen type is searched even when hidden
            return any(fnmatchcase(entry.name, glob) for glob in types)
        return not skipping.is_hidden(entry)

    return WalkFilter(
        passes,
        lambda entry: entry.kind is Kind.FILE and passes(entry),
        follows_links=context.parsed.has("--follow"),
        by_path=True,
    )


def _overrides(context: CommandContext, root: str) -> Callable[[TreeEntry], bool | None]:
    """Make the test of `--glob`, which outranks the ignore files. None is no verdict."""
    parsed = context.parsed
    lines, caseless = (list(_glob_lines(parsed.values(name))) for name in ("--glob", "--iglob"))
    if not (lines or caseless):
        return lambda _: None
    # Here a line selects what it matches.
    patterns = partial(IgnorePatterns, assume=Assume.ALL_IGNORED)
    ranked = (
        patterns(caseless, ignores_case=True),
        patterns(lines, ignores_case=parsed.has("--glob-case-insensitive")),
    )
    only = any(not line.startswith("!") for line in (*lines, *caseless))
    # A glob sees a path as it is spelled, less the current folder.
    here = posixpath.join(context.locate(".") or UNKNOWN, "")
    start = posixpath.join(root, "").removeprefix("./")

    def verdict(entry: TreeEntry) -> bool | None:
        path, directory = (start + entry.relative).removeprefix(here), entry.kind is Kind.DIRECTORY
        for globs in ranked:
            if (chosen := globs.ignores(path, directory=directory)) is not None:
                return chosen
        return False if only and not directory else None

    return verdict


def _glob_lines(globs: list[str]) -> Iterator[str]:
    """Spell globs as lines. One that is in doubt chooses more, or excludes nothing."""
    for glob in globs:
        if not glob.startswith("!"):
            yield from map(trees.widest, trees.alternatives(glob))
        elif UNKNOWN not in glob:
            yield from filter(trees.is_plain, trees.alternatives(glob))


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
    skipping = Skipping(context, root, ".fdignore")
    kept = trees.excluding(parsed.values("--exclude"), root).enters
    endings = tuple("." + ending.lstrip(".").lower() for ending in parsed.values("--extension"))
    files_only = {*parsed.values("--type")} in ({"f"}, {"file"})
    pattern = "" if parsed.has("--full-path") else "".join(parsed.arguments[:1]).lower()
    if parsed.has("--glob"):
        globs = list(map(trees.widest, trees.alternatives(pattern or "*")))
    elif _PLAIN_PATTERN.fullmatch(pattern):
        core = pattern.strip("^$").replace(".", "?").replace("\\?", ".")
        start = "" if pattern.startswith("^") else "*"
        end = "" if pattern.endswith("$") else "*"
        globs = [start + core + end]
    else:
        globs = ["*"]

    def enters(entry: TreeEntry) -> bool:
        return kept(entry) and not skipping.is_hidden(entry) and not skipping.is_ignored(entry)

    def touches(entry: TreeEntry) -> bool:
        name = entry.name.lower()
        return (
            (not endings or name.endswith(endings) or UNKNOWN in "".join(endings))
            and (entry.kind is Kind.FILE or not files_only)
            and any(fnmatchcase(name, glob) for glob in globs)
            and enters(entry)
        )

    return WalkFilter(enters, touches, follows_links=parsed.has("--follow"), by_path=True)


def diff(context: CommandContext) -> None:
    """Note the files that are compared: those in a directory too, and with `-r` those below."""
    names = context.parsed.arguments
    walk_filter = trees.excluding(context.parsed.values("--exclude"), None, follows_links=True)
    if "recursive" not in context.traits:
        walk_filter = structs.replace(walk_filter, enters=lambda _: False)
    files = [name for name in names if context.kind(name) is Kind.FILE]
    for name in names:
        if files and context.kind(name) is Kind.DIRECTORY:
            context.read(posixpath.join(name, posixpath.basename(files[0])))
        else:
            context.read(name, walk_filter)
