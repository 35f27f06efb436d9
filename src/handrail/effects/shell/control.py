"""Following every way through a line.

Conditions are not evaluated: both branches are taken. Code that no way reaches is judged all the
same, and then leaves no mark on the state.
"""

import re
from collections.abc import Callable
from contextlib import nullcontext

from handrail.effects.facts.progress import ActionPoint
from handrail.effects.shell import syntax
from handrail.effects.shell.context import Jumps, Walk
from handrail.effects.shell.expansion import Expander
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.limits import MAX_DEPTH, MAX_NAMES, TOO_DEEP, TOO_MANY_NAMES, ZSH_ONLY
from handrail.effects.shell.loops import States, run_for, run_while
from handrail.effects.shell.shown_secrets import last_taker
from handrail.effects.shell.simple import redirected, run_simple, run_test
from handrail.effects.shell.state import UNSURE, ExitStates, State, Variable, distinct, merge
from handrail.effects.shell.syntax import Node
from handrail.effects.shell.values import SERIAL, either
from handrail.effects.shell.variables import store
from handrail.model.effects import UNKNOWN

_ZSH_HOOK = re.compile("chpwd|zshexit|zsh_directory_name|TRAP[A-Z0-9]+")
"""Functions that zsh calls by itself."""
_MAX_INPUTS = 2
"""Different texts that are followed down one pipe."""
_NOWHERE = nullcontext()


def run_node(walk: Walk, node: Node, states: States) -> ExitStates:
    """Run any node in each of the states."""
    if len(states) > 1:
        walk.spend(len(states) * len(states[0].variables) / 40)
        states = states if walk.affords_more() else [merge(states)]
    if type(node) in _OVER_ALL_STATES:
        return _OVER_ALL_STATES[type(node)](walk, node, states)
    outcomes = []
    facts = walk.collector.facts
    for state in states:
        walk.spend(1 + len(state.variables) / 100)
        with facts.progress.at(ActionPoint(state.cwd, node, state.proven)) if facts else _NOWHERE:
            outcomes.append(_IN_EACH_STATE[type(node)](walk, node, state))
    return ExitStates.of(outcomes)


def subshell(walk: Walk, node: Node, state: State) -> States:
    """Run a node in a subshell, and return the states in which that ends."""
    return _in_subshell(walk, node, state)[0]


def _in_subshell(walk: Walk, node: Node, state: State) -> tuple[States, list[frozenset[int]]]:
    """Return the states in which a subshell ends, and what each way to succeed would prove."""
    traps = tuple(trap for trap in state.traps if not trap.only_at_exit)
    with walk.scoped(jumps=Jumps()) as jumps, walk.catching(state) as aborted:
        ended = walk.run(node, [state._replace(traps=traps) if state.traps else state])
    successes = [end.proven for end in (*ended.succeeded, *jumps.exited, *aborted)]
    is_trapped = any(end.traps for end in ended.states)  # a trap may set the exit status
    proofs = list(dict.fromkeys(successes)) if successes and not is_trapped else [state.proven]
    return [*ended.states, *jumps.exited, *aborted] or [state.printed(UNKNOWN)], proofs


def _script(walk: Walk, node: syntax.Script, states: States) -> ExitStates:
    outcome = ExitStates.any(*states)
    for line in node.lines:
        live = outcome.states
        states = live or states
        with walk.catching(states[0]) as aborted:
            outcome = walk.run_or_judge(line, live, states)
        for state in aborted:  # `eval` may pass the error on
            walk.may_abort(state)
        outcome = ExitStates.of([outcome, ExitStates(failed=aborted)]) if aborted else outcome
    return outcome


def _sequence(walk: Walk, node: syntax.Sequence, states: States) -> ExitStates:
    if walk.depth >= MAX_DEPTH:
        return ExitStates.of(walk.give_up(TOO_DEEP, state) for state in states)
    outcome = ExitStates.any(*states)
    walk.depth += 1
    for item in node.items:
        live = outcome.states
        states = live or states
        outcome = walk.run_or_judge(item, live, states)
    walk.depth -= 1
    return outcome


def _and_or(walk: Walk, node: syntax.AndOr, states: States) -> ExitStates:
    with walk.scoped(tested=True):
        outcome = walk.run(node.first, states)
    for position, (operator, item) in enumerate(node.rest, 1):
        states = outcome.states or states
        succeeded, failed = outcome
        goes_on, stops = (succeeded, failed) if operator == "&&" else (failed, succeeded)
        with walk.scoped(tested=walk.tested or position < len(node.rest)):
            ran = walk.run_or_judge(item, goes_on, states)
        outcome = ExitStates.of(
            [ran, ExitStates(failed=stops) if operator == "&&" else ExitStates(stops)]
        )
    return outcome


def _if(walk: Walk, node: syntax.If, states: States) -> ExitStates:
    outcomes = []
    undecided = states
    for condition, body in node.branches:
        with walk.scoped(tested=True):
            tested = walk.run_or_judge(condition, undecided, states)
        states = tested.states or states
        outcomes.append(walk.run_or_judge(body, tested.succeeded, states))
        undecided = tested.failed
    return ExitStates.of([*outcomes, walk.run_or_judge(node.otherwise, undecided, states)])


