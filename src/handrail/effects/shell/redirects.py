"""What redirects read, write and reach."""

import re
from collections.abc import Callable, Sequence

from handrail.effects.files import Kind, resolve
from handrail.effects.shell.context import Walk
from handrail.effects.shell.expansion import PIPE_PATH, Expander
from handrail.effects.shell.outputs import content
from handrail.effects.shell.state import State
from handrail.effects.shell.syntax import Redirect
from handrail.effects.shell.values import NUMBER
from handrail.effects.shell.variables import assign
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject

_COPY = re.compile(f"([0-9{NUMBER}]+)-?|-")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]*)(?:/(.*))?", re.DOTALL)
_ACCESSES = {"<": (Subject.READ,), "<&": (), "<>": (Subject.READ, Subject.WRITE)}


class Redirection:
    """Makes a command's redirects, and later undoes them."""

    def __init__(self, walk: Walk, state: State, redirects: Sequence[Redirect]) -> None:
        self._walk, self._expander = walk, Expander(walk, state)
        self._diverts = False
        self._has_input = False
        self._outputs: list[tuple[str, str]] = []
        """The operator and the path of each file that standard output goes to."""
        self.may_fail = False
        """If one does, the command is not run."""
        for redirect in redirects:
            self._make(redirect)
        self.before = self._expander.state.drained().printed(UNKNOWN if self._diverts else "")
        self.state = self._expander.state
        if self._diverts:
            self.state = self.state._replace(output=None)
        self.is_output_taken = bool(self._outputs) if self._diverts else walk.is_output_taken

    def undo(self, state: State) -> State:
        """Send output back to where it went before the redirects."""
        return state._replace(output=self.before.output) if self._diverts else state

    def note_output(self, printed: Callable[[], str]) -> None:
        """Record the text that the files get, in case one is run as a script."""
        written = self._walk.collector.written
        for operator, path in self._outputs:
            (written.append if operator.endswith(">>") else written.write)(path, printed())

    def _make(self, redirect: Redirect) -> None:
        expander, operator, descriptor = self._expander, redirect.operator, redirect.descriptor
        if descriptor.startswith("{"):
            expander.state = assign(self._walk, expander.state, descriptor[1:-1], NUMBER)
        number = int(descriptor) if descriptor.isdigit() else None
        if not descriptor:
            number = 0 if operator[0] == "<" else 1
        text = None
        if operator.startswith("<<"):
            text = expander.text(redirect.target) + ("\n" if operator == "<<<" else "")
        else:
            targets = expander.words([redirect.target])
            for target in targets:
                self._open(operator, number, target)
            self.may_fail |= targets not in (["/dev/null"], ["1"], ["2"])
            self._diverts |= number != 0 and not (number == 2 and targets == ["/dev/null"])
            if targets == [PIPE_PATH] and operator == "<" and len(expander.piped) == 1:
                text = expander.piped[0]
            elif operator == "<" and len(targets) == 1:
                text = content(self._walk, expander.state, targets[0])
        if number == 0:
            expander.state = expander.state._replace(stdin=self._joined_input(text))

    def _joined_input(self, text: str | None) -> str | None:
        """Return a command's input: in zsh each of its inputs in turn, and in bash the last."""
        earlier = self._expander.state.stdin
        if earlier is None and self._has_input:
            earlier = UNKNOWN
        self._has_input = True
        if earlier and self._walk.dialect.is_zsh():
            return earlier + (UNKNOWN if text is None else text)
        return text

    def _open(self, operator: str, number: int | None, target: str) -> None:
        collector, cwd = self._walk.collector, self._expander.state.cwd
        if operator.endswith("&") and (copy := _COPY.fullmatch(target)):
            if copy[1]:
                collector.descriptors.copy(int(copy[1][:9]) if copy[1].isdigit() else None, number)
            return
        target = self._walk.labels.render(target)
        if socket := _SOCKET.fullmatch(target):
            host = f"[{socket[1]}]" if ":" in socket[1] else socket[1]
            collector.host(host or UNKNOWN, port=socket[2])
            return
        accesses = _ACCESSES.get(operator, (Subject.WRITE,))
        for subject in accesses if target else ():
            collector.path(subject, target, cwd)
        if target and (path := collector.absolute(target, cwd)) and not path.startswith("/dev/"):
            collector.descriptors.open(number, path)
            if Subject.WRITE in accesses:
                collector.files.create(path, Kind.FILE)
                if number == 1:
                    self._outputs.append((operator, resolve(collector.files, path) or path))
