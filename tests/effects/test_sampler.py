"""The walk that groups names finds what one that looks at every entry finds."""

import os
import random
import zlib

import pytest

from handrail.effects.collector import EffectCollector
from handrail.effects.environment import Environment
from handrail.effects.files import Kind, MemoryFiles, RealFiles
from handrail.effects.walk import EVERYTHING, WalkFilter, entries_under
from handrail.effects.watch import Relevance, Watched
from handrail.model.vocabulary import Subject
from handrail.patterns.glob import WILD
from handrail.patterns.paths import parse_path

NAMES = ["a", "b", "w", "src", "Src", ".env", ".env.x", "x.pem", "y.PEM", "x.py", "y.py"]
NAMES += ["é", "e\u0301", "ß.key", "my-secret", "a\nb"]
PATTERNS = """./src ./src/a **/.env* **/*.pem **/*.py ./*/b ./**/a/*.py **/é **/*secret* **/src/*
**/w/a /w/a/** ./a/*/x.* **/*.*y""".split()  # noqa: SIM905


def random_environment(rng, subject):
    paths = [f"/w/{'/'.join(rng.choices(NAMES, k=rng.randint(1, 4)))}" for _ in range(80)]
    watched = [
        Watched(subject, parse_path(pattern.replace("*", WILD)), Relevance.ALWAYS)
        for pattern in rng.sample(PATTERNS, 5)
    ]
    files = MemoryFiles(paths, ignores_case=rng.random() < 0.3)
    return Environment(files, "/w", "/h", watched=watched)


def signatures(collector, subject, paths):
    return {collector.watchlist.at(subject, path).state.signature for path in paths}


def recorded(collector):
    return [effect.path for effect in collector.effects]


@pytest.mark.parametrize("seed", range(60))
def test_a_walk_agrees_with_a_plain_one(seed):
    def passes(share):
        return lambda entry: zlib.crc32(f"{seed}{share}{entry.relative}".encode()) % 10 < share

    environment = random_environment(random.Random(seed), Subject.READ)
    walk_filter = WalkFilter(enters=passes(9), touches=passes(5))
    collector = EffectCollector(environment)
    collector.path(Subject.READ, "/w" if seed % 2 else "/", None, walk_filter=walk_filter)
    top, *found = recorded(collector)
    touched = [entry.path for entry in entries_under(environment.files, top, walk_filter)]
    expected = signatures(collector, Subject.READ, [top, *touched])
    assert signatures(collector, Subject.READ, [top, *found]) == expected
    assert len(found) == len(expected) - 1


@pytest.mark.parametrize("seed", range(30))
def test_many_paths_together_agree_with_each_alone(seed):
    environment = random_environment(random.Random(seed), Subject.DELETE)
    everything = [entry.relative for entry in entries_under(environment.files, "/w")]
    files = [text for text in everything if environment.files.kind(f"/w/{text}") is Kind.FILE]
    texts = [*files[::2], *files[1::4], "a/../.env", "missing/x.pem", "src/"]
    together, alone = EffectCollector(environment), EffectCollector(environment)
    together.paths(Subject.DELETE, texts, "/w")
    for text in texts:
        alone.path(Subject.DELETE, text, "/w")
    found, expected = (signatures(one, Subject.DELETE, recorded(one)) for one in (together, alone))
    assert found == expected
    for text in everything:
        assert together.changed(f"/w/{text}") == alone.changed(f"/w/{text}")


def test_a_filter_is_asked_only_about_names_that_could_matter():
    files = MemoryFiles([*(f"/w/src/{number}.py" for number in range(500)), "/w/src/.env"])
    collector, asked = EffectCollector(Environment(files, "/w", "/h")), []
    touches = lambda entry: not asked.append(entry.name)  # noqa: E731
    collector.path(Subject.READ, "src", "/w", walk_filter=WalkFilter(touches=touches))
    assert ".env" in asked and len(asked) <= 2
    assert "/w/src/.env" in recorded(collector)


def test_readings_share_listings_and_the_next_action_sees_a_new_file(tmp_path, monkeypatch):
    top = os.path.realpath(tmp_path)
    environment = Environment(RealFiles(top), top, "/h")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    first = EffectCollector(environment)
    for reading in (first, first.fork()):
        reading.path(Subject.READ, ".", top, walk_filter=EVERYTHING)
    assert listed.count(top) == 1
    (tmp_path / ".env").touch()
    second = EffectCollector(environment)
    second.path(Subject.READ, ".", top, walk_filter=EVERYTHING)
    assert f"{top}/.env" in recorded(second)
