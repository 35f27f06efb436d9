"""What an operand or an option's value is to its program."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from handrail.effects.catalogue.agent_scripts import script_texts
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.variables import IDLE_HELPERS
from handrail.effects.files import Kind
from handrail.effects.secrets import ANY_VARIABLE
from handrail.effects.walk import EVERYTHING, WalkFilter
from handrail.model.effects import UNKNOWN
from handrail.model.roots import ROOT
from handrail.patterns.hosts import local_path
from handrail.patterns.paths import PathPattern
from handrail.patterns.wellknown import is_credential

STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
MAX_LIST_BYTES = 1 << 16

_URL = re.compile(r"[a-z][a-z0-9+.-]{0,30}+://\S*", re.IGNORECASE)
_SCP_STYLE = re.compile(r"(?:[^/:@]*+@)*+(\[[^\]/]+\]|[^/:]+):")
_ASSIGNMENT = re.compile(r"([^=]+)=(.*)", re.DOTALL)
_ENVIRONMENT = re.compile(
    r"""(?: \b(?:ENVIRON|environ|getenv|(?:process|Bun|Deno)\.env) | [%$]ENV | \bENV(?=[.\[]) ) \b
    (?: (?:\.(?:get|fetch|setdefault|pop))? \s*[(\[]\s* ["'](\w+)["'] \s*[,)\]]
      | \{["']?(\w+)["']?\} | \.([A-Z_0-9]+)\b )?""",
    re.VERBOSE,
)
_PRINTS_VARIABLES = re.compile(r"(?<![\w./-])(env|set|export|config)(?![\w./-])|printenv|/env\b|\$")
_DESCRIPTOR = re.compile(r"/(dev|proc/self)/fd/")


def _walk_filter(context: CommandContext) -> WalkFilter | None:
    return EVERYTHING if "recursive" in context.traits else None


def read(context: CommandContext, text: str) -> None:
    """Note a read, of the whole tree if the command is recursive."""
    context.read(text, _walk_filter(context))


def write(context: CommandContext, text: str) -> None:
    """Note a write, of the whole tree if the command is recursive."""
    context.write(text, _walk_filter(context))


def output(context: CommandContext, text: str) -> None:
    """Note a write, unless the word is `-`."""
    if text != "-":
        context.write(text)


def source(context: CommandContext, text: str) -> None:
    """Note a read, and a write too when the program works in place."""
    read(context, text)
    if "in-place" in context.traits and "dry-run" not in context.traits and text != "-":
        write(context, text)


def mention(context: CommandContext, text: str) -> None:
    """Note a read if the word names an existing file, as any program may read it."""
    parts = (text.removeprefix("@"), text.partition("=")[2], text.partition("#")[0])
    for name in dict.fromkeys((text, *parts)):
        if name and context.kind(name) is Kind.FILE:
            context.read(name)


def mention_all(context: CommandContext, words: Sequence[str]) -> None:
    """Note a read of each word that names an existing file."""
    for word in words:
        mention(context, word)


def credential(context: CommandContext, text: str) -> None:
    """Note a file that is used and not shown. Only a well-known credential file is not read."""
    segments = tuple((context.locate(text) or "").split("/")[1:])
    if ".ssh" in segments or (segments and is_credential(PathPattern(ROOT, segments))):
        context.found.classes.add("secret_access")
    else:
        context.read(text)


def env_file(context: CommandContext, text: str) -> None:
    """Note a file of variables, which is read if a word of the command may print them."""
    line = " ".join(context.parsed.words)
    is_shown = _PRINTS_VARIABLES.search(line) or _ENVIRONMENT.search(line)
    (read if is_shown else credential)(context, text)


def change_directory(context: CommandContext, text: str) -> None:
    """Move the command to another working directory."""
    context.cwd = context.locate(text)


def new_directory(context: CommandContext, text: str) -> None:
    """Note that a directory is made, unless it is there."""
    if context.kind(text) is not Kind.DIRECTORY:
        context.write(text)
        context.create(text, Kind.DIRECTORY)


def new_file(context: CommandContext, text: str) -> None:
    """Note a write, and let later commands see the file."""
    context.write(text)
    context.create(text, Kind.FILE)


def listed(context: CommandContext, name: str) -> list[str]:
    """Read a file that names other things, and return its lines."""
    context.read(name)
    text = context.text(name, MAX_LIST_BYTES)
    return [UNKNOWN] if text is None else [line for line in re.split("[\r\n\0]", text) if line]


def file_list(context: CommandContext, text: str) -> None:
    """Note a read of a file and of each file that it names."""
    for name in listed(context, text):
        read(context, name)


def url(context: CommandContext, text: str) -> None:
    """Note the host that a URL reaches, or the file that it reads."""
    if (path := local_path(text)) is not None:
        context.read(path)
    elif text:
        context.host(text, context.parsed.entry.port)


def link(context: CommandContext, text: str) -> None:
    """Note the URLs in a word, if it holds any, as a requirement or a list of proxies may."""
    found = _URL.findall(text.replace(",", " ").replace("|", " "))
    for address in found:
        url(context, address)
    if text[:1] == UNKNOWN and not found:
        context.host(UNKNOWN)
    elif not found and "@" in text and (scp := re.match(r"[\w.-]+@([\w-]+\.[\w.-]+):", text)):
        context.host(scp[1], 22)


def remote_host(text: str) -> str | None:
    """Return the host in a URL or in `[user@]host:path`."""
    if _URL.match(text):
        return text
    scp = _SCP_STYLE.match(text)
    return scp[1] if scp else None


def repository(context: CommandContext, text: str) -> None:
    """Note what a git remote reaches: it is a name, a path, a URL or `host:path`."""
    helper, colons, address = text.partition("::")
    if colons and helper == "ext":
        context.shell(address)
    elif colons and helper.isalnum():
        link(context, address)
    elif _URL.match(text):
        url(context, text)
    elif host := remote_host(text):
        context.host(host, 22)
    elif text[:1] == UNKNOWN:
        context.host(UNKNOWN)


def image(context: CommandContext, text: str) -> None:
    """Note a container image's registry: its first segment, if that looks like a host."""
    registry, slash, _ = text.removeprefix("docker://").removeprefix("oci://").partition("/")
    if text[:1] == UNKNOWN or (slash and re.search(r"\w[.:]\w|^localhost$", registry)):
        context.host(registry, 443)


def helper(context: CommandContext, text: str) -> None:
    """Judge shell text to which the program adds arguments, as it does for an editor."""
    if text not in IDLE_HELPERS:
        context.shell(text)


def split_words(text: str) -> list[str]:
    """Split text as a shell would. Text that cannot be split is one unknown word."""
    try:
        return shlex.split(text)
    except ValueError:
        return [UNKNOWN]


def script(context: CommandContext, text: str) -> None:
    """Note an interpreter's program file, which is opaque if it only arrives at run time."""
    if text in STANDARD_INPUT:
        code(context, UNKNOWN if context.call.stdin is None else context.call.stdin)
    elif _DESCRIPTOR.match(text):
        code(context, UNKNOWN)
    else:
        fetch(context, text)


def script_text(context: CommandContext, name: str) -> str:
    """Note a script file and return what it holds, for a language that is looked into."""
    script(context, name)
    return context.text(name) or ""


def fetch(context: CommandContext, text: str) -> None:
    """Note a URL, or else a file that is read."""
    (url if _URL.match(text) else read)(context, text)


def code(context: CommandContext, text: str) -> None:
    """Note an interpreter's in-line program, which is opaque if it is wholly unknown."""
    if UNKNOWN in text and not text.replace(UNKNOWN, "").strip():
        context.opaque("runs a program that is only known at run time")
    note_variables(context, text)


def note_variables(context: CommandContext, code: str) -> None:
    """Note the environment variables that code in awk, Perl, Ruby, Python or JavaScript takes."""
    context.found.revealed.update(
        "".join(names) or ANY_VARIABLE for names in _ENVIRONMENT.findall(code)
    )


def shell_script(context: CommandContext, text: str, arguments: Sequence[str] = ()) -> None:
    """Note a shell's script file, or judge the text on standard input."""
    given = context.call.stdin
    if text in STANDARD_INPUT and given is not None and given != UNKNOWN:
        replace(context, call=structs.replace(context.call, stdin=None)).shell(
            given, (text, *arguments)
        )
    elif text in STANDARD_INPUT or _DESCRIPTOR.match(text) or UNKNOWN in text.rpartition("/")[2]:
        context.opaque("runs shell text that is only known at run time")
    else:
        context.read(text)
        for content in script_texts(context, text):
            # The shell is not transparent here, so reading a script earns no pre-approval.
            replace(context, traits=set()).shell(content, (text, *arguments))


def command(context: CommandContext, words: Sequence[str], *, on_behalf: bool = False) -> None:
    """Judge a wrapped command, with the assignments before it if the wrapper takes them."""
    assignments = []
    for word in words if "assignments" in context.traits else ():
        if not (assignment := _ASSIGNMENT.fullmatch(word)):
            break
        assignments.append((assignment[1], assignment[2]))
    context.run(words[len(assignments) :], *assignments, on_behalf=on_behalf)


def launch(context: CommandContext, words: Sequence[str]) -> None:
    """Judge a command that a runner starts, so that a rule for the runner covers it."""
    if _URL.match(words[0]):  # `uv run` fetches a script
        url(context, words[0])
    elif words[0] == "-":  # `uv run -` takes Python on its input
        words = ("python", *words)
    elif words[0].endswith(".py") and "/" not in words[0]:  # a file here, not a program on PATH
        context.found.scripts.append(tuple(words))
    command(context, words, on_behalf=True)


def package_command(context: CommandContext, words: Sequence[str]) -> None:
    """Judge a package's program: `npx prettier@3` runs `prettier`."""
    link(context, words[0])
    program = words[0] if _URL.match(words[0]) else re.split(r"(?<=.)(@|==|\[)", words[0])[0]
    context.run((program, *words[1:]), on_behalf=True)


ROLES: dict[str, Callable[[CommandContext, str], None]] = {
    "text": lambda context, text: None,
    "read": read,
    "write": write,
    "delete": lambda context, text: context.delete(text, _walk_filter(context)),
    "output": output,
    "source": source,
    "file": mention,
    "credential": credential,
    "env-file": env_file,
    "file-list": file_list,
    "read-tree": lambda context, text: context.read(text, EVERYTHING),
    "write-tree": lambda context, text: context.write(text, EVERYTHING),
    "delete-tree": lambda context, text: context.delete(text, EVERYTHING),
    "directory": change_directory,
    "new-file": new_file,
    "new-directory": new_directory,
    "url": url,
    "link": link,
    "fetch": fetch,
    "repository": repository,
    "image": image,
    "shell": lambda context, text: context.shell(text),
    "helper": helper,
    "program": lambda context, text: context.run([text] if text else []),
    "interpreted": lambda context, text: None,  # a script that the entry's reader deals with
    "shell-script": shell_script,
}

REST: dict[str, Callable[[CommandContext, Sequence[str]], None]] = {
    "command": command,
    "launch": launch,
    "package-command": package_command,
    "line": lambda context, words: context.shell(" ".join(words)),
    "rest": mention_all,
    "words": lambda context, words: None,
}
