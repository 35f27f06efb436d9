"""Claude Code's `Bash(…)` rules, which match text, as command rules, which match words."""

import itertools
import math
import re
import string
from collections.abc import Iterator

from handrail.effects.catalogue import Catalogue
from handrail.effects.environment import Environment
from handrail.effects.requests import effects_of
from handrail.model.effects import Opaque
from handrail.model.request import Request
from handrail.model.vocabulary import Decision, Subject
from handrail.onboarding.drafts import Draft
from handrail.onboarding.importers.entries import Converted, Unportable
from handrail.patterns.glob import WILD, collapse

_SPAN = "\0"
"""A wildcard that may run on into other words. `WILD` stays in its own."""
_GAP = "\1"
"""Between words."""
_INSIDE_A_WORD = re.compile(f"(?<=[^{_GAP}]){_SPAN}(?=[^{_GAP}])")
_MAX_CHOICES = 3
"""How many of a rule's wildcards may each double the number of its patterns."""

_PIECE = re.compile(
    r"""(?P<single>'[^']*'?) | (?P<double>"(?:\\.|[^"\\])*(?:"|\\?$))
    | (?P<expansion>\$\([^)]*\)?|`[^`]*`?|\$\{[^}]*\}?|\$[\w*@?$!#])
    | (?P<operator>(?:(?<!\S)\d)?[<>][<>&|]*|[|&;()\n]+) | (?P<space>[ \t]+) | \\?.""",
    re.VERBOSE | re.DOTALL,
)
_HOME = re.compile(r"\$HOME\b|\$\{HOME\}")
_HOME_AND_MORE = (f"~{_GAP}{_SPAN}", f"~/{_SPAN}")
_EXPANDS = re.compile(r"(?<!\\)(\$[\w({*@?$!#]|`)")
_BRACES = re.compile(r"\{[^{}\s]*(,|\.\.)[^{}\s]*\}")
_QUIET_REDIRECTS = re.compile(r"(\s+(\d?>&\d|[\d&]?>\s*/dev/null))+(?=( \*)?$)")
_PARAMETER = re.compile(
    r"(command|description|timeout|run_in_background|dangerouslyDisableSandbox)\s*[:=](?!\*$)"
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_EVERYDAY = {
    *("awk", "cat", "cd", "cut", "echo", "find", "grep", "head", "jq", "less", "ls", "printf"),
    *("rg", "sed", "sort", "tail", "tee", "tr", "uniq", "wc", "xargs"),
}
_STAR_ON_A_NAME = re.compile(r"(?<=\w)\*|\*(?=\w)")
_COLON_WORD = re.compile(r"\*.*\s:\*$")
"""`:*` as a word of its own after another wildcard, as in `git push * :*`."""
_SYNTAX = re.compile(r"if|then|elif|else|fi|for|while|until|do|done|case|esac|[{}!]|#.*")


def convert_bash(text: str, decision: Decision) -> Converted:
    """Turn the text between the brackets of `Bash(…)` into rules."""
    if _PARAMETER.match(text):
        raise Unportable("Handrail judges the command alone, and takes no names of parameters")
    if _COLON_WORD.search(text):
        if decision is Decision.ALLOW:
            raise Unportable("in Claude Code, a closing `:*` makes the wildcard before it text")
        note = "Claude Code never matches this; it now holds for a word that starts with `:`"
        return Converted(_convert(text, decision).drafts, note)
    if decision is not Decision.ALLOW:
        text = re.sub(r"=:\*$", "=*", text)  # `dd if=:*` is meant for any value
    converted = _convert(re.sub(r":\*$", " *", text), decision)
    if decision is not Decision.ALLOW and not converted.note and re.search(r"\s:\*$", text):
        return Converted(converted.drafts, "this now holds for any further words, and for none")
    return converted


def _convert(text: str, decision: Decision) -> Converted:
    text = _HOME.sub("~", text)
    text = re.sub(f"[{_SPAN}{_GAP}]", "*", text).replace("\\(", "(").replace("\\)", ")")
    return _allow(text) if decision is Decision.ALLOW else _restrict(text, decision)


def _allow(text: str) -> Converted:
    text = _QUIET_REDIRECTS.sub("", text)
    (_, words), *others = _commands(text, quoted_star=WILD)
    if others:
        raise Unportable("a rule is about one simple command; allow each part by itself")
    if _expands(text):
        raise Unportable("it has a part that is only known at run time")
    if not words or _SYNTAX.fullmatch(words[0]):
        raise Unportable("it is a piece of shell syntax, not a command")
    # Were a variable's value to run on, any program could follow it.
    values = list(itertools.takewhile(_ASSIGNMENT.match, words))
    words = [value.replace(_SPAN, WILD) for value in values] + words[len(values) :]
    patterns = _patterns(_GAP.join(words))
    return Converted([Draft(Subject.COMMAND, pattern, Decision.ALLOW) for pattern in patterns])


def _restrict(text: str, decision: Decision) -> Converted:
    """Convert an ask or a deny, widening it where it cannot be said exactly."""
    commands = _commands(_BRACES.sub("*", text), quoted_star=_SPAN)
    opaque = Draft(Subject.OPAQUE, (), decision)
    if len(commands) > 1 and _needs_opaque(text):
        return Converted([opaque], "this now holds for all that cannot be known before it runs")
    note = ""
    if re.search(r" \* \*( |$)", text):
        note = "a lone `*` also matches no word, so this now holds for fewer words too"
    if len(commands) > 1:
        operator, target = commands[-1]
        if {"<", ">"} & set(operator) and len(target) == 1 and _is_file(target[0]):
            return _redirect(
                Subject.WRITE if ">" in operator else Subject.READ, target[0], decision
            )
        note = "a rule is about one simple command, so this now holds for one of them alone"
        commands = [(op, words) for op, words in commands if _is_command(op, words)]
        commands.sort(key=lambda command: _rarity(command[1]))
    words = commands[-1][1] if commands else []
    if not words or _SYNTAX.fullmatch(words[0]):
        raise Unportable("it is about shell syntax, not a command")
    phrasings = _phrasings(_GAP.join(words))
    patterns = [pattern for phrasing in phrasings for pattern in _patterns(phrasing, widen=True)]
    drafts = [Draft(Subject.COMMAND, pattern, decision) for pattern in dict.fromkeys(patterns)]
    if _expands(text):
        drafts.append(opaque)
        note = "a variable's value is not known, so this now holds for all that could hide it"
    return Converted(drafts, note)


def _redirect(subject: Subject, target: str, decision: Decision) -> Converted:
    if target.startswith(("/dev/tcp/", "/dev/udp/")):
        raise Unportable("Handrail takes this for a connection; write a `network` rule")
    path = collapse(target.replace(_SPAN, WILD))
    if not path.startswith(("/", "~/")):
        path = f"./{WILD * 2}/{path}"
    note = f"this now holds for every {subject} of that path"
    return Converted([Draft(subject, (path,), decision)], note)


def _rarity(words: list[str]) -> float:
    """Rank a command of a line by how seldom it is run.

    Stopping any one command stops the line, so `env | grep *` need not stop every `grep`.
    """
    if words[0].strip(_SPAN) in _EVERYDAY:
        return sum(word != _SPAN for word in words)
    return math.inf


def _commands(text: str, *, quoted_star: str) -> list[tuple[str, list[str]]]:
    """Split text into the runs of words between operators, each with the operator before it."""
    commands: list[tuple[str, list[str]]] = [("", [])]
    in_word = False
    for piece in _PIECE.finditer(text):
        words = commands[-1][1]
        if piece["operator"]:
            commands.append((piece[0], []))
        elif not piece["space"]:
            words.append((words.pop() if in_word else "") + _unquoted(piece, quoted_star))
        in_word = not (piece["operator"] or piece["space"])
    return commands


def _unquoted(piece: re.Match[str], quoted_star: str) -> str:
    text = piece[0]
    if not (piece["single"] or piece["double"]):
        return text[1] if len(text) == 2 and text[0] == "\\" else text.replace("*", _SPAN)
    if len(text) > 1 and text[-1] == text[0]:
        text = text[1:-1]
    else:  # Claude Code saves prefixes such as `git commit -m ' *`
        text, quoted_star = re.sub(r" \*$", "*", text[1:]), _SPAN
    text = re.sub(r"\\?\*", lambda star: "*" if len(star[0]) == 2 else quoted_star, text)
    return re.sub(r'\\(["\\$`])', r"\1", text) if piece["double"] else text


def _patterns(text: str, *, widen: bool = False) -> Iterator[tuple[str, ...]]:
    """Yield the words of each pattern that a text stands for.

    What a wildcard matches may hold spaces: `a*b` is one word, or else `a* * *b`.
    """
    text = re.sub(f"{_SPAN}+", _SPAN, text)
    parts = _INSIDE_A_WORD.split(text, maxsplit=_MAX_CHOICES + 1)
    if len(parts) > _MAX_CHOICES + 1:
        rest = parts.pop()
        parts[-1] += _SPAN if widen else WILD + _INSIDE_A_WORD.sub(WILD, rest)
    for joints in itertools.product([WILD, _GAP.join(WILD * 3)], repeat=len(parts) - 1):
        joined = "".join(itertools.chain(*zip(parts, [*joints, ""], strict=True)))
        words = joined.replace(_SPAN, _GAP.join(WILD * 2)).split(_GAP)
        yield tuple(w for at, w in enumerate(words) if words[at : at + 2] != [WILD, WILD])


def _phrasings(text: str) -> Iterator[str]:
    """Give the other words that the same text may come to."""
    yield text
    # In a pattern, `~` is home only alone or before a slash.
    yield from (text.replace(f"{_GAP}~{_SPAN}", _GAP + home) for home in _HOME_AND_MORE)
    # Between two wildcards, several words may be a part of one quoted argument.
    parts = text.split(_SPAN)
    for at, part in enumerate(parts[1:-1][:_MAX_CHOICES], start=1):
        if _GAP in part.strip(_GAP):
            yield _SPAN.join([*parts[:at], part.replace(_GAP, " "), *parts[at + 1 :]])


def _expands(text: str) -> bool:
    pieces = _PIECE.finditer(text)
    return any(p["expansion"] or (p["double"] and _EXPANDS.search(p[0])) for p in pieces)


def _needs_opaque(text: str) -> bool:
    """Tell a pipe into `bash *`, which `bash build.sh` is not, from a command that says enough."""
    shortest = _STAR_ON_A_NAME.sub("", text)
    bare = shortest.removesuffix(" *")
    return _is_opaque(bare) and (bare == shortest or not _is_opaque(shortest))


def _is_opaque(text: str) -> bool:
    effects = effects_of(Request(command=text.replace("*", "x")), Environment(), Catalogue())
    return any(isinstance(effect, Opaque) for effect in effects)


def _is_file(word: str) -> bool:
    return bool(word.strip(_SPAN + string.digits)) and word != "/dev/null"


def _is_command(operator: str, words: list[str]) -> bool:
    return bool(words and words[0].strip(_SPAN)) and not {"<", ">"} & set(operator)
