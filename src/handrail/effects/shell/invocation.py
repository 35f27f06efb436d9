"""One simple command, expanded and about to run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from handrail.effects.call import Call
from handrail.effects.shell.context import Walk
from handrail.effects.shell.state import State
from handrail.effects.shell.values import render
from handrail.effects.shell.variables import environment
from handrail.model.effects import UNKNOWN


class Invocation(NamedTuple):
    walk: Walk
    state: State
    words: Sequence[str]
    assigned: Sequence[str]
    """The variables that are set for this command alone."""
    arrays: Mapping[str, tuple[str, ...]]
    piped: Sequence[str]

    def call(self) -> Call:
        state, exported = self.state, environment(self.state)
        assignments = tuple(
            (name, exported.pop(name, UNKNOWN)) for name in dict.fromkeys(self.assigned)
        )
        stdin = state.stdin and render(state.stdin)
        words = tuple(map(render, self.words))
        stdin = None if stdin == UNKNOWN else stdin
        return Call(words, state.cwd, assignments, exported, stdin, self.walk.depth)

    def describe(self, *, keyword: bool = False) -> None:
        """Record a builtin, or a keyword, whose meaning the walk supplies."""
        for command in self.walk.catalogue.describe(self.call()):
            self.walk.ledger.add(replace(command, plumbing=True) if keyword else command)

    def launch(self) -> None:
        """Leave the command to the catalogue."""
        walk, state = self.walk, self.state

        def shell(text: str, caller: Call, arguments: tuple[str, ...] = ()) -> None:
            walk.new_shell(state, text, caller, arguments)

        walk.catalogue.run(self.call(), walk.ledger, shell)

    def options(self, valued: str = "") -> tuple[dict[str, str], Sequence[str]]:
        """A builtin's leading options, by letter, and its operands."""
        options = {}
        words, position = self.words, 1
        while position < len(words) and words[position][:1] == "-" and words[position] != "-":
            word = words[position]
            position += 1
            if word == "--":
                break
            for at, letter in enumerate(word[1:], 2):
                options[letter] = ""
                if letter in valued:
                    options[letter] = word[at:] or "".join(words[position : position + 1])
                    position += not word[at:]
                    break
        return options, words[position:]
