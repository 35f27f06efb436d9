"""Git's pathspecs: the words that say which files a command is about."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from handrail.effects.files import within
from handrail.effects.git.wildmatch import GlobTooComplex, glob_regex
from handrail.model.effects import UNKNOWN
from handrail.model.text import composed
from handrail.patterns.glob import fold_case

_MAGIC = re.compile(r":(?:\((?P<long>[^)]*)\)|(?P<short>[/!^]*):?)")
_SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}
_WILDCARD = re.compile(rf"[*?\[\\{UNKNOWN}]")
_PLAIN_SLASH = "\x01"
"""Stands in for a slash where it is a character like any other, so that `*` spans it."""


class Pathspec(NamedTuple):
    """One pathspec, cut where its first wildcard is."""

    root: str
    """A file or a folder, spelled from the command's own folder."""
    glob: str = ""
    """What it matches below `root`. Empty for everything."""
    magic: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, word: str, top: str, magic: Iterable[str] = ()) -> "Pathspec":
        """Read a word. `top` is the worktree's, and `magic` is what applies to every word."""
        flags = set(magic)
        if "literal" not in flags and (match := _MAGIC.match(word)):
            flags |= {flag.partition(":")[0] for flag in (match["long"] or "").split(",")}
            flags |= {_SHORT_MAGIC[sign] for sign in match["short"] or ""}
            word = word[match.end() :]
        base = top if "top" in flags else ""
        if "icase" in flags:
            cut = len("".join(re.findall(r"^(?:\.*/)*", word)))
        elif (wildcard := _WILDCARD.search(word)) and "literal" not in flags:
            cut = word.rfind("/", 0, wildcard.start()) + 1
        else:
            cut = len(word)
        return cls(posixpath.join(base, word[:cut]) or ".", word[cut:], frozenset(flags))

    @property
    def excludes(self) -> bool:
        """Whether it takes files away from those that the other pathspecs cover."""
        return "exclude" in self.magic

    def matcher(self, root: str, *, ignores_case: bool = False) -> Callable[[str], bool]:
        """Build a test for absolute paths, given where `root` is.

        What cannot be told is covered, and is not excluded.
        """
        if self.excludes and (UNKNOWN in self.glob or "attr" in self.magic):
            return lambda _: False
        fold = fold_case if "icase" in self.magic or ignores_case else str
        root, glob = fold(composed(root)), fold(composed(self.glob)).rstrip("/")
        if glob in ("", ".") or UNKNOWN in glob[:1]:
            return lambda path: within(fold(composed(path)), root)
        slash = "/" if "glob" in self.magic else _PLAIN_SLASH
        try:
            wild = glob_regex(glob.replace(UNKNOWN, "*").replace("/", slash))
        except GlobTooComplex:
            return lambda path: not self.excludes and within(fold(composed(path)), root)
        # Git also takes the glob for a plain name. A folder that it matches is covered to be safe.
        below = b"(?:%b.*)?" % os.fsencode(slash)
        plain = re.escape(os.fsencode(glob.replace("/", slash)))
        choices = (plain + below, wild if self.excludes else b"(?:%b)%b" % (wild, below))
        regex, prefix = re.compile(b"|".join(choices), re.DOTALL), root.rstrip("/") + "/"

        def matches(path: str) -> bool:
            path = fold(composed(path))
            relative = os.fsencode(path.removeprefix(prefix).replace("/", slash))
            return path.startswith(prefix) and bool(regex.fullmatch(relative))

        return matches
