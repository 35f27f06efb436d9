"""What one command is found to do.

Its classes must be known before it is collected, and its other effects need its position
there. So they wait here as steps.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from msgspec import structs

from handrail.effects.call import Call, Shell
from handrail.effects.catalogue.parsed import Parsed
from handrail.effects.collector import EffectCollector
from handrail.effects.facts.changes import Alteration
from handrail.effects.files import Kind, resolve
from handrail.effects.presuming import PresumingCollector
from handrail.effects.walk import WalkFilter
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject

_EXPANDED = re.compile(r"^~[\w.-]*(?=/|$)|\$\w+|\$\{\w+\}")


class Launch(Protocol):
    """Judges a command that another one runs."""

    def __call__(self, call: Call, runner: int | None) -> None: ...


@dataclass(slots=True)
class Observations:
    """What all the readings of one command have found so far."""

    classes: set[str] = field(default_factory=set)
    possible: set[str] = field(default_factory=set)
    protected: bool = False
    transparent: bool = False
    """All that it does is run something else, which is judged."""
    runs: bool = False
    names_host: bool = False
    synonyms: list[tuple[str, ...]] = field(default_factory=list)
    """Other words that mean the same, given the files as they are."""
    scripts: list[tuple[str, ...]] = field(default_factory=list)
    """For each reading in which it interprets a file, that file and its arguments."""
    other_paths: list[tuple[str, ...]] = field(default_factory=list)
    """Its words with the program's path from the working directory, or from the workspace."""
    revealed: set[str] = field(default_factory=set)
    """The environment variables that it prints."""
    implied: list[tuple[str, ...]] = field(default_factory=list)
    """Command lines whose effects it has too, such as the one that an `@FILE` holds."""
    unknown_options: list[str] = field(default_factory=list)
    """The options whose values, or whose files, make it do what the catalogue cannot tell."""
    branches: list[str | None] = field(default_factory=list)
    """The branches that it is about, such as a push's, if those are not its folder's."""
    steps: list[Callable[[int], object]] = field(default_factory=list)


@dataclass(slots=True)
class _Accesses:
    """The step that records some paths which a command names one after another."""

    collector: EffectCollector
    subject: Subject
    cwd: str | None
    texts: list[str]

    def __call__(self, cause: int) -> None:
        self.collector.paths(self.subject, self.texts, self.cwd, cause)


