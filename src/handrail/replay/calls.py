"""The tool calls of past agent sessions, in order and each once, as a hook would get them."""

import heapq
import os
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from handrail.clients.client import BadPayload, ToolUse
from handrail.clients.transcripts import RecordedCall, RecordedResult
from handrail.effects.environment import Environment
from handrail.replay.discovery import Transcript, records, time_of
from handrail.replay.relocation import Relocation

_MAX_WAITING = 500
"""With so many later calls read, a call that has no result is taken to have none."""
_PLACES_KEPT = 5


class PastCall(Struct, frozen=True):
    """A tool call that a transcript records, with its paths on this machine."""

    use: ToolUse
    time: datetime
    place: str
    """The transcript and the line."""
    ran: bool = False
    made: tuple[str, ...] | None = None
    """The files that were new, if the transcript says."""


@dataclass
class ReadingNotes:
    """What was met in the transcripts, besides their calls."""

    relocated_sessions: int = 0
    repeated_calls: int = 0
    unreadable_lines: int = 0
    first_unreadable: list[str] = field(default_factory=list)

    def note_unreadable(self, place: str) -> None:
        """Count a line that cannot be read."""
        self.unreadable_lines += 1
        if len(self.first_unreadable) < _PLACES_KEPT:
            self.first_unreadable.append(place)


class CallReader:
    """Streams sessions' calls. Of those that it has passed on, it keeps only a hash."""

    def __init__(self, environment: Environment, origin: Path | None = None) -> None:
        """Start reading. `origin` is where the workspace was on the transcripts' machine."""
        self.notes = ReadingNotes()
        self._environment, self._origin = environment, origin
        self._variables = dict(os.environ)
        self._seen: set[int] = set()

    def calls(self, session: Sequence[Transcript]) -> Iterator[PastCall]:
        """Yield the calls of a session and its subagents by time, but for those already seen."""
        relocation = Relocation(session[0].start.cwd, self._environment, self._origin)
        self.notes.relocated_sessions += relocation.is_foreign
        streams = (self._timed(transcript, relocation) for transcript in session)
        return (call for _, call in heapq.merge(*streams, key=itemgetter(0)) if call)

    def _timed(
        self, transcript: Transcript, relocation: Relocation
    ) -> Iterator[tuple[datetime, PastCall | None]]:
        yield transcript.began, None  # so that the file stays closed until its time comes
        for call in self._with_results(transcript, relocation):
            yield call.time, call

    def _with_results(self, transcript: Transcript, relocation: Relocation) -> Iterator[PastCall]:
        waiting: OrderedDict[str, PastCall] = OrderedDict()
        answered: set[str] = set()
        reader, time = transcript.reader(transcript.start), transcript.began
        for number, record in records(transcript.file):
            place = f"{transcript.file}:{number}"
            if record is None:
                self.notes.note_unreadable(place)
                continue
            try:
                for event in reader.events(record):
                    if isinstance(event, RecordedResult):
                        if call := waiting.get(event.identifier):
                            waiting[event.identifier] = _answered(call, event, relocation)
                            answered.add(event.identifier)
                    elif self._is_new(event):
                        time = time_of(record, time)
                        use = self._use(transcript, event, relocation)
                        waiting[event.identifier] = PastCall(use, time, place)
            except (ValueError, RecursionError, BadPayload):
                self.notes.note_unreadable(place)
            while waiting and (next(iter(waiting)) in answered or len(waiting) > _MAX_WAITING):
                identifier, call = waiting.popitem(last=False)
                answered.discard(identifier)
                yield call
        yield from waiting.values()

    def _is_new(self, call: RecordedCall) -> bool:
        key = hash((call.identifier, repr(call.payload["tool_input"])))
        is_repeated = key in self._seen
        self._seen.add(key)
        self.notes.repeated_calls += is_repeated
        return not is_repeated

    def _use(self, transcript: Transcript, call: RecordedCall, relocation: Relocation) -> ToolUse:
        payload = {key: relocation.value(value) for key, value in call.payload.items()}
        match call.payload, payload["tool_input"]:
            case {"tool_input": {"command": str(line)}}, dict(arguments):
                if payload["tool_name"] == transcript.client.shell_tool:
                    arguments["command"] = relocation.shell_line(line)
        return transcript.client.read(payload, self._variables, self._environment.workspace)


def _answered(call: PastCall, result: RecordedResult, relocation: Relocation) -> PastCall:
    made = result.made and tuple(
        os.path.realpath(os.path.join(call.use.cwd, relocation.text(path))) for path in result.made
    )
    return replace(call, ran=result.ran, made=made)
