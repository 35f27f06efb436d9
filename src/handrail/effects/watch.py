"""Which paths a policy can tell apart, so that a walk reports few and skips the rest.

This decides nothing. It only follows the policy's path patterns down a tree, a segment at a time.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache, partial
from typing import NamedTuple

from handrail.effects.files import within
from handrail.effects.placement import Placement
from handrail.model.facts import AskedPlace
from handrail.model.roots import WORKSPACE, Roots, Segments, split_path
from handrail.model.text import composed
from handrail.model.vocabulary import Subject
from handrail.patterns import glob, wellknown
from handrail.patterns.glob import WILD
from handrail.patterns.paths import DEEP, PathPattern

_KEPT_STEPS = 1024
_KEPT_TRIES = 8


class Relevance(IntEnum):
    """How much hangs on finding a pattern's matches."""

    NONE = 0
    ADVISORY = 1
    """No decision, only the listed classes and pre-approval."""
    UNLESS_IGNORED = 2
    """A decision, except in a git-ignored directory that is deleted whole."""
    ALWAYS = 3


class Watched(NamedTuple):
    subject: Subject
    pattern: PathPattern
    relevance: Relevance


class _Entry(NamedTuple):
    """A pattern for a trie."""

    pattern: PathPattern
    relevance: Relevance
    asks: bool = False
    """A condition asks about the facts of what it matches."""


class _Node:
    """A position in some patterns that began alike."""

    __slots__ = ("asks", "children", "deep", "ends", "floats", "loops", "relevance", "wild")

    def __init__(self, *, floats: bool, loops: bool = False) -> None:
        self.floats, self.loops = floats, loops
        self.children: dict[str, _Node] = {}
        self.wild: dict[str, dict[str, _Node]] = {}
        """The globs by their longest literal, which rules out most names."""
        self.deep: _Node | None = None
        self.ends = self.asks = False
        self.relevance = Relevance.NONE

    def add(self, segments: Iterable[str], entry: _Entry) -> None:
        node, relevance = self, entry.relevance
        for segment in segments:
            if segment == DEEP:
                node.deep = node.deep or _Node(floats=self.floats, loops=True)
                node = node.deep
                continue
            node.relevance = max(node.relevance, relevance)
            table = node.children
            if WILD in segment:
                table = node.wild.setdefault(max(segment.split(WILD), key=len), {})
            node = table.get(segment) or table.setdefault(segment, _Node(floats=self.floats))
        node.ends = True
        node.asks |= entry.asks
        if not entry.pattern.covers:  # then the contents differ from the directory
            node.relevance = max(node.relevance, relevance)

    def after(self, name: str) -> list["_Node"]:
        nodes = [self] if self.loops else []
        if name in self.children:
            nodes.append(self.children[name])
        for literal in filter(name.__contains__, self.wild):
            nodes += [node for text, node in self.wild[literal].items() if glob.matches(text, name)]
        return nodes

    def may_match(self, names: Collection[str], joined: str) -> set[str]:
        """Pick out the names that could lead to a child. `joined` is all of them as one text."""
        found = self.children.keys() & names
        for literal in filter(joined.__contains__, self.wild):
            found.update([name for name in names if literal in name])
        return found


class _Tries(NamedTuple):
    """The roots of one subject's patterns."""

    anchored: _Node
    floating: _Node


class MatchState:
    """How far each pattern has got along a path. Most paths of a tree share a few of these."""

    __slots__ = (
        "inside",
        "is_asked_about",
        "live",
        "matched",
        "relevance",
        "signature",
        "workspace",
    )

    def __init__(
        self, live: frozenset[_Node], above: frozenset[_Node], workspace: str, *, inside: bool
    ) -> None:
        self.live, self.inside = live, inside
        self.workspace = workspace
        """The innermost workspace that the path lies in: the policy's own, or a worktree's."""
        self.matched = above.union([node for node in live if node.ends])
        """The patterns that ended here or above."""
        self.signature: object = workspace, self.matched, self.matched & live
        """Equal for two paths only if the same patterns match both."""
        self.is_asked_about = any(node.asks for node in self.matched)
        """Whether a rule that may match the path has a condition on its facts."""
        self.relevance = max([node.relevance for node in live], default=Relevance.NONE)
        """How much hangs on what lies below."""


class Cursor(NamedTuple):
    """A path, with the state of a subject's patterns there."""

    subject: Subject
    path: str
    state: MatchState

    def below(self, name: str, state: MatchState) -> "Cursor":
        """Move to an entry of this directory, whose state is known."""
        return Cursor(self.subject, f"{self.path}/{name}", state)


class Alike(NamedTuple):
    """Names in one directory that the same patterns match."""

    names: Collection[str]
    states: list[MatchState]
    """Where they take each of the directory's cursors."""


