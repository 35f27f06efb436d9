"""The interface behind which each agent's client stands, and a tool call in a common form."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from handrail.clients.transcripts import TranscriptReader
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.request import Context
from handrail.model.vocabulary import Decision

Variables = Mapping[str, str]

MACHINE_VARIABLES = (
    *("HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "HANDRAIL_OPA", "HANDRAIL_OPA_CA"),
    *("HANDRAIL_HOOK_SECONDS", "HANDRAIL_GATE_IDLE_SECONDS"),
)
"""The variables that a hook obeys, besides those of its context."""


class BadPayload(InputError):
    """A payload that cannot be judged. The message names keys, never values."""


class ToolUse(Struct, frozen=True):
    """One tool call, whichever client made it."""

    client: "Client"
    payload: Json
    variables: Variables
    tool: str
    arguments: Json
    cwd: str
    subagent: str | None = None
    planning: bool = False
    takes_allow: bool = False
    """An allow would skip the client's prompt, and nothing else."""
    session: str | None = None
    parent_session: str | None = None
    """The session that started this one, where a subagent has a session of its own."""
    subagent_id: str | None = None
    """Tells apart the subagents of one type."""

    def acting(self, context: Context) -> Context:
        """Return a session's context as that of the subagent which made the call, if one did."""
        subagent = self.subagent
        return replace(context, agent=subagent, parent=context.agent) if subagent else context

    @property
    def recorder(self) -> "Recorder | None":
        """What records the call's effects, if the tool is the client's own."""
        from_server = "mcp_context" in self.payload or "mcp_server" in self.payload
        return None if from_server else self.client.tools.get(self.tool)

    def texts(self, *keys: str) -> list[str]:
        """Return the arguments under any of these keys, each of which may be a list."""
        given = [self.arguments[key] for key in keys if self.arguments.get(key) not in (None, "")]
        texts = [text for value in given for text in (value if type(value) is list else [value])]
        if not all(isinstance(text, str) for text in texts):
            raise BadPayload(f"the tool's `{keys[0]}` is not text")
        return texts

    def required(self, *keys: str) -> list[str]:
        """Return the arguments under these keys, of which there must be one."""
        if texts := self.texts(*keys):
            return texts
        raise BadPayload(f"the tool's `{keys[0]}` is missing")


Recorder = Callable[[ToolUse, EffectCollector, Catalogue], None]
"""Records the effects of one of a client's own tools."""


class PayloadKeys(NamedTuple):
    """The keys under which a payload has the parts of a call."""

    tool: str = "tool_name"
    arguments: str = "tool_input"
    subagent_id: str = "agent_id"
    subagent_type: str = "agent_type"
    session: str = "session_id"
    parent_session: str = "parent_agent_id"


class PlanFiles(NamedTuple):
    """A folder in which a client keeps plans, and a regular expression for a path from it."""

    folder: Path
    pattern: str


class AnswerForm(Struct, frozen=True):
    """The JSON in which a client takes a decision. Some ignore one that has any other key."""

    decision_key: str = "permissionDecision"
    reason_key: str = "permissionDecisionReason"
    envelope: str | None = None
    """The key under which all the rest stands."""
    constants: Json = {}

    def write(self, decision: Decision, reason: str) -> str:
        """Return the line that a hook prints."""
        answer = {**self.constants, self.decision_key: decision, self.reason_key: reason}
        return json.dumps({self.envelope: answer} if self.envelope else answer) + "\n"

    def objection_in(self, output: str) -> str | None:
        """Return the reason, if a hook's output is an ask or a deny."""
        with suppress(ValueError, LookupError, TypeError):
            answer = json.loads(output)[self.envelope] if self.envelope else json.loads(output)
            if answer[self.decision_key] in (Decision.ASK, Decision.DENY):
                return str(answer[self.reason_key])
        return None


class Asking(Enum):
    """Whether a client can put an ask to a person."""

    ALWAYS = auto()
    IF_INTERACTIVE = auto()
    NEVER = auto()


class Guardrails(NamedTuple):
    """The files that configure a client or that it runs by itself, which only a person changes."""

    by_name: Mapping[str, str]
    """For a folder at any depth, the patterns of its protected entries, apart by spaces."""
    moved: Mapping[str, str]
    """For a variable that names a folder or a file, its protected entries. `.` is all of it."""


def command_handler(command: str, timeout: int) -> Json:
    """Return a handler in the shape that most clients share."""
    return {"type": "command", "command": command, "timeout": timeout}


