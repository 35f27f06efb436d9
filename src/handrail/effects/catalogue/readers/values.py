"""Small programs whose words pack a path together with something else, or only imply one."""

import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import trees
from handrail.effects.secrets import ANY_VARIABLE
from handrail.effects.walk import EVERYTHING
from handrail.model.effects import UNKNOWN
from handrail.patterns.hosts import local_path


def dd_operand(context: CommandContext, text: str) -> None:
    """Note the file of `if=` or `of=`."""
    name, _, path = text.partition("=")
    if name == "if":
        context.read(path)
    elif name == "of" or UNKNOWN in name:
        roles.new_file(context, path or UNKNOWN)


def named_file(context: CommandContext, text: str) -> None:
    """Note a read of the tree in `[key=]path`."""
    context.read(text.rpartition("=")[2], EVERYTHING)


def sink(context: CommandContext, text: str) -> None:
    """Note an output that may be a URL, or follow a format or settings: `png:a`, `paths=x:gen`."""
    if "://" in text and local_path(text) is None:
        roles.url(context, text)
    elif not text.startswith(("pipe:", "fd:")):
        roles.output(context, text.rpartition(":")[2])


def temporary(context: CommandContext) -> None:
    """Note the file or directory that `mktemp` makes."""
    parsed = context.parsed
    template = "".join(parsed.arguments[:1])
    if "dry-run" in context.traits:
        return
    if not template or parsed.has("-p", "--tmpdir", "-t"):
        directory = parsed.value("-p", "--tmpdir") or context.variables.get("TMPDIR") or "/tmp"
        template = f"{directory}/{template or 'tmp.XXXXXXXXXX'}"
    context.write(template)


def prefix(context: CommandContext, text: str) -> None:
    """Note the first piece that `split` writes, whose name adds to a prefix."""
    parsed = context.parsed
    width = parsed.number("--suffix-length", default=2, digits=2)
    first = parsed.value("--numeric-suffixes", "--hex-suffixes") or ""
    is_numbered = parsed.has("-d", "-x", "--numeric-suffixes", "--hex-suffixes")
    counter = first.zfill(width) if is_numbered else "a" * width
    context.write(text + counter + (parsed.value("--additional-suffix") or ""))


def paged(context: CommandContext, text: str) -> None:
    """Note a pager's or an editor's operand, which is a file or `+COMMAND`."""
    if not text.startswith("+"):
        context.read(text)
    elif not re.fullmatch(r"\+([0-9]*[GF]?|/[^|\n\r]*)", text):
        context.opaque("is given a command of its own to run")


def process_style(context: CommandContext, text: str) -> None:
    """Note that `ps e`, with or without other letters, prints each process's environment."""
    if re.fullmatch("[A-Za-z]*e[A-Za-z]*", text):
        context.found.revealed.add(ANY_VARIABLE)


def crontab(context: CommandContext, text: str) -> None:
    """Note that a file is read and becomes the user's table of jobs."""
    context.read(text)
    context.write("/var/spool/cron/crontabs")


def emptied(context: CommandContext, text: str) -> None:
    """Note a deleted tree, for an option too rare to suspect an unknown word of being it."""
    context.delete(text, EVERYTHING)


def ssh_keygen(context: CommandContext) -> None:
    """Note the key file that is read or written."""
    parsed = context.parsed
    if name := parsed.value("-f"):
        (context.read if "dry-run" in context.traits or parsed.has("-F") else context.write)(name)
    elif not ("dry-run" in context.traits or parsed.has("-F", "-R")):
        context.write(
            f"{context.collector.environment.home}/.ssh/id_{parsed.value('-t') or 'ed25519'}"
        )


def unpack_here(context: CommandContext) -> None:
    """Note that files arrive in the working directory, unless an option says where."""
    if not context.traits & {"unpack", "output", "dry-run"}:
        trees.unpack(context, ".")
