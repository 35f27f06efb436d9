"""Following `import` and `use`, to every statement and the scope that it lands in."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from handrail.language.diagnostics import Diagnostic, Fix, error, misspelt, reporting
from handrail.language.parser import parse, source_file
from handrail.language.policy import PACK_PREFIX
from handrail.language.rego import RegoImport
from handrail.language.remembered import MAX_REMEMBERED_LINES, file_key, remembered
from handrail.language.syntax import (
    Autonomy,
    Block,
    Declare,
    Import,
    Module,
    RuleStatement,
    SourceFile,
    Span,
    Statement,
    Use,
)
from handrail.language.words import bare, unquote
from handrail.model.disk_cache import digest
from handrail.model.documents import read_text
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.scope import WORKSPACE, Scope
from handrail.model.vocabulary import Decision
from handrail.patterns.paths import DEEP, PathPattern, parse_path

MAX_IMPORT_DEPTH = 16
MAX_RULES = 200_000
PACKS = Path(__file__).with_name("packs")

_HOME = "~/"
_LOOKS_LIKE_A_RULE = re.compile(
    r"[^#]*\s(allow|ask|deny)(\s*(:|#|$)|\s+(when|unless)\s)", re.IGNORECASE
)

Locate = Callable[[Path], Path]
"""Where a file's content is to be found: the file itself, or a copy from another revision."""


def pack_names() -> list[str]:
    """Return the names that `use` accepts."""
    return sorted(path.stem for path in PACKS.glob("*.handrail"))


def too_many_rules(span: Span) -> InputError:
    """Return the error for the statement at which a policy passes the limit."""
    message = f"the policy passes the limit of {MAX_RULES:,} rules here, with alternatives counted"
    return error(span, "limit", message, "merge rules with wildcards")


def scope_name(word: Span) -> str:
    """Read the name of an agent or a space."""
    if not unquote(word) or re.search("[*,]", bare(word)):
        help = "a name is plain text, with no wildcard or list; top-level rules apply to everyone"
        raise error(word, "bad-name", f"`{word.text}` is not one name", help)
    return unquote(word)


@dataclass
class ImportResolver:
    """A collector of the statements in a policy and in all that it imports."""

    locate: Locate
    remembers: bool = False
    """Whether syntax trees are kept in the disk cache."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    _placed: dict[tuple[Scope, Span], RuleStatement | Declare | Autonomy] = field(
        default_factory=dict
    )
    scopes: set[Scope] = field(default_factory=lambda: {WORKSPACE})
    modules: dict[Path, Module] = field(default_factory=dict)
    catalogues: dict[Path, list[Json]] = field(default_factory=dict)
    rego: dict[Path, RegoImport] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    """The names of the imported files, from the main policy's folder or from `~`."""
    _joined: dict[tuple[Path, Scope], Span | None] = field(default_factory=dict)
    """The files that are in each scope so far, with the `locked` that they came in under."""
    _counts: Counter[type] = field(default_factory=Counter)
    """How many statements of each kind there are so far."""
    _depths: Counter[Path] = field(default_factory=Counter)
    """How deep each file's own imports go: they are followed once, however it is reached."""

    @property
    def statements(self) -> list[tuple[Scope, RuleStatement | Declare | Autonomy]]:
        """The statements in their scopes. An ask or a deny has the `locked` of its import."""
        return [(scope, statement) for (scope, _), statement in self._placed.items()]

    def gather(self, file: SourceFile) -> None:
        """Parse the main file and follow its imports. Errors go to `diagnostics`."""
        self._join(self._parse(file), WORKSPACE, (_identity(file.path),), None)

    def fingerprint(self) -> str | None:
        """Return a name for all that was gathered, or None if it is not for the disk cache."""
        files = {identity: module.file for identity, module in self.modules.items()}
        lines = sum(len(file.lines) for file in files.values())
        if self.diagnostics or self.rego or lines > MAX_REMEMBERED_LINES:
            return None
        numbers = {file: number for number, file in enumerate(files.values())}
        joined = [
            (identity, scope, lock and (numbers[lock.file], lock.line))
            for (identity, scope), lock in self._joined.items()
        ]
        placed = [(str(scope), numbers[span.file], span.line) for scope, span in self._placed]
        keys = {identity: file_key(file) for identity, file in files.items()}
        return digest(keys, self.catalogues, sorted(self.names), joined, placed)

    def _parse(self, file: SourceFile) -> Module:
        room = max(0, MAX_RULES - self._counts[RuleStatement])
        if len(file.lines) > room:  # refuse before the slow part
            rules = [n for n, line in enumerate(file.lines, 1) if _LOOKS_LIKE_A_RULE.match(line)]
            if len(rules) > room:
                line = rules[room]
                raise too_many_rules(Span(file, line, 0, len(file.lines[line - 1])))
        if self.remembers and len(file.lines) <= MAX_REMEMBERED_LINES:
            module, errors = remembered(("tree", file_key(file)), lambda: _tree_and_errors(file))
        else:
            module, errors = _tree_and_errors(file)
        self.diagnostics += errors
        self.modules[_identity(file.path)] = module
        return module

    def _join(
        self, module: Module, scope: Scope, chain: tuple[Path, ...], lock: Span | None
    ) -> None:
        for item in module.items:
            if not isinstance(item, Block):
                self._place(item, scope, chain, lock)
                continue
            inner = Scope(item.kind)
            with reporting(self.diagnostics, item.span):
                if scope != WORKSPACE:
                    help = f"this file is imported inside `{scope}`; import it at the top level"
                    raise error(item.span, "nested-block", "blocks do not nest", help)
                if item.name.text:  # else the line is bad, and reported already
                    inner = Scope(item.kind, scope_name(item.name))
            self.scopes.add(inner)
            for statement in item.body:
                self._place(statement, inner, chain, lock)

    def _place(
        self, statement: Statement, scope: Scope, chain: tuple[Path, ...], lock: Span | None
    ) -> None:
        if not isinstance(statement, Import | Use):
            if (scope, statement.span) not in self._placed:
                self._counts[type(statement)] += 1
            if self._counts[type(statement)] > MAX_RULES:
                raise too_many_rules(statement.span)
            if (
                lock
                and isinstance(statement, RuleStatement)
                and statement.decision is not Decision.ALLOW
            ):
                statement = replace(statement, locked=lock)
            self._placed[scope, statement.span] = statement
            return
        lock = lock or statement.locked
        with reporting(self.diagnostics, statement.span):
            word = statement.pack if isinstance(statement, Use) else statement.path
            name, path = imported_file(statement, self.locate)
            identity = _identity(path)
            if identity in chain:
                help = "move the shared rules to a file that imports neither"
                raise error(word, "import-cycle", f"importing `{name}` here makes a cycle", help)
            if len(chain) + self._depths[identity] > MAX_IMPORT_DEPTH:
                message = f"imports are nested past the limit of {MAX_IMPORT_DEPTH}"
                raise error(word, "limit", message, "import this file from nearer the top")
            if isinstance(statement, Import):
                self.names.add(name)
            if statement.locked and _is_catalogue(path):
                message = "a catalogue has no rules to lock"
                unlock = Fix.deleting("`locked`", statement.locked.within(0, len("locked ")))
                raise error(statement.locked, "bad-import", message, "drop `locked`", unlock)
            # A file that is imported both ways is locked, whichever comes first.
            if (identity, scope) not in self._joined or (
                lock and not self._joined[identity, scope]
            ):
                self._joined[identity, scope] = lock
                if module := self._load(word, name, path, scope):
                    self._join(module, scope, (*chain, identity), lock)
            self._depths[chain[-1]] = max(self._depths[chain[-1]], self._depths[identity] + 1)

    def _load(self, word: Span, name: str, path: Path, scope: Scope) -> Module | None:
        """Read an imported file. Return its tree, or None if it is a catalogue or Rego."""
        identity = _identity(path)
        if identity in self.modules:
            return self.modules[identity]
        try:
            location = path if path.parent == PACKS else self.locate(path)
            if not os.path.isfile(location):
                raise InputError(f"there is no file at `{name}`")
            if _is_catalogue(path):
                from handrail.effects.catalogue.check import read_catalogue  # few policies have one

                self.catalogues[identity] = read_catalogue(location)
                return None
            text = read_text(location)
        except InputError as failure:
            help = "an import names a policy, a YAML catalogue or Rego, from the importing file"
            raise error(word, "bad-import", str(failure).replace("\n", "; "), help) from None
        file = source_file(text, name, path)
        if path.suffix.lower() != ".rego":
            return self._parse(file)
        known = self.rego.get(identity, RegoImport(file, text))
        self.rego[identity] = known._replace(scopes=tuple(sorted({*known.scopes, scope})))
        return None


