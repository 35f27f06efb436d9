"""Text to syntax tree."""

import re
from pathlib import Path

from msgspec.structs import replace

from handrail.language.diagnostics import Diagnostic, Fix, error, reporting
from handrail.language.syntax import (
    Block,
    Module,
    SourceFile,
    Span,
    Statement,
)
from handrail.model.scope import ScopeKind

MAX_LINE_LENGTH = 65_536

NEWLINE = re.compile(r"\r\n|\r|\n")


def source_file(text: str, name: str, path: Path, offset: int = 0) -> SourceFile:
    """Split a policy's text into lines."""
    # Joining files leaves byte order marks at the starts of lines.
    lines = NEWLINE.split(text.replace("\u00a0", " "))
    return SourceFile(name, path, tuple(line.lstrip("\ufeff") for line in lines), offset)


def parse(file: SourceFile, diagnostics: list[Diagnostic]) -> Module:
    """Return the tree of the good lines, and add the errors of the others to `diagnostics`."""
    from handrail.language.lines import parse_line  # a remembered tree needs no Lark

    flat: list[Statement | Block | Span] = []
    comments: dict[int, Span] = {}
    for number, text in enumerate(file.lines, start=1):
        if not text or text.isspace():
            continue
        line = Span(file, number, 0, len(text))
        item, comment = _stand_in(line), None
        with reporting(diagnostics, line):
            _refuse_overlong(line)
            item, comment = parse_line(line)
        if item:
            flat.append(item)
        if comment:
            comments[number] = comment
    return Module(file, _pair_braces(flat, diagnostics), comments)


def _refuse_overlong(line: Span) -> None:
    if line.end > MAX_LINE_LENGTH:
        message = f"this line is over the limit of {MAX_LINE_LENGTH:,} characters"
        raise error(line, "limit", message, "split it into several rules")


def _stand_in(line: Span) -> Statement | Block | Span | None:
    """Guess what a bad line does to the nesting, so that its partner is not reported too."""
    code = line.text.partition(" #")[0].strip()
    if code.endswith("{"):
        return Block(line, ScopeKind.AGENT, line.within(0, 0))
    return line if code.startswith("}") else None


def _pair_braces(
    flat: list[Statement | Block | Span], diagnostics: list[Diagnostic]
) -> tuple[Statement | Block, ...]:
    items: list[Statement | Block] = []
    opened: list[Block] = []
    body: list[Statement] = []
    for item in flat:
        if isinstance(item, Block):
            if opened:
                help = f"close the block on line {opened[0].span.line} with `}}` first"
                message, fixes = "blocks do not nest", (Fix.adding("}", item.span),)
                diagnostics.append(
                    Diagnostic(item.span, "nested-block", message, help, fixes=fixes)
                )
            opened.append(item)
        elif not isinstance(item, Span):
            (body if opened else items).append(item)
        elif not opened:
            message, help = "this `}` closes nothing", "delete it, or open a block above it"
            fixes = (Fix.deleting("this `}`", item),)
            diagnostics.append(Diagnostic(item, "stray-brace", message, help, fixes=fixes))
        elif (block := opened.pop()) and not opened:
            items.append(replace(block, body=tuple(body), close=item))
            body = []
    if opened:
        message, help = "this block is never closed", "end it with `}` on a line of its own"
        last = (body or opened)[-1].span
        end = last._replace(start=len(last.source_line), end=len(last.source_line))
        fixes = (Fix("Add `}`", "\n}", (end,)),)
        diagnostics.append(Diagnostic(opened[0].span, "unclosed-block", message, help, fixes=fixes))
        items.append(replace(opened[0], body=tuple(body)))
    return tuple(items)
