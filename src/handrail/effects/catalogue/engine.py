"""The catalogue, as the rest of Handrail asks it about commands."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from handrail.effects.call import Call, Shell
from handrail.effects.catalogue.describe import Program, describe
from handrail.effects.catalogue.library import BUILT_IN, Library
from handrail.effects.catalogue.parse import UNLISTED, parse
from handrail.effects.catalogue.parsed import Parsed
from handrail.effects.catalogue.synonyms import run_by_itself, synonyms
from handrail.effects.catalogue.traits import classes_of, possible_classes_of, traits_of
from handrail.effects.catalogue.wrapped import COMMAND_ROLES
from handrail.effects.collector import EffectCollector
from handrail.model.effects import Command, Json


class Catalogue:
    """The built-in programs and a team's.

    A team's entry for a built-in program adds to it. The command is then read both with and
    without the addition, so no effect can be lost.
    """

    def __init__(self, additions: Sequence[Json] = ()) -> None:
        self._library = Library(additions) if additions else BUILT_IN
        self._additions = additions

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the additions alone, since the built-in entries are shared."""
        return Catalogue, (self._additions,)

    def describe(self, call: Call) -> tuple[Command, ...]:
        """Describe the command alone, with no possible classes. No file is looked at."""
        return describe(self._library, call)

    def possible_classes(self, call: Call) -> frozenset[str]:
        """Return the classes that unknown words could add. That may read every subcommand."""
        parsed = self._parse(call.words)
        does = traits_of(parsed)
        return frozenset(possible_classes_of(parsed, does) - classes_of(parsed, does))

    def synonyms(self, call: Call) -> Iterator[Command]:
        """Yield the other commands that an ask or a deny for this one is also about."""
        for words in synonyms(call.words, self._library):
            yield from self.describe(structs.replace(call, words=words))
        if script := run_by_itself(call.words, self._library):
            # By its path alone: `node dist/index.js` says nothing about `src/index.js`.
            for command in self.describe(structs.replace(call, words=script)):
                yield structs.replace(command, programs=script[:1])

    def programs(self) -> list[str]:
        """List the programs that it knows."""
        return self._library.names()

    def innermost(self, words: Sequence[str]) -> Sequence[str]:
        """Return what is written so far of the command after any wrappers, such as `uv run`."""
        while words:
            parsed = self._parse([*words, "next"])
            if not (parsed.rest and parsed.shape.between in COMMAND_ROLES):
                break
            words = words[parsed.rest.place :]
        return words

    def subcommands(self, words: Sequence[str]) -> list[str]:
        """List the subcommands that can follow a command's words."""
        parsed = self._parse(words)
        return [] if parsed.arguments else sorted(parsed.entry.commands)

    def options(self, words: Sequence[str]) -> list[str]:
        """List the options of the program or subcommand that a command's words name."""
        names = self._parse(words).entry.options
        return sorted(name for name in names if name.startswith("-") and "*" not in name)

    def may_be_plumbing(self, words: Sequence[str]) -> bool:
        """Tell whether a command that starts with these words might need no rule of its own."""
        entry = self._parse(words).entry
        does = {*entry.does, *entry.program.does, *entry.option_words}
        return bool(entry.commands or does & {"plumbing", "transparent"})

    def _parse(self, words: Sequence[str]) -> Parsed:
        entry, _ = self._library.find(Program.of(words[0], tilde_is_home=True).name)
        return parse(tuple(words), entry or UNLISTED)

    def run(self, call: Call, collector: EffectCollector, shell: Shell) -> None:
        """Add the command, all that it does, and all that it runs."""
        from handrail.effects.catalogue.running import Run  # it brings in every role and reader

        if call.words:
            Run(self._library, collector, shell).record(call, None, wrapped=False)
