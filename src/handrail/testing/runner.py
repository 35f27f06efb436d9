"""Running suites against one OPA."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from handrail.compiler.bundle import Bundle, compile_policy
from handrail.language.diagnostics import PolicyError, shown_path
from handrail.language.policy import Policy
from handrail.model.effects import Json
from handrail.model.errors import HandrailError, InputError
from handrail.model.request import Request
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Source
from handrail.opa.engine import Engine
from handrail.opa.judge import Judge, Question, decide_questions
from handrail.testing.suites import Case, Suite


class Mismatch(NamedTuple):
    """One key on which a verdict is not what its case expects."""

    key: str
    expected: object
    got: object

    def __str__(self) -> str:
        key = "" if self.key == "expect" else f"{self.key} "
        return f"expected {key}{_shown(self.expected)}, got {_shown(self.got)}"


class Result(Struct, frozen=True):
    """A case, with OPA's verdict on it."""

    case: Case
    verdict: Verdict

    @property
    def mismatches(self) -> list[Mismatch]:
        """Where the verdict differs from what the case expects."""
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
        """Whether the verdict is all that the case expects."""
        return not self.mismatches


class Batch(Struct, frozen=True):
    """The suites that test one policy. With a remote OPA, that is the one it has."""

    suites: Sequence[Suite]
    policy: Policy | None = None
    bundle: Bundle | None = None


def observed(verdict: Verdict) -> Json:
    """Put a verdict under the keys that cases use."""
    return {
        "expect": verdict.decision.value,
        "source": verdict.source.value,
        "layer": verdict.layer and verdict.layer.value,
        "resolved": verdict.resolved.value,
        "reason": verdict.reason,
        "next_step": verdict.next_step,
        "line": verdict.rule.line if verdict.rule else None,
        "classes": list(verdict.classes),
        "asks": list(verdict.asks),
        "preapproved": verdict.preapproved,
    }


def prepare(
    suites: Sequence[Suite], opa: Engine, default_policy: Path | None = None
) -> list[Batch]:
    """Group the suites for an OPA, which may have its own policy."""
    if opa.remote:
        return [Batch(suites)]
    return compiled(suites, default_policy)


def compiled(suites: Sequence[Suite], default_policy: Path | None = None) -> list[Batch]:
    """Compile each policy once, and all of them before any case runs."""
    groups: dict[object, list[Suite]] = {}
    for suite in suites:
        groups.setdefault(suite.policy_key(default_policy), []).append(suite)
    policies, diagnostics = [], []
    for group in groups.values():
        try:
            policies.append(group[0].load_policy(default_policy))
        except PolicyError as error:
            diagnostics += error.diagnostics
        except InputError as error:
            raise InputError(f"{shown_path(group[0].file)}: {error}") from None
    if diagnostics:
        raise PolicyError(diagnostics)
    return [
        Batch(group, policy, compile_policy(policy))
        for group, policy in zip(groups.values(), policies, strict=True)
    ]


def unserved(suites: Sequence[Suite], served: str, default_policy: Path | None) -> Iterator[Path]:
    """List the files of the suites' policies that differ from the revision that is served."""
    seen = set()
    for suite in suites:
        try:
            source = suite.policy_source(default_policy)
        except InputError:  # a server needs no local policy
            continue
        path = source if isinstance(source, Path) else suite.file
        if source not in seen and path.exists():
            seen.add(source)
            with suppress(HandrailError):  # nor can it be serving a broken one
                if compile_policy(suite.load_policy(default_policy)).revision == served:
                    continue
            yield path


def run(batch: Batch, opa: Engine) -> Iterator[Result]:
    """Ask OPA about a batch's cases in order, and only once for equal requests."""
    answers = decide_questions(
        Question(judge, request)
        for suite in batch.suites
        for judge in [Judge(opa, batch.bundle, suite.environment)]
        for request in dict.fromkeys(case.request for case in suite.cases)
    )
    for suite in batch.suites:
        verdicts: dict[Request, Verdict] = {}
        for case in suite.cases:
            if case.request not in verdicts:
                verdicts[case.request] = next(answers)
            yield Result(case, verdicts[case.request])


def _shown(value: object) -> str:
    plain = isinstance(value, str) and value.isidentifier()
    return str(value) if plain else json.dumps(value, ensure_ascii=False)
