"""What an action does, in the form that OPA judges."""

from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from handrail.model.arguments import Arguments
from handrail.model.facts import NO_FACTS, Facts
from handrail.model.vocabulary import Subject

UNKNOWN = "\ufffd"
"""Stands, inside a word, for text that is only known at run time.

A word that is nothing else stands for any number of words. An expansion that the shell may split
is therefore followed by such a word: `v$X` is `("v\ufffd", "\ufffd")`.
"""

Json = dict[str, Any]


class Option(NamedTuple):
    """One of a command's options."""

    names: tuple[str, ...]
    """As written, then every alias. A variable set for the command counts as an option too."""
    value: str | None = None
    guessed: bool = False
    """One of several ways to read a word: a rule may match it, but a pattern never demands it."""


class Operand(NamedTuple):
    """A word of a command that is no option."""

    text: str
    after: str | None = None
    """The option before it, when the catalogue cannot say whether this is that option's value.

    Empty for one of several independent operands, such as make's targets.
    """

    @property
    def skippable(self) -> bool:
        """Whether a rule may pass over this operand."""
        return self.after is not None

    @property
    def marked(self) -> str:
        """The text as OPA takes it: after `?` if a rule may skip it, and else after `=`."""
        return ("?" if self.skippable else "=") + self.text


class Command(Struct, frozen=True):
    """One simple command, in its literal reading and its generous one."""

    kind: ClassVar[Subject] = Subject.COMMAND
    spellings: tuple[tuple[str, ...], ...]
    """Word lists for the literal reading: first as written, last with harmless dressing removed."""
    programs: tuple[str, ...]
    """The program's bare name, then its other names and the path by which it was called."""
    operands: tuple[Operand, ...] = ()
    options: tuple[Option, ...] = ()
    dressing: tuple[str, ...] = ()
    """Variables (`PATH`) and options (`-c`) that defeat an allow which does not spell them."""
    classes: tuple[str, ...] = ()
    """What the catalogue adds to `process_spawn`."""
    possible_classes: tuple[str, ...] = ()
    """What an unknown word could add."""
    name: str = ""
    """The program and its catalogued subcommand, never an argument: safe to log."""
    cwd: str | None = None
    """Where it runs, links resolved; None when unknown."""
    plumbing: bool = False
    protected: bool = False
    """It changes the guardrails."""
    runner: int | None = None
    """The effect, such as `uv run` or `python -m`, that launches it on the user's behalf."""
    unknown_options: tuple[str, ...] = ()
    """Options that the catalogue lacks. Only an allow that spells them all can pre-approve it."""
    workspace: str | None = None
    """The linked worktree that stands for the workspace when it is judged."""
    switched_off: tuple[str, ...] = ()
    """The names of the options that are given but not in force, as in `--dry-run=none`."""
    tentative: bool = False
    """A program that the catalogue lacks may run it. It is opaque if a rule would stop it."""
    presumed: bool = False
    """It runs elsewhere or in a package's script, so only asks and denies count."""
    facts: Facts = NO_FACTS

    @property
    def option_texts(self) -> list[str]:
        """Each option under each of its names, as `name` or `name=value`."""
        certain = [
            name if option.value is None else f"{name}={option.value}"
            for option in self.options
            for name in option.names
        ]
        return certain + [f"{after}={text}" for text, after in self.operands if after]

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        return {
            "kind": self.kind.value,
            "spellings": self.spellings,
            "programs": self.programs,
            "operands": [operand.marked for operand in self.operands],
            "options": self.option_texts,
            **_present(
                dressing=self.dressing,
                classes=self.classes,
                possible_classes=self.possible_classes,
                name=self.name,
                cwd=self.cwd,
                plumbing=self.plumbing,
                protected=self.protected,
                runner=self.runner,
                unknown_options=self.unknown_options,
                workspace=self.workspace,
                tentative=self.tentative,
                presumed=self.presumed,
                switched_off=self.switched_off,
                facts=self.facts.to_json(),
            ),
        }


class Alias(NamedTuple):
    """Another name of a path, for the rules whose fixed prefix leads through one link."""

    path: str
    link: str
    trusted: bool
    """Allows match this name too, and not only asks and denies."""


