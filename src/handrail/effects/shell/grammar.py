"""From an outline to a tree, by way of tree-sitter-bash. What its tree leaves out is refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import tree_sitter
import tree_sitter_bash

from handrail.effects.shell import syntax
from handrail.effects.shell.limits import Doubt
from handrail.effects.shell.syntax import Node, Redirect, Word, bare

COMMAND = "c"

_BASH = tree_sitter.Language(tree_sitter_bash.language())
_FLATTENED = frozenset({"list", "pipeline", "do_group", "elif_clause", "else_clause", "case_item"})
_COMPOUND: dict[str, str | tuple[str, ...]] = {
    "subshell": "(",
    "compound_statement": "{",
    "if_statement": "if",
    "while_statement": ("while", "until"),
    "for_statement": "for",
    "case_statement": "case",
    "function_definition": "f ",
}


@dataclass(slots=True)
class Token:
    text: str
    """What tree-sitter is shown."""
    node: Node | None
    words: list[Word]
    """Of a loop's header, a `case`, its patterns or a function's name."""
    prefixes: list[str]
    redirects: list[Redirect]


def structure(tokens: list[Token]) -> Node:
    outline = " ".join(token.text for token in tokens) + "\n"
    root = tree_sitter.Parser(_BASH).parse(outline.encode()).root_node
    if root.has_error:
        raise Doubt
    builder = _Builder(tokens)
    body = _sequence(builder.items(root))
    if builder.accounted != len(tokens):
        raise Doubt
    return body


class _Builder:
    def __init__(self, tokens: list[Token]) -> None:
        starts = accumulate((len(token.text) + 1 for token in tokens), initial=0)
        self._tokens = dict(zip(starts, tokens, strict=False))
        self.accounted = 0

    def items(self, parent: tree_sitter.Node) -> list[Token]:
        """The tokens directly in a construct, in which each inner construct is one command."""
        items = []
        pending = parent.children[::-1]
        while pending:
            child = pending.pop()
            token = self._tokens.get(child.start_byte)
            if child.type in _FLATTENED:
                pending += child.children[::-1]
            elif token and token.text.startswith(_COMPOUND.get(child.type, ())):
                inner = self.items(child)
                node = _compound(inner)
                items.append(Token(COMMAND, node, [], token.prefixes, inner[-1].redirects))
            elif token and (child.type == "command") == (token.text == COMMAND):
                self.accounted += 1
                items.append(token)
        return items


def _compound(items: list[Token]) -> Node:
    first, *_ = items
    sections = list(_sections(items[:-1]))
    bodies = [_sequence(inside) for _, inside in sections]
    match first.text, [opener.text for opener, _ in sections[1:]]:
        case "f ( )", [] if len(items) == 2 and (name := bare(first.words[0])):
            body = _command(items[1])
            items[1].redirects = []  # they belong to each call, not to the definition
            return syntax.Function(name, body)
        case "(", []:
            return syntax.Subshell(bodies[0])
        case "{", []:
            return bodies[0]
        case "while", ["do"]:
            return syntax.While(*bodies)
        case "until", ["do"]:
            return syntax.While(syntax.Prefixed("!", bodies[0]), bodies[1])
        case "for v in w ;", ["do"] if not sections[0][1]:
            return syntax.For(bare(first.words[0]) or "", first.words[1:], bodies[1])
        case "if", ["then", *_]:
            otherwise = bodies.pop() if len(bodies) % 2 else syntax.Sequence([])
            return syntax.If(list(zip(bodies[::2], bodies[1::2], strict=True)), otherwise)
        case "case w in", rest if rest == ["w )", ";;"] * (len(rest) // 2):
            arms = [
                syntax.Arm(start.words, body, any(bare(word) != ";;" for word in end.words))
                for (start, _), body, (end, _) in zip(
                    sections[1::2], bodies[1::2], sections[2::2], strict=True
                )
            ]
            return syntax.Case(first.words[0], arms)
    raise Doubt


def _sections(items: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """Each keyword, with the commands and operators that follow it."""
    starts = [
        index
        for index, item in enumerate(items)
        if item.text not in (COMMAND, ";", "&", "&&", "||", "|")
    ]
    for start, end in zip(starts, [*starts[1:], len(items)], strict=False):
        yield items[start], items[start + 1 : end]


def _sequence(items: list[Token]) -> Node:
    """Commands and operators by turns. tree-sitter's own grouping of them is not relied on."""
    statements: list[Node] = []
    chain: list[tuple[str, Node]] = []
    stages: list[Token] = []
    joint = ""
    operators = [item.text for item in items[1::2]] + [";"] * (len(items) % 2)
    for command, operator in zip(items[::2], operators, strict=True):
        stages.append(command)
        if operator == "|":
            continue
        chain.append((joint, _pipeline(stages)))
        stages, joint = [], operator
        if operator in ("&&", "||"):
            continue
        if operator not in (";", "&"):
            raise Doubt
        node = syntax.AndOr(chain[0][1], chain[1:]) if chain[1:] else chain[0][1]
        statements.append(syntax.Subshell(node, background=True) if operator == "&" else node)
        chain = []
    if stages or chain:
        raise Doubt
    return syntax.Sequence(statements)


def _pipeline(stages: list[Token]) -> Node:
    parts = [_command(stage) for stage in stages]
    node = syntax.Pipeline(parts) if parts[1:] else parts[0]
    for keyword in reversed(stages[0].prefixes):
        if keyword != "coproc":
            node = syntax.Prefixed(keyword, node)
    return node


def _command(token: Token) -> Node:
    if token.node is None:
        raise Doubt
    node = syntax.Redirected(token.node, token.redirects) if token.redirects else token.node
    return syntax.Prefixed("coproc", node) if "coproc" in token.prefixes else node
