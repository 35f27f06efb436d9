"""Suite files: YAML, one suite to a document."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import yaml
from msgspec import Struct

from handrail.effects.environment import Environment
from handrail.effects.git.repository import Repositories
from handrail.effects.project import project_files
from handrail.effects.suite_environment import suite_environment
from handrail.language.diagnostics import shown_path
from handrail.language.imports import Locate
from handrail.language.layers import join_layers, load_baselines
from handrail.language.loader import POLICY_FILE, find_policy, load_policy, parse_policy
from handrail.language.policy import Policy
from handrail.model import schemas
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.layers import PROJECT_LAYER, Layer, LayerKind
from handrail.model.request import Request
from handrail.model.schema import Schema
from handrail.model.text import printable
from handrail.model.yamlfile import Document, load_documents
from handrail.report.requests import case_name
from handrail.testing import SUFFIXES
from handrail.testing.migrations import migrated

VERSION = 1
"""Of the format. A suite that names none has this first one."""

EXPECTATIONS: Json = {
    "source": schemas.SOURCE,
    "layer": schemas.LAYER,
    "resolved": schemas.DECISION,
    "reason": schemas.TEXT,
    "next_step": schemas.TEXT,
    "line": {"type": ["integer", "null"]},
    "classes": schemas.CLASS_LIST,
    "asks": schemas.CLASS_LIST,
    "preapproved": schemas.FLAG,
}
_CASE = schemas.record(
    {"expect": schemas.DECISION},
    {
        "name": {"type": ["string", "number"]},
        **schemas.ACTION_KEYS,
        **schemas.CONTEXT_KEYS,
        **EXPECTATIONS,
    },
)
_TEXTS: Json = {"propertyNames": schemas.NAME, "additionalProperties": schemas.TEXT}
_TEXT_LAYERS = (LayerKind.MANAGED.value, LayerKind.USER.value)
_NAMES = schemas.list_of(schemas.NAME)
_GIT = schemas.record(
    {}, {"branch": schemas.NAME, "committed": _NAMES, "modified": _NAMES, "worktrees": _NAMES}
)
SUITE_SCHEMA = schemas.published(
    "Handrail test suite",
    {
        **schemas.record(
            {"cases": schemas.list_of(_CASE | schemas.HAS_ACTION, at_least=1)},
            {
                "version": {
                    "const": VERSION,
                    "errorMessage": f"this Handrail reads suites of version {VERSION}; upgrade it",
                },
                "policy": schemas.NAME,
                "rules": schemas.TEXT,
                "files": {"type": ["array", "object"], "items": schemas.NAME, **_TEXTS},
                "links": {"type": "object", **_TEXTS},
                "git": _GIT,
                "layers": schemas.record({}, dict.fromkeys(_TEXT_LAYERS, schemas.TEXT)),
            },
        ),
        "not": {"type": "object", "required": ["policy", "rules"]},
        "errorMessage": "give either `policy` or `rules`, not both",
    },
)
_SCHEMA = Schema(SUITE_SCHEMA)


class Case(Struct, frozen=True):
    """A request, and what its verdict must be."""

    name: str
    request: Request
    expected: Json
    """`expect`, and whichever of `EXPECTATIONS` the case gives."""
    file: Path
    line: int

    @classmethod
    def from_json(cls, value: Json, file: Path, line: int) -> "Case":
        """Read a case that has passed the schema."""
        request = Request.from_json(value)
        name = printable(str(value.get("name") or case_name(request)))
        expected = {key: value[key] for key in ("expect", *EXPECTATIONS) if key in value}
        return cls(name, request, expected, file, line)

    @property
    def location(self) -> str:
        """Its file and line, as editors take them."""
        return f"{shown_path(self.file)}:{self.line}"


class LayerText(NamedTuple):
    """A further layer's policy, as a suite spells it out."""

    layer: Layer
    text: str
    offset: int
    """How many lines of the suite's file come before the text."""


