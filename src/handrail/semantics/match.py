"""Which effects a rule matches, and which rules are narrower than it."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol, assert_never

from handrail.language.policy import Rule
from handrail.model.effects import Command, Effect, HostAccess, PathAccess, SqlStatement, ToolCall
from handrail.model.layers import Layer, LayerKind
from handrail.model.roots import ANYWHERE, OUTSIDE, WORKSPACE
from handrail.model.scope import Scope
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.classes import ClassPattern, OpaquePattern
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import Condition
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import DEEP, PathPattern
from handrail.patterns.sql import SqlPattern
from handrail.patterns.tools import ToolPattern
from handrail.semantics import commands, hosts, paths, sql
from handrail.semantics.globs import STAR, fits
from handrail.semantics.implication import all_follow
from handrail.semantics.paths import Site
from handrail.subjects import Pattern

_TOTAL = (PathPattern(ANYWHERE, (DEEP,)), HostPattern(STAR), SqlPattern())
_CATCH_ALLS = (
    *_TOTAL,
    PathPattern(WORKSPACE, (DEEP,)),
    PathPattern(OUTSIDE, (DEEP,)),
    ToolPattern(STAR),
)


class RuleTerms(Hashable, Protocol):
    """What comparing rules needs of them, wherever they are written."""

    @property
    def layer(self) -> Layer: ...

    @property
    def scope(self) -> Scope: ...

    @property
    def pattern(self) -> Pattern: ...

    @property
    def decision(self) -> Decision: ...

    @property
    def locked(self) -> bool: ...

    @property
    def pack(self) -> str | None: ...

    @property
    def conditions(self) -> tuple[Condition[Pattern], ...]: ...


def subjects_of(kind: Subject) -> tuple[Subject, ...]:
    """Return the subjects of the rules that judge an effect's target. A delete is also a write."""
    if kind in (Subject.ACTION, Subject.OPAQUE):
        return ()
    return (kind, Subject.WRITE) if kind is Subject.DELETE else (kind,)


def matches(rule: Rule, effect: Effect, site: Site) -> bool:
    """Return whether the rule's pattern covers the effect's target."""
    match pattern := rule.pattern:
        case PathPattern():
            return isinstance(effect, PathAccess) and _matches_path(rule, pattern, effect, site)
        case CommandPattern():
            return isinstance(effect, Command) and commands.matches(
                pattern, effect, site.roots.home, generous=_is_generous(rule)
            )
        case HostPattern():
            if not isinstance(effect, HostAccess) or effect.host is None:
                return False
            return hosts.matches(pattern, effect.host, effect.port)
        case ToolPattern():
            return isinstance(effect, ToolCall) and matches_tool(pattern, effect)
        case SqlPattern():
            return isinstance(effect, SqlStatement) and sql.matches(pattern, effect.keywords)
        case ClassPattern() | OpaquePattern():
            return False
    assert_never(pattern)


def matches_tool(pattern: ToolPattern, call: ToolCall) -> bool:
    """Return whether the pattern matches the tool. Wildcards pass over an agent's own tools."""
    return pattern.name == call.tool if call.plumbing else fits(pattern.name, call.tool)


def _matches_path(rule: Rule, pattern: PathPattern, access: PathAccess, site: Site) -> bool:
    generous = _is_generous(rule)
    if access.path is None or (access.ignored and generous and spares_ignored(rule)):
        return False
    followed = (
        alias.path
        for alias in access.aliases
        if (generous or alias.trusted) and paths.leads_through(pattern, alias.link, site)
    )
    return any(paths.matches(pattern, name, site) for name in (access.path, *followed))


def _is_generous(rule: RuleTerms) -> bool:
    return rule.decision is not Decision.ALLOW


def spares_ignored(rule: RuleTerms) -> bool:
    """Return whether the rule stays out of a git-ignored folder that is deleted whole."""
    pattern = rule.pattern
    return isinstance(pattern, PathPattern) and pattern.anchor == ANYWHERE and not rule.locked


def is_total(rule: RuleTerms) -> bool:
    """Return whether the rule matches even a path, a host or a statement that is not known."""
    return rule.pattern in _TOTAL and not rule.conditions


def is_catch_all(rule: RuleTerms) -> bool:
    """Return whether the rule is a lone `*`, `./**`, `../**` or `**`, with no condition."""
    if rule.conditions:
        return False
    if isinstance(rule.pattern, CommandPattern):
        return rule.pattern.words == (STAR,)
    if rule.layer.kind is LayerKind.FOLDER and isinstance(rule.pattern, PathPattern):
        return rule.pattern == PathPattern(WORKSPACE, (*rule.layer.name.split("/"), DEEP))
    return rule.pattern in _CATCH_ALLS


@lru_cache(1 << 18)
def is_narrower(rule: RuleTerms, other: RuleTerms, site: Site) -> bool:
    """Return whether the other rule applies wherever this one does, and not the reverse."""
    if not (contains(other, rule, site) and all_follow(other.conditions, rule.conditions)):
        return False
    if not contains(rule, other, site):
        return True
    # Patterns with two anchors are equal only by chance of the roots, which sets neither aside.
    return _anchor(rule) == _anchor(other) and not all_follow(rule.conditions, other.conditions)


def _anchor(rule: RuleTerms) -> str | None:
    return rule.pattern.anchor if isinstance(rule.pattern, PathPattern) else None


def contains(wide: RuleTerms, narrow: RuleTerms, site: Site) -> bool:
    """Return whether one rule's pattern, in its reading, matches all that another spells out."""
    inner = narrow.pattern
    match outer := wide.pattern:
        case PathPattern():
            return isinstance(inner, PathPattern) and paths.contains(outer, inner, site)
        case CommandPattern():
            return isinstance(inner, CommandPattern) and commands.contains(
                outer, inner, generous=_is_generous(wide)
            )
        case HostPattern():
            return isinstance(inner, HostPattern) and hosts.contains(outer, inner)
        case ToolPattern():
            return isinstance(inner, ToolPattern) and fits(outer.name, inner.name)
        case SqlPattern():
            return isinstance(inner, SqlPattern) and sql.matches(outer, inner.keywords)
        case ClassPattern() | OpaquePattern():
            return outer == inner
    assert_never(outer)
