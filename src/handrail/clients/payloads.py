"""Reading the parts of a payload that all clients have."""

import os

from handrail.clients.client import BadPayload, Client, PayloadKeys, ToolUse, Variables
from handrail.model.effects import Json


def read_use(
    client: Client, payload: Json, variables: Variables, cwd: str, keys: PayloadKeys | None = None
) -> ToolUse:
    """Return the call in a payload, by the client's own keys unless others are given."""
    keys = keys or client.payload_keys
    tool, arguments = _text(payload, keys.tool), payload.get(keys.arguments)
    if not tool:
        raise BadPayload(f"the payload has no `{keys.tool}`; is it {client.name}'s?")
    if isinstance(arguments, str):
        arguments = {"patch": arguments}
    if not isinstance(arguments, dict | None):
        raise BadPayload(f"the payload's `{keys.arguments}` is not an object")
    subagent_id = _text(payload, keys.subagent_id)
    subagent = _text(payload, keys.subagent_type) or ("default" if subagent_id else None)
    cwd = os.path.join(cwd, _text(payload, "cwd") or "").rstrip("/") or "/"
    planning = _text(payload, "permission_mode") == "plan"
    return ToolUse(
        client,
        payload,
        variables,
        tool,
        arguments or {},
        cwd,
        subagent,
        planning,
        session=_text(payload, keys.session),
        parent_session=_text(payload, keys.parent_session),
        subagent_id=subagent_id,
    )


def mcp_name(server: str, tool: str) -> str:
    """Return the name by which rules know a server's tool."""
    return f"mcp__{server}__{tool}"


def possible_mcp_names(name: str, separator: str) -> list[str]:
    """Return each way to read a name as a server, the separator and a tool."""
    parts = name.split(separator)
    cuts = ((parts[:at], parts[at:]) for at in range(1, len(parts)))
    return [mcp_name(separator.join(server), separator.join(tool)) for server, tool in cuts]


def _text(payload: Json, key: str) -> str | None:
    value = payload.get(key)
    if not isinstance(value, str | None):
        raise BadPayload(f"the payload's `{key}` is not text")
    return value
