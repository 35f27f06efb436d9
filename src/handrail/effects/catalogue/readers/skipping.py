"""What `rg` and `fd` leave out as ignored or hidden. Where their versions differ, less is."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import trees
from handrail.effects.files import Kind, expand_home
from handrail.effects.git.ignore import BOM, IgnoreRules
from handrail.effects.git.worktrees import find_worktree
from handrail.effects.walk import TreeEntry
from handrail.model.documents import MAX_FILE_BYTES
from handrail.model.effects import UNKNOWN

_READ_DIFFERENTLY = re.compile(r"[{}]|\[(?![!^]?(0-9|a-z|A-Z|[\w.~#])+\])|\*\*\*")
_MAY_SPAN_FOLDERS = re.compile(r"^/*$|\[[!^]")
"""To ripgrep an empty glob matches everything, and a negated class matches a slash."""
_EXCLUDES_FILE = re.compile(r"^[ \t]*excludesfile[ \t]*=[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)
"""How ripgrep finds `core.excludesFile`. It follows no include, and reads no clone's settings."""
_MOVE_USERS_FILES = frozenset({"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"})


class Skipping:
    """The entries that one search passes over under one of its starting points."""

    def __init__(self, context: CommandContext, root: str, own_ignore_file: str) -> None:
        parsed, place = context.parsed, context.locate(root) or "/"
        unrestricted = len(parsed.occurrences("--unrestricted"))
        ignores = not (unrestricted or parsed.has("--no-ignore"))
        self._hides = not (unrestricted > 1 or parsed.has("--hidden"))
        self._ranked = _ignore_files(context, place, own_ignore_file) if ignores else []
        self._start = posixpath.join(place, "")
        self._given = "" if root == "." else root.removeprefix("./")

    def is_ignored(self, entry: TreeEntry) -> bool:
        """Tell whether an ignore file leaves an entry out."""
        return bool(self._verdict(entry))

    def is_hidden(self, entry: TreeEntry) -> bool:
        """Tell whether an entry's name leaves it out, and no `!` line brings it back."""
        return self._hides and entry.name.startswith(".") and self._verdict(entry) is None

    def _verdict(self, entry: TreeEntry) -> bool | None:
        # Below a link, the path is the one that was walked, and not the one that it leads to.
        path, directory = self._start + entry.relative, entry.kind is Kind.DIRECTORY
        for rules in self._ranked:
            for base, patterns in rules.in_force(path):
                ignored = patterns.ignores(path[len(base) :], directory=directory)
                if ignored and len(base) < len(self._start):
                    spellings = (other.removeprefix(base) for other in self._misread(entry))
                    if not all(patterns.ignores(text, directory=directory) for text in spellings):
                        continue
                if ignored is not None:
                    return ignored
        return None

    def _misread(self, entry: TreeEntry) -> tuple[str, str]:
        """Return the paths that ripgrep 13 and 14 try on the files above the starting point."""
        return posixpath.join(self._start, self._given, entry.relative), self._start + entry.name


def _ignore_files(context: CommandContext, place: str, own: str) -> list[IgnoreRules]:
    """List the kinds of ignore file by rank, which counts for more than their depth."""
    files, rewrote = context.collector.files, context.collector.rewrote
    rules = IgnoreRules(files, "/", own, rewritten=rewrote, dialect=_as_git_lines)
    ranked = [rules, replace(rules, name=".ignore")]
    if worktree := find_worktree(files, place):
        outer = [f"{worktree.common_dir}/info/exclude"]
        ranked.append(replace(rules, top=worktree.top, name=".gitignore", outer=outer))
        if users := _users_ignore_file(context):
            ranked.append(replace(rules, name=None, outer=[users], dialect=_for_any_folder))
    return ranked


def _users_ignore_file(context: CommandContext) -> str | None:
    """Find the file of what the user has git ignore in every repository."""
    collector = context.collector
    home, variables = collector.environment.home, collector.environment.git.variables
    if context.parsed.has("--no-ignore-global") or "GIT_CONFIG_GLOBAL" in variables:
        return None
    if not _MOVE_USERS_FILES.isdisjoint(context.variables):
        return None
    folder = posixpath.join(variables.get("XDG_CONFIG_HOME") or f"{home}/.config", "git")
    for config in (f"{home}/.gitconfig", f"{folder}/config"):
        if collector.rewrote(config):
            return None
        if named := _EXCLUDES_FILE.search(collector.files.text(config, MAX_FILE_BYTES) or ""):
            path = expand_home(named[1], home)
            return path if posixpath.isabs(path) else None
    return f"{folder}/ignore"


def _as_git_lines(lines: list[str]) -> Iterator[str]:
    """Respell ripgrep's lines as git's. Where the two could differ, less is ignored."""
    is_read = True
    for line in lines:
        is_read &= UNKNOWN not in line  # it stops at the first line that is not UTF-8
        text = line if line.endswith("\\ ") else line.rstrip()
        if text.removeprefix(BOM).startswith("!"):
            globs = trees.alternatives(text.partition("!")[2])
            yield from ("!*" if _MAY_SPAN_FOLDERS.search(glob) else f"!{glob}" for glob in globs)
        elif is_read and not _READ_DIFFERENTLY.search(text):
            yield text


def _for_any_folder(lines: list[str]) -> Iterator[str]:
    """Respell the user's own lines, whose paths start from a folder that differs by version."""
    for line in _as_git_lines(lines):
        glob = line.removeprefix("!")
        if "/" not in glob.rstrip("/") or glob.startswith("**/"):
            yield line
        elif line != glob:
            yield "!*"
