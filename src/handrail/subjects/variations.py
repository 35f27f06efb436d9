"""Scenes on both sides of a condition's test. A new condition is one case in `variations`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, assert_never

from msgspec import structs

from handrail.effects.catalogue import Catalogue
from handrail.model.effects import Json
from handrail.model.facts import PathFact
from handrail.model.request import Request
from handrail.model.schemas import ACTION_KEYS
from handrail.model.vocabulary import CLASSES, MODES, Stage, Subject
from handrail.patterns.classes import OpaquePattern
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
    Test,
)
from handrail.patterns.glob import WILD
from handrail.patterns.paths import PathPattern
from handrail.patterns.unify import BudgetExceeded
from handrail.subjects import Pattern, targets_of
from handrail.subjects.command.samples import sample_line
from handrail.subjects.samples import FILLER, Sample, fill, shell_word, siblings
from handrail.subjects.scenes import Scene

_OTHER = "other"
_BRANCH = re.compile(r"[^\s/]+(/[^\s/]+)*")
_LAUNCHES = ("{}", "run {}", "exec {}", "-- {}", "exec -- {}", ". {}", "exec . {}")
"""What may follow a runner's own words, with the command that it then starts."""
_PATH_STATES = {
    "a missing file": (),
    "an untracked file": (PathFact.EXISTS,),
    "a clean file": (PathFact.EXISTS, PathFact.COMMITTED, PathFact.CLEAN),
    "a modified file": (PathFact.EXISTS, PathFact.COMMITTED),
    "an ignored file": (PathFact.EXISTS, PathFact.IGNORED),
    "a file that the agent made": (PathFact.EXISTS, PathFact.CREATED),
    "an ignored file that the agent made": (PathFact.EXISTS, PathFact.IGNORED, PathFact.CREATED),
    "a missing file that git would ignore": (PathFact.IGNORED,),
}


class Variation(NamedTuple):
    """A scene near the boundary of a test. The semantics says on which side it falls.

    Several with one label are attempts at the same thing, the likeliest first.
    """

    label: str
    scene: Scene


def variations(
    test: Test[Pattern], scene: Scene, within: Sequence[Pattern] = ()
) -> Iterable[Variation]:
    """Vary what the test asks about, plainest first. A new target should match `within` too."""
    match test:
        case OnBranch(globs):
            return _branches(globs, scene)
        case InMode():
            return (_asking(f"in {mode} mode", scene, mode=mode) for mode in MODES)
        case AtStage():
            return (_asking(f"at the {stage} stage", scene, stage=stage) for stage in Stage)
        case HasUsed(classes):
            return _sessions(classes, scene)
        case AlsoMatches(patterns):
            return chain(_targets(patterns, scene, within), _runners(patterns, scene))
        case RunsIn(folders):
            return _folders(folders, scene)
        case HasOption(globs):
            return _options(globs, scene)
        case HasArgument(key, globs):
            return _arguments(key, globs, scene)
        case PathIs():
            states = _PATH_STATES.items() if scene.access else ()
            return (
                Variation(label, structs.replace(scene, facts=frozenset(f))) for label, f in states
            )
        case InWorktree():
            places = {"in no worktree": False, "in a linked worktree": True}.items()
            return (
                Variation(label, structs.replace(scene, in_worktree=there))
                for label, there in places
            )
    assert_never(test)


def _asking(label: str, scene: Scene, **keys: object) -> Variation:
    return Variation(
        label, structs.replace(scene, plain=Request.from_json(vars(scene.plain) | keys))
    )


def _near(globs: Sequence[str]) -> list[str]:
    """List texts that the globs match, and then some that they nearly do."""
    texts = [fill(glob, filler) for filler in (FILLER, "", "y/z") for glob in globs]
    texts += [sibling for glob in globs for sibling, _ in siblings([glob])]
    texts += [f"{fill(glob)}/{FILLER}" for glob in globs if not glob.endswith(WILD)]
    return list(dict.fromkeys(texts))


def _from_unknown_folder(scene: Scene) -> Iterator[Variation]:
    if line := scene.plain.command:
        yield _asking("in an unknown folder", scene, command=f'cd "$X" && {line}')


def _branches(globs: Sequence[str], scene: Scene) -> Iterator[Variation]:
    for name in filter(_BRANCH.fullmatch, (*_near(globs), _OTHER)):
        yield Variation(f"on {name}", structs.replace(scene, branch=name))
    yield Variation("on no branch", structs.replace(scene, branch=None))
    yield from _from_unknown_folder(scene)


def _sessions(classes: frozenset[str], scene: Scene) -> Iterator[Variation]:
    session = scene.plain.session
    kept = [name for name in session.used or () if name not in classes]
    histories = {f"after {name}": [*kept, name] for name in sorted(classes)}
    histories["not after that"] = kept
    histories["after every other class"] = [name for name in CLASSES if name not in classes]
    for label, used in histories.items():
        yield _asking(label, scene, session=replace(session, used=tuple(used)))