class PathAccess(Struct, frozen=True):
    """A file or folder is read, written or deleted."""

    kind: Subject
    path: str | None
    """Absolute and normalised; None when unknown."""
    cause: int | None = None
    """The position, in the action's effects, of the command that causes this one."""
    ignored: bool = False
    """It lies in a git-ignored directory that is deleted whole."""
    inexact: bool = False
    """It stands for paths that were not all seen, so it is never pre-approved."""
    workspace: str | None = None
    """The linked worktree that stands for the workspace when it is judged."""
    worktree: bool = False
    """It lies in a worktree outside the workspace. A second effect judges it as part of that."""
    aliases: tuple[Alias, ...] = ()
    facts: Facts = NO_FACTS
    presumed: bool = False
    """Only the key of a tool's argument suggests it, so only asks and denies count."""
    remote: bool = False
    """It is presumed, and probably on a server, so a read-only mode passes it over."""

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        extras = _present(
            cause=self.cause,
            ignored=self.ignored,
            inexact=self.inexact,
            workspace=self.workspace,
            worktree=self.worktree,
            presumed=self.presumed,
            remote=self.remote,
            aliases=tuple(alias._asdict() for alias in self.aliases),
            facts=self.facts.to_json(),
        )
        return {"kind": self.kind.value, "path": self.path, **extras}


class HostAccess(Struct, frozen=True):
    """A host is reached."""

    kind: ClassVar[Subject] = Subject.NETWORK
    host: str | None
    """Lower case, in IDNA form; None when unknown."""
    port: int | None = None
    cause: int | None = None
    any_port: bool = False
    """A port is reached, and which one is only known at run time."""
    facts: Facts = NO_FACTS
    presumed: bool = False
    """Only the key of a tool's argument suggests it, so only asks and denies count."""

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        port = {"port": None} if self.any_port else _present(port=self.port)
        extras = _present(cause=self.cause, presumed=self.presumed, facts=self.facts.to_json())
        return {"kind": self.kind.value, "host": self.host, **port, **extras}


class ToolCall(Struct, frozen=True):
    """A tool is called."""

    kind: ClassVar[Subject] = Subject.TOOL
    tool: str
    plumbing: bool = False
    """One of the agent's own: it needs no declaration, and only a rule that spells it matches."""
    facts: Facts = NO_FACTS
    args: Arguments | None = None
    """All of its arguments, if the policy has Rego of its own."""

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        extras = _present(plumbing=self.plumbing, facts=self.facts.to_json())
        args = {} if self.args is None else {"args": dict(self.args)}
        return {"kind": self.kind.value, "tool": self.tool, **extras, **args}


class SqlStatement(Struct, frozen=True):
    """A statement is sent to a database."""

    kind: ClassVar[Subject] = Subject.SQL
    keywords: tuple[str, ...] | None
    """Its leading keywords, never a name or a value; None when it cannot be read."""
    cause: int | None = None
    facts: Facts = NO_FACTS
    presumed: bool = False
    """A presumed command sends it, so only asks and denies count."""

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        extras = _present(cause=self.cause, presumed=self.presumed, facts=self.facts.to_json())
        return {"kind": self.kind.value, "keywords": self.keywords, **extras}


class ClassUse(Struct, frozen=True):
    """Classes with no target, as in a what-if request or a web search."""

    kind: ClassVar[Subject] = Subject.ACTION
    classes: tuple[str, ...]
    facts: Facts = NO_FACTS

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        return {
            "kind": self.kind.value,
            "classes": self.classes,
            **_present(facts=self.facts.to_json()),
        }


class Opaque(Struct, frozen=True):
    """Something is done that cannot be judged."""

    kind: ClassVar[Subject] = Subject.OPAQUE
    reason: str
    """What cannot be known. It reaches the audit log, so it never quotes the command line."""
    cause: int | None = None
    """The position of the command that is opaque, if it is one."""
    facts: Facts = NO_FACTS

    def to_json(self) -> Json:
        """Return the effect as OPA's input has it."""
        extras = _present(cause=self.cause, facts=self.facts.to_json())
        return {"kind": self.kind.value, "reason": self.reason, **extras}


Effect = Command | PathAccess | HostAccess | ToolCall | SqlStatement | ClassUse | Opaque


def cause_of(effect: Effect) -> int | None:
    """Return the position of the command that causes an effect, if one does."""
    return None if isinstance(effect, Command | ToolCall | ClassUse) else effect.cause


def _present(**fields: object) -> Json:
    return {
        key: value
        for key, value in fields.items()
        if value is not None and value is not False and value not in ((), "", {})
    }
