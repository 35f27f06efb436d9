"""Host patterns, and the hosts that a URL names."""

import ipaddress
import re
import socket
from typing import NamedTuple
from urllib.parse import unquote

import idna
from msgspec import Struct

from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import HOST_SPELLINGS
from handrail.patterns import glob
from handrail.patterns.glob import WILD, PatternError

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_FILE_URL = re.compile(r"\s*(?:\w+\+)?file:(?://[^/]*)?([^?#]*)", re.IGNORECASE)
DEFAULT_PORTS = {
    "http": 80,
    "https": 443,
    "ws": 80,
    "wss": 443,
    "ftp": 21,
    "ssh": 22,
    "sftp": 22,
    "scp": 22,
    "git": 9418,
    "rsync": 873,
    "ftps": 990,
    "telnet": 23,
    "smtp": 25,
    "smtps": 465,
    "ldap": 389,
    "ldaps": 636,
    "postgres": 5432,
    "postgresql": 5432,
    "mysql": 3306,
    "redis": 6379,
    "rediss": 6379,
    "mongodb": 27017,
    "amqp": 5672,
    "amqps": 5671,
}

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*)://|(https?|wss?|ftp):[/\\]+|//", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"(\[[^\]]*\]|[^:]*)(?::([^:]*))?")
_LOGIN = re.compile(r"[\w.-]+@([\w.-]+):[A-Za-z~][\w./~-]*")
"""git's `user@host:path`."""
_NAME = re.compile(HOST_SPELLINGS["name"])
_NUMERIC = re.compile(HOST_SPELLINGS["numeric"])
_MAX_NAME = 253


class Endpoint(NamedTuple):
    """The host and port that a URL leads to."""

    host: str | None
    """None when it is unknown, or is no host name at all."""
    port: int | None = None


class HostPattern(Struct, frozen=True):
    """Some hosts, on one port or on any."""

    hosts: str | Network
    """A glob (`*`, `*.name` or `name`), or a range of addresses."""
    port: int | None = None

    def contains(self, other: "HostPattern") -> bool:
        """Tell whether this pattern matches all that the other does."""
        if self.port not in (None, other.port):
            return False
        mine, theirs = self.hosts, other.hosts
        if isinstance(mine, str):
            return mine == WILD or (isinstance(theirs, str) and glob.matches(mine, theirs))
        return not isinstance(theirs, str) and theirs[0] in mine and theirs[-1] in mine

    def __str__(self) -> str:
        hosts = self.hosts
        if isinstance(hosts, str):
            text = glob.show(hosts)
        else:
            text = str(hosts[0] if hosts.num_addresses == 1 else hosts)
        if self.port is None:
            return text
        return f"[{text}]:{self.port}" if ":" in text else f"{text}:{self.port}"


def endpoints(target: str) -> list[Endpoint]:
    """Return where a URL or `host[:port]` leads: two places if clients read it differently."""
    target = re.sub(r"[\t\r\n]", "", target.strip())
    prefix = _SCHEME.match(target)
    scheme = (prefix[1] or prefix[2] or "").lower().rpartition("+")[2] if prefix else ""
    rest = target[prefix.end() :].lstrip("/") if prefix else target
    if login := _LOGIN.fullmatch(target):
        return [_endpoint(login[1], DEFAULT_PORTS["ssh"])]
    # Browsers end the authority at a backslash; curl and Python read on.
    authorities = dict.fromkeys(
        re.split(ends, rest, maxsplit=1)[0] for ends in (r"[/?#]", r"[/?#\\]")
    )
    return [_endpoint(authority, DEFAULT_PORTS.get(scheme)) for authority in authorities]


def parse_host(text: str) -> HostPattern:
    """Read a glob as a host pattern."""
    name, port = _split_port(text)
    hosts = _hosts(name)
    if hosts is not None and (port is None or port_number(port)):
        return HostPattern(hosts, port_number(port) if port else None)
    raise _explain(text)


def canonical_host(name: str) -> str | None:
    """Return a host's one spelling: lower case, IDNA, no trailing dot, addresses as usual."""
    try:
        if ":" in name:
            address = ipaddress.IPv6Address(name.partition("%")[0])
            return str(address.ipv4_mapped or address)
        labels = idna.uts46_remap(unquote(name), std3_rules=False).removesuffix(".").split(".")
        name = ".".join(part if part.isascii() else idna.alabel(part).decode() for part in labels)
        if _NUMERIC.fullmatch(name):
            return socket.inet_ntoa(socket.inet_aton(name))
    except (ValueError, OSError):
        return None
    return name if len(name) <= _MAX_NAME and _NAME.fullmatch(name) else None


def port_number(text: str) -> int | None:
    """Return the port that a text names, if it names one."""
    return int(text) if re.fullmatch("[0-9]{1,9}", text) and 0 < int(text) < 65536 else None


def _endpoint(authority: str, default_port: int | None) -> Endpoint:
    name, port = _split_port(authority.rpartition("@")[2])
    # Unknown text anywhere in the authority could hold a `/` or an `@`, and so move the host.
    if UNKNOWN in authority or (port and not port_number(port)):
        return Endpoint(None)
    return Endpoint(canonical_host(name), port_number(port) if port else default_port)


def _split_port(text: str) -> tuple[str, str | None]:
    parts = _HOST_AND_PORT.fullmatch(text)
    return (parts[1].removeprefix("[").removesuffix("]"), parts[2]) if parts else (text, None)


def _hosts(name: str) -> str | Network | None:
    if name == WILD:
        return WILD
    if name.startswith(f"{WILD}."):
        parent = canonical_host(name[2:])
        return f"{WILD}.{parent}" if parent and not _network(parent) else None
    if "/" in name:
        return _network(name)
    host = canonical_host(name)
    return host and (_network(host) or host)


def _network(text: str) -> Network | None:
    if not (text[:1].isdigit() or ":" in text):
        return None
    try:
        network = ipaddress.ip_network(text, strict=False)
    except ValueError:
        return None
    # Hosts in `::ffff:0:0/96` are judged as the IPv4 addresses that they stand for.
    if mapped := getattr(network.network_address, "ipv4_mapped", None):
        return ipaddress.IPv4Network((mapped, network.prefixlen - 96))
    return network


def _explain(text: str) -> PatternError:
    shown = text.replace(WILD, "*")
    prefix = _SCHEME.match(text)
    authority = re.split("[/?#]", text[prefix.end() if prefix else 0 :])[0].rpartition("@")[2]
    host, port = _split_port(authority)
    if authority != text and isinstance(_hosts(host), str):
        authority = authority if port is None or port.isdecimal() else host  # as in `git@host:path`
        return PatternError(
            "url-as-host",
            "a network rule names a host, not a URL",
            f"write `{authority.replace(WILD, '*')}`; the scheme and the path are not judged",
            written=shown,
            meant=[authority.replace(WILD, "*")],
        )
    return PatternError(
        "bad-host",
        f"`{shown}` is not a host pattern",
        "write `example.com`, `example.com:8443`, `*.example.com`, `10.0.0.0/8` or `*`",
    )


def local_path(url: str) -> str | None:
    """Return the path that a `file:` URL names, or None for any other text."""
    return unquote(found[1]) if (found := _FILE_URL.match(url)) else None