class Level(StrEnum):
    """Whose settings hold a hook. A client runs the hooks of all levels."""

    PROJECT = "project"
    USER = "user"
    MANAGED = "managed"


class Switch(NamedTuple):
    """A setting that keeps hooks on if it is true in an administrator's file."""

    file_name: str
    """A JSON or TOML file in the folder of the managed hook."""
    section: str
    key: str


class Plugin(NamedTuple):
    """What runs the hook in a client that has none. Each function takes a level and its file."""

    files: Callable[[Level, Path], dict[Path, bytes]]
    """Gives the further files that an installation has."""
    remove: Callable[[Level, Path], None]
    loads: Callable[[Level, Path], bool | None]
    """Starts the client to see whether it loads the plugin. None means that it is not on PATH."""


class HookSettings(Struct, frozen=True, kw_only=True):
    """Where a client takes hooks from, and in what shape."""

    file: str
    """The project's file, as a path from the workspace."""
    local_file: str | None = None
    """An uncommitted file at a repository's top, which the client finds from below."""
    user_file: Callable[[Variables], Path]
    managed_file: Callable[[], Path]
    managed_switch: Switch | None = None
    plugin: Plugin | None = None
    tool_event: str
    stop_event: str
    handler: Callable[[str, int], Json] = command_handler
    """Makes the entry that runs a command for at most so many seconds."""
    tool_handler_extras: Json = {}
    """Further keys for the handler of the tool event."""
    grouped: bool = True
    """Handlers stand in groups, under a key `hooks`."""
    skeleton: Json = {}
    """The keys that the file must have beside `hooks`."""
    list_items: Mapping[tuple[str, str], Sequence[str]] = {}
    """For a section and a key in it, the items that the hook needs in that list."""
    takes_comments: bool = False
    found_from_below: bool = False
    """The client finds `file` when it starts in a folder below the workspace."""

    @property
    def project_files(self) -> list[str]:
        """The files that may hold a project's hook, the shared one first."""
        return [self.file, self.local_file] if self.local_file else [self.file]

    def path(self, level: Level, workspace: Path) -> Path:
        """Return the file that holds the hooks of a level."""
        if level is Level.PROJECT:
            return workspace / self.file
        return self.user_file(os.environ) if level is Level.USER else self.managed_file()


class Installation(NamedTuple):
    """Handrail's hooks in one client's settings."""

    workspace: Path
    commands: Mapping[str, str]
    """The command for each event."""
    level: Level = Level.PROJECT


class Client(Struct, frozen=True, kw_only=True):
    """All that Handrail knows of one agent's client."""

    name: str
    guardrails: Guardrails

    settings: HookSettings
    reasons_to_skip: Callable[[Installation], Iterator[str]]
    """Yields each reason why the client would not run hooks that are installed."""
    skipping_options: str = ""
    """The client's command-line options that switch a project's hooks off."""
    trust_step: str | None = None
    """What a person must do before the client runs the hooks of `trusted_levels`."""
    trusted_levels: tuple[Level, ...] = (Level.PROJECT,)
    project_variable: str | None
    """The variable in which the client tells a hook where it was started."""
    env_files: tuple[str, ...] = ()
    """The files in a workspace whose variables the client passes on to a hook."""

    answer: AnswerForm
    asking: Asking
    stop_refusal: str = "block"

    payload_keys: PayloadKeys = PayloadKeys()
    other_event_keys: tuple[str, ...] = ()
    """Keys that mark a payload with no event name as something other than a tool call."""
    sender: Callable[[Json, Variables], "Client | None"] = lambda payload, variables: None
    """Names the client that sent a payload, if another one runs this client's hooks."""
    read: Callable[[Json, Variables, str], ToolUse]
    """Makes a call of a payload, the hook's variables and its directory."""
    shell_tool: str
    tools: Mapping[str, Recorder]
    foreign_names: Callable[[ToolUse], list[str]] = lambda use: [use.tool]
    """Gives the name in rules of a tool that is not its own: several, if that is ambiguous."""
    plan_files: Callable[[ToolUse], list[PlanFiles]] = lambda use: []
    transcripts: type[TranscriptReader] | None = None
    unseen: Mapping[str, str] = {}
    """For a class, what the client does of it without calling a hook."""
    caveats: tuple[str, ...] = ()
    """Sentences that go under the table of where rules are enforced."""


def own_folder(variables: Variables, variable: str, default: str) -> Path:
    """Return a client's own folder: where a variable says, or else in the home directory."""
    return Path(variables.get(variable) or os.path.expanduser(f"~/{default}"))
