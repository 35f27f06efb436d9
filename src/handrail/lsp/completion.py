"""What can come next on a line, from the tables that the parser and the catalogue read."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind

from handrail.effects.catalogue import Catalogue
from handrail.language.conditions import CONDITIONS, KEYWORDS
from handrail.language.imports import pack_names
from handrail.language.syntax_errors import LOCKABLE, STATEMENT_FORMS
from handrail.lsp.buffers import Buffers
from handrail.lsp.checks import gathered
from handrail.model.vocabulary import CLASSES, MODES, Decision, Dial, Role, Stage, Subject
from handrail.onboarding.packs import read_pack
from handrail.patterns.glob import show
from handrail.patterns.sql import FORMS
from handrail.subjects import kind_of

_WORD = re.compile(r"""(?:"[^"]*"?|'[^']*'?|[^\s"'\ufeff])+""")
_EARLIER_ALTERNATIVES = re.compile(r"\{(?:[^{}]*,)?(?=[^{},]*$)")
_QUOTES = re.compile("[\"']")
_ANCHORS = ("./", "**/", "~/", "../")
_IMPORTED = (".handrail", ".yaml", ".yml", ".rego")


class Completion(NamedTuple):
    """One thing that may be written at the cursor."""

    text: str
    kind: CompletionItemKind
    replaces: str
    """The end of the line so far, which the text stands in for."""
    detail: str | None = None


