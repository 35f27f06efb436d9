"""Where on this machine to look: the paths that a policy names, and the folders around them."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from handrail.effects.environment import Environment
from handrail.effects.files import FileSystem, Kind, resolve, self_and_parents, within
from handrail.effects.planned import PlannedFiles
from handrail.effects.walk import EntryBudget, EntryBudgetExceeded, WalkFilter, entries_under
from handrail.model.roots import HOME
from handrail.patterns import wellknown
from handrail.patterns.paths import DEEP, PathPattern

MAX_NEARBY_ENTRIES = 20_000
"""How far `**` patterns are followed from each starting point outside the workspace."""

_OF_THE_SYSTEM = ("etc", "ClaudeCode", "GeminiCli")
_OF_A_USER = ("Library", ".cache", ".claude.json", ".config", ".copilot", ".local")
_NOT_IN_A_HOME = {*_OF_THE_SYSTEM, ".git", ".github", ".husky"}
_NOT_IN_A_PROJECT = {*_OF_THE_SYSTEM, *_OF_A_USER}
"""Guardrails that begin so have no effect there, and holding their place would block the name."""
_NO_PLACEHOLDER = {"commondir"}
"""git stops if it finds one empty, so it is protected only where it exists."""
_CLOSED_BY_SRT = (
    *(".bash_profile", ".bashrc", ".profile", ".zprofile", ".zshrc", ".gitconfig", ".gitmodules"),
    *(".claude/agents", ".claude/commands", ".idea", ".mcp.json", ".ripgreprc", ".vscode"),
)


def closed_by_srt() -> list[str]:
    """List the paths that srt would close by itself if it started in this folder."""
    return [os.path.realpath(name) for name in _CLOSED_BY_SRT]


def is_virtual(path: str) -> bool:
    """Tell a path of which the sandbox has its own, whatever the settings say."""
    return within(path, "/dev") or within(path, "/proc")


def links_on_the_way(files: FileSystem, path: str) -> list[str]:
    """List the links that a path leads through. Replacing any would make it lead elsewhere."""
    links = []

    class LinkRecorder(PlannedFiles):
        def link_target(self, path: str) -> str | None:
            if target := files.link_target(path):
                links.append(path)
            return target

    resolve(LinkRecorder(files), path)
    return links


class NamedPaths:
    """Paths that are judged whether or not they exist."""

    def __init__(self) -> None:
        self._entries: defaultdict[str, dict[str, Kind]] = defaultdict(dict)

    def add(self, path: str, kind: Kind) -> None:
        """Add a path, and the folders above it."""
        for step in self_and_parents(path):
            parent, name = posixpath.split(step)
            if name and self._entries[parent].get(name) is not Kind.DIRECTORY:
                self._entries[parent][name] = kind
            kind = Kind.DIRECTORY

    def add_pattern(self, pattern: PathPattern, stem: str) -> None:
        """Add a pattern's fixed part, which lies at `stem`."""
        self.add(stem, Kind.FILE if pattern.fixed == pattern.segments else Kind.DIRECTORY)

    def add_guardrails(self, environment: Environment, opened: Collection[str]) -> None:
        """Add the workspace's guardrails, and those in home that could be written or be links."""
        for path in environment.guardrails:
            self.add(path, Kind.FILE if "." in posixpath.basename(path) else Kind.DIRECTORY)
        for first, rest, kind in _GUARDRAILS:
            if first not in _NOT_IN_A_PROJECT:
                self.add(posixpath.join(environment.workspace, first, *rest), kind)
            top = posixpath.join(environment.home, first)
            at_risk = any(within(top, folder) or within(folder, top) for folder in opened)
            if first not in _NOT_IN_A_HOME and (at_risk or environment.files.kind(top)):
                self.add(posixpath.join(top, *rest), kind)

    def add_guardrails_in(self, directory: str) -> bool:
        """Add the guardrails in a folder such as `.git`, and return whether it has any."""
        name = posixpath.basename(directory)
        inner = [(rest, kind) for first, rest, kind in _GUARDRAILS if first == name and rest]
        for rest, kind in inner:
            self.add(posixpath.join(directory, *rest), kind)
        return bool(inner)

    def under(self, directory: str) -> Mapping[str, Kind]:
        """Give the named entries of a folder."""
        return self._entries.get(directory, {})


def nearby(files: FileSystem, starts: Iterable[str]) -> set[str]:
    """List the folders under each start, nearest first and as far as the budget goes."""
    found: set[str] = set()
    folders = WalkFilter(touches=lambda entry: entry.kind is Kind.DIRECTORY)
    for start in set(starts) - {"/"}:
        found.update(self_and_parents(start))
        with suppress(EntryBudgetExceeded):
            for entry in entries_under(files, start, folders, EntryBudget(MAX_NEARBY_ENTRIES)):
                found.add(entry.path)
    return found


def _spelled_out(patterns: Iterable[PathPattern]) -> Iterator[tuple[str, list[str], Kind]]:
    """Keep the patterns with no wildcard after their leading `**`, but for a closing one."""
    for pattern in patterns:
        local = PathPattern(HOME, pattern.segments[1:])
        if local.is_tree and local.segments[-1] not in _NO_PLACEHOLDER:
            first, *rest = local.fixed
            yield first, rest, Kind.DIRECTORY if local.segments[-1] == DEEP else Kind.FILE


_GUARDRAILS = tuple(_spelled_out(wellknown.GUARDRAILS))
