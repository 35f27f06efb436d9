"""Loops: unrolled over known values, and otherwise followed until nothing new comes of them."""

import re
from collections.abc import Callable, Sequence

from handrail.effects.shell import syntax
from handrail.effects.shell.context import Loop, Walk
from handrail.effects.shell.expansion import Expander
from handrail.effects.shell.state import Outcome, State, distinct, merge, merge_by_directory
from handrail.effects.shell.values import MANY, NUMBER
from handrail.effects.shell.variables import assign
from handrail.model.effects import UNKNOWN

_EXACT_ROUNDS = 2
"""Of a loop of unknown length, before what it changes is taken to be unknown."""
_COUNTING = re.compile(rf"({syntax.NAME})=([0-9]);\1<(=?)([1-9][0-9]?);(?:\1\+\+|\+\+\1)")

States = Sequence[State]


def run_while(walk: Walk, node: syntax.While, states: States) -> Outcome:
    loop = Loop()
    counted = _counted(walk, node, states, loop)
    if counted is not None:
        return Outcome.any(*distinct([*states, *counted, *loop.broken]))

    def once(entering: States) -> States:
        with walk.scoped(tested=True):
            tested = walk.run(node.condition, entering)
        loop.broken += tested.failed
        return walk.run_or_judge(node.body, tested.succeeded, tested.failed or entering).states

    _repeat(walk, loop, once, states)
    return Outcome.any(*distinct(loop.broken))


def _counted(walk: Walk, node: syntax.While, states: States, loop: Loop) -> States | None:
    """Unroll `for ((i = 0; i < 3; i++))`. None for any other loop, or if the body sets `i`."""
    match node.condition:
        case syntax.Sequence([syntax.Arithmetic((syntax.Text(header),))]) if (
            count := _COUNTING.fullmatch(header.replace(" ", ""))
        ):
            name, first, inclusive, last = count.groups()
        case _:
            return None
    numbers = range(int(first), int(last) + len(inclusive))
    for value in map(str, numbers):
        if not (states and walk.affords_more()):
            break
        entering = [assign(walk, state, name, value) for state in states]
        states = _round(walk, loop, lambda each: walk.run(node.body, each).states, entering)
        if any(state.value(name) != value for state in states):
            return None
    return [assign(walk, state, name, NUMBER) for state in states] if numbers else None


def run_for(walk: Walk, node: syntax.For, state: State) -> Outcome:
    expander = Expander(walk, state)
    values = expander.words(node.words)
    loop = Loop()

    def with_value(value: str) -> Callable[[States], States]:
        return lambda entering: (
            walk.run(node.body, [assign(walk, each, node.name, value) for each in entering]).states
        )

    states: States = [expander.state]
    if not values:  # nothing matches now, which says little of what will
        values = [MANY]
    for position, value in enumerate(values):
        if position and not walk.affords_more():
            break
        if value != MANY:
            states = _round(walk, loop, with_value(value), states)
        elif not position or values[position - 1] != MANY:
            states = _repeat(walk, loop, with_value(UNKNOWN), states)
        if not states:
            break
    return Outcome.any(*distinct([*states, *loop.broken]))


def _round(walk: Walk, loop: Loop, once: Callable[[States], States], states: States) -> States:
    walk.jumps.loops.append(loop)
    ended = once(states)
    walk.jumps.loops.pop()
    ended, loop.continued = distinct([*ended, *loop.continued]), []
    loop.broken = distinct(loop.broken)
    return ended


def _repeat(walk: Walk, loop: Loop, once: Callable[[States], States], states: States) -> States:
    """Go round until no new state comes of it. Returns those after any number of rounds."""
    seen, fresh, rounds = list(states), states, 0
    while fresh and (not rounds or walk.affords_more()):
        changes = walk.ledger.changes
        ended = _round(walk, loop, once, fresh)
        rounds += 1
        if rounds > 1 or changes == walk.ledger.changes:  # else globs and `cd` now see other files
            ended = [state for state in ended if state not in seen]
        if not ended or rounds < _EXACT_ROUNDS:
            seen, fresh = distinct([*seen, *ended]), ended
            continue
        wider = merge_by_directory([*seen, *ended])
        if rounds > 2 * _EXACT_ROUNDS:
            wider = [merge(wider)]
        seen, fresh = wider, [state for state in wider if state not in seen]
    return seen
