"""Regions of paths, for one kind of access in one layout."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from handrail.analysis.cells import Cell, Example, site_at
from handrail.analysis.clauses import Clause, has_pattern
from handrail.analysis.regions.domain import Domain, Region, RuleIndex
from handrail.model.effects import PathAccess
from handrail.model.request import Request
from handrail.model.roots import Roots, Segments, join_path, split_path
from handrail.model.vocabulary import Subject
from handrail.patterns import glob, wellknown
from handrail.patterns.glob import WILD
from handrail.patterns.paths import DEEP, PathPattern
from handrail.patterns.unify import BudgetExceeded, overlap, unify, unify_globs
from handrail.semantics.match import spares_ignored
from handrail.semantics.traits import Traits, traits_of
from handrail.subjects.path.samples import access
from handrail.subjects.samples import fillings

_MAX_INSTANCES = 2048


class PathDomain(Domain[PathPattern]):
    """The paths that one kind of access can reach, with the workspace and home in one place."""

    def __init__(self, subject: Subject, index: RuleIndex[PathPattern], roots: Roots) -> None:
        self.subject, self.index, self.roots = subject, index, roots
        patterns = (clause.pattern for clause in index.clauses)
        self.counting = {pattern for pattern in patterns if WILD in pattern.segments}
        """The patterns in which a lone `*` counts segments."""

    def regions(self, clause: Clause) -> list[Region]:
        inside = PathRegion(self, (*split_path(self.roots.workspace), DEEP), inside=True)
        outside = PathRegion(self, (DEEP,), inside=False)
        return inside.intersect(clause) + outside.intersect(clause)

    def cells_at(self, path: Segments) -> Iterator[Cell]:
        """Yield the cell of a path, then its variants that rules or classes treat otherwise."""
        cell = self._cell(path)
        yield cell
        if self.subject is Subject.DELETE and self.roots.holds(path):
            yield from self._in_ignored_folder(cell, path)
        if "secret_access" in cell.traits.classes:
            # `.env.example` escapes the class that may hide a change to all of `.env.*`.
            for harmless in wellknown.NOT_CREDENTIALS:
                for name in _unify_names(path[-1], harmless.segments[-1]):
                    yield replace(self._cell((*path[:-1], name)), minor=True)

    def _cell(self, path: Segments) -> Cell:
        description = self._describe(path)

        def examples() -> Iterator[Example]:
            for instance in map(split_path, fillings(join_path(path))):
                if self._describe(instance) == description:
                    yield Example(access(self.subject, self.roots.spell(instance)), self.roots)
                    return

        return Cell(*description, examples, self.roots)

    def _describe(self, path: Segments) -> tuple[Traits, tuple[Clause, ...]]:
        text = join_path(path)
        near = self.index.candidates(text)
        matched = tuple(clause for clause in near if clause.pattern.matches_path(path, self.roots))
        return traits_of(PathAccess(self.subject, text), site_at(self.roots)), matched

    def _in_ignored_folder(self, cell: Cell, path: Segments) -> Iterator[Cell]:
        """Yield the same path, in a git-ignored folder that is deleted whole."""
        reaching = tuple(
            clause for clause in cell.matched if not (clause.restricts and spares_ignored(clause))
        )
        if reaching == cell.matched and not cell.traits.protected:
            return

        def examples() -> Iterator[Example]:
            for example in cell.examples():
                name = str(example.request.delete).removeprefix("./")
                folder = name.partition("/")[0]
                files = (".gitignore", f"/{folder}/\n"), (name, "")
                yield Example(Request(delete=f"./{folder}"), self.roots, files)

        if len(path) > len(split_path(self.roots.workspace)) + 1:
            traits = cell.traits._replace(protected=False)
            yield Cell(traits, reaching, examples, self.roots, minor=True, speculative=True)


@dataclass(frozen=True)
class PathRegion(Region):
    """The paths that match some segments from the root, either in the workspace or out of it."""

    domain: PathDomain
    segments: Segments
    inside: bool
    is_folder: bool = True
    """Its patterns all end in `**`, so a path below it makes the better example."""

    def intersect(self, clause: Clause) -> list[Region]:
        return self._intersect(clause.pattern) if has_pattern(clause, PathPattern) else []

    def cells(self) -> Iterator[Cell]:
        for number, path in enumerate(self._instances()):
            if number == _MAX_INSTANCES:
                raise BudgetExceeded
            if self.domain.roots.holds(path) == self.inside:
                yield from self.domain.cells_at(path)

    def neighbours(self) -> Iterator[Clause]:
        return (clause for clause in self.domain.index.clauses if self._overlaps(clause.pattern))

    def _segments_of(self, pattern: PathPattern) -> Segments | None:
        """Return all that a pattern covers, unless it is on the workspace's other side."""
        segments = pattern.from_root(self.domain.roots, inside=self.inside)
        if segments is None or (not self.inside and self.domain.roots.holds(segments)):
            return None
        return (*segments, DEEP) if pattern.covers and segments[-1:] != (DEEP,) else segments

    def _overlaps(self, pattern: PathPattern) -> bool:
        segments = self._segments_of(pattern)
        return segments is not None and overlap(self.segments, segments, DEEP, _unify_names)

    def _intersect(self, pattern: PathPattern) -> list[Region]:
        if (segments := self._segments_of(pattern)) is None:
            return []
        is_folder = pattern.segments[-1:] == (DEEP,)
        return [
            PathRegion(self.domain, shared, self.inside, self.is_folder and is_folder)
            for shared in unify(self.segments, segments, DEEP, _unify_names)
            if self.inside or not self.domain.roots.holds(shared)
        ]

    def _instances(self) -> Iterator[Segments]:
        """Spell each `**` as a run of unknown names, of each length that rules can tell apart."""
        counting = filter(self._overlaps, self.domain.counting)
        longest = 1 + max((pattern.segments.count(WILD) for pattern in counting), default=0)
        gaps = [(WILD,) * length for length in range(longest + 1)]
        *inner, last = (gaps if name == DEEP else [(name,)] for name in self.segments or [""])
        if self.is_folder and len(last) > 1:
            last = [*gaps[1:], ()]
        # Unless some rule counts, one name in each gap is the most general, and none the plainest.
        extremes = dict.fromkeys(tuple(choices[at] for choices in inner) for at in (0, -1))
        for start in itertools.product(*inner) if longest > 1 else extremes:
            for end in last:
                yield tuple(filter(None, itertools.chain(*start, end)))


def _unify_names(ours: str, theirs: str) -> list[str]:
    return [glob.collapse(name) for name in unify_globs(ours, theirs) if name not in (".", "..")]
