"""What all the parts of one walk share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from handrail.effects.call import Call, no_shell
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.secrets import ANY_VARIABLE, is_public
from handrail.effects.shell import limits
from handrail.effects.shell.dialects import Dialect
from handrail.effects.shell.go_folders import GoFolders
from handrail.effects.shell.labels import Labels
from handrail.effects.shell.state import ExitStates, State, distinct
from handrail.effects.shell.syntax import Function, Node
from handrail.model.effects import UNKNOWN

_MAX_REVEALED = 64
"""Inherited variables that are told apart. More count as the whole environment."""


@dataclass
class Loop:
    """The states that `break` and `continue` have left for one loop."""

    broken: list[State] = field(default_factory=list)
    continued: list[State] = field(default_factory=list)


@dataclass
class Jumps:
    """Where `break`, `continue`, `return` and `exit` leave their states."""

    loops: list[Loop] = field(default_factory=list)
    returned: list[State] | None = None
    exited: list[State] = field(default_factory=list)


class Walk(ABC):
    """One reading of a line: its budget, its jumps and where its effects go."""

    def __init__(
        self,
        collector: EffectCollector,
        catalogue: Catalogue,
        text: str,
        dialect: Dialect,
        go_folders: GoFolders,
    ) -> None:
        self.collector, self.catalogue, self.dialect = collector, catalogue, dialect
        self.go_folders = go_folders
        self.depth = -1  # the line itself is at no depth
        self.jumps = Jumps()
        self.tested = True
        """Within a condition, where `set -e` does nothing. An agent may run the line in one."""
        self.is_output_taken = False
        """A file, a substitution or a pipe takes standard output, so the agent is not shown it."""
        self.aborted: list[State] = []
        """Where an error may have made the shell skip the rest of a line or of a subshell."""
        self._base: State | None = None
        self.calls: list[Function] = []
        self.definitions: dict[Function, State | None] = {}
        """Where each function was defined, until it is called."""
        self.temporaries: dict[str, bool] = {}
        """What `mktemp` has made, and whether it is a directory."""
        self.globbed = 0
        self.partial_reads = 0
        """How many commands may have taken a part of a line from standard input."""
        self.labels = Labels()
        self.revealed: set[str] = set()
        """The inherited variables that have been expanded. Any unknown text may hold them."""
        self.reported: set[str] = set()
        """Those of them that a command has been marked with."""
        self.unknown_words: list[str] = []
        """The expansions in the current simple command that could not be worked out."""
        self.masked = False
        """After `umask`, a new directory may not let anyone in."""
        self.tracks_last_word = "$_" in text or "${_" in text
        self._steps_left: float = limits.MAX_STEPS + len(text) // 8
        self._reserve = 2 * len(text)

    @abstractmethod
    def run(self, node: Node, states: Sequence[State]) -> ExitStates:
        """Record all that a node may do in any of these states, of which there is at least one."""

    @abstractmethod
    def evaluate(self, text: str, state: State) -> ExitStates:
        """Run shell text, which may have holes, in this shell."""

    @abstractmethod
    def capture(self, node: Node, state: State) -> list[str]:
        """Run a node in a subshell, and return each thing that it may print."""

    @abstractmethod
    def rescan(self, text: str, state: State) -> State:
        """Expand text for a second time, as prompts and subscripts are."""

    @abstractmethod
    def new_shell(self, parent: State, text: str, caller: Call, arguments: tuple[str, ...]) -> None:
        """Run shell text in a shell that a command starts."""

    @abstractmethod
    def separate_shell(self, collector: EffectCollector, text: str, caller: Call) -> None:
        """Run shell text for another collector, with nothing of this walk's but its budget."""

    def run_or_judge(
        self, node: Node, states: Sequence[State], otherwise: Sequence[State]
    ) -> ExitStates:
        """Run a node. If no state reaches it, judge it in the others and discard the result."""
        if states:
            return self.run(node, states)
        with self.scoped(jumps=Jumps()), self.catching(otherwise[0]):
            self.run(node, otherwise)
        return ExitStates()

    def reveal(self, name: str, state: State) -> None:
        """Note that a variable's value is used, if it may be one from the environment."""
        if name not in self.revealed and state.inherits(name) and not is_public(name):
            self.revealed.add(name if len(self.revealed) < _MAX_REVEALED else ANY_VARIABLE)

    def may_abort(self, state: State) -> None:
        """Note that an error in this state may skip the rest of the line or subshell."""
        if self._base:
            self.aborted = distinct([*self.aborted, state.unwound(self._base)])

    def spend(self, steps: float) -> None:
        """Count work against the budget of steps."""
        self._steps_left -= steps

    def affords_more(self) -> bool:
        """Return whether steps remain for non-linear work, and record it if not."""
        if self._steps_left < 0:
            self.collector.opaque(limits.TOO_MANY_STEPS)
        return self._steps_left >= 0

    def affords_text(self, size: int) -> bool:
        """Return whether text may be run. What the line spells out is always judged once."""
        if self.affords_more():
            return True
        self._reserve -= 1 + size
        return self._reserve >= 0

    def give_up(self, reason: str, state: State) -> ExitStates:
        """Record that anything at all may run here."""
        with self.collector.giving_up(reason):
            self.catalogue.run(Call((UNKNOWN,), state.cwd), self.collector, no_shell)
        return ExitStates.any(state.printed(UNKNOWN))

    @contextmanager
    def catching(self, base: State) -> Iterator[list[State]]:
        """Yield a list that, after the block, holds the states that errors left."""
        saved, caught = (self._base, self.aborted), list[State]()
        self._base, self.aborted = base, []
        yield caught
        caught += self.aborted
        self._base, self.aborted = saved

    @contextmanager
    def scoped(self, *, jumps: Jumps | None = None, tested: bool | None = None) -> Iterator[Jumps]:
        """Change the jumps, or whether a condition is being tested, within a block."""
        saved = self.jumps, self.tested
        self.jumps = jumps or self.jumps
        self.tested = self.tested if tested is None else tested
        try:
            yield self.jumps
        finally:
            self.jumps, self.tested = saved

    @contextmanager
    def output(self, *, is_taken: bool) -> Iterator[None]:
        """Say whether something takes standard output within a block."""
        saved, self.is_output_taken = self.is_output_taken, is_taken
        try:
            yield
        finally:
            self.is_output_taken = saved
