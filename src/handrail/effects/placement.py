"""Where else a path counts as lying: in a linked worktree, or behind a link that a rule names."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from handrail.effects.files import FileSystem, Kind, folded, resolve, within
from handrail.effects.git.worktrees import WorkspaceCopy
from handrail.model.effects import Alias, Command, Effect, PathAccess
from handrail.model.roots import Roots
from handrail.model.text import composed
from handrail.model.vocabulary import Subject
from handrail.patterns.paths import PathPattern


class PrefixLink(NamedTuple):
    """A link in the fixed prefix of a rule's pattern, such as `/etc` on macOS."""

    path: str
    """As the rule spells it, from the root."""
    target: str
    trusted: bool
    """No rule offers a way to replace it, so an allow may follow it."""


@dataclass
class PrefixTree:
    """The fixed prefixes of a policy's path patterns."""

    children: dict[str, "PrefixTree"] = field(default_factory=dict)
    writable: bool = False
    """A rule about writes or deletes starts here."""

    @classmethod
    def of(cls, patterns: Iterable[tuple[Subject, PathPattern]], roots: Roots) -> "PrefixTree":
        """Collect the prefixes of the patterns that have one."""
        tree = cls()
        for subject, pattern in patterns:
            if not pattern.floats:
                node = tree
                for name in filter(
                    None, (*roots.folder(pattern.anchor).split("/"), *pattern.fixed)
                ):
                    node = node.children.get(name) or node.children.setdefault(name, cls())
                node.writable |= subject is not Subject.READ
        return tree

    def links(self, files: FileSystem, workspace: str) -> Iterator[PrefixLink]:
        """Find the links that the prefixes lead through now."""
        pending = [(self, "/", "/", False)]
        while pending:
            node, spelled_folder, real_folder, in_writable = pending.pop()
            for name, child in node.children.items():
                spelled, real = (posixpath.join(at, name) for at in (spelled_folder, real_folder))
                writable = in_writable or child.writable
                kind = files.kind(real)
                if kind is Kind.LINK and (target := resolve(files, real)):
                    replaceable = writable or within(real, workspace)
                    yield PrefixLink(spelled, target, trusted=node is self or not replaceable)
                    pending.append((child, spelled, target, writable))
                elif kind is Kind.DIRECTORY:
                    pending.append((child, spelled, real, writable))


class Placement(NamedTuple):
    """The worktrees and links as they are when an action is judged."""

    worktrees: tuple[WorkspaceCopy, ...] = ()
    links: tuple[PrefixLink, ...] = ()


def readings(
    effect: Effect, placement: Placement, files: FileSystem, workspace: str
) -> list[Effect]:
    """Return an effect as it is to be judged: twice, in a worktree outside the workspace."""
    if isinstance(effect, Command) and effect.cwd:
        copy = _worktree_of(effect.cwd, placement, files, workspace)
        return [replace(effect, workspace=composed(copy.workspace)) if copy else effect]
    if not (isinstance(effect, PathAccess) and effect.path):
        return [effect]
    copy = _worktree_of(effect.path, placement, files, workspace)
    if aliases := tuple(_aliases(effect.path, placement, files)):
        effect = replace(effect, aliases=aliases)
    if not copy:
        return [effect]
    in_worktree = replace(effect, workspace=composed(copy.workspace))
    if _lies_in(copy.top, workspace, files):
        return [in_worktree]
    return [in_worktree, replace(effect, worktree=True)]


def _worktree_of(
    path: str, placement: Placement, files: FileSystem, workspace: str
) -> WorkspaceCopy | None:
    """Find the innermost worktree around a path, unless the workspace lies between them."""
    around = (copy for copy in placement.worktrees if _lies_in(path, copy.top, files))
    copy = max(around, key=lambda copy: len(copy.top), default=None)
    if copy and _lies_in(path, workspace, files) and _lies_in(workspace, copy.top, files):
        return None
    return copy


def _aliases(path: str, placement: Placement, files: FileSystem) -> Iterator[Alias]:
    for link in placement.links:
        if _lies_in(path, link.target, files):
            below = path[len(composed(link.target).rstrip("/")) :].rstrip("/")
            yield Alias(composed(link.path) + below, composed(link.path), link.trusted)


def _lies_in(path: str, folder: str, files: FileSystem) -> bool:
    return within(folded(files, composed(path)), folded(files, composed(folder)))
