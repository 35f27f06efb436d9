"""The classes that a rule names: those that all it matches has, as far as its own words show."""

from collections import defaultdict
from functools import cache

from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.environment import Environment
from handrail.language.policy import Declaration, Policy, Rule
from handrail.model.effects import Command, Effect
from handrail.model.roots import Roots
from handrail.model.scope import WORKSPACE, Scope
from handrail.model.vocabulary import WRITING_SUBJECTS, Decision, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.paths import PathPattern
from handrail.patterns.tools import ToolPattern
from handrail.semantics import paths
from handrail.semantics.commands import Words, with_home
from handrail.semantics.globs import STAR, fits
from handrail.semantics.paths import CREDENTIALS, NOT_CREDENTIALS, Site
from handrail.semantics.traits import implied_classes, traits_of
from handrail.subjects.command.calls import pattern_call
from handrail.subjects.protocol import Naming

# No pattern spells these folders, so only a relative path lies in this workspace.
_NOWHERE = Roots(workspace="/\x01/\x02", home="/\x03")


class Namer:
    """Works out what the rules of one policy name, once for each rule."""

    def __init__(self, policy: Policy) -> None:
        self._catalogues = {part.layer: part.catalogue for part in policy.layers}
        self._declarations: dict[Scope, list[Declaration]] = defaultdict(list)
        for declaration in policy.declarations:
            self._declarations[declaration.scope].append(declaration)
        self._nowhere = Environment(workspace=_NOWHERE.workspace, home=_NOWHERE.home)
        self.naming = cache(self._naming)

    def named_classes(self, rule: Rule, site: Site) -> frozenset[str]:
        """Return the classes that the rule names at this site."""
        classes, pattern = self.naming(rule).classes, rule.pattern
        writes = rule.subject in WRITING_SUBJECTS
        if writes and isinstance(pattern, PathPattern) and paths.lies_outside(pattern, site):
            return classes | {"write_outside_worktree"}
        return classes

    def declarations(self, tool: str, scopes: tuple[Scope, ...]) -> list[Declaration]:
        """Return the declarations of these scopes that match the tool."""
        in_play = (found for scope in scopes for found in self._declarations.get(scope, ()))
        return [declaration for declaration in in_play if fits(declaration.pattern.name, tool)]

    def _naming(self, rule: Rule) -> Naming:
        if rule.is_packs_ask:
            return Naming()
        match rule.pattern:
            case CommandPattern(words=words):
                naming = self._of_command(words, self._catalogues[rule.layer])
                # A deny stops the runner itself, unless a narrower rule overrides it there.
                return Naming(naming.classes) if rule.decision is Decision.DENY else naming
            case ToolPattern(name=name):
                declarations = self.declarations(name, (rule.scope, WORKSPACE))
                own = (found.classes for found in declarations if found.layer == rule.layer)
                return Naming(frozenset().union(*own))
            case PathPattern() as pattern if rule.subject is Subject.READ:
                if CREDENTIALS.has_all(pattern) and not NOT_CREDENTIALS.has_all(pattern):
                    return Naming(frozenset({"secret_access"}))
        return Naming(implied_classes(rule.subject))

    def _of_command(self, words: Words, catalogue: Catalogue) -> Naming:
        effects = self._effects(words, catalogue)
        classes = (traits_of(effect, Site(_NOWHERE)).classes for effect in effects)
        runs = _launched(effects)
        if STAR in runs and STAR in words[:-1]:  # `uv run * pytest` spells out pytest too
            runs = _launched(
                self._effects(tuple(word for word in words if word != STAR), catalogue)
            )
        return Naming(
            implied_classes(Subject.COMMAND).union(*classes),
            frozenset(program for program in runs if STAR not in program),
        )

    def _effects(self, words: Words, catalogue: Catalogue) -> list[Effect]:
        """Run the catalogue on the words, with their wildcards unknown, where no file exists."""
        collector = EffectCollector(self._nowhere)
        call = pattern_call(with_home(words, _NOWHERE.home), _NOWHERE.workspace)
        catalogue.run(call, collector, lambda *_, **__: None)
        return collector.effects


def _launched(effects: list[Effect]) -> set[str]:
    commands = (effect for effect in effects if isinstance(effect, Command))
    return {command.programs[0] for command in commands if command.runner is not None}
