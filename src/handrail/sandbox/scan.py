"""A walk that finds where in the file system OPA's decision changes.

Paths that the same patterns match get the same verdict, so a large tree needs few questions.
"""

import os
import posixpath
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from handrail.effects.environment import Environment
from handrail.effects.files import Kind, resolve, within
from handrail.effects.watch import Cursor, Relevance
from handrail.model.errors import InputError
from handrail.model.vocabulary import Subject
from handrail.sandbox.access import GUARDRAILS, AccessDecision, AccessJudge, Tightening
from handrail.sandbox.places import NamedPaths, is_virtual, links_on_the_way

MAX_ENTRIES = 2_000_000

_UNNAMED = "\ue000"
"""A name that only a lone `*` or `**` matches: it stands for the files still to come."""


class ForcedClosure(NamedTuple):
    """A path that must be closed whatever the decision on its own name."""

    path: str
    access: AccessDecision
    why: str


@dataclass
class ScanResult:
    """Where access changes in the file system, for reads or for writes."""

    marks: dict[str, AccessDecision] = field(default_factory=dict)
    """Each holds for a path and for all below it, down to the next mark. None is on a link."""
    links: dict[str, AccessDecision] = field(default_factory=dict)
    """The links whose access is not their folder's, and those that a closed one leads through."""
    absent_folders: set[str] = field(default_factory=set)
    closures: list[ForcedClosure] = field(default_factory=list)
    tightenings: list[Tightening] = field(default_factory=list)


class _PendingFolder(NamedTuple):
    path: str
    cursor: Cursor
    """Its path is another than `path` where the folder was reached through a link."""
    access: AccessDecision


