"""From the words of a `command` rule to its pattern."""

import itertools
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from handrail.effects.call import Call
from handrail.effects.catalogue import Catalogue
from handrail.model.effects import Command
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import ONE_WORD, WILD, PatternError
from handrail.subjects.command.calls import pattern_call
from handrail.subjects.syntax import BACKSLASH, HOME_VARIABLE, PatternTrap

TRAPS = (
    PatternTrap(
        re.compile("^[–—−]"),
        "long-dash",
        "`{}` is a typographic dash, which starts no option",
        "write `-` or `--`",
        instead=("--", "-"),
    ),
    PatternTrap(
        re.compile(r"(?<!\|)\|(?!\|)"),
        "shell-syntax",
        "a pattern is one simple command, and `{}` joins two",
        "each side is judged alone, so write a rule for each; `opaque deny` stops `curl … | sh`",
    ),
    BACKSLASH,
    PatternTrap(
        re.compile(r"&&|\|\||;|&$"),
        "shell-syntax",
        "a pattern is one simple command, and `{}` joins two",
        "each side is judged alone, so write a rule for each; if it is text, put it in quotes",
    ),
    PatternTrap(
        re.compile(r"[<>]+|\$\(|`"),
        "shell-syntax",
        "`{}` belongs to the shell, and is gone before a pattern is matched",
        "judge a redirect with a `write path` or `read path` rule; if it is text, quote it",
    ),
    HOME_VARIABLE,
    PatternTrap(
        re.compile(r"\$\{?[A-Za-z_]\w*\}?"),
        "variable",
        "`{}` is replaced by its value before a pattern is matched",
        "write `*` for any text; if it is text, put it in quotes",
        instead=("*",),
    ),
)

_PATH = re.compile(r"[~./].*|[^=:]+/", re.DOTALL)
_ANCHORED = re.compile(r"[~/]|\.\.?(/|$)")


def command_pattern(
    globs: Sequence[str], catalogue: Catalogue, *, generous: bool
) -> CommandPattern:
    """Read globs as a command pattern, which is generous in an ask or a deny."""
    words = tuple(map(glob.collapse, globs))
    if any(ONE_WORD in word and word != ONE_WORD for word in words):
        raise PatternError(
            "shell-syntax", "`<…>` stands for a whole word", "write `*` for a part of a word"
        )
    call = pattern_call(words)
    if not call.words:
        raise PatternError(
            "missing-pattern", "this sets a variable and runs nothing", "add a program, or `*`"
        )
    if re.match(r"[^/]*\s", call.words[0]):
        raise PatternError(
            "quoted-command",
            f"no program is called `{call.words[0].replace(WILD, '*')}`",
            "quotes make one word; leave them off the command as a whole",
            written=glob.show(call.words[0]),
            meant=[call.words[0].replace(WILD, "*")],
        )
    instances = catalogue.describe(call)
    if generous:
        variants = tuple(_variants(call, instances, catalogue))
        return CommandPattern(words, instances, generous, variants)
    if any(instance.spellings[0].count(WILD) > words.count(WILD) for instance in instances):
        raise PatternError(
            "any-destination",
            "a refspec is judged by its destination, so this would allow every push",
            "name the destination, as in `feature/*`, or write a lone `*`",
        )
    return CommandPattern(words, instances, generous)


def _variants(call: Call, instances: Sequence[Command], catalogue: Catalogue) -> Iterator[Command]:
    """Yield the other ways to type a generous pattern's words."""
    if call.words[1:2] == (WILD,) and call.words[2:]:  # it hides a subcommand, and its aliases
        known = instances[0].operands[1:]
        for command in catalogue.describe(replace(call, words=call.words[:1] + call.words[2:])):
            if " " in command.name or command.operands != known:
                yield command
    yield from catalogue.synonyms(call)
    for words in _other_paths(call.words):
        yield from catalogue.describe(replace(call, words=words))


def _other_paths(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Return the words with and without `./` before, and `/` after, each plain path."""
    program, *arguments = words
    if not any(map(_is_plain_path, arguments)):
        return []
    spellings = (
        (program, *(_spell_path(word, dot, slash) for word in arguments))
        for dot, slash in itertools.product(("", "./"), ("", "/"))
    )
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != words]


def _spell_path(word: str, dot: str, slash: str) -> str:
    if not _is_plain_path(word):
        return word
    stem = _stem(word)
    start = "" if _ANCHORED.match(stem) else dot
    end = "" if stem.endswith(WILD) else slash
    return start + stem + end


def _is_plain_path(word: str) -> bool:
    """Tell whether a word is a path, and would match no more without its `./` and its `/`."""
    if not _PATH.fullmatch(word) or word.endswith(f"{WILD}/"):
        return False
    stem = _stem(word)
    return bool(stem) and not stem.startswith(("-", WILD))


def _stem(word: str) -> str:
    return word.removesuffix("/").removeprefix("./")
