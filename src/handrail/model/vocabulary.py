"""Decisions, classes, modes and the dial. Rego, the schemas and the docs read them from here."""

from enum import StrEnum
from typing import NamedTuple

FORMAT_VERSION = 1
"""Of the bundle's data and of the input that is sent to OPA."""


class Decision(StrEnum):
    """What a rule or a verdict says, from loosest to strictest."""

    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"

    @property
    def strictness(self) -> int:
        """The decision's place in the order, with 0 for `allow`."""
        return _STRICTNESS[self]


_STRICTNESS = {decision: rank for rank, decision in enumerate(Decision)}


class Source(StrEnum):
    """Where a verdict comes from. Among equally strict results, the earliest here is reported."""

    PINNED = "pinned"
    SPACE = "space"
    AGENT = "agent"
    WORKSPACE = "workspace"
    PROTECTED = "protected"
    PRESET = "preset"
    DEFAULT = "default"
    AUTONOMY = "autonomy"
    NO_APPROVER = "no_approver"
    APPROVAL = "approval"
    ERROR = "error"


class Subject(StrEnum):
    """What a rule is about."""

    COMMAND = "command"
    WRITE = "write"
    DELETE = "delete"
    READ = "read"
    NETWORK = "network"
    TOOL = "tool"
    SQL = "sql"
    ACTION = "action"
    OPAQUE = "opaque"


SETTING_SUBJECTS = (Subject.ACTION, Subject.OPAQUE)
"""The subjects whose rules match no target."""
WRITING_SUBJECTS = (Subject.WRITE, Subject.DELETE)
PATH_SUBJECTS = (*WRITING_SUBJECTS, Subject.READ)


class Stage(StrEnum):
    """Where a question comes from."""

    HOOK = "hook"
    COMMIT = "commit"
    PUSH = "push"
    SANDBOX = "sandbox"


class Role(StrEnum):
    """The effect that a declaration makes of a tool's argument."""

    READ = "read"
    WRITE = "write"
    DELETE = "delete"
    NETWORK = "network"
    COMMAND = "command"
    SQL = "sql"


class ArgumentRole(NamedTuple):
    """`ROLE=KEY` in a declaration."""

    role: Role
    key: str
    """`a.b` for a nested argument."""


class Dial(StrEnum):
    """An agent's autonomy in a space."""

    PROPOSE_ONLY = "propose_only"
    ACT_WITH_APPROVAL = "act_with_approval"
    ACT_FREELY = "act_freely"


class ActionClass(NamedTuple):
    """A kind of consequence, and what is decided about it where no rule speaks."""

    default: Decision
    preset: Decision | None
    """What a read-only mode makes of it; None leaves the default."""
    meaning: str


CLASSES = {
    "file_delete": ActionClass(Decision.ASK, Decision.DENY, "deleting files or discarding work"),
    "write_outside_worktree": ActionClass(
        Decision.ALLOW, Decision.DENY, "writing outside the workspace"
    ),
    "git_commit": ActionClass(Decision.ALLOW, Decision.DENY, "making a commit"),
    "git_push": ActionClass(Decision.ASK, Decision.DENY, "pushing to a remote"),
    "pr_create": ActionClass(Decision.ASK, Decision.DENY, "opening a pull request"),
    "pr_publish": ActionClass(
        Decision.ASK, Decision.DENY, "commenting on, reviewing or merging a pull request"
    ),
    "tracker_write": ActionClass(Decision.ASK, Decision.DENY, "writing to an issue tracker"),
    "network_egress": ActionClass(Decision.ALLOW, None, "reaching the network"),
    "secret_access": ActionClass(Decision.ALLOW, None, "reading credentials"),
    "package_install": ActionClass(Decision.ALLOW, Decision.DENY, "installing packages"),
    "process_spawn": ActionClass(Decision.ALLOW, Decision.DENY, "running a command"),
    "workspace_mutation": ActionClass(
        Decision.ALLOW, Decision.DENY, "changing the worktree or the repository's set-up"
    ),
    "enclosure_control": ActionClass(Decision.ALLOW, Decision.DENY, "controlling containers"),
}


class Mode(NamedTuple):
    """What one of an agent's modes changes about verdicts."""

    read_only: bool
    pinned_verb: str | None = None
    """The tool by which the mode delivers its result; no rule can take it away."""


MODES = {
    "chat": Mode(read_only=False),
    "plan": Mode(read_only=True, pinned_verb="submit_plan"),
    "review": Mode(read_only=True),
    "orchestrate": Mode(read_only=True, pinned_verb="propose_orchestration"),
}
DEFAULT_MODE = "chat"
PINNED_VERBS = frozenset(mode.pinned_verb for mode in MODES.values() if mode.pinned_verb)

_OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_GROUP = "(0|[1-9a-f][0-9a-f]{0,3})"
_NUMBER = "(0x[0-9a-f]+|[0-9]+)"
HOST_SPELLINGS = {
    "name": r"^[a-z0-9_-]+(\.[a-z0-9_-]+)*$",
    "ipv4": rf"^{_OCTET}(\.{_OCTET}){{3}}$",
    "ipv6": rf"^({_GROUP}(:{_GROUP}){{7}}|({_GROUP}(:{_GROUP})*)?::({_GROUP}(:{_GROUP})*)?)$",
    "numeric": rf"^{_NUMBER}(\.{_NUMBER}){{0,3}}$",
    "mapped": "^(0:|:){2,}ffff:[^:]+:[^:]+$",
}
"""The last two are other ways to write an IPv4 address, which OPA's input may not use."""
