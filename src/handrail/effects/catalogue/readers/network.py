"""Transfers and remote logins."""

import posixpath
import re
from urllib.parse import unquote

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.normalise.requests import BODIES, implied_method
from handrail.effects.catalogue.readers import forges, trees
from handrail.model.effects import UNKNOWN
from handrail.patterns.hosts import local_path

_FIELDS = re.compile(r"\[[^\]]*\]|[^:]+")
_PORT_VARIABLES = ("PGPORT", "MYSQL_TCP_PORT")
_SSH_PORT = re.compile(r"\s*port[\s=]+(.+)", re.IGNORECASE)
_THIS_MACHINE = re.compile(r"^:(?=/|$)|^(?=:[0-9])")
_BODY_FIELD = re.compile(r"[^=:]*:?=(?!=)(.*)", re.DOTALL)
_SSH_RUNS = frozenset({"proxycommand", "localcommand", "knownhostscommand"})
_DELETING_URL = re.compile(
    r"[^/]/([\w.]+[_.-]|_)?(delete|purge|destroy|drop|truncate|wipe|flush|reset|close|shutdown)"
    r"([_-]\w+|all)?/?([?#]|$)",
    re.IGNORECASE,
)
_DELETING_BODY = re.compile(
    r"^\W*(query=)?(drop\s+(table|database|schema)|truncate\s|delete\s+from)|<delete>"
    r"|\bmutation\b[^{]*\{\s*\w*(delete|destroy|purge)",
    re.IGNORECASE,
)


def host(context: CommandContext, text: str, usual_port: int | str | None = None) -> None:
    """Note the host in `[user@]host[:port]`, `host:path` or a URL."""
    whole = "://" in text or re.search(r":[0-9]+$", text)
    if not text.startswith("/"):  # a local socket
        name = text if whole else roles.remote_host(text) or text
        usual = (usual_port or context.parsed.entry.port,)
        for port in _given_ports(context) or usual:
            context.host(name, port)


def _given_ports(context: CommandContext) -> list[str]:
    settings = map(_SSH_PORT.fullmatch, context.parsed.values("-o"))
    ports = [*context.parsed.values("--port"), *(setting[1] for setting in settings if setting)]
    return ports or [value for name, value in context.variables.items() if name in _PORT_VARIABLES]


def login(context: CommandContext, text: str) -> None:
    """Note a host that is reached by SSH."""
    host(context, text, 22)


def host_and_port(context: CommandContext) -> None:
    """Note the host in `nc HOST PORT`."""
    name, number = [*context.parsed.arguments, "", ""][:2]
    if name and not context.parsed.surely("--listen", "--unixsock"):
        context.host(name, number)


def jump_hosts(context: CommandContext, text: str) -> None:
    """Note each host in a list with commas."""
    for name in text.split(",") if text != "none" else ():
        context.host(name, 22)


def forward(context: CommandContext, text: str) -> None:
    """Note the host in `-R [bind:]port:host:port`, to which this machine connects."""
    fields = _FIELDS.findall(text)
    if len(fields) >= 3:
        context.host(":".join(fields[-2:]))


def ssh_option(context: CommandContext, text: str) -> None:
    """Note the command, host or file in a setting given by `ssh -o`."""
    name, value = [*re.split(r"[\s=]+", text.strip(), maxsplit=1), ""][:2]
    name = name.lower()
    if UNKNOWN in name:
        context.opaque("has a setting that is only known at run time")
    elif name in _SSH_RUNS and value != "none":
        context.shell(value.replace("%h:%p", "localhost"))
    elif name in ("hostname", "proxyjump"):
        jump_hosts(context, value)
    elif name == "identityfile":
        context.read(value)


def reroute(context: CommandContext, text: str) -> None:
    """Note the hosts in `--resolve host:port:address,…` and `--connect-to host:port:other:port`."""
    route = re.fullmatch(r"(?:\[[^\]]*\]|[^:]*):([^:]*):(.*)", text)
    if route is None:
        roles.link(context, text)
        return
    for address in route[2].split(","):
        if not address.startswith(":") or address.startswith("::"):
            context.host(address.removesuffix(":"), route[1])


def at_file(context: CommandContext, text: str) -> None:
    """Note the file in `@file`."""
    if text.startswith("@"):
        context.read(text[1:])


def field_file(context: CommandContext, text: str) -> None:
    """Note the file in `name=@file`, `name=<file`, `name@file` or `@file`."""
    if field := re.match(r"[^=@]*(?:=[@<]|@)(.+)", text, re.DOTALL):
        for name in field[1].partition(";")[0].split(","):
            context.read(name.strip('"'))


def write_out(context: CommandContext, text: str) -> None:
    """Note the files that curl's `--write-out` format reads and writes."""
    at_file(context, text)
    for rest in text.split("%output{")[1:]:
        context.write(rest.partition("}")[0].removeprefix(">>"))


