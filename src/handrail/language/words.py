"""The inside of a word: quotes, wildcards, `<word>` and `{a,b}`."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from handrail.language.diagnostics import error
from handrail.language.syntax import Span
from handrail.patterns.glob import ONE_WORD, WILD

MAX_ALTERNATIVES = 1024
MAX_PATTERN_LENGTH = 4096
MAX_BRACE_DEPTH = 16

_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_PIECE = re.compile(r""""[^"]*"|'[^']*'|[{},]|[^"'{},]+""")
_STRUCTURE = re.compile(r"""["'{}]""")
_SPACES = re.compile(r"\s+")
_GAP = "\0"
"""Parts the words of one alternative. No policy may hold this character."""
PLACEHOLDER = re.compile(r"""<[^\s<>{},|*"']+>""")
_RANGE = re.compile(r"\w+\.\.\w+")


class _Choice(Struct, frozen=True):
    options: tuple["_Parts", ...]


_Parts = tuple[str | _Choice, ...]


def unquote(word: Span) -> str:
    """Return a word's text without its quotes."""
    return _QUOTED.sub(lambda quoted: quoted[0][1:-1], word.text)


def argument_key(word: Span) -> str:
    """Read the key of a tool's argument, which is `a.b` for a nested one."""
    key = unquote(word)
    if not all(key.split(".")) or re.search(r"[][*{},=]", bare(word)):
        help = "name one argument, as in `path`, or `repo.owner` for a nested one"
        raise error(word, "bad-key", f"`{word.text}` is not an argument's key", help)
    return key


def bare(word: Span) -> str:
    """Return the word with its quoted parts blanked out, column for column."""
    text = word.text
    has_quotes = '"' in text or "'" in text
    return _QUOTED.sub(lambda quoted: " " * len(quoted[0]), text) if has_quotes else text


def count_alternatives(words: Sequence[Span]) -> int:
    """Count a rule's alternatives without spelling them out, and refuse too many."""
    count = math.prod(_count(_parse(word)) for word in _join_braces(words))
    if count > MAX_ALTERNATIVES:
        raise error(
            words[0].through(words[-1]),
            "limit",
            f"this rule has over {MAX_ALTERNATIVES:,} alternatives, which is the limit",
            "use a wildcard, or split it into several rules",
        )
    return count


def alternatives(words: Sequence[Span], *, placeholders: bool = False) -> Iterator[tuple[str, ...]]:
    """Yield the words as globs, once for each choice. An empty alternative is no word."""
    choices = (_choices(word, placeholders=placeholders) for word in _join_braces(words))
    for choice in dict.fromkeys(itertools.product(*choices)):
        globs = tuple(itertools.chain.from_iterable(choice))
        if sum(map(len, globs)) > MAX_PATTERN_LENGTH:
            message = f"this pattern is over the limit of {MAX_PATTERN_LENGTH:,} characters"
            raise error(words[0].through(words[-1]), "limit", message, "use a wildcard")
        yield globs


def _join_braces(words: Sequence[Span]) -> Iterator[Span]:
    """Yield the words, as one wherever braces reach over several: `{db push,migrate reset}`."""
    first, depth = 0, 0
    for at, word in enumerate(words):
        if first == at and not _STRUCTURE.search(word.text):  # as most words are
            yield word
            first = at + 1
            continue
        unquoted = bare(word)
        depth += unquoted.count("{") - unquoted.count("}")
        if depth <= 0:
            yield words[first].through(word)
            first, depth = at + 1, 0
    yield from words[first:]


def _choices(word: Span, *, placeholders: bool) -> list[tuple[str, ...]]:
    if not _STRUCTURE.search(word.text):
        return [(_as_glob(word.text, placeholders=placeholders),)]
    texts = _expand(_parse(word, placeholders=placeholders))
    if "{" not in bare(word):
        return [tuple(texts)]
    return [tuple(filter(None, text.split(_GAP))) for text in texts]


def _as_glob(unquoted: str, *, placeholders: bool) -> str:
    marked = PLACEHOLDER.sub(ONE_WORD, unquoted) if placeholders else unquoted
    return _SPACES.sub(_GAP, marked).replace("*", WILD)


def _parse(word: Span, *, placeholders: bool = False) -> _Parts:
    # One frame for each open brace; a frame is its alternatives so far.
    frames: list[list[list[str | _Choice]]] = [[[]]]
    for piece in _PIECE.findall(word.text):
        if piece == "{":
            frames.append([[]])
        elif piece == "}" and len(frames) > 1:
            closed = _close(word, frames.pop())
            frames[-1][-1] += closed
        elif piece == "," and len(frames) > 1:
            frames[-1].append([])
        elif piece == "}":
            break
        elif piece[0] in "\"'":
            frames[-1][-1].append(piece[1:-1])
        else:
            frames[-1][-1].append(_as_glob(piece, placeholders=placeholders))
        if len(frames) - 1 > MAX_BRACE_DEPTH:  # the first frame is the word itself
            message = f"braces are nested past the limit of {MAX_BRACE_DEPTH}"
            raise error(word, "limit", message, "split it into several rules")
    else:
        if len(frames) == 1:
            return tuple(frames[0][0])
    help = "write alternatives as in `{a,b}`; put a literal brace in quotes"
    raise error(word, "unbalanced-brace", "the braces in this word do not pair up", help)


def _close(word: Span, options: list[list[str | _Choice]]) -> list[str | _Choice]:
    """Close a pair of braces. With no comma they are ordinary text, as in `stash@{0}`."""
    if len(options) > 1:
        return [_Choice(tuple(map(tuple, options)))]
    if any(isinstance(part, str) and _RANGE.fullmatch(part) for part in options[0]):
        help = "list the alternatives, as in `{1,2,3}`"
        raise error(word, "brace-range", "braces do not count through a range", help)
    if any(isinstance(part, str) and _GAP in part for part in options[0]):
        help = "put commas between the alternatives, as in `{a,b}`, and a literal brace in quotes"
        raise error(word, "unbalanced-brace", "these braces hold several words and no comma", help)
    return ["{", *options[0], "}"]


def _count(parts: _Parts) -> int:
    return math.prod(sum(map(_count, part.options)) for part in parts if isinstance(part, _Choice))


def _expand(parts: _Parts) -> list[str]:
    choices = [[part] if isinstance(part, str) else _expand_choice(part) for part in parts]
    return ["".join(choice) for choice in itertools.product(*choices)]


def _expand_choice(choice: _Choice) -> list[str]:
    return [text.strip(_GAP) for option in choice.options for text in _expand(option)]