@dataclass(slots=True)
class CommandContext:
    """One reading of a call, and the means to note what it does."""

    call: Call
    parsed: Parsed
    collector: EffectCollector
    found: Observations
    launch: Launch
    run_shell: Shell
    cwd: str | None
    traits: set[str]
    runner: int | None = None

    @staticmethod
    def to_look(
        call: Call, parsed: Parsed, collector: EffectCollector, traits: Iterable[str] = ()
    ) -> "CommandContext":
        """Make a context that looks at files as the command would, and notes and runs nothing."""
        return CommandContext(
            call, parsed, collector, Observations(), _nothing, _nothing, call.cwd, set(traits)
        )

    def later(self, step: Callable[[int], object]) -> None:
        """Put off a step until the command has its position among the effects."""
        self.found.steps.append(step)

    def opaque(self, reason: str) -> None:
        """Note that it cannot be judged. The reason is logged, so it never holds an argument."""
        self.later(partial(self.collector.opaque, f"`{self.parsed.entry.title}` {reason}"))

    def path(
        self,
        subject: Subject,
        text: str,
        walk_filter: WalkFilter | None = None,
        *,
        follow: bool | None = None,
    ) -> None:
        """Note an access to a path, and to what the filter selects under it."""
        cwd = self.cwd
        if not text:
            return
        if walk_filter is None and follow is None and subject is not Subject.WRITE:
            self._plain_accesses(subject).append(text)
        else:
            self.later(
                lambda cause: self.collector.path(
                    subject, text, cwd, cause, walk_filter=walk_filter, follow=follow
                )
            )

    def _plain_accesses(self, subject: Subject) -> list[str]:
        """Return the paths of the last step, or of a new one, so that many are judged together."""
        last = self.found.steps[-1] if self.found.steps else None
        if isinstance(last, _Accesses) and last.subject is subject and last.cwd == self.cwd:
            return last.texts
        accesses = _Accesses(self.collector, subject, self.cwd, [])
        self.later(accesses)
        return accesses.texts

    def read(self, text: str, walk_filter: WalkFilter | None = None) -> None:
        """Note a read, unless the path is `-`."""
        if text != "-":
            self.path(Subject.READ, text, walk_filter)

    def write(self, text: str, walk_filter: WalkFilter | None = None) -> None:
        """Note a write."""
        self.path(Subject.WRITE, text, walk_filter)

    def delete(self, text: str, walk_filter: WalkFilter | None = None) -> None:
        """Note a delete."""
        self.path(Subject.DELETE, text, walk_filter)

    def create(self, text: str, kind: Kind, link_target: str | None = None) -> None:
        """Let the later commands of the line see something new."""
        if path := self.collector.absolute(text, self.cwd):
            if UNKNOWN in (link_target or ""):
                link_target = path  # a loop, so whatever goes through it is unknown
            self.later(lambda _: self.collector.files.create(path, kind, link_target))
        if kind is Kind.LINK:
            self.alter(Alteration.OLDER, text)

    def fill(self, directory: str) -> None:
        """Let the later commands of the line know that a directory has entries they cannot see."""
        if place := self.locate(directory):
            self.later(lambda _: self.collector.files.fill(place))

    def alter(self, alteration: Alteration, text: str) -> None:
        """Let the facts of later commands show what becomes of a path, without following it."""
        if facts := self.collector.facts:
            path = self.collector.absolute(text, self.cwd)
            place = path and resolve(self.collector.files, path, follow_last=False)
            if place:
                self.later(lambda _: facts.alter(alteration, [place]))
            elif alteration is Alteration.OLDER:
                self.later(lambda _: facts.alter(Alteration.MAY_BE_OLDER, ["/"]))

    def host(self, target: str, port: int | str | None = None) -> None:
        """Note that a URL or a host is reached."""
        self.found.names_host |= UNKNOWN not in target
        self.later(lambda cause: self.collector.host(target, cause, port=port))

    def kind(self, text: str) -> Kind | None:
        """Return what is at a path by now, with links followed."""
        return self.collector.kind(text, self.cwd)

    def locate(self, text: str) -> str | None:
        """Return the absolute path, with links resolved."""
        path = self.collector.absolute(text, self.cwd)
        return path and resolve(self.collector.files, path)

    def text(self, name: str, limit: int = 1 << 22) -> str | None:
        """Return what a file or standard input holds: `UNKNOWN` if the line changes it.

        An empty file counts as unseen: it has yet to be filled, or a suite gives only its name.
        """
        if name in ("-", "/dev/stdin"):
            return self.call.stdin
        path = self.locate(name)
        if path and self.collector.changed(path):
            return UNKNOWN
        return (path and self.collector.files.text(path, limit)) or None

    @property
    def variables(self) -> dict[str, str]:
        """Return the variables that the line gives the command."""
        return {**self.call.exported, **dict(self.call.assignments)}

    def expansions(self, path: str) -> list[str]:
        """List a path as written, and as a program that expands `~` and `$NAME` takes it."""
        home = self.collector.environment.home
        values = {"~": home, "HOME": home, "PWD": self.call.cwd, **self.variables}
        expanded = _EXPANDED.sub(lambda name: values.get(name[0].strip("${}")) or UNKNOWN, path)
        return [path] if expanded == path else [path, expanded]

    def within(self, directory: str) -> "CommandContext":
        """Return the same context in another working directory."""
        return replace(self, cwd=self.locate(directory))

    def run(
        self, words: Sequence[str], *assignments: tuple[str, str], on_behalf: bool = False
    ) -> None:
        """Judge another program. With `on_behalf`, a rule for this command covers that one."""
        if not words:
            return
        call = self._inner(tuple(words), assignments)
        passed = self.runner if "transparent" in self.traits else None
        self.later(lambda cause: self.launch(call, cause if on_behalf else passed))

    def shell(self, text: str, arguments: Sequence[str] = ()) -> None:
        """Judge shell text that the command runs."""
        call = self._inner(self.call.words, ())

        def run(cause: int) -> None:
            with self.collector.evaluating(cause):
                self.run_shell(text, call, tuple(arguments))

        self.later(run)

    def presume(
        self,
        text: str,
        kind: type[PresumingCollector] = PresumingCollector,
        *,
        folder: str | None = None,
    ) -> None:
        """Hold shell text against asks and denies. It runs in a folder here, or else elsewhere."""
        given = self.call.stdin_file and self.text(self.call.stdin_file)
        call = Call(("bash",), folder, stdin=given or self.call.stdin, depth=self.call.depth + 1)

        def run(cause: int) -> None:
            collector = kind(self.collector, cause, is_local=folder is not None)
            if collector.admits(text, call):
                self.run_shell(text, call, into=collector)

        self.later(run)

    def _inner(self, words: tuple[str, ...], assignments: tuple[tuple[str, str], ...]) -> Call:
        self.found.runs = True
        self.found.transparent |= "transparent" in self.traits
        return structs.replace(
            self.call,
            words=words,
            cwd=self.cwd,
            assignments=self.call.assignments + assignments,
            depth=self.call.depth + 1,
        )


def _nothing(*_: object, **__: object) -> None:
    pass