@dataclass
class Completer:
    """Completes one line of a file that is a part of the policy at `policy`."""

    line: str
    """The line up to the cursor."""
    file: Path
    policy: Path
    buffers: Buffers

    def completions(self) -> list[Completion]:
        """Return all that fits at the cursor. The editor narrows it to what has been typed."""
        words = _WORD.findall(self.line.removesuffix(self._word))
        if any(word.startswith("#") for word in [*words, self._word]):
            return []
        lowered = [word.lower() for word in words]
        is_locked = lowered[:1] == ["locked"]
        match lowered[is_locked:]:
            case []:
                return self._statements(LOCKABLE if is_locked else STATEMENT_FORMS)
            case ["use"]:
                kind = CompletionItemKind.Module
                return [self._offer(name, kind, read_pack(name).summary) for name in pack_names()]
            case ["import"]:
                return self._imports()
            case ["declare", _, *_]:
                return [*self._classes(), *self._names(["none", *(f"{role}=" for role in Role)])]
            case ["autonomy", _]:
                return self._names(Dial)
            case [keyword, *_] if keyword in set(Subject):
                return self._rule(Subject(keyword), words[is_locked + 1 :])
        return []

    @cached_property
    def _word(self) -> str:
        """The part of the word at the cursor that is written already."""
        words = list(_WORD.finditer(self.line))
        return words[-1][0] if words and words[-1].end() == len(self.line) else ""

    @cached_property
    def _alternative(self) -> str:
        """The end of that word, after any brace that is open and its commas."""
        return _EARLIER_ALTERNATIVES.split(self._word)[-1]

    @cached_property
    def _catalogue(self) -> Catalogue:
        files = gathered(self.policy, self.buffers).catalogues.values()
        return Catalogue([document for documents in files for document in documents])

    def _statements(self, keywords: Iterable[str]) -> list[Completion]:
        heads = {s.value: f"{s} {kind_of(s).syntax.keyword}".strip() for s in Subject}
        return self._keywords(heads.get(keyword, keyword) for keyword in sorted(keywords))

    def _rule(self, subject: Subject, words: list[str]) -> list[Completion]:
        if second := kind_of(subject).syntax.keyword:
            if not words:
                return self._keywords([second])
            words = words[1:]
        lowered = [word.lower() for word in words]
        for at, word in enumerate(lowered):
            decision, colon, _ = word.partition(":")
            following = lowered[at + 1 : at + 2]
            if decision in set(Decision) and (colon or all(w in KEYWORDS for w in following)):
                has_reason = colon or any(later.endswith(":") for later in words[at:])
                return [] if has_reason else self._clauses(subject, words[:at], words[at + 1 :])
            if decision in set(Decision) and following[0].startswith(":"):
                return []
        may_end = bool(words) or subject is Subject.OPAQUE
        return [*self._keywords(Decision if may_end else ()), *self._pattern(subject, words)]

    def _clauses(self, subject: Subject, pattern: list[str], words: list[str]) -> list[Completion]:
        if not words:
            return self._keywords(KEYWORDS)
        last = max(at for at, word in enumerate(words) if word.lower() in KEYWORDS)
        if last == len(words) - 1:
            fitting = {name: form for name, form in CONDITIONS.items() if subject in form.subjects}
            kind = CompletionItemKind.Keyword
            return [self._offer(name, kind, form.placeholder) for name, form in fitting.items()]
        name, values = words[last + 1].lower(), words[last + 2 :]
        if name not in CONDITIONS:
            return []
        further = self._keywords(KEYWORDS if len(values) >= CONDITIONS[name].least else ())
        if name == "matches":
            inner = Subject.COMMAND if subject is Subject.OPAQUE else subject
            return [*further, *self._pattern(inner, values)]
        return further or self._values(name, pattern)

    def _values(self, condition: str, pattern: list[str]) -> list[Completion]:
        match condition:
            case "mode":
                return self._names(MODES)
            case "stage":
                return self._names(Stage)
            case "used":
                return self._classes()
            case "cwd":
                return self._paths()
            case "option":
                return self._options(pattern)
        return []

    def _pattern(self, subject: Subject, words: list[str]) -> list[Completion]:
        if subject is Subject.COMMAND:
            return self._command(words)
        match subject:
            case Subject.READ | Subject.WRITE | Subject.DELETE if not words:
                return self._paths()
            case Subject.ACTION if not words:
                return self._classes()
            case Subject.SQL if not words:
                return self._names(FORMS)
        return []

    def _command(self, words: list[str]) -> list[Completion]:
        if "/" in self._word:
            return self._paths()
        inner = self._catalogue.innermost(words)
        names = self._catalogue.subcommands(inner) if inner else self._catalogue.programs()
        commands = [self._offer(name, CompletionItemKind.Function) for name in names]
        return [*commands, *self._options(inner or words)]

    def _options(self, words: Sequence[str]) -> list[Completion]:
        options = self._catalogue.options(words) if words else []
        return [self._offer(option, CompletionItemKind.Property) for option in options]

    def _paths(self) -> list[Completion]:
        if "/" in self._word:
            return self._entries(self.policy.parent)
        top = [
            entry._replace(text=f"./{entry.text}") for entry in self._entries(self.policy.parent)
        ]
        return [*(self._offer(anchor, CompletionItemKind.Folder) for anchor in _ANCHORS), *top]

    def _imports(self) -> list[Completion]:
        entries = self._entries(self.file.parent)
        return [entry for entry in entries if entry.text.rstrip('"').endswith(("/", *_IMPORTED))]

    def _entries(self, start: Path) -> list[Completion]:
        """List the folder that the word at the cursor names so far."""
        written = _QUOTES.sub("", _EARLIER_ALTERNATIVES.sub("", self._word))
        folder = start / os.path.expanduser(os.path.dirname(written))
        is_quoted = len(_QUOTES.findall(self._word)) % 2
        typed = re.split("[/\"']" if is_quoted else "/", self._alternative)[-1]
        try:
            names = sorted(filter(str.isprintable, os.listdir(folder)))
        except (OSError, ValueError):
            return []
        spelled = {name: name if is_quoted else show(name) for name in names}
        return [
            Completion(f"{text}/", CompletionItemKind.Folder, typed)
            if os.path.isdir(folder / name)
            else Completion(text, CompletionItemKind.File, typed)
            for name, text in spelled.items()
        ]

    def _classes(self) -> list[Completion]:
        kind = CompletionItemKind.Class
        return [self._offer(name, kind, about.meaning) for name, about in CLASSES.items()]

    def _keywords(self, keywords: Iterable[str]) -> list[Completion]:
        return [self._offer(keyword, CompletionItemKind.Keyword) for keyword in keywords]

    def _names(self, names: Iterable[str]) -> list[Completion]:
        return [self._offer(name, CompletionItemKind.EnumMember) for name in names]

    def _offer(self, text: str, kind: CompletionItemKind, detail: str | None = None) -> Completion:
        return Completion(str(text), kind, self._alternative, detail)
