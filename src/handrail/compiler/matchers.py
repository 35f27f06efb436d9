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
        data["dressing"] = pattern.dressing_regex()
    if not pattern.names_program:
        data["any_name"] = True
    return data


def _reading(reading: Reading) -> Json:
    options = zip(reading.option_regexes(), reading.option_regexes(start=True), strict=True)
    return {
        "regex": reading.regex(),
        "start": reading.regex(start=True),
        "options": [{"regex": regex, "start": start} for regex, start in options],
        **({"gapped": True} if WILD in reading.words else {}),
    }
