"""As much of a call's targets as is safe to keep: programs, subcommands, paths and hosts.

A command's arguments are only presumed to be paths and hosts, and may be built from variables.
So they are kept where something else bears the presumption out.
"""

import os
import re
import shutil
from collections.abc import Sequence

from handrail.enforce.adapters.client import ToolUse
from handrail.model.effects import Command, Effect, HostAccess, Json, PathAccess, ToolCall
from handrail.model.verdict import Verdict
from handrail.model.vocabulary import Decision, Subject

MAX_TARGETS = 12
_LINE_SEARCHED = 2000

_VARIABLE = re.compile(r"\$(?!\{?(HOME|PWD)\b)[\w{@*]")
_URL_IN_PATH = re.compile(r":/|[?&][^/]*=|:[^/]*@")
_URL_OR_OPTION_VALUE = re.compile(r"(?:://|(?<!\S)--\w[\w-]*[ =])(?=(\S{1,500}))")
_DOMAIN = re.compile(r"([a-z0-9-]{1,40}\.)+[a-z]{2,12}|localhost|[0-9]{1,3}(\.[0-9]{1,3}){3}")


def loggable_targets(use: ToolUse, effects: Sequence[Effect], verdict: Verdict) -> list[Json]:
    """The strictest first."""
    runs = any(isinstance(effect, Command) for effect in effects)
    line = str(use.arguments.get("command") or use.arguments.get("input")) if runs else None
    judged = zip(effects, verdict.effects, strict=False)
    targets: dict[tuple[str, str], Json] = {}
    for effect, result in sorted(judged, key=lambda pair: -pair[1].decision.strictness):
        if len(targets) == MAX_TARGETS:
            break
        if name := _name(effect, result.decision, line, use):
            target = {"kind": result.kind, "name": name, "decision": result.decision.value}
            targets.setdefault((result.kind, name), target)
    return list(targets.values())


def _name(effect: Effect, decision: Decision, line: str | None, use: ToolUse) -> str | None:
    """`line` is the shell text that the effect was found in, if it was."""
    match effect:
        case ToolCall(plumbing=True) | Command(plumbing=True) if decision is Decision.ALLOW:
            return None
        case ToolCall(tool):
            return tool
        case Command(name=name) if name:
            return name if _is_program(name, line or "", use) else None
        case PathAccess(kind, str(path)) if not _URL_IN_PATH.search(path):
            guessed = kind is Subject.READ and decision is Decision.ALLOW
            doubtful = line is not None and (guessed or _may_be_a_value(path, line))
            return path if not doubtful or os.path.lexists(path) else None
        case HostAccess(str(host)):
            return host if line is None or _is_written_as_host(host, line) else None
    return None


def _may_be_a_value(path: str, line: str) -> bool:
    """Its name may come from a variable, from a URL, or from an option that is not understood."""
    values = _URL_OR_OPTION_VALUE.findall(line)
    name = os.path.basename(path)
    return bool(_VARIABLE.search(line)) or any(name in value for value in values)


def _is_program(name: str, line: str, use: ToolUse) -> bool:
    """It stands where a program does, or it is one on this machine."""
    program = name.partition(" ")[0]
    leads = rf"(^|[;&|(\n]) *(\w+=\S* +)*([^\s=]*/)?{re.escape(program)}(\s|$)"
    found = re.search(leads, line[:_LINE_SEARCHED])
    return bool(found or shutil.which(program, path=use.environment.get("PATH")))


def _is_written_as_host(host: str, line: str) -> bool:
    if re.search(rf"(://\[?|@){re.escape(host)}", line, re.IGNORECASE):
        return True
    return bool(_DOMAIN.fullmatch(host)) and host in line and not _VARIABLE.search(line)
