"""A cell of the partition that rules make of all effects, and examples of it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct, structs

from handrail.analysis.clauses import Clause
from handrail.analysis.layouts import IN_HOME
from handrail.effects.environment import Environment
from handrail.effects.suite_environment import suite_environment
from handrail.model.effects import Json
from handrail.model.request import Context, Request
from handrail.model.roots import Roots
from handrail.model.scope import Scope, ScopeKind
from handrail.model.vocabulary import PINNED_VERBS
from handrail.patterns.conditions import Condition, Test
from handrail.semantics.implication import all_follow
from handrail.semantics.paths import Site
from handrail.semantics.traits import Traits
from handrail.subjects import Pattern
from handrail.subjects.scenes import NO_SURROUNDINGS, Surroundings


class Example(NamedTuple):
    """A concrete request, and what it needs around it."""

    request: Request
    roots: Roots | None = None
    """Where the workspace must lie, if that matters."""
    files: tuple[tuple[str, str], ...] = ()
    """The names and contents of the files that must exist."""
    own_tool: bool = False
    """The request's tool is one of the agent's own."""
    surroundings: Surroundings = NO_SURROUNDINGS
    """What conditions need of the files and the repository."""

    @property
    def all_files(self) -> dict[str, str]:
        """The contents of the files that must exist, apart from those that are committed."""
        asked = self.surroundings.suite_keys().get("files", {})
        return (asked if isinstance(asked, dict) else dict.fromkeys(asked, "")) | dict(self.files)

    @property
    def git(self) -> Json | None:
        """The repository that it needs, as a suite describes one."""
        return self.surroundings.suite_keys().get("git")

    def environment(self, here: Roots) -> Environment:
        """Return the environment that it needs, with these roots unless it needs others."""
        return suite_environment(self.all_files, git=self.git, roots=self.roots or here)

    def by(self, context: Context) -> "Example":
        """Return the example as it is asked in this context."""
        pinned = context.mode == "plan" and self.request.tool in PINNED_VERBS
        mode = "review" if pinned else context.mode
        request = replace(self.request, agent=context.agent, space=context.space, mode=mode)
        return self._replace(request=request)


class Circumstances(NamedTuple):
    """One way in which conditions come out. A conditional rule that is not listed is absent."""

    present: frozenset[Clause] = frozenset()
    undecided: frozenset[Clause] = frozenset()
    """Asks and denies with a condition that cannot be known, and none that fails."""
    mode: str | None = None
    """The request's mode, if a condition asks about it."""
    holding: tuple[Condition[Pattern], ...] = ()
    unknown: tuple[Test[Pattern], ...] = ()

    def has(self, clause: Clause) -> bool:
        """Return whether the clause is present."""
        return not clause.conditions or clause in self.present

    def may_have(self, clause: Clause) -> bool:
        """Return whether the clause is present or undecided."""
        return self.has(clause) or clause in self.undecided

    def joined(self, other: "Circumstances") -> "Circumstances":
        """Return the other circumstances, with the rules that count in these too."""
        return other._replace(
            present=self.present | other.present, undecided=self.undecided | other.undecided
        )

    def of_settings(self) -> "Circumstances":
        """Return only what bears on resolving a context."""
        present, undecided = (
            frozenset(clause for clause in clauses if clause.is_setting)
            for clauses in (self.present, self.undecided)
        )
        return Circumstances(present, undecided, self.mode)


NO_CONDITIONS = Circumstances()


class Cell(Struct, frozen=True):
    """The effects that have the same traits and match the same clauses."""

    traits: Traits
    matched: tuple[Clause, ...]
    """Of either policy."""
    examples: Callable[[], Iterable[Example]]
    """The plainest first."""
    roots: Roots | None = None
    candidates: tuple[Clause, ...] = ()
    """The rules that could match an unknown part."""
    cause: tuple[Clause, ...] = ()
    """The rules that match the command which causes it, if it is judged as a command's effect."""
    minor: bool = False
    """It is worth a reader's time only if nothing plainer shows the same."""
    speculative: bool = False
    """It may hold no action, so only an example proves anything about it."""
    circumstances: Circumstances = NO_CONDITIONS

    def supposing(self, *rules: Clause) -> "Cell":
        """Return the cell with the conditional rules that are present wherever all these are."""
        given = [condition for rule in rules for condition in rule.conditions]
        present = frozenset(rule for rule in self.matched if all_follow(rule.conditions, given))
        return structs.replace(self, circumstances=Circumstances(present))


def context_in(*scopes: Scope) -> Context:
    """Return the plainest context in which these scopes are in play."""
    names = {scope.kind: scope.name for scope in scopes}
    return Context(agent=names.get(ScopeKind.AGENT), space=names.get(ScopeKind.SPACE))


def site_at(roots: Roots | None) -> Site:
    """Return the site at which a cell is judged. Any roots will do for one that has none."""
    return Site(roots or IN_HOME)
