"""Brace expansion."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from handrail.effects.shell.limits import (
    MAX_BYTES,
    MAX_DEPTH,
    MAX_WORDS,
    TOO_DEEP,
    TOO_LARGE,
    TOO_MANY_WORDS,
    Unsupported,
)
from handrail.effects.shell.syntax import Parameter, Part, Text, Word

_OPEN, _COMMA, _CLOSE = Text("{"), Text(","), Text("}")
_NUMBERS = re.compile(r"([-+]?[0-9]{1,18})\.\.([-+]?[0-9]{1,18})(?:\.\.([-+]?[0-9]{1,18}))?")
_LETTERS = re.compile(r"([A-Za-z])\.\.([A-Za-z])(?:\.\.([-+]?[0-9]{1,18}))?")
_NAME_TAIL = re.compile(r"[A-Za-z0-9_]+")
_BUILDS_SYNTAX = "braces put together shell syntax"


def has_braces(word: Word) -> bool:
    """Return whether the word has an unquoted opening brace."""
    return any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in word)


def expand_braces(word: Word) -> list[Word]:
    """Return the words that lists and ranges in braces stand for."""
    atoms: list[Part] = []
    for part in word:
        if isinstance(part, Text) and not part.quoted:
            atoms += (Text(text) for text in re.split("([{,}])", part.text) if text)
        else:
            atoms.append(part)
    groups = _groups(atoms)
    if not groups:
        return [word]
    size = sum(len(atom.text) if isinstance(atom, Text) else 1 for atom in atoms)
    return [_rejoined(choice) for choice in _expand(atoms, groups, range(len(atoms)), size, 0)]


def _groups(atoms: Sequence[Part]) -> dict[int, list[int]]:
    """Map each brace that opens a list or a range to its commas and its closing brace."""
    groups = {}
    opened: list[list[int]] = []
    literal, has_comma = False, _COMMA in atoms
    for position, atom in enumerate(atoms):
        if atom == _OPEN:
            opened.append([position])
        elif opened and atom == _COMMA:
            opened[-1].append(position)
        elif opened and atom == _CLOSE:
            start, *commas = opened.pop()
            if commas or (position == start + 2 and _range(atoms[start + 1])):
                groups[start] = [*commas, position]
            else:
                literal = True
        elif atom == _CLOSE and literal and has_comma:
            raise Unsupported(
                _BUILDS_SYNTAX
            )  # bash reads `{a},b}` as a list, and other shells do not
    return groups


def _expand(
    atoms: Sequence[Part], groups: dict[int, list[int]], span: range, size: int, depth: int
) -> list[list[Part]]:
    if depth > MAX_DEPTH:
        raise Unsupported(TOO_DEEP)
    words: list[list[Part]] = [[]]
    position = span.start
    while position < span.stop:
        ends = groups.get(position)
        choices: list[list[Part]] = []
        if not ends:
            choices = [[atoms[position]]]
        elif len(ends) == 1:
            choices = [[Text(text)] for text in _range(atoms[position + 1])]
        for start, end in pairwise([position, *ends] if ends and ends[1:] else ()):
            choices += _expand(atoms, groups, range(start + 1, end), size, depth + 1)
            _check(len(choices), 0)
        _check(len(words) * len(choices), size if len(words) > 1 else 0)
        if len(choices) == 1:
            for word in words:
                word += choices[0]
        else:
            words = [word + choice for word in words for choice in choices]
        position = (ends[-1] if ends else position) + 1
    return words


def _check(count: int, size: int) -> None:
    if count > MAX_WORDS:
        raise Unsupported(TOO_MANY_WORDS)
    if count * size > 4 * MAX_BYTES:
        raise Unsupported(TOO_LARGE)


def _range(atom: Part) -> list[str]:
    text = atom.text if isinstance(atom, Text) and not atom.quoted else ""
    if not (match := _NUMBERS.fullmatch(text) or _LETTERS.fullmatch(text)):
        return []
    letters = match.re is _LETTERS
    first, last = map(ord if letters else int, match.groups()[:2])
    direction = 1 if first <= last else -1
    steps = range(first, last + direction, direction * (abs(int(match[3] or 1)) or 1))
    _check(len(steps), 0)
    if letters and match[1].islower() != match[2].islower():
        raise Unsupported(_BUILDS_SYNTAX)  # a backtick lies between `Z` and `a`
    if letters:
        return [chr(step) for step in steps]
    padded = any(re.match("-?0[0-9]", end) for end in match.groups()[:2])
    return [f"{step:0{max(len(match[1]), len(match[2])) if padded else 1}}" for step in steps]


def _rejoined(atoms: list[Part]) -> Word:
    """Join atoms into a word. Braces are expanded first, so `$a{b,c}` is `$ab $ac`."""
    word: list[Part] = []
    for atom in atoms:
        last = word[-1] if word else None
        after_text = isinstance(last, Text) and not last.quoted
        if after_text and isinstance(last, Text) and last.text.endswith("$"):
            raise Unsupported(_BUILDS_SYNTAX)
        if not isinstance(atom, Text) or atom.quoted:
            word.append(atom)
        elif after_text and isinstance(last, Text):
            word[-1] = Text(last.text + atom.text)
        elif (
            isinstance(last, Parameter)
            and not (last.braced or last.quoted)
            and last.name.isidentifier()
            and (tail := _NAME_TAIL.match(atom.text))
        ):
            word[-1] = replace(last, name=last.name + tail[0])
            word += [Text(atom.text[tail.end() :])] if atom.text[tail.end() :] else []
        else:
            word.append(atom)
    return tuple(word)
