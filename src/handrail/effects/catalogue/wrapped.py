"""The command after `sudo` or `uv run`, as a rule for the whole line sees it."""

import re
from dataclasses import replace
from itertools import takewhile

from handrail.effects.catalogue.library import Library
from handrail.effects.catalogue.normalise import NORMALISERS
from handrail.effects.catalogue.normalise.views import View, plain
from handrail.effects.catalogue.parse import UNLISTED, parse
from handrail.effects.catalogue.parsed import OwnWords, Parsed
from handrail.model.effects import UNKNOWN, Operand, Option

MAX_LAYERS = 3

COMMAND_ROLES = frozenset({"command", "launch", "package-command"})
_ASSIGNMENT = re.compile(rf"([\w{UNKNOWN}]+)=(.*)", re.DOTALL)
_PACKAGE_VERSION = re.compile(r"(?<=.)(@|==).*")


def views(parsed: Parsed, library: Library, layers: int = MAX_LAYERS) -> list[View]:
    """Return each command that rules see in these words."""
    normalise = NORMALISERS.get(parsed.entry.normaliser or "", plain)
    return [view for line in _look_inside(parsed, library, layers) for view in normalise(line)]


def _look_inside(parsed: Parsed, library: Library, layers: int) -> list[Parsed]:
    """Read the wrapped words by their own entry, so that `sudo /bin/rm -R` is `sudo rm -r`."""
    wraps = parsed.shape.between in COMMAND_ROLES or parsed.entry.reader == "xargs"
    if not (wraps and layers and parsed.rest):
        return [_set_apart(parsed, parsed.own, layers) if parsed.own else parsed]
    at, operand_count, option_count = parsed.rest
    own = OwnWords(operand_count, option_count)
    operands = parsed.operands[:operand_count]
    variables = _variables(parsed.words[at:]) if "assignments" in parsed.entry.does else []
    at += len(variables)
    written = "".join(parsed.words[at : at + 1])
    given = name = written if written[:1] == "@" else written.rpartition("/")[2]
    if UNKNOWN in name or not name:
        rest = parsed.operands[operand_count + len(variables) :]
        if parsed.is_pattern and written != UNKNOWN and len(rest) > 1:
            rest.insert(1, Operand(UNKNOWN))  # whichever spelling it matches, others follow
        unnamed = replace(parsed, operands=operands + rest, options=parsed.options + variables)
        return [_set_apart(unnamed, own, layers)]
    if parsed.shape.between == "package-command":
        name = _PACKAGE_VERSION.sub("", name)
    entry, _ = library.find(name)
    aliases = entry.names if entry else (name,)
    if parsed.is_pattern:  # any path and any alias will do, but only this version
        written = name = aliases[0] if given in aliases else given
    others = dict.fromkeys(other for other in (written, name) if other != aliases[0])
    program = [*(Operand(other, "") for other in others), Operand(aliases[0])]

    inner = parse(parsed.words[at:], entry or UNLISTED)
    inner.is_pattern = parsed.is_pattern
    options = [*parsed.options[:option_count], *variables]
    joined = (
        replace(
            parsed,
            operands=operands + _past_transparent(inner, program, view),
            options=[*options, *view.options],
        )
        for view in views(inner, library, layers - 1)
    )
    return [_set_apart(line, own, layers) for line in joined]


def _set_apart(parsed: Parsed, own: OwnWords, layers: int) -> Parsed:
    """Rename the other program's options that could be taken for this program's.

    The `-i` of `sudo sed -i` becomes `-i (passed on)`, in a rule as in a command.
    """
    passed_over = layers < MAX_LAYERS and "transparent" in parsed.entry.does
    if passed_over or parsed.shape.between == "task":  # yarn takes its options after a script too
        return parsed
    # Where its own words end is a guess after an unknown option, so then both names hold.
    guessed = bool(parsed.ambiguous or parsed.open)

    def renamed(name: str) -> str:
        return f"{name} (passed on)" if name in parsed.entry.options else name

    options = parsed.options[: own.options]
    for option in parsed.options[own.options :]:
        options.append(option._replace(names=tuple(map(renamed, option.names))))
        if guessed and option != options[-1]:
            options.append(option._replace(guessed=True))
    operands = parsed.operands[: own.operands]
    for text, after in parsed.operands[own.operands :]:
        operands.append(Operand(text, after and renamed(after)))
        if guessed and after and after != renamed(after):
            options.append(Option((after,), text, guessed=True))
    return replace(parsed, options=options, operands=operands)


def _past_transparent(inner: Parsed, program: list[Operand], view: View) -> list[Operand]:
    """Let a rule pass over a transparent wrapper: `sudo nice apt` is `sudo apt` too."""
    words = [*program, *view.operands]
    if inner.rest and "transparent" in inner.entry.does and inner.shape.between == "command":
        own = len(program) + inner.rest.operands
        words[:own] = [Operand(text, after or "") for text, after in words[:own]]
    return words


def _variables(words: tuple[str, ...]) -> list[Option]:
    assignments = takewhile(bool, map(_ASSIGNMENT.fullmatch, words))
    return [Option((assignment[1],), assignment[2]) for assignment in assignments if assignment]
