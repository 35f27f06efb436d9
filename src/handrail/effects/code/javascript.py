"""JavaScript as the Python syntax tree that does the same.

Text with errors may be TypeScript. It loses its usual annotations, and is then translated as far
as it goes.
"""

import ast
import re
from collections.abc import Callable
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from handrail.model.effects import UNKNOWN

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_ANYTHING = ast.Constant(UNKNOWN)
_FUNCTIONS = frozenset({"function_declaration", "generator_function_declaration"})
_TYPE = r"[\w.]++(?:<[^<>\n]{0,200}+>)?(?:\[\])*+"
_ANNOTATION = rf"\??:\s*+{_TYPE}(?:\s*+\|\s*+{_TYPE})*+"
_PARAMETER_TYPE = re.compile(rf"([(,]\s*+(?:\.\.\.)?\w++){_ANNOTATION}")
_TYPES = re.compile(
    rf"""(?P<kept> "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? | `(?:\\.|[^`\\])*+`?
        | //[^\n]*+ | \bimport\s[^'"\n]*+ )
    | (?P<declared>\b(?:const|let|var)\s++\w++) {_ANNOTATION}
    | (?P<parameters>\([^()]*+\)) (?:{_ANNOTATION})? (?=\s*+(?:=>|\{{))
    | \s(?:as|satisfies)\s++{_TYPE} | (?<=[\w)\]])!(?=[.,;)])""",
    re.VERBOSE,
)


@cache
def _language() -> Language:
    return Language(tree_sitter_javascript.language())


def parse_javascript(code: str) -> list[ast.stmt]:
    """Translate a program."""
    root = _parse(code)
    return _statements(_parse(_TYPES.sub(_without_types, code)) if root.has_error else root)


def _parse(code: str) -> Node:
    return Parser(_language()).parse(code.encode(errors="replace")).root_node


def _without_types(found: re.Match[str]) -> str:
    if found["parameters"]:
        return _PARAMETER_TYPE.sub(r"\1", found["parameters"])
    return found["kept"] or found["declared"] or ""


