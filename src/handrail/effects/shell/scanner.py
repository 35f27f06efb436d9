"""From text to an outline: the keywords and operators, with each command reduced to one token.

tree-sitter-bash loses commands inside words, here-documents and redirects, and is slow on long
ones. It is therefore shown only the outline, and `grammar` checks that its tree accounts for it.
"""

import re

from handrail.effects.shell.commands import WORD_END, CommandReader
from handrail.effects.shell.grammar import COMMAND, Token, structure
from handrail.effects.shell.limits import MAX_DEPTH, TOO_DEEP, Doubt
from handrail.effects.shell.syntax import (
    NAME,
    Node,
    Parameter,
    Script,
    Sequence,
    Simple,
    Text,
    Unreadable,
    Word,
    bare,
)
from handrail.effects.shell.words import DOCUMENT
from handrail.model.effects import UNKNOWN

_CLOSERS = {"(": ")", "{": "}", "if": "fi", "case": "esac"} | dict.fromkeys(
    ("for", "select", "while", "until"), "done"
)
_DIVIDERS = ("then", "elif", "else", "do")
_ENDS_COMMAND = frozenset({COMMAND, *_CLOSERS.values()})
_KEYWORDS = {*_CLOSERS, *_CLOSERS.values(), *_DIVIDERS} - {"(", ")"}
_KEYWORDS |= {"[[", "!", "time", "coproc", "function"}

_KEYWORD = re.compile(rf"(?:[a-z{{}}\[!]|\\\n)++{WORD_END}")
_OPERATOR = re.compile(r"&&|\|[|&]?|;;&?|;&?|&(?!>)")
_IN = re.compile(f"in{WORD_END}")
_ESAC = re.compile(f"esac{WORD_END}")
_TIME_OPTIONS = re.compile(rf"(?:[ \t]+-p{WORD_END})?(?:[ \t]+--{WORD_END})?")
_COPROCESS_NAME = re.compile(
    rf"[ \t]+{NAME}[ \t]+(?=\(|(?:\{{|if|while|until|for|case|\[\[){WORD_END})"
)
_NO_PARAMETERS = re.compile(r"\([ \t]*\)")


def parse(text: str, depth: int = 0) -> Node:
    """Never raises. Of text that makes no sense, the commands that were made out are kept."""
    scanner = _Scanner(text, depth)
    try:
        last = scanner.commands()
        return Script([*scanner.lines, last] if scanner.tokens else scanner.lines)
    except Doubt as doubt:
        found = [token.node for token in scanner.outer + scanner.tokens if token.node]
        return Script([*scanner.lines, Sequence([Unreadable(doubt.reason), *found])])


def parse_expansions(text: str, depth: int) -> Word:
    """Text that the shell expands a second time, such as a prompt or a subscript."""
    return _Scanner(text, depth).word(DOCUMENT)


