"""Running suites against one OPA."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from handrail.compiler.bundle import Bundle, compile_policy
from handrail.language.policy import Policy
from handrail.model.effects import Json
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Source
from handrail.opa.judge import Judge
from handrail.opa.servers import Opa, RemoteOpa
from handrail.testing.suites import Case, Suite


class Mismatch(NamedTuple):
    key: str
    expected: object
    got: object

    def __str__(self) -> str:
        key = "" if self.key == "expect" else f"{self.key} "
        return f"expected {key}{_shown(self.expected)}, got {_shown(self.got)}"


@dataclass(frozen=True)
class Result:
    case: Case
    verdict: Verdict

    @property
    def mismatches(self) -> list[Mismatch]:
        got = observed(self.verdict)
        found = [
            Mismatch(key, expected, got[key])
            for key, expected in self.case.expected.items()
            if (sorted(set(expected)) if isinstance(expected, list) else expected) != got[key]
        ]
        # An error denies, but proves nothing about the policy.
        if self.verdict.source is Source.ERROR and "source" not in self.case.expected:
            found.append(Mismatch("source", "a decision", Source.ERROR))
        return found

    @property
    def passed(self) -> bool:
        return not self.mismatches


@dataclass(frozen=True)
class Batch:
    """The suites that test one policy. With a remote OPA, that is the one it has."""

    suites: Sequence[Suite]
    policy: Policy | None = None
    bundle: Bundle | None = None


def observed(verdict: Verdict) -> Json:
    """A verdict under the keys that cases use."""
    return {
        "expect": verdict.decision.value,
        "source": verdict.source.value,
        "resolved": verdict.resolved.value,
        "reason": verdict.reason,
        "next_step": verdict.next_step,
        "line": verdict.rule.line if verdict.rule else None,
        "classes": list(verdict.classes),
        "asks": list(verdict.asks),
        "preapproved": verdict.preapproved,
    }


def prepare(suites: Sequence[Suite], opa: Opa, default_policy: Path | None = None) -> list[Batch]:
    """Compile each policy once, and all of them before any case runs."""
    if isinstance(opa, RemoteOpa):
        return [Batch(suites)]
    groups: dict[object, list[Suite]] = {}
    for suite in suites:
        groups.setdefault(suite.policy_source(default_policy), []).append(suite)
    policies = [group[0].load_policy(default_policy) for group in groups.values()]
    return [
        Batch(group, policy, compile_policy(policy))
        for group, policy in zip(groups.values(), policies, strict=True)
    ]


def run(batch: Batch, opa: Opa) -> Iterator[Result]:
    for suite in batch.suites:
        judge = Judge(opa, batch.bundle, suite.world)
        verdicts = judge.decide_all(case.request for case in suite.cases)
        yield from map(Result, suite.cases, verdicts)


def _shown(value: object) -> str:
    plain = isinstance(value, str) and value.isidentifier()
    return str(value) if plain else json.dumps(value, ensure_ascii=False)
