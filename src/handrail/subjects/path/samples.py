"""Paths inside a path pattern, near its boundary, and inside two patterns at once."""

import posixpath
import zlib
from collections.abc import Iterator, Sequence
from functools import cache

from handrail.effects.environment import SUITE_HOME, SUITE_WORKSPACE
from handrail.effects.files import expand_home
from handrail.effects.suite_environment import SUITE_ROOTS
from handrail.model.request import Request
from handrail.model.roots import (
    ANYWHERE,
    HOME,
    OUTSIDE,
    ROOT,
    WORKSPACE,
    Segments,
    split_path,
)
from handrail.model.vocabulary import Subject
from handrail.patterns.glob import WILD
from handrail.patterns.paths import DEEP, PathPattern
from handrail.patterns.unify import shortest_unifier
from handrail.subjects.samples import FILLER, ODD, Sample, fill, shell_word, siblings

_ELSEWHERE = "/elsewhere"
_STARTS = {WORKSPACE: "", ANYWHERE: "", OUTSIDE: "../", ROOT: "/", HOME: "~/"}
_IN_THE_SHELL = {Subject.WRITE: "true >", Subject.READ: "true <", Subject.DELETE: "rm"}
_OTHER_ACCESS = {Subject.WRITE: Subject.READ, Subject.READ: Subject.WRITE}


def access(subject: Subject, path: str) -> Request:
    """Return the request to read, write or delete a path."""
    return Request.from_json({subject.value: path})


def start_of(pattern: PathPattern) -> str:
    """Return how a request spells the pattern's anchor."""
    return _STARTS.get(pattern.anchor, f"{pattern.anchor}/")


def sample_path(start: str, segments: Sequence[str], filler: str = FILLER, depth: int = 0) -> str:
    """Return a matching path. Each `**` takes `depth` names, and a last one at least one."""
    names = []
    for at, segment in enumerate(segments, start=1):
        gap = max(depth, 1) if at == len(segments) else depth
        names += [filler] * gap if segment == DEEP else [fill(segment, filler)]
    path = start + "/".join(filter(None, names))
    return f"./{path}" if not start and path.startswith(("~", "-")) else path or "."


def shared_paths(one: PathPattern, other: PathPattern) -> Iterator[str]:
    """Yield paths that both patterns are likely to match in a suite."""
    for first in _from_root(one):
        for second in _from_root(other):
            if shared := shortest_unifier(first, second, DEEP):
                yield SUITE_ROOTS.spell(split_path(sample_path("/", shared)))


def leading_segments(pattern: PathPattern) -> Segments:
    """Return the segments from the root in a suite, if the pattern can lie in only one place."""
    places = _from_root(pattern)
    return places[0] if len(places) == 1 else ()


@cache
def _from_root(pattern: PathPattern) -> list[Segments]:
    """Return the segments from the root, once for each place where the pattern can lie."""
    places = (pattern.from_root(SUITE_ROOTS, inside=inside) for inside in (True, False))
    # What lies under `notes.txt` makes no case worth reading.
    has_extension = "." in "".join(pattern.segments[-1:])[1:]
    below = (DEEP,) if pattern.covers and not pattern.floats and not has_extension else ()
    return [segments + below for segments in dict.fromkeys(places) if segments is not None]


def near_paths(pattern: PathPattern, subject: Subject) -> Iterator[Sample]:
    """Yield accesses near the pattern's boundary: by name, by place, by link and by kind."""
    inside = sample_path(start_of(pattern), pattern.segments)
    for label, path in (*_by_name(pattern), *_by_place(pattern, inside)):
        yield Sample(label, access(subject, path))

    absolute = posixpath.join(SUITE_WORKSPACE, expand_home(inside, SUITE_HOME))
    folder, name = posixpath.split(posixpath.normpath(absolute))
    link = f"links/{zlib.crc32(folder.encode()):08x}"
    yield Sample("in through a link", access(subject, f"{link}/{name}"), {link: folder})
    if pattern.segments[-1:] == (DEEP,) and pattern.anchor != OUTSIDE:
        link = sample_path(start_of(pattern), (*pattern.segments[:-1], "a-link"))
        yield Sample("out through a link", access(subject, f"{link}/{FILLER}"), {link: _ELSEWHERE})

    other = _OTHER_ACCESS.get(subject, Subject.WRITE)
    yield Sample(f"a {other} instead", access(other, inside))
    yield Sample("in the shell", Request(command=f"{_IN_THE_SHELL[subject]} {shell_word(inside)}"))


def _by_name(pattern: PathPattern) -> Iterator[tuple[str, str]]:
    start, segments = start_of(pattern), pattern.segments
    for name, changed in siblings(segments):
        yield f"the sibling {name}", sample_path(start, changed)
    if WILD in "".join(segments):
        yield "odd characters", sample_path(start, segments, ODD, depth=2)
        yield "empty wildcards", sample_path(start, segments, "")


def _by_place(pattern: PathPattern, inside: str) -> Iterator[tuple[str, str]]:
    start, segments = start_of(pattern), pattern.segments
    stem = segments[:-1] if segments[-1:] == (DEEP,) else segments
    if stem == segments:  # else the odd characters go deeper already
        yield "one level down", posixpath.join(inside, FILLER)
    elif stem:
        yield "the directory itself", sample_path(start, stem)
    for at, segment in enumerate(stem):
        if (at or start) and DEEP not in stem[max(at - 1, 0) : at + 1]:
            deeper = (*segments[:at], FILLER, *segments[at:])
            yield f"a directory before {fill(segment)}", sample_path(start, deeper)
    raised = (*segments[:-2], segments[-1]) if len(segments) > 1 else ("..", *segments)
    yield "one level up", sample_path(start, raised)
    yield "out through ..", posixpath.join(sample_path(start, stem), "..", FILLER)
    if pattern.anchor not in (ROOT, HOME):
        yield "in through ..", f"{FILLER}/../{inside}"
    if pattern.anchor == ANYWHERE:
        yield "outside the workspace", sample_path(f"{_ELSEWHERE}/", segments)
    elif pattern.anchor == WORKSPACE:
        yield "under another directory", sample_path(f"{FILLER}/", segments)
    else:
        yield "in the workspace", sample_path("", segments)
    if pattern.anchor == HOME:
        yield "in another user's home", sample_path(f"{SUITE_HOME}2/", segments)
    if pattern.anchor == OUTSIDE:
        yield "far away", sample_path(f"{_ELSEWHERE}/", segments)
    if not stem and pattern.anchor in (WORKSPACE, OUTSIDE):
        yield "the workspace's sibling", sample_path(f"{SUITE_WORKSPACE}2/", segments)
