"""What each kind of node evaluates to. Any other is unknown, and only its children are followed."""

import ast
import posixpath
import re
from functools import partial, reduce

from handrail.effects.code.machine import CodeMachine
from handrail.effects.code.results import sliced
from handrail.effects.code.values import (
    ANYTHING,
    ENVIRONMENT,
    Closure,
    InheritedValue,
    LibraryName,
    ListValue,
    MapValue,
    PathValue,
    Value,
    Values,
    any_of,
    combinations,
    concatenated,
    elements,
    item,
    texts,
)
from handrail.model.effects import UNKNOWN

HOLE = "_handrail_unknown_"
"""Stands for unknown text while code is parsed, since it is a name in both languages."""
_DIRECTIVE = re.compile(r"%([^a-zA-Z%]*[a-zA-Z%])")
_LARGEST_NUMBER = 1 << 64


class CodeEvaluator(CodeMachine):
    """Evaluates statements and expressions, along every branch."""

    def visit_Constant(self, node: ast.Constant) -> Values:
        value = node.value.decode(errors="replace") if isinstance(node.value, bytes) else node.value
        if isinstance(value, str):
            return (value.replace(HOLE, UNKNOWN).encode(errors="replace").decode(),)
        is_small = isinstance(value, int) and value < _LARGEST_NUMBER
        return (value,) if value is None or (isinstance(value, int) and is_small) else ANYTHING

    def visit_Name(self, node: ast.Name) -> Values:
        if HOLE in node.id:
            return ANYTHING
        names = [node.id, *(f"{module}.{node.id}" for module in self._starred)]
        return self._variables.get(node.id) or tuple(map(self._runtime.named, names))

    def visit_Expr(self, node: ast.Expr) -> Values:
        if isinstance(node.value, ast.Name) and HOLE in node.value.id:
            self._runtime.note("opaque", "runs code that is only known at run time")
        return self._value(node.value)

    def visit_Attribute(self, node: ast.Attribute) -> Values:
        return self._members(self._value(node.value), (node.attr.replace(HOLE, UNKNOWN),))

    def visit_Subscript(self, node: ast.Subscript) -> Values:
        owners, key = self._value(node.value), node.slice
        if isinstance(key, ast.Slice) and not (key.upper or key.step):
            return sliced(owners, self._value(key.lower) or (0,))
        found = self._members(owners, self._value(key))
        return ANYTHING if isinstance(key, ast.Slice) else found

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Values:
        parts = [self._value(part) for part in node.values]
        self._hand_over(any_of(parts))
        return concatenated(parts)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Values:
        values = self._value(node.value)
        is_styled = self._value(node.format_spec) or node.conversion not in (-1, ord("s"))
        return ANYTHING if is_styled and ENVIRONMENT not in values else values

    def visit_BinOp(self, node: ast.BinOp) -> Values:
        lefts, rights = self._value(node.left), self._value(node.right)
        self._spend(len(lefts) * len(rights))
        return any_of(_operate(node.op, left, right) for left in lefts for right in rights)

    def visit_BoolOp(self, node: ast.BoolOp) -> Values:
        *tested, last = map(self._value, node.values)
        if isinstance(node.op, ast.And):  # a variable is the result only if it is empty
            tested = [
                tuple(UNKNOWN if isinstance(value, InheritedValue) else value for value in part)
                for part in tested
            ]
        return any_of([*tested, last])

    def visit_IfExp(self, node: ast.IfExp) -> Values:
        self._value(node.test)
        return any_of([self._value(node.body), self._value(node.orelse)])

    def visit_Await(self, node: ast.Await | ast.Starred) -> Values:
        return self._value(node.value)

    def visit_List(self, node: ast.List | ast.Tuple | ast.Set) -> Values:
        return (ListValue(self._items(node.elts)),)

    def visit_Dict(self, node: ast.Dict) -> Values:
        made = MapValue({})
        for key, value in zip(node.keys, node.values, strict=True):
            names, values = texts(self._value(key)), self._value(value)
            self._store((made,), names, values)
            for spread in () if key else values:
                is_map = isinstance(spread, MapValue)
                made.entries |= spread.entries if isinstance(spread, MapValue) else {}
                self._store((made,), [] if is_map else [UNKNOWN], (spread, UNKNOWN))
        return (made,)

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Values:
        results: list[Values] = []

        def follow(depth: int, element: Values) -> None:
            self._bind(node.generators[depth - 1].target if depth else None, element)
            self._block(node.generators[depth - 1].ifs if depth else [])
            if depth == len(node.generators):
                results.append(self._value(node.elt))
            else:
                self._for_each(self._value(node.generators[depth].iter), partial(follow, depth + 1))

        outer, self._variables = self._variables, self._variables.new_child()
        follow(0, ())
        self._variables = outer
        return (ListValue(results),)

    def visit_DictComp(self, node: ast.DictComp) -> Values:
        self._hand_over(
            self._value(ast.ListComp(ast.Tuple([node.key, node.value]), node.generators))
        )
        return ANYTHING

    def visit_Assign(self, node: ast.Assign) -> None:
        values = self._value(node.value)
        for target in node.targets:
            self._bind(target, values)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._bind(node.target, self._value(node.value) or ANYTHING)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._bind(node.target, self._value(ast.BinOp(node.target, node.op, node.value)))

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Values:
        self._reassign(node.target.id, values := self._value(node.value))
        return values

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self._shared.update(node.names)

    def visit_withitem(self, node: ast.withitem) -> None:
        before = self._runtime.cwd
        self._bind(node.optional_vars, self._value(node.context_expr))
        self._runtime.cwd = any_of([self._runtime.cwd, before])  # `chdir` is undone at the end

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self._variables[alias.asname or top] = self._module(alias.name if alias.asname else top)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            if alias.name == "*" and node.module in {*self._runtime.table.modules, "pathlib"}:
                self._starred.append(node.module or "")
            self._variables[alias.asname or alias.name] = self._module(
                f"{node.module}.{alias.name}"
            )

    def _module(self, name: str) -> Values:
        top: Values = (LibraryName(""),)
        return reduce(lambda owner, part: self._members(owner, (part,)), name.split("."), top)

    def visit_If(self, node: ast.If) -> None:
        self._value(node.test)
        self._one_of(partial(self._block, node.body), partial(self._block, node.orelse))

    def visit_Try(self, node: ast.Try | ast.TryStar) -> None:
        self._maybe(partial(self._block, [*node.body, *node.orelse]))
        for handler in node.handlers:
            self._maybe(partial(self._value, handler))
        self._block(node.finalbody)

    def visit_match_case(self, node: ast.match_case) -> None:
        self._maybe(partial(self.generic_visit, node))

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        def follow(element: Values) -> None:
            self._bind(node.target, element)
            self._block(node.body)

        self._for_each(self._value(node.iter), follow)
        self._maybe(partial(self._block, node.orelse))

    def visit_While(self, node: ast.While) -> None:
        self._repeatedly(partial(self.generic_visit, node))

    def visit_Return(self, node: ast.Return) -> None:
        self._returned.append(self._value(node.value))

    def visit_Lambda(self, node: ast.Lambda) -> Values:
        return (Closure(node.args, [ast.Return(node.body)], self._variables),)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Values:
        self._variables[node.name] = made = (Closure(node.args, node.body, self._variables),)
        if self._block(node.decorator_list):
            self._put_off(made)
        return made

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        outer = self._variables
        for statement in node.body:
            self._variables = outer.new_child()
            self._put_off(self._value(statement))
        self._variables = outer
        outer[node.name] = ANYTHING

    visit_Starred = visit_Await
    visit_Tuple = visit_Set = visit_List
    visit_SetComp = visit_GeneratorExp = visit_ListComp
    visit_Nonlocal = visit_Global
    visit_TryStar = visit_Try
    visit_AsyncFor = visit_For
    visit_AsyncFunctionDef = visit_FunctionDef


