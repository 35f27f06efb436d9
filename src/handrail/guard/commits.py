"""The rules on paths, checked again on the files that were changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, structs

from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.guard.changes import Checkout, FileChange
from handrail.guard.policies import guardrails_by_folder
from handrail.guard.refs import RefUpdate
from handrail.model.effects import Json, PathAccess
from handrail.model.errors import InputError
from handrail.model.request import AgentSession, Context
from handrail.model.text import composed, printable
from handrail.model.verdict import EffectVerdict, Verdict, checked
from handrail.model.vocabulary import Decision, Source, Stage, Subject
from handrail.opa.joint import judges_in
from handrail.opa.judge import Judge
from handrail.report.verdicts import grounds

_BATCH_SIZE = 100
_SHOWN_PER_REASON = 20
_INDENT = " " * 6

_Accesses = Mapping[FileChange, Sequence[PathAccess]]


class StoppedChange(NamedTuple):
    """A change that is denied, or that needs approval."""

    change: FileChange | RefUpdate
    verdict: Verdict

    def asks_only_as_guardrail(self, change: FileChange) -> bool:
        """Tell whether this is that change, and it asks because the file is protected."""
        verdict = self.verdict.decision, self.verdict.source
        return self.change == change and verdict == (Decision.ASK, Source.PROTECTED)

    def to_json(self) -> Json:
        """Give the form that `guard --json` lists."""
        change = self.change
        ref = {"ref": change.ref} if change.ref else {}
        return {"change": change.verb, "paths": change.paths, **ref, **self.verdict.to_json()}


class Guard(Struct, frozen=True):
    """Judges a checkout's changes by one or more policies."""

    checkout: Checkout
    judges: Sequence[Judge]
    context: Context
    base: str = "HEAD"
    """The commit before the changes, which the facts about a path are read from."""
    stage: Stage = Stage.COMMIT

    def violations(self, changes: Sequence[FileChange]) -> list[StoppedChange]:
        """Find the changes that the write and delete rules stop."""
        return self._strictest(changes, self._check_writes)

    def commit_violations(self, changes: Sequence[FileChange]) -> list[StoppedChange]:
        """Check the writes, and the new files that may not be read, which git would show anyone."""
        return self._strictest(changes, self._check_writes, self._check_reads)

    def unreadable(self, changes: Sequence[FileChange]) -> list[StoppedChange]:
        """Find only the new files that may not be read."""
        return self._strictest(changes, self._check_reads)

    def _strictest(
        self,
        changes: Sequence[FileChange],
        *checks: Callable[[Judge, Sequence[FileChange]], Iterable[StoppedChange]],
    ) -> list[StoppedChange]:
        found: list[StoppedChange] = []
        for judge in chain.from_iterable(map(judges_in, self.judges)):
            _check_workspace(Path(judge.environment.workspace), self.checkout.top)
            at_base = Judge(judge.opa, judge.bundle, replace(judge.environment, base=self.base))
            for check in checks:
                found += check(at_base, changes)
        return strictest(found)

    def _check_writes(self, judge: Judge, changes: Sequence[FileChange]) -> Iterator[StoppedChange]:
        """Yield the changes that may not be written.

        Git names only the submodule or link that changed, so add the guardrails behind it.
        """
        behind = guardrails_by_folder(judge)
        accesses: dict[FileChange, list[PathAccess]] = defaultdict(list)
        for change in changes:
            subject = Subject.DELETE if change.verb == "delete" else Subject.WRITE
            for name in change.paths:
                path = self.checkout.top / name
                accesses[change] += [_access(subject, p) for p in (path, *behind.get(path, ()))]
        return self._judge_distinct(judge, accesses)

    def _check_reads(self, judge: Judge, changes: Sequence[FileChange]) -> Iterator[StoppedChange]:
        """Yield the new files that may not be read.

        A commit reads nothing yet, and may be a person's, so a read deny only asks here.
        """
        accesses = {
            change: [_access(Subject.READ, self.checkout.top / change.paths[-1])]
            for change in changes
            if change.adds_path
        }
        for change, verdict in self._judge_distinct(judge, accesses):
            asking = replace(
                verdict,
                decision=Decision.ASK,
                reason=f"a new file that may not be read: {verdict.reason}",
                next_step="leave it out of the commit, or have a person approve it",
            )
            yield StoppedChange(change, asking)

    def _judge_distinct(self, judge: Judge, accesses: _Accesses) -> Iterator[StoppedChange]:
        """Judge changes, sending OPA only one of those that have the same patterns and facts."""
        if len(accesses) <= _BATCH_SIZE or judge.profile.modules:  # their Rego may match anything
            yield from self._judge_in_batches(judge, accesses)
            return
        stand_ins: dict[FileChange, FileChange] = {}

        def sort(collector: EffectCollector, _: Catalogue) -> None:
            firsts: dict[object, FileChange] = {}
            for change, effects in accesses.items():
                signatures = tuple([_signature(collector, effect) for effect in effects])
                stand_ins[change] = firsts.setdefault(signatures, change)

        judge.judge(sort, self._context_of(accesses))
        distinct = {change: accesses[change] for change in stand_ins.values()}
        verdicts = dict(self._judge_in_batches(judge, distinct))
        for change, stand_in in stand_ins.items():
            if verdict := verdicts.get(stand_in):
                pairs = zip(verdict.effects, accesses[change], strict=True)
                effects = tuple(replace(effect, target=access.path) for effect, access in pairs)
                yield StoppedChange(change, replace(verdict, effects=effects))

    def _context_of(self, changes: Iterable[FileChange]) -> Context:
        new = (change for change in changes if change.adds_path and change.verb == "write")
        created = tuple(composed(str(self.checkout.top / change.paths[0])) for change in new)
        session = AgentSession(created=created)
        return replace(self.context, approver=True, stage=self.stage, session=session)

    def _judge_in_batches(self, judge: Judge, accesses: _Accesses) -> Iterator[StoppedChange]:
        """Judge changes together, and by itself only one of those with the same results."""
        changes = list(accesses)
        known: dict[tuple[EffectVerdict, ...], Verdict] = {}
        for start in range(0, len(changes), _BATCH_SIZE):
            batch = {change: accesses[change] for change in changes[start : start + _BATCH_SIZE]}
            whole, parts = self._judge_together(judge, batch)
            if whole.decision is Decision.ALLOW:
                continue
            for change, effects in parts.items():
                kind = tuple(replace(effect, target=None) for effect in effects)
                verdict = known.get(kind) or self._judge_together(judge, {change: batch[change]})[0]
                if _follows_from_its_effects(verdict):
                    known[kind] = verdict
                if verdict.decision is not Decision.ALLOW:
                    yield StoppedChange(change, replace(verdict, effects=effects))

    def _judge_together(
        self, judge: Judge, accesses: _Accesses
    ) -> tuple[Verdict, dict[FileChange, tuple[EffectVerdict, ...]]]:
        """Give one verdict on all the changes, and each change's part in it."""
        positions: dict[FileChange, list[int]] = {}

        def record(collector: EffectCollector, _: Catalogue) -> None:
            for change, effects in accesses.items():
                positions[change] = [_add_with_facts(collector, effect) for effect in effects]

        verdict = checked(judge.judge(record, self._context_of(accesses)), "the changes")
        return verdict, {
            change: tuple(verdict.effects[position] for position in own)
            for change, own in positions.items()
        }


