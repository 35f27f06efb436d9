"""Git's pathspecs and patches."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.findings import Use
from handrail.effects.catalogue.readers import trees
from handrail.effects.files import Kind
from handrail.effects.ignore import IgnoreRules
from handrail.effects.patches import diff_changes, record_patch
from handrail.effects.walk import Entry, Reach
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject

MAX_INDEX_BYTES = 32 << 20

_MAGIC = re.compile(r":(?:\(([^)]*)\)|([/!^]*):?)")


def revision(use: Use, text: str) -> None:
    """`HEAD:.env` shows a file as surely as `.env` does."""
    _, colon, path = re.sub(r"^:[0-3]:", ":", text).partition(":")
    if colon and path and not text.startswith((":/", ":!", ":^", ":(")):
        use.read(path if path.startswith(("./", "../")) else f"{_top(use)}/{path}")
    else:
        roles.mention(use, text)


def grep(use: Use) -> None:
    parsed = use.parsed
    skip = not parsed.has("-e", "-f")
    split = max(parsed.dashes, skip) if parsed.dashes is not None else len(parsed.arguments)
    specs = [word for word in parsed.arguments[skip:split] if _is_pathspec(use, word)]
    specs += parsed.arguments[split:]
    everything = parsed.has("--no-exclude-standard") or (
        parsed.has("--no-index") and not parsed.has("--exclude-standard")
    )
    chosen = _tracked(use) if not (everything or parsed.has("--untracked")) else _unignored(use)
    _touch(use, Subject.READ, specs or ["."], (lambda _: True) if everything else chosen)


def checkout(use: Use) -> None:
    """With paths it discards work; with a branch it only switches."""
    parsed = use.parsed
    words = parsed.arguments
    if parsed.dashes is not None:
        specs = words[parsed.dashes :]
    elif parsed.has("-b", "-B", "--orphan", "--detach"):
        specs = []
    else:
        specs = words if words and _is_pathspec(use, words[0]) else words[1:]
    if specs or parsed.has("--pathspec-from-file"):
        _discard(use, specs)


def restore(use: Use) -> None:
    parsed = use.parsed
    if parsed.has("--worktree") or not parsed.surely("--staged"):
        _discard(use, parsed.arguments)
    elif parsed.open:
        use.found.possible.add("file_delete")


def remove(use: Use) -> None:
    if "dry-run" not in use.traits and not use.parsed.surely("--cached"):
        specs = [*use.parsed.arguments, *_listed_specs(use)]
        _touch(use, Subject.DELETE, specs, _tracked(use))


def clean(use: Use) -> None:
    parsed = use.parsed
    if "dry-run" in use.traits:
        return
    index, unignored, files = _index(use), _unignored(use), use.ledger.files
    spared = trees.excluding([] if parsed.has("-X") else parsed.values("--exclude"), "").touches

    def enters(entry: Entry) -> bool:
        return entry.name != ".git" and spared(entry) and unignored(entry)

    def touches(entry: Entry) -> bool:
        if entry.name == ".git" or not spared(entry) or entry.path in (index or ()):
            return False
        if not unignored(entry):
            return parsed.has("-x", "-X")
        return entry.kind is not Kind.DIRECTORY and not parsed.has("-X")

    for spec in parsed.arguments or ["."]:
        root, matches = _pathspec(use, spec)
        if use.kind(root) is not Kind.DIRECTORY:
            use.delete(root)
        elif files.kind(use.locate(root) or ""):
            chosen = Reach(enters, lambda entry, m=matches: touches(entry) and m(entry))  # type: ignore[misc]
            for path in trees.select(use, root, chosen):
                roles.ROLES["delete-tree"](use, path)


def clone(use: Use) -> None:
    words = use.parsed.arguments
    if words:
        name = re.split("[/:]", words[0].rstrip("/").removesuffix(".git").rstrip("/"))[-1]
        directory = words[1] if words[1:] else name
        use.write(directory)
        use.create(directory, Kind.DIRECTORY)


def apply(use: Use) -> None:
    """`git apply` and `git am`."""
    parsed = use.parsed
    if parsed.has("--continue", "--abort", "--skip", "--quit", "--show-current-patch"):
        return
    names = parsed.arguments or ["-"]
    for name in names:
        use.read(name)
    if "dry-run" in use.traits and not parsed.has("--apply"):
        return
    # The names in a git diff start at the top of the repository; those in any other start here.
    for name in names:
        text = use.text(name)
        base = _top(use) if "diff --git " in (text or "") else "."
        base = posixpath.join(base, parsed.value("--directory") or "")
        _record_diff(use, text, _count(parsed.value("-p"), 1), base)


def patch(use: Use) -> None:
    parsed = use.parsed
    original, name = [*parsed.arguments, "", ""][:2]
    name = name or parsed.value("--input") or "-"
    use.read(name)
    if "dry-run" in use.traits or parsed.has("--output"):
        use.read(original)
    elif original:
        use.write(original)
    else:
        _record_diff(use, use.text(name), _count(parsed.value("--strip"), None), ".")
        if not parsed.has("--strip"):  # then some versions keep the whole name
            _record_diff(use, use.text(name), 0, ".")


def apply_patch(use: Use) -> None:
    text = use.parsed.words[1] if use.parsed.words[1:] else use.call.stdin
    use.later(lambda cause: record_patch(text or UNKNOWN, use.cwd, use.ledger, cause))


def _record_diff(use: Use, text: str | None, strip: int | None, base: str) -> None:
    if use.parsed.open or UNKNOWN in (use.parsed.value("-p") or ""):
        use.write(UNKNOWN)
    for subject, path in diff_changes(text, strip, reverse=use.parsed.has("--reverse")):
        use.path(subject, posixpath.join(base, path))


def _count(text: str | None, default: int | None) -> int | None:
    return int(text) if text and re.fullmatch("[0-9]{1,4}", text) else default


def _discard(use: Use, specs: Sequence[str]) -> None:
    use.found.classes.add("file_delete")
    _touch(use, Subject.WRITE, [*specs, *_listed_specs(use)], _tracked(use))


def _listed_specs(use: Use) -> list[str]:
    names = use.parsed.values("--pathspec-from-file")
    return [spec for name in names for spec in roles.listed(use, name)]


def _touch(
    use: Use, subject: Subject, specs: Sequence[str], chosen: Callable[[Entry], bool]
) -> None:
    negative = [spec for spec in specs if _excludes(spec)]
    globs = [_MAGIC.sub("", spec, count=1) for spec in negative]
    for spec in [spec for spec in specs if not _excludes(spec)] or ["."] * bool(negative):
        root, matches = _pathspec(use, spec)
        kept = trees.excluding(globs, root, by_name=False).enters

        def enters(entry: Entry, kept: Callable[[Entry], bool] = kept) -> bool:
            return entry.name != ".git" and kept(entry) and chosen(entry)

        reach = _files(enters, matches)
        if matches is _anything:
            use.path(subject, root, reach)
        else:
            for path in trees.select(use, root, reach):
                use.path(subject, path)


def _files(enters: Callable[[Entry], bool], matches: Callable[[Entry], bool]) -> Reach:
    return Reach(enters, lambda e: e.kind is not Kind.DIRECTORY and matches(e) and enters(e))


def _anything(_: Entry) -> bool:
    return True


def _excludes(spec: str) -> bool:
    magic = _MAGIC.match(spec)
    return bool(magic and re.search(r"exclude|[!^]", magic[1] or magic[2] or ""))


def _pathspec(use: Use, spec: str) -> tuple[str, Callable[[Entry], bool]]:
    """The directory or file where it starts, and which of the entries below that it matches."""
    magic = _MAGIC.match(spec)
    flags = (magic[1] or magic[2] or "") if magic else ""
    spec = spec[magic.end() :] if magic else spec
    base = _top(use) if "/" in flags or "top" in flags else ""
    if "icase" in flags or _excludes(f":{flags}"):
        return base or ".", _anything
    wild = re.search(r"[*?\[]", spec)
    if not wild or use.kind(posixpath.join(base, spec)):
        return posixpath.join(base, spec) or ".", _anything
    cut = spec.rfind("/", 0, wild.start()) + 1
    glob = spec[cut:].replace("**/", "*").replace(UNKNOWN, "*")
    root = posixpath.join(base, spec[:cut]) or "."
    return root, lambda e: fnmatchcase(e.relative, glob) or fnmatchcase(e.relative, f"{glob}/*")


def _is_pathspec(use: Use, word: str) -> bool:
    return bool(re.search(r"[*?\[]|^:", word) or use.kind(word))


def _top(use: Use) -> str:
    here, workspace = use.locate("."), use.ledger.world.workspace
    inside = here and f"{here}/".startswith(f"{workspace}/")
    return trees.repository_top(use, here) or (workspace if inside else ".")


def _unignored(use: Use) -> Callable[[Entry], bool]:
    rules = IgnoreRules(use.ledger.files, use.locate(_top(use)) or "/")
    return lambda entry: not rules.lists(entry.path, directory=entry.kind is Kind.DIRECTORY)


def _tracked(use: Use) -> Callable[[Entry], bool]:
    """Without an index to say, whatever is not ignored may be tracked."""
    index, unignored = _index(use), _unignored(use)
    return lambda entry: entry.path in (index or ()) or unignored(entry)


def _index(use: Use) -> set[str] | None:
    """Paths that are surely tracked, and their directories.

    In the index, a name of under 128 bytes stands between its length and a NUL. That is enough to
    pick out most names without decoding the rest.
    """
    top = use.locate(_top(use))
    text = use.text(f"{top}/.git/index", MAX_INDEX_BYTES) if top else None
    if not text:
        return None
    # Reading it as text has turned a length of 13 into 10.
    fields = (field for field in text.split("\0") if field[1:])
    lengths = ((ord(field[0]), len(field[1:].encode()), field[1:]) for field in fields)
    return {f"{top}/{name}" for said, size, name in lengths if said == (10 if size == 13 else size)}


def format_patch(use: Use) -> None:
    if not use.parsed.has("--stdout", "--output"):
        use.write(posixpath.join(use.parsed.value("--output-directory") or ".", "0001.patch"))