def _source(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _children(node: Node | None) -> list[Node]:
    return [child for child in (node.named_children if node else ()) if child.type != "comment"]


def _field(node: Node, name: str) -> ast.expr:
    return _expression(node.child_by_field_name(name))


def _statements(node: Node | None) -> list[ast.stmt]:
    """Translate a block, with its functions first since they can be called from anywhere in it."""
    is_block = node and node.type in ("program", "statement_block", "class_body", "ERROR")
    parts = _children(node) if is_block else [node] if node else []
    return [_statement(part) for part in sorted(parts, key=lambda p: p.type not in _FUNCTIONS)]


def _body(node: Node, name: str = "body") -> list[ast.stmt]:
    return _statements(node.child_by_field_name(name))


def _statement(node: Node) -> ast.stmt:
    translated = _translate(node)
    return translated if isinstance(translated, ast.stmt) else ast.Expr(translated)


def _expression(node: Node | None) -> ast.expr:
    """Translate a node. The evaluator takes a statement wherever it takes an expression."""
    return _translate(node) if node else _ANYTHING  # type: ignore[return-value]


def _translate(node: Node) -> ast.expr | ast.stmt:
    return _TRANSLATIONS.get(node.type, _unknown)(node)


def _unknown(node: Node) -> ast.expr:
    return ast.Compare(_ANYTHING, [], [_expression(child) for child in _children(node)])


def _last(node: Node) -> ast.expr:
    *earlier, last = [_expression(child) for child in _children(node)] or [_ANYTHING]
    return ast.IfExp(ast.Tuple(earlier), last, ast.Constant(None)) if earlier else last


def _text(node: Node) -> ast.expr:
    return ast.JoinedStr([_expression(child) for child in _children(node)])


def _escape(node: Node) -> ast.expr:
    escape = _source(node)[1:]
    if escape[0] in "xu" and escape[1:]:
        return ast.Constant(chr(min(int(escape[1:].strip("{}"), 16), 0x10FFFF)))
    return ast.Constant(_ESCAPES.get(escape, escape))


def _key(node: Node | None) -> ast.expr:
    is_name = node and node.type.endswith(("identifier", "identifier_pattern"))
    return ast.Constant(_source(node)) if is_name else _expression(node)


def _object(node: Node) -> ast.expr:
    made = ast.Dict([], [])
    for part in _children(node):
        key = part.child_by_field_name("key") or part.child_by_field_name("name")
        key = key or part.child_by_field_name("left") or part
        made.keys.append(None if part.type in ("spread_element", "rest_pattern") else _key(key))
        made.values.append(_expression(part.child_by_field_name("value") or part))
    return made


def _call(node: Node) -> ast.expr:
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    given = node.child_by_field_name("arguments")
    is_tagged = given and given.type == "template_string"
    arguments = [_expression(part) for part in ([given] if is_tagged else _children(given))]
    match _expression(callee), arguments:
        case ast.Attribute(ast.Call(ast.Name("import")) as module, "then"), [callback, *_]:
            return ast.Call(callback, [module], [])
        case ast.Attribute(function, "call"), [_, *rest]:
            return ast.Call(function, rest, [])
        case ast.Attribute(function, "apply"), [_, listed]:
            return ast.Call(function, [ast.Starred(listed)], [])
        case function, _:
            return ast.Call(function, arguments, [])


def _function(node: Node) -> ast.stmt:
    single = node.child_by_field_name("parameter")
    given = [single] if single else _children(node.child_by_field_name("parameters"))
    parameters = ast.arguments([], [], None, [], [], None, [])
    body: list[ast.stmt] = []
    for position, pattern in enumerate(given):
        parameter = ast.arg(f"argument {position}")
        if pattern.type == "rest_pattern":
            parameters.vararg = parameter
        else:
            parameters.args.append(parameter)
            parameters.defaults.append(_field(pattern, "right"))
        body.append(ast.Assign([_expression(pattern)], ast.Name(parameter.arg)))
    block = node.child_by_field_name("body")
    is_block = block and block.type == "statement_block"
    body += _statements(block) if is_block else [ast.Return(_expression(block))]
    name = "" if node.type == "method_definition" else _source(node.child_by_field_name("name"))
    return ast.FunctionDef(name=name, args=parameters, body=body, decorator_list=[])


def _binary(node: Node) -> ast.expr:
    left, right = _field(node, "left"), _field(node, "right")
    operator = _source(node.child_by_field_name("operator")).removesuffix("=")
    if operator in ("||", "&&", "??"):
        return ast.BoolOp(ast.And() if operator == "&&" else ast.Or(), [left, right])
    return ast.BinOp(left, ast.Add(), right) if operator == "+" else _unknown_of(left, right)


def _unknown_of(*parts: ast.expr) -> ast.expr:
    return ast.Compare(_ANYTHING, [], list(parts))


def _assignment(target: ast.expr, value: ast.expr) -> ast.expr | ast.stmt:
    is_name = isinstance(target, ast.Name)
    return ast.NamedExpr(target, value) if is_name else ast.Assign([target], value)  # type: ignore[arg-type]


def _declarator(node: Node) -> ast.stmt:
    value = node.child_by_field_name("value")
    return ast.Assign([_field(node, "name")], _expression(value) if value else ast.Constant(None))


def _import(node: Node) -> ast.stmt:
    """Translate `import a, {b as c} from "m"` as assignments from `require("m")`."""
    targets: list[ast.expr] = []
    for clause in (child for child in _children(node) if child.type == "import_clause"):
        for part in _children(clause):
            if part.type != "named_imports":
                targets.append(_expression(next(iter(_children(part)), part)))
            for names in map(_children, _children(part) if part.type == "named_imports" else ()):
                targets += [ast.Dict([_key(names[0])], [_expression(names[-1])])] if names else []
    return ast.Assign(targets, ast.Call(ast.Name("import"), [_field(node, "source")], []))


def _optional(node: Node) -> ast.stmt:
    return ast.If(_ANYTHING, [_statement(child) for child in _children(node)], [])


def _each(node: Node) -> ast.stmt:
    is_over_keys = _source(node.child_by_field_name("operator")) == "in"
    iterable = _unknown_of(_field(node, "right")) if is_over_keys else _field(node, "right")
    return ast.For(_field(node, "left"), iterable, _body(node), [])


def _counting(node: Node) -> ast.stmt:
    loop = ast.While(_field(node, "condition"), _body(node) + _body(node, "increment"), [])
    return ast.With([], [*_body(node, "initializer"), loop])


def _table(
    rows: dict[str, Callable[[Node], ast.expr | ast.stmt]],
) -> dict[str, Callable[[Node], ast.expr | ast.stmt]]:
    return {kind: translate for kinds, translate in rows.items() for kind in kinds.split()}


_TRANSLATIONS = _table(
    {
        "identifier shorthand_property_identifier shorthand_property_identifier_pattern import "
        "meta_property undefined": lambda node: ast.Name(_source(node)),
        "string template_string": _text,
        "string_fragment": lambda node: ast.Constant(_source(node)),
        "escape_sequence": _escape,
        "number": lambda node: (
            ast.Constant(int(_source(node)))
            if re.fullmatch("[0-9]{1,9}", _source(node))
            else _ANYTHING
        ),
        "true false": lambda node: ast.Constant(node.type == "true"),
        "null": lambda node: ast.Constant(None),
        "array array_pattern": lambda node: ast.List(list(map(_expression, _children(node)))),
        "object object_pattern": _object,
        "spread_element rest_pattern": lambda node: ast.Starred(_last(node)),
        "assignment_pattern object_assignment_pattern": lambda node: _field(node, "left"),
        "parenthesized_expression await_expression template_substitution computed_property_name "
        "sequence_expression else_clause": _last,
        "expression_statement": lambda node: ast.Expr(_last(node)),
        "member_expression": lambda node: ast.Attribute(
            _field(node, "object"), _source(node.child_by_field_name("property"))
        ),
        "subscript_expression": lambda node: ast.Subscript(
            _field(node, "object"), _field(node, "index")
        ),
        "call_expression new_expression": _call,
        "binary_expression": _binary,
        "ternary_expression": lambda node: ast.IfExp(
            _field(node, "condition"), _field(node, "consequence"), _field(node, "alternative")
        ),
        "assignment_expression": lambda node: _assignment(
            _field(node, "left"), _field(node, "right")
        ),
        "augmented_assignment_expression": lambda node: _assignment(
            _field(node, "left"), _binary(node)
        ),
        "update_expression": lambda node: _assignment(_field(node, "argument"), _ANYTHING),
        "variable_declarator": _declarator,
        "import_statement": _import,
        "arrow_function function_expression function_declaration generator_function "
        "generator_function_declaration method_definition": _function,
        "class class_declaration": lambda node: ast.ClassDef(
            name=_source(node.child_by_field_name("name")),
            bases=[],
            keywords=[],
            body=_body(node),
            decorator_list=[],
        ),
        "return_statement": lambda node: ast.Return(_last(node)),
        "if_statement": lambda node: ast.If(
            _field(node, "condition"), _body(node, "consequence"), _body(node, "alternative")
        ),
        # What a block declares ends with it, so the outer values stay possible.
        "statement_block": lambda node: ast.If(_ANYTHING, _statements(node), []),
        "switch_case switch_default catch_clause": _optional,
        "for_in_statement": _each,
        "for_statement": _counting,
        "while_statement do_statement": lambda node: ast.While(
            _field(node, "condition"), _body(node), []
        ),
    }
)
