"""What `replay` and `suggest` share: their options, their progress and their notes."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from handrail.cli.garbage import collect_often
from handrail.cli.progress import tracked
from handrail.model.effects import Json
from handrail.model.text import count, printable
from handrail.replay.calls import ReadingNotes
from handrail.replay.discovery import TranscriptSet
from handrail.replay.judging import ReplayedCall

TranscriptsArgument = Annotated[
    list[Path] | None,
    Argument(
        metavar="[PATH]...",
        help="Transcripts, or folders of them. Default: those kept for this workspace.",
    ),
]
OriginOption = Annotated[
    Path | None,
    Option("--from", help="Where the workspace was. Default: where each session began."),
]


def with_progress(calls: Iterable[ReplayedCall]) -> Iterator[ReplayedCall]:
    """Pass calls on as they are judged, and count them on standard error."""
    collect_often()  # the policy is loaded by now
    return tracked(calls, "Judging calls")


def notes_json(found: TranscriptSet, notes: ReadingNotes) -> Json:
    """Return what was read and what was not, for a program."""
    skipped = list(map(str, found.skipped))
    return {"sessions": len(found.sessions), **asdict(notes), "skipped_files": skipped}


def print_notes(found: TranscriptSet, notes: ReadingNotes, mark: str = "") -> None:
    """Print what was not read, and what the result rests on."""
    lines = ["Paths are judged against today's files and branch."]
    if notes.relocated_sessions:
        sessions = count(notes.relocated_sessions, "session")
        lines.append(f"Mapped to this workspace and home: {sessions} from elsewhere.")
    if notes.repeated_calls:
        lines.append(f"Counted once: {count(notes.repeated_calls, 'repeated call')}.")
    if notes.unreadable_lines:
        unreadable = count(notes.unreadable_lines, "line")
        lines.append(f"Could not be read: {unreadable}, first {notes.first_unreadable[0]}")
    if found.skipped:
        skipped = count(len(found.skipped), "file")
        lines.append(f"Skipped as no known transcript: {skipped}, first {found.skipped[0]}")
    print("", *(mark + printable(line) for line in lines), sep="\n")
