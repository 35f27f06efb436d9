"""Finding what a command's name means, and running it."""

import re
from itertools import dropwhile

from handrail.effects.shell import declarations, directories, settings, zsh
from handrail.effects.shell.context import Jumps
from handrail.effects.shell.expansion import PIPE_PATH
from handrail.effects.shell.invocation import Builtin, Invocation
from handrail.effects.shell.limits import MAX_DEPTH, MAX_RECURSION, TOO_DEEP, ZSH_ONLY
from handrail.effects.shell.outputs import output
from handrail.effects.shell.state import ExitStates, State
from handrail.effects.shell.syntax import Function
from handrail.effects.shell.values import MANY, is_known, render
from handrail.model.effects import UNKNOWN

SPECIAL = frozenset(
    {":", ".", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return"}
    | {"set", "shift", "source", "times", "trap", "unset"}
)
"""In a POSIX shell these come before functions, and assignments in front of them last."""

_OPAQUE_OPTIONS = {
    "bind": "xf",
    "compgen": "CFWV",
    "complete": "CFW",
    "enable": "dfn",
    "hash": "p",
    "history": "aw",
    "jobs": "x",
}
_PRECOMMANDS = frozenset({"-", "noglob"})
_SHELL = re.compile("(/usr)?(/bin/)?(ba|da|k|z)?sh")
_STANDARD_INPUT = ("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")


def invoke(command: Invocation) -> ExitStates:
    """Run a command as the function, builtin or program that its name means."""
    name = command.words[0]
    if not (function := command.state.functions.get(name)):
        return _builtin_or_program(command)
    called = call(command, function)
    return ExitStates.of([called, _builtin_or_program(command)]) if name in SPECIAL else called


def call(command: Invocation, function: Function) -> ExitStates:
    """Run a function's body with the command's arguments and a new scope."""
    walk, state = command.walk, command.state
    if walk.calls.count(function) >= MAX_RECURSION:
        return walk.give_up("a function calls itself", state)
    if not (walk.affords_more() or walk.definitions.get(function)):  # each is judged at least once
        return ExitStates.any(state)
    walk.definitions[function] = None
    arguments = (state.arguments[0].replace(MANY, UNKNOWN), *command.words[1:])
    inside = state._replace(arguments=arguments, scopes=(*state.scopes, {}))
    walk.calls.append(function)
    with walk.scoped(jumps=Jumps([], [], walk.jumps.exited)) as jumps:
        ended = walk.run(function.body, [inside])
    walk.calls.pop()

    def leave(end: State) -> State:
        restored = end.with_variables(end.scopes[-1]) if end.scopes[-1] else end
        return restored._replace(arguments=state.arguments, scopes=end.scopes[:-1])

    return ExitStates.of([ended, ExitStates.any(*jumps.returned or ())]).map(leave)


def _builtin_or_program(command: Invocation) -> ExitStates:
    name, state = command.words[0], command.state
    if name in _PRECOMMANDS and command.walk.dialect.is_zsh():
        words = list(dropwhile(_PRECOMMANDS.__contains__, command.words))
        return invoke(command._replace(words=words)) if words else ExitStates.any(state)
    if (builtin := zsh.builtin_for(command)) and command.walk.dialect.is_zsh():
        return builtin(command)
    if builtin := _BUILTINS.get(name):
        command.describe(printed=declarations.printed_variables(command))
        return builtin(command)
    if name in ("source", "."):
        return _source(command)
    return _program(command)


def _program(command: Invocation) -> ExitStates:
    name, state = command.words[0], command.state
    if _is_unsplit(command):
        return ExitStates(failed=[state])
    command.walk.masked |= name == "umask"
    if name == "mkdir":
        return directories.mkdir(command)
    if name in _OPAQUE_OPTIONS or name == "fc":
        given = "".join(word[1:] for word in command.words if word.startswith("-"))
        if name == "fc" or set(given) & set(_OPAQUE_OPTIONS[name]):
            command.walk.give_up("a builtin changes what commands mean, or runs others", state)
    if command.piped and _SHELL.fullmatch(name) and command.words[1:2] == [PIPE_PATH]:
        words = [name, _STANDARD_INPUT[0], *command.words[2:]]
        command = command._replace(words=words, state=state._replace(stdin=command.piped[0]))
    if proven := command.launch():
        ended = state.printed(UNKNOWN).drained()
        return ExitStates([ended._replace(proven=ended.proven | proven)], [ended])
    if state.output is None:
        return ExitStates.any(state.drained())
    if guessed := command.walk.go_folders.answer(list(command.words), state):
        command.walk.collector.guessed_output = True
        return guessed
    ended = state.printed(text := output(command)).drained()
    # Output is only worked out for a command that is trusted to succeed.
    return ExitStates([ended]) if is_known(render(text)) else ExitStates.any(ended)


def _is_unsplit(command: Invocation) -> bool:
    """Return whether zsh, which does not split `$command`, finds no program of this name."""
    name = command.words[0]
    if not (command.walk.dialect.zsh and " " in name and is_known(name)):
        return False
    return not command.walk.collector.kind(name, command.state.cwd)


def _wrapper(command: Invocation) -> ExitStates:
    """Follow `command`, `builtin` or `exec`, which run their arguments and pass over functions."""
    words = command.words
    for _ in range(MAX_DEPTH):
        options, inner = command._replace(words=words).options("a")
        if not inner or (words[0] == "command" and options.keys() & set("vV")):
            if words[0] == "exec":  # it may change standard input
                command.walk.partial_reads += 1
            return ExitStates.any(command.state.printed(UNKNOWN))
        if words[0] == "builtin" and words[1] == "--" and command.walk.dialect.is_zsh():
            return ExitStates(failed=[command.state])
        is_internal = inner[0] in _BUILTINS or inner[0] in command.state.functions
        if words[0] != "builtin" and is_internal and command.walk.dialect.is_zsh():
            # In zsh, `exec` finds functions and builtins, and `command` finds neither.
            run = invoke if words[0] == "exec" else _program
            return run(command._replace(words=inner))
        if words[0] == "exec":
            command._replace(words=inner).launch()
            return ExitStates.any(command.state.printed(UNKNOWN).drained())
        if not is_known("".join(options)):
            return command.walk.give_up(
                "a builtin's option is only known at run time", command.state
            )
        words = inner
        if _BUILTINS.get(words[0]) is not _wrapper:
            return _builtin_or_program(command._replace(words=words))
        command._replace(words=words).describe()
    return command.walk.give_up(TOO_DEEP, command.state)


def _eval(command: Invocation) -> ExitStates:
    words = command.words[1:]
    operands = words[1:] if words[:1] == ["--"] else words
    with command.walk.collector.evaluating(command.describe()):
        return command.walk.evaluate(" ".join(operands), command.state)


def _source(command: Invocation) -> ExitStates:
    """Follow `source`: run text that the line supplies, or record the read of a file."""
    state = command.state
    _, operands = command.options()
    text = None
    if operands and operands[0] == PIPE_PATH and command.piped:
        text = command.piped[0]
    elif operands and operands[0] in _STANDARD_INPUT:
        text = state.stdin
    if text is None:
        command.launch()
        return ExitStates.any(state.printed(UNKNOWN).drained())
    command.describe()
    inside = state.drained()
    if operands[1:]:
        inside = inside._replace(arguments=(UNKNOWN, *operands[1:]))
    jumps = command.walk.jumps
    with command.walk.scoped(jumps=Jumps(jumps.loops, [], jumps.exited)) as inner:
        ended = command.walk.evaluate(text, inside)
    ended = ExitStates.of([ended, ExitStates.any(*inner.returned or ())])
    return ended.map(lambda end: end._replace(arguments=(MANY,))) if operands[1:] else ended


def _leave_loop(command: Invocation) -> ExitStates:
    loops, state = command.walk.jumps.loops, command.state
    count = " ".join(command.words[1:]) or "1"
    exact = re.fullmatch("[1-9]", count)
    for loop in loops[-int(count) :][:1] if exact else loops:
        if command.words[0] == "break" or not exact:
            loop.broken.append(state)
        if command.words[0] == "continue":
            loop.continued.append(state)
    if loops and exact:
        return ExitStates()
    # zsh is still in the loop at the end of a pipeline, and in a function that the loop calls.
    if command.walk.dialect.is_zsh() and state.scopes and not loops:
        command.walk.collector.opaque(ZSH_ONLY)
    command.walk.may_abort(state)
    return ExitStates.any(state)


def _return(command: Invocation) -> ExitStates:
    returned = command.walk.jumps.returned
    if returned is None:
        command.walk.dialect.differs = True  # at the end of a pipeline, zsh is still in a function
        command.walk.jumps.exited.append(command.state)  # it ends a subshell in a function
        return ExitStates.any(command.state)
    if command.words[2:]:
        command.walk.may_abort(command.state)
    returned.append(command.state)
    return ExitStates()


def _exit(command: Invocation) -> ExitStates:
    command.walk.jumps.exited.append(command.state)
    certain = re.fullmatch("[0-9]*", " ".join(command.words[1:]))  # `exit 1 2` does not
    if not certain:
        command.walk.may_abort(command.state)
    return ExitStates() if certain else ExitStates.any(command.state)


_BUILTINS: dict[str, Builtin] = {
    **dict.fromkeys(("builtin", "command", "exec"), _wrapper),
    **dict.fromkeys(("declare", "export", "local", "readonly", "typeset"), declarations.declare),
    **dict.fromkeys(("mapfile", "readarray"), declarations.mapfile),
    **dict.fromkeys(("break", "continue"), _leave_loop),
    **dict.fromkeys(("test", "["), declarations.test),
    **dict.fromkeys(("true", ":"), lambda command: ExitStates([command.state])),
    "false": lambda command: ExitStates(failed=[command.state]),
    "alias": settings.alias,
    "cd": directories.cd,
    "dirs": directories.dirs,
    "eval": _eval,
    "exit": _exit,
    "getopts": declarations.getopts,
    "let": declarations.let,
    "popd": directories.popd,
    "printf": declarations.printf,
    "pushd": directories.pushd,
    "read": declarations.read,
    "return": _return,
    "set": settings.set_,
    "shift": settings.shift,
    "shopt": settings.shopt,
    "trap": settings.trap,
    "unset": declarations.unset,
    "wait": declarations.wait,
}
