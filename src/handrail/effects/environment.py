"""Where an action happens."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from handrail.effects.files import FileSystem, MemoryFiles, RealFiles, resolve
from handrail.effects.git.config import ConfigReader
from handrail.effects.git.described import DescribedGit
from handrail.effects.git.history import GitAccess, UnreadableRepository
from handrail.effects.git.installed import InstalledGit
from handrail.effects.git.worktrees import find_worktree, workspace_copies
from handrail.effects.placement import Placement, PrefixTree
from handrail.effects.watch import Relevance, Watched, Watchlist
from handrail.model.assets import PACKAGE
from handrail.model.facts import NOTHING_ASKED, AskedFacts
from handrail.model.folders import cache_folder, managed_folder, state_folder, user_folder
from handrail.model.roots import ROOT, Roots
from handrail.model.vocabulary import Subject
from handrail.patterns.paths import PathPattern
from handrail.patterns.wellknown import moved_guardrails

SUITE_WORKSPACE = "/home/dev/project"
SUITE_HOME = "/home/dev"

# Suites make many environments that differ only in their files.
_shared_watchlist = lru_cache(8)(Watchlist)


@lru_cache(8)
def _shared_prefixes(watched: tuple[Watched, ...], roots: Roots) -> PrefixTree:
    return PrefixTree.of(((subject, pattern) for subject, pattern, _ in watched), roots)


@dataclass(frozen=True)
class Environment:
    """Where an action happens. The default is the empty place in which suites run."""

    files: FileSystem = field(default_factory=lambda: MemoryFiles([SUITE_WORKSPACE + "/"]))
    workspace: str = SUITE_WORKSPACE
    """Absolute, with links resolved, as is `home`."""
    home: str = SUITE_HOME
    guardrails: tuple[str, ...] = ()
    """Protected files and folders that are not known by name, such as the policy's imports."""
    watched: Iterable[Watched] = ()
    described: DescribedGit = field(default_factory=DescribedGit)
    """The repositories of files that are in memory."""
    asked: AskedFacts = NOTHING_ASKED
    """The facts that are gathered for each effect."""
    base: str = "HEAD"
    """The commit that the facts `committed` and `clean` are about."""

    @classmethod
    def real(cls, workspace: Path, policy_files: Iterable[Path] = ()) -> "Environment":
        """Describe this machine. Handrail's own folders are guarded along with the policy."""
        root = os.path.realpath(workspace)
        own = (PACKAGE, state_folder(), cache_folder(), managed_folder(), user_folder())
        moved = map(Path, moved_guardrails(os.environ))
        paths = (*policy_files, *own, *moved)
        links = (os.path.join(os.path.realpath(path.parent), path.name) for path in paths)
        guarded = tuple(dict.fromkeys((*map(os.path.realpath, paths), *links)))
        return cls(RealFiles(root), root, os.path.realpath(Path.home()), guarded).with_git_hook()

    def with_git_hook(self) -> "Environment":
        """Protect the guard's hooks too, if `core.hooksPath` moves them out of `.git`."""
        worktree = find_worktree(self.files, self.workspace)
        if worktree is None:
            return self
        reader = ConfigReader(self.files, worktree, self.home, self.git.variables)
        try:
            folders = reader.read().values("core.hooksPath")
        except UnreadableRepository:  # then git makes no commit either
            return self
        names = (f"{folder}/{hook}" for folder in folders for hook in ("pre-commit", "pre-push"))
        hooks = (reader.expand(name, worktree.top) for name in names)
        guarded = (resolve(self.files, hook) or hook for hook in hooks)
        new = [hook for hook in guarded if hook not in self.guardrails]
        return replace(self, guardrails=(*self.guardrails, *new)) if new else self

    @property
    def git(self) -> GitAccess:
        """The way to the index and history of the repositories among the files."""
        return InstalledGit() if isinstance(self.files, RealFiles) else self.described

    @property
    def roots(self) -> Roots:
        """The workspace and home."""
        return Roots(self.workspace, self.home)

    def placement(self) -> Placement:
        """Look at which worktrees there are now, and which links in the rules' prefixes."""
        return self._fixed_placement if isinstance(self.files, MemoryFiles) else self._look()

    @cached_property
    def _fixed_placement(self) -> Placement:
        return self._look()

    def _look(self) -> Placement:
        worktrees = workspace_copies(self.files, self.workspace)
        return Placement(tuple(worktrees), tuple(self._prefixes.links(self.files, self.workspace)))

    @cached_property
    def watchlist(self) -> Watchlist:
        """The watchlist for the placement at which it was first asked for."""
        return self.watchlist_for(self.placement())

    def watchlist_for(self, placement: Placement) -> Watchlist:
        """Return the policy's path patterns, ready to be followed down a tree."""
        watchlist = self._watchlists.get(placement)
        if watchlist is None:
            guarded = (PathPattern(ROOT, tuple(path.split("/")[1:])) for path in self.guardrails)
            watchlist = _shared_watchlist(
                (*self.watched, *(Watched(Subject.WRITE, p, Relevance.ALWAYS) for p in guarded)),
                self.roots,
                placement,
                self.asked.places,
                ignores_case=self.files.ignores_case,
            )
            self._watchlists.clear()
            self._watchlists[placement] = watchlist
        return watchlist

    @cached_property
    def _watchlists(self) -> dict[Placement, Watchlist]:
        return {}

    @cached_property
    def _prefixes(self) -> PrefixTree:
        return _shared_prefixes(tuple(self.watched), self.roots)
