"""What the audit log says of each decision, and reading it back."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from handrail.audit.logfile import UNJUDGED, VERSION, as_logged, log_files, stamp
from handrail.audit.redaction import loggable_cause
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.request import Context
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import CLASSES, MODES, Decision, Subject

_CLOSED_SETS = {"class": list(CLASSES), "mode": list(MODES)}
_ACTIVITY_SINCE, _ACTIVITY_SHOWN = "7d", 50
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def new_entry(
    verdict: Verdict,
    context: Context,
    *,
    client: str,
    workspace: Path | None,
    subagent: str | None,
    tool: str | None,
    targets: list[Json],
) -> Json:
    """Return the entry for a verdict, without its reason, which can quote the call."""
    return {
        **UNJUDGED,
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
        "layer": verdict.layer and verdict.layer.value,
        "rule": verdict.rule and asdict(verdict.rule),
        "revision": verdict.revision,
        "targets": targets,
        "cause": loggable_cause(verdict),
    }


def entries() -> Iterator[Json]:
    """Yield the entries, oldest first, but for a torn line or one of another version."""
    for path in filter(Path.is_file, log_files()):
        for line in path.read_bytes().split(b"\n"):
            with suppress(ValueError):
                found = json.loads(line)
                if isinstance(found, dict) and found.get("version") == VERSION:
                    yield {**UNJUDGED, **found}  # an earlier release wrote fewer keys


def select(wanted: dict[str, str | None], since: str | None = None) -> list[Json]:
    """Return the entries that have each wanted value that is not None."""
    for key, choices in _CLOSED_SETS.items():
        if wanted.get(key) not in (None, *choices):
            raise InputError(
                f"there is no {key} `{wanted[key]}`; the choices are {', '.join(choices)}"
            )
    earliest = stamp(_moment(since)) if since else ""
    return [
        entry
        for entry in entries()
        if entry["time"] >= earliest
        and all(as_logged(value) in _values(entry, key) for key, value in wanted.items() if value)
    ]


class RuleTally(NamedTuple):
    """How often one rule denied and asked."""

    denied: int
    asked: int
    rule: str
    """The rule's place, or for what no rule decided, the source."""
    text: str
    """For what no rule decided, its cause."""
    workspace: str | None


def tally(selected: Iterable[Json]) -> list[RuleTally]:
    """Count what blocks and asks most. A rule is known by its text, since edits move it."""
    counts: dict[tuple[str | None, str, str], Counter[str]] = {}
    places = {}
    for entry in selected:
        if entry["decision"] != Decision.ALLOW and not entry["event"]:
            rule = entry["rule"]
            origin, text = (
                (rule["file"], rule["text"]) if rule else (entry["source"], _cause(entry))
            )
            key = (entry["workspace"], origin, text)
            counts.setdefault(key, Counter())[entry["decision"]] += 1
            places[key] = deciding(entry)
    rows = [
        RuleTally(n["deny"], n["ask"], places[key], key[2], key[0]) for key, n in counts.items()
    ]
    return sorted(rows, key=lambda row: (-row.denied - row.asked, row.rule))


class Activity(NamedTuple):
    """What the hooks have lately decided in one workspace."""

    recent: list[Json]
    """The newest first."""
    rules: list[RuleTally]


def activity(workspace: Path) -> Activity:
    """Return a workspace's latest decisions, and the rules that stop most."""
    selected = select({"workspace": str(workspace.resolve())}, _ACTIVITY_SINCE)
    decisions = [entry for entry in selected if not entry["event"]]
    return Activity(decisions[::-1][:_ACTIVITY_SHOWN], tally(decisions))


def duration(text: str) -> timedelta | None:
    """Return the length of time that a text such as `30m` gives, if it is one."""
    found = re.fullmatch(r"(\d{1,8}) *([smhdw])", text.strip().lower())
    return timedelta(**{_UNITS[found[2]]: int(found[1])}) if found else None


def deciding(entry: Json) -> str:
    """Return the place of the rule that decided an entry, or else its source."""
    rule = entry["rule"]
    return f"{rule['file']}:{rule['line']}" if rule else str(entry["source"])


def _cause(entry: Json) -> str:
    """Return why a call that no rule decided was held up, guessing for a line that has no cause."""
    if entry["cause"]:
        return str(entry["cause"])
    opaque = [target["name"] for target in entry["targets"] if target["kind"] == Subject.OPAQUE]
    return ", ".join(entry["asks"] or opaque[:1] or entry["classes"]) or entry["tool"] or ""


def _values(entry: Json, key: str) -> list[object]:
    several: dict[str, list[object]] = {
        "agent": [entry["agent"], entry["subagent"]],
        "class": entry["classes"],
        "rule": [deciding(entry), entry["rule"] and entry["rule"]["file"]],
    }
    return several.get(key, [entry.get(key)])


def _moment(text: str) -> datetime:
    try:
        if (ago := duration(text)) is not None:
            return datetime.now(UTC) - ago
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(f"`{text}` is not a time such as 30m, 12h, 7d or 2026-03-01") from None
