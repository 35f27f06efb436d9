"""The rules that an effect's unknown word, port or whole target could bring in."""

from collections.abc import Iterator

from msgspec.structs import replace

from handrail.language.policy import Rule
from handrail.model.effects import Command, Effect, HostAccess
from handrail.model.vocabulary import Decision
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import AlsoMatches, Condition
from handrail.patterns.hosts import HostPattern
from handrail.semantics import commands
from handrail.semantics.conditions import Situation, SortedRules, truth
from handrail.semantics.match import is_total, matches
from handrail.semantics.paths import Site


def possible_matches(
    effect: Effect, matching: list[Rule], candidates: SortedRules, site: Site
) -> Iterator[list[Rule]]:
    """Yield the rules that would match, for each ask or deny that an unknown part could meet."""
    totals = list(filter(is_total, candidates.present))
    for rule in (*candidates.present, *candidates.undecided):
        if rule.decision is Decision.ALLOW or rule in matching:
            continue
        match rule.pattern, effect:
            case CommandPattern() as pattern, Command() as command:
                if commands.could_match(pattern, command, site.roots.home):
                    yield [*matching, rule]
            case HostPattern(port=port), HostAccess(host=str()) as access:
                if matches(rule, on_port := replace(access, port=port), site):
                    others = dict.fromkeys((*candidates.present, rule))
                    yield [other for other in others if matches(other, on_port, site)]
            case _:
                yield [*totals, rule]


def nearly_matches(rule: Rule, situation: Situation) -> bool:
    """Return whether a `matches` may fail only by how closely an unknown word is read."""
    if not rule.conditions or not (command := situation.command):
        return False
    tests = (c.test for c in rule.conditions if isinstance(c.test, AlsoMatches))
    return commands.has_unknown_word(command) and any(
        isinstance(pattern, CommandPattern)
        and commands.shares_program(pattern, commands.with_program_of(pattern, command))
        and truth(Condition(AlsoMatches((pattern,))), situation) is False
        for test in tests
        for pattern in test.patterns
    )
