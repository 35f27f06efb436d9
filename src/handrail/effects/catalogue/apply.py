"""From a reading of a command to what it does, by its entry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.entries import REST_ROLES
from handrail.effects.catalogue.parsed import Parsed, ParsedOption
from handrail.effects.catalogue.readers import READERS, VALUE_READERS, LazyReader, elsewhere
from handrail.effects.catalogue.readers.git import switches
from handrail.effects.catalogue.traits import DELETING_ROLES, WRITING_ROLES
from handrail.effects.catalogue.variables import STEERS_THE_GUARD
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import CLASSES

ROLES = roles.ROLES | VALUE_READERS
_REST: dict[str, Callable[[CommandContext, Sequence[str]], None]] = roles.REST | {
    "task": LazyReader("packages.task"),
    "remote": elsewhere.remote,
    "remote-line": elsewhere.remote_line,
}

_PATHS = WRITING_ROLES.union(
    DELETING_ROLES,
    {"read", "read-tree", "emptied", "jest-cache", "settings", "project-code"},
    {"credential", "env-file"},
)
"""In an option's value the shell leaves `~` alone, and many programs then expand it themselves."""


def apply(context: CommandContext) -> None:
    """Note all that one reading of a command does: by its options, operands and reader."""
    parsed = context.parsed
    for given in parsed.given:
        if "directory" in given.spec.does and given.values:
            roles.change_directory(context, given.values[-1])
    context.found.protected |= "protected" in context.traits
    if "opaque" in context.traits:
        context.opaque("does things that its command line does not show")
    if context.call.assignments or context.call.exported:
        _apply_variables(context)
    if "help" in context.traits:
        return
    _apply_fixed(context, parsed.entry.does)
    for option in parsed.given:
        _apply_option(context, option)
    for value in parsed.unlisted_values:
        roles.mention(context, value)
    _apply_operands(context)
    if parsed.entry.reader:
        READERS[parsed.entry.reader](context)
    switches.follow(context)
    if "interactive" in context.traits and not context.found.runs:
        roles.shell_script(context, "-")


def _apply_option(context: CommandContext, option: ParsedOption) -> None:
    does = option.spec.does
    _apply_fixed(context, does)
    if not option.values:
        return
    value = option.values[0 if "first" in does else -1]
    for role in does:
        if role in ROLES and role != "directory":
            for text in context.expansions(value) if role in _PATHS else [value]:
                ROLES[role](context, text)


def _apply_variables(context: CommandContext) -> None:
    call, options = context.call, context.parsed.entry.options
    variables = context.variables
    context.found.protected |= not STEERS_THE_GUARD.isdisjoint(variables)
    known = {name: options[f"${name}"].does for name in variables if f"${name}" in options}
    if not known:
        return
    # What a variable runs is judged without it, or `PAGER='git log'` would never end.
    bare = structs.replace(
        call,
        assignments=tuple(pair for pair in call.assignments if pair[0] not in known),
        exported={name: value for name, value in call.exported.items() if name not in known},
    )
    for name, does in known.items():
        if "opaque" in does:
            context.opaque("takes settings from a variable that may make it do anything")
        for role in does:
            if role in ROLES:
                ROLES[role](replace(context, call=bare, traits=set()), variables[name])


def _apply_fixed(context: CommandContext, words: Iterable[str]) -> None:
    """Apply each role whose text the entry supplies, as in `write:~/.gitconfig`."""
    for word in words:
        role, colon, text = word.partition(":")
        if colon and not _is_spared(context, role):
            home = context.collector.environment.home
            ROLES[role](
                context, home + text[1:] if text.startswith("~/") else text.replace("?", UNKNOWN)
            )


def _apply_operands(context: CommandContext) -> None:
    parsed = context.parsed
    shape, arguments = parsed.shape, parsed.arguments
    least = len(shape.first) + (shape.between is not None and shape.between not in REST_ROLES)
    if arguments[-1:] == [UNKNOWN] and shape.between and len(arguments) <= len(shape.first):
        arguments = arguments + [UNKNOWN] * (len(shape.first) + 1 - len(arguments))  # it may split
    elif parsed.entry.default and len(arguments) < least and not parsed.guessed:
        arguments = [*arguments, parsed.entry.default]
    for joined, text in _cast(parsed, arguments):
        for role in joined.split("+"):
            if role in CLASSES:
                (context.found.possible if text == UNKNOWN else context.found.classes).add(role)
            elif not _is_spared(context, role):
                ROLES[role](context, text)
    if shape.between in REST_ROLES and (rest := arguments[len(shape.first) :]):
        _REST[shape.between](context, rest)


def _cast(parsed: Parsed, arguments: list[str]) -> Iterator[tuple[str, str]]:
    first, between, last = parsed.shape
    yield from zip(first, arguments, strict=False)
    rest = arguments[len(first) :]
    split = max(len(rest) - len(last), 0)
    if between and between not in REST_ROLES:
        yield from ((between, text) for text in rest[:split])
    yield from zip(last, rest[split:], strict=False)


def _is_spared(context: CommandContext, role: str) -> bool:
    return "dry-run" in context.traits and (role in WRITING_ROLES or role in DELETING_ROLES)
