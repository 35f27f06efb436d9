"""A call as command rules see it."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from handrail.effects.call import Call
from handrail.effects.catalogue.library import Library
from handrail.effects.catalogue.normalise.views import option_names
from handrail.effects.catalogue.parse import UNLISTED, parse
from handrail.effects.catalogue.parsed import Parsed
from handrail.effects.catalogue.spellings import spellings
from handrail.effects.catalogue.traits import classes_of, traits_of
from handrail.effects.catalogue.variables import is_harmless
from handrail.effects.catalogue.wrapped import views
from handrail.model.effects import UNKNOWN, Command, Option

SYSTEM_DIRECTORIES = frozenset(
    {"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"}
)
_OFF = frozenset({"false", "f", "0", "no", "off", "none"})
_UNNAMED = f"./{UNKNOWN}"


class Program(NamedTuple):
    """A command's first word."""

    word: str
    """The word as written, with a path folded."""
    name: str
    genuine: bool
    """Whether the program is named bare or by a system path."""

    @staticmethod
    def of(word: str, *, tilde_is_home: bool = False) -> "Program":
        """Read a word that names a program, bare or by its path."""
        if "/" not in word:
            return Program(word, word, genuine=True)
        directory, _, name = word.rpartition("/")
        if UNKNOWN in word and (word[0] == UNKNOWN or ".." in word):
            return Program(word, name, genuine=False)
        folded = posixpath.normpath(word)
        anchors = ("/", "../", "~/") if tilde_is_home else ("/", "../")
        folded = folded if folded.startswith(anchors) else f"./{folded}"
        system = posixpath.normpath(directory) in SYSTEM_DIRECTORIES and ".." not in directory
        return Program(folded, name, genuine=system)

    @staticmethod
    def of_script(word: str) -> "Program":
        """Read an interpreter's operand: `bash a.sh` runs `./a.sh`."""
        return Program.of(word if "/" in word else f"./{word}", tilde_is_home=True)


class Behaviour(NamedTuple):
    """The fields of a `Command` that come from what it does, not from how it is spelled."""

    classes: tuple[str, ...]
    possible_classes: tuple[str, ...]
    cwd: str | None
    plumbing: bool
    protected: bool
    runner: int | None = None


def commands(
    call: Call, program: Program, parsed: Parsed, behaviour: Behaviour, library: Library
) -> tuple[Command, ...]:
    """Describe a call, with one command for each view of its words."""
    variables = {**call.exported, **dict(call.assignments)}
    dressing = [name for name, value in variables.items() if not is_harmless(name, value)]
    dressing += _dressing_options(parsed)
    as_options = [Option((name,), value) for name, value in variables.items()]
    parsed.is_pattern = call.is_pattern
    _, names = library.find(program.name)
    programs = (*names, program.word) if "/" in program.word else tuple(names)
    if parsed.script and UNKNOWN not in program.name:
        # Only the generous reading looks at these, so an allow of the script gains nothing.
        script = Program.of_script(parsed.script[0])
        programs += tuple(name for name in (script.name, script.word) if name.strip(_UNNAMED))
    written = (program.word, program.name) if program.genuine else (program.word,)
    return tuple(
        Command(
            spellings=spellings(call, written, view, parsed),
            programs=programs,
            operands=tuple(view.operands),
            options=(*view.options, *as_options),
            dressing=tuple(dressing),
            classes=behaviour.classes,
            possible_classes=behaviour.possible_classes,
            name=_loggable(program.name, parsed),
            cwd=behaviour.cwd,
            plumbing=behaviour.plumbing,
            protected=behaviour.protected,
            runner=behaviour.runner,
            unknown_options=_unknown_options(parsed),
            switched_off=_switched_off(view.options, parsed),
        )
        for view in views(parsed, library)
    )


def _unknown_options(parsed: Parsed) -> tuple[str, ...]:
    """List each unknown option once. A pattern's wildcard spells none."""
    names = () if parsed.only_asks_for_help else dict.fromkeys(parsed.unknown_options)
    return tuple(str(name) for name in names if not (parsed.is_pattern and UNKNOWN in name))


def _switched_off(options: Sequence[Option], parsed: Parsed) -> tuple[str, ...]:
    """List the options whose last word is `--no-NAME`, or `NAME=false` where that is a switch."""
    off: dict[str, bool] = {}
    for names, value, _ in options:
        spec = parsed.entry.options.get(names[0])
        is_switch = spec is None or not spec.values
        off.update(dict.fromkeys(names, is_switch and (value or "").lower() in _OFF))
        for negation in (name for name in names if name.startswith("--no-")):
            undone = "--" + negation.removeprefix("--no-")
            off.update({name: True for name in option_names(parsed, undone) if name in off})
    return tuple(name for name, is_off in off.items() if is_off)


def _dressing_options(parsed: Parsed) -> list[str]:
    """List the dressing options. Repeats are numbered, so that one `-c` admits no second."""
    names = [given.spec.names[0] for given in parsed.given if "dressing" in given.spec.does]
    numbered = []
    for name in dict.fromkeys(names):
        numbered += [name, *(f"{name} #{number}" for number in range(2, names.count(name) + 1))]
    return numbered


def _loggable(name: str, parsed: Parsed) -> str:
    subcommand = parsed.entry.title.partition(" ")[2]
    return f"{name} {subcommand}".strip() if UNKNOWN not in name else ""


def describe(library: Library, call: Call) -> tuple[Command, ...]:
    """Describe a command by its words alone."""
    words = call.words or ("",)
    program = Program.of(words[0], tilde_is_home=True)  # only a pattern still has one
    entry, _ = library.find(program.name)
    parsed = parse(words, entry or UNLISTED)
    does = traits_of(parsed)
    behaviour = Behaviour(
        classes=tuple(sorted(classes_of(parsed, does))),
        possible_classes=(),
        cwd=call.cwd,
        plumbing=program.genuine and "plumbing" in does,
        protected="protected" in does,
    )
    return commands(call, program, parsed, behaviour, library)
