"""A whole line, with the shells, traps and functions that it sets up."""

import posixpath
import re
from collections.abc import Sequence

from handrail.effects.call import Call
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.secrets import looks_secret
from handrail.effects.shell import limits
from handrail.effects.shell.builtins import call
from handrail.effects.shell.context import Jumps, Walk
from handrail.effects.shell.control import run_node, subshell
from handrail.effects.shell.declarations import EXPORTED_FUNCTION
from handrail.effects.shell.dialects import Dialect
from handrail.effects.shell.expansion import Expander
from handrail.effects.shell.go_folders import GoFolders
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.parser import parse, parse_expansions
from handrail.effects.shell.state import (
    FROM_ENVIRONMENT,
    MAY_BE_DASH,
    UNSURE,
    ExitStates,
    State,
    Variable,
    merge,
)
from handrail.effects.shell.syntax import Node
from handrail.effects.shell.values import INHERITED, MANY, SET_UP, admit
from handrail.effects.shell.variables import assign, forget_all, store
from handrail.model.effects import UNKNOWN

_CHANGES_READING = re.compile(r"[-+][A-Za-z]*[OafkBHP][A-Za-z]*|allexport|noglob|keyword|physical")
_PLAIN_ZSH = re.compile(r"-[cefilosuvx]+|--(login|no-?rcs)?|errexit|nounset|pipefail")
_SHELL_OPTIONS: dict[str, set[str]] = {
    "ash": {MAY_BE_DASH},
    "bash": set(),
    "dash": {MAY_BE_DASH},
    "ksh": {"lastpipe"},
    "mksh": set(),
    "sh": {MAY_BE_DASH},
    "zsh": set(),
}
_STANDS_FOR_SET_UP = 'export PATH="$TOOL_FOLDERS:$PATH"'
_RESET_AT_START = frozenset({"IFS", "PWD", "_"})


