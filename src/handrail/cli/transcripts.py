"""What `replay` and `suggest` share: their options, their progress and their notes."""

import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from handrail.cli.garbage import collect_often
from handrail.model.effects import Json
from handrail.model.text import count, printable
from handrail.replay.calls import ReadingNotes
from handrail.replay.discovery import TranscriptSet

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
_TERMINAL_SECONDS, _LOG_SECONDS = 0.25, 5


class CallProgress:
    """Counts judged calls on standard error: in place on a terminal, and else now and then."""

    def __init__(self) -> None:
        self._calls, self._shown_at = 0, time.monotonic()
        self._in_place = sys.stderr.isatty()

    def advance(self) -> None:
        """Count one call."""
        self._calls += 1
        interval = _TERMINAL_SECONDS if self._in_place else _LOG_SECONDS
        if (now := time.monotonic()) - self._shown_at >= interval:
            self._shown_at, end = now, "\r" if self._in_place else "\n"
            print(f"judged {count(self._calls, 'call')}", end=end, file=sys.stderr, flush=True)

    def __enter__(self) -> "CallProgress":
        collect_often()  # the policy is loaded by now
        return self

    def __exit__(self, *_: object) -> None:
        if self._in_place:
            print("\x1b[K", end="", file=sys.stderr, flush=True)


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