def strictest(violations: Iterable[StoppedChange]) -> list[StoppedChange]:
    """Keep the strictest verdict on each change."""
    kept: dict[FileChange | RefUpdate, StoppedChange] = {}
    for violation in sorted(violations, key=lambda found: -found.verdict.decision.strictness):
        kept.setdefault(violation.change, violation)
    return list(kept.values())


def describe(violations: Iterable[StoppedChange]) -> Iterator[str]:
    """Give lines of text, with the changes that are stopped for one reason together."""
    groups: dict[tuple[str, ...], list[StoppedChange]] = defaultdict(list)
    for violation in violations:
        groups[grounds(violation.verdict)].append(violation)
    for reasons, group in groups.items():
        for change, verdict in group[:_SHOWN_PER_REASON]:
            yield printable(f"{verdict.decision:4}  {change}")
        if hidden := group[_SHOWN_PER_REASON:]:
            yield f"{_INDENT}and {len(hidden):,} more"
        for line in reasons:
            yield printable(_INDENT + line)


def _check_workspace(workspace: Path, top: Path) -> None:
    if not (workspace.is_relative_to(top) or top.is_relative_to(workspace)):
        raise InputError(f"the workspace {workspace} is apart from {top}; name one with --root")


def _access(subject: Subject, path: Path) -> PathAccess:
    """Make the effect on one path.

    Git names a link itself and nothing behind one, so no path needs resolving.
    """
    return PathAccess(subject, composed(str(path)))


def _signature(collector: EffectCollector, access: PathAccess) -> object:
    assert access.path
    cursor = collector.watchlist.at(access.kind, access.path)
    facts = cursor.state.is_asked_about and collector.facts_at(
        access.kind, access.path, access.path
    )
    return access.kind, cursor.state.signature, facts


def _add_with_facts(collector: EffectCollector, access: PathAccess) -> int:
    assert access.path
    facts = collector.facts_at(access.kind, access.path, place=access.path)
    return collector.add(structs.replace(access, facts=facts))


def _follows_from_its_effects(verdict: Verdict) -> bool:
    """Tell a verdict from one that the dial changed, which its effects' results do not show."""
    origin = verdict.source, verdict.rule
    return any((effect.source, effect.rule) == origin for effect in verdict.effects)
