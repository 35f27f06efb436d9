"""Where an action happens."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from handrail.effects.files import FileSystem, MemoryFiles
from handrail.effects.watch import Stake, Watched, Watchlist
from handrail.model.vocabulary import Subject
from handrail.patterns.paths import ROOT, PathPattern

SUITE_WORKSPACE = "/home/dev/project"
SUITE_HOME = "/home/dev"


@dataclass(frozen=True)
class World:
    """The default is the empty, machine-independent world in which suites run."""

    files: FileSystem = field(default_factory=lambda: MemoryFiles([SUITE_WORKSPACE + "/"]))
    workspace: str = SUITE_WORKSPACE
    """Absolute, with links resolved, as is `home`."""
    home: str = SUITE_HOME
    guardrails: tuple[str, ...] = ()
    """Protected files and folders that are not known by name, such as the policy's imports."""
    watched: Iterable[Watched] = ()

    @cached_property
    def watchlist(self) -> Watchlist:
        guarded = [
            Watched(Subject.WRITE, PathPattern(ROOT, tuple(path.split("/")[1:])), Stake.ALWAYS)
            for path in self.guardrails
        ]
        return Watchlist(
            [*self.watched, *guarded],
            self.workspace,
            self.home,
            ignores_case=self.files.ignores_case,
        )
