"""SQLite's shell, whose dot-commands and statements can touch files and run programs."""

import re
from collections.abc import Iterator

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import sql
from handrail.effects.catalogue.readers.scripts import ClientScripts
from handrail.model.effects import UNKNOWN
from handrail.patterns.hosts import local_path

_TOO_FREE = "has a statement that may run a command or touch another file"

_DOT_COMMAND = re.compile(r"^[ \t]*+\.(\w+)(.*)", re.MULTILINE)
_OWN_LINE = re.compile(
    r"^(?:\.(?P<name>\w+)(?P<rest>.*)|#.*|[ \t]*+(?:go|/)[ \t\r]*+$)", re.MULTILINE | re.IGNORECASE
)
_MAX_OWN_LINES = 256
_SENDS = {"import": "insert;", "restore": "restore;"}
_READS = frozenset({"read", "import", "restore"})
_WRITES = frozenset({"output", "once", "backup", "save", "clone", "log", "trace"})
_RUNS = frozenset({"shell", "system"})
_UNSEEN = frozenset({"open", "load", "excel", "www", "archive", "cd"})

_STRING = re.compile("'[^']*+'")
_HIDES_QUOTES = re.compile(rf'--|/\*|["`\[{UNKNOWN}]')
"""In a comment or a quoted name, a quote starts no string."""
_FILE_FUNCTION = re.compile(r"\b(writefile|readfile|edit|load_extension)\s*\(", re.IGNORECASE)
_OTHER_FILE = re.compile(r"\b(?:attach(?:\s+database)?|into|to)\s*'([^']+)'", re.IGNORECASE)
_CHANGE = re.compile(
    rf"{UNKNOWN}|\b(insert|update|delete|drop|create|alter|vacuum|reindex|analyze)\b"
    r"|\breplace\b(?!\s*\()|\bpragma\s+[\w.]+\s*=",
    re.IGNORECASE,
)


def sqlite(context: CommandContext) -> None:
    """Note the database, and the files and programs that the statements use."""
    parsed = context.parsed
    database, *statements = parsed.arguments or [""]
    statements += parsed.values("-c", "-s")
    if sql.is_asked(context) and not parsed.has("-version"):
        _send_all(context, statements)
    given = [*parsed.values("-cmd"), *(statements or [context.call.stdin or UNKNOWN])]
    text = "\n".join(given)
    if _FILE_FUNCTION.search(text):
        context.opaque(_TOO_FREE)
    for path in _OTHER_FILE.findall(text):
        use_database(context, path, changes=True)
    if parsed.entry.names[0] == "duckdb":  # any string may name a file to query
        roles.mention_all(context, [string.strip("'") for string in _STRING.findall(text)])
    loads = [_dot_command(context, name, rest) for name, rest in _DOT_COMMAND.findall(text)]
    changes = any(loads) or any(map(may_change, given))
    use_database(context, database, changes=changes and not parsed.surely("-readonly"))


def _send_all(context: CommandContext, statements: list[str]) -> None:
    """Note the statements in the arguments, and in the scripts that the shell runs."""
    parsed, scripts = context.parsed, ClientScripts(context, _send)
    for name in parsed.values("-init", "-f"):
        scripts.include(name)
    for text in (*parsed.values("-cmd"), *statements):
        _send(scripts, text)
    if not statements and not parsed.has("-f"):
        scripts.include("-")


def _send(scripts: ClientScripts, text: str) -> None:
    sql.send(scripts.context, "".join(_for_database(scripts, text)))


def _for_database(scripts: ClientScripts, text: str) -> Iterator[str]:
    """Yield a script's SQL, and include what it reads. A shell's own line ends no string."""
    from sqlite3 import complete_statement

    start, pending = 0, ""
    for count, line in enumerate(_OWN_LINE.finditer(text)):
        pending += text[start : line.start()]
        start = line.start()
        ending = "" if line["name"] or line[0].startswith("#") else ";"
        probe = f";{pending}{ending}".encode(errors="replace").replace(b"\0", b" ").decode()
        if count < _MAX_OWN_LINES and complete_statement(probe):
            yield f"{pending};"
            start, pending, name = line.end(), "", line["name"] or ""
            if len(name) > len("re") and "read".startswith(name):
                scripts.include("".join(roles.split_words(line["rest"])[:1]))
            elif name:
                yield "".join(sent for known, sent in _SENDS.items() if known.startswith(name))
    yield pending + text[start:]


def may_change(text: str) -> bool:
    """Tell whether some statements could write the database's file."""
    return bool(_CHANGE.search(text if _HIDES_QUOTES.search(text) else _STRING.sub("", text)))


def use_database(context: CommandContext, database: str, *, changes: bool) -> None:
    """Note a read of a database's file, and a write if it changes."""
    database = local_path(database) or database
    if database not in ("", ":memory:"):
        context.read(database)
        context.write(database if changes else "")


def _dot_command(context: CommandContext, name: str, rest: str) -> bool:
    """Note what a dot-command does, and tell whether it loads a file into the database."""
    words = [word for word in roles.split_words(rest) if word != "--csv"]
    if len(name) > 1 and any(known.startswith(name) for known in _RUNS):
        context.shell(_shell_text(words))
    elif words and words[0].startswith("|"):
        context.shell(" ".join(words).removeprefix("|"))
    plain = len(words) == 1 + (name == "import") and not words[0].startswith(("|", "-"))
    if plain and name in _READS:
        context.read(words[0])
    elif plain and name in _WRITES:
        context.write("" if words[0] in ("stdout", "stderr", "off") else words[0])
    elif any(known.startswith(name) for known in _READS | _WRITES | _RUNS | _UNSEEN):
        context.opaque(_TOO_FREE)
    return name in _READS


def _shell_text(words: list[str]) -> str:
    """Join the words of `.shell` as SQLite does: one with a space gets double quotes."""
    return " ".join(f'"{word}"' if " " in word else word for word in words)