def _prefixed(walk: Walk, node: syntax.Prefixed, states: States) -> ExitStates:
    if node.keyword == "!":
        with walk.scoped(tested=True):
            succeeded, failed = walk.run(node.body, states)
        return ExitStates(failed, succeeded)
    if node.keyword == "coproc":
        return walk.run(
            syntax.Subshell(node.body, background=True), [state.drained() for state in states]
        )
    Invocation(walk, states[0], [node.keyword]).describe(keyword=True)
    return walk.run(node.body, states)


def _case(walk: Walk, node: syntax.CaseCommand, state: State) -> ExitStates:
    expander = Expander(walk, state)
    expander.text(node.subject)
    outcomes = []
    fallen: States = []
    for arm in node.arms:
        before = expander.state
        for pattern in arm.patterns:
            expander.text(pattern)
        expander.state = merge([before, expander.state])
        outcomes.append(walk.run(arm.body, distinct([expander.state, *fallen])))
        fallen = distinct([*fallen, *outcomes[-1].states]) if arm.falls_through else fallen
    if not any(syntax.bare(word) == "*" for arm in node.arms for word in arm.patterns):
        outcomes.append(ExitStates([expander.state]))
    return ExitStates.of(outcomes)


def _pipeline(walk: Walk, node: syntax.Pipeline, state: State) -> ExitStates:
    *leading, last = node.parts
    inputs = [state.stdin]
    taker = last_taker(node)
    for position, part in enumerate(leading):
        with walk.output(is_taken=walk.is_output_taken or position < taker):
            printed = [
                end.output
                for stdin in inputs
                for end in subshell(walk, part, state._replace(stdin=stdin, output=""))
            ]
        inputs = list(dict.fromkeys(printed))
        if len(inputs) > _MAX_INPUTS:
            inputs = [either(stdin or "" for stdin in inputs)]
    fed = [state._replace(stdin=stdin) for stdin in inputs]
    if walk.dialect.zsh:  # the last command runs in the current shell
        with walk.scoped(tested=True):
            ended = walk.run(last, fed).states
        return ExitStates.any(*distinct(end.drained() for end in ended or [state]))
    ended = [end for start in fed for end in subshell(walk, last, start)]
    after = [state._replace(stdin=None, output=end.output) for end in ended]
    walk.dialect.differs |= any(end.drained() not in after for end in ended)
    if state.options & {"lastpipe", UNSURE}:
        after += [end._replace(stdin=None, traps=state.traps + end.traps) for end in ended]
    return ExitStates.any(*distinct(after))


def _subshell(walk: Walk, node: syntax.Subshell, state: State) -> ExitStates:
    ended, proofs = _in_subshell(walk, node.body, state)
    if node.background:
        started = store(walk, state, "!", Variable((SERIAL,)))
        return ExitStates([started.printed(UNKNOWN).drained()])
    after = distinct(state._replace(stdin=None, output=end.output) for end in ended)
    if proofs == [state.proven]:
        return ExitStates.any(*after)
    succeeded = (end._replace(proven=proven) for end in after for proven in proofs)
    return ExitStates(distinct(succeeded), after)


def _redirected(walk: Walk, node: syntax.Redirected, state: State) -> ExitStates:
    return redirected(walk, state, node.redirects, lambda start: walk.run(node.body, [start]))


def _function(walk: Walk, node: syntax.Function, state: State) -> ExitStates:
    if _ZSH_HOOK.fullmatch(node.name) and walk.dialect.is_zsh():
        walk.collector.opaque(ZSH_ONLY)
    if len(state.functions) >= MAX_NAMES:
        walk.collector.opaque(TOO_MANY_NAMES)
    else:
        state = state._replace(functions={**state.functions, node.name: node})
    walk.definitions.setdefault(node, state)
    return ExitStates([state])


def _arithmetic(walk: Walk, node: syntax.Arithmetic, state: State) -> ExitStates:
    expander = Expander(walk, state)
    expander.calculate(expander.text(node.expression))
    return ExitStates.any(expander.state)


_OVER_ALL_STATES: dict[type, Callable[..., ExitStates]] = {
    syntax.AndOr: _and_or,
    syntax.If: _if,
    syntax.Prefixed: _prefixed,
    syntax.Script: _script,
    syntax.Sequence: _sequence,
    syntax.While: run_while,
}
_IN_EACH_STATE: dict[type, Callable[..., ExitStates]] = {
    syntax.Arithmetic: _arithmetic,
    syntax.CaseCommand: _case,
    syntax.For: run_for,
    syntax.Function: _function,
    syntax.Pipeline: _pipeline,
    syntax.Redirected: _redirected,
    syntax.Simple: run_simple,
    syntax.Subshell: _subshell,
    syntax.Test: run_test,
    syntax.Unreadable: lambda walk, node, state: walk.give_up(node.reason, state),
}
