"""Finding a program's entry among the built-in files and a team's."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from handrail.effects.catalogue.entries import ProgramEntry, index
from handrail.effects.tables import built_in_table
from handrail.model.disk_cache import TABLES
from handrail.model.effects import Json

PROGRAMS = Path(__file__).with_name("programs")

_PROGRAM_KEY = re.compile(r'^  (?:"(.*?)"|([^\s#].*?)):(?: |$)', re.MULTILINE)
_VERSION = re.compile(r"[-.]?[0-9]+[tw]?$")
_VERSIONED = """
    python pypy pip pipx virtualenv pytest py.test coverage mypy pylint sphinx-build node nodejs
    ruby gem bundle bundler rake perl cpan php composer lua luajit luarocks julia go gofmt javac mvn
    gradle cmake gcc cc g++ c++ clang clang++ clang-format clang-tidy lldb nm objdump objcopy
    readelf strip bash zsh ksh gawk vim emacs psql pg_dump pg_dumpall pg_restore mysql mysqldump
    openssl gpg helm kubectl terraform ansible ansible-playbook dnf aws traceroute tracepath
"""
_INSTALLED_BY_VERSION = frozenset(_VERSIONED.split())
"""The programs that systems install under names such as `python3.12` and `gcc-13`."""
_MAX_VERSION_PARTS = 4
_KEPT_NAMES = 256


class Library:
    """The built-in entries with a team's additions, each made when it is first asked for."""

    def __init__(self, additions: Sequence[Json] = ()) -> None:
        self._added = index([document["programs"] for document in additions])
        self._entries: dict[str, ProgramEntry] = {}
        self.find = lru_cache(_KEPT_NAMES)(self._find)
        """A program's entry, and the names it also goes by: `python3.12` is `python3`."""

    def _find(self, program: str) -> tuple[ProgramEntry | None, tuple[str, ...]]:
        names = _plainer_names(program)
        for count, name in enumerate(names, 1):
            entry = self.entry(name)
            if entry and (name == program or "plumbing" not in entry.does):  # `CD` is no builtin
                return entry, tuple(dict.fromkeys((*names[:count], *entry.names)))
        return None, (program,)

    def names(self) -> list[str]:
        """List the names of all programs that have an entry."""
        return sorted({*families(), *self._added})

    def entry(self, name: str) -> ProgramEntry | None:
        """Return the entry that has exactly this name."""
        if name not in self._entries and (name in self._added or name in families()):
            names, layers = self._layers(name)
            self._entries[name] = ProgramEntry(names, layers, self._expand)
        return self._entries.get(name)

    def _layers(self, name: str) -> tuple[tuple[str, ...], list[Json]]:
        spellings = self._added[name][0] if name in self._added else (name,)
        built_in = next((known for known in spellings if known in families()), None)
        names, layers = family(families()[built_in])[built_in] if built_in else ((), [])
        added = next((self._added[n] for n in (name, *names) if n in self._added), ((), []))
        return tuple(dict.fromkeys(names + added[0])), layers + added[1]

    def _expand(self, layers: Sequence[Json], seen: tuple[str, ...] = ()) -> list[Json]:
        """Put before each layer those of the program that it is `like`. A circle adds nothing."""
        expanded = []
        for layer in layers:
            if (model := layer.get("like")) and model not in seen:
                expanded += self._expand(self._layers(model)[1], (*seen, model))
            expanded.append(layer)
        return expanded


def _plainer_names(program: str) -> list[str]:
    """List a name, then its lower case, then that with ever less of a version."""
    names = [program, program.lower()]  # where the file system ignores case, `GIT` runs git
    versions = [names[-1]]
    while len(versions) <= _MAX_VERSION_PARTS and _VERSION.search(versions[-1]):
        versions.append(_VERSION.sub("", versions[-1]))
    return names if _INSTALLED_BY_VERSION.isdisjoint(versions) else names + versions


@cache
def families() -> dict[str, Path]:
    """Map each program to its built-in file. Scanning the keys saves parsing every file."""
    contents = {path: path.read_bytes() for path in sorted(PROGRAMS.glob("*.yaml"))}
    keys = TABLES.remember(
        (_PROGRAM_KEY.pattern, *contents.values()),
        lambda: [_PROGRAM_KEY.findall(content.decode()) for content in contents.values()],
    )
    return {
        name: path
        for path, found in zip(contents, keys, strict=True)
        for key in found
        for name in "".join(key).replace("|", " ").split()
    }


@cache
def family(path: Path) -> dict[str, tuple[tuple[str, ...], list[Json]]]:
    """Load one built-in file."""
    return index([built_in_table(path)["programs"]])


BUILT_IN = Library()


def reads_each(program: str) -> bool:
    """Tell whether a program can be judged on names from a listing, be they directories or none."""
    return _has_trait(program, "reads-each")


def is_file_by_file(program: str) -> bool:
    """Tell whether a program treats each file alike, so that one run can stand for many."""
    return _has_trait(program, "file-by-file")


def _has_trait(program: str, trait: str) -> bool:
    directory, _, name = program.rpartition("/")
    entry = BUILT_IN.entry(name) if directory in ("", "/bin", "/usr/bin") else None
    return entry is not None and trait in entry.does and "recursive" not in entry.does
