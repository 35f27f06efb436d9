"""The `permissions` and `sandbox` of a Claude Code settings file."""

import fnmatch
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from handrail.effects.environment import Environment
from handrail.language.specifiers import SPECIFIED_ARGUMENTS
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.vocabulary import Decision, Subject
from handrail.onboarding.drafts import Draft
from handrail.onboarding.importers.claude_commands import convert_bash
from handrail.onboarding.importers.claude_paths import PathAnchors, convert_path
from handrail.onboarding.importers.claude_sandbox import read_sandbox
from handrail.onboarding.importers.entries import Converted, SourceRule, Unportable
from handrail.patterns.glob import WILD
from handrail.patterns.paths import DEEP

_RULE = re.compile(r"([\w*.-]+)(?:\((.*)\))?", re.DOTALL)
_HOME = re.compile(r"^\$(HOME|\{HOME\})/")
_PATH_PARAMETER = re.compile(r"(file_path|notebook_path|path|pattern|glob)\s*[:=](?!\*$)")
_ONE_SERVERS_TOOLS = re.compile(r"mcp__[^*]+__.*")

_WHOLE_TOOLS = {
    "Bash": (Subject.COMMAND, WILD),
    "Read": (Subject.READ, DEEP),
    "Edit": (Subject.WRITE, DEEP),
    "Write": (Subject.WRITE, DEEP),
    "WebFetch": (Subject.NETWORK, WILD),
}
"""The tools that Handrail judges by what they do, and all that each can do."""
_PATH_TOOLS = {
    **dict.fromkeys(["Read", "Grep", "Glob", "LS"], Subject.READ),
    **dict.fromkeys(["Edit", "Write", "MultiEdit", "NotebookEdit"], Subject.WRITE),
}
_OTHER_TOOLS = ("Agent", "Glob", "Grep", "Monitor", "NotebookEdit", "Skill", "WebSearch")
"""A wildcard in a `tool` rule skips an agent's own tools, so those that it means are listed."""
_PARAMETER = re.compile(r"(skill|args|model|isolation|\w+_\w+):(?=.*[^:]$)")
_SKILL_OR_AGENT = re.compile(r"/?([\w.*-]+(?::[\w.*-]+)*)(?: \*)?")
_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0")
_FORMER_NAMES = {"Task": "Agent"}
_NEEDS_NO_RULE = (
    *("ls", "cat", "echo", "pwd", "head", "tail", "grep", "find", "wc", "which", "diff", "stat"),
    *("du", "git status", "git diff", "git log", "git show"),
)
"""What Claude Code runs without a prompt, in every mode."""
_DENY_OPAQUE = Draft(Subject.OPAQUE, (), Decision.DENY)
_REACHES_COMMANDS = "this now holds for commands too, such as `curl`"
_ASK_FOR_MCP = Draft(Subject.TOOL, (f"mcp__{WILD}",), Decision.ASK)


def read_claude(text: str, path: Path, environment: Environment) -> list[SourceRule]:
    """Convert each rule of a settings file, and list what is no rule."""
    document = _parse(text, path)
    permissions = document.get("permissions", {})
    is_users = os.path.realpath(path.parent) == os.path.realpath(f"{environment.home}/.claude")
    anchors = PathAnchors("~/.claude/" if is_users else "./", environment.workspace)
    converter = _RuleConverter(
        anchors,
        never_asks=permissions.get("defaultMode") == "dontAsk"
        or permissions.get("denyInsteadOfPrompting") is True,
    )
    entries = [
        converter.entry(rule, decision)
        for decision in reversed(Decision)
        for rule in _listed(permissions, decision, path)
    ]
    entries += map(_directory, _listed(permissions, "additionalDirectories", path))
    if "sandbox" in document:
        entries += read_sandbox(document["sandbox"], anchors)
    known = {*Decision, "additionalDirectories"}
    if converter.never_asks:
        known |= {"defaultMode", "denyInsteadOfPrompting"}
        entries += _instead_of_asking()
    elif any(_DENY_OPAQUE in entry.drafts for entry in entries):
        note = "an MCP tool with no rule is opaque too, but should still ask"
        entries.append(SourceRule("other MCP tools", [_ASK_FOR_MCP], note, fallback=True))
    return entries + [
        SourceRule(
            f"{key}: {json.dumps(value)}", note="this is Claude Code's own setting, not a rule"
        )
        for key, value in permissions.items()
        if key not in known
    ]


