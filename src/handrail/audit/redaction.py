"""The parts of a call's targets that are safe to keep: programs, subcommands, paths and hosts.

A command's words are only presumed to be programs, paths and hosts, and may be built from
variables. So they are kept where something else bears the presumption out.
"""

import os
import re
import shutil
from collections.abc import Iterable, Sequence

from handrail.audit.logfile import as_logged
from handrail.clients.client import BadPayload, ToolUse
from handrail.effects.catalogue.library import families
from handrail.language.diagnostics import PolicyError
from handrail.model.effects import (
    Command,
    Effect,
    HostAccess,
    Json,
    Opaque,
    PathAccess,
    SqlStatement,
    ToolCall,
)
from handrail.model.errors import InputError, OpaError
from handrail.model.verdict import EffectVerdict, Verdict
from handrail.model.vocabulary import Decision, Subject
from handrail.report.verdicts import is_opaque

MAX_TARGETS = 12

_QUOTATION = re.compile("`(.*)`", re.DOTALL)
_VARIABLE = re.compile(r"\$(?!\{?(HOME|PWD)\b)[\w{@*]")
_URL_IN_PATH = re.compile(r":/|[?&][^/]*=|:[^/]*@")
_URL_OR_OPTION_VALUE = re.compile(
    r"(?:://|\w\.[a-z]{2,12}[/:]|(?<!\S)--\w[\w-]*[ =])(?=(\S{1,500}))"
)
_BEFORE_A_HOST = r"(://([^\s/\\]{1,500}@)?\[?|\s[\w.-]{1,40}@)"
_DOMAIN = re.compile(r"([a-z0-9-]{1,40}\.)+[a-z]{2,12}|localhost|[0-9]{1,3}(\.[0-9]{1,3}){3}")


def loggable_targets(use: ToolUse, effects: Sequence[Effect], verdict: Verdict) -> list[Json]:
    """Return the targets of a call that are safe to keep, the strictest first."""
    line = _shell_line(use, effects)
    judged = zip(effects, verdict.effects, strict=False)
    targets: dict[tuple[str, str], Json] = {}
    for effect, result in sorted(judged, key=lambda pair: -pair[1].decision.strictness):
        if len(targets) >= MAX_TARGETS:
            break
        if use.recorder is None and not isinstance(effect, ToolCall | SqlStatement | Opaque):
            continue  # it is an argument of a tool that is not the client's own
        names = {result.kind: _name(effect, result, line, use)}
        if is_opaque(result, verdict):
            names[Subject.OPAQUE.value] = _QUOTATION.sub(_program_only, result.reason)
        for kind, name in names.items():
            if name:
                target = {"kind": kind, "name": name, "decision": result.decision.value}
                targets.setdefault((kind, name), target)
    return list(targets.values())[:MAX_TARGETS]


def loggable_paths(use: ToolUse, effects: Sequence[Effect], paths: Iterable[str]) -> list[str]:
    """Return those of the paths that a call writes which are safe to keep, and to keep whole."""
    if use.recorder is None:
        return []
    line = _shell_line(use, effects)
    return [
        path
        for path in paths
        if as_logged(path) == path and not _URL_IN_PATH.search(path)
        if line is None or os.path.lexists(path) or not _may_be_a_value(path, line)
    ]


def loggable_cause(verdict: Verdict) -> str | None:
    """Return why an action was held up, unless its rule's text says that."""
    rule = verdict.rule
    is_said = rule and (verdict.reason in rule.text or rule.text in verdict.reason)
    # An imported module words its own reasons, and may quote any argument.
    if is_said or (rule and rule.file.endswith(".rego")):
        return None
    opaque = [result.reason for result in verdict.effects if is_opaque(result, verdict)]
    # Later unknowns follow from the first, as those of a line that cannot be parsed do.
    reason = opaque[0] if verdict.reason in opaque else verdict.reason
    return _QUOTATION.sub(_program_only, reason) or None


def loggable_failure(error: Exception) -> str:
    """Return why a call could not be judged. Most errors' own messages could quote it."""
    match error:
        case BadPayload():
            return str(error)
        case PolicyError(diagnostics=[first, *_]):
            return f"the policy has an error at {first.file}:{first.line}"
        case OpaError():
            return "OPA gave no verdict"
        case InputError():
            return "a policy or a setting is missing or unusable; `handrail doctor` says which"
    return f"Handrail failed with {type(error).__name__}"


def _shell_line(use: ToolUse, effects: Sequence[Effect]) -> str | None:
    runs = any(isinstance(effect, Command) for effect in effects)
    return str(use.arguments.get("command") or use.arguments.get("input")) if runs else None


def _program_only(quotation: re.Match[str]) -> str:
    program = re.split("[ `]", quotation[1])[0]
    return f"`{program}`" if program in families() else "…"


def _name(effect: Effect, result: EffectVerdict, line: str | None, use: ToolUse) -> str | None:
    """Return a safe name for an effect. `line` is the shell text that it was found in."""
    allowed = result.decision is Decision.ALLOW
    match effect:
        case ToolCall(plumbing=True) | Command(plumbing=True) if allowed:
            return None
        case ToolCall(tool):
            return tool
        case SqlStatement(keywords):
            return " ".join(keywords) if keywords else None
        case Command(name=name) if name:
            return name if _is_program(effect, result, use) else None
        case PathAccess(kind, str(path)) if not _URL_IN_PATH.search(path):
            guessed = kind is Subject.READ and allowed
            doubtful = line is not None and (guessed or _may_be_a_value(path, line))
            return path if not doubtful or os.path.lexists(path) else None
        case HostAccess(str(host)):
            return host if _is_host(host, line, use) else None
    return None


def _may_be_a_value(path: str, line: str) -> bool:
    """Tell whether a name may come from a variable, a URL or an unknown option."""
    values = _URL_OR_OPTION_VALUE.findall(line)
    name = os.path.basename(path)
    return bool(_VARIABLE.search(line)) or any(name in value for value in values)


def _is_program(command: Command, result: EffectVerdict, use: ToolUse) -> bool:
    """Tell a program that the catalogue, the rule or PATH knows from a stray password."""
    program, called = command.programs[0], command.programs[-1]
    if program in families() or (result.rule and program in result.rule.text.split()):
        return True
    if "/" in called:
        return os.path.isfile(os.path.join(command.cwd or use.cwd, called))
    return bool(shutil.which(program, path=use.variables.get("PATH")))


def _is_host(host: str, line: str | None, use: ToolUse) -> bool:
    if not _DOMAIN.fullmatch(host):
        # Where a password has `/`, `#` or `@` in it, a part of it is taken for the host.
        address = rf"{_BEFORE_A_HOST}{re.escape(host)}(?![^\s@]{{0,500}}@)"
        return bool(re.search(address, line or str(use.arguments), re.IGNORECASE))
    inside_password = rf":[^\s/@]{{0,500}}@{re.escape(host)}[^\s@]{{0,500}}@"
    if re.search(inside_password, line or str(use.arguments), re.IGNORECASE):
        return False
    if line is None or any(mark + host in line.lower() for mark in ("://", "@")):
        return True
    return host in line and not _VARIABLE.search(line)
