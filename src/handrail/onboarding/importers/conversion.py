"""From source files to the text of a policy, and a list of what did not carry over as it was."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from handrail.compiler.bundle import compile_policy
from handrail.effects.environment import Environment
from handrail.language.diagnostics import PolicyError
from handrail.language.loader import parse_policy
from handrail.language.policy import Rule
from handrail.model.documents import read_text
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.text import shortened
from handrail.model.vocabulary import Decision, Subject
from handrail.onboarding.drafts import Draft, comment, is_writable, lines
from handrail.onboarding.files import suite_path, suite_text
from handrail.onboarding.importers.claude import read_claude
from handrail.onboarding.importers.codex import read_codex
from handrail.onboarding.importers.entries import SourceRule
from handrail.onboarding.importers.examples import example_cases
from handrail.onboarding.importers.precedence import overruled
from handrail.opa.engine import open_opa
from handrail.opa.judge import Judge
from handrail.patterns.glob import WILD

MAX_SOURCE_CHARACTERS = 1 << 20
MAX_DRAFTS = 20_000

_BARE_WORDS = 2
"""A command this short, such as `git stash`, may do another thing with more words."""
_SHOWN = 200
"""How much of another rule a note quotes."""


class Conversion(Struct, frozen=True):
    """The outcome of an import."""

    sources: Sequence[Path]
    read: Sequence[SourceRule]
    """The rules before any is dropped."""
    entries: Sequence[SourceRule]
    """The same rules, with only the drafts that are written."""

    @property
    def text(self) -> str:
        """The policy, with a comment for each rule that was changed or left out."""
        heading = [
            comment(f"Imported from {', '.join(path.name for path in self.sources)}."),
            "# What no rule covers is left to Handrail's defaults and the agent's own prompt.",
        ]
        paragraphs = [heading, *_paragraphs(self.entries)]
        return "\n\n".join("\n".join(paragraph) for paragraph in paragraphs if paragraph) + "\n"

    def files(self, policy: Path) -> dict[Path, str]:
        """Give the policy and, if the sources have examples, its suite."""
        texts = {policy: self.text}
        if any(entry.examples for entry in self.read):
            with open_opa() as opa:
                judge = Judge(opa, compile_policy(parse_policy(self.text)))
                cases = list(example_cases(self.read, judge))
            texts[suite_path(policy)] = suite_text("The imported rules' examples.", policy, cases)
        return texts

    def to_json(self) -> Json:
        """Count the rules, and list those that did not carry over as they were."""
        own = [entry for entry in self.entries if not entry.fallback]
        return {
            "read": len(own),
            "carried": sum(bool(entry.drafts) for entry in own),
            "notes": [
                {"rule": entry.source, "outcome": _outcome(entry), "why": entry.note}
                for entry in self.entries
                if entry.note
            ],
        }


def convert(sources: Sequence[Path], environment: Environment) -> Conversion:
    """Convert all the sources together, so that a deny in one beats an allow in another."""
    read = [entry for path in sources for entry in _read(path, environment)]
    if sum(len(entry.drafts) for entry in read) > MAX_DRAFTS:
        raise InputError(f"these files make over the limit of {MAX_DRAFTS:,} rules for an import")
    rules: dict[Draft, Rule] = {}
    entries = [_compiling(entry, rules) for entry in read]
    return Conversion(sources, read, _strictest_first(entries, rules, environment))


def _outcome(entry: SourceRule) -> str:
    return "added" if entry.fallback else "changed" if entry.drafts else "left out"


def _read(path: Path, environment: Environment) -> list[SourceRule]:
    text = read_text(path)
    if len(text) > MAX_SOURCE_CHARACTERS:
        raise InputError(f"{path} is over the limit of {MAX_SOURCE_CHARACTERS:,} characters")
    if path.suffix.lower() in (".json", ".jsonc") or text.lstrip().startswith(("{", "//", "/*")):
        return read_claude(text, path, environment)
    if path.suffix.lower() == ".rules" or "prefix_rule" in text:
        return read_codex(text, path)
    raise InputError(f"{path} is neither Claude Code's settings.json nor a Codex .rules file")


def _compiling(entry: SourceRule, rules: dict[Draft, Rule]) -> SourceRule:
    """Keep the drafts that compile, and add what they compile to to `rules`."""
    kept, note = [], entry.note
    for draft in entry.drafts:
        if draft.decision is Decision.ALLOW and not all(map(is_writable, draft.words)):
            note = "it holds a line break, or a character that cannot be seen"
            continue
        for attempt in _widenings(draft):
            try:
                rules[attempt] = attempt.compile()
            except PolicyError as error:
                note = error.diagnostics[0].message
            else:
                kept.append(attempt)
                note = note or _overreach(attempt)
                break
    return replace(entry, drafts=kept, note=note)


def _overreach(draft: Draft) -> str:
    """Say where the generous reading of a restriction is apt to stop everyday work."""
    if draft.subject is not Subject.COMMAND or draft.decision is Decision.ALLOW:
        return ""
    words = draft.words
    if len(words) <= _BARE_WORDS and all(map(str.isalpha, words)):
        return f"this now holds for longer commands too, such as `{' '.join(words)} x`"
    return ""


def _widenings(draft: Draft) -> Iterator[Draft]:
    """Give the draft and then, as a restriction must not be lost, ever shorter prefixes."""
    yield draft
    if draft.subject is Subject.COMMAND and draft.decision is not Decision.ALLOW:
        words = draft.words
        while words := words[: len(words) // 2]:
            yield replace(draft, words=(*words, WILD))


def _strictest_first(
    entries: list[SourceRule], rules: dict[Draft, Rule], environment: Environment
) -> list[SourceRule]:
    sources = {draft: e.source for e in entries if not e.fallback for draft in e.drafts}
    drafts = list(sources)
    beaten = {
        drafts[number]: drafts[by]
        for number, by in overruled([rules[draft] for draft in drafts], environment).items()
    }
    standing = [rules[draft] for draft in drafts if draft not in beaten]

    def settled(entry: SourceRule) -> SourceRule:
        if entry.fallback:
            needed = [d for d in entry.drafts if not _is_spoken_for(rules[d], standing)]
            return replace(entry, drafts=needed, note=entry.note if needed else "")
        if not (winner := next(filter(None, map(beaten.get, entry.drafts)), None)):
            return entry
        kept = [draft for draft in entry.drafts if draft not in beaten]
        covered = "a part of it" if kept else "it"
        note = f"a stricter rule covers {covered}: {shortened(sources[winner], _SHOWN)}"
        return replace(entry, drafts=kept, note=note)

    return list(map(settled, entries))


def _is_spoken_for(fallback: Rule, rules: list[Rule]) -> bool:
    return fallback.subject is not Subject.OPAQUE and any(
        rule.subject is fallback.subject
        and not rule.conditions
        and rule.targets.contains(fallback.pattern)
        for rule in rules
    )


def _paragraphs(entries: Sequence[SourceRule]) -> Iterator[list[str]]:
    """Yield a paragraph for each run of plain rules with one decision, and each with a note."""
    written: set[str] = set()

    def fresh(entry: SourceRule) -> list[str]:
        new = [line for line in dict.fromkeys(lines(entry.drafts)) if line not in written]
        written.update(new)
        return new

    carried = (entry for entry in entries if entry.drafts)
    for _, run in itertools.groupby(carried, lambda e: e if e.note else e.drafts[0].decision):
        yield [line for entry in run for line in (*_remarks(entry), *fresh(entry))]
    yield [line for entry in entries if not entry.drafts for line in _remarks(entry)]


def _remarks(entry: SourceRule) -> list[str]:
    if not entry.note:
        return []
    return [comment(f"{_outcome(entry).capitalize()}: {entry.source}"), comment(f"  {entry.note}")]