def _parse(text: str, path: Path) -> Json:
    try:
        document = _json_with_comments(text)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}".replace("<string>:", "line ")) from None
    if not isinstance(document, dict) or not isinstance(
        document.get("permissions", {} if "sandbox" in document else None), dict
    ):
        raise InputError(f"{path} has no `permissions` object, so there is nothing to import")
    return document


def _json_with_comments(text: str) -> object:
    with suppress(json.JSONDecodeError):  # over a hundred times as fast
        return json.loads(text)
    import json5

    return json5.loads(text)


def _listed(permissions: Json, key: str, path: Path) -> list[str]:
    rules = permissions.get(key) or []
    if not isinstance(rules, list) or not all(isinstance(rule, str) for rule in rules):
        raise InputError(f"{path}: `permissions.{key}` must be a list of strings")
    return rules


def _directory(folder: str) -> SourceRule:
    start = "" if re.match(r"/|(~|\.\.?)(/|$)", folder) else "./"
    source = f"additionalDirectories: {folder}"
    if folder.rstrip("/") == ".." or WILD in folder:
        return SourceRule(source, note="no path pattern says exactly this")
    pattern = f"{start}{folder.rstrip('/')}/{DEEP}"
    return SourceRule(source, [Draft(Subject.READ, (pattern,), Decision.ALLOW)])


def _instead_of_asking() -> Iterator[SourceRule]:
    source, reason = "dontAsk", "only what is listed is allowed"
    yield SourceRule(
        source,
        [Draft(Subject.COMMAND, (*c.split(), WILD), Decision.ALLOW) for c in _NEEDS_NO_RULE],
    )
    everything = [
        Draft(Subject.COMMAND, (WILD,), Decision.DENY, reason),
        Draft(Subject.WRITE, (DEEP,), Decision.DENY, reason),
        Draft(Subject.READ, (f"../{DEEP}",), Decision.DENY, reason),
        Draft(Subject.NETWORK, (WILD,), Decision.DENY, reason),
        Draft(Subject.TOOL, (f"mcp__{WILD}",), Decision.DENY, reason),
        _DENY_OPAQUE,
    ]
    note = "what would prompt is denied, and so are a command's writes and hosts unless allowed"
    yield SourceRule(source, everything, note, fallback=True)


class _RuleConverter(Struct, frozen=True):
    anchors: PathAnchors
    never_asks: bool

    def entry(self, rule: str, decision: Decision) -> SourceRule:
        source = f"{decision} {rule}"
        if self.never_asks and decision is Decision.ASK:
            decision = Decision.DENY
        try:
            return SourceRule(source, *self._convert(rule.strip(), decision))
        except Unportable as why:
            return SourceRule(source, note=str(why))

    def _convert(self, rule: str, decision: Decision) -> Converted:
        if not (parts := _RULE.fullmatch(rule)):
            raise Unportable("a rule is `Tool` or `Tool(specifier)`")
        if decision is Decision.ALLOW and (WILD in rule or not rule.isprintable()):
            raise Unportable("it holds a line break, or a character that cannot be seen")
        tool, specifier = parts[1], (parts[2] or "").strip()
        if specifier in ("", "*") and (tool, decision) == ("Read", Decision.DENY):
            return self._paths(tool, "//**", decision)
        if specifier in ("", "*"):
            return _whole_tool(tool, decision)
        if tool == "Bash":
            return convert_bash(specifier, decision)
        if tool == "WebFetch":
            return _fetch(specifier, decision)
        if tool in _PATH_TOOLS:
            return self._paths(tool, specifier, decision)
        if decision is Decision.ALLOW:
            raise Unportable("an allow is carried over only if it is for every call of the tool")
        return _one_use(_FORMER_NAMES.get(tool, tool), specifier, decision)

    def _paths(self, tool: str, pattern: str, decision: Decision) -> Converted:
        if decision is Decision.ALLOW and tool not in _WHOLE_TOOLS:
            raise Unportable(f"it would allow more than `{tool}` does")
        if _PATH_PARAMETER.match(pattern):
            raise Unportable(f"it names a parameter; write the path alone, as in `{tool}(.env)`")
        subjects = [_PATH_TOOLS[tool]]
        if tool == "Read" and decision is Decision.DENY:  # which also stops Claude Code's edits
            subjects.append(Subject.WRITE)
        # Claude Code reads `$HOME` as a folder's name, but whoever wrote this deny meant home.
        meant = pattern if decision is Decision.ALLOW else _HOME.sub("~/", pattern)
        spellings = dict.fromkeys([meant, pattern])
        converted = [convert_path(spelling, decision, self.anchors) for spelling in spellings]
        globs = [glob for paths in converted for glob in paths.globs]
        drafts = [Draft(subject, (glob,), decision) for subject in subjects for glob in globs]
        if any(paths.is_wider for paths in converted):
            return Converted(drafts, "this is the nearest wider pattern")
        if tool not in _WHOLE_TOOLS:
            return Converted(drafts, f"this now holds for every tool, not only for `{tool}`")
        return Converted(drafts)


