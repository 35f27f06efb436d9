"""The files that a git command's pathspecs select, and their effects."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import trees
from handrail.effects.catalogue.readers.git import repository
from handrail.effects.files import Kind
from handrail.effects.git.pathspecs import Pathspec
from handrail.effects.walk import TreeEntry, WalkFilter, distinct_paths
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject

WHOLE_WORKTREE = ":/"

_MAGIC_OPTIONS = {
    "literal": ("--literal-pathspecs", "GIT_LITERAL_PATHSPECS"),
    "glob": ("--glob-pathspecs", "GIT_GLOB_PATHSPECS"),
    "icase": ("--icase-pathspecs", "GIT_ICASE_PATHSPECS"),
}
_NO_REVISION = re.compile(r"[*?\[]|^:[(!^]|^:/$|^\.\.?(/|$)|(^|/)\.\w|/$")


class Selection:
    """The files that some pathspecs cover. With none that includes, it is all of `default`."""

    def __init__(
        self, context: CommandContext, words: Sequence[str], default: str = WHOLE_WORKTREE
    ) -> None:
        self._context, self.words = context, words
        top = repository.top(context)
        magic = [
            name
            for name, (option, variable) in _MAGIC_OPTIONS.items()
            if context.parsed.has(option) or context.variables.get(variable, "0") not in ("0", "")
        ]
        pathspecs = [Pathspec.parse(word, top, magic) for word in words]
        included = [pathspec for pathspec in pathspecs if not pathspec.excludes]
        self.pathspecs = included or [Pathspec.parse(default, top)]
        self.named = [pathspec.root for pathspec in included if not pathspec.glob]
        """The files and folders that are spelled out."""
        folds = context.collector.files.ignores_case
        self._included = [
            pathspec.matcher(root or "/", ignores_case=folds)
            for pathspec, root in zip(self.pathspecs, self.roots, strict=True)
        ]
        self._excluded = [
            pathspec.matcher(root)
            for pathspec in pathspecs
            if pathspec.excludes and (root := self._place(pathspec.root))
        ]

    @property
    def roots(self) -> list[str | None]:
        """Where each pathspec starts, as an absolute path. None if that is unknown."""
        return [self._place(pathspec.root) for pathspec in self.pathspecs]

    def _place(self, root: str) -> str | None:
        """Return the absolute path of a pathspec's root.

        Git follows no link within the worktree, so only the way to it is resolved.
        """
        base = self._context.locate(root if root.startswith("/") else ".")
        return base and posixpath.normpath(posixpath.join(base, "" if root[0] == "/" else root))

    def covers(self, path: str) -> bool:
        """Tell whether an absolute path is selected."""
        included = any(matches(path) for matches in self._included)
        return included and not any(matches(path) for matches in self._excluded)

    def among(self, paths: Iterable[str]) -> list[str]:
        """Keep the absolute paths that are selected."""
        return [path for path in paths if self.covers(path)]

    def places(self, chosen: repository.EntryTest) -> Iterator[trees.Place]:
        """Yield where to find the selected files of the worktree that pass a test."""

        def enters(entry: TreeEntry) -> bool:
            return entry.name != ".git" and chosen(entry)

        def touches(entry: TreeEntry) -> bool:
            return entry.kind is not Kind.DIRECTORY and self.covers(entry.path) and enters(entry)

        walk_filter = WalkFilter(enters, touches)
        for pathspec in self.pathspecs:
            if UNKNOWN in pathspec.glob:
                yield UNKNOWN, None
            elif pathspec.glob:
                paths = trees.select(self._context, pathspec.root, walk_filter)
                yield from ((path, None) for path in paths)
            else:
                yield pathspec.root, walk_filter

    def touch(self, subject: Subject, chosen: repository.EntryTest) -> None:
        """Record an access to the selected files of the worktree that pass a test."""
        for path, walk_filter in self.places(chosen):
            self._context.path(subject, path, walk_filter)


def record(context: CommandContext, subject: Subject, paths: Iterable[str]) -> None:
    """Record an access to files that git lists, which need not be in the worktree."""
    for path in distinct_paths(context.collector.watchlist, subject, paths):
        context.path(subject, path, follow=False)


def pathspec_words(context: CommandContext, words: Sequence[str]) -> list[str]:
    """Add the lines of `--pathspec-from-file` to a command's own pathspecs."""
    names = context.parsed.values("--pathspec-from-file")
    return [*words, *(line for name in names for line in roles.listed(context, name))]


def revisions_and_pathspecs(context: CommandContext, skip: int = 0) -> tuple[list[str], list[str]]:
    """Sort a command's arguments, but for the first `skip`, as git does with and without `--`."""
    parsed = context.parsed
    split = len(parsed.arguments) if parsed.dashes is None else max(parsed.dashes, skip)
    revisions: list[str] = []
    pathspecs: list[str] = []
    for word in parsed.arguments[skip:split]:
        (pathspecs if is_pathspec(context, word) else revisions).append(word)
    return revisions, pathspecs + parsed.arguments[split:]


def is_pathspec(context: CommandContext, word: str) -> bool:
    """Tell whether a word names a file that exists, or is spelled as no revision can be."""
    if word.startswith(":/"):  # else it searches commit messages
        word = posixpath.join(repository.top(context), word[2:])
        return trees.has_wildcard(word) or bool(context.kind(word))
    if ":" in word and word[:2] not in (":(", ":!", ":^"):
        return bool(context.kind(word))
    if not (_NO_REVISION.search(word) or context.kind(word)):
        return False
    return context.parsed.dashes is None or not repository.resolve(context, word)
