"""Shell patterns, matched against text and against the file system.

In a pattern here, a backslash makes the next character literal, and quoting is written that way.
"""

import re
from functools import lru_cache

from handrail.effects.files import Kind
from handrail.effects.shell.context import Walk
from handrail.effects.shell.limits import MAX_GLOB_ENTRIES, TOO_MANY_FILES, Unsupported
from handrail.effects.shell.state import UNSURE, State
from handrail.effects.shell.values import admit

_MAX_PATTERN = 1024
_CLASSES = {
    "alnum": "0-9A-Za-z\x80-\U0010ffff",
    "alpha": "A-Za-z\x80-\U0010ffff",
    "blank": r" \t",
    "digit": "0-9",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_ELEMENT = re.compile(r"\\.|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]\\])*+\]|[?*+@!]\(|.", re.DOTALL)
_MEMBER = re.compile(r"\[:(\w+):\]|(\[[.=])|\\?(.)(?:-\\?(.))?", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_WILD = re.compile(r"[*?]|\[[^\[\]/]*+\]|[+@!]\(")


def quote(text: str) -> str:
    """Escape text so that a pattern matches it literally."""
    return re.sub(r"[][\\*?!^()+@-]", r"\\\g<0>", text)


def is_wild(pattern: str) -> bool:
    """Return whether a pattern has a wildcard."""
    return bool(_WILD.search(_ESCAPE.sub("x", pattern)))


@lru_cache
def matcher(pattern: str, *, ignore_case: bool = False) -> re.Pattern[str] | None:
    """Compile a pattern for whole texts. Extended globs and collating classes give None."""
    if len(pattern) > _MAX_PATTERN or (ignore_case and "[:" in pattern):
        return None
    runs = [""]
    for element in _ELEMENT.findall(pattern):
        if element == "*":
            runs.append("")
        elif (regex := _element(element)) is not None:
            runs[-1] += regex
        else:
            return None
    # Each run between two stars is taken at its first chance, so nothing is tried twice.
    middle = "".join(f"(?>.*?{run})" for run in runs[1:-1])
    last = f".*{runs[-1]}" if runs[1:] else ""
    return re.compile(runs[0] + middle + last, re.DOTALL | (re.IGNORECASE if ignore_case else 0))


def _element(element: str) -> str | None:
    if element == "?":
        return "."
    if len(element) == 1 or element[0] == "\\":
        return re.escape(element[-1])
    if element[0] != "[":
        return None
    negation = "^" if element[1] in "!^" else ""
    members = ""
    for named, collating, low, high in _MEMBER.findall(element[1 + len(negation) : -1]):
        if collating or (named and named not in _CLASSES) or (high and high < low):
            return None
        members += _CLASSES[named] if named else f"{re.escape(low)}-{re.escape(high or low)}"
    return f"[{negation}{members}]" if members else None


def matches(walk: Walk, state: State, pattern: str) -> list[str] | None:
    """Return the names that a pattern finds, or None when that cannot be known."""
    if UNSURE in state.options or state.changed("GLOBIGNORE"):
        return None
    if state.cwd is None and not pattern.startswith("/"):
        return None
    search = _GlobSearch(walk, state)
    found = [""]
    *leading, last = pattern.split("/")
    for segment in leading:
        if (names := search.step(found, segment, final=False)) is None:
            return None
        found = list(dict.fromkeys(names))
    names = search.step(found, last, final=True)
    return None if names is None else sorted(admit(name) for name in set(names) if name)


class _GlobSearch:
    def __init__(self, walk: Walk, state: State) -> None:
        self._walk, self._options, self._cwd = walk, state.options, state.cwd

    def step(self, prefixes: list[str], segment: str, *, final: bool) -> list[str] | None:
        slash = "" if final else "/"
        if not is_wild(segment):
            paths = [prefix + _ESCAPE.sub(r"\1", segment) for prefix in prefixes]
            self._count(len(paths))
            return [path + slash for path in paths if not final or self._exists(path)]
        if segment == "**" and "globstar" in self._options:
            return self._everything(prefixes, final=final)
        if segment in ("**", "***") and not final and self._walk.dialect.is_zsh():
            return self._everything(prefixes, final=False, follows_links=segment == "***")
        if not (regex := matcher(segment, ignore_case="nocaseglob" in self._options)):
            return None
        found = [
            prefix + name + slash
            for prefix in prefixes
            for name, kind in self._entries(prefix, hidden=segment.startswith((".", "\\.")))
            if regex.fullmatch(name) and (final or kind is not Kind.FILE)
        ]
        # The pattern itself stands for the names that an archive or a clone will have brought.
        is_filled = self._walk.collector.files.is_filled
        return found + [
            prefix + segment + slash for prefix in prefixes if is_filled(self._absolute(prefix))
        ]

    def _everything(
        self, prefixes: list[str], *, final: bool, follows_links: bool = False
    ) -> list[str]:
        found, pending = list(prefixes), list(prefixes)
        while pending:
            prefix = pending.pop()
            for name, kind in self._entries(prefix, hidden=False):
                if final or kind is not Kind.FILE:
                    found.append(prefix + name + ("" if final else "/"))
                if kind is Kind.DIRECTORY or (follows_links and kind is Kind.LINK):
                    pending.append(f"{prefix}{name}/")
        return found

    def _entries(self, prefix: str, *, hidden: bool) -> list[tuple[str, Kind]]:
        entries = self._walk.collector.files.entries(self._absolute(prefix))
        self._count(len(entries) or 1)
        hidden |= "dotglob" in self._options
        return [entry for entry in entries.items() if hidden or not entry[0].startswith(".")]

    def _exists(self, path: str) -> bool:
        if path.endswith("/"):
            return self._walk.collector.kind(path, self._cwd) is Kind.DIRECTORY
        return self._walk.collector.files.kind(self._absolute(path)) is not None

    def _absolute(self, path: str) -> str:
        return path if path.startswith("/") else f"{self._cwd}/{path}"

    def _count(self, entries: int) -> None:
        self._walk.globbed += entries
        if self._walk.globbed > MAX_GLOB_ENTRIES:
            raise Unsupported(TOO_MANY_FILES)
