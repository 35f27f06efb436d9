"""`cd`, `pushd` and `popd`."""

from handrail.effects.files import Kind, normalise, resolve
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.limits import MAX_NAMES
from handrail.effects.shell.state import LOST_STACK, UNSURE, Outcome, State, Variable
from handrail.effects.shell.values import is_known, render
from handrail.model.effects import UNKNOWN


def cd(command: Invocation) -> Outcome:
    state = command.state
    options, operands = command.options()
    if operands[1:] or not set(options) <= set("LP"):
        return _go(command, UNKNOWN)
    target = operands[0] if operands else state.value("HOME")
    if target == "-":
        return _go(command._replace(state=state.printed(UNKNOWN)), state.value("OLDPWD"))
    return _go(command, target, physical="P" in options)


def pushd(command: Invocation) -> Outcome:
    state = command.state.printed(UNKNOWN)
    stack = state.directories or ()
    options, operands = command.options()
    if options or len(operands) != 1 or operands[0][:1] in "+-" or len(stack) > MAX_NAMES:
        return _go(command._replace(state=state._replace(directories=LOST_STACK)), UNKNOWN)
    moved = _go(command._replace(state=state._replace(directories=stack)), operands[0])
    pushed = (*stack, state.cwd)
    return Outcome([each._replace(directories=pushed) for each in moved.succeeded], moved.failed)


def popd(command: Invocation) -> Outcome:
    state = command.state.printed(UNKNOWN)
    if state.directories is None or command.words[1:]:
        return _go(command._replace(state=state._replace(directories=LOST_STACK)), UNKNOWN)
    if not state.directories:
        return Outcome(failed=[state])
    *rest, top = state.directories
    rest = rest or [None] * (top is None)
    moved = _go(command._replace(state=state), top or UNKNOWN)
    return Outcome([s._replace(directories=tuple(rest)) for s in moved.succeeded], moved.failed)


def dirs(command: Invocation) -> Outcome:
    state = command.state.printed(UNKNOWN)
    return Outcome.any(state._replace(directories=LOST_STACK) if command.words[1:] else state)


def _go(command: Invocation, target: str, *, physical: bool = False) -> Outcome:
    state, target = command.state, render(target)
    candidates = [target]
    if state.changed("CDPATH") and target.partition("/")[0] not in ("", ".", ".."):
        search = state.value("CDPATH")
        bases = search.split(":") if is_known(search) and len(search) < 1000 else [UNKNOWN]
        candidates += [f"{base or '.'}/{target}" for base in bases]
        state = state.printed(UNKNOWN)
    places = [place for each in candidates for place in _places(command, each, physical=physical)]
    certain = len(places) == 1 and _is_sure(command, target)
    return Outcome([_moved(state, place) for place in places], [] if certain else [state])


def _places(command: Invocation, target: str, *, physical: bool) -> list[str | None]:
    """The shell folds `..` by its text, and asks the kernel only if that leads nowhere."""
    ledger, options = command.walk.ledger, command.state.options
    if not (path := ledger.absolute(target, command.state.cwd)):
        return [None]
    logical, real = normalise(path), resolve(ledger.files, path)
    if real is None:
        return [None]
    if physical or "physical" in options:
        return list(dict.fromkeys([real, logical] if "-L" in command.words else [real]))
    if UNSURE not in options and (
        real == resolve(ledger.files, logical)
        or (ledger.kind(logical, None) is Kind.DIRECTORY and target.startswith(".."))
    ):
        return [logical]
    return list(dict.fromkeys([logical, real]))


def _is_sure(command: Invocation, target: str) -> bool:
    """Whether the directory is there, can be entered, and nothing in the line has touched it."""
    ledger = command.walk.ledger
    if not (path := ledger.absolute(target, command.state.cwd)):
        return False
    made = command.walk.temporaries.get(path)
    steps = [path[:at] for at in range(1, len(path)) if path.startswith("/..", at)]
    return all(
        (made or ledger.world.files.kind(f"{step}/.") is Kind.DIRECTORY)
        and not ledger.changed(step)
        for step in (*steps[:64], path)
    )


def _moved(state: State, place: str | None) -> State:
    if any("r" in state.variable(name).flags for name in ("PWD", "OLDPWD")):
        lost = Variable((UNKNOWN,), frozenset("r"))
        return state.with_variables({"PWD": lost, "OLDPWD": lost})._replace(cwd=place)
    previous = Variable((state.value("PWD"),))
    return state.with_variables({"PWD": None, "OLDPWD": previous})._replace(cwd=place)
