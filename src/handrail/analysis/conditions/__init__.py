"""Cutting a cell up by the conditions of its rules, and making examples in which they hold."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from msgspec import structs

from handrail.analysis.cells import Cell, Circumstances, Example
from handrail.analysis.clauses import Clause, clauses_in
from handrail.analysis.conditions.patterns import sees_runners, settled_by_pattern
from handrail.analysis.conditions.truths import Choices, all_circumstances
from handrail.analysis.layouts import IN_HOME
from handrail.analysis.rulebook import Rulebook
from handrail.analysis.scene_finder import SceneFinder, is_about_target
from handrail.language.policy import Rule
from handrail.model.vocabulary import Subject
from handrail.patterns.conditions import AlsoMatches, Condition, HasOption, InWorktree, PathIs, Test
from handrail.semantics.conditions import Truth, truth
from handrail.subjects import Pattern
from handrail.subjects.scenes import Scene
from handrail.subjects.variations import variations

MAX_CIRCUMSTANCES = 512
"""For one cell. Past this, only the plainest are tried."""
_EXAMPLES_STAGED = 3
_SCENES_TRIED = 3

_Examples = Callable[[], Iterable[Example]]


class ConditionSplitter:
    """Tells apart the circumstances in which different conditional rules count for a cell."""

    def __init__(self, books: Sequence[Rulebook]) -> None:
        self._books, self._catalogue = books, books[-1].policy.catalogue
        settings = {setting for book in books for setting in clauses_in(book.settings)}
        self._settings = sorted(setting for setting in settings if setting.conditions)
        self._circumstances = cache(self._enumerate)
        self._staged = cache(self._staging)

    def split(self, cell: Cell, changed: Collection[object]) -> tuple[list[Cell], bool]:
        """Return the cell in each of its circumstances, and whether those are all.

        A cell that has a cause was split before, and is now split by the rules of that command.
        """
        rules = self._conditional_rules(cell)
        if not rules:
            return [cell], True
        tests = dict.fromkeys(condition.test for rule in rules for condition in rule.conditions)
        choices = tuple((test, self._possible_truths(test, cell)) for test in tests)
        found, is_whole = self._circumstances(rules, choices, cell.circumstances.mode)
        about = [*(cell.cause or cell.matched), *(r for r in rules if r.subject is Subject.OPAQUE)]
        about.sort(key=lambda rule: (rule.is_setting, rule not in changed, not rule.conditions))
        parts = [
            structs.replace(
                cell,
                circumstances=cell.circumstances.joined(circumstances),
                examples=self._staged(cell.examples, circumstances, tuple(about)),
                minor=cell.minor or bool(circumstances.unknown),
            )
            for circumstances in found
        ]
        return parts, is_whole

    def examples_for(self, rules: Sequence[Clause], examples: _Examples) -> Iterable[Example]:
        """Return the examples, changed so that the conditions of all these rules hold."""
        wanted = tuple(condition for rule in rules for condition in rule.conditions)
        if not wanted:
            return examples()
        return self._staging(examples, Circumstances(holding=wanted), tuple(rules))()

    @cached_property
    def finder(self) -> SceneFinder:
        """A finder that gathers the facts which any of the policies asks about."""
        rules = tuple(rule for book in self._books for rule in book.policy.rules)
        return SceneFinder(replace(self._books[-1].policy, rules=rules))

    def _conditional_rules(self, cell: Cell) -> tuple[Clause, ...]:
        clauses = cell.cause or (*cell.matched, *cell.candidates)
        rules = [clause for clause in clauses if clause.conditions]
        if not self._settings:
            return tuple(rules)
        traits = cell.traits
        classes = traits.classes.union(traits.possible_classes, *(c.classes for c in clauses))
        if cell.cause:
            classes = frozenset({"process_spawn"}) - classes
        rules += (s for s in self._settings if s.subject is Subject.ACTION and str(s) in classes)
        if not cell.cause and (traits.may_be_opaque or any(rule.restricts for rule in rules)):
            rules += (setting for setting in self._settings if setting.subject is Subject.OPAQUE)
        return tuple(rules)

    def _possible_truths(self, test: Test[Pattern], cell: Cell) -> tuple[Truth, ...]:
        """Rule out what the cell's target shows to be impossible."""
        if not isinstance(test, AlsoMatches | HasOption | InWorktree | PathIs):
            return False, True, None
        is_command = bool(cell.cause) or cell.traits.kind is Subject.COMMAND
        rules = cell.cause or (*cell.matched, *cell.candidates)
        askers = [rule for rule in rules if any(c.test == test for c in rule.conditions)]
        if not askers:  # an `opaque` rule asks about a command that the cell does not show
            return False, True, None
        if cell.traits.unknown and not cell.cause:
            is_open = not is_command or all(rule in cell.candidates for rule in askers)
            return (None,) if is_open else (False, True, None)
        # A runner's rule is judged on another effect than the rules of the program that it starts.
        by_runner = any(sees_runners(rule.pattern, test) for rule in askers)
        for rule in askers if is_command else rules:
            known = settled_by_pattern(rule.pattern, test, self._catalogue)
            if known or (known is False and not by_runner):
                return (known,)
        return (False, True, None) if isinstance(test, PathIs) else (False, True)

    def _enumerate(
        self, rules: tuple[Clause, ...], choices: Choices, mode: str | None
    ) -> tuple[list[Circumstances], bool]:
        return all_circumstances(rules, choices, mode, self._catalogue, MAX_CIRCUMSTANCES)

    def _staging(
        self, plain: _Examples, circumstances: Circumstances, about: tuple[Clause, ...]
    ) -> _Examples:
        def examples() -> Iterator[Example]:
            for example in itertools.islice(plain(), _EXAMPLES_STAGED):
                start = Scene(example.request)
                yield from (_in(s, example) for s in self._scenes(start, circumstances, about))

        return examples

    def _scenes(
        self, start: Scene, circumstances: Circumstances, about: tuple[Clause, ...]
    ) -> Iterator[Scene]:
        """Yield scenes that keep to the first of the rules, and to others if the target changes."""
        wanted = circumstances.holding
        written: list[Rule | None] = [
            rule for clause in about for book in self._books if (rule := book.written(clause))
        ]
        kept_to = written if any(map(is_about_target, wanted)) else written[:1]
        for rule in (*kept_to[: 2 * _SCENES_TRIED], None):
            for scene in itertools.islice(self.finder.scenes(start, wanted, rule), _SCENES_TRIED):
                yield from self._leaving_unknown(scene, circumstances.unknown)

    def _leaving_unknown(self, scene: Scene, tests: Sequence[Test[Pattern]]) -> Iterator[Scene]:
        if not tests:
            yield scene
            return
        varied = (variation.scene for variation in variations(tests[0], scene))
        for candidate in itertools.chain([scene], varied):
            situations = self.finder.evaluator(candidate.surroundings).situations(candidate.request)
            if any(truth(Condition(tests[0]), situation) is None for situation in situations):
                yield from self._leaving_unknown(candidate, tests[1:])
                return


def _in(scene: Scene, example: Example) -> Example:
    """Put the example in the scene. A path outside the workspace is placed as in a suite."""
    around = scene.surroundings
    leaves_workspace = around.worktree or any(path.startswith("..") for path, _ in around.paths)
    if not around.paths and not around.worktree:
        around = structs.replace(
            example.surroundings, branch=around.branch or example.surroundings.branch
        )
    roots = IN_HOME if leaves_workspace else example.roots
    return example._replace(request=scene.request, roots=roots, surroundings=around)
