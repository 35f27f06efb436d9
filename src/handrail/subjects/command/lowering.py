"""A command pattern as the regular expressions that the Rego matches with."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from handrail.model.effects import Json
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern, NormalForm, is_bare_program
from handrail.patterns.glob import ONE_WORD, WILD

# In the text that Rego matches, a NUL comes before each word. An operand then has `=`, or `?` if
# it may be skipped, as one that could be an option's value may.
_IN_WORD = r"[^\x00]*"
_ANY_WORDS = r"(\x00[^\x00]*)*"
_SKIP_AMBIGUOUS = r"(\x00\?[^\x00]*)*"

_KEPT_WORDS = 4096
"""A statement's alternatives combine the same few words."""
_PIECE = re.compile(f"{ONE_WORD}|.", re.DOTALL)
_NOT_LITERAL = re.compile(f"[{ONE_WORD}~]")
_TILDE = re.compile(r"^(-[^=]*=|\w+=|)~(?=/|$)")
"""A `~` that stands for home: it starts a word, or the value of an option or a variable."""
_HOME = "(?:~)"
"""The Rego adds the home folder to this group. No user's text can spell it, as `(` is escaped."""


def lower_command(pattern: CommandPattern) -> Json:
    """Return the literal reading, with an ask's or a deny's normal forms or an allow's extras."""
    data: Json = {
        "regex": "|".join(f"^{_literal_regex(words)}$" for words in pattern.literals),
        "program": _program_start(pattern),
    }
    if pattern.generous:
        data["normal_forms"] = [_lower_form(form) for form in pattern.normal_forms]
    else:
        if pattern.dressing:
            data["dressing"] = "|".join(f"^{glob.regex(item, '.*')}$" for item in pattern.dressing)
        if unknown_options := pattern.instances[0].unknown_options:
            data["unknown_options"] = unknown_options
    if not pattern.names_program:
        data["any_name"] = True
    return data


def lower_option(option: str) -> Json:
    """Return the regex for `name` or `name=value`, and the one for every beginning of that."""
    return {
        "regex": f"(?s)^{_word_regex(option, '.*')}(=|$)",
        "start": f"(?s)^{_start_regex(option, '.*')}(=|$)",
    }


def _program_start(pattern: CommandPattern) -> str:
    """Return literal text with which the program of every match starts. It may be empty."""
    programs = [words[0] for words in pattern.literals]
    programs += [form.program for form in pattern.normal_forms]
    start = _NOT_LITERAL.split(min(programs, key=len))[0]
    return start if all(program.startswith(start) for program in programs) else ""


def _lower_form(form: NormalForm) -> Json:
    """Pair each regex with a `start` one, which matches every beginning of a match."""
    data: Json = {
        "regex": _operands_regex(form, r"\x00[=?]", _word_regex),
        "start": _operands_regex(form, r"(\x00|$)([=?]|$)", _start_regex),
        "options": list(map(lower_option, form.options)),
    }
    if WILD in form.words:
        data["gapped"] = True
    return data


def _operands_regex(form: NormalForm, mark: str, spell: Callable[[str, str], str]) -> str:
    parts = [_ANY_WORDS if word == WILD else mark + spell(word, _IN_WORD) for word in form.words]
    return "^" + _SKIP_AMBIGUOUS.join(parts) + r"(\x00|$)"


def _literal_regex(literal: tuple[str, ...]) -> str:
    wildcards = [r"[^/\x00]*" if is_bare_program(literal[0]) else _IN_WORD]
    wildcards += [_IN_WORD] * (len(literal) - 1)
    return "".join(
        _ANY_WORDS if word == WILD else r"\x00" + _word_regex(word, wildcard)
        for word, wildcard in zip(literal, wildcards, strict=True)
    )


@lru_cache(_KEPT_WORDS)
def _word_regex(word: str, wildcard: str) -> str:
    if tilde := _TILDE.match(word):
        return _HOME.join(glob.regex(part, wildcard) for part in (tilde[1], word[tilde.end() :]))
    return glob.regex(word, wildcard)


@lru_cache(_KEPT_WORDS)
def _start_regex(word: str, wildcard: str) -> str:
    """Let each character give way to the end of the text, and so the home that `~` stands for."""
    pieces = _PIECE.findall(word)
    parts = [glob.regex(piece, wildcard) if WILD in piece else _or_end(piece) for piece in pieces]
    if tilde := _TILDE.match(word):
        parts[tilde.end() - 1] = rf"({_HOME}|/[^\x00]*$|$)"
    return "".join(parts)


@cache
def _or_end(char: str) -> str:
    return f"({glob.regex(char, '')}|$)"
