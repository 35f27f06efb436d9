"""Every way to read one call. Its effects are those of all the readings together."""

import posixpath
from dataclasses import replace
from itertools import islice

from msgspec import structs

from handrail.effects.call import Call
from handrail.effects.catalogue import roles
from handrail.effects.catalogue.apply import apply
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.describe import Program
from handrail.effects.catalogue.entries import REST_ROLES
from handrail.effects.catalogue.inherited import with_inherited_options
from handrail.effects.catalogue.library import BUILT_IN, Library
from handrail.effects.catalogue.parse import UNLISTED, other_readings, parse
from handrail.effects.catalogue.parsed import Parsed
from handrail.effects.catalogue.traits import classes_of, possible_classes_of, traits_of
from handrail.effects.files import within
from handrail.model.effects import UNKNOWN

MAX_READINGS = 16


def read_every_way(context: CommandContext, program: Program, library: Library) -> int:
    """Note what the call does in each reading. Return how many readings its ambiguity added."""
    _read(context)
    added = 0
    if context.parsed.entry is not UNLISTED:
        if not program.genuine and context.traits & {"plumbing", "transparent", "none"}:
            roles.mention_all(context, context.call.words[1:])  # `./ls` may be any program
        _read_without_additions(context, program, library)
        added = _read_ambiguous_words(context)
        _read_inherited_options(context)
    _read_implied(context, library)
    _read_as_subcommand(context, program, library)
    _note_project_paths(context)
    return added


def _read(context: CommandContext) -> None:
    parsed, found = context.parsed, context.found
    context.traits = traits_of(parsed)
    found.classes |= classes_of(parsed, context.traits)
    found.possible |= possible_classes_of(parsed, context.traits)
    if parsed.script:
        found.scripts.append(parsed.script)
    apply(context)


def _read_again(context: CommandContext, call: Call, parsed: Parsed) -> None:
    _read(replace(context, call=call, parsed=parsed, cwd=call.cwd))


def _read_without_additions(context: CommandContext, program: Program, library: Library) -> None:
    """Read by the built-in entry alone, so that a team's addition can take nothing away."""
    if library is BUILT_IN:
        return
    built_in, _ = BUILT_IN.find(program.name)
    if built_in and built_in.layers != context.parsed.entry.program.layers:
        _read_again(context, context.call, parse(context.call.words, built_in))


def _read_ambiguous_words(context: CommandContext) -> int:
    """Take the words after unknown options for their values, and return how many ways there are."""
    parsed, found = context.parsed, context.found
    if not _ambiguity_matters(parsed):
        return 0
    certain = set(found.classes)
    readings = other_readings(parsed, parsed.entry.program)
    tried = list(islice(readings, MAX_READINGS))
    for reading in tried:
        _read_again(context, context.call, reading)
    found.possible |= found.classes
    found.classes = certain
    if next(readings, None) and (parsed.entry.commands or parsed.shape.between in REST_ROLES):
        context.opaque("has too many options that the catalogue lacks to tell what it runs")
    return len(tried)


def _ambiguity_matters(parsed: Parsed) -> bool:
    """Tell whether taking an ambiguous word for a value could change another word's role."""
    if not parsed.ambiguous:
        return False
    shape, entry = parsed.shape, parsed.entry
    positional = shape.first or shape.last or shape.between in REST_ROLES
    return bool(positional or entry.reader or entry.commands or parsed.ambiguous[0] < parsed.start)


def _read_inherited_options(context: CommandContext) -> None:
    """Add what the command does with the options that variables give it."""
    words = with_inherited_options(context.parsed, context.variables)
    if words != context.parsed.words:
        context.found.synonyms.append(words)
        _read_again(context, context.call, parse(words, context.parsed.entry.program))


def _read_implied(context: CommandContext, library: Library) -> None:
    """Add the effects of the command lines that readers found, and of those that they lead to."""
    for words in islice(context.found.implied, MAX_READINGS):
        entry, _ = library.find(Program.of(words[0]).name)
        call = structs.replace(context.call, words=words, cwd=context.cwd)
        _read_again(context, call, parse(words, entry or UNLISTED))
    if len(context.found.implied) > MAX_READINGS:
        context.opaque("takes its options from too many files to check")


def _read_as_subcommand(context: CommandContext, program: Program, library: Library) -> None:
    """Judge `docker-compose` as `docker compose` too, so that rules for that one apply."""
    parent, _, verb = program.name.partition("-")
    if verb and (entry := library.entry(parent)) and verb in entry.commands:
        context.run([parent, verb, *context.call.words[1:]], on_behalf=True)


def _note_project_paths(context: CommandContext) -> None:
    """Note a script under the paths by which a rule would name it, as well as the written one."""
    parsed, found = context.parsed, context.found
    if parsed.script:
        before = parsed.words[: parsed.places[0]]
        for path in _other_paths(context, parsed.script[0]):
            found.synonyms.append((*before, path, *parsed.script[1:]))
            found.scripts.append((path, *parsed.script[1:]))
    if "/" in parsed.words[0]:
        found.other_paths += [
            (path, *parsed.words[1:]) for path in _other_paths(context, parsed.words[0])
        ]


def _other_paths(context: CommandContext, written: str) -> list[str]:
    """List a file's paths from the working directory and from the workspace, if they differ."""
    directory, name = posixpath.split(written)
    located = context.locate(directory or ".")
    if located is None or UNKNOWN in name:
        return []
    roots = (context.locate("."), context.collector.environment.workspace)
    paths = (
        "./" + posixpath.relpath(posixpath.join(located, name), root)
        for root in roots
        if root and within(located, root)
    )
    return [path for path in dict.fromkeys(paths) if path != f"./{written.removeprefix('./')}"]
