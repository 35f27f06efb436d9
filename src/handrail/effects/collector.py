"""The effects of one action, gathered as they are found."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from handrail.effects.accesses import AccessRecorder
from handrail.effects.descriptors import Descriptors
from handrail.effects.environment import Environment
from handrail.effects.facts.branches import Branches
from handrail.effects.facts.gatherer import FactGatherer
from handrail.effects.facts.paths import Creations
from handrail.effects.facts.progress import ActionPoint
from handrail.effects.files import FileSystem, Kind
from handrail.effects.git.repository import Repositories
from handrail.effects.listing import Listed
from handrail.effects.modified import ModifiedPaths
from handrail.effects.placement import Placement, readings
from handrail.effects.planned import PlannedFiles
from handrail.effects.remembered import RememberedFiles
from handrail.effects.walk import EVERYTHING, MAX_LISTED, EntryBudget, WalkFilter
from handrail.effects.watch import Watchlist
from handrail.effects.written import WrittenFiles, may_be_script
from handrail.model.effects import UNKNOWN, Command, Effect, HostAccess, Opaque, PathAccess
from handrail.model.facts import NO_FACTS, Facts, PathFact
from handrail.model.request import Context
from handrail.model.vocabulary import Stage, Subject
from handrail.patterns.hosts import endpoints, port_number

MAX_PATH_LENGTH = 4096
MAX_EFFECTS = 10_000
MAX_CODE_STEPS = 100_000
_KEPT_PAST_LIMIT = 500
"""Few enough to be judged at once. A deny among them is still a deny."""
_NO_CONTEXT = Context()


class EffectCollector:
    """A `cause` is what `add` returned for the command that has the effect."""

    def __init__(
        self,
        environment: Environment,
        context: Context = _NO_CONTEXT,
        disk: FileSystem | None = None,
    ) -> None:
        """Start with no effects. `disk` is the files as another reading has seen them."""
        self.environment, self.context = environment, context
        self.files = PlannedFiles(disk or RememberedFiles(environment.files))
        self.modified = ModifiedPaths(self.files)
        self.changed, self.rewrote = self.modified.changed, self.modified.rewrote
        self.descriptors = Descriptors()
        self.written = WrittenFiles(self.files)
        self.code_steps = EntryBudget(MAX_CODE_STEPS)
        self.visits = EntryBudget()
        """Directory entries that commands such as `fd` have chosen among."""
        self.found = EntryBudget(MAX_LISTED)
        """Those that `find` has tested, and the listed names that have been read."""
        self.repositories = Repositories(self.files, environment, self.rewrote)
        self.facts: FactGatherer | None = None
        """None unless a rule asks about a branch or a path's state. A sandbox outlasts both."""
        is_asked = environment.asked.branch or environment.asked.paths
        if is_asked and context.stage is not Stage.SANDBOX:
            self.facts = FactGatherer(environment, context, self.files, self.repositories)
        self.unknown_words: dict[int, Sequence[str]] = {}
        """For an effect's position, what its command expands that is not known. Never logged."""
        self.guessed_temporary = False
        """`$TMPDIR` was taken for /tmp, so no later path there is pre-approved."""
        self.guessed_output = False
        """What a command prints was guessed, so no later command or path is pre-approved."""
        self._evaluator: int | None = None
        self._why_unknown = "the program to run is only known at run time"
        self._positions: dict[Effect, int] = {}
        self._forks: list[EffectCollector] = []
        self._accesses = AccessRecorder(self)

    @property
    def effects(self) -> list[Effect]:
        if any(collector.files.lost_track for collector in (self, *self._forks)):
            self.opaque("it makes too many copies of copies to follow")
        excess = Opaque(f"it has over {MAX_EFFECTS:,} different commands, paths and hosts")
        if len(self._positions) <= MAX_EFFECTS:
            walked = self.visits.spent + self.found.spent
            named = len(self._positions) + max(self._accesses.unlisted - walked, 0)
            return [*self._positions, excess] if named > MAX_EFFECTS else list(self._positions)
        # A long loop must not hide what follows it. These lose their place, and so their runner.
        others = {
            (effect.name, effect.programs, effect.options): replace(effect, runner=None)
            for effect in islice(self._positions, _KEPT_PAST_LIMIT, None)
            if isinstance(effect, Command)
        }
        kept = islice(self._positions, _KEPT_PAST_LIMIT)
        return [*kept, *list(others.values())[-_KEPT_PAST_LIMIT:], excess]

    def fork(self) -> "EffectCollector":
        """Return a collector for another reading of the action: the same effects, fresh files."""
        other = EffectCollector(self.environment, self.context, self.files.base)
        other._positions, other.unknown_words = self._positions, self.unknown_words
        self._forks.append(other)
        return other

    def start_in(self, folder: str) -> None:
        """Say where the action happens, which is otherwise the workspace."""
        if self.facts:
            self.facts.progress.point = ActionPoint(folder)

    def creations(self) -> Creations:
        """List what the finished action makes and loses: only scripts, unless a rule asks."""
        if all(fact is not PathFact.CREATED for _, fact in self.environment.asked.paths):
            writes = (effect for effect in self._positions if isinstance(effect, PathAccess))
            paths = (write.path for write in writes if write.kind is Subject.WRITE and write.path)
            scripts = dict.fromkeys(filter(may_be_script, paths))
            return Creations(tuple(path for path in scripts if not self.files.base.kind(path)))
        ways = [way.facts.paths.creations() for way in (self, *self._forks) if way.facts]
        made = (path for path in ways[0].made if all(path in way.made for way in ways[1:]))
        lost = dict.fromkeys(path for way in ways for path in way.lost)
        return Creations(tuple(made), tuple(lost))

    def add(self, effect: Effect, branches: Branches = ()) -> int:
        """Record an effect and return its position. By default its place gives its branches."""
        if self.facts and isinstance(effect, PathAccess):
            self.facts.note_unseen(effect)
        if self.guessed_temporary or self.guessed_output:
            effect = self._after_guess(effect)
        if not (self.facts and self.facts.asked.branch):
            return self._place(effect)
        copies: dict[str | None, int] = {}
        for branch, copy in self.facts.on_each_branch(effect, branches):
            copies.setdefault(branch, self._place(copy))
        first = next(iter(copies.values()))
        self.facts.note_copies(first, copies)
        return first

    def _after_guess(self, effect: Effect) -> Effect:
        if isinstance(effect, PathAccess) and (self.guessed_output or "/tmp/" in f"{effect.path}/"):
            return replace(effect, inexact=True)
        if isinstance(effect, Command) and self.guessed_output:
            return replace(effect, unknown_options=(*effect.unknown_options, UNKNOWN))
        return effect

    def _place(self, effect: Effect) -> int:
        """Record an effect as it is to be judged where it lies."""
        files, workspace = self.environment.files, self.environment.workspace
        placed = [effect]
        if isinstance(effect, Command | PathAccess) and any(self._placement):
            placed = readings(effect, self._placement, files, workspace)
        for reading in placed:
            self._positions.setdefault(reading, len(self._positions))
        return self._positions[placed[0]]

    @cached_property
    def _placement(self) -> Placement:
        return self.environment.placement()

    @cached_property
    def watchlist(self) -> Watchlist:
        """The policy's path patterns, placed for this action."""
        return self.environment.watchlist_for(self._placement)

    def opaque(self, reason: str, cause: int | None = None) -> None:
        """Record that something is done that cannot be judged."""
        self.add(Opaque(reason, self._evaluator if cause is None else cause))

    def unknown_program(self, command: int) -> None:
        """Record an unknown program. No rule could name it, so `eval` is the cause."""
        cause = command if self._evaluator is None else self._evaluator
        self.opaque(self._why_unknown, cause)

    @contextmanager
    def giving_up(self, reason: str) -> Iterator[None]:
        """Record what cannot be followed, and give the block's unknown program the same reason."""
        self.opaque(reason)
        outer, self._why_unknown = self._why_unknown, reason
        try:
            yield
        finally:
            self._why_unknown = outer

    @contextmanager
    def evaluating(self, command: int) -> Iterator[None]:
        """Make a command such as `eval` the cause of what has no other, within a block."""
        outer, self._evaluator = self._evaluator, command
        try:
            yield
        finally:
            self._evaluator = outer

    @contextmanager
    def expanding(self, unknown_words: Sequence[str]) -> Iterator[None]:
        """Give a block's new effects the unknown words that the list holds by the end."""
        first = len(self._positions)
        yield
        for position in range(first, len(self._positions)) if unknown_words else ():
            self.unknown_words.setdefault(position, unknown_words)

    def host(self, target: str, cause: int | None = None, *, port: int | str | None = None) -> None:
        """Record that a URL or `host[:port]` is reached.

        `port` applies when the target implies none. One that is not a number could be any.
        """
        for host, implied in endpoints(target):
            number = (implied or port_number(str(port))) if host else None
            self.add(HostAccess(host, number, cause, any_port=bool(host and port and not number)))

    def path(
        self,
        subject: Subject,
        text: str,
        cwd: str | None,
        cause: int | None = None,
        *,
        walk_filter: WalkFilter | None = None,
        follow: bool | None = None,
    ) -> None:
        """Record a read, write or delete of a path, and with a filter, of what lies under it.

        `follow` says whether a link in the last segment is followed: by default, except to delete.
        """
        follow = subject is not Subject.DELETE if follow is None else follow
        if subject is Subject.READ and isinstance(text, Listed) and not walk_filter:
            self._accesses.record_listing(text.listing, cwd, cause)
            return
        places = self._accesses.record(subject, text, cwd, cause, follow=follow)
        if walk_filter and places:
            self._accesses.record_tree(
                places[-1], [(subject, place) for place in places], walk_filter, cause
            )
        if subject is Subject.DELETE and places:
            for origin in self.files.moved_from(places[-1], recursive=walk_filter is not None):
                self._accesses.record(subject, origin, None, cause, follow=False)
                if walk_filter:
                    self._accesses.record_tree(origin, [(subject, origin)], walk_filter, cause)
        if self.facts and places:
            self.facts.note_access(subject, places[-1], walk_filter)

    def paths(
        self, subject: Subject, texts: Sequence[str], cwd: str | None, cause: int | None = None
    ) -> None:
        """Record that each of many paths is read or deleted, a folder at a time."""
        self._accesses.record_many(subject, texts, cwd, cause)

    def transfer(
        self,
        source: str,
        destination: str,
        cwd: str | None,
        cause: int | None = None,
        *,
        walk_filter: WalkFilter | None = None,
        move: bool = False,
    ) -> None:
        """Record that `source` is copied or moved to exactly `destination`, not into it."""
        accesses = (Subject.READ, Subject.WRITE) if move else (Subject.READ,)
        views = [
            (subject, place)
            for subject in accesses
            for place in self._accesses.record(subject, source, cwd, cause, follow=not move)
        ]
        targets = self._accesses.record(Subject.WRITE, destination, cwd, cause, follow=not move)
        if not views:
            self._note_transfer(None, targets, walk_filter, move=move)
            if walk_filter and targets:  # an unknown tree may hold any name
                self.add(PathAccess(Subject.WRITE, None, cause))
            return
        origin = views[-1][1]
        if walk_filter:
            self._accesses.record_tree(
                origin, views + [(Subject.WRITE, place) for place in targets], walk_filter, cause
            )
        self._note_transfer(origin, targets, walk_filter, move=move)
        if targets:
            self.written.copy(origin, targets[-1])
            self.files.copy(origin, targets[-1], whole=walk_filter == EVERYTHING)
        if targets and move:
            self.files.move(origin, targets[-1])

    def _note_transfer(
        self, origin: str | None, targets: list[str], walk_filter: WalkFilter | None, *, move: bool
    ) -> None:
        if self.facts and move:
            self.facts.note_move(origin, targets[-1] if targets else None)
        if self.facts and targets:
            self.facts.note_copy(targets[-1], walk_filter)

    def absolute(self, text: str, cwd: str | None) -> str | None:
        """Return the path from the root, with nothing folded, or None if it cannot be known."""
        if not text.startswith("/"):
            text = f"{cwd or UNKNOWN}/{text}"
        return None if UNKNOWN in text or "\0" in text or len(text) > MAX_PATH_LENGTH else text

    def kind(self, text: str, cwd: str | None) -> Kind | None:
        """Return what is, or by now will be, at a path, with links followed."""
        path = self.absolute(text, cwd)
        resolved = path and self.files.resolve(path)
        return self.files.kind(resolved) if resolved else None

    def facts_at(self, subject: Subject, path: str, place: str = "") -> Facts:
        """Gather the facts that rules ask of a path. `place` is where its links lead."""
        if not (self.facts and self.facts.asked.paths):
            return NO_FACTS
        return self.facts.of_path(self.watchlist.at(subject, path), place)