def _whole_tool(name: str, decision: Decision) -> Converted:
    if name.startswith("mcp__") and "*" not in name and "__" not in name.removeprefix("mcp__"):
        name += "__*"
    if decision is Decision.ALLOW and "*" in name and not _ONE_SERVERS_TOOLS.fullmatch(name):
        raise Unportable("Claude Code ignores a wildcard in an allow, except within one server")
    wholes = [_WHOLE_TOOLS[tool] for tool in _WHOLE_TOOLS if fnmatch.fnmatchcase(tool, name)]
    drafts = [Draft(subject, (everything,), decision) for subject, everything in wholes]
    if name not in _WHOLE_TOOLS:
        names = [name, _FORMER_NAMES.get(name, name), *fnmatch.filter(_OTHER_TOOLS, name)]
        globs = dict.fromkeys(spelling.replace("*", WILD) for spelling in names)
        drafts += [Draft(Subject.TOOL, (glob,), decision) for glob in globs]
    reaches_commands = decision is not Decision.ALLOW and name == "WebFetch"
    return Converted(drafts, _REACHES_COMMANDS if reaches_commands else "")


def _one_use(tool: str, specifier: str, decision: Decision) -> Converted:
    """Convert an ask or a deny for one skill, one subagent, or one value of a parameter."""
    if parameter := _PARAMETER.match(specifier):
        key, value = parameter[1], specifier[parameter.end() :].strip()
    elif tool in ("Skill", "Agent") and (name := _SKILL_OR_AGENT.fullmatch(specifier)):
        key, value = SPECIFIED_ARGUMENTS[tool], re.sub(r":\*$", "*", name[1].lower())
    else:
        note = "no condition says this, so it now holds for every call of the tool"
        return Converted(_whole_tool(tool, decision).drafts, note)
    argument = key, value.replace("*", WILD)
    drafts = _whole_tool(tool, decision).drafts
    return Converted(
        [d if d.subject is not Subject.TOOL else replace(d, argument=argument) for d in drafts]
    )


def _fetch(specifier: str, decision: Decision) -> Converted:
    host = re.sub(r"^domain\s*:\s*", "", specifier)
    if host != specifier and host.lower() in _THIS_MACHINE and decision is not Decision.ALLOW:
        # A `network` rule would also stop `curl` from trying the project's own server.
        return Converted(
            [Draft(Subject.TOOL, ("WebFetch",), decision, argument=("domain", host.lower()))]
        )
    if host != specifier and re.fullmatch(r"\*|(\*\.)?[\w.-]+", host):
        draft = Draft(Subject.NETWORK, (host.replace("*", WILD),), decision)
        return Converted([draft], "" if decision is Decision.ALLOW else _REACHES_COMMANDS)
    if decision is Decision.ALLOW:
        raise Unportable("it is not `domain:` and then a host, `*.` and a host, or `*`")
    if host == specifier and re.match(r"\w+\s*(=|:(?!//|\d))", host):
        raise Unportable("Handrail judges the host, not the tool's other parameters")
    host = re.sub(r"^\w+://|(:\d+)?(/.*)?$", "", host)
    wider = re.sub(r"^.*\*[^.]*", WILD, host)
    note = f"it became the nearest wider host, and {_REACHES_COMMANDS}"
    return Converted([Draft(Subject.NETWORK, (wider,), decision)], note)
