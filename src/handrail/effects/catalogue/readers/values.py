"""Values that pack a path or a host together with something else."""

import posixpath
import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.findings import Use
from handrail.effects.catalogue.readers import trees
from handrail.effects.files import Kind
from handrail.effects.walk import EVERYTHING, Reach
from handrail.model.effects import UNKNOWN


def dd_operand(use: Use, text: str) -> None:
    name, _, path = text.partition("=")
    if name == "if":
        use.read(path)
    elif name == "of" or UNKNOWN in name:
        roles.new_file(use, path or UNKNOWN)


def named_file(use: Use, text: str) -> None:
    """`[key=]path`."""
    use.read(text.rpartition("=")[2], EVERYTHING)


def reformatted(use: Use, text: str) -> None:
    """A formatter's operand. Which files it picks from a directory is its own affair."""
    if UNKNOWN in text or use.kind(text) is Kind.FILE:
        use.read(text)
    rewrites = "in-place" in use.traits and "dry-run" not in use.traits
    if rewrites and (UNKNOWN in text or (use.kind(text) and use.locate(text) != use.locate("."))):
        use.write(text)


def removed_package(use: Use, text: str) -> None:
    use.found.protected |= text.lower() == "handrail"


def mount(use: Use, text: str) -> None:
    """A container's `-v source:target[:ro]`, or `--mount source=…`."""
    fields = dict(field.partition("=")[::2] for field in text.split(","))
    source = fields.get("source") or fields.get("src") or text.partition(":")[0]
    if source.startswith(("/", ".", UNKNOWN)) and source != text:
        use.read(source)
        if not re.search(r"[:,](ro|readonly)(=true|=1)?(,|$)", text):
            use.write(source)


def remote_ends(use: Use) -> None:
    """`docker cp`, `kubectl cp` and `aws s3 cp`: an end with a colon in it is not a local path."""
    if len(use.parsed.arguments) < 2 or "dry-run" in use.traits:
        return
    *sources, target = use.parsed.arguments
    excludes = [] if use.parsed.has("--include") else use.parsed.values("--exclude")
    reach = Reach(touches=trees.excluding(excludes, "", by_name=False).touches)
    for source in sources:
        if not _is_remote(source):
            use.read(source, reach)
            if use.parsed.entry.names[0] in ("mv", "move"):
                use.delete(source, reach)
        if _is_remote(target) or target == "-":
            continue
        if use.parsed.has("--delete"):
            use.delete(target, reach)
        whole = "recursive" in use.traits or source.endswith("/.")
        name = posixpath.basename(source.rpartition(":")[2].rstrip("/"))
        inside = not whole and (use.kind(target) is Kind.DIRECTORY or target.endswith("/"))
        trees.unpack(use, posixpath.join(target, name) if inside else target)


def _is_remote(text: str) -> bool:
    return ":" in text.partition("/")[0]


def package_runner(use: Use) -> None:
    """`npx` installs a program that the project does not have."""
    parsed = use.parsed
    local = parsed.arguments and use.kind(f"node_modules/.bin/{parsed.arguments[0]}")
    wanted = parsed.has("--package") or (parsed.arguments and not local)
    if wanted and not parsed.surely("--no-install", "--offline"):
        use.found.classes |= {"package_install", "network_egress"}


def temporary(use: Use) -> None:
    parsed = use.parsed
    template = "".join(parsed.arguments[:1])
    if "dry-run" in use.traits:
        return
    if not template or parsed.has("-p", "--tmpdir", "-t"):
        directory = parsed.value("-p", "--tmpdir") or use.variables.get("TMPDIR") or "/tmp"
        template = f"{directory}/{template or 'tmp.XXXXXXXXXX'}"
    use.write(template)


def sqlite(use: Use) -> None:
    """Its dot-commands can run programs and write files; plain queries only read."""
    parsed = use.parsed
    database, *statements = parsed.arguments or [""]
    text = "\n".join([*parsed.values("-cmd"), *(statements or [use.call.stdin or UNKNOWN])])
    if re.search(
        r"(?im)^[ \t]*+\.(sh|sy|o|re|lo|im|ex|sa|ba|cl|ar)|\b(writefile|readfile|edit)\s*\(", text
    ):
        use.opaque("has a statement that may run a command or touch another file")
    if database not in ("", ":memory:"):
        use.read(database)
        changes = re.search(
            rf"(?i){UNKNOWN}|\b(insert|update|delete|drop|create|alter|replace|vacuum)\b", text
        )
        if changes and not parsed.surely("-readonly"):
            use.write(database)


def prefix(use: Use, text: str) -> None:
    """`split` names its pieces by adding to a prefix."""
    use.write(text + "aa")


def paged(use: Use, text: str) -> None:
    """A pager's or an editor's operand: a file, or `+COMMAND`."""
    if not text.startswith("+"):
        use.read(text)
    elif not re.fullmatch(r"\+([0-9]*[GF]?|/[^|\n\r]*)", text):
        use.opaque("is given a command of its own to run")


def crontab(use: Use, text: str) -> None:
    use.read(text)
    use.write("/var/spool/cron/crontabs")


def build_secret(use: Use, text: str) -> None:
    for path in re.findall(r"\b(?:src|source)=([^,]+)", text):
        use.read(path)


def build_output(use: Use, text: str) -> None:
    for path in re.findall(r"\bdest=([^,]+)", text) if "=" in text else [text]:
        roles.output(use, path)


def build_tag(use: Use, text: str) -> None:
    if use.parsed.has("--push"):
        roles.image(use, text)


def emptied(use: Use, text: str) -> None:
    """As `delete-tree`, for an option so rare that an unknown word is not suspected of being it."""
    use.delete(text, EVERYTHING)


def report(use: Use, text: str) -> None:
    """`xml:coverage.xml` is written; `term:skip-covered` is printed."""
    kind, _, path = text.partition(":")
    if not kind.startswith("term"):
        use.write(path)


def aws_value(use: Use, text: str) -> None:
    """Any value may come from `file://` or `fileb://`, which may be relative."""
    local = re.search(r"\bfileb?://([^,]+)", text)
    (roles.read if local else roles.mention)(use, local[1] if local else text)


def go_package(use: Use, text: str) -> None:
    """`go run module@version` fetches it first."""
    roles.mention(use, text)
    if "@" in text:
        use.found.classes |= {"package_install", "network_egress"}


def kubectl_secrets(use: Use) -> None:
    kinds = {kind for word in use.parsed.arguments for kind in word.partition("/")[0].split(",")}
    if kinds & {"secret", "secrets"} and use.parsed.value("--output") not in (None, "name", "wide"):
        use.found.classes.add("secret_access")


def ssh_keygen(use: Use) -> None:
    parsed = use.parsed
    if name := parsed.value("-f"):
        (use.read if "dry-run" in use.traits or parsed.has("-F") else use.write)(name)
    elif not ("dry-run" in use.traits or parsed.has("-F", "-R")):
        use.write(f"{use.ledger.world.home}/.ssh/id_{parsed.value('-t') or 'ed25519'}")


def download(use: Use) -> None:
    if not use.parsed.has("--output"):
        trees.unpack(use, use.parsed.value("--dir") or ".")
