"""A policy's boundary cases, in an order that does not depend on the order of its lines."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from msgspec import structs

from handrail.analysis.conditions.truths import can_all_hold
from handrail.analysis.scene_finder import SceneFinder, is_about_target
from handrail.effects.suite_environment import suite_environment
from handrail.language.policy import Policy, Rule
from handrail.model.request import Request
from handrail.model.scope import WORKSPACE, ScopeKind
from handrail.model.vocabulary import Decision, Dial, Stage, Subject
from handrail.patterns.conditions import Condition, InWorktree
from handrail.patterns.unify import BudgetExceeded
from handrail.semantics import Outcome
from handrail.semantics.precedence import overrides
from handrail.subjects import Pattern
from handrail.subjects.samples import Sample
from handrail.subjects.scenes import NO_SURROUNDINGS, Scene, Surroundings
from handrail.subjects.variations import Variation
from handrail.testing.boundaries.boundary import (
    OVERLAP,
    Boundary,
    SuiteDocument,
    place_of,
    rule_title,
)
from handrail.testing.boundaries.conditions import around_conditions, meeting_conditions
from handrail.testing.boundaries.rivals import Likeness, Rivals, arena, likeness
from handrail.testing.boundaries.settings import (
    READ_ONLY,
    declaration_samples,
    default_samples,
    dial_samples,
    in_scopes,
    samples_of,
)
from handrail.testing.suites import Case, Suite

MAX_LIKE_OVERLAPS = 16
"""After so many cases with like rules, a rule is paired only with those that have no such case."""

_Tally = Counter[tuple[Rule, Likeness]]


class Boundaries:
    """All the boundary cases of one policy."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        # Of two rules that read alike, the policy's own stands for the pack's.
        own_first = sorted(policy.rules, key=lambda rule: rule.pack is not None)
        by_title = {rule_title(rule): rule for rule in reversed(own_first)}
        self.rules = sorted(
            (by_title[title] for title in sorted(by_title)),
            key=lambda rule: (rule.pack is not None, rule.scope != WORKSPACE),
        )
        """The rules that get cases."""
        self.declarations = list(policy.declarations)
        self._outcomes: dict[tuple[Request, Surroundings], Outcome] = {}
        self._every_rule, self._rivals = self.rules, Rivals(self.rules)

    @cached_property
    def links(self) -> dict[str, str]:
        """The symbolic links that the cases need."""
        return {
            link: target
            for rule in self.rules
            for sample in self._samples(rule)
            for link, target in sample.links.items()
        }

    @cached_property
    def finder(self) -> SceneFinder:
        """The finder that judges the cases, among those links."""
        return SceneFinder(self.policy, self.links)

    def __iter__(self) -> Iterator[Boundary]:
        overlaps: _Tally = Counter()
        for rule in self.rules:
            yield from self.of_rule(rule)
            yield from self._overlaps(rule, overlaps)
            yield from self._class_overlaps(rule)
        for title, samples in declaration_samples(self.declarations, self._every_rule):
            yield from self._of_setting(title, samples)
        for space, agent in sorted(self.policy.dials):
            yield from self._of_dial(space, agent)
        yield from self._of_defaults()

    def documents(self, boundaries: Iterable[Boundary]) -> list[SuiteDocument]:
        """Divide the cases among few documents. Those of the first need no `files` or `git`."""
        plain: list[Boundary] = []
        groups: list[tuple[Surroundings, list[Boundary]]] = []
        for boundary in boundaries:
            if boundary.surroundings == NO_SURROUNDINGS:
                plain.append(boundary)
                continue
            for at, (surroundings, cases) in enumerate(groups):
                if joined := surroundings.joined(boundary.surroundings):
                    groups[at] = joined, [*cases, boundary]
                    break
            else:
                groups.append((boundary.surroundings, [boundary]))
        documents = [SuiteDocument({"links": self.links} if self.links else {}, plain)]
        for surroundings, cases in groups:
            decide = self.finder.evaluator(surroundings).decide
            judged = [case._replace(outcome=decide(case.request)) for case in cases]
            documents.append(SuiteDocument(surroundings.suite_keys(), judged))
        return documents

    def suites(self, boundaries: Iterable[Boundary]) -> list[Suite]:
        """Return the cases as suites that need no file. A case is located at its rule."""
        file = self.policy.modules[0].file.path

        def case(boundary: Boundary) -> Case:
            place = place_of(boundary.rule) if boundary.rule else (file, 1)
            return Case(boundary.name, boundary.request, boundary.expected, *place)

        return [
            Suite(file, tuple(map(case, cases)), suite_environment(**keys), file)
            for keys, cases in self.documents(boundaries)
        ]

    def of_rule(self, rule: Rule) -> list[Boundary]:
        """Return the cases on both sides of one rule, and of each of its conditions."""
        plain = [s._replace(request=in_scopes(s.request, rule.scope)) for s in self._samples(rule)]
        samples = [meeting_conditions(self.finder, rule, sample) for sample in plain]
        # Another rule may stop the plainest match, as `network * deny` does `wget x`.
        pairs = zip(plain, samples, strict=True)
        own = [sample for sample, met in pairs if self._decide(met.scene).is_decided_by(rule)]
        match = (own or plain)[0].request
        for further in () if own else self._further(rule, plain, samples):
            if self._decide(further.scene).is_decided_by(rule):
                samples, match = [*samples, further], further.scene.plain
                break
        scene = self.finder.find(Scene(match), rule.conditions, rule) or Scene(match)
        samples += around_conditions(self.finder, rule, match)
        found = list(self._placed(rule, [*samples, *self._around(rule, scene)]))
        for condition in itertools.filterfalse(is_about_target, rule.conditions):
            # The plainest match may be stopped anyway, as `tee x` is in a read-only mode.
            is_needed = partial(self._needs, rule, condition)
            if not any(map(is_needed, reversed(found))):
                others = (
                    Variation(f"{label}, {sample.label}", varied)
                    for sample in (*own[1:], *_asking_for_help(own))
                    for label, varied in around_conditions(self.finder, rule, sample.request)
                )
                found += itertools.islice(filter(is_needed, self._placed(rule, others)), 1)
        return found

    def _further(
        self, rule: Rule, plain: list[Sample], samples: list[Variation]
    ) -> Iterator[Variation]:
        """Yield matches that may get past whatever stops a rule's plain ones."""
        for scope in self.policy.scopes:
            for label, scene in samples if scope.kind is not rule.scope.kind else ():
                in_scope = structs.replace(scene, plain=in_scopes(scene.plain, scope))
                yield Variation(f"{label}, in {scope}", in_scope)
        for other in itertools.islice(self._rivals.like(rule), MAX_LIKE_OVERLAPS):
            if shared := self._shared_scene(rule, other):
                in_both = in_scopes(shared.plain, rule.scope, other.scope)
                label = f"under {rule_title(other)}"
                yield Variation(label, structs.replace(shared, plain=in_both))
        for sample in _asking_for_help(plain):
            yield meeting_conditions(self.finder, rule, sample)

    def overriding(self, rule: Rule) -> Iterator[tuple[Rule, Boundary]]:
        """Yield each rule that prevails over this one somewhere, with a case in which it does."""
        site = self.finder.evaluator().site()
        for other in Rivals([rule, *(r for r in self.rules if r is not rule)]).after(rule):
            scene = self._shared_scene(rule, other)
            sets_aside = other.subject is rule.subject and overrides(other, rule, site)
            for case in self._overlap(scene, rule, other) if scene else ():
                prevails = sets_aside or case.outcome.is_decided_by(other)
                if prevails and not case.outcome.is_decided_by(rule):
                    yield other, case

    def _needs(self, rule: Rule, condition: Condition[Pattern], case: Boundary) -> bool:
        """Tell whether the case would fail if the rule lost the condition."""
        if rule not in case.outcome.consulted or case.outcome.is_decided_by(rule):
            return False
        others = tuple(other for other in rule.conditions if other is not condition)
        evaluator = self.finder.evaluator(case.surroundings)
        outcome = evaluator.replacing(rule, structs.replace(rule, conditions=others)).decide(
            case.request
        )
        return case._replace(outcome=outcome).expected != case.expected

    def _samples(self, rule: Rule) -> Iterable[Sample]:
        return samples_of(rule.subject, rule.pattern)

    def _of_dial(self, space: str, agent: str) -> Iterable[Boundary]:
        title = f"space {space}: autonomy {agent} {self.policy.dials[space, agent]}"
        return self._of_setting(title, dial_samples(space, agent))

    def _of_defaults(self) -> Iterator[Boundary]:
        return self._of_setting("defaults", default_samples())

    def _of_setting(self, title: str, samples: Iterable[Sample]) -> Iterator[Boundary]:
        scenes = (Variation(sample.label, Scene(sample.request)) for sample in samples)
        return self._judged(title, scenes, None)

    def _around(self, rule: Rule, match: Scene) -> Iterator[Variation]:
        """Yield the same action, asked for by others or elsewhere."""
        request, scope = match.plain, rule.scope
        others = {}
        if scope != WORKSPACE:
            others[f"not in {scope}"] = replace(request, agent=None, space=None)
        if rule.decision is not Decision.DENY and arena(rule) is not Subject.WRITE:
            others["in a read-only mode"] = replace(request, mode=READ_ONLY)
        if rule.decision is not Decision.ALLOW:  # it would still hold, unless a condition is added
            mode = READ_ONLY if rule.decision is Decision.DENY else request.mode
            stage = Stage.COMMIT if arena(rule) is Subject.WRITE else request.stage
            others[f"in {mode} mode, at the {stage} stage"] = replace(
                request, mode=mode, stage=stage
            )
        if rule.decision is Decision.ASK:
            for (space, agent), dial in sorted(self.policy.dials.items()):
                free = replace(request, space=space, agent=agent)
                if dial is Dial.ACT_FREELY and in_scopes(free, scope) == free:
                    others[f"by {agent}, who acts freely in {space}"] = free
        return (
            Variation(label, structs.replace(match, plain=other)) for label, other in others.items()
        )

    def _overlaps(self, rule: Rule, tally: _Tally) -> Iterator[Boundary]:
        """Yield a case shared with each later rule that could come out differently."""
        for other in self._rivals.after(rule):
            sides = (rule, likeness(other)), (other, likeness(rule))
            if self._has_enough(tally[sides[0]], tally[sides[1]], other):
                continue
            if scene := self._shared_scene(rule, other):
                tally.update(sides)
                yield from self._overlap(scene, rule, other)

    def _shared_scene(self, rule: Rule, other: Rule) -> Scene | None:
        wanted = rule.conditions + other.conditions
        if not can_all_hold(wanted, self.policy.catalogue):
            return None
        # Only a move to a worktree can bring a sample under a pattern that it misses.
        may_move = any(isinstance(condition.test, InWorktree) for condition in wanted)
        for request in shared_samples(rule, other):
            if not (may_move or self.finder.holds(Scene(request), (), rule)):
                continue
            scene = self._meeting_both(request, rule, other)
            if self.finder.evaluator(scene.surroundings).match(scene.request, rule, other):
                return scene
        return None

    def _has_enough(self, own: int, others: int, other: Rule) -> bool:
        """Tell whether a pair can go without a case, given how many like it each side has."""
        return min(own, others) > 0 and max(own, others) >= MAX_LIKE_OVERLAPS

    def _class_overlaps(self, rule: Rule) -> Iterator[Boundary]:
        """Yield the rule's sample in each further scope that has a rule for one of its classes."""
        if rule.subject is Subject.ACTION or not self._rivals.for_classes:
            return
        request = in_scopes(rule.targets.sample(rule.subject), rule.scope)
        classes = self._decide(Scene(request)).classes
        for other in self._rivals.for_classes:
            joins = other.scope.kind not in (rule.scope.kind, ScopeKind.WORKSPACE)
            if joins and str(other.pattern) in classes:
                yield from self._overlap(self._meeting_both(request, rule, other), rule, other)

    def _meeting_both(self, request: Request, rule: Rule, other: Rule) -> Scene:
        wanted = rule.conditions + other.conditions
        return self.finder.find(Scene(request), wanted, rule) or Scene(request)

    def _overlap(self, scene: Scene, rule: Rule, other: Rule) -> Iterator[Boundary]:
        in_both = structs.replace(scene, plain=in_scopes(scene.plain, rule.scope, other.scope))
        label = f"{OVERLAP}{rule_title(other)}"
        return self._judged(rule_title(rule), [Variation(label, in_both)], rule)

    def _placed(self, rule: Rule, samples: Iterable[Variation]) -> Iterator[Boundary]:
        """Judge samples, and name each for the side of the rule on which it falls."""
        for case in self._judged(rule_title(rule), samples, rule):
            in_play = in_scopes(case.request, rule.scope) == case.request
            inside = in_play and self.finder.evaluator(case.surroundings).match(case.request, rule)
            label = f"{'inside' if inside else 'outside'}: {case.label}"
            yield case._replace(label=label, is_inside=inside)

    def _judged(
        self, title: str, samples: Iterable[Variation], rule: Rule | None
    ) -> Iterator[Boundary]:
        seen = set()
        for label, scene in samples:
            if (key := (scene.request, scene.surroundings)) not in seen:
                seen.add(key)
                outcome = self._decide(scene)
                if not outcome.borderline:
                    yield Boundary(title, label, scene.request, outcome, rule, scene.surroundings)

    def _decide(self, scene: Scene) -> Outcome:
        key = scene.request, scene.surroundings
        if key not in self._outcomes:
            self._outcomes[key] = self.finder.evaluator(scene.surroundings).decide(scene.request)
        return self._outcomes[key]


def _asking_for_help(matches: Iterable[Sample]) -> Iterator[Sample]:
    """Yield commands with `--help`, since one that always writes may then have no effect."""
    for label, request, _ in matches:
        if line := request.command:
            yield Sample(f"{label}, with --help", replace(request, command=f"{line} --help"))


def shared_samples(rule: Rule, other: Rule) -> Iterator[Request]:
    """Yield actions that the patterns of both rules are likely to match."""
    subject = rule.subject if rule.subject is other.subject else Subject.DELETE
    with suppress(BudgetExceeded):
        yield from rule.targets.shared_samples(other.pattern, subject)
