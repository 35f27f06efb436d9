"""`awk` programs, read just far enough to find redirections, pipes and `system`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.model.effects import UNKNOWN

_TOKEN = re.compile(
    r'(?P<skip>[ \t\r]+|\\\n|#.*)|"(?:\\[\s\S]|[^"\\\n])*+"|\w+|>>|\|\||&&|[<>]=|\+\+|--|[\s\S]'
)
_REGEX = re.compile(r"/(?:\\.|\[\^?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]\n])*+\]|[^/\\\n\[])*+/")
_BEFORE_A_VALUE = frozenset({"print", "printf", "return", "case", "in", "else", "do"})
_CONDITIONS = frozenset({"if", "while", "for"})
_ENDS = frozenset({";", "\n", "}", ""})
_CONTINUES = frozenset({",", "&&", "||", "?", ":", "\n"})
_UNSEEN = frozenset({"|", "@", "ARGV", "SYMTAB", '"', "system", UNKNOWN})
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def awk(context: CommandContext) -> None:
    """Note the input files, and the files, commands and variables that the program uses."""
    parsed = context.parsed
    files = list(parsed.arguments)
    programs = parsed.values("--source")
    programs += [roles.script_text(context, name) for name in parsed.values("--file", "--exec")]
    if not parsed.has("--source", "--file", "--exec") and files:
        programs = [files.pop(0)]
    if any("inplace" in name or UNKNOWN in name for name in parsed.values("--include")):
        context.traits.add("in-place")
    roles.note_variables(context, "\n".join(programs))
    program = "" if parsed.surely("--sandbox") else "\n".join(programs)
    if UNKNOWN in program or not _scan(context, [*_tokens(program), "", ""]):
        context.opaque("has a program that may run a command or write a file")
    for name in files:
        if not _ASSIGNMENT.match(name):
            roles.source(context, name)


def _tokens(program: str) -> Iterator[str]:
    at, previous, value_ended = 0, "", False
    conditions: list[bool] = []
    while at < len(program):
        if program[at] == "/" and not value_ended:
            regex = _REGEX.match(program, at)
            yield "0" if regex else UNKNOWN
            at, previous, value_ended = regex.end() if regex else len(program), "0", True
            continue
        match = _TOKEN.match(program, at)
        assert match  # the last alternative takes any character
        at, token = match.end(), match[0]
        if match["skip"] or (token == "\n" and previous in _CONTINUES):
            continue
        value_ended = token[-1] in '"]_' or token[-1].isalnum() or token in ("++", "--")
        value_ended &= token not in _BEFORE_A_VALUE
        if token == "(":
            conditions.append(previous in _CONDITIONS)
        elif token == ")":
            value_ended = not (conditions and conditions.pop())
        previous = token
        yield token
        if token == '"':
            return


def _scan(context: CommandContext, tokens: list[str]) -> bool:
    """Note the literal files and commands. Return False if there may be others."""
    understood, depth = True, 0
    printing = reading = None  # the depth at which the current `print` or `getline` stands
    for at, token in enumerate(tokens[:-2]):
        target = _literal(tokens[at + 1], tokens[at + 2])
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token in _ENDS:
            printing = reading = None
        elif token in ("print", "printf"):
            printing = depth
        elif token == "getline":
            reading = depth
        elif token in (">", ">>") and depth == printing:
            understood &= target is not None and not target.startswith("/inet")
            context.write(target or "")
        elif token == "<" and depth == reading:
            context.read(UNKNOWN if target is None else target)
        elif token == "system" and (text := _literal(*[*tokens[at + 2 : at + 4], ""][:2])):
            context.shell(text)
        elif token == "|" and depth == printing and target:
            replace(context, call=structs.replace(context.call, stdin=None)).shell(target)
        elif token == "|" and (source := _piped_in(tokens, at)):
            context.shell(source)
        elif token in _UNSEEN:
            understood = False
        if reading is not None and depth < reading:
            reading = None
    return understood


def _piped_in(tokens: list[str], bar: int) -> str | None:
    """Return the command of `"date" | getline`, if the string is all that precedes the bar."""
    starts = bar >= 2 and tokens[bar - 2] in ("{", "(", ";", "\n")
    return _literal(tokens[bar - 1], "") if starts and tokens[bar + 1] == "getline" else None


def _literal(token: str, following: str) -> str | None:
    """Return the text of a string that is a whole expression."""
    whole = following in _ENDS or following == ")"
    return token[1:-1] if whole and token[:1] == '"' and token[1:] and "\\" not in token else None
