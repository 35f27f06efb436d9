"""Whether a rule's conditions hold for an effect: True, False, or None if that cannot be known."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, assert_never

from handrail.language.policy import Rule
from handrail.model.effects import (
    Command,
    Effect,
    HostAccess,
    PathAccess,
    SqlStatement,
    ToolCall,
    cause_of,
)
from handrail.model.facts import NO_BRANCH
from handrail.model.layers import Layer, LayerKind
from handrail.model.request import Context
from handrail.model.vocabulary import Decision
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    Condition,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
)
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import PathPattern
from handrail.patterns.sql import SqlPattern
from handrail.patterns.tools import ToolPattern
from handrail.semantics import commands, hosts, paths, sql
from handrail.semantics.globs import fits
from handrail.semantics.match import matches_tool
from handrail.semantics.paths import Site
from handrail.semantics.traits import Traits
from handrail.subjects import Pattern

Truth = bool | None


class Situation(NamedTuple):
    """An effect, with all that a condition can ask about it."""

    effect: Effect
    site: Site
    context: Context
    used: frozenset[str] = frozenset()
    """The classes of the action's earlier effects."""
    possibly_used: frozenset[str] = frozenset()
    """The classes that their unknown parts could add, and those of presumed effects."""
    cause: Effect | None = None
    runners: tuple[Command, ...] = ()
    """The commands that launch its command, such as `uv run`."""

    @property
    def command(self) -> Command | None:
        """The effect, if it is a command. For an `opaque` rule, it may be the cause instead."""
        return next((e for e in (self.effect, self.cause) if isinstance(e, Command)), None)


class SortedRules(NamedTuple):
    """The rules that count in one situation."""

    present: tuple[Rule, ...]
    """All of their conditions hold."""
    undecided: tuple[Rule, ...]
    """Asks and denies with a condition that cannot be known, and none that fails."""


def situations(
    effects: Sequence[Effect], sites: Sequence[Site], traits: Sequence[Traits], context: Context
) -> Iterator[Situation]:
    """Yield the situation of each of an action's effects. A command and what it causes coincide."""
    causes = list(map(cause_of, effects))
    places = [at if cause is None else cause for at, cause in enumerate(causes)]
    first: dict[str, int] = {}
    first_possible: dict[str, int] = {}
    for place, own in zip(places, traits, strict=True):
        firsts = first_possible if own.presumed else first
        for name in own.classes:
            firsts[name] = min(place, firsts.get(name, place))
        for name in () if own.tentative else own.possible_classes:
            first_possible[name] = min(place, first_possible.get(name, place))
    for effect, site, own, place, cause in zip(effects, sites, traits, places, causes, strict=True):
        used, possibly_used = (
            frozenset(
                name
                for name, at in firsts.items()
                if at < place or (at == place and name not in own.classes)
            )
            for firsts in (first, first_possible)
        )
        causing = None if cause is None else effects[cause]
        situation = Situation(effect, site, context, used, possibly_used, causing)
        yield situation._replace(runners=tuple(_runners(situation.command, effects)))


def _runners(command: Command | None, effects: Sequence[Effect]) -> Iterator[Command]:
    runner = effects[command.runner] if command and command.runner is not None else None
    if isinstance(runner, Command):
        yield runner
        yield from _runners(runner, effects)


def sort_rules(rules: Iterable[Rule], situation: Situation) -> SortedRules:
    """Leave out the rules that are absent. An undecided allow is one of them."""
    judged = [(rule, rule_presence(rule, situation)) for rule in rules]
    return SortedRules(
        tuple(rule for rule, holds in judged if holds),
        tuple(r for r, holds in judged if holds is None and r.decision is not Decision.ALLOW),
    )


def rule_presence(rule: Rule, situation: Situation) -> Truth:
    """Return whether the rule's layer speaks for the effect, and all its conditions hold."""
    speaks = _speaks_for(rule.layer, situation)
    if speaks is False:
        return False
    holds = presence(rule.conditions, situation)
    return holds and speaks


def _speaks_for(layer: Layer, situation: Situation) -> Truth:
    """Tell whether a layer has a say in a situation.

    A folder speaks for its paths, for the commands that run in it, and for what those cause.
    """
    if layer.kind is not LayerKind.FOLDER:
        return True
    site, workspace = situation.site, situation.site.roots.workspace
    if isinstance(situation.effect, PathAccess):
        place = situation.effect.path
    elif command := situation.command:
        place, workspace = command.cwd, command.workspace or workspace
    else:
        return False
    folder = posixpath.join(workspace, layer.name)
    return None if place is None else site.within(folder, place)


