"""From a request to its outcome: match each effect, resolve it, and finalize."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from handrail.effects.catalogue import Catalogue
from handrail.effects.environment import Environment
from handrail.effects.requests import effects_of
from handrail.language.asked_facts import asked_facts
from handrail.language.policy import Policy, Rule
from handrail.language.viewpoints import Viewpoint, viewpoints
from handrail.model.effects import Command, Effect, PathAccess, ToolCall, cause_of
from handrail.model.request import Context, Request
from handrail.model.roots import Roots
from handrail.model.scope import Scope, scopes_in_play
from handrail.model.vocabulary import SETTING_SUBJECTS, Decision, Subject
from handrail.patterns.commands import CommandPattern
from handrail.semantics import commands, paths
from handrail.semantics.conditions import (
    Situation,
    SortedRules,
    rule_presence,
    situations,
    sort_rules,
)
from handrail.semantics.context import ResolvedContext, resolve_context
from handrail.semantics.finalize import finalize
from handrail.semantics.findings import Finding, strictest
from handrail.semantics.match import matches, subjects_of
from handrail.semantics.naming import Namer
from handrail.semantics.outcome import Outcome, stricter_of, tightened
from handrail.semantics.paths import Site
from handrail.semantics.precedence import MatchedRule, rank
from handrail.semantics.prefilter import Prefilter
from handrail.semantics.resolve import (
    MatchedDeclaration,
    MatchSet,
    Resolution,
    could_be_stricter,
    resolve,
)
from handrail.semantics.traits import Traits, traits_of
from handrail.semantics.unknowns import nearly_matches, possible_matches
from handrail.semantics.watched import watched

_NO_RULES = SortedRules((), ())
_Readings = Mapping[str, Sequence[Effect]]


class _Step(NamedTuple):
    """One effect's way through the semantics."""

    effect: Effect
    context: ResolvedContext
    near: list[Rule]
    """The rules whose patterns match it or might, whatever their conditions."""
    matching: list[Rule]
    candidates: list[Rule]
    """The rules that its unknown part might concern, at a glance."""
    ranked: list[MatchedRule]
    resolution: Resolution
    nearly_matches: bool
    """An unknown word comes near the pattern of a `matches` condition."""

    @property
    def is_borderline(self) -> bool:
        if self.nearly_matches:
            return True
        if self.resolution.opaque or not isinstance(self.effect, Command):
            return False
        possible = (
            Finding(rule.decision, rule.scope.kind.source, rule, rule.locked, layer=rule.layer)
            for rule in self.candidates
        )
        return could_be_stricter(possible, self.resolution.findings, self.context)


