"""The syntax tree: what a file says, and where."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from handrail.model.scope import ScopeKind
from handrail.model.verdict import Citation
from handrail.model.vocabulary import Decision, Subject


class SourceFile(Struct, frozen=True, eq=False):
    """The lines of one policy file."""

    name: str
    """The name that verdicts cite: from the main policy's folder, so the same on every machine."""
    path: Path
    lines: tuple[str, ...]
    offset: int = 0
    """How many lines of `path` come before the text, when it is embedded in a suite."""


class Span(NamedTuple):
    """A stretch of one line, by columns from 0."""

    file: SourceFile
    line: int
    """The first line is 1."""
    start: int
    end: int

    @property
    def source_line(self) -> str:
        """The whole line."""
        return self.file.lines[self.line - 1]

    @property
    def text(self) -> str:
        """The text that the span covers."""
        return self.file.lines[self.line - 1][self.start : self.end]

    @property
    def place(self) -> str:
        """The file and the line, as `file:line`."""
        return f"{self.file.name}:{self.line}"

    def through(self, last: "Span") -> "Span":
        """Return the span from the start of this one to the end of a later one."""
        return Span(self.file, self.line, self.start, last.end)

    def within(self, start: int, end: int) -> "Span":
        """Return a part of the span, by offsets from its start."""
        return Span(self.file, self.line, self.start + start, self.start + end)

    def sole_occurrence(self, name: str, flags: int = 0) -> "Span | None":
        """Find a whole word, alternative or path segment, if the span has it just once."""
        whole = rf"(?<![^\s{{,/]){re.escape(name)}(?![^\s}},/])"
        found = list(re.finditer(whole, self.text, flags))
        return self.within(*found[0].span()) if len(found) == 1 else None

    @property
    def citation(self) -> Citation:
        """The span as verdicts cite it."""
        return Citation(self.file.name, self.line, self.text)


class ConditionClause(Struct, frozen=True):
    """`when NAME VALUE…` or `unless NAME VALUE…`."""

    span: Span
    negated: bool
    name: Span
    values: tuple[Span, ...]

    @property
    def text(self) -> str:
        """The clause with single spaces, and with its keywords in lower case."""
        keyword = "unless" if self.negated else "when"
        return " ".join([keyword, self.name.text.lower(), *(value.text for value in self.values)])


class RuleStatement(Struct, frozen=True):
    """`[locked] SUBJECT WORDS DECISION [CLAUSE…] [: reason [-> next step]]`."""

    span: Span
    locked: Span | None
    subject: Subject
    words: tuple[Span, ...]
    decision: Decision
    conditions: tuple[ConditionClause, ...]
    reason: str
    next_step: str

    @property
    def pattern_span(self) -> Span:
        """The words of the pattern, or the whole rule if it has none."""
        return self.words[0].through(self.words[-1]) if self.words else self.span

    @property
    def decision_span(self) -> Span:
        """The word that is the decision."""
        after = self.words[-1].end if self.words else self.span.start
        rest = self.span._replace(start=after)
        start = rest.text.casefold().index(self.decision)
        return rest.within(start, start + len(self.decision))


class Import(Struct, frozen=True):
    """`[locked] import "FILE"`."""

    span: Span
    path: Span
    locked: Span | None


class Use(Struct, frozen=True):
    """`[locked] use PACK`."""

    span: Span
    pack: Span
    locked: Span | None


class Declare(Struct, frozen=True):
    """`declare TOOL [CLASS…] [ROLE=KEY…]`."""

    span: Span
    tool: Span
    classes: tuple[Span, ...]
    roles: tuple[Span, ...]


class Autonomy(Struct, frozen=True):
    """`autonomy AGENT DIAL`."""

    span: Span
    agent: Span
    dial: Span


Statement = RuleStatement | Import | Use | Declare | Autonomy


class Block(Struct, frozen=True):
    """`agent NAME { … }` or `space NAME { … }`."""

    span: Span
    """The opening line."""
    kind: ScopeKind
    name: Span
    body: tuple[Statement, ...] = ()
    close: Span | None = None


class Module(Struct, frozen=True):
    """The syntax tree of one file."""

    file: SourceFile
    items: tuple[Statement | Block, ...]
    comments: Mapping[int, Span]
    """The comments, by line number."""

    @property
    def statements(self) -> Iterator[Statement]:
        """Every statement in the file, whether or not it is in a block."""
        for item in self.items:
            yield from item.body if isinstance(item, Block) else (item,)