class Watchlist:
    """A policy's path patterns as tries, for the workspace and each of its worktrees."""

    def __init__(
        self,
        watched: Iterable[Watched],
        roots: Roots,
        placement: Placement,
        asked: Iterable[AskedPlace] = (),
        *,
        ignores_case: bool,
    ) -> None:
        self._ignores_case, self._links = ignores_case, placement.links
        self._fold = partial(_fold, ignores_case=ignores_case)
        workspaces = [roots.workspace, *(copy.workspace for copy in placement.worktrees)]
        self._workspace = self._fold(roots.workspace)
        self._workspaces = frozenset(map(self._fold, workspaces))
        self._workspace_names = {path.rpartition("/")[2] for path in self._workspaces}
        self._folder_step = lru_cache(_KEPT_STEPS)(self.step)
        self._state = lru_cache(_KEPT_STEPS)(MatchState)
        self._unmatched = lru_cache(_KEPT_STEPS)(self._past_any_name)
        self._every_roots = [Roots(workspace, roots.home) for workspace in workspaces]
        self._watched, self._asked = (*watched, *_BUILT_IN), tuple(asked)
        self._tries = cache(self._make_tries)  # few actions need those of every subject

    def _make_tries(self, subject: Subject) -> _Tries:
        subjects = (subject, Subject.WRITE) if subject is Subject.DELETE else (subject,)
        entries = [
            _Entry(pattern, relevance)
            for about, pattern, relevance in self._watched
            if about in subjects
        ]
        entries += [
            _Entry(PathPattern(anchor, segments, covers), Relevance.NONE, asks=True)
            for about, anchor, segments, covers in self._asked
            if about in subjects
        ]
        anchored, floating = _Node(floats=False), []
        for entry in entries:
            if entry.pattern.floats:
                floating.append(entry)
                continue
            for place in self._places(entry.pattern):
                anchored.add(place, entry)
        return _Tries(anchored, _floating_trie(tuple(floating), ignores_case=self._ignores_case))

    def at(self, subject: Subject, path: str) -> Cursor:
        """Follow the patterns from the root to a path."""
        live = _closure(self._tries(subject))
        start = self._state(live, frozenset(), "", inside=self._workspace == "/")
        cursor, names = Cursor(subject, "", start), split_path(path)
        for name in names[:-1]:
            cursor = self._folder_step(cursor, name)
        return self.step(cursor, names[-1]) if names else cursor

    def step(self, cursor: Cursor, name: str) -> Cursor:
        """Follow the patterns one segment further."""
        return cursor.below(name, self._after(cursor, self._fold(name)))

    def alike(self, cursors: Sequence[Cursor], names: Collection[str]) -> list[Alike]:
        """Sort a directory's names into groups whose members take each cursor to the same state."""
        spelled = "/".join(names)
        joined = self._fold(spelled)
        folded = names if joined == spelled else joined.split("/")
        special = {name for name in self._workspace_names if name in folded}
        for cursor in cursors:
            for node in cursor.state.live:
                special.update(node.may_match(folded, joined))
        plain = [self._unmatched(cursor.state) for cursor in cursors]
        if not special:
            return [Alike(names, plain)] if names else []
        groups: dict[tuple[MatchState, ...], list[str]] = {}
        for name, key in zip(names, folded, strict=True):
            states = [self._after(cursor, key) for cursor in cursors] if key in special else plain
            groups.setdefault(tuple(states), []).append(name)
        return [Alike(members, list(states)) for states, members in groups.items()]

    def _after(self, cursor: Cursor, folded: str) -> MatchState:
        state = cursor.state
        nodes = [after for node in state.live for after in node.after(folded)]
        here = folded in self._workspace_names and f"{self._fold(cursor.path)}/{folded}"
        if not here or here not in self._workspaces:
            return self._reaching(nodes, state)
        # `**` patterns start afresh: the folders above a workspace do not count. A worktree
        # outside is judged as it stands too, so there they also go on.
        inside = state.inside or here == self._workspace
        nodes = [node for node in nodes if not (node.floats and inside)]
        live = _closure([*nodes, self._tries(cursor.subject).floating])
        anchored = frozenset(node for node in state.matched if not node.floats)
        return self._state(live, anchored, here, inside=inside)

    def _past_any_name(self, state: MatchState) -> MatchState:
        """Return the state after a name that no segment of a pattern matches."""
        return self._reaching([node for node in state.live if node.loops], state)

    def _reaching(self, nodes: Iterable[_Node], above: MatchState) -> MatchState:
        return self._state(_closure(nodes), above.matched, above.workspace, inside=above.inside)

    def _places(self, pattern: PathPattern) -> Iterator[Segments]:
        """Yield a pattern's segments from the root: in each worktree, and where its links lead."""
        for folder in {roots.folder(pattern.anchor) for roots in self._every_roots}:
            spelled = "/".join((folder.rstrip("/"), *pattern.segments))
            yield split_path(self._fold(spelled))
            for link in self._links:
                if within(spelled, link.path):
                    yield split_path(self._fold(link.target + spelled.removeprefix(link.path)))


@lru_cache(_KEPT_TRIES)
def _floating_trie(entries: tuple[_Entry, ...], *, ignores_case: bool) -> _Node:
    """Make the trie of the patterns that start anywhere, which is the same in every workspace."""
    root = _Node(floats=True)
    for entry in entries:
        spelled = "/".join(("", *entry.pattern.segments))
        root.add(split_path(_fold(spelled, ignores_case=ignores_case)), entry)
    return root


def _fold(name: str, *, ignores_case: bool) -> str:
    name = composed(name)
    return glob.fold_case(name) if ignores_case else name


def _closure(nodes: Iterable[_Node]) -> frozenset[_Node]:
    """Add the `**` that follows each node, since it may span nothing."""
    return frozenset([reached for node in nodes for reached in (node, node.deep) if reached])


_BUILT_IN = (
    Watched(Subject.READ, PathPattern(WORKSPACE, ()), Relevance.ALWAYS),
    Watched(Subject.WRITE, PathPattern(WORKSPACE, ()), Relevance.ALWAYS),
    *(Watched(Subject.WRITE, known, Relevance.UNLESS_IGNORED) for known in wellknown.GUARDRAILS),
    *(
        Watched(Subject.READ, known, Relevance.ADVISORY)
        for known in wellknown.CREDENTIALS + wellknown.NOT_CREDENTIALS
    ),
)