class Evaluator:
    """Judges requests by a policy, without OPA."""

    def __init__(self, policy: Policy, environment: Environment | None = None) -> None:
        self.policy = policy
        self.environment = replace(
            environment or Environment(), watched=list(watched(policy)), asked=asked_facts(policy)
        )
        self._rules, self._namer = Prefilter(policy.rules), Namer(policy)
        self._effects: dict[Request, list[Effect]] = {}
        self._contexts: dict[tuple[Context, SortedRules], ResolvedContext] = {}
        self._viewpoints = viewpoints(policy)
        self._viewpoint: Viewpoint | None = None

    def replacing(self, rule: Rule, *others: Rule) -> Self:
        """Return an evaluator with others of a rule's scope and subject, or none, in its place."""
        changed = copy.copy(self)
        changed._rules = self._rules.replacing(rule, others)
        return changed

    def moved_to(self, environment: Environment) -> Self:
        """Return an evaluator of the same rules in another environment with the same roots."""
        moved, own = copy.copy(self), self.environment
        moved.environment = replace(environment, watched=own.watched, asked=own.asked)
        moved._effects = {}
        return moved

    def effects(self, request: Request) -> list[Effect]:
        """Return the effects of the request's action."""
        if request not in self._effects:
            self._effects[request] = effects_of(request, self.environment, self.policy.catalogue)
        return self._effects[request]

    def site(self, effect: Effect | None = None) -> Site:
        """Return where an effect is judged. A linked worktree stands for the workspace."""
        worktree = effect.workspace if isinstance(effect, Command | PathAccess) else None
        roots = Roots(worktree or self.environment.workspace, self.environment.home)
        return Site(roots, self.environment.files.ignores_case)

    def match(self, request: Request, *wanted: Rule) -> bool:
        """Return whether all these rules bear on the action, whatever their scopes."""
        found = self.situations(request)
        return all(
            any(self.bears(rule, s) and rule_presence(rule, s) for s in found) for rule in wanted
        )

    def situations(self, request: Request) -> list[Situation]:
        """Return each effect of the request's action, with what conditions can ask about it."""
        return self._situations(self.effects(request), request)

    def other_readings(self, request: Request) -> dict[str, list[Effect]]:
        """Return the action's effects from each viewpoint that finds others."""
        readings = {}
        for name, own in self._viewpoints.items():
            asked = replace(self.environment.asked, tools=own.tools)
            environment = replace(self.environment, asked=asked)
            readings[name] = effects_of(request, environment, Catalogue(own.additions))
        return {name: found for name, found in readings.items() if found != self.effects(request)}

    def decide(self, request: Request) -> Outcome:
        """Return the outcome of a request."""
        return self.judge(self.effects(request), request, self.other_readings(request))

    def judge(
        self, effects: Sequence[Effect], asked: Context, others: _Readings | None = None
    ) -> Outcome:
        """Return the outcome of an action that has these effects, and any other readings.

        A subagent's action is judged as its parent's too, and the stricter outcome stands.
        """
        own = self._by_every_reading(effects, asked, others or {})
        if asked.parent is None:
            return own
        as_parent = replace(asked, agent=asked.parent)
        return stricter_of(self._by_every_reading(effects, as_parent, others or {}), own)

    def _by_every_reading(
        self, effects: Sequence[Effect], asked: Context, others: _Readings
    ) -> Outcome:
        outcomes = {
            name: self._seen_from(self._viewpoints[name])._judge(others[name], asked)
            for name in sorted(others)
        }
        doubting = {name for name in others if not self._judge(others[name], asked).preapproved}
        return tightened(self._judge(effects, asked), outcomes, doubting)

    def _seen_from(self, viewpoint: Viewpoint) -> Self:
        """Keep the viewpoint's own rules, and everyone's about tools and what is opaque."""
        seen, layers = copy.copy(self), viewpoint.layers
        shared = (Subject.TOOL, Subject.OPAQUE)
        seen._rules = self._rules.keeping(lambda r: r.layer in layers or r.subject in shared)
        seen._contexts, seen._viewpoint = {}, viewpoint
        return seen

    def _judge(self, effects: Sequence[Effect], asked: Context) -> Outcome:
        steps: list[_Step] = []
        for situation in self._situations(effects, asked):
            steps.append(self._step(situation, steps))
        resolutions = [step.resolution for step in steps]
        final, preapproved, findings = finalize(resolutions, self._context(asked, _NO_RULES))
        deciding = strictest(findings).decision
        return Outcome(
            decision=final.decision,
            resolved=strictest(f for part in resolutions for f in part.findings).decision,
            source=final.source,
            rule=final.rule,
            classes=tuple(sorted({name for part in resolutions for name in part.classes})),
            asks=tuple(
                sorted({f.about for f in findings if f.about and f.decision is Decision.ASK})
            ),
            preapproved=preapproved,
            deciders=tuple(f.rule for f in findings if f.rule and f.decision is deciding),
            consulted=tuple(rule for step in steps for rule in self._consulted(step)),
            borderline=any(step.is_borderline for step in steps),
            granting=tuple(
                frozenset(found.layer for found in part.grants if found.layer and not found.about)
                for part in resolutions
            ),
        )

    def _situations(self, effects: Sequence[Effect], asked: Context) -> list[Situation]:
        sites, scopes = list(map(self.site, effects)), scopes_in_play(asked)
        traits = [self._declared_traits(effect, scopes) for effect in effects]
        return list(situations(effects, sites, traits, asked))

    def _declared_traits(self, effect: Effect, scopes: tuple[Scope, ...]) -> Traits:
        traits = traits_of(effect, self.site(effect))
        declared = (declaration.classes for declaration in self._declarations(effect, scopes))
        return traits._replace(classes=traits.classes.union(*declared))

    def _context(self, asked: Context, settings: SortedRules) -> ResolvedContext:
        who = Context(
            agent=asked.agent,
            space=asked.space,
            mode=asked.mode,
            approver=asked.approver,
            approved=asked.approved,
        )
        if (who, settings) not in self._contexts:
            context = resolve_context(
                who, self.policy, settings.present, self.site(), self._namer, settings.undecided
            )
            viewpoint = self._viewpoint
            self._contexts[who, settings] = context.seen_from(viewpoint) if viewpoint else context
        return self._contexts[who, settings]

    def _step(self, situation: Situation, earlier: Sequence[_Step]) -> _Step:
        effect, site, scopes = situation.effect, situation.site, scopes_in_play(situation.context)
        settings = sort_rules(self._rules.about(scopes, SETTING_SUBJECTS), situation)
        context, traits = self._context(situation.context, settings), traits_of(effect, site)
        if traits.kind is Subject.SQL and not self._rules.about(scopes, [Subject.SQL]):
            traits = traits._replace(neutral=True)
        by_pattern = self._matching(effect, traits, scopes)
        present, undecided = sort_rules(by_pattern, situation)
        matching = list(present)
        if isinstance(effect, Command) and not effect.tentative:
            matching += self._of_runners(effect, earlier)
        near = self._candidates(effect, traits, scopes) if traits.unknown else []
        candidates = sort_rules(near, situation)
        alternatives = [[*matching, rule] for rule in undecided]
        alternatives += possible_matches(effect, matching, candidates, site)
        ranked = partial(rank, site=site, namer=self._namer, unknown_options=traits.unknown_options)
        cause = None if traits.kind is Subject.OPAQUE else cause_of(effect)
        matched = MatchSet(
            rules=ranked(matching),
            of_cause=() if cause is None else earlier[cause].ranked,
            alternatives=list(map(ranked, alternatives)),
            declarations=self._declarations(effect, scopes),
            guarded=self._is_guarded(effect, site),
        )
        resolution = resolve(traits, matched, context)
        possible = [*candidates.present, *candidates.undecided]
        near += by_pattern
        opaque_rules = self._rules.about(scopes, [Subject.OPAQUE])
        close = any(nearly_matches(rule, situation) for rule in (*near, *opaque_rules))
        return _Step(
            effect, context, near, matching, possible, list(matched.rules), resolution, close
        )

    def _matching(self, effect: Effect, traits: Traits, scopes: Sequence[Scope]) -> list[Rule]:
        near, site = self._rules.near(scopes, subjects_of(traits.kind), effect), self.site(effect)
        return [rule for rule in near if matches(rule, effect, site)]

    def _of_runners(self, command: Command, earlier: Sequence[_Step]) -> Iterator[Rule]:
        """Yield the rules for the command's runners that spell its program too."""
        launched: Effect = command
        while isinstance(launched, Command) and launched.runner is not None:
            runner = earlier[launched.runner]
            for rule in runner.matching:
                if command.programs[0] in self._namer.naming(rule).runs:
                    yield rule
            launched = runner.effect

    def _candidates(self, effect: Effect, traits: Traits, scopes: Sequence[Scope]) -> list[Rule]:
        rules = self._rules.about(scopes, subjects_of(traits.kind))
        if not isinstance(effect, Command):
            return rules
        return [
            rule
            for rule in rules
            if isinstance(rule.pattern, CommandPattern)
            and commands.shares_program(rule.pattern, effect)
        ]

    def _declarations(self, effect: Effect, scopes: tuple[Scope, ...]) -> list[MatchedDeclaration]:
        if not isinstance(effect, ToolCall):
            return []
        return [
            MatchedDeclaration(declaration.scope, frozenset(declaration.classes), declaration.layer)
            for declaration in self._namer.declarations(effect.tool, scopes)
        ]

    def _is_guarded(self, effect: Effect, site: Site) -> bool:
        if not isinstance(effect, PathAccess) or effect.kind is Subject.READ or not effect.path:
            return False
        path, imports = effect.path, self.policy.guarded_imports
        return any(site.within(guarded, path) for guarded in self.environment.guardrails) or any(
            paths.matches(imported, path, site) for imported in imports
        )

    def _consulted(self, step: _Step) -> Iterator[Rule]:
        yield from step.near
        context = step.context
        classes = step.resolution.classes | step.resolution.traits.possible_classes
        actions = self._rules.about(context.scopes, [Subject.ACTION])
        yield from (rule for rule in actions if str(rule.pattern) in classes)
        if step.resolution.opaque:
            yield from self._rules.about(context.scopes, [Subject.OPAQUE])

    def bears(self, rule: Rule, situation: Situation) -> bool:
        """Return whether the rule is about the effect, whatever its scope and its conditions."""
        effect, site, scopes = situation.effect, situation.site, scopes_in_play(situation.context)
        traits = self._declared_traits(effect, scopes)
        declarations = self._declarations(effect, scopes)
        if rule.subject is Subject.ACTION:
            return str(rule.pattern) in traits.classes
        if rule.subject is Subject.OPAQUE:
            undeclared = traits.kind is Subject.TOOL and not traits.neutral and not declarations
            return undeclared or traits.kind is Subject.OPAQUE
        return rule.subject in subjects_of(traits.kind) and matches(rule, effect, site)
