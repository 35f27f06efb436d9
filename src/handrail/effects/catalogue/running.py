"""Recording one command of a line, and all the commands that it runs."""

from dataclasses import replace
from itertools import islice

from msgspec import structs

from handrail.effects.call import Call, Shell, no_shell
from handrail.effects.catalogue.abridge import abridged
from handrail.effects.catalogue.context import CommandContext, Observations
from handrail.effects.catalogue.describe import Behaviour, Program, commands, describe
from handrail.effects.catalogue.library import Library
from handrail.effects.catalogue.parse import UNLISTED, parse
from handrail.effects.catalogue.readers.elsewhere import wrapped_client
from handrail.effects.catalogue.readers.interpreters import run_by_first_line
from handrail.effects.catalogue.readings import read_every_way
from handrail.effects.catalogue.tentative import (
    MAX_COMMANDS,
    Trial,
    as_tentative,
    trailing_commands,
)
from handrail.effects.catalogue.variables import loads_code
from handrail.effects.collector import EffectCollector
from handrail.effects.files import resolve
from handrail.effects.presuming import PresumingCollector
from handrail.effects.secrets import revealing
from handrail.model.effects import UNKNOWN, Command

MAX_DEPTH = 64
MAX_WRAPPED_WORDS = 200_000
"""Over all the readings of all that one command runs, however they nest."""
_WORDS_PER_COMMAND = 10


class Run:
    """One command of a line, with all the commands that it runs, under one budget."""

    def __init__(
        self, library: Library, collector: EffectCollector, shell: Shell, *, is_trial: bool = False
    ) -> None:
        self._library, self._collector, self._shell = library, collector, shell
        self._is_trial = is_trial
        self._words = 0

    def _launch(self, call: Call, runner: int | None) -> None:
        if self._spend(len(call.words) + _WORDS_PER_COMMAND):
            self.record(call, runner, wrapped=True)

    def _spend(self, words: int) -> bool:
        """Count words against the budget, and tell whether it holds. Past it, the run is opaque."""
        self._words += words
        if isinstance(self._collector, PresumingCollector) and not self._collector.affords(words):
            return False
        if self._words > MAX_WRAPPED_WORDS:
            self._collector.opaque("it runs too many commands to check")
        return self._words <= MAX_WRAPPED_WORDS

    def record(self, call: Call, runner: int | None, *, wrapped: bool) -> None:
        """Add a call and its effects. `wrapped` says that another program starts it."""
        if call.depth > MAX_DEPTH:
            self._collector.opaque(f"commands are nested over {MAX_DEPTH} deep")
            return
        program = Program.of(call.words[0])
        entry, _ = self._library.find(program.name)
        parsed, found = parse(call.words, entry or UNLISTED), Observations()
        context = CommandContext(
            call, parsed, self._collector, found, self._launch, self._shell, call.cwd, set(), runner
        )
        self._words += len(call.words) * read_every_way(context, program, self._library)
        run_by_first_line(context)
        if entry is None:
            wrapped_client(context)
        if UNKNOWN in program.word:
            context.later(self._collector.unknown_program)
        behaviour = _behaviour(context, program, wrapped=wrapped)
        described = self._commands(call, context, program, behaviour)
        revealed = call.revealed | found.revealed
        causes = [
            self._collector.add(revealing(command, revealed), _branches(command, found))
            for command in described
        ]
        if self._collector.facts:
            self._collector.facts.join(causes)
        for step in found.steps:
            step(causes[0])
        for words in (*found.scripts, *found.other_paths):
            self._add_script(words, described[0], causes[0])
        for words in found.scripts if entry else [call.words]:
            self._add_tentative(context, words, causes[0])

    def _commands(
        self, call: Call, context: CommandContext, program: Program, behaviour: Behaviour
    ) -> list[Command]:
        """Describe the call as it is written, and then each of its synonyms."""
        parsed, entry = context.parsed, context.parsed.entry.program
        unknown_options = parsed.unknown_options + context.found.unknown_options
        if (words := abridged(call.words)) is not call.words:
            parsed = parse(words, entry)
        parsed = replace(parsed, unknown_options=unknown_options)
        described = list(commands(call, program, parsed, behaviour, self._library))
        for words in context.found.synonyms:
            synonym = parse(abridged(words), entry)
            # It keeps the written spellings, so an allow of those covers it.
            described += [
                structs.replace(command, spellings=command.spellings + described[0].spellings)
                for command in commands(call, program, synonym, behaviour, self._library)
            ]
        return described

    def _add_tentative(self, context: CommandContext, words: tuple[str, ...], cause: int) -> None:
        """Add the commands that a script, or a program that the catalogue lacks, may run."""
        trailing = trailing_commands(context, words, self._library)
        for possible in islice(trailing, MAX_COMMANDS):
            if context.call.depth and not self._spend(len(possible) + _WORDS_PER_COMMAND):
                return
            call = structs.replace(context.call, words=possible)
            trial = self._try(call)
            for command in describe(self._library, call):
                protected = command.protected or trial.changes_guardrails
                self._collector.add(
                    structs.replace(as_tentative(command), protected=protected), trial.branches
                )
        if next(trailing, None):
            self._collector.opaque("its arguments name too many programs to check", cause)

    def _try(self, call: Call) -> Trial:
        """Follow a tentative command apart from the action, to see what it would change."""
        if self._is_trial or not self._library.find(Program.of(call.words[0]).name)[0]:
            return Trial()
        scratch = EffectCollector(self._collector.environment)
        run = Run(self._library, scratch, no_shell, is_trial=True)
        run._words = self._words
        run.record(call, None, wrapped=True)
        self._spend(run._words - self._words)
        return Trial.of(scratch, call.cwd and resolve(scratch.files, call.cwd))

    def _add_script(self, words: tuple[str, ...], interpreter: Command, runner: int) -> None:
        """Add `./a.sh prod` for `bash a.sh prod`, so that rules for the script see its words.

        As plumbing, it needs no allow of its own.
        """
        path = Program.of_script(words[0]).word
        for script in describe(self._library, Call((path, *words[1:]), interpreter.cwd)):
            if words[1:] or path not in interpreter.programs:
                self._collector.add(
                    structs.replace(
                        script, name="", plumbing=True, runner=runner, unknown_options=()
                    )
                )


def _branches(command: Command, found: Observations) -> list[str | None]:
    """List the branches of one form of a command. A push's form may name just one of them."""
    named = [operand.text for operand in command.operands[-1:] if operand.text in found.branches]
    return [*named] if named and None not in found.branches else list(dict.fromkeys(found.branches))


def _behaviour(context: CommandContext, program: Program, *, wrapped: bool) -> Behaviour:
    found = context.found
    if found.names_host:  # the host then carries the class
        found.classes.discard("network_egress")
    exact = program.genuine and program.name in context.parsed.entry.program.names
    return Behaviour(
        classes=tuple(sorted(found.classes)),
        possible_classes=tuple(sorted(found.possible - found.classes)),
        cwd=context.locate("."),
        plumbing=exact and _is_plumbing(context, wrapped=wrapped),
        protected=found.protected,
        runner=context.runner,
    )


def _is_plumbing(context: CommandContext, *, wrapped: bool) -> bool:
    call, builtin = context.call, "plumbing" in context.parsed.entry.does
    if not (builtin or context.found.transparent) or context.found.classes:
        return False
    if builtin and not wrapped:
        return True
    return not loads_code([*call.exported, *(name for name, _ in call.assignments)])