def _tree_and_errors(file: SourceFile) -> tuple[Module, list[Diagnostic]]:
    errors: list[Diagnostic] = []
    return parse(file, errors), errors


def imported_file(statement: Import | Use, locate: Locate = Path) -> tuple[str, Path]:
    """Return the name that verdicts cite for an imported file or pack, and where it is."""
    return _pack(statement) if isinstance(statement, Use) else _file(statement, locate)


def guarded_import(name: str) -> PathPattern:
    """Return the pattern that protects an imported file on any machine."""
    if name.startswith(f"{_HOME}../"):  # no anchor stands for what is above the home folder
        return parse_path(re.sub(r"^~(/\.\.)+", DEEP, name))
    return parse_path(name if name.startswith(("/", "../", _HOME)) else f"./{name}")


def _pack(statement: Use) -> tuple[str, Path]:
    name = unquote(statement.pack).lower()
    if name not in pack_names():
        message = f"no pack is called `{name}`"
        raise misspelt(statement.pack, "unknown-pack", message, name, pack_names())
    return PACK_PREFIX + name, PACKS / f"{name}.handrail"


def _file(statement: Import, locate: Locate) -> tuple[str, Path]:
    importer, written = statement.span.file, unquote(statement.path)
    beside = importer.path.parent / written
    if written.startswith(_HOME):
        at_home = Path(os.path.expanduser(written))
        if not os.path.isfile(locate(beside)):
            return _home_name(written), at_home
        if os.path.isfile(locate(at_home)):
            message = "this is a file in the home folder, and also one in a folder called `~`"
            help = "start the name with `./` for the folder called `~`, or else remove that folder"
            raise error(statement.path, "bad-import", message, help)
    joined = posixpath.join(posixpath.dirname(importer.name), written)
    if importer.name.startswith(_HOME) and joined.startswith(_HOME):
        return _home_name(joined), beside
    name = posixpath.normpath(joined)
    return f"./{name}" if name.startswith(_HOME) else name, beside


def _home_name(name: str) -> str:
    return _HOME + posixpath.normpath(name.removeprefix(_HOME).lstrip("/"))


def _is_catalogue(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _identity(path: Path) -> Path:
    return Path(os.path.realpath(path))
