"""A difference, for a terminal and for a pull request."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from handrail.analysis.diff.results import GROUPS, Change, Difference, Edit, Inconclusive
from handrail.language.policy import PACK_PREFIX
from handrail.model.roots import Roots
from handrail.model.scope import WORKSPACE
from handrail.model.text import code_span, count, printable
from handrail.report.requests import request_text
from handrail.report.verdicts import decision_text, origin_text

_SIGNS = {"added": "+", "removed": "-", "affected": "~"}
_MAX_SECTION = 12_000
"""In characters, so that the five sections fit in a GitHub comment."""


def summary(difference: Difference) -> str:
    """Count the entries of each group, in one line."""
    if difference.result == "unchanged":
        return "unchanged: every action gets the same verdict"
    counts = {name: len(getattr(difference, name)) for name in GROUPS}
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)


def as_text(whole: Difference) -> str:
    """Return the report for a terminal."""
    difference, here = _abridged(whole), whole.here
    sections = {
        "widened": [_change_lines(change, here) for change in difference.widened],
        "undecided": [_entry_lines(entry) for entry in difference.undecided],
        "tightened": [_change_lines(change, here) for change in difference.tightened],
        "masked": [_entry_lines(entry) for entry in difference.masked],
        "unchanged": [[_edit_text(edit)] for edit in difference.unchanged],
    }
    lines = []
    for title, entries in sections.items():
        if entries:
            lines += [title, *(f"  {printable(line)}" for entry in entries for line in entry), ""]
    return "\n".join([*lines, *_left_out(whole, difference), summary(whole)])


def as_markdown(whole: Difference) -> str:
    """Return the report for a pull request's comment."""
    difference, here = _abridged(whole), whole.here
    of_changes = ("Action", "Before", "After", "Rules")
    tables = [
        _table("Widened", of_changes, [_change_row(c, here) for c in difference.widened]),
        _table("Undecided", ("Rule", "Why"), list(map(_entry_row, difference.undecided))),
        _table("Tightened", of_changes, [_change_row(c, here) for c in difference.tightened]),
        _table("Masked", ("Rule", "Why"), list(map(_entry_row, difference.masked))),
        _table("Unchanged", ("Rule",), [(_edit_cell(edit),) for edit in difference.unchanged]),
    ]
    title = f"### Handrail: {summary(whole)}"
    return "\n\n".join([title, *filter(None, tables), *_left_out(whole, difference)])


def _abridged(difference: Difference) -> Difference:
    """Keep few of the changes that come from each line of a pack.

    A pack has hundreds of alternatives, which must not bury what the team itself wrote.
    """

    def abridge(changes: list[Change]) -> list[Change]:
        own: list[Change] = []
        by_pack_line: dict[object, Change] = {}
        for change in changes:
            if all(edit.rule.file.startswith(PACK_PREFIX) for edit in change.edits):
                by_pack_line.setdefault((change.edits[0].rule, change.before.rule), change)
            else:
                own.append(change)
        return [*own, *by_pack_line.values()]

    widened, tightened = map(abridge, (difference.widened, difference.tightened))
    return replace(difference, widened=widened, tightened=tightened)


def _left_out(whole: Difference, shown: Difference) -> list[str]:
    more = len(whole.widened + whole.tightened) - len(shown.widened + shown.tightened)
    note = f"`--format json` lists {count(more, 'more example')} for the same lines of packs."
    return [note] if more else []


def _change_lines(change: Change, here: Roots) -> list[str]:
    return [
        request_text(change.example.request),
        *(f"  given   {need}" for need in _needs(change, here)),
        f"  before  {decision_text(change.before)}, from {origin_text(change.before)}",
        f"  after   {decision_text(change.after)}, from {origin_text(change.after)}",
        *(f"  {_edit_text(edit)}" for edit in change.edits),
    ]


def _change_row(change: Change, here: Roots) -> tuple[str, ...]:
    action = [_code(request_text(change.example.request))]
    action += [f"given {_code(need)}" for need in _needs(change, here)]
    verdicts = (
        f"**{decision_text(v)}**<br>{_code(origin_text(v))}" for v in (change.before, change.after)
    )
    return "<br>".join(action), *verdicts, "<br>".join(map(_edit_cell, change.edits))


def _entry_lines(entry: Inconclusive) -> list[str]:
    return [_edit_text(entry.edit), *(f"  {line}" for line in (entry.why, *_tried(entry)))]


def _entry_row(entry: Inconclusive) -> tuple[str, ...]:
    return _edit_cell(entry.edit), "<br>".join([entry.why, *map(_code, _tried(entry))])


def _tried(entry: Inconclusive) -> Iterator[str]:
    if entry.tried:
        request, verdict = entry.tried
        outcome = f"{decision_text(verdict)} either way, from {origin_text(verdict)}"
        yield f"{request_text(request)}: {outcome}"


def _needs(change: Change, here: Roots) -> Iterator[str]:
    given = change.given(here)
    if "workspace" in given:
        yield f"a workspace at {given['workspace']}, and home at {given['home']}"
    for name, text in given.get("files", {}).items():
        yield f"the file {name}" + (f", which says {text.strip()}" if text else "")
    git = given.get("git", {})
    if "branch" in git:
        yield f"the branch {git['branch']}"
    for name in git.get("committed", ()):
        since = "modified" if name in git.get("modified", ()) else "unchanged"
        yield f"the file {name}, committed and {since}"
    yield from (f"a linked worktree at {folder}" for folder in git.get("worktrees", ()))
    if "own_tool" in given:
        yield "that this is one of the agent's own tools"


def _edit_text(edit: Edit) -> str:
    notes = [] if edit.scope == WORKSPACE else [f"in {edit.scope}"]
    if edit.alternative is not None:
        notes.append(f"for {edit.alternative}")
    where = f"  ({', '.join(notes)})" if notes else ""
    return f"{_SIGNS[edit.change]} {edit.rule}  {edit.rule.text}{where}"


def _edit_cell(edit: Edit) -> str:
    return _code(_edit_text(edit))


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    lines, size = [f"#### {title}", "", _row(header), _row(["---"] * len(header))], 0
    for shown, line in enumerate(map(_row, rows)):
        size += len(line)
        if size > _MAX_SECTION:
            lines += ["", f"`handrail diff` lists {count(len(rows) - shown, 'more row')}."]
            break
        lines.append(line)
    return "\n".join(lines)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _code(text: str) -> str:
    """Make a code span, which nothing in the text can end, nor end the table cell around it."""
    # Renderers disagree on whether a backslash can escape the one that escapes a bar.
    return code_span(re.sub(r"(\\*)\|", lambda found: found[1] * 2 + r"\|", printable(text)))