def _request(context: CommandContext, method: str | None, url: str, bodies: list[str]) -> None:
    """Note what a request does on a forge, and call one that deletes `http DELETE`."""
    forges.request(context, method, url, bodies)
    method = (method or "GET").upper()
    says_so = _DELETING_URL.search(url) or any(map(_DELETING_BODY.search, bodies))
    if method == "DELETE" or (says_so and method not in ("GET", "HEAD")):
        # A rule about curl's own option would make every unknown URL opaque.
        context.run(["http", "DELETE", url], on_behalf=True)


def curl(context: CommandContext) -> None:
    """Note curl's URLs, and the files that it saves and uploads."""
    parsed = context.parsed
    urls = parsed.arguments + parsed.values("--url")
    directory = parsed.value("--output-dir")
    names = [name for name in parsed.values("--output") if name != "-"]
    names = [re.sub(r"#[0-9]", UNKNOWN, name) for name in names]
    if parsed.has("--remote-name", "--remote-name-all"):
        names += [UNKNOWN] if parsed.has("--remote-header-name") else map(_file_name, urls)
    for name in names:
        roles.new_file(context, f"{directory}/{name}" if directory else name)
    method = parsed.value("-X") or implied_method(parsed)
    for text in urls:
        _request(context, method, text, parsed.values(*BODIES))
        local = local_path(text)
        if local is not None and parsed.has("--upload-file"):
            context.write(local)
        elif local is not None and re.search(r"[{\[]", local):
            context.read(UNKNOWN)
        else:
            roles.url(context, text)
    for name in parsed.values("--upload-file"):
        for path in trees.alternatives(name) if name != "." and UNKNOWN not in name else [name]:
            context.read(path)


def wget(context: CommandContext) -> None:
    """Note wget's URLs, and the files that it saves."""
    parsed = context.parsed
    urls = list(parsed.arguments)
    for name in parsed.values("--input-file"):
        urls += [name, UNKNOWN] if "://" in name else roles.listed(context, name)
    directory = parsed.value("--directory-prefix") or "."
    bodies = parsed.values("--post-data", "--body-data")
    bodies += [f"@{name}" for name in parsed.values("--post-file", "--body-file")]
    method = parsed.value("--method") or ("POST" if bodies else None)
    for text in urls:
        roles.url(context, text)
        _request(context, method, text, bodies)
        if parsed.has("--output-document") or parsed.surely("--spider"):
            continue
        if "recursive" in context.traits or parsed.has("--content-disposition"):
            trees.unpack(context, directory)
        else:
            roles.new_file(context, f"{directory}/{_file_name(text) or 'index.html'}")


def httpie(context: CommandContext) -> None:
    """Note the request in `http [METHOD] URL [ITEM…]`, where `:3000/a` is on this machine."""
    words, method = context.parsed.arguments, None
    if words[1:] and words[0].isalpha() and words[0] != "localhost":
        method, words = words[0].upper(), words[1:]
    if not words:
        return
    url, *items = words
    roles.url(context, _THIS_MACHINE.sub("localhost", url.removeprefix("://")))
    for item in items:
        field_file(context, item)
    bodies = [field[1] for field in map(_BODY_FIELD.fullmatch, items) if field]
    has_body = bool(bodies) or context.call.stdin is not None
    forges.request(context, method or ("POST" if has_body else None), url, bodies)


def _file_name(url: str) -> str:
    path = re.split("[?#]", url.rpartition("://")[2])[0]
    return posixpath.basename(unquote(path.partition("/")[2])) if UNKNOWN not in path else UNKNOWN


def remote_shell(context: CommandContext, text: str) -> None:
    """Note the command in `rsync -e`, unless it is plain `ssh`, which is part of the transfer."""
    if not re.fullmatch(r"ssh( +(-[46CTqx]|-[pl] *\w+))*", text.strip()):
        context.shell(text)


def lookup(context: CommandContext, text: str) -> None:
    """Note a name that is looked up, or `@server`, but no record type or `+setting`."""
    if ("." in text or UNKNOWN in text) and not text.startswith("+"):
        context.host(text.removeprefix("@"))


def connection(context: CommandContext, text: str) -> None:
    """Note the hosts in a database's URL, or in settings such as `host=db port=5432`."""
    roles.link(context, text)
    port = re.search(r"\bport\s*=\s*'?([^\s'&]+)", text)
    for names in re.findall(r"\bhost(?:addr)?\s*=\s*'?([^\s'&]+)", text):
        for name in names.split(","):
            host(context, name, port and port[1])


def daemon(context: CommandContext, text: str) -> None:
    """Note the host of a container engine, unless it is a local socket."""
    if not text.startswith(("unix:", "npipe:", "fd:")):
        roles.url(context, text)


def page(context: CommandContext, text: str) -> None:
    """Note a browser's operand, which is a file if one exists and otherwise a URL."""
    (roles.read if context.kind(text) else roles.url)(context, text)
