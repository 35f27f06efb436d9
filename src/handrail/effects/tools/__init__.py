"""From a tool and its arguments to effects, for requests and for every client's hook."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from msgspec import structs

from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.tools.presumed import record_presumed
from handrail.effects.tools.roles import record_roles
from handrail.model.arguments import Arguments, readings
from handrail.model.effects import ToolCall
from handrail.model.facts import NO_FACTS, AskedFacts, Facts, ToolDescription
from handrail.model.scope import scopes_in_play
from handrail.model.vocabulary import Subject
from handrail.patterns import glob

MAX_READINGS = 1000
MAX_CHARACTERS = 1_000_000
"""Past either limit, for the arguments that rules ask about, the rest of them is unknown."""


def record_tool(
    call: ToolCall,
    arguments: Mapping[str, object],
    cwd: str,
    collector: EffectCollector,
    catalogue: Catalogue,
) -> None:
    """Record a call, once for each element of the lists that rules ask about, and its roles."""
    asked = collector.environment.asked
    whole = Arguments(arguments) if asked.all_arguments else None
    for facts in _argument_facts(call.tool, arguments, asked):
        collector.add(structs.replace(call, facts=facts, args=whole))
    if arguments:
        in_play = list(_descriptions(call, collector))
        roles = {role for own in in_play for description in own for role in description.roles}
        record_roles(roles, arguments, cwd, collector, catalogue)
        if call.tool.startswith("mcp__") and (subjects := max(map(_presumed, in_play), key=len)):
            record_presumed(arguments, subjects, cwd, collector)


def _presumed(descriptions: list[ToolDescription]) -> tuple[Subject, ...]:
    """Say what a tool may do to the paths that its arguments name, if no role says."""
    if any(description.roles for description in descriptions):
        return ()
    only_reads = descriptions and not any(found.has_classes for found in descriptions)
    return (Subject.READ,) if only_reads else (Subject.READ, Subject.WRITE)


def _descriptions(call: ToolCall, collector: EffectCollector) -> Iterator[list[ToolDescription]]:
    """Yield the declarations in play for the agent, and for its parent if it has one."""
    context = collector.context
    matching = [
        description
        for description in collector.environment.asked.tools
        if (description.tools == call.tool or not call.plumbing)
        and glob.matches(description.tools, call.tool)
    ]
    for agent in (context.agent, context.parent) if context.parent else (context.agent,):
        scopes = scopes_in_play(replace(context, agent=agent))
        yield [description for description in matching if description.scope in scopes]


def _argument_facts(
    tool: str, arguments: Mapping[str, object], asked: AskedFacts
) -> Iterator[Facts]:
    keys = {key for tools, key in asked.arguments if glob.matches(tools, tool)}
    if not keys:
        yield NO_FACTS
        return
    size, repeated = 0, len(str(arguments)) if asked.all_arguments else 0
    for number, reading in enumerate(readings(arguments, keys, MAX_READINGS + 1)):
        size += sum(len(text) for _, text in reading)
        if number == MAX_READINGS or size > MAX_CHARACTERS:
            yield NO_FACTS
            return
        yield Facts(args=reading)
        size += repeated
