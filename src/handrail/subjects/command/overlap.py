"""How two command patterns relate, each in its own reading.

The catalogue stands between a command and a generous pattern, so these err on the safe side:
containment only when it is certain, and overlap whenever it cannot be ruled out.
"""

import itertools
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from handrail.effects.catalogue import Catalogue
from handrail.effects.catalogue.describe import SYSTEM_DIRECTORIES
from handrail.model.effects import Command, Operand, Option
from handrail.patterns.commands import MAX_AMBIGUOUS_OPERANDS, CommandPattern, NormalForm
from handrail.patterns.glob import WILD
from handrail.patterns.unify import Parts, unify, unify_globs
from handrail.subjects.command.calls import pattern_call


@lru_cache(maxsize=1 << 14)
def unify_words(ours: Parts, theirs: Parts) -> tuple[Parts, ...]:
    """Return word patterns that together match the commands that both of these spell."""
    return tuple(unify(ours, theirs, WILD, unify_globs))


def covers(wide: CommandPattern, narrow: CommandPattern) -> bool:
    """Tell whether one matches all that the other matches, not just all that it spells out."""
    if wide is narrow:
        return True
    return wide.contains(narrow) and all(
        any(form.matches(least) for form in wide.normal_forms) for least in _least_commands(narrow)
    )


def may_overlap(ours: CommandPattern, theirs: CommandPattern, catalogue: Catalogue) -> bool:
    """Tell whether some command could match both patterns."""
    if are_strangers(ours, theirs):
        return False
    if any(unify_words(a, b) for a in ours.all_spellings for b in theirs.all_spellings):
        return True
    if ours.generous and theirs.generous:
        # Any operand may be an unknown option's value, so only the program tells them apart.
        pairs = ((ours, theirs), (theirs, ours))
        return any(_may_name(form, other) for one, other in pairs for form in one.normal_forms)
    generous, literal = (ours, theirs) if ours.generous else (theirs, ours)
    return any(_may_match(form, literal, catalogue) for form in generous.normal_forms)


def is_contrived(ours: CommandPattern, theirs: CommandPattern) -> bool:
    """Tell whether two generous patterns meet only in a command like `git --x push status`."""
    pairs = list(itertools.product(ours.normal_forms, theirs.normal_forms))
    return bool(pairs) and not any(_agree(*pair) for pair in pairs)


def _agree(ours: NormalForm, theirs: NormalForm) -> bool:
    mine, other = _option_values(ours), _option_values(theirs)
    return bool(unify_words((*ours.operands, WILD), (*theirs.operands, WILD))) and all(
        unify_globs(mine[name], other[name]) for name in mine.keys() & other.keys()
    )


def _option_values(form: NormalForm) -> dict[str, str]:
    return dict(option.split("=", 1) for option in form.options if "=" in option)


def option_words(option: str) -> Parts:
    """Spell an option of a normal form as a person would type it."""
    name, equals, value = option.partition("=")
    return (name, value) if equals and len(name) == 2 and name[0] == "-" else (option,)


def _least_commands(pattern: CommandPattern) -> Iterator[Command]:
    """Yield the least command of each normal form, with no names but those of its own instance."""
    for instance in (*pattern.instances, *pattern.variants) if pattern.generous else ():
        alone = replace(pattern, instances=(instance,), variants=())
        yield from (_as_command(form, instance) for form in alone.normal_forms)


def _as_command(form: NormalForm, instance: Command) -> Command:
    """Return the least that a command can have, and match the form."""
    # An ask for `~/db/make` is about any `make`, which need not have that path.
    called = instance.spellings[0][0]
    names = (name for name in instance.programs if name != called or "/" not in name)
    aliases = {option.names[0]: option.names for option in instance.options}
    parts = (option.partition("=") for option in form.options)
    options = [
        Option(aliases.get(name, (name,)), value if eq else None) for name, eq, value in parts
    ]
    operands = tuple(map(Operand, form.operands))
    return Command((), (form.program, *names), operands, tuple(options))


def are_strangers(ours: CommandPattern, theirs: CommandPattern) -> bool:
    """Tell whether two patterns are for different programs."""
    mine, other = ours.instances[0].programs, theirs.instances[0].programs
    return WILD not in "".join(mine + other) and set(mine).isdisjoint(other)


@lru_cache(maxsize=1 << 14)
def _describe(catalogue: Catalogue, words: Parts) -> tuple[Command, ...]:
    call = pattern_call(words)
    return catalogue.describe(call) if call.words else ()


def _may_name(form: NormalForm, pattern: CommandPattern) -> bool:
    names = list(pattern.instances[0].programs)
    if "/" in form.program:
        names += [f"{folder}/{names[0]}" for folder in SYSTEM_DIRECTORIES]
    return any(unify_globs(form.program, name) for name in names)


def _may_match(form: NormalForm, literal: CommandPattern, catalogue: Catalogue) -> bool:
    """Tell whether a command that the literal pattern matches may fit the form."""
    leads, wanted = _leads(catalogue, literal.words), (*form.operands, WILD)
    fits = not leads or any(
        unify_words(operands, wanted)
        and (
            WILD in literal.words
            or all(_may_have(option, lead, catalogue) for option in form.options)
        )
        for lead, operands in leads
    )
    return fits and _may_name(form, literal)


@lru_cache(maxsize=1 << 14)
def _leads(catalogue: Catalogue, words: Parts) -> list[tuple[Command, Parts]]:
    """Describe the words before any lone wildcard, with each way to read their operands."""
    certain = tuple(itertools.takewhile(WILD.__ne__, words))
    leads, open_ended = _describe(catalogue, certain), certain != words
    return [
        (lead, operands) for lead in leads for operands in _operands(lead, open_ended=open_ended)
    ]


def _operands(command: Command, *, open_ended: bool) -> Iterator[Parts]:
    """Keep and skip each ambiguous operand. A word that may be an option ends what is known."""
    known = list(
        itertools.takewhile(lambda operand: not operand.text.startswith(WILD), command.operands)
    )
    if sum(bool(operand.after) for operand in known) > MAX_AMBIGUOUS_OPERANDS:
        known = []
    tail = (WILD,) if open_ended or len(known) < len(command.operands) else ()
    choices = [[(text,), ()] if after else [(text,)] for text, after in known]
    for choice in itertools.product(*choices):
        yield (*itertools.chain.from_iterable(choice), *tail)


def _may_have(option: str, command: Command, catalogue: Catalogue) -> bool:
    spellings = (option, f"{option}={WILD}")
    if any(unify_globs(spelling, text) for spelling in spellings for text in command.option_texts):
        return True
    # Harmless dressing is no part of the words that an allow is matched against.
    program = command.programs[0]
    if not option.startswith("-"):
        assignment = option if "=" in option else f"{option}={WILD}"
        return not any(dressed.dressing for dressed in _describe(catalogue, (assignment, program)))
    # Many rules share a subcommand, and asking about that alone rules out nearly every option.
    spelled = (tuple(command.name.split()), command.spellings[0])
    return all(_passes_over(catalogue, words, option) for words in spelled)


@lru_cache(maxsize=1 << 14)
def _passes_over(catalogue: Catalogue, words: Parts, option: str) -> bool:
    """Tell whether the words with the option among them may still be spelled as the words."""
    calls = (
        (*words[:at], *option_words(option), *value, *words[at:])
        for at in range(1, len(words) + 1)
        for value in ((), ("x",))
    )
    return any(words in found.spellings for call in calls for found in _describe(catalogue, call))
