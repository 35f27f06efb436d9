"""How much of each rule the sandbox holds. This describes the settings and changes none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from handrail.effects.environment import Environment
from handrail.effects.files import Kind, within
from handrail.language.policy import Rule
from handrail.model.effects import Json
from handrail.model.request import Context
from handrail.model.roots import join_path
from handrail.model.scope import scopes_in_play
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.classes import ClassPattern
from handrail.patterns.conditions import AlsoMatches, AtStage, Condition, InMode, InWorktree
from handrail.patterns.paths import DEEP, PathPattern
from handrail.sandbox.access import GUARDRAILS, RuleLine, Tightening, asks_before_every_delete
from handrail.sandbox.paths import PathLists
from handrail.sandbox.places import is_virtual
from handrail.subjects import Pattern


class Fidelity(StrEnum):
    """How well the sandbox holds a rule, from the strongest claim to the weakest."""

    EXACT = "exact"
    TIGHTENED = "tightened"
    EXISTING = "existing files"
    NOT_HELD = "not held"
    NOT_IN_PLAY = "not in play"


Claim = tuple[Fidelity, str]


class ReportRow(NamedTuple):
    """One rule, or one thing that needs no rule, and how well the sandbox holds it."""

    line: RuleLine | None
    """None for what holds without a rule."""
    text: str
    fidelity: Fidelity
    notes: tuple[str, ...]

    def to_json(self) -> Json:
        """Give the form that `build --json` lists."""
        place = {"file": self.line.file, "line": self.line.number} if self.line else {}
        return {**place, "text": self.text, "held": self.fidelity, "notes": self.notes}


_UNSEEN = Fidelity.NOT_HELD, "a sandbox sees only files and hosts; the hooks hold this"
_DELETE_IS_WRITE = "a sandbox cannot tell a delete from a write"
_DELETES_PASS = Fidelity.NOT_HELD, f"{_DELETE_IS_WRITE}: what is writable can be deleted"
_DELETES_CLOSE = Fidelity.TIGHTENED, f"{_DELETE_IS_WRITE}, so it is read-only"
_ASK_CLOSES = Fidelity.TIGHTENED, "a sandbox cannot ask, so this is closed"
_LATER_FILES = Fidelity.EXISTING, "a match that is created later is not covered"
_LATER_GUARDRAILS = (
    Fidelity.EXISTING,
    "a new policy file, or new settings in a subfolder, is not covered",
)
_NEARBY = Fidelity.EXISTING, "outside the workspace, the search for matches was bounded"
_LINKS = "a link outside the workspace, or to a folder from a closed one, goes by where it leads"
_NAMED_FOLDERS = Fidelity.TIGHTENED, "only folders that a rule names are opened"
_NAMED_HOSTS = Fidelity.TIGHTENED, "only hosts that a rule names are opened"

# The claims for a rule about a class that bears on files and hosts.
_OPENING_CLASS = {"write_outside_worktree": [_NAMED_FOLDERS], "network_egress": [_NAMED_HOSTS]}
_CLOSING_CLASS = {
    "secret_access": [_LATER_FILES, _NEARBY, (Fidelity.EXISTING, "commands are not covered")],
    "file_delete": [_DELETES_CLOSE],
}

_WITHOUT_A_RULE: dict[str, Claim] = {
    "outside writes with no rule": _NAMED_FOLDERS,
    "hosts with no rule": _NAMED_HOSTS,
    "the ask before a delete": _DELETES_PASS,
    "links": (Fidelity.NOT_HELD, _LINKS),
    "what srt protects": (
        Fidelity.TIGHTENED,
        "shell start-up files, .gitmodules, editors' settings",
    ),
}


class FidelityReporter(NamedTuple):
    """Compares the rules with the lists that were planned for them."""

    environment: Environment
    paths: PathLists
    context: Context
    acts_freely: bool

    def rows(self, rules: Iterable[Rule], tightenings: Iterable[Tightening]) -> list[ReportRow]:
        """Give a row for each line of the policy, then those for what has no rule."""
        lost: defaultdict[RuleLine | None, list[Claim]] = defaultdict(list)
        for concerns, note in sorted(tightenings, key=lambda tightening: tightening.note):
            for line in concerns or [None]:
                lost[line].append((Fidelity.TIGHTENED, self._shorten(note)))
        claims: defaultdict[tuple[RuleLine, str], list[Claim]] = defaultdict(list)
        for rule in rules:
            claims[RuleLine.of(rule), rule.span.text] += self._claims(rule)
        rows = [_row(line, text, own + lost[line]) for (line, text), own in claims.items()]
        rows.append(_row(None, "the guardrails", [*self._guardrail_claims(), *lost[GUARDRAILS]]))
        rows += [_row(None, text, [claim]) for text, claim in _WITHOUT_A_RULE.items()]
        if lost[None]:
            rows.append(_row(None, "other paths with no rule", lost[None]))
        return rows

    def _guardrail_claims(self) -> Iterator[Claim]:
        if self.paths.writable:
            yield _LATER_GUARDRAILS
        if self._writes_outside():
            yield _NEARBY

    def _claims(self, rule: Rule) -> Iterator[Claim]:
        asks = rule.decision is Decision.ASK and (rule.locked or not self.acts_freely)
        closes = asks or rule.decision is Decision.DENY
        class_name = rule.pattern.name if isinstance(rule.pattern, ClassPattern) else ""
        is_seen = rule.subject is Subject.NETWORK or isinstance(rule.pattern, PathPattern)
        if rule.scope not in scopes_in_play(self.context):
            yield Fidelity.NOT_IN_PLAY, f"it is for {rule.scope}"
        elif failed := next(filter(self._fails, rule.conditions), None):
            yield Fidelity.NOT_IN_PLAY, f"`{failed.text}` does not hold in this sandbox"
        elif asks and asks_before_every_delete(rule):
            yield _DELETES_PASS
        elif is_seen or class_name in _OPENING_CLASS | _CLOSING_CLASS:
            if asks:
                yield _ASK_CLOSES
            for condition in rule.conditions:
                yield _condition_claim(condition, rule.decision)
            if isinstance(rule.pattern, PathPattern):
                yield from self._path_claims(rule.subject, rule.pattern, closes=closes)
            elif class_name:
                yield from (_CLOSING_CLASS if closes else _OPENING_CLASS).get(class_name, ())
        else:
            yield _UNSEEN

    def _fails(self, condition: Condition[Pattern]) -> bool:
        """Tell a condition that is false for the whole run."""
        match condition.test:
            case InMode(modes):
                return (self.context.mode in modes) == condition.negated
            case AtStage(stages):
                return (self.context.stage in stages) == condition.negated
        return False

    def _path_claims(
        self, subject: Subject, pattern: PathPattern, *, closes: bool
    ) -> Iterator[Claim]:
        place = (
            self.environment.workspace
            if pattern.floats
            else join_path(pattern.stem(self.environment.roots))
        )
        whole = pattern.is_tree or pattern.segments == (DEEP,)
        reading = subject is Subject.READ
        if is_virtual(place):
            yield Fidelity.NOT_HELD, "the sandbox has its own /dev and /proc"
        elif not closes:
            yield from self._grant_claims(place, reading=reading, whole=whole)
        elif reading or self.paths.writable:
            if subject is Subject.DELETE:
                yield _DELETES_CLOSE
            if reading and self._hides_a_project_folder(place):
                yield Fidelity.EXACT, "the folder looks empty, so git takes its files for deleted"
            if not whole or (reading and not self.environment.files.kind(place)):
                yield _LATER_FILES
                if pattern.floats and (reading or self._writes_outside()):
                    yield _NEARBY

    def _grant_claims(self, place: str, *, reading: bool, whole: bool) -> Iterator[Claim]:
        paths, kind = self.paths, self.environment.files.kind(place)
        is_open = paths.can_read(place) if reading else paths.can_write(place)
        alone = not reading and place in paths.writable
        if not whole and not is_open:
            yield Fidelity.EXISTING, "a match that is created later is closed"
        elif not kind and (alone or (reading and not is_open)):
            made = "; `handrail run` makes the folder" if place in paths.new_folders else ""
            yield Fidelity.EXISTING, f"srt opens only what exists{made}"
        elif alone and kind is Kind.FILE:
            yield Fidelity.TIGHTENED, "it can be changed in place, but not replaced"

    def _hides_a_project_folder(self, place: str) -> bool:
        is_folder = self.environment.files.kind(place) is Kind.DIRECTORY
        return (
            is_folder and within(place, self.environment.workspace) and place in self.paths.hidden
        )

    def _writes_outside(self) -> bool:
        return not all(within(path, self.environment.workspace) for path in self.paths.writable)

    def _shorten(self, note: str) -> str:
        return note.replace(f"{self.environment.workspace}/", "./")


def _condition_claim(condition: Condition[Pattern], decision: Decision) -> Claim:
    clause = f"`{condition.text}`"
    match condition.test:
        case InMode() | AtStage():
            return Fidelity.EXACT, f"{clause} holds for the whole run"
        case InWorktree():
            return Fidelity.EXISTING, f"{clause} goes by the worktrees that are there at the start"
        case AlsoMatches(patterns) if any(
            isinstance(pattern, PathPattern) and not pattern.is_tree for pattern in patterns
        ):
            return Fidelity.EXISTING, f"{clause} goes by the files that are there at the start"
        case AlsoMatches():
            return Fidelity.EXACT, f"{clause} is held as the pattern is"
    result = "opens nothing" if decision is Decision.ALLOW else "closes whether it holds or not"
    return Fidelity.TIGHTENED, f"{clause} can change during a run, so the rule {result}"


def _row(line: RuleLine | None, text: str, claims: list[Claim]) -> ReportRow:
    fidelity = max(
        (fidelity for fidelity, _ in claims), key=list(Fidelity).index, default=Fidelity.EXACT
    )
    return ReportRow(line, text, fidelity, tuple(dict.fromkeys(note for _, note in claims)))