def presence(conditions: Iterable[Condition[Pattern]], situation: Situation) -> Truth:
    """Return whether all the conditions hold."""
    truths = {truth(condition, situation) for condition in conditions}
    if False in truths:
        return False
    return None if None in truths else True


def truth(condition: Condition[Pattern], situation: Situation) -> Truth:
    """Return whether one condition holds."""
    passes = _passes(condition, situation)
    return None if passes is None else passes != condition.negated


def _passes(condition: Condition[Pattern], situation: Situation) -> Truth:
    effect, site, context = situation.effect, situation.site, situation.context
    match test := condition.test:
        case OnBranch(globs):
            branch = effect.facts.branch
            return None if branch is None else branch != NO_BRANCH and _fits_any(globs, branch)
        case InMode(modes):
            return context.mode in modes
        case AtStage(stages):
            return context.stage in stages
        case HasUsed(classes):
            return _has_used(classes, situation)
        case AlsoMatches(patterns):
            runners = situation.runners if condition.restricts else ()
            seen = [situation, *(Situation(runner, site, context) for runner in runners)]
            return _any(_also_matches(pattern, view) for pattern in patterns for view in seen)
        case RunsIn(folders):
            cwd = effect.cwd if isinstance(effect, Command) else None
            return None if cwd is None else any(paths.matches(f, cwd, site) for f in folders)
        case HasOption(globs):
            off = effect.switched_off if condition.loosens and isinstance(effect, Command) else ()
            standing = (glob for glob in globs if not any(fits(glob, name) for name in off))
            return _any(_has_option(effect, glob, site.roots.home) for glob in standing)
        case HasArgument(key, globs):
            args = effect.facts.args
            return None if args is None else any(k == key and _fits_any(globs, v) for k, v in args)
        case PathIs(fact):
            return effect.facts.of_path(fact)
        case InWorktree():
            return _in_worktree(effect)
    assert_never(test)


def _any(alternatives: Iterable[Truth]) -> Truth:
    truths = set(alternatives)
    if True in truths:
        return True
    return None if None in truths else False


def _fits_any(globs: Iterable[str], text: str) -> bool:
    return any(fits(glob, text) for glob in globs)


def _has_used(classes: frozenset[str], situation: Situation) -> Truth:
    before = situation.context.session.used
    if classes & situation.used.union(before or ()):
        return True
    return None if before is None or classes & situation.possibly_used else False


def _in_worktree(effect: Effect) -> Truth:
    if not isinstance(effect, PathAccess) or effect.path is None:
        return None
    return effect.worktree or effect.workspace is not None


def _has_option(effect: Effect, glob: str, home: str) -> Truth:
    if not isinstance(effect, Command):
        return False
    (option,) = commands.with_home((glob,), home)
    if commands.has_option(effect, option, home, potential=False):
        return True
    return None if commands.has_option(effect, option, home, potential=True) else False


def _also_matches(pattern: Pattern, situation: Situation) -> Truth:
    effect, site = situation.effect, situation.site
    match pattern, effect:
        case CommandPattern() as words, _:
            command = situation.command
            return command is not None and _matches_command(words, command, site)
        case PathPattern() as files, PathAccess(path=path):
            return None if path is None else paths.matches(files, path, site)
        case HostPattern() as wanted, HostAccess() as access:
            return _matches_host(wanted, access)
        case ToolPattern() as tools, ToolCall() as call:
            return matches_tool(tools, call)
        case SqlPattern() as statements, SqlStatement(keywords=keywords):
            return None if keywords is None else sql.matches(statements, keywords)
    return False


def _matches_command(pattern: CommandPattern, command: Command, site: Site) -> Truth:
    home = site.roots.home
    if commands.matches(pattern, command, home, generous=False):
        return True
    named = commands.with_program_of(pattern, command)
    doubtful = commands.has_unknown_word(command) and commands.could_match(pattern, named, home)
    return None if doubtful else False


def _matches_host(pattern: HostPattern, access: HostAccess) -> Truth:
    if access.host is None:
        return None
    if access.any_port and pattern.port is not None:
        return None if hosts.matches(pattern, access.host, pattern.port) else False
    return hosts.matches(pattern, access.host, access.port)
