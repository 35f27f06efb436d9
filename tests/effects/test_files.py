"""The real and the in-memory file system give the same answers."""

import itertools
import os

import pytest

from handrail.effects.files import Kind, MemoryFiles, RealFiles, resolve
from handrail.effects.planned import PlannedFiles

FILES = {"a/f": "text", "a/b/g": "né", "empty/": ""}
LINKS = {
    "to-dir": "a/b",
    "to-file": "a/f",
    "a/up": "..",
    "chain": "to-dir",
    "dangling": "a/missing",
    "loop": "loop",
}
SEGMENTS = [
    "a",
    "b",
    "f",
    "g",
    "up",
    "empty",
    "missing",
    ".",
    "..",
    *sorted(LINKS.keys() - {"a/up"}),
]


@pytest.fixture
def root(tmp_path):
    root = tmp_path.resolve() / "x" / "y" / "z"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).mkdir() if name.endswith("/") else (root / name).write_bytes(text.encode())
    for name, target in LINKS.items():
        (root / name).symlink_to(target)
    return str(root)


def in_memory(root, **options):
    return MemoryFiles(
        {f"{root}/{name}": text for name, text in FILES.items()},
        {f"{root}/{name}": target for name, target in LINKS.items()},
        **options,
    )


def paths(root):
    for length in (1, 2, 3):
        for names in itertools.product(SEGMENTS, repeat=length):
            if names != ("..",) * 3:
                yield "/".join((root, *names))


def answers(files, path):
    texts = files.text(path, 2), files.text(path, 4)
    return files.kind(path), files.link_target(path), dict(files.entries(path)), texts


def test_both_agree_on_every_short_path(root):
    real, memory = RealFiles(root), in_memory(root)
    assert [p for p in paths(root) if answers(real, p) != answers(memory, p)] == []
    assert [p for p in paths(root) if resolve(real, p) != resolve(memory, p)] == []


def test_resolve_ends_where_the_kernel_does(root):
    existing = list(filter(os.path.exists, paths(root)))
    assert len(existing) > 100
    assert [p for p in existing if resolve(RealFiles(root), p) != os.path.realpath(p)] == []


def test_dangling_and_looping_links(root):
    files = RealFiles(root)
    assert resolve(files, f"{root}/dangling") == f"{root}/a/missing"
    assert resolve(files, f"{root}/loop/x") is None
    assert resolve(files, f"{root}/loop", follow_last=False) == f"{root}/loop"


def test_odd_paths_are_absent(root):
    os.mkfifo(f"{root}/pipe")
    assert RealFiles(root).text(f"{root}/pipe", 10) is None
    for path in (f"{root}/a\0b", f"{root}/{'n' * 5000}", f"{root}/\ud800"):
        assert answers(RealFiles(root), path) == (None, None, {}, (None, None))


def test_ignoring_case():
    files = in_memory("/w", ignores_case=True)
    assert files.text("/W/TO-FILE", 10) == "text"
    assert list(files.entries("/w/To-Dir")) == ["g"]
    assert in_memory("/w").kind("/w/A") is None


def test_case_is_detected(root):
    assert RealFiles(root).ignores_case == os.path.exists(f"{root}/EMPTY")


def test_planned_files_lie_over_the_others():
    files = PlannedFiles(in_memory("/w"))
    files.create("/w/to-dir/new/file", Kind.FILE)
    files.create("/w/link", Kind.LINK, "a/b/new")
    assert files.entries("/w/a/b") == {"g": Kind.FILE, "new": Kind.DIRECTORY}
    assert files.kind("/w/link/file") is Kind.FILE
    assert files.text("/w/link/../g", 10) == "né"


def test_planned_files_ignore_case_where_the_others_do():
    files = PlannedFiles(in_memory("/w", ignores_case=True))
    files.create("/w/Link", Kind.LINK, "a")
    assert resolve(files, "/w/LINK/f") == "/w/a/f"
    assert files.kind("/w/lINK") is Kind.LINK
    assert "Link" in files.entries("/W")
