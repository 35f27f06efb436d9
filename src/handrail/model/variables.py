"""A context as environment variables: the agent, the space and the mode."""

from collections.abc import Mapping

from handrail.model.errors import InputError
from handrail.model.request import Context
from handrail.model.vocabulary import DEFAULT_MODE, MODES

CONTEXT_VARIABLES = {"agent": "HANDRAIL_AGENT", "space": "HANDRAIL_SPACE", "mode": "HANDRAIL_MODE"}


def context_of(
    variables: Mapping[str, str], client: str | None = None, **given: str | None
) -> Context:
    """Return what is given, or else what the variables say. An empty one is not set."""
    agent, space, mode = (
        given.get(key) or variables.get(name, "").strip() for key, name in CONTEXT_VARIABLES.items()
    )
    if mode and mode.lower() not in MODES:
        where = "--mode" if given.get("mode") else CONTEXT_VARIABLES["mode"]
        raise InputError(f"{where} is `{mode}`; the modes are {', '.join(MODES)}")
    return Context(agent=agent or client, space=space or None, mode=mode.lower() or DEFAULT_MODE)


def as_variables(context: Context) -> dict[str, str]:
    """Return the variables that carry a context to the hooks of a command."""
    values = {name: getattr(context, key) for key, name in CONTEXT_VARIABLES.items()}
    return {name: value for name, value in values.items() if value}
