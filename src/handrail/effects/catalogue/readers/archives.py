"""Archives and compressed files."""

import posixpath

from msgspec.structs import replace

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import trees
from handrail.effects.facts.changes import Alteration
from handrail.effects.files import Kind
from handrail.effects.walk import EVERYTHING
from handrail.model.effects import UNKNOWN

_SUFFIXES = {
    "gzip": ".gz",
    "pigz": ".gz",
    "bzip2": ".bz2",
    "xz": ".xz",
    "lzma": ".lzma",
    "zstd": ".zst",
    "brotli": ".br",
}
_VERSION_CONTROL = [".git", ".gitignore", ".gitattributes", ".gitmodules", ".hg", ".svn"]


def tar(context: CommandContext) -> None:
    """Note the archive, and the files that are packed or unpacked."""
    parsed = context.parsed
    packs = parsed.has("--create", "--append", "--update", "--concatenate", "--delete")
    for archive in parsed.values("--file"):
        if not parsed.has("--force-local") and (host := roles.remote_host(archive)):
            context.host(host, 22)
        else:
            (roles.output if packs else roles.read)(context, archive)
    members, last = _members(context)
    if packs and not parsed.has("--delete"):
        _pack(context, members)
    elif parsed.has("--extract") and not parsed.surely("--to-stdout"):
        if parsed.has("--absolute-names", "--transform"):
            context.write(UNKNOWN)
        renamed = parsed.has("--strip-components", "--wildcards", "--one-top-level")
        top = parsed.value("--one-top-level") or "."
        for place, name in members or [(last, ".")]:
            trees.unpack(place, top if renamed else name.lstrip("/"))


def _members(context: CommandContext) -> tuple[list[tuple[CommandContext, str]], CommandContext]:
    """Return each name in the directory that the `-C`s before it lead to, and the last one."""
    parsed = context.parsed
    steps = [(given.place, 0, name) for given in parsed.occurrences("-C") for name in given.values]
    steps += [(place, 1, name) for place, name in zip(parsed.places, parsed.arguments, strict=True)]
    for given in parsed.occurrences("-T"):
        steps += [(given.place, 1, name) for name in roles.listed(context, "".join(given.values))]
    members = []
    for _, is_member, text in sorted(steps):
        if is_member:
            members.append((context, text))
        else:
            context = context.within(text)
    return members, context


def _pack(context: CommandContext, members: list[tuple[CommandContext, str]]) -> None:
    parsed = context.parsed
    # An exclusion applies only to the names after it.
    first = parsed.places[0] if parsed.places else len(parsed.words)
    excludes = [
        glob
        for option in parsed.occurrences("--exclude")
        if option.place < first
        for glob in option.values
    ]
    excludes = [glob for glob in excludes if not glob.endswith("/")]
    excludes += _VERSION_CONTROL if parsed.has("--exclude-vcs") else []
    if parsed.has("--anchored", "--no-wildcards", "--no-wildcards-match-slash"):
        excludes = []
    for place, name in members:
        walk_filter = trees.excluding(excludes, name, follows_links=parsed.has("--dereference"))
        place.read(name, None if parsed.surely("--no-recursion") else walk_filter)
        if parsed.has("--remove-files"):
            place.delete(name, walk_filter)


def zip_(context: CommandContext) -> None:
    """Note the archive that is written and the files that go into it."""
    parsed = context.parsed
    if not parsed.arguments:
        return
    archive, *names = parsed.arguments
    roles.output(context, archive if "." in archive or archive == "-" else archive + ".zip")
    excludes = parsed.values("--exclude")
    names += roles.listed(context, "-") if parsed.has("--names-stdin") else []
    for name in ["."] if parsed.has("--recurse-patterns") else names:
        # Here a pattern is matched against the whole path, never the last name alone.
        walk_filter = trees.excluding(
            excludes, name, follows_links=not parsed.has("-y"), by_name=False
        )
        walk_filter = replace(walk_filter, enters=EVERYTHING.enters)
        context.read(name, walk_filter if "recursive" in context.traits else None)
        if parsed.has("--move"):
            context.delete(name, walk_filter if "recursive" in context.traits else None)


def unzip(context: CommandContext) -> None:
    """Note where the archive's files are put."""
    parsed = context.parsed
    if "dry-run" in context.traits or not parsed.arguments:
        return
    directory = parsed.value("-d") or "."
    names = [] if parsed.has("-j", "-x") else parsed.arguments[1:]
    plain = names and not any(map(trees.has_wildcard, names))
    for name in names if plain else ["."]:
        trees.unpack(context, posixpath.join(directory, name.lstrip("/")))
    if parsed.has("-:"):
        context.write(UNKNOWN)


def compress(context: CommandContext) -> None:
    """Note that `gzip a` turns `a` into `a.gz`, which is a move and no delete."""
    parsed = context.parsed
    program = parsed.entry.names[0]
    suffix = parsed.value("--suffix") or _SUFFIXES.get(program, ".gz")
    expands = parsed.has("--decompress") or program not in _SUFFIXES
    for name in parsed.arguments:
        roles.read(context, name)
        if name == "-" or parsed.surely("--stdout", "--list", "--test"):
            continue
        consumed = "in-place" in context.traits and not parsed.surely("--keep")
        if consumed or context.kind(name) is Kind.DIRECTORY:
            roles.write(context, name)
        if context.kind(name) is not Kind.DIRECTORY and not parsed.has("-o"):
            result = posixpath.splitext(name)[0] if expands else name + suffix
            context.write(result)
            if consumed:
                context.alter(Alteration.OLDER, result)
