"""One simple command, expanded and about to run."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from msgspec.structs import replace

from handrail.effects.call import Call
from handrail.effects.catalogue.library import reads_each
from handrail.effects.collector import EffectCollector
from handrail.effects.files import resolve
from handrail.effects.listing import Listed
from handrail.effects.secrets import looks_secret, revealing
from handrail.effects.shell.context import Walk
from handrail.effects.shell.counts import any_line
from handrail.effects.shell.state import ExitStates, State
from handrail.effects.shell.values import render
from handrail.effects.shell.variables import exported_variables
from handrail.model.effects import UNKNOWN

_SILENT = frozenset({"[", "[[", "test", ":", "true", "false"})
_LEAVES_INPUT = re.compile("echo|ls|stat|basename|dirname|realpath|mkdir|touch|cp|mv|ln|rm|sleep")


class Invocation(NamedTuple):
    """A command's expanded words, and the state in which it runs."""

    walk: Walk
    state: State
    words: Sequence[str]
    assigned: Sequence[str] = ()
    """The variables that are set for this command alone."""
    arrays: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    piped: Sequence[str] = ()

    def call(self) -> Call:
        """Return the command in the form that the catalogue takes."""
        state, exported = self.state, exported_variables(self.state)
        assignments = tuple(
            (name, exported.pop(name, UNKNOWN)) for name in dict.fromkeys(self.assigned)
        )
        depth, file = self.walk.depth, self.walk.labels.file_in(state.stdin)
        call = Call(self._words(), state.cwd, assignments, exported, self._stdin(), depth, file)
        return replace(call, revealed=self._revealed(call)) if self.walk.revealed else call

    def _revealed(self, call: Call) -> frozenset[str]:
        """Return the inherited variables whose values may reach a call.

        An inherited value is unknown, so only unknown text can carry it to a command.
        """
        texts = [*call.words, call.stdin or "", *(value for _, value in call.assignments)]
        if not any(UNKNOWN in text for text in texts):
            return frozenset()
        names = frozenset(self.walk.revealed)
        return frozenset(filter(looks_secret, names)) if call.words[0] in _SILENT else names

    def _words(self) -> tuple[str, ...]:
        program = self.words[0]
        words = [any_line(word) for word in self.words] if program == "sed" else self.words
        return tuple(map(self.walk.labels.render if reads_each(program) else render, words))

    def _stdin(self) -> str | None:
        text = self.state.stdin
        if text is None:
            return None
        listing = self.walk.labels.in_input(text)
        return Listed(render(text), listing) if listing else render(text)

    def describe(self, *, keyword: bool = False, printed: Iterable[str] = ()) -> int:
        """Record a builtin, or a keyword, whose meaning the walk supplies, and return its position.

        `printed` names the inherited variables whose values it prints.
        """
        cwd = self.state.cwd and resolve(self.walk.collector.files, self.state.cwd)
        call = replace(self.call(), cwd=cwd)
        revealed = call.revealed.union(printed)
        self.walk.reported |= revealed
        commands = (revealing(found, revealed) for found in self.walk.catalogue.describe(call))
        positions = [
            self.walk.collector.add(replace(command, plumbing=True) if keyword else command)
            for command in commands
        ]
        return positions[0]

    def launch(self) -> frozenset[int]:
        """Record the command and all that it does, and return what its success would prove."""
        walk, state = self.walk, self.state
        if not _takes_whole_lines(self.words):
            walk.partial_reads += 1

        def shell(
            text: str,
            caller: Call,
            arguments: tuple[str, ...] = (),
            into: EffectCollector | None = None,
        ) -> None:
            if into:
                walk.separate_shell(into, text, caller)
            else:
                walk.new_shell(state, text, caller, arguments)

        call = self.call()
        walk.reported |= call.revealed
        facts = walk.collector.facts
        attempts = facts.progress.attempts if facts else 0
        walk.catalogue.run(call, walk.collector, shell)
        return facts.progress.own_attempt(attempts, call.depth) if facts else frozenset()

    def options(self, valued: str = "") -> tuple[dict[str, str], Sequence[str]]:
        """Return a builtin's leading options, by letter, and its operands."""
        options = {}
        words, position = self.words, 1
        while position < len(words) and words[position][:1] == "-" and words[position] != "-":
            word = words[position]
            position += 1
            if word == "--":
                break
            for at, letter in enumerate(word[1:], 2):
                options[letter] = ""
                if letter in valued and word[at:]:
                    options[letter] = word[at:]
                    break
                if letter in valued:
                    options[letter] = "".join(words[position : position + 1])
                    position += 1
        return options, words[position:]


Builtin = Callable[[Invocation], ExitStates]


def _takes_whole_lines(words: Sequence[str]) -> bool:
    """Return whether the command reads only whole lines of standard input, if any."""
    by_bytes = words[0].endswith("head") and any(re.match("-.*[cz]|--b", word) for word in words)
    return bool(_LEAVES_INPUT.fullmatch(words[0])) or (reads_each(words[0]) and not by_bytes)
