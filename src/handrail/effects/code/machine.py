"""The state of code that is being followed: its variables, branches, loops and calls."""

import ast
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import zip_longest

from handrail.effects.code.runtime import Runtime
from handrail.effects.code.values import (
    ANYTHING,
    ENVIRONMENT,
    Closure,
    LibraryName,
    ListValue,
    MapValue,
    Value,
    Values,
    any_of,
    elements,
    item,
    texts,
)
from handrail.model.effects import UNKNOWN

_EACH_ITEM = re.compile(r"list\.(forEach|map|flatMap|filter|some|every|find)")
_Way = Callable[[], object]


class CodeMachine(ast.NodeVisitor):
    """Follows one program, whose nodes a subclass evaluates. The runtime records what it does."""

    def __init__(self, runtime: Runtime, parse: Callable[[str], list[ast.stmt]]) -> None:
        self._runtime, self._parse = runtime, parse
        self._variables = ChainMap[str, Values]()
        self._spend = runtime.run.budget.spend
        self._active: list[Closure] = []
        self._returned: list[Values] = []
        self._pending: dict[ast.arguments, Closure] = {}
        """The functions that may be called with any arguments once the rest has run."""
        self._shared: set[str] = set()
        """The names that some function declares `global` or `nonlocal`."""
        self._starred: list[str] = []

    def run(self, code: str) -> None:
        """Follow a whole program."""
        result = self._block(self._parse(code))
        if self._runtime.run.prints_result:
            self._hand_over(result)
        called = 0
        while waiting := list(self._pending.values())[called:]:
            called += len(waiting)
            for closure in waiting:
                self._call_blindly(closure)

    def _put_off(self, values: Values) -> None:
        for value in values:
            if isinstance(value, Closure):
                self._pending.setdefault(value.parameters, value)

    def _call_blindly(self, closure: Closure) -> None:
        self._enter(closure, [ANYTHING] * (len(closure.parameters.args) + 1), {})

    def _value(self, node: ast.AST | None) -> Values:
        self._spend(1)
        if node is None:
            return ()
        values: Values | None = self.visit(node)
        return values or ANYTHING

    def _block(self, statements: Sequence[ast.AST]) -> Values:
        results = [self._value(statement) for statement in statements]
        return results[-1] if results else ()

    def _one_of(self, *ways: _Way) -> None:
        """Follow each way from the same state, and keep all that any of them leaves."""
        local, runtime = self._variables.maps[0], self._runtime
        before, cwd = dict(local), runtime.cwd
        after: dict[str, Values] = {}
        folders = []
        for way in ways:
            way()
            self._spend(len(local) // 16)
            for name, values in local.items():
                if after.setdefault(name, values) is not values:
                    after[name] = any_of([after[name], values])
            folders.append(runtime.cwd)
            local.clear()
            local.update(before)
            runtime.cwd = cwd
        local.update(after)
        runtime.cwd = any_of(folders)

    def _maybe(self, way: _Way) -> None:
        self._one_of(way, lambda: None)

    def _repeatedly(self, way: _Way) -> None:
        """Follow a way that is taken any number of times, so that what it changes is unknown."""
        local, runtime = self._variables.maps[0], self._runtime
        before, cwd = dict(local), runtime.cwd
        self._maybe(way)
        changed = [name for name in before if local[name] != before[name]]
        if any(UNKNOWN not in before[name] for name in changed) or runtime.cwd != cwd:
            local.update({name: any_of([local[name], ANYTHING]) for name in changed})
            runtime.cwd = cwd if runtime.cwd == cwd else ANYTHING
            self._maybe(way)

    def _for_each(self, iterable: Values, visit: Callable[[Values], object]) -> None:
        if ENVIRONMENT in iterable:
            self._runtime.note("variable", UNKNOWN)
        for element in dict.fromkeys(elements(iterable)):
            is_single = len(element) == 1 and element != ANYTHING
            (self._maybe if is_single else self._repeatedly)(partial(visit, element))

    def _bind(self, target: ast.AST | None, values: Values) -> None:
        match target:
            case ast.Name(name) if name in self._shared:
                self._reassign(name, values)
            case ast.Name(name):
                self._variables[name] = values
            case ast.Tuple(parts) | ast.List(parts):
                for position, part in enumerate(parts):
                    is_placed = not any(isinstance(p, ast.Starred) for p in parts[: position + 1])
                    self._bind(part, self._members(values, (position,)) if is_placed else ANYTHING)
            case ast.Dict(keys, parts):  # JavaScript's `{a: b} = c`
                for key, part in zip(keys, parts, strict=True):
                    self._bind(part, self._members(values, self._value(key)) if key else values)
            case ast.Starred(inner):
                self._bind(inner, values)
            case ast.Attribute(owner, name):
                self._store(self._value(owner), [name], values)
            case ast.Subscript(owner, key):
                self._store(self._value(owner), texts(self._value(key)), values)

    def _reassign(self, name: str, values: Values) -> None:
        """Assign to a variable where it is defined. An outer one may keep its old value too."""
        local, *outer = self._variables.maps
        owner = next((scope for scope in (local, *outer) if name in scope), (outer or [local])[-1])
        owner[name] = values if owner is local else any_of([owner.get(name, ()), values])

    def _members(self, owners: Values, keys: Values) -> Values:
        self._spend(len(owners) * len(keys))
        found = (self._runtime.member(owner, key) for owner in owners for key in texts(keys))
        return any_of(found) or ANYTHING

    def _items(self, nodes: Iterable[ast.expr]) -> list[Values]:
        items: list[Values] = []
        for node in nodes:
            is_spread = isinstance(node, ast.Starred)
            items += elements(self._value(node)) if is_spread else [self._value(node)]
        return items

    def visit_Call(self, node: ast.Call) -> Values:
        """Evaluate a call of each function that the callee may be."""
        functions, positional = self._value(node.func), self._items(node.args)
        keywords = {word.arg or UNKNOWN: self._value(word.value) for word in node.keywords}
        for spread in keywords.pop(UNKNOWN, ()):
            keywords |= spread.entries if isinstance(spread, MapValue) else {}
        self._spend(len(functions) * (1 + sum(map(len, positional))))
        return any_of([self._apply(function, positional, keywords) for function in functions])

    def _apply(
        self, function: Value, positional: list[Values], keywords: Mapping[str, Values]
    ) -> Values:
        if isinstance(function, Closure):
            return self._enter(function, positional, keywords)
        name, table = (
            function.name if isinstance(function, LibraryName) else "",
            self._runtime.table,
        )
        if isinstance(function, LibraryName) and _EACH_ITEM.fullmatch(name) and positional:
            mapped = self._map(function.receiver, positional[0])
            return {"list.map": mapped, "list.filter": function.receiver}.get(name, ANYTHING)
        if name == "map" and len(positional) == 2:
            return self._map(positional[1], positional[0])
        if table.results.get(name) not in ("same", "iterated", "attribute"):
            # A child process gets the environment in any case, and does not show it.
            given = any_of([*positional, *(keywords[key] for key in keywords if key != "env")])
            self._hand_over(given, shows=name not in table.effects)
        if not isinstance(function, LibraryName):
            return ANYTHING
        if any(role == "code" for _, role in table.effects.get(name, ())):
            sources = positional[-1:] if name == "Function" else positional[:1]
            return any_of([self._block(self._parse(code)) for code in texts(any_of(sources))])
        return self._runtime.call(function, positional, keywords)

    def _map(self, iterable: Values, functions: Values) -> Values:
        results: list[Values] = []

        def visit(element: Values) -> None:
            results.append(any_of([self._apply(callee, [element], {}) for callee in functions]))

        self._for_each(iterable, visit)
        return (ListValue(results),)

    def _hand_over(self, given: Values, *, shows: bool = True) -> None:
        """Note what code that is not read gets: it may call functions, and print the rest."""
        reached = dict.fromkeys(given)
        for value in (queue := list(reached)):
            self._spend(1)
            if isinstance(value, Closure):  # it may be called at once, or later
                self._call_blindly(value)
                self._put_off((value,))
            elif isinstance(value, LibraryName) and value.name in self._runtime.table.effects:
                self._runtime.call(value, [ANYTHING], {})
            elif shows and value == ENVIRONMENT:
                self._runtime.note("variable", UNKNOWN)
            elif isinstance(value, ListValue | MapValue):
                queue += [inner for inner in item(value, UNKNOWN) if inner not in reached]
                reached |= dict.fromkeys(item(value, UNKNOWN))

    def _enter(
        self, closure: Closure, positional: Sequence[Values], keywords: Mapping[str, Values]
    ) -> Values:
        """Follow a function's body. One that calls itself does so once, with unknown arguments."""
        parameters, depth = closure.parameters, self._active.count(closure)
        if depth > 1:
            return ANYTHING
        outer = self._variables, self._returned
        self._variables, self._returned = closure.variables.new_child(), []
        self._active.append(closure)
        ordered = [*parameters.posonlyargs, *parameters.args]
        defaults = [
            *zip_longest(reversed(ordered), reversed(parameters.defaults)),
            *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
        ]
        given = {**dict(zip((p.arg for p in ordered), positional, strict=False)), **keywords}
        for parameter, default in defaults:
            values = given.get(parameter.arg) or self._value(default) or ANYTHING
            self._variables[parameter.arg] = ANYTHING if depth else values
        if rest := parameters.vararg:
            extra = [ANYTHING] if depth else positional[len(ordered) :]
            self._variables[rest.arg] = (ListValue(list(extra)),)
        if rest := parameters.kwarg:
            self._variables[rest.arg] = (MapValue(dict(keywords)),)
        self._block(closure.body)
        result = any_of(self._returned)
        self._active.pop()
        self._variables, self._returned = outer
        return result or ANYTHING

    @staticmethod
    def _store(owners: Values, keys: Sequence[str], values: Values) -> None:
        for owner in owners:
            if isinstance(owner, ListValue):
                owner.items = [any_of([held, values]) for held in owner.items]
            elif isinstance(owner, MapValue):
                for place in (UNKNOWN if UNKNOWN in key else key for key in keys):
                    owner.entries[place] = any_of([owner.entries.get(place, ()), values])