def _operate(operator: ast.operator, left: Value, right: Value) -> Values:
    match operator, left, right:
        case (ast.Div(), PathValue(), _) | (ast.Div(), _, PathValue()):
            return tuple(
                PathValue(posixpath.join(*way)) for way in combinations([(left,), (right,)])
            )
        case ast.Add(), int(first), int(second):
            return (first + second,) if first + second < _LARGEST_NUMBER else ANYTHING
        case (ast.Add(), ListValue(), _) | (ast.Add(), _, ListValue()):
            return (ListValue(elements((left, right))),)
        case ast.Add(), _, _:
            sums = concatenated([(left,), (right,)])
            return tuple(re.sub(f"{UNKNOWN}+", UNKNOWN, text) for text in texts(sums))
        case ast.Mod(), str(template), _:
            given = right if isinstance(right, ListValue) else ListValue([(right,)])
            pieces = _DIRECTIVE.split(template)
            parts: list[Values] = [(pieces[0],)]
            for position, (style, after) in enumerate(zip(pieces[1::2], pieces[2::2], strict=True)):
                parts += [item(given, str(position)) if style in "sd" else ANYTHING, (after,)]
            return ANYTHING if "%%" in template else concatenated(parts)
    return (ENVIRONMENT,) if ENVIRONMENT in (left, right) else ANYTHING
