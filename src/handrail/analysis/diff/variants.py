"""Other places and callers for a command, where its own effects may not hide its rule.

`command rm -f *.log allow` shows nothing under `delete path ./** ask`, until it is run in `/tmp`.
"""

import itertools
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from handrail.analysis.cells import Example, context_in
from handrail.analysis.clauses import Clause, with_pattern
from handrail.analysis.rulebook import Rulebook
from handrail.model.request import Context
from handrail.model.roots import Roots
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.paths import PathPattern

_COMMANDS = 2
_FOLDERS = 8
_CALLERS = 8


class ContextVariants:
    """Asks an example again in the folders, and for the callers, that other rules allow."""

    def __init__(self, old: Rulebook, new: Rulebook, here: Roots) -> None:
        self._books, self._here = (old, new), here

    def of(self, examples: Iterable[Example]) -> Iterator[Example]:
        """Yield the variants of the first few commands among the examples."""
        commands = (e for e in examples if e.request.command and e.request.cwd == ".")
        for example in itertools.islice(commands, _COMMANDS):
            asked = example.request
            for caller, cwd in itertools.product(self._callers, self._folders):
                agent, space = asked.agent or caller.agent, asked.space or caller.space
                yield example._replace(request=replace(asked, agent=agent, space=space, cwd=cwd))

    @cached_property
    def _lenient(self) -> list[Clause]:
        """The rules that may let an effect through."""
        clauses = sorted({clause for book in self._books for clause in book.clauses})
        others = (rule for rule in clauses if rule.subject is not Subject.COMMAND)
        return [rule for rule in others if rule.decision is not Decision.DENY]

    @cached_property
    def _callers(self) -> list[Context]:
        contexts = (context_in(rule.scope) for rule in self._lenient)
        return list(dict.fromkeys([Context(), *contexts]))[:_CALLERS]

    @cached_property
    def _folders(self) -> list[str]:
        """Deletes first: theirs is the class that asks."""
        rules = list(with_pattern(self._lenient, PathPattern))
        rules.sort(key=lambda rule: rule.subject is not Subject.DELETE)
        stems = (rule.pattern.stem(self._here) for rule in rules if rule.pattern.is_tree)
        trees = map(posixpath.normpath, map(self._here.spell, stems))
        return list(dict.fromkeys([".", "/", *trees]))[:_FOLDERS]
