"""What is wrong with a policy: one line, the underlined text, and a help."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct
from rich.cells import cell_len

from handrail.language.syntax import Span
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.text import printable
from handrail.patterns.glob import PatternError

_CONTEXT = 80
"""How many characters of a long line are shown on either side of the underlined text."""


class Severity(StrEnum):
    """How serious a diagnostic is. Only an error fails the policy."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Fix(NamedTuple):
    """An edit that a help names: one text in the place of each of some spans."""

    title: str
    text: str
    spans: tuple[Span, ...]

    @classmethod
    def writing(cls, text: str, *spans: Span) -> Self:
        """Return the fix that replaces the spans."""
        return cls(f"Write `{text}`", text, spans)

    @classmethod
    def deleting(cls, noun: str, span: Span) -> Self:
        """Return the fix that deletes a span, with the white space before it."""
        start = len(span.source_line[: span.start].rstrip()) or span.start
        return cls(f"Delete {noun}", "", (span._replace(start=start),))

    @classmethod
    def adding(cls, statement: str, before: Span) -> Self:
        """Return the fix that puts a statement on a line above another."""
        indent = before.source_line[: before.start]
        return cls(f"Add `{statement}`", f"{statement}\n{indent}", (before.within(0, 0),))


class Diagnostic(Struct, frozen=True):
    """One problem with a policy: where it is, what it is, and how to fix it."""

    span: Span
    code: str
    message: str
    help: str
    severity: Severity = Severity.ERROR
    example: Json | None = None
    """A request that shows the problem."""
    fixes: tuple[Fix, ...] = ()
    """The edits that the help names, of which the author picks one."""

    @property
    def file(self) -> str:
        """The path of the file, as an editor would open it."""
        return shown_path(self.span.file.path)

    @property
    def line(self) -> int:
        """The line in that file, even if the policy is embedded in a suite."""
        return self.span.line + self.span.file.offset

    def render(self) -> str:
        """Return the headline, the underlined source line and the help."""
        source, start, end = self.span.source_line, self.span.start, self.span.end
        end = min(end, start + 2 * _CONTEXT)
        before, marked, after = (
            printable(part.replace("\t", " "))
            for part in (source[:start][-_CONTEXT:], source[start:end], source[end:][:_CONTEXT])
        )
        gutter = " " * len(str(self.line))
        headline = f"{self.file}:{self.line}:{start + 1}: {self.severity}[{self.code}]"
        return "\n".join(
            [
                printable(f"{headline}: {self.message}"),
                f"  {self.line} | {before}{marked}{after}".rstrip(),
                f"  {gutter} | {' ' * cell_len(before)}{'^' * max(1, cell_len(marked))}",
                printable(f"  help: {self.help}"),
            ]
        )

    def to_json(self) -> Json:
        """Return the diagnostic as `check --format json` prints it."""
        return {
            "file": self.file,
            "line": self.line,
            "column": self.span.start + 1,
            "end_column": self.span.end + 1,
            "severity": self.severity.value,
            "code": self.code,
            "message": self.message,
            "text": self.span.text,
            "help": self.help,
            "example": self.example,
        }


class PolicyError(InputError):
    """One bad line fails the whole policy, and every bad line is here."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = sorted(
            {(d.file, d.line, d.span.start, d.code): d for d in diagnostics}.values(),
            key=lambda d: (d.file, d.line, d.span.start),
        )

    def __str__(self) -> str:
        return "\n\n".join(diagnostic.render() for diagnostic in self.diagnostics)


def error(span: Span, code: str, message: str, help: str, *fixes: Fix) -> PolicyError:
    """Return an exception that holds one diagnostic."""
    return PolicyError([Diagnostic(span, code, message, help, fixes=fixes)])


def misspelt(
    span: Span, code: str, message: str, word: str, choices: Collection[str]
) -> PolicyError:
    """Return the error for a word in the span that is none of the choices."""
    return PolicyError([_placed(PatternError.misspelt(code, message, word, choices), span)])


@contextmanager
def reporting(diagnostics: list[Diagnostic], span: Span) -> Iterator[None]:
    """Note the error, if there is one, and carry on. A pattern's error underlines `span`."""
    try:
        yield
    except PolicyError as failure:
        diagnostics += failure.diagnostics
    except PatternError as failure:
        diagnostics.append(_placed(failure, span))


def _placed(failure: PatternError, span: Span) -> Diagnostic:
    """Place a pattern's error. It has fixes if the faulty text stands whole in the span, once."""
    place = span.sole_occurrence(failure.written, re.IGNORECASE)
    fixes = tuple(Fix.writing(text, place) for text in failure.meant if place)
    return Diagnostic(span, failure.code, failure.message, failure.help, fixes=fixes)


def shown_path(path: Path) -> str:
    """Spell a path from the current directory if it lies there, so that editors can open it."""
    absolute = Path(os.path.abspath(path))
    here = Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)
