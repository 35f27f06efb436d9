"""Patterns as the data that Rego matches with. Users' text never becomes Rego source."""

from functools import singledispatch

from handrail.model.effects import Json
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern, Reading
from handrail.patterns.glob import WILD
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import PathPattern
from handrail.patterns.tools import ToolPattern


@singledispatch
def matcher(pattern: object) -> Json:
    """An `action` rule has its class for a pattern, and an `opaque` rule nothing."""
    return {"class": pattern} if pattern else {}


@matcher.register
def _path(pattern: PathPattern) -> Json:
    data: Json = {"anchor": pattern.anchor, "regex": pattern.regex()}
    if not pattern.floats:
        data["stem"] = "".join(f"/{name}" for name in pattern.fixed)
    if pattern.is_tree:
        data["tree"] = True
    return data


@matcher.register
def _host(pattern: HostPattern) -> Json:
    hosts = pattern.hosts
    data: Json = {"port": pattern.port} if pattern.port else {}
    if isinstance(hosts, str):
        return {**data, "regex": f"^{glob.regex(hosts, '.*')}$"}
    return {**data, "cidr": str(hosts)}


@matcher.register
def _tool(pattern: ToolPattern) -> Json:
    return {"regex": pattern.regex(), **({"any_name": True} if WILD in pattern.name else {})}


@matcher.register
def _command(pattern: CommandPattern) -> Json:
    data: Json = {"regex": pattern.literal_regex()}
    if pattern.generous:
        data["readings"] = [_reading(reading) for reading in pattern.readings]
    elif pattern.dressing:
        data["dressing"] = pattern.dressing
    if not pattern.names_program:
        data["any_name"] = True
    return data


def _reading(reading: Reading) -> Json:
    """A `lead` is the literal start, with which an unknown word's known start must agree."""
    call = "".join(f"\0={word}" for word in (reading.program, *reading.operands))
    lead, _, rest = f"{call}\0".partition(WILD)
    data: Json = {
        "regex": reading.regex(),
        "lead": _before_home(lead),
        "options": [
            {"regex": regex, "lead": _before_home(option.partition(WILD)[0])}
            for option, regex in zip(reading.options, reading.option_regexes(), strict=True)
        ],
    }
    if rest.strip(f"\0={WILD}"):
        data["gapped"] = True
    return data


def _before_home(lead: str) -> str:
    return lead.partition("~")[0]
