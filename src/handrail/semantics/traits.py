"""What is true of an effect whatever the policy says, such as the classes that it implies."""

from functools import lru_cache
from typing import NamedTuple, assert_never

from handrail.model.effects import (
    ClassUse,
    Command,
    Effect,
    HostAccess,
    Opaque,
    PathAccess,
    SqlStatement,
    ToolCall,
)
from handrail.model.vocabulary import Subject
from handrail.semantics.commands import has_unknown_word
from handrail.semantics.paths import CREDENTIALS, GUARDRAILS, NOT_CREDENTIALS, Site

_IMPLIED = {
    Subject.COMMAND: ["process_spawn"],
    Subject.DELETE: ["file_delete"],
    Subject.NETWORK: ["network_egress"],
}
_QUERIES = ("select", "show", "describe", "explain")


class Traits(NamedTuple):
    """All that resolution needs to know of an effect, apart from the rules that match it."""

    kind: Subject
    classes: frozenset[str] = frozenset()
    """A tool's classes come from the policy's declarations instead."""
    neutral: bool = False
    """It needs no allow of its own for the action to be pre-approved."""
    protected: bool = False
    """It changes the guardrails."""
    unknown: bool = False
    """A word, the path, the host or the port is only known at run time."""
    possible_classes: frozenset[str] = frozenset()
    """The classes that an unknown part could add."""
    unknown_options: tuple[str, ...] = ()
    """The options that an allow must spell to pre-approve it."""
    approvable: bool = True
    """It can be pre-approved: its target was seen whole, and a command runs in the workspace."""
    tentative: bool = False
    """It is a command that a program which the catalogue lacks may run."""
    tool: str | None = None
    presumed: bool = False
    """A tool's argument suggests it, or it runs elsewhere or in a script. It only tightens."""
    remote: bool = False
    """It is presumed, and probably on a server, so a read-only mode passes it over."""

    @property
    def may_be_opaque(self) -> bool:
        """Whether `opaque` rules can bear on it, undecided conditions apart."""
        return self.unknown or self.kind in (Subject.OPAQUE, Subject.TOOL)


def implied_classes(kind: Subject) -> frozenset[str]:
    """Return the classes that every effect of this kind has."""
    return frozenset(_IMPLIED.get(kind, ()))


@lru_cache(1 << 10)
def traits_of(effect: Effect, site: Site) -> Traits:
    """Return the traits of an effect that happens at this site."""
    traits = _of_effect(effect, site)
    if isinstance(effect, Command | PathAccess | HostAccess | SqlStatement) and effect.presumed:
        remote = isinstance(effect, PathAccess) and effect.remote
        return traits._replace(presumed=True, remote=remote)
    return traits


def _of_effect(effect: Effect, site: Site) -> Traits:
    match effect:
        case Command(tentative=True, possible_classes=names, protected=protected):
            return Traits(
                Subject.COMMAND,
                protected=protected,
                possible_classes=frozenset(names),
                tentative=True,
            )
        case Command():
            return _of_command(effect, site)
        case PathAccess(path=str(path)):
            return _of_path(effect, path, site)
        case PathAccess(kind=kind):
            possible = "secret_access" if kind is Subject.READ else "write_outside_worktree"
            return Traits(
                kind,
                implied_classes(kind),
                unknown=True,
                possible_classes=frozenset({possible}),
                approvable=False,
            )
        case HostAccess(host=host):
            unknown = host is None or effect.any_port
            classes = implied_classes(Subject.NETWORK)
            return Traits(Subject.NETWORK, classes, unknown=unknown, approvable=host is not None)
        case ToolCall():
            return Traits(Subject.TOOL, neutral=effect.plumbing, tool=effect.tool)
        case SqlStatement(keywords=None):
            return Traits(Subject.SQL, unknown=True)
        case SqlStatement(keywords=keywords):
            return Traits(Subject.SQL, neutral=bool(keywords and keywords[0] in _QUERIES))
        case ClassUse():
            return Traits(Subject.ACTION, frozenset(effect.classes), neutral=True)
        case Opaque():
            return Traits(Subject.OPAQUE)
    assert_never(effect)


def _of_command(command: Command, site: Site) -> Traits:
    implied = frozenset() if command.plumbing else implied_classes(Subject.COMMAND)
    classes = implied.union(command.classes)
    neutral = command.plumbing and not command.unknown_options
    in_workspace = command.cwd is not None and site.in_workspace(command.cwd)
    return Traits(
        Subject.COMMAND,
        classes,
        neutral=neutral,
        protected=command.protected,
        unknown=has_unknown_word(command),
        possible_classes=frozenset(command.possible_classes),
        unknown_options=command.unknown_options,
        approvable=neutral or in_workspace,
    )


def _of_path(access: PathAccess, path: str, site: Site) -> Traits:
    inside, classes = site.in_workspace(path), implied_classes(access.kind)
    reads = access.kind is Subject.READ
    if reads and CREDENTIALS.has(path, site) and not NOT_CREDENTIALS.has(path, site):
        classes |= {"secret_access"}
    if not reads and not inside:
        classes |= {"write_outside_worktree"}
    return Traits(
        access.kind,
        classes,
        neutral=access.worktree or (reads and inside and not classes),
        protected=not reads and not access.ignored and GUARDRAILS.has(path, site),
        approvable=not access.inexact,
    )