def walk_line(text: str, cwd: str, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record all that shell text may do. Nothing is run, and no text makes this raise."""
    state = State(cwd, collector.environment.home, {}, {})

    def read_in_each_shell(first: EffectCollector, go: GoFolders) -> None:
        bash = Dialect(zsh=False)
        _LineWalk(first, catalogue, text, bash, go).run_line(text, state)
        if bash.differs:
            zsh = Dialect(zsh=True)
            _LineWalk(collector.fork(), catalogue, text, zsh, go).run_line(text, state)

    with_go = GoFolders(is_installed=True)
    read_in_each_shell(collector, with_go)
    if with_go.was_asked:
        read_in_each_shell(collector.fork(), GoFolders(is_installed=False))


def _as_dash_reads(text: str) -> str:
    """Rewrite text as a plain POSIX shell reads it: `((a))` and `b &>c a` both run `a`."""
    text = re.sub(r"(?<!\$)\((?=\()|&(?=>)", r"\g<0> ", text)
    text = re.sub(r"(?<![^\s;&|(`])\[\[(?=\s)", r"\\[[", text)
    return text.replace("$'", "\\$'") if "\\'" in text else text


class _LineWalk(Walk):
    _trapped: tuple[State, ...] = ()
    """The latest states in which the traps have been followed."""

    def run_line(self, text: str, state: State) -> None:
        """Record all that the line does in this walk's dialect."""
        try:
            self.run(self.parsed(admit(text), state), [state])
            self._judge_uncalled()
            self._report_secrets(state)
        except RecursionError:  # constructs that are each within the limit, one inside the other
            self.give_up(limits.TOO_DEEP, state)

    def parsed(self, text: str, state: State) -> Node:
        if len(text) > limits.MAX_BYTES or len(text.encode()) > limits.MAX_BYTES:
            self.give_up(limits.TOO_LONG, state)
            text = ""
        elif "\0" in text:
            self.give_up("the shell text holds a null character", state)
        return parse(text.replace("\0", ""), self.depth + 1, self.dialect)

    def run(self, node: Node, states: Sequence[State]) -> ExitStates:
        outcome = run_node(self, node, states)
        for state in (*outcome.succeeded, *outcome.failed):
            if state.traps:
                self._run_traps(state)
        return outcome

    def evaluate(self, text: str, state: State) -> ExitStates:
        self.spend(1 + len(text) / 200)
        if not self.affords_text(len(text)):
            return self.give_up(limits.TOO_MANY_STEPS, state)
        if text.rstrip("\n") == UNKNOWN + SET_UP:
            text = _STANDS_FOR_SET_UP
        if any(hole in text for hole in (UNKNOWN, INHERITED, MANY)):
            self.give_up("shell text is only known at run time", state)
        readings = [text, _as_dash_reads(text)] if MAY_BE_DASH in state.options else [text]
        return ExitStates.of(
            self.run(self.parsed(reading, state), [state]) for reading in dict.fromkeys(readings)
        )

    def capture(self, node: Node, state: State) -> list[str]:
        inside = state._replace(output="", options=state.options - {"errexit"})
        with self.output(is_taken=True):
            return [end.output or "" for end in subshell(self, node, inside)]

    def rescan(self, text: str, state: State) -> State:
        if "$" not in text and "`" not in text:
            return state
        self.spend(1 + len(text) / 200)
        expander = Expander(self, state)
        self.depth += 1
        try:
            if self.depth > limits.MAX_DEPTH or not self.affords_more():
                raise limits.Unsupported(limits.TOO_DEEP)
            expander.text(parse_expansions(text, self.depth, self.dialect))
        except limits.Unsupported as error:
            self.give_up(error.reason, state)
        self.depth -= 1
        return merge([state, expander.state])

    def new_shell(self, parent: State, text: str, caller: Call, arguments: tuple[str, ...]) -> None:
        everything = bool(parent.options & {"allexport", UNSURE})
        functions = {
            name: function
            for name, function in parent.functions.items()
            if everything or EXPORTED_FUNCTION + name in parent.options
        }
        words = tuple(MANY if word == UNKNOWN else admit(word) for word in arguments)
        state = State(caller.cwd, parent.home, {}, {}, words or (INHERITED,), proven=parent.proven)
        switches = caller.words[1 : len(caller.words) - len(arguments)]
        if caller.words[0].endswith("zsh") and not all(map(_PLAIN_ZSH.fullmatch, switches[:-1])):
            self.collector.opaque(limits.ZSH_ONLY)
        if any(_CHANGES_READING.fullmatch(word) for word in switches):
            state = state._replace(options=frozenset({UNSURE}))
        program = posixpath.basename(caller.words[0])
        state = state._replace(options=state.options | _SHELL_OPTIONS.get(program, {MAY_BE_DASH}))
        output = None if parent.output is None else ""
        state = self._inherit(state._replace(stdin=caller.stdin, output=output), parent, caller)
        outer = self.depth, self.dialect
        self.depth = max(self.depth, caller.depth)
        if program in _SHELL_OPTIONS:  # any other program may start the user's own shell
            self.dialect = Dialect(zsh=program == "zsh")
        # Only bash takes in exported functions, and only if nothing clears the environment.
        for start in [state, state._replace(functions=functions)] if functions else [state]:
            with self.scoped(jumps=Jumps(), tested=False), self.catching(start):
                self.evaluate(admit(text), start)
        self.depth, self.dialect = outer

    def separate_shell(self, collector: EffectCollector, text: str, caller: Call) -> None:
        inner = _LineWalk(collector, self.catalogue, text, Dialect(zsh=False), self.go_folders)
        inner._steps_left = self._steps_left
        start = State(caller.cwd, collector.environment.home, {}, {})
        inner.new_shell(start, text, caller, ())
        self._steps_left = inner._steps_left
        self.affords_more()

    def _inherit(self, state: State, parent: State, caller: Call) -> State:
        if UNKNOWN in caller.exported:
            state = forget_all(state)
        for name, value in (*caller.exported.items(), *caller.assignments):
            # A name that is usually exported may not have been.
            own = parent.variables.get(name, Variable((), frozenset("x")))
            unsure = "x" not in own.flags and (name, value) not in caller.assignments
            if name not in _RESET_AT_START:
                value = UNKNOWN if unsure and name not in ("HOME", "PATH") else value
                state = assign(self, state, name, value, flags="x")
                if unsure or parent.inherits(name):
                    values, flags = state.variable(name)
                    state = store(self, state, name, Variable(values, flags | {FROM_ENVIRONMENT}))
        return state

    def _judge_uncalled(self) -> None:
        """Judge the uncalled functions, which a later line may call with any arguments."""
        while uncalled := [pair for pair in self.definitions.items() if pair[1]]:
            for function, state in uncalled:
                if state and self.definitions[function]:
                    inside = state._replace(stdin=None, output=None, traps=())
                    call(Invocation(self, inside, [function.name, MANY]), function)

    def _report_secrets(self, state: State) -> None:
        """Record the secrets that were used outside any command, as by `case` or a redirect."""
        if secrets := [name for name in self.revealed - self.reported if looks_secret(name)]:
            Invocation(self, state, [":"]).describe(printed=secrets)

    def _run_traps(self, state: State) -> None:
        quiet = state._replace(stdin=None, output=None)
        if quiet in self._trapped or not self.affords_more():
            return
        self._trapped = (quiet, *self._trapped[: limits.MAX_STATES])
        inside = quiet._replace(traps=())
        for trap in state.traps:
            with self.scoped(jumps=Jumps(), tested=True), self.catching(inside):
                ended = self.evaluate(trap.text, inside).states
            if not trap.only_at_exit and any(end != inside for end in ended):
                self.collector.opaque(
                    "a trap changes the shell's state at a point that is not known"
                )