class Suite(Struct, frozen=True):
    """Cases that share a policy and an environment."""

    file: Path
    cases: tuple[Case, ...]
    environment: Environment
    policy_file: Path | None = None
    rules: str | None = None
    rules_offset: int = 0
    layers: tuple[LayerText, ...] = ()
    """The policies that hold beside the one that it tests."""
    baselines: tuple[Path, ...] = ()

    def policy_key(self, default: Path | None = None) -> object:
        """Give a key that is equal for suites that are judged by the same rules."""
        return self.policy_source(default), self.layers, self.baselines

    def policy_source(self, default: Path | None = None) -> Path | tuple[Path, str]:
        """Give the file of the policy that it tests, or its own file and the rules in that."""
        if self.rules is not None:
            return self.file, self.rules
        path = self.policy_file or default or find_policy(self.file.parent)
        return Path(os.path.abspath(path))

    def tests(self, policy_file: Path, *, default: Path | None = None) -> bool:
        """Tell whether this suite tests the policy in a file."""
        try:
            source = self.policy_source(default)
        except InputError:  # no policy is near it, so it takes the one that is named
            return True
        wanted = os.path.realpath(policy_file)
        return isinstance(source, Path) and os.path.realpath(source) == wanted

    def load_policy(self, default: Path | None = None, *, locate: Locate = Path) -> Policy:
        """Load the policy that this suite tests, joined with the suite's other layers."""
        source = self.policy_source(default)
        if isinstance(source, Path):
            tested = load_policy(source, locate=locate)
        else:
            tested = parse_policy(source[1], self.file, offset=self.rules_offset, locate=locate)
        others = {
            layer: parse_policy(text, self.file, offset=offset, locate=locate)
            for layer, text, offset in self.layers
        }
        return join_layers({**others, **load_baselines(self.baselines), PROJECT_LAYER: tested})


def find_suites(folder: Path) -> list[Path]:
    """List the project's own suite files in a folder."""
    return project_files(folder, SUFFIXES)


def load_suites(paths: Iterable[Path]) -> list[Suite]:
    """Load files, and the suite files in folders. Every bad file is reported."""
    suites: list[Suite] = []
    complaints = []
    for path in dict.fromkeys(file for given in paths for file in _files_at(given)):
        try:
            documents = load_documents(Path(shown_path(path)), _SCHEMA)
            if not documents:
                raise InputError(f"{shown_path(path)}: there are no cases in this file")
            suites += [_suite(path, document) for document in documents]
        except InputError as error:
            complaints.append(str(error))
    if complaints:
        raise InputError("\n".join(complaints))
    return suites


def _files_at(path: Path) -> list[Path]:
    files = find_suites(path) if path.is_dir() else [path]
    if not files:
        raise InputError(f"there are no cases: {path} has no *{SUFFIXES[0]} file")
    return files


def _suite(path: Path, document: Document) -> Suite:
    value = document.value
    environment = suite_environment(value.get("files", ()), value.get("links"), value.get("git"))
    return Suite(
        file=path,
        cases=tuple(
            Case.from_json(migrated(case), path, document.line("cases", number))
            for number, case in enumerate(value["cases"])
        ),
        environment=environment,
        policy_file=path.parent / value["policy"] if "policy" in value else None,
        rules=value.get("rules"),
        rules_offset=_offset(document, "rules"),
        layers=tuple(_layers(document, environment)),
    )


def _layers(document: Document, environment: Environment) -> Iterator[LayerText]:
    for kind, text in document.value.get("layers", {}).items():
        yield LayerText(Layer(LayerKind(kind)), text, _offset(document, "layers", kind))
    files = document.value.get("files")
    for path, text in files.items() if isinstance(files, dict) else ():
        folder, name = posixpath.split(posixpath.normpath(path))
        if name == POLICY_FILE and _is_own_folder(folder, environment):
            yield LayerText(Layer(LayerKind.FOLDER, folder), text, _offset(document, "files", path))


def _is_own_folder(folder: str, environment: Environment) -> bool:
    """Tell whether a folder's policy is in the workspace's own worktree, and is not ignored."""
    if not folder or folder.split("/")[0] in ("", "~", ".."):
        return False
    path = f"{environment.workspace}/{folder}"
    repositories = Repositories(environment.files, environment)
    repository = repositories.around(path)
    if repository.worktree.top != repositories.around(environment.workspace).worktree.top:
        return False
    file, rules = f"{path}/{POLICY_FILE}", repository.ignore_rules()
    return not rules.hides(file, directory=False) or repository.tracked.reaches(file)


def _offset(document: Document, *path: str) -> int:
    """Count the lines before a text, which in a block starts on the line after its key."""
    node = document.node(*path)
    in_block = isinstance(node, yaml.ScalarNode) and node.style in ("|", ">")
    return document.line(*path) - (0 if in_block else 1)
