"""The log of decisions: one JSON line each, private to the user, in two files of bounded size."""

import fcntl
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.folders import state_folder
from handrail.model.request import Context
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Decision

VERSION = 1
MAX_FILE_BYTES = 8 << 20
_LONGEST_TEXT = 300
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_ALWAYS_PRESENT = {"time", "decision", "source", "agent", "tool", "classes", "rule", "targets"}


def log_files() -> tuple[Path, Path]:
    """The older, then the one that is written."""
    return state_folder() / "audit.1.jsonl", state_folder() / "audit.jsonl"


def entry(
    verdict: Verdict,
    context: Context,
    *,
    client: str,
    workspace: Path | None,
    subagent: str | None,
    tool: str | None,
    targets: list[Json],
) -> Json:
    """The verdict's reason and its effects' targets stay out, as they can quote the call."""
    return {
        "version": VERSION,
        "time": _stamp(datetime.now(UTC)),
        "workspace": workspace and str(workspace),
        "client": client,
        "agent": context.agent,
        "subagent": subagent,
        "space": context.space,
        "mode": context.mode,
        "tool": tool,
        "classes": list(verdict.classes),
        "asks": list(verdict.asks),
        "decision": verdict.decision.value,
        "source": verdict.source.value,
        "rule": verdict.rule and asdict(verdict.rule),
        "revision": verdict.revision,
        "targets": targets,
    }


def append(make_entry: Callable[[], Json]) -> None:
    """Never raises and never waits, so that no trouble with the log can change a verdict."""
    with suppress(Exception):
        line = json.dumps(_shortened(make_entry()), separators=(",", ":")).encode() + b"\n"
        older, path = log_files()
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        file = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK, 0o600)
        try:
            status = os.fstat(file)
            if status.st_mode & 0o077 and path.is_file():
                os.fchmod(file, 0o600)
            os.write(file, line)  # one write, so that lines never mix
            # Only now is the line before it sure to be complete, if it ever will be.
            start = os.lseek(file, 0, os.SEEK_CUR) - len(line)
            if start > 0 and os.pread(file, 1, start - 1) != b"\n":
                os.write(file, line)
            if start + len(line) >= MAX_FILE_BYTES:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if os.path.samestat(status, path.stat()):  # else another writer has moved it
                    path.replace(older)
        finally:
            os.close(file)


def entries() -> Iterator[Json]:
    """Oldest first. A line that a crash or a full disk cut short is passed over."""
    for path in filter(Path.is_file, log_files()):
        for line in path.read_bytes().split(b"\n"):
            with suppress(ValueError):
                found = json.loads(line)
                if isinstance(found, dict) and found.keys() >= _ALWAYS_PRESENT:
                    yield found


def select(wanted: dict[str, str | None], since: str | None = None) -> list[Json]:
    """The entries that have each wanted value that is not None."""
    earliest = _stamp(_moment(since)) if since else ""
    return [
        each
        for each in entries()
        if each["time"] >= earliest
        and all(value in _values(each, key) for key, value in wanted.items() if value)
    ]


class Tally(NamedTuple):
    denied: int
    asked: int
    rule: str
    """Where it is; for what no rule decided, the source and the classes."""
    text: str
    workspace: str | None


def tally(selected: Iterable[Json]) -> list[Tally]:
    """What blocks and asks most. A rule is known by its text, since edits move it."""
    counts: dict[tuple[str | None, str, str], Counter[str]] = {}
    places = {}
    for each in selected:
        if each["decision"] != Decision.ALLOW:
            rule, classes = each["rule"], ", ".join(each.get("asks") or each["classes"])
            origin, text = (rule["file"], rule["text"]) if rule else (each["source"], classes)
            key = (each.get("workspace"), origin, text)
            counts.setdefault(key, Counter())[each["decision"]] += 1
            places[key] = deciding(each)
    rows = [Tally(n["deny"], n["ask"], places[key], key[2], key[0]) for key, n in counts.items()]
    return sorted(rows, key=lambda row: (-row.denied - row.asked, row.rule))


def deciding(each: Json) -> str:
    rule = each["rule"]
    return f"{rule['file']}:{rule['line']}" if rule else str(each["source"])


def _values(each: Json, key: str) -> list[object]:
    several: dict[str, list[object]] = {
        "agent": [each["agent"], each.get("subagent")],
        "class": each["classes"],
        "rule": [deciding(each), each["rule"] and each["rule"]["file"]],
    }
    return several.get(key, [each.get(key)])


def _moment(text: str) -> datetime:
    try:
        if ago := re.fullmatch(r"(\d+) *([smhdw])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(f"`{text}` is not a time such as 30m, 12h, 7d or 2026-03-01") from None


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _shortened(value: object) -> object:
    match value:
        case str():
            return value if len(value) <= _LONGEST_TEXT else value[: _LONGEST_TEXT - 1] + "…"
        case list():
            return [*map(_shortened, value)]
        case dict():
            return {key: _shortened(each) for key, each in value.items()}
    return value
