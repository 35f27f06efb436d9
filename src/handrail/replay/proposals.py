"""Choosing the rules to propose, and checking them with `check`, `diff` and the engine."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from handrail.analysis.diff import compare
from handrail.analysis.layouts import layouts_for
from handrail.analysis.lint import lint
from handrail.language.diagnostics import PolicyError, Severity
from handrail.language.loader import parse_policy
from handrail.language.policy import Policy, Rule
from handrail.model.documents import decoded, read_bytes, write_atomically
from handrail.model.errors import InputError
from handrail.model.vocabulary import DEFAULT_MODE, Subject
from handrail.onboarding.drafts import Draft
from handrail.opa.engine import open_opa
from handrail.replay.evidence import Evidence
from handrail.replay.generalising import drafts_for
from handrail.replay.judging import ReplayedCall
from handrail.replay.summary import PastExample

MIN_CALLS = 2
"""One call is no habit."""
_HEADING = "# Suggested from past work."
_ROUNDS = 4


class ExtendedPolicy:
    """A policy file as it was read, to which lines may be added."""

    def __init__(self, file: Path) -> None:
        self.file, self._content = file, read_bytes(file)
        self._newline = "\r\n" if b"\r\n" in self._content else "\n"
        gap = self._newline * (1 if self._content.endswith(b"\n") else 2)
        self._start = self._content + f"{gap}{_HEADING}{self._newline}".encode()

    def parsed(self, lines: Sequence[str]) -> Policy:
        """Return the policy with these lines at its end."""
        return parse_policy(decoded(self._with(lines), self.file), self.file)

    def positions(self, count: int) -> dict[tuple[str, int], int]:
        """Map the file and the line of each of so many added lines to its position among them."""
        first = self._start.count(b"\n") + 1
        return {(self.file.name, first + position): position for position in range(count)}

    def write(self, lines: Sequence[str]) -> None:
        """Append the lines, unless the file has changed since they were checked against it."""
        if read_bytes(self.file) != self._content:
            raise InputError(f"{self.file} changed meanwhile, so nothing was written")
        write_atomically(self.file, self._with(lines))

    def _with(self, lines: Sequence[str]) -> bytes:
        return self._start + "".join(line + self._newline for line in lines).encode()


def safe_rules(
    evidence: Evidence, policy: ExtendedPolicy, limit: int, joined: Callable[[Policy], Policy]
) -> list[str]:
    """Return the most needed rules that pass every check. `joined` adds the other layers.

    There are up to twice `limit`, since only a replay tells how many prompts each would save.
    A wildcard that fails gives way to its exact forms, and any other rule to the next most needed.
    """
    passed: set[Draft] = set()
    refused: set[Draft] = set()
    for _ in range(_ROUNDS):
        needed = drafts_for(evidence, refused).most_common(2 * limit)
        drafts = [draft for draft, calls in needed if calls >= MIN_CALLS]
        if not (new := [draft for draft in drafts if draft not in passed]):
            break
        refused.update(new[at] for at in _faults([*map(_line, new)], policy, evidence, joined))
        passed.update(set(new) - refused)
    return [_line(draft) for draft in drafts if draft in passed]


def _line(draft: Draft) -> str:
    """Write a rule. One for a command would else let it run in the read-only modes too."""
    return f"{draft} when mode {DEFAULT_MODE}" if draft.subject is Subject.COMMAND else str(draft)


def _faults(
    lines: Sequence[str],
    policy: ExtendedPolicy,
    evidence: Evidence,
    joined: Callable[[Policy], Policy],
) -> Iterator[int]:
    """Yield the position of each line that `check` warns of, or that may lift too much."""
    positions = policy.positions(len(lines))
    try:
        extended = policy.parsed(lines)
    except PolicyError as error:
        places = ((finding.span.file.name, finding.line) for finding in error.diagnostics)
        yield from [positions[place] for place in places if place in positions] or range(len(lines))
        return
    layouts = layouts_for(evidence.workspace)
    edits = []
    for before, after in _comparisons(evidence.policy, joined(extended), positions):
        with open_opa() as opa:
            difference = compare(before, after, opa, layouts[:1])
        edits += [unsure.edit for unsure in difference.undecided]
        for change in difference.widened:
            edits += () if evidence.may_lift(change.before) else change.edits
    warnings = (found for found in lint(extended, layouts) if found.severity is not Severity.NOTE)
    faults = [(edit.rule.file, edit.rule.line) for edit in edits]
    faults += [(warning.span.file.name, warning.line) for warning in warnings]
    yield from (positions[place] for place in faults if place in positions)


def _comparisons(
    before: Policy, after: Policy, added: Collection[tuple[str, int]]
) -> Iterator[tuple[Policy, Policy]]:
    """Yield a pair of policies that differ by the added command rules, and one for the others.

    The second pair has no command rules, since `diff` would try each as the cause of each path.
    """

    def is_command(rule: Rule) -> bool:
        return rule.subject is Subject.COMMAND

    def is_other_addition(rule: Rule) -> bool:
        return (rule.span.file.name, rule.span.line) in added and not is_command(rule)

    def without(policy: Policy, test: Callable[[Rule], bool]) -> Policy:
        parts = tuple(without(part, test) for part in policy.parts)
        return replace(policy, rules=tuple(filterfalse(test, policy.rules)), parts=parts)

    yield before, without(after, is_other_addition)
    yield without(before, is_command), without(after, is_command)


class Proposal(NamedTuple):
    """A rule, the calls that it helps to pre-approve, and one of them."""

    rule: str
    calls: int
    case: PastExample


@dataclass
class Savings:
    """What some added lines do for past calls, each judged with the lines and then without."""

    lines: Sequence[str]
    positions: dict[tuple[str, int], int]
    calls: int = 0
    preapproved_before: int = 0
    _saved: Counter[frozenset[int]] = field(default_factory=Counter)
    """For each set of lines, the calls that are pre-approved by way of just those."""
    _cases: dict[int, PastExample] = field(default_factory=dict)

    def add(self, replayed: ReplayedCall) -> None:
        """Count one call."""
        call, (after, before) = replayed
        self.calls += 1
        self.preapproved_before += before.verdict.preapproved
        if not call.ran or before.verdict.preapproved or not after.verdict.preapproved:
            return
        places = ((e.rule.file, e.rule.line) for e in after.verdict.effects if e.rule)
        used = frozenset(self.positions[place] for place in places if place in self.positions)
        self._saved[used] += 1
        for position in used - self._cases.keys():
            self._cases[position] = PastExample.of(call, after)

    @property
    def preapproved_after(self) -> int:
        """How many of the calls are pre-approved with the proposals."""
        return self.preapproved_before + self._saved.total()

    def keep_best(self, limit: int) -> None:
        """Drop the line that saves least, with the calls that need it, until so many are left."""
        while len(ranked := self._ranked()) > limit:
            least, _ = ranked[-1]
            self._saved = Counter({used: n for used, n in self._saved.items() if least not in used})

    def proposals(self) -> list[Proposal]:
        """Return the lines that save a prompt, the most first."""
        return [Proposal(self.lines[at], saved, self._cases[at]) for at, saved in self._ranked()]

    def _ranked(self) -> list[tuple[int, int]]:
        """List the position of each line with the calls that it saves, the most first."""
        calls: Counter[int] = Counter()
        for used, saved in self._saved.items():
            calls.update(dict.fromkeys(used, saved))
        return calls.most_common()
