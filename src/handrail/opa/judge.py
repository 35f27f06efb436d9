"""The one path from an action to a verdict, shared by probe, tests, page and hooks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from handrail.compiler.bundle import Bundle
from handrail.compiler.profile import Profile
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.environment import Environment
from handrail.effects.files import RealFiles
from handrail.effects.remembered import RememberedFiles
from handrail.effects.requests import record_request
from handrail.model.effects import Effect, Json, ToolCall
from handrail.model.errors import OpaError
from handrail.model.request import Context, Request
from handrail.model.verdict import Verdict
from handrail.opa.engine import Engine
from handrail.opa.inputs import opa_input

Action = Callable[[EffectCollector, Catalogue], None]
"""Records its effects. It is called again for each viewpoint, and if the policy changes."""

_CHUNK = 32
_IN_FLIGHT = 3


class Judge:
    """Takes a request to an engine, and returns its verdict."""

    def __init__(
        self, opa: Engine, bundle: Bundle | None, environment: Environment | None = None
    ) -> None:
        """Judge by a bundle, or else by OPA's own. The default environment is that of suites."""
        self.opa, self.bundle, self.environment = opa, bundle, environment or Environment()
        self._watching: tuple[Profile, Environment, Environment] | None = None
        """A profile, an environment, and what they make together. Threads replace it whole."""

    @property
    def profile(self) -> Profile:
        """Of the policy, starting no OPA for it."""
        return self.bundle.profile if self.bundle else self.opa.serve(None)

    def decide(self, request: Request, *, explain: bool = False) -> Verdict:
        """Return the verdict on a request."""
        return self.judge(_as_action(request), request, explain=explain)

    def decide_all(
        self, requests: Iterable[Request], *, explain: bool = False
    ) -> Iterator[Verdict]:
        """Decide in order, and faster than one by one."""
        return decide_questions(Question(self, request, explain) for request in requests)

    def judge(self, action: Action, context: Context, *, explain: bool = False) -> Verdict:
        """Return the verdict on an action in a context."""
        return self.judge_with_effects(action, context, explain=explain)[0]

    def judge_with_effects(
        self, action: Action, context: Context, *, explain: bool = False
    ) -> tuple[Verdict, list[Effect]]:
        """Return the verdict on an action, and the effects that it rests on."""
        self._follow_git_hook()
        for _ in range(2):
            profile = self.opa.serve(self.bundle)
            effects, others = self._readings(action, context, profile)
            given = opa_input(effects, context, self.environment, others, explain=explain)
            verdict = self.opa.decide_by(self.bundle, given)
            # The effects were worked out for one revision; another may care about other files.
            if verdict.revision == profile.revision:
                return verdict, effects
        raise OpaError("OPA's policy kept changing while the action was being judged")

    def judge_with_collector(
        self, action: Action, context: Context, *, explain: bool = False
    ) -> tuple[Verdict, EffectCollector]:
        """Return the verdict, and the collector of the effects that it lists."""
        collectors = []

        def record(collector: EffectCollector, catalogue: Catalogue) -> None:
            collectors.append(collector)
            action(collector, catalogue)

        verdict, effects = self.judge_with_effects(record, context, explain=explain)
        joint = (found for found in reversed(collectors) if found.effects == effects)
        return verdict, next(joint) if collectors[1:] else collectors[0]

    def input_for(self, request: Request, *, explain: bool = False) -> Json:
        """Return what `decide` would send to OPA."""
        return self._input(request, self.profile, explain=explain)

    def _input(self, request: Request, profile: Profile, *, explain: bool = False) -> Json:
        effects, others = self._readings(_as_action(request), request, profile)
        return opa_input(effects, request, self.environment, others, explain=explain)

    def _follow_git_hook(self) -> None:
        """Guard the hook where it is now, as `core.hooksPath` can change while a judge lives."""
        if isinstance(self.environment.files, RealFiles):
            environment = self.environment.with_git_hook()
            if environment is not self.environment:
                self.environment = environment

    def _readings(
        self, action: Action, context: Context, profile: Profile
    ) -> tuple[list[Effect], dict[str, list[Effect]]]:
        """Work out the effects, and again from each viewpoint that may find others."""
        watching, plain = self._watching, self.environment
        if watching is None or watching[0] is not profile or watching[1] is not plain:
            watched = replace(plain, watched=profile, asked=profile.asked)
            watching = self._watching = profile, plain, watched
        watched, disk = watching[2], RememberedFiles(plain.files)

        def read(environment: Environment, catalogue: Catalogue) -> list[Effect]:
            collector = EffectCollector(environment, context, disk)
            action(collector, catalogue)
            return collector.effects

        effects = read(watched, profile.catalogue)
        calls_tool = any(isinstance(effect, ToolCall) for effect in effects)
        known: dict[tuple[str, object], list[Effect]] = {}
        others = {}
        for name, own in profile.viewpoints.items():
            if calls_tool or own.additions != profile.additions:
                key = str(own.additions), own.tools
                if key not in known:  # most layers add nothing, and so read alike
                    asked = replace(profile.asked, tools=own.tools)
                    known[key] = read(replace(watched, asked=asked), own.catalogue)
                others[name] = known[key]
        disk.forget()
        return effects, {name: reading for name, reading in others.items() if reading != effects}


class Question(NamedTuple):
    """A request, with the judge of its environment."""

    judge: Judge
    request: Request
    explain: bool = False


def decide_questions(questions: Iterable[Question]) -> Iterator[Verdict]:
    """Decide in order, by judges that share one engine and one bundle.

    A few chunks are in flight at a time, so that OPA and Python both work.
    """
    remaining = iter(questions)
    pending: deque[tuple[list[Question], Profile, Future[list[Verdict]]]] = deque()
    pool = ThreadPoolExecutor(_IN_FLIGHT)
    try:
        while (chunk := list(islice(remaining, _CHUNK))) or pending:
            if chunk:
                first = chunk[0].judge
                profile = first.opa.serve(first.bundle)
                inputs = [q.judge._input(q.request, profile, explain=q.explain) for q in chunk]
                pending.append((chunk, profile, pool.submit(first.opa.decide_each, inputs)))
            if not chunk or len(pending) > _IN_FLIGHT:
                asked, profile, answers = pending.popleft()
                for (judge, request, explain), verdict in zip(asked, answers.result(), strict=True):
                    is_current = verdict.revision == profile.revision
                    yield verdict if is_current else judge.decide(request, explain=explain)
    finally:  # neither Ctrl-C nor a failure waits for a stalled OPA
        pool.shutdown(wait=False, cancel_futures=True)


def _as_action(request: Request) -> Action:
    return lambda collector, catalogue: record_request(request, collector, catalogue)
