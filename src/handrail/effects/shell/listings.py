"""The programs that print names of files, and the filters that pass some of them on."""

import re
from collections.abc import Sequence

from handrail.effects.catalogue.readers import find, grep, names
from handrail.effects.files import Kind
from handrail.effects.listing import Listing
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.state import State
from handrail.effects.shell.values import is_known, render

_KEEPS_LINES = re.compile(r"sort( -[dfhnruV]+)*|uniq|tac|(head|tail)( (-n ?[-+]?|-)[0-9]+)?")


def listing(name: str, command: Invocation) -> Listing | None:
    """Return the file names that a command prints, if that is all that it prints."""
    words = [render(word) for word in command.words]
    if not is_known("".join(words)):
        return None
    if name == "find":
        return find.listing(command.call(), command.walk.collector)
    if name in names.PROGRAMS and (
        searched := names.listing(command.call(), command.walk.collector)
    ):
        return searched
    if installed := _usual_place([name, *words[1:]], command.state):
        return Listing(lambda: [installed, ""])  # a failure prints nothing
    if name == "ls":
        return Listing(lambda: _ls(command._replace(words=words)), "\n")
    piped = command.walk.labels.in_input(command.state.stdin or "")
    if not piped or piped.separator != "\n":
        return None
    if _KEEPS_LINES.fullmatch(" ".join((name, *command.words[1:]))):
        return piped
    return grep.filtered(words, piped)


def _usual_place(words: list[str], state: State) -> str | None:
    """Return where a program usually is, if the command prints where it is."""
    match words:
        case ["which", program] if re.fullmatch(r"\w[\w.+-]*", program):
            return None if state.changed("PATH") else f"/usr/bin/{program}"
    return None


def _ls(command: Invocation) -> Sequence[str] | None:
    collector, cwd = command.walk.collector, command.state.cwd
    options, operands = command.options()
    kinds = {collector.kind(operand, cwd) for operand in operands or ["."]}
    if not set(options) <= set("1AadrStv") or None in kinds:
        return None
    if "d" in options or Kind.DIRECTORY not in kinds:
        return operands or ["."]
    directory = collector.absolute("".join(operands) or ".", cwd)
    if operands[1:] or not directory:  # several have headings
        return None
    found = [*collector.files.entries(directory), *([".", ".."] if "a" in options else [])]
    return [name for name in found if name[0] != "." or options.keys() & set("Aa")] or None
