"""The shape of shell text. Nodes compare by identity."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
DECLARERS = frozenset({"declare", "typeset", "local", "export", "readonly"})


class Text(NamedTuple):
    """Literal text in a word."""

    text: str
    quoted: bool = False


class Parameter(Struct, eq=False):
    """`$name` or `${…}`."""

    name: str
    quoted: bool
    prefix: str = ""
    """`#` for the length, `!` for indirection."""
    subscript: Word | None = None
    operator: str = ""
    operands: tuple[Word, ...] = ()
    braced: bool = False


class Substitution(Struct, eq=False):
    """`$(…)`, or a command in backticks."""

    body: Node
    quoted: bool


class ProcessSubstitution(Struct, eq=False):
    """`<(…)` or `>(…)`."""

    body: Node
    direction: str


class Arithmetic(Struct, eq=False):
    """`$((…))` in a word, or `((…))` as a command."""

    expression: Word
    quoted: bool = True


Part = Text | Parameter | Substitution | ProcessSubstitution | Arithmetic
Word = tuple[Part, ...]


def word_of(parts: list[Part]) -> Word:
    """Make a word, joining neighbouring texts that are quoted alike."""
    if len(parts) < 2:
        return tuple(parts)
    word: list[Part] = []
    for quoted, run in groupby(parts, lambda part: part.quoted if isinstance(part, Text) else None):
        if quoted is None:
            word += run
        else:
            word.append(Text("".join(part.text for part in run if isinstance(part, Text)), quoted))
    return tuple(word)


def bare(word: Word | Assignment) -> str | None:
    """Return the word's text, if it has neither quotes nor expansions."""
    if isinstance(word, tuple) and len(word) == 1 and isinstance(word[0], Text):
        return None if word[0].quoted else word[0].text
    return None


class Assignment(Struct, eq=False):
    """`name=value`, with its variants for arrays and appending."""

    name: str
    value: Word
    append: bool = False
    subscript: Word | None = None
    elements: list[Word] | None = None
    """Of `name=(…)`."""


class Redirect(Struct, eq=False):
    """One redirect or here-document."""

    descriptor: str
    """As written: digits, `{name}` or nothing."""
    operator: str
    target: Word
    """For a here-document, its body."""


class Simple(Struct, eq=False):
    """A simple command."""

    assignments: list[Assignment]
    words: list[Word | Assignment]
    """An argument of `export` or its like may be an assignment, which is not split."""
    redirects: list[Redirect]


class Test(Struct, eq=False):
    """`[[ … ]]`."""

    words: list[Word]


class Sequence(Struct, eq=False):
    """Commands that run one after another."""

    items: list[Node]


class Script(Struct, eq=False):
    """Text that the shell reads and runs a line at a time. A compound command is one line."""

    lines: list[Node]


class AndOr(Struct, eq=False):
    """Pipelines joined by `&&` and `||`."""

    first: Node
    rest: list[tuple[str, Node]]


class Pipeline(Struct, eq=False):
    """Commands joined by `|`."""

    parts: list[Node]


class Prefixed(Struct, eq=False):
    """A pipeline after `!` or `time`, or a command after `coproc`."""

    keyword: str
    body: Node


class Subshell(Struct, eq=False):
    """`( … )`, or a command before `&`."""

    body: Node
    background: bool = False


class Redirected(Struct, eq=False):
    """A compound command with redirects."""

    body: Node
    redirects: list[Redirect]


class If(Struct, eq=False):
    """Each condition with its body, and the `else` part."""

    branches: list[tuple[Node, Node]]
    otherwise: Node


class While(Struct, eq=False):
    """A `while`, `until` or arithmetic `for` loop."""

    condition: Node
    body: Node


class For(Struct, eq=False):
    """A `for` or `select` loop over words."""

    name: str
    words: list[Word]
    body: Node


class Arm(Struct, eq=False):
    """The patterns and the body of one branch of `case`."""

    patterns: list[Word]
    body: Node
    falls_through: bool


class CaseCommand(Struct, eq=False):
    """`case … esac`."""

    subject: Word
    arms: list[Arm]


class Function(Struct, eq=False):
    """A function's definition."""

    name: str
    body: Node

    @staticmethod
    @lru_cache
    def unsure(name: str) -> Function:
        """Return the stand-in for a function that differs between branches."""
        return Function(name, Unreadable("which function is called is only known at run time"))


class Unreadable(Struct, eq=False):
    """Text that could not be parsed, and the reason."""

    reason: str


Node = (
    Simple
    | Test
    | Arithmetic
    | Sequence
    | Script
    | AndOr
    | Pipeline
    | Prefixed
    | Subshell
    | Redirected
    | If
    | While
    | For
    | CaseCommand
    | Function
    | Unreadable
)


def outline(part: Part) -> str:
    """Name an expansion for people, without any argument that it holds."""
    match part:
        case Parameter(name=name):
            return f"${name}"
        case Substitution(body=Sequence([Simple(words=[program, *_])])) if bare(program):
            return f"$({bare(program)} …)"
    return "$(…)"
