"""Judges that stay ready, one for each project, each with an OPA of its own."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from handrail.compiler.bundle import POLICY_DATA, is_cached
from handrail.effects.environment import Environment
from handrail.language.policy import Policy
from handrail.model.effects import Effect, Json
from handrail.model.errors import InputError, OpaError
from handrail.opa.engine import TIMEOUT_SECONDS, open_opa
from handrail.opa.joint import jointly
from handrail.opa.judge import Judge
from handrail.opa.loading import FolderLayers, LayeredPolicy, NoLayer, guarded_files
from handrail.opa.project import Project

OPA_SECONDS = 5.0
"""Short enough to replace a stalled OPA and ask again within the hook's deadline."""

_KEPT_BYTES = 6 << 20
"""Of compiled policies, beside one that is being loaded: two starters, or twenty of 400 rules."""

_T = TypeVar("_T")
_EffectsOf = Callable[[_T], Sequence[Effect]]


class CacheKey(NamedTuple):
    """All that a cached judge depends on, but for the content of the policy's files."""

    project: Project
    opa_url: str | None = None
    guardrails: tuple[Path, ...] = ()
    """Further protected paths, which only the caller knows of."""


class CacheEntry:
    """One project's layers, in an OPA of their own. Only loading is done under the lock."""

    def __init__(self, key: CacheKey, timeout: float) -> None:
        self.opa = open_opa(timeout=timeout)
        self._lock = threading.Lock()
        self.calls = 0
        self.used = time.monotonic()
        self.loading = False
        self._server = open_opa(key.opa_url, timeout=timeout) if key.opa_url else None
        self._policy = LayeredPolicy(key.project)
        self._key = key
        self._judge: Judge | None = None
        self.policy: Policy | None = None
        """The joined layers that the latest judge was made from."""

    def consult(self, question: Callable[[Judge], _T], effects_of: _EffectsOf[_T] | None) -> _T:
        """Put a question to the judge. An answer's effects can spare a search of every folder."""
        folders = self._policy.folders
        if effects_of and folders.is_costly:
            with suppress(InputError):  # a policy that seems broken may be gone by now
                known = folders.latest
                answer = self._ask(question, known)
                if folders.suffice_for(known, effects_of(answer)) or folders.find() == known:
                    return answer
        return self._ask(question, self._policy.find_folders())

    def _ask(self, question: Callable[[Judge], _T], folders: FolderLayers) -> _T:
        """Ask once more, of a new OPA, if this one fails."""
        try:
            return question(self._ready_judge(folders))
        except OpaError:
            self.close()  # it may have died or stalled, or a connection to it may have
            return question(self._ready_judge(folders))

    def judge(self, folders: FolderLayers | None = None) -> Judge:
        """Return a judge that asks the layers as they are now, and the server if there is one."""
        try:
            policy, bundle = self._policy.current(folders)
        except NoLayer:
            if not self._server:
                raise
            policy, bundle = None, None
        if self._judge is None or self._judge.bundle is not bundle:
            guarded = (*(guarded_files(policy) if policy else ()), *self._key.guardrails)
            environment = Environment.real(self._key.project.workspace, guarded)
            judges = [Judge(self.opa, bundle, environment)] if bundle else []
            if self._server:
                judges.append(Judge(self._server, None, environment))
            self._judge, self.policy = jointly(judges), policy
        return self._judge

    @property
    def size(self) -> int:
        """The bytes of its compiled policy. It takes about ten times as many in memory."""
        bundle = self._judge and self._judge.bundle
        return len(bundle.files[POLICY_DATA]) if bundle else 0

    def status(self) -> Json:
        """Return what `handrail gate status` shows of this entry."""
        bundle = self._judge and self._judge.bundle
        project = self._key.project
        return {
            "policy": self._key.opa_url or str(project.policy_file or "none of its own"),
            "workspace": str(project.workspace),
            "revision": bundle and bundle.revision,
        }

    def close(self) -> None:
        """Stop the OPA, and hang up on the server."""
        self.opa.close()
        if self._server:
            self._server.close()

    def _ready_judge(self, folders: FolderLayers) -> Judge:
        with self._lock:
            self.loading = True
            try:
                judge = self.judge(folders)
                if judge.bundle:
                    self.opa.serve(judge.bundle)
                return judge
            finally:
                self.loading = False


class PolicyCache:
    """The policies that hooks have asked about, each ready to judge."""

    def __init__(self) -> None:
        self._entries: dict[CacheKey, CacheEntry] = {}
        self._lock = threading.Lock()

    def consult(
        self,
        key: CacheKey,
        question: Callable[[Judge], _T],
        effects_of: _EffectsOf[_T] | None = None,
    ) -> _T:
        """Put a question to the policy as it is at this moment."""
        with self._lock:
            if key not in self._entries:
                self._make_room()
                self._entries[key] = CacheEntry(key, OPA_SECONDS)
            entry = self._entries[key]
            entry.used = time.monotonic()
            entry.calls += 1
        try:
            return entry.consult(question, effects_of)
        finally:
            with self._lock:
                entry.calls -= 1

    def _make_room(self) -> None:
        """Drop the least lately used entries past the limit, if they are quick to load again."""
        by_use = sorted(self._entries.items(), key=lambda item: item[1].used, reverse=True)
        totals = accumulate(entry.size for _, entry in by_use)
        for (key, entry), total in zip(by_use, list(totals), strict=True):
            if total > _KEPT_BYTES and not entry.calls and entry.policy and is_cached(entry.policy):
                self._entries.pop(key).close()

    @property
    def entries(self) -> list[CacheEntry]:
        """A copy of the entries, which other threads may add to."""
        return list(self._entries.values())

    def close(self, unused_for: float = 0) -> None:
        """Drop the entries that have been idle for so many seconds, unless they are in a call."""
        with self._lock:
            for key, entry in list(self._entries.items()):
                if time.monotonic() - entry.used >= unused_for and not entry.calls:
                    self._entries.pop(key).close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def open_judge(
    policy: Path | str | None = None,
    root: Path | str | None = None,
    opa_url: str | None = None,
    *,
    baselines: Iterable[Path | str] = (),
) -> Iterator[Judge]:
    """Give a judge for the layers in force in a workspace, whose OPA runs until the block ends."""
    policy, root = (Path(path) if path else None for path in (policy, root))
    with open_entry(policy, root, opa_url, map(Path, baselines)) as entry:
        yield entry.judge()


def open_entry(
    policy: Path | None, root: Path | None, opa_url: str | None, baselines: Iterable[Path]
) -> closing[CacheEntry]:
    """Give an entry outside any cache, for a caller that needs the policy beside its judge."""
    project = Project.locate(policy, root, required=not opa_url, baselines=baselines)
    return closing(CacheEntry(CacheKey(project, opa_url), TIMEOUT_SECONDS))
