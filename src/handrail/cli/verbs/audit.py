from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Option

from handrail.audit import entries as audit
from handrail.cli.options import AgentOption, JsonOption, ModeOption, SpaceOption
from handrail.cli.output import print_json, print_table
from handrail.model.effects import Json
from handrail.model.text import count
from handrail.model.vocabulary import Decision
from handrail.report.verdicts import with_layer

_ENTRIES_SHOWN, _RULES_SHOWN = 20, 5


def command(
    decision: Annotated[Decision | None, Option(help="Only this decision.")] = None,
    agent: AgentOption = None,
    space: SpaceOption = None,
    mode: ModeOption = None,
    tool: Annotated[str | None, Option(help="Only this tool, as the client names it.")] = None,
    action: Annotated[str | None, Option("--class", help="Only calls of this class.")] = None,
    rule: Annotated[str | None, Option(help="Only what FILE[:LINE], or a source, decided.")] = None,
    session: Annotated[str | None, Option(help="Only this agent session, by its id.")] = None,
    root: Annotated[Path | None, Option(help="Only this workspace. Default: all.")] = None,
    since: Annotated[str | None, Option(help="Such as 30m, 7d or 2026-03-01.")] = None,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", min=1, help="List the last N. Default: 20; in JSON, all."),
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="Only sum up the rules that block and ask, all of them.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """List what hooks have decided, and the rules that block and ask most."""
    wanted = {"decision": decision, "agent": agent, "space": space, "mode": mode, "tool": tool}
    wanted |= {"class": action, "rule": rule, "workspace": str(root.resolve()) if root else None}
    entries = audit.select(wanted | {"session": session}, since)
    rules = audit.tally(entries)
    listed = [] if summary else entries[-(limit or (0 if as_json else _ENTRIES_SHOWN)) :]
    if as_json:
        print_json({"entries": listed, "rules": [tally._asdict() for tally in rules]})
        return
    # One log serves all of a user's projects, whose rules have the same file names.
    shows_workspace = len({entry["workspace"] for entry in entries} - {None}) > 1
    columns = slice(None) if shows_workspace else slice(-1)
    print_table(_row(entry)[columns] for entry in listed)
    if listed:
        print()
    counts = Counter(entry["decision"] for entry in entries if not entry["event"])
    totals = (f"{counts[kind]:,} {kind}" for kind in Decision)
    print(f"{count(counts.total(), 'decision')}: {', '.join(totals)}")
    if observed := sum(entry["observed"] for entry in entries):
        print(f"Only observed, and not enforced: {observed:,}")
    if rules:
        shown = rules if summary else rules[:_RULES_SHOWN]
        rows = [("denied", "asked", "by", "", ""), *map(_tally_row, shown)]
        print_table(row[columns] for row in rows)


def _row(entry: Json) -> tuple[str, ...]:
    who = "/".join(filter(None, (entry["agent"], entry["subagent"])))
    target = entry["targets"][0]["name"] if entry["targets"] else ""
    target = target.removeprefix(f"{entry['workspace']}/")
    when = entry["time"][:19] + "Z"
    tool, workspace = entry["tool"] or "", entry["workspace"] or ""
    origin = with_layer(audit.deciding(entry), entry["layer"])
    decision = entry["event"] or entry["decision"]
    if entry["observed"]:
        decision += " (observed)"
    elif entry["approval"]:
        decision += f" ({entry['approval']})"
    return when, decision, who, tool, target, origin, workspace


def _tally_row(tally: audit.RuleTally) -> tuple[str, ...]:
    return str(tally.denied), str(tally.asked), tally.rule, tally.text, tally.workspace or ""