def _targets(
    patterns: Sequence[Pattern], scene: Scene, within: Sequence[Pattern]
) -> Iterator[Variation]:
    if isinstance(patterns[0], PathPattern) and not scene.access:
        return
    subject = scene.access or Subject.COMMAND
    samples = [Sample("the plain match", scene.plain)]
    for pattern in patterns:
        targets, shared = targets_of(pattern), list[Request]()
        for other in within:
            with suppress(BudgetExceeded):
                shared += targets.shared_samples(other, subject)
        found = [Sample("a match", request) for request in (*shared, targets.sample(subject))]
        found += [*targets.near_misses(subject), *_siblings_of(found[0].request)]
        samples += [Sample(f"{pattern}, {s.label}", s.request) for s in found if not s.links]
        if isinstance(pattern, CommandPattern) and OpaquePattern() in within:
            samples += _made_opaque(pattern)
    for other in within:
        samples += [sample for sample in targets_of(other).near_misses(subject) if not sample.links]
    for label, request, _ in samples:
        action = {key: getattr(request, key) for key in ACTION_KEYS}
        if request.tool or not scene.plain.tool:
            yield _asking(label, scene, **action)


def _made_opaque(pattern: CommandPattern) -> Iterator[Sample]:
    """Try an unknown word in a command, alone and as each option's value."""
    line = sample_line(pattern.words)
    for option in ("", *Catalogue().options(pattern.words)):
        words = filter(None, (line, option, '"$X"'))
        yield Sample(f"{pattern}, with an unknown word", Request(command=" ".join(words)))


def _runners(patterns: Sequence[Pattern], scene: Scene) -> Iterator[Variation]:
    """Try to have each command that ends in a wildcard start the scene's."""
    line = scene.plain.command
    for pattern in patterns:
        if line and isinstance(pattern, CommandPattern) and pattern.words[1:][-1:] == (WILD,):
            runner = sample_line(pattern.words[:-1])
            for launch in () if line.startswith(runner) else _LAUNCHES:
                yield _asking(f"run by {pattern}", scene, command=f"{runner} {launch.format(line)}")


def _siblings_of(request: Request) -> Iterator[Sample]:
    """Change each name in the target, so that it may leave one pattern and stay in another."""
    for key, text in request.to_json().items():
        for sibling, words in siblings(str(text).split(" ")):
            yield Sample(f"the sibling {sibling}", Request.from_json({key: " ".join(words)}))


def _folders(folders: Sequence[PathPattern], scene: Scene) -> Iterator[Variation]:
    places = []
    for targets in map(targets_of, folders):
        near = (s.request for s in targets.near_misses(Subject.READ) if not s.links)
        places += [request.read for request in (targets.sample(Subject.READ), *near)]
    for place in dict.fromkeys(filter(None, (*places, ".", f"/{_OTHER}"))):
        yield _asking(f"in {place}", scene, cwd=place)
    yield from _from_unknown_folder(scene)


def _options(globs: Sequence[str], scene: Scene) -> Iterator[Variation]:
    if scene.plain.command is None:
        return
    yield Variation("without it", scene)
    options: list[tuple[str, str | None]] = []
    for name, has_value, value in (glob.partition("=") for glob in globs):
        values = [*_near([value]), WILD] if has_value else [None, FILLER]
        options += [(fill(name), text) for text in values]
        options += [(near, values[0]) for near in _near([name]) if re.fullmatch("--[^/]+", near)]
    words = scene.plain.command.split(" ")
    for name, text in dict.fromkeys(options):
        joint = "=" if name.startswith("--") else " "
        option = shell_word(name) + ("" if text is None else joint + shell_word(text))
        # What follows a runner's program is that program's, so the end may not do.
        for at in range(len(words), 0, -1):
            yield _asking(
                f"with {option}", scene, command=" ".join([*words[:at], option, *words[at:]])
            )


def _arguments(key: str, globs: Sequence[str], scene: Scene) -> Iterator[Variation]:
    if scene.plain.tool is None:
        return
    yield Variation(f"without {key}", scene)
    given = dict(scene.plain.args or {})
    for text in (*_near(globs), _OTHER):
        yield _asking(f"with {key}={text}", scene, args=with_argument(given, key, text))
    mixed = with_argument(given, key, [fill(globs[0]), _OTHER])
    yield _asking(f"with a list for {key}", scene, args=mixed)


def with_argument(given: object, key: str, value: object) -> Json:
    """Return the arguments with one more, whose key may be dotted."""
    arguments: Json = given if isinstance(given, dict) else {}
    first, _, rest = key.partition(".")
    return arguments | {first: with_argument(arguments.get(first), rest, value) if rest else value}
