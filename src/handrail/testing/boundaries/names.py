"""The sides of host and tool patterns."""

from collections.abc import Iterator

from handrail.model.request import Request
from handrail.patterns.glob import WILD
from handrail.patterns.hosts import HostPattern, Network
from handrail.patterns.tools import ToolPattern
from handrail.testing.boundaries.sides import ODD, Side, filled, siblings

_OTHER_HOST = "other.test"


def host_sample(pattern: HostPattern) -> str:
    if isinstance(pattern.hosts, str):
        return _OTHER_HOST if pattern.hosts == WILD else filled(pattern.hosts)
    return str(pattern.hosts[0])


def endpoint(host: str, port: int | None) -> str:
    return (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")


def host_sides(pattern: HostPattern) -> Iterator[Side]:
    host, hosts, port = host_sample(pattern), pattern.hosts, pattern.port
    inside = endpoint(host, port)
    near = _near_name(hosts) if isinstance(hosts, str) else _near_range(hosts)
    targets = [
        ("a match", inside),
        *((label, endpoint(other, port)) for label, other in near),
        ("another port", endpoint(host, 8444 if port == 8443 else 8443)),
        ("another spelling", f"HTTPS://{endpoint(host.upper() + '.' * (':' not in host), port)}/"),
        ("as a user name", f"https://{inside}@{_OTHER_HOST}/"),
    ]
    yield from (Side(label, Request(network=target)) for label, target in targets)
    yield Side("in the shell", Request(command=f"curl 'https://{inside}/'"))


def tool_sides(pattern: ToolPattern) -> Iterator[Side]:
    name = pattern.name
    names = [
        ("a match", filled(name)),
        ("empty wildcards", filled(name, "")),
        ("odd characters", filled(name, ODD)),
        *((f"the sibling {sibling}", sibling) for sibling, _ in siblings([name])),
        ("a shorter name", filled(name.rstrip(WILD))[:-1]),
        ("in upper case", filled(name).upper()),
    ]
    yield from (Side(label, Request(tool=tool)) for label, tool in names if tool)


def _near_name(glob: str) -> Iterator[tuple[str, str]]:
    if glob == WILD:
        yield "an address", "192.0.2.1"
        return
    name = glob.removeprefix(f"{WILD}.")
    yield "a subdomain", f"sub.{filled(glob)}"
    yield "the apex", name
    if parent := name.partition(".")[2]:
        yield "the parent domain", parent
        yield "a sibling", f"other.{parent}"
    yield "a look-alike with the same ending", f"not{name}"
    yield "a look-alike with the same start", f"{filled(glob)}.{_OTHER_HOST}"
    yield "a look-alike with no dot", name.replace(".", "-", 1)


def _near_range(network: Network) -> Iterator[tuple[str, str]]:
    first, last = network[0], network[-1]
    yield "the last address", str(last)
    if int(first) > 0:
        yield "the address before", str(first - 1)
    if int(last) < 2**last.max_prefixlen - 1:
        yield "the address after", str(last + 1)
    if network.version == 4:
        yield "a look-alike name", f"{first}.{_OTHER_HOST}"