class _Scanner(CommandReader):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self.lines: list[Node] = []
        self.tokens: list[Token] = []
        self.outer: list[Token] = []
        """The tokens of the lists that enclose this one."""
        self._awaited: list[str] = []
        self._prefixes: list[str] = []

    def script(self, text: str) -> Node:
        with self.nested():
            return parse(text, self.depth)

    def enclosed(self) -> Node:
        saved = self.tokens, self._awaited, self._prefixes, self.pending, self.in_parentheses
        self.tokens, self._awaited, self._prefixes, self.pending = [], [], [], []
        self.in_parentheses = True
        try:
            with self.nested():
                body = self.commands()
            if self.pending or not self.skip(")"):
                raise Doubt
        except Doubt:
            self.outer[:0] = saved[0]
            raise
        self.tokens, self._awaited, self._prefixes, self.pending, self.in_parentheses = saved
        return body

    def commands(self) -> Node:
        self.blanks()
        while self.position < len(self.text):
            if self.in_parentheses and not self._awaited and self.at(")"):
                break
            self._next()
            self.blanks()
        if self._awaited or self._prefixes:
            raise Doubt
        return structure(self.tokens)

    def _next(self) -> None:
        if self.newline():
            self._end_line()
        elif operator := self.take(_OPERATOR):
            self._operator(operator[0])
        elif arithmetic := self.arithmetic():
            self._emit(COMMAND, node=arithmetic).redirects = self.redirects()
        elif self.skip("("):
            self._open("(")
        elif self.skip(")"):
            self._close(")")
        elif keyword := self._keyword():
            self._after_keyword(keyword)
        else:
            self._command(self.simple())

    def _keyword(self) -> str | None:
        match = _KEYWORD.match(self.text, self.position)
        if not match or (keyword := match[0].replace("\\\n", "")) not in _KEYWORDS:
            return None
        if keyword == "time" and self.tokens and self.tokens[-1].text == "|":
            return None  # within a pipeline it is the program
        self.position = match.end()
        return keyword

    def _after_keyword(self, keyword: str) -> None:
        if keyword in _CLOSERS:
            self._open(keyword)
        elif keyword in _ENDS_COMMAND:
            self._close(keyword)
        elif keyword in _DIVIDERS:
            self._end_command()
            self._emit(keyword)
        elif keyword == "[[":
            self._emit(COMMAND, node=self.test()).redirects = self.redirects()
        elif keyword == "function":
            name = self.required_word()
            self.blanks()
            self.take(_NO_PARAMETERS)
            self._emit("f ( )", words=[name])
        else:
            if keyword != "!":
                self.take(_TIME_OPTIONS if keyword == "time" else _COPROCESS_NAME)
            self._prefixes.append(keyword)
            if len(self._prefixes) > MAX_DEPTH:
                raise Doubt(TOO_DEEP)

    def _command(self, command: Simple) -> None:
        if not (command.words or command.assignments or command.redirects):
            raise Doubt
        match command:
            case Simple([], [tuple() as name], []) if self.take(_NO_PARAMETERS):
                self._emit("f ( )", words=[name])
            case _:
                self._emit(COMMAND, node=command)

    def _operator(self, operator: str) -> None:
        if operator not in (";;", ";&", ";;&"):
            self._emit(operator.replace("|&", "|"))
        elif self._awaited[-1:] == ["esac"]:
            self._end_command()
            self._emit(";;", words=[(Text(operator),)])
            self._patterns()
        else:
            raise Doubt

    def _open(self, keyword: str) -> None:
        self._awaited.append(_CLOSERS[keyword])
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Doubt(TOO_DEEP)
        if keyword == "case":
            self._emit("case w in", words=[self.required_word()])
            self.blank_lines()
            self.need(_IN)
            self._patterns()
        elif keyword in ("for", "select"):
            self._loop_header(keyword)
        else:
            self._emit(keyword)

    def _close(self, keyword: str) -> None:
        if not self._awaited or self._awaited.pop() != keyword:
            raise Doubt
        self.depth -= 1
        self._end_command()
        if keyword == "esac" and self.tokens[-1].text not in (";;", "case w in"):
            self._emit(";;")
        self._emit(keyword).redirects = self.redirects()

    def _loop_header(self, keyword: str) -> None:
        self.blanks()
        if arithmetic := self.arithmetic():
            self._emit("while")
            self._emit(COMMAND, node=arithmetic)
            return
        words = [self.required_word()]
        if not re.fullmatch(NAME, bare(words[0]) or ""):
            raise Doubt
        self.blank_lines()
        if self.take(_IN):
            self.blanks()
            while word := self.word():
                words.append(word)
                self.blanks()
        else:
            words.append((Parameter("@", quoted=True),))
        if keyword == "select":  # any choice, any number of times
            words.append((Text(UNKNOWN),))
        self.skip(";")
        self._emit("for v in w ;", words=words)

    def _patterns(self) -> None:
        self.blank_lines()
        if self.take(_ESAC):
            self._close("esac")
            return
        self.skip("(")
        patterns = []
        while True:
            patterns.append(self.required_word())
            self.blanks()
            if not self.skip("|"):
                break
        if not self.skip(")"):
            raise Doubt
        self._emit("w )", words=patterns)

    def _end_line(self) -> None:
        self._end_command()
        within = self._awaited or self.in_parentheses
        if not within and self.tokens and self.tokens[-1].text in (";", "&"):
            self.lines.append(structure(self.tokens))
            self.tokens = []

    def _end_command(self) -> None:
        if self._prefixes:
            raise Doubt
        if self.tokens and self.tokens[-1].text in _ENDS_COMMAND:
            self._emit(";")

    def _emit(self, text: str, node: Node | None = None, words: list[Word] | None = None) -> Token:
        self.tokens.append(Token(text, node, words or [], self._prefixes, []))
        self._prefixes = []
        return self.tokens[-1]
