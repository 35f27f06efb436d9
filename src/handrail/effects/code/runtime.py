"""The library as code sees it: names, members and calls, and the operations that they make."""

import posixpath
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

from msgspec import Struct

from handrail.effects.code.library import Operation, operations
from handrail.effects.code.results import RESULTS, LibraryCall
from handrail.effects.code.table import CodeLanguage, call_table
from handrail.effects.code.values import (
    ANYTHING,
    ENVIRONMENT,
    InheritedValue,
    LibraryName,
    ListValue,
    MapValue,
    PathValue,
    Value,
    Values,
    any_of,
    combinations,
    item,
    texts,
)
from handrail.effects.secrets import looks_secret
from handrail.effects.walk import EntryBudget
from handrail.model.effects import UNKNOWN

_TYPE_NAMES = {
    str: "str",
    InheritedValue: "str",
    PathValue: "Path",
    ListValue: "list",
    MapValue: "dict",
}
_PROPERTIES = frozenset({"Path.parent", "Path.parents", "Path.name", "Path.stem"})
_PRINTERS = frozenset({"print", "pprint.pprint", "sys.stdout.write", "console.log"})
_MAX_NAME = 200


class CodeRun(Struct, frozen=True):
    """How an interpreter is started."""

    language: CodeLanguage
    file: str | None
    """The script, unless the code is in-line."""
    arguments: Sequence[str]
    cwd: str
    home: str
    variables: Mapping[str, str]
    """The environment variables that are known."""
    glob: Callable[[str], list[str]]
    budget: EntryBudget
    """The steps that all the code of one action may take."""
    prints_result: bool = False


class Runtime:
    """Gives meaning to all that the code does not define, and collects its operations."""

    def __init__(self, run: CodeRun) -> None:
        self.run, self.table = run, call_table(run.language)
        self.cwd: Values = (run.cwd,)
        self.operations: dict[Operation, None] = {}
        words: list[Values] = [(word,) for word in run.arguments]
        script: list[Values] = [(run.file,)] if run.file else []
        file = posixpath.join(run.cwd, run.file or "-")
        self._constants: dict[str, Value] = {
            **self.table.constants,
            "sys.argv": ListValue([(run.file or "-c",), *words]),
            **dict.fromkeys(("process.argv", "Bun.argv"), ListValue([("node",), *script, *words])),
            "Deno.args": ListValue(words),
            **dict.fromkeys(("__file__", "__filename"), file),
            "__dirname": posixpath.dirname(file),
            "undefined": None,
        }

    def note(self, role: str, text: str) -> None:
        """Record an operation that needs no working directory."""
        self.operations[Operation(role, (text,))] = None

    def named(self, name: str) -> Value:
        """Return what a module or a global name stands for."""
        name = name.removeprefix("node:").removeprefix(".")
        if self.run.language is CodeLanguage.JAVASCRIPT:
            name = name.removesuffix("Sync")
        name = self.table.aliases.get(name, name)
        return self._constants.get(name, LibraryName(name) if len(name) < _MAX_NAME else UNKNOWN)

    def member(self, value: Value, key: str) -> Values:
        """Return an attribute, a method or an item of a value."""
        if value == ENVIRONMENT:
            return self._of_environment(key)
        if value == LibraryName("sys.modules"):
            return (self.named(key),)
        if isinstance(value, LibraryName) and not value.receiver:
            return (self.named(f"{value.name}.{key}"),)
        name = f"{_TYPE_NAMES.get(type(value), UNKNOWN)}.{key}"
        if name in _PROPERTIES:
            return self.call(LibraryName(name, (value,)), [], {})
        if isinstance(value, MapValue) and (key in value.entries or name not in self.table.results):
            return item(value, key)
        if isinstance(value, ListValue) and not key.isidentifier():
            return item(value, key)
        return () if value is None else (LibraryName(name, (value,)),)

    def _of_environment(self, key: str) -> Values:
        if (name := f"{ENVIRONMENT.name}.{key}") in {*self.table.effects, *self.table.results}:
            return (LibraryName(name),)
        if key in ("update", "set", "has"):
            return ANYTHING
        self.note("variable", UNKNOWN if key in ("items", "values", "toObject") else key)
        return (self._variable(key),)

    def _variable(self, name: str) -> str:
        return self.run.variables.get(name, InheritedValue(name))

    def _note_printed(self, values: Iterable[Value]) -> None:
        """Hold the rules about `printenv` against a secret, or all variables, being printed."""
        for value in values:
            if value == ENVIRONMENT:
                self.note("presumed", "printenv")
            elif isinstance(value, InheritedValue) and looks_secret(value.name):
                self.note("presumed", shlex.join(["printenv", value.name]))

    def call(
        self, function: LibraryName, positional: Sequence[Values], keywords: Mapping[str, Values]
    ) -> Values:
        """Record what a library function does, and return its result."""
        name, receiver, table = function.name, function.receiver, self.table
        module, _, last = name.rpartition(".")
        if UNKNOWN in last and module in table.modules and not receiver:
            self.note("opaque", "calls a function that is only known at run time")
        if name in _PRINTERS:
            self._note_printed(chain(*positional))
        if name not in table.effects and name not in table.results:
            name, receiver = f"?.{last.removesuffix('Sync')}", receiver or ANYTHING
        given = [receiver, *positional] if receiver else positional
        call = LibraryCall(name, given, keywords, self.cwd, self.run.home, self.run.glob)
        result = ANYTHING
        for operation in operations(call, table.effects.get(name, ())):
            self.operations[operation] = None
            if operation.role == "variable":
                result = any_of([(self._variable(operation.words[0]),), call.argument(1)])
        if name in table.commands:
            self.note("presumed", table.commands[name])
        if any(role == "chdir" for _, role in table.effects.get(name, ())):
            ways = combinations([self.cwd, call.argument(0, "path")])
            self.cwd = any_of([posixpath.join(*way)] for way in ways)
        return self._result(table.results[name], call) if name in table.results else result

    def _result(self, kind: str, call: LibraryCall) -> Values:
        if kind == "module":
            return any_of(map(self._module, texts(call.argument(0, "name"))))
        if kind == "attribute":
            keys = texts(call.argument(1))
            found = (self.member(value, key) for value in call.argument(0) for key in keys)
            return any_of([*found, call.argument(2)])
        return RESULTS[kind](call) if kind in RESULTS else (LibraryName(kind),)

    def _module(self, name: str) -> Values:
        if self.run.language is CodeLanguage.PYTHON:  # `__import__("os.path")` is `os`
            return (self.named(name), self.named(name.partition(".")[0]))
        if name.startswith((".", "/")):
            base = posixpath.dirname(posixpath.join(self.run.cwd, self.run.file or "-"))
            self.operations[Operation("file", (name,), base)] = None
            return ANYTHING
        return (self.named(name),)
