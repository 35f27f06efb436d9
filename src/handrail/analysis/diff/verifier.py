"""Putting the examples of candidate changes to OPA, under both bundles."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from handrail.analysis.cells import Example
from handrail.analysis.clauses import Provision
from handrail.analysis.deltas import Permissiveness
from handrail.analysis.diff.candidates import CandidateChange
from handrail.analysis.diff.results import Attempt
from handrail.analysis.diff.variants import ContextVariants
from handrail.compiler.bundle import Bundle, compile_policy
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.tools import record_tool
from handrail.language.policy import Policy
from handrail.model.effects import ToolCall
from handrail.model.roots import Roots
from handrail.model.verdict import Verdict, checked
from handrail.opa.engine import Engine
from handrail.opa.judge import Judge
from handrail.report.requests import request_text

# How many more examples each candidate gets in each round. The first is nearly always enough.
_ROUNDS = (1, 3, None)


class Verifier:
    """Holds OPA's verdicts on examples, before and after a change."""

    def __init__(
        self, opa: Engine, old: Policy, new: Policy, here: Roots, variants: ContextVariants
    ) -> None:
        self._opa, self._policies, self._here, self._variants = opa, (old, new), here, variants
        self._verdicts: tuple[dict[Example, Verdict], ...] = ({}, {})
        self._order = [0, 1]

    def confirm(self, candidates: Sequence[CandidateChange]) -> dict[CandidateChange, Example]:
        """Return, for each candidate that has one, an example where OPA's verdict moves its way."""
        untried = {candidate: self._examples(candidate) for candidate in candidates}
        confirmed: dict[CandidateChange, Example] = {}
        for size in _ROUNDS:
            # The first round assumes that every major candidate will be confirmed, and so tries
            # no minor one that would then be left out of the report.
            is_first_round = size == _ROUNDS[0]
            shown = _directions(candidates if is_first_round else confirmed)
            batches = {
                candidate: list(itertools.islice(examples, size))
                for candidate, examples in untried.items()
                if candidate not in confirmed and not _is_redundant(candidate, shown)
            }
            self._judge(itertools.chain.from_iterable(batches.values()))
            for candidate, batch in batches.items():
                if found := [example for example in batch if self._shows(example, candidate)]:
                    confirmed[candidate] = found[0]
        shown = _directions(confirmed)
        return {
            candidate: confirmed[candidate]
            for candidate in candidates
            if candidate in confirmed and not _is_redundant(candidate, shown)
        }

    def verdicts(self, example: Example) -> tuple[Verdict, Verdict]:
        """Return the verdicts before and after, on an example that has been tried."""
        return self._verdicts[0][example], self._verdicts[1][example]

    def attempt(self, examples: Iterable[Example], *, removed: bool) -> Attempt | None:
        """Return the first that was tried and did not move, as judged without the edited rule."""
        verdicts = self._verdicts[1 if removed else 0]
        for example in filter(verdicts.__contains__, examples):
            if len(set(map(Permissiveness.of, self.verdicts(example)))) == 1:
                return Attempt(example.request, verdicts[example])
        return None

    def _examples(self, candidate: CandidateChange) -> Iterator[Example]:
        yield from candidate.examples()
        if not candidate.speculative:
            yield from self._variants.of(candidate.examples())

    def _shows(self, example: Example, candidate: CandidateChange) -> bool:
        before, after = map(Permissiveness.of, self.verdicts(example))
        return after > before if candidate.widens else after < before

    @cached_property
    def _bundles(self) -> list[Bundle]:
        return [compile_policy(policy) for policy in self._policies]

    def _judge(self, examples: Iterable[Example]) -> None:
        """Ask a bundle at a time, starting with the one that OPA holds."""
        by_environment = defaultdict(list)
        for example in dict.fromkeys(examples):
            if example not in self._verdicts[0]:
                by_environment[
                    example.roots or self._here, example.files, example.surroundings
                ].append(example)
        for side in self._order:
            for batch in by_environment.values():
                judge = Judge(self._opa, self._bundles[side], batch[0].environment(self._here))
                self._verdicts[side].update(_decide(judge, batch))
        if by_environment:
            self._order.reverse()


def _directions(candidates: Iterable[CandidateChange]) -> set[tuple[Provision, bool]]:
    return {(candidate.edit, candidate.widens) for candidate in candidates if not candidate.minor}


def _is_redundant(candidate: CandidateChange, shown: set[tuple[Provision, bool]]) -> bool:
    return candidate.minor and (candidate.edit, candidate.widens) in shown


def _decide(judge: Judge, examples: list[Example]) -> dict[Example, Verdict]:
    plain = [example for example in examples if not example.own_tool]
    verdicts = dict(zip(plain, judge.decide_all(example.request for example in plain), strict=True))
    verdicts |= {
        example: _decide_own_tool(judge, example) for example in examples if example.own_tool
    }
    return {
        example: checked(verdict, f"`{request_text(example.request)}`")
        for example, verdict in verdicts.items()
    }


def _decide_own_tool(judge: Judge, example: Example) -> Verdict:
    request = example.request

    def call(collector: EffectCollector, catalogue: Catalogue) -> None:
        tool = ToolCall(str(request.tool), plumbing=True)
        record_tool(tool, request.args or {}, collector.environment.workspace, collector, catalogue)

    return judge.judge(call, request)
