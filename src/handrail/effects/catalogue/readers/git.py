"""Git's revisions and pathspecs."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.findings import Use
from handrail.effects.catalogue.readers import trees
from handrail.effects.files import Kind
from handrail.effects.ignore import IgnoreRules
from handrail.effects.walk import EVERYTHING, Entry, Reach
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject

MAX_INDEX_BYTES = 32 << 20

_LISTINGS = frozenset({"--stat", "--numstat", "--shortstat", "--name-only", "--name-status"})
_NEUTRAL = frozenset({"--cached", "--staged", "--no-pager", "-P", "--oneline"})
_DOT_FILE = re.compile(r"([\w./-]*/)?\.\w")
"""No revision is spelled so, and history may hold a file that the worktree has lost."""
_MAGIC = re.compile(r":(?:\(([^)]*)\)|([/!^]*):?)")

_Test = Callable[[Entry], bool]


def revision(use: Use, text: str) -> None:
    """`HEAD:.env` shows a file as surely as `.env` does."""
    _, colon, path = re.sub(r"^:[0-3]:", ":", text).partition(":")
    if colon and path and not text.startswith((":/", ":!", ":^", ":(")):
        use.read(path if path.startswith(("./", "../")) else f"{top(use)}/{path}")
    elif (use.kind(text) or _DOT_FILE.match(text)) and not _only_lists(use):
        use.read(text)


def _only_lists(use: Use) -> bool:
    """`git diff --stat` shows no content. Any other option might bring the patch back."""
    parsed = use.parsed
    all_known = len(parsed.options) - (parsed.dashes is not None) == len(parsed.given)
    return all_known and parsed.has(*_LISTINGS) and parsed.by_name.keys() <= _LISTINGS | _NEUTRAL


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
    index, unignored = _index(use), _unignored(use)
    spared = trees.excluding([] if parsed.has("-X") else parsed.values("--exclude"), "").touches

    def enters(entry: Entry) -> bool:
        return entry.name != ".git" and spared(entry) and unignored(entry)

    def touches(entry: Entry) -> bool:
        if entry.name == ".git" or not spared(entry) or entry.path in index:
            return False
        if not unignored(entry):
            return parsed.has("-x", "-X")
        return entry.kind is not Kind.DIRECTORY and not parsed.has("-X")

    paths: list[str] = []
    for spec in parsed.arguments or ["."]:
        root, matches = _pathspec(use, spec)
        reach = Reach(enters, _both(matches, touches))
        paths += trees.select(use, root, reach) if use.kind(root) is Kind.DIRECTORY else [root]
    for path in paths:
        use.delete(path, EVERYTHING)
    if paths and parsed.arguments:  # the paths then carry the class, as those of `rm` do
        use.found.classes.discard("file_delete")


def clone(use: Use) -> None:
    words = use.parsed.arguments
    if words:
        name = re.split("[/:]", words[0].rstrip("/").removesuffix(".git").rstrip("/"))[-1]
        directory = words[1] if words[1:] else name
        use.write(directory)
        use.create(directory, Kind.DIRECTORY)


def _discard(use: Use, specs: Sequence[str]) -> None:
    use.found.classes.add("file_delete")
    _touch(use, Subject.WRITE, [*specs, *_listed_specs(use)], _tracked(use))


def _listed_specs(use: Use) -> list[str]:
    names = use.parsed.values("--pathspec-from-file")
    return [spec for name in names for spec in roles.listed(use, name)]


def _touch(use: Use, subject: Subject, specs: Sequence[str], chosen: _Test) -> None:
    negative = [spec for spec in specs if _excludes(spec)]
    globs = [_MAGIC.sub("", spec, count=1) for spec in negative]
    for spec in [spec for spec in specs if not _excludes(spec)] or ["."] * bool(negative):
        root, matches = _pathspec(use, spec)
        enters = _both(trees.excluding(globs, root, by_name=False).enters, chosen)
        reach = Reach(
            _both(lambda entry: entry.name != ".git", enters),
            _both(lambda entry: entry.kind is not Kind.DIRECTORY, _both(matches, enters)),
        )
        if matches is _anything:
            use.path(subject, root, reach)
        else:
            for path in trees.select(use, root, reach):
                use.path(subject, path)


def _both(first: _Test, second: _Test) -> _Test:
    return lambda entry: first(entry) and second(entry)


def _anything(_: Entry) -> bool:
    return True


def _excludes(spec: str) -> bool:
    magic = _MAGIC.match(spec)
    return bool(magic and re.search(r"exclude|[!^]", magic[1] or magic[2] or ""))


def _pathspec(use: Use, spec: str) -> tuple[str, _Test]:
    """The directory or file where it starts, and which of the entries below that it matches."""
    magic = _MAGIC.match(spec)
    flags = (magic[1] or magic[2] or "") if magic else ""
    spec = spec[magic.end() :] if magic else spec
    base = top(use) if "/" in flags or "top" in flags else ""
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
    """It exists, or no branch can have such a name."""
    return bool(re.search(r"[*?\[]|^[:.]|/$", word.removeprefix("...")) or use.kind(word))


def top(use: Use) -> str:
    """The top of the repository; the workspace if none is to be seen."""
    here, workspace = use.locate("."), use.ledger.world.workspace
    inside = here and f"{here}/".startswith(f"{workspace}/")
    return trees.repository_top(use, here) or (workspace if inside else ".")


def own_files(use: Use) -> str:
    """Where this worktree's `HEAD` and index are. In a linked one, `.git` is a file that says."""
    root = top(use)
    _, linked, path = (use.text(f"{root}/.git") or "").partition("gitdir: ")
    return posixpath.join(root, path.strip() if linked else ".git")


def shared_files(use: Use) -> str:
    """Where the branches and the configuration are."""
    own = own_files(use)
    return posixpath.join(own, (use.text(f"{own}/commondir") or ".").strip())


def _unignored(use: Use) -> _Test:
    rules = IgnoreRules(use.ledger.files, use.locate(top(use)) or "/")
    return lambda entry: not rules.lists(entry.path, directory=entry.kind is Kind.DIRECTORY)


def _tracked(use: Use) -> _Test:
    """Without an index to say, whatever is not ignored may be tracked."""
    index, unignored = _index(use), _unignored(use)
    for path in list(index):
        while (path := posixpath.dirname(path)) not in index:
            index.add(path)
    return lambda entry: entry.path in index or unignored(entry)


def _index(use: Use) -> set[str]:
    """Paths that are surely tracked.

    In the index, a name of under 128 bytes stands between its length and a NUL. That is enough to
    pick out most names without decoding the rest.
    """
    root = use.locate(top(use))
    text = use.text(f"{own_files(use)}/index", MAX_INDEX_BYTES) if root else None
    # Reading it as text has turned a length of 13 into 10.
    fields = (field for field in (text or "").split("\0") if field[1:])
    lengths = ((ord(field[0]), len(field[1:].encode()), field[1:]) for field in fields)
    return {
        f"{root}/{name}" for said, size, name in lengths if said == (10 if size == 13 else size)
    }


def format_patch(use: Use) -> None:
    if not use.parsed.has("--stdout", "--output"):
        use.write(posixpath.join(use.parsed.value("--output-directory") or ".", "0001.patch"))