class TreeScanner:
    """Walks the folders in which some pattern could match."""

    def __init__(
        self,
        subject: Subject,
        environment: Environment,
        judge: AccessJudge,
        names: NamedPaths,
        near: Container[str],
    ) -> None:
        self._subject, self._environment, self._judge = subject, environment, judge
        self._names, self._near = names, near
        # The patterns for a delete include those for a write.
        self._watched = Subject.DELETE if subject is Subject.WRITE else subject
        self._known: dict[object, AccessDecision] = {}
        self._unnamed: dict[object, list[AccessDecision]] = {}
        self._followed: set[object] = set()
        self._pending: list[_PendingFolder] = []
        self._found = ScanResult()

    def scan(self) -> ScanResult:
        """Walk from the root, and give what was found."""
        root = self._environment.watchlist.at(self._watched, "/")
        self._found.marks["/"] = self._folder_access(root)
        self._pending.append(_PendingFolder("/", root, self._found.marks["/"]))
        spent = 0
        while self._pending:
            folder = self._pending.pop()
            spent += self._list(folder)
            if spent > MAX_ENTRIES:
                raise InputError(
                    f"the sandbox would have to check over {MAX_ENTRIES:,} files, and stopped in "
                    f"{folder.path}; narrow the workspace, or the patterns that reach there"
                )
        return self._found

    def _list(self, folder: _PendingFolder) -> int:
        files, cursor = self._environment.files, folder.cursor
        named = self._names.under(cursor.path or "/")
        entries = {}
        if cursor.state.relevance is Relevance.ALWAYS or self._searches(folder.path, cursor):
            entries = dict(files.entries(folder.path))
            if not entries and cursor.state.inside and _unlistable(folder.path):
                self._found.closures.append(
                    ForcedClosure(folder.path, AccessDecision(False), "it cannot be listed")
                )
        if entries and not named and folder.access.open and _is_barred(folder.path, self._subject):
            # srt could mount nothing in there, and would not start.
            self._found.closures.append(
                ForcedClosure(folder.path, AccessDecision(False), "it is another user's")
            )
            return len(entries)
        prefix = folder.path.rstrip("/") + "/"
        for name, kind in named.items():
            found = files.kind(prefix + name)
            entries[name] = found or kind
            if not found and kind is Kind.DIRECTORY:
                self._found.absent_folders.add(prefix + name)
        for name, kind in entries.items():
            path = prefix + name
            if folder.path == "/" and is_virtual(path):
                continue
            child = self._environment.watchlist.step(cursor, name)
            if kind is Kind.LINK:
                self._link(path, child, folder)
            else:
                self._entry(path, kind, child, folder.access, mark=name in named)
        return len(entries)

    def _searches(self, path: str, cursor: Cursor) -> bool:
        """Tell whether `**` patterns are looked for in a folder."""
        wanted = cursor.state.relevance >= Relevance.UNLESS_IGNORED
        return wanted and (within(path, self._environment.workspace) or path in self._near)

    def _entry(
        self, path: str, kind: Kind, cursor: Cursor, above: AccessDecision, *, mark: bool
    ) -> None:
        is_folder = kind is Kind.DIRECTORY
        access = self._folder_access(cursor, path) if is_folder else self._access(cursor)
        if path == cursor.path:
            if mark or access != above:
                self._found.marks[path] = access
        elif above.open and not access.open:
            self._close_alias(path, cursor.path, access, with_links=mark)
            return
        if is_folder:
            self._pending.append(_PendingFolder(path, cursor, access))

    def _link(self, path: str, cursor: Cursor, folder: _PendingFolder) -> None:
        """Close what a link's name closes at its target, which is all that the kernel sees."""
        files = self._environment.files
        access = self._access(cursor)
        if access.open != folder.access.open:
            self._found.links.setdefault(path, access)
        target = resolve(files, path)
        if not target or is_virtual(target) or within(self._environment.workspace, target):
            return
        is_folder = files.kind(target) is Kind.DIRECTORY
        if access.open:
            if is_folder and self._leads_on(cursor, folder.cursor, target):
                self._pending.append(_PendingFolder(target, cursor, access))
            return
        # A link in a hidden folder is gone, but one in a read-only folder still leads on.
        to_a_file = self._subject is Subject.WRITE and cursor.state.inside and not is_folder
        if folder.access.open or GUARDRAILS in access.by or to_a_file:
            self._close_alias(target, cursor.path, access, with_links=True)

    def _close_alias(
        self, path: str, alias: str, access: AccessDecision, *, with_links: bool
    ) -> None:
        self._found.closures.append(ForcedClosure(path, access, f"it is also {alias}"))
        if with_links:
            links = links_on_the_way(self._environment.files, alias)
            self._found.links.update(dict.fromkeys(links, access))

    def _leads_on(self, link: Cursor, folder: Cursor, target: str) -> bool:
        """Tell whether a pattern could match below a link and not below its target."""
        if (
            link.state.relevance is not Relevance.ALWAYS
            and link.state.live == self._step(folder).state.live
        ):
            return False
        visit = target, link.state.live, link.state.signature
        is_new = visit not in self._followed
        self._followed.add(visit)
        return is_new

    def _folder_access(self, cursor: Cursor, path: str = "/") -> AccessDecision:
        """Open a folder only if the files still to come in it are open, at every depth."""
        below = self._access_below(cursor)
        if closed := next((access for access in below if not access.open), None):
            if below[0].open and below[0].by and self._subject is Subject.WRITE:
                self._found.tightenings.append(
                    Tightening(below[0].by, f"nothing can be added to {path}")
                )
            return closed
        own = self._access(cursor)
        if own.open or self._subject is Subject.READ:
            return below[0]
        # srt keeps the folders above a closed path in place, which is all that `.git` needs.
        pinned = self._environment.files.kind(path) and self._names.add_guardrails_in(cursor.path)
        return below[0] if pinned and own.by == {GUARDRAILS} else own

    def _access_below(self, cursor: Cursor) -> list[AccessDecision]:
        key = cursor.state.live, cursor.state.signature
        if key not in self._unnamed:
            chain: dict[object, AccessDecision] = {}
            cursor = self._step(cursor)
            while (state := (cursor.state.live, cursor.state.signature)) not in chain:
                chain[state] = self._access(cursor)
                cursor = self._step(cursor)
            self._unnamed[key] = list(chain.values())
        return self._unnamed[key]

    def _step(self, cursor: Cursor) -> Cursor:
        return self._environment.watchlist.step(cursor, _UNNAMED)

    def _access(self, cursor: Cursor) -> AccessDecision:
        signature = cursor.state.signature
        if signature not in self._known:
            self._known[signature] = self._judge.path(self._subject, cursor.path or "/")
        return self._known[signature]


def _is_barred(directory: str, subject: Subject) -> bool:
    """Tell whether another user keeps the sandbox out. There, root has no special power."""
    wanted = os.W_OK if subject is Subject.WRITE else os.X_OK
    try:
        status = os.stat(directory)
    except OSError:
        return False
    if status.st_uid == os.geteuid():
        return False
    if os.geteuid() != 0:
        return not os.access(directory, wanted)
    granted = status.st_mode >> 3 if status.st_gid == os.getegid() else status.st_mode
    return not granted & wanted


def _unlistable(directory: str) -> bool:
    return posixpath.isdir(directory) and not os.access(directory, os.R_OK | os.X_OK)
