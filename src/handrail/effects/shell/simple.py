"""Simple commands and tests, in the order in which the shell takes their parts."""

from collections.abc import Callable, Sequence
from functools import partial

from handrail.effects.shell.builtins import SPECIAL, invoke
from handrail.effects.shell.context import Walk
from handrail.effects.shell.expansion import Expander
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.outputs import output
from handrail.effects.shell.redirects import Redirection
from handrail.effects.shell.shown_secrets import note_shown_secrets
from handrail.effects.shell.state import ExitStates, State, Variable, merge
from handrail.effects.shell.syntax import Redirect, Simple, Test, bare
from handrail.effects.shell.values import MANY, render
from handrail.effects.shell.variables import dereference, store
from handrail.model.effects import UNKNOWN

_COMPARISONS = frozenset({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})


def run_simple(walk: Walk, node: Simple, state: State) -> ExitStates:
    """Expand a simple command, make its redirects and run it."""
    outer, walk.unknown_words = walk.unknown_words, []
    with walk.collector.expanding(walk.unknown_words):
        expander = Expander(walk, state)
        words = expander.words(node.words)
        if words:
            outcome = redirected(
                walk, expander.state, node.redirects, partial(_run, node, expander, words), words
            )
        else:
            for assignment in node.assignments:
                expander.assign(assignment)
            state = expander.state.printed(UNKNOWN if node.redirects else "")  # as `$(<file)` does
            outcome = redirected(walk, state, node.redirects, ExitStates.any)
    walk.unknown_words = outer
    if walk.tracks_last_word:
        last = Variable(("".join(words[-1:]).replace(MANY, UNKNOWN),))
        outcome = outcome.map(lambda end: store(walk, end, "_", last))
    if "errexit" in state.options and not walk.tested:
        fatal = [end for end in outcome.failed if "errexit" in end.options]
        walk.jumps.exited += fatal if state.output is not None else ()
        return ExitStates(outcome.succeeded, [end for end in outcome.failed if end not in fatal])
    return outcome


def redirected(
    walk: Walk,
    state: State,
    redirects: Sequence[Redirect],
    run: Callable[[State], ExitStates],
    words: Sequence[str] = (),
) -> ExitStates:
    """Call `run` with the redirects in force. `words` are those of a simple command."""
    if not redirects:
        return run(state)
    redirection = Redirection(walk, state, redirects)
    with walk.output(is_taken=redirection.is_output_taken):
        outcome = run(redirection.state).map(lambda end: redirection.undo(end).drained())
    redirection.note_output(lambda: _printed(Invocation(walk, redirection.state, words)))
    if redirection.may_fail:
        return ExitStates.of([outcome, ExitStates(failed=[redirection.before])])
    return outcome


def _printed(command: Invocation) -> str:
    name = "".join(command.words[:1])
    if name in command.state.functions or name not in ("cat", "echo", "printf", ":", "true"):
        return UNKNOWN
    return "" if name in (":", "true") else render(output(command))


def _run(node: Simple, expander: Expander, words: list[str], state: State) -> ExitStates:
    """Run the command with its own assignments in force."""
    walk = expander.walk
    names = [assignment.name for assignment in node.assignments]
    expander.state = state
    for assignment in node.assignments:
        expander.assign(assignment, "x")
    inside = expander.state
    command = Invocation(walk, inside, words, names, expander.arrays, expander.piped)
    outcome = invoke(command)
    if walk.revealed:
        note_shown_secrets(node, command)
    if not names:
        return outcome

    def restore(end: State) -> State:
        restored = end.with_variables({name: state.variables.get(name) for name in names})
        touched = any(end.variables.get(name) is not inside.variables.get(name) for name in names)
        return merge([end, restored]) if touched or words[0] in SPECIAL else restored

    return outcome.map(restore)


def run_test(walk: Walk, node: Test, state: State) -> ExitStates:
    """Expand the words of `[[ … ]]`, and evaluate its arithmetic."""
    expander = Expander(walk, state)
    texts = [expander.text(word) for word in node.words]
    for position, word in enumerate(node.words):
        operator, following = bare(word), texts[position + 1 : position + 2]
        if operator in _COMPARISONS:
            for operand in texts[max(position - 1, 0) : position] + following:
                expander.calculate(operand)
        elif operator == "-v" and following:
            _, _, expander.state = dereference(walk, expander.state, following[0])
        elif operator == "=~":
            expander.state = store(walk, expander.state, "BASH_REMATCH", Variable((MANY,)))
            for name in ("MATCH", "match"):
                if expander.state.changed(name) and walk.dialect.is_zsh():
                    expander.state = store(walk, expander.state, name, Variable((MANY,)))
    Invocation(walk, expander.state, ["[[", *texts, "]]"]).describe()
    return ExitStates.any(merge([state.drained(), expander.state.drained()]))
