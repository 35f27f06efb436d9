"""What `grep` reads and prints, be it GNU's, BSD's, or ugrep, which Claude Code runs for it."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.library import BUILT_IN
from handrail.effects.catalogue.parse import parse
from handrail.effects.catalogue.readers import trees
from handrail.effects.files import Kind
from handrail.effects.listing import Listed, Listing
from handrail.effects.walk import TreeEntry, WalkFilter
from handrail.model.effects import UNKNOWN

PRINTS_A_COUNT = r"grep -[EFivwx]*c[EFivwx]*"
PRINTS_NUMBERED_LINES = r"grep -[EFiwx]*n[EFiwx]*( -m ?1)?"
"""Regular expressions for the start of a command line, up to its pattern."""

_FILTERING = frozenset({"-E", "-i", "-v"})
_PLAIN_PATTERN = re.compile(r"\^?([\w/.-]|\\\.)+\$?", re.ASCII)
"""A pattern that means the same to grep and to Python."""
_UGREP_DEPTH = re.compile("--?[0-9]+")
"""To GNU grep, `-3` is three lines of context. ugrep searches three levels down."""


def grep(context: CommandContext) -> None:
    """Note the files that are searched."""
    for path, walk_filter in grep_places(context):
        context.read(path, walk_filter)


def grep_places(context: CommandContext) -> list[trees.Place]:
    """List each path that is searched, with what is read under it."""
    parsed = context.parsed
    paths = parsed.arguments[not parsed.has("-e", "-f") :]
    mode = (parsed.value("-d") or "read").rstrip(UNKNOWN)
    follows_links = parsed.has("-R", "-S") or mode.startswith("d")
    recursive = (
        "recursive" in context.traits
        or any(action.startswith(mode) for action in ("recurse", "dereference-recurse"))
        or any(_UGREP_DEPTH.fullmatch(option.names[0]) for option in parsed.options)
    )
    filters = [
        (True, _widest(glob)) if "--include" in given.spec.names else (False, _narrowest(glob))
        for given in parsed.occurrences("--include", "--exclude")
        for glob in given.values
    ]
    skipped = [glob.rstrip("/") for glob in filter(trees.is_plain, parsed.values("--exclude-dir"))]

    def touches(entry: TreeEntry) -> bool:
        if entry.kind is not Kind.FILE:
            return False
        for include, glob in reversed(filters):
            if fnmatchcase(entry.name, glob):
                return include
        return not (filters and filters[0][0])

    def enters(entry: TreeEntry) -> bool:
        return recursive and not any(fnmatchcase(entry.name, glob) for glob in skipped)

    walk_filter = WalkFilter(enters, touches, follows_links=follows_links)
    # A word that is only a listing may be absent, and then the whole folder is searched.
    if recursive and (UNKNOWN in paths or not any(isinstance(path, Listed) for path in paths)):
        return [(path, walk_filter) for path in paths or ["."]]
    # Given a directory, ugrep reads the files that are directly in it even without `-r`.
    directories = trees.directories_among(context, paths)
    return [*((path, None) for path in paths), *((name, walk_filter) for name in directories)]


def filtered(words: Sequence[str], names: Listing) -> Listing | None:
    """Return the names that pass through the command, if it is a plain `grep` of its input."""
    entry = BUILT_IN.entry("grep")
    if not entry or posixpath.basename(words[0]) != "grep":
        return None
    parsed = parse(tuple(words), entry)
    if any(_FILTERING.isdisjoint(option.names) for option in parsed.options):
        return None
    if len(parsed.arguments) != 1 or not _PLAIN_PATTERN.fullmatch(parsed.arguments[0]):
        return None
    pattern = re.compile(parsed.arguments[0], re.IGNORECASE if parsed.has("-i") else 0)

    def passes(name: str) -> bool:
        # What `.` and letter case mean beyond ASCII depends on the locale.
        return not name.isascii() or bool(pattern.search(name)) != parsed.has("-v")

    return names.mapped(lambda listed: [name for name in listed if passes(name)])


def _widest(include: str) -> str:
    """Return a glob for each name that `--include` could choose, in GNU grep or in ugrep."""
    if include[:1] in ("!", "^") or "," in include:
        return "*"
    return trees.widest(include.rpartition("/")[2]) or "*"


def _narrowest(exclude: str) -> str:
    """Return a glob for the names that `--exclude` surely leaves out."""
    return exclude if trees.is_plain(exclude) else ""


def filters(context: CommandContext, text: str) -> None:
    """Note the commands of ugrep's `--filter`, as in `pdf:pdftotext % -,doc:antiword %`."""
    for command in re.split(r"(?:^|,)\s*[\w*,]+:", text):
        context.run([word.replace("%", UNKNOWN) for word in roles.split_words(command)])
