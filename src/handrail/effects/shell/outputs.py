"""What a few programs print, so that a substitution or a pipe can be followed."""

import posixpath
import re
from collections.abc import Callable, Sequence

from handrail.effects.catalogue.variables import loads_code
from handrail.effects.files import Kind, normalise, resolve
from handrail.effects.git.worktrees import find_worktree
from handrail.effects.shell import values
from handrail.effects.shell.context import Walk
from handrail.effects.shell.counts import counted
from handrail.effects.shell.escapes import unescape
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.limits import MAX_BYTES, MAX_WORDS
from handrail.effects.shell.listings import listing
from handrail.effects.shell.state import MAY_BE_DASH, State
from handrail.effects.shell.values import MANY, NUMBER, RANDOM_NAME, is_known, render
from handrail.effects.shell.variables import exported_variables
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import Subject

_DATE_FIELDS = {
    **dict.fromkeys("dmyHMS", values.TWO_DIGITS),
    **dict.fromkeys("sN", values.EPOCH),
    "Y": values.YEAR,
    "F": f"{values.YEAR}-{values.TWO_DIGITS}-{values.TWO_DIGITS}",
    "T": ":".join(values.TWO_DIGITS * 3),
}
_TEMPLATE = re.compile(r"(.*/)?([\w.-]{0,80}?)X{3,32}(\.[a-z]{1,9}|)", re.ASCII)
_MKTEMP_OPTIONS = {"--directory": "-d", "--quiet": "-q", "--tmpdir": "-t"}
_DIRECTIVE = re.compile(r"(%[^A-Za-z%]*+.?)", re.DOTALL)
_SETS_UP_SHELL = re.compile(
    r"""( (pyenv|rbenv|nodenv|goenv|jenv)\ (virtualenv-)?init | mise\ (activate|env) | fnm\ env
    | direnv\ (hook|export) | (/opt/homebrew/bin/|/usr/local/bin/)?brew\ shellenv | opam\ env
    | conda\ shell\.\w+\ hook | (micro)?mamba\ shell\ hook
    )(\ (-s?|--(shell|path|shims|use-on-cd|no-rehash)|bash|zsh))* | ssh-agent(\ -s)?""",
    re.VERBOSE,
)
"""The commands whose output is for `eval`, and only sets up a tool's variables and functions."""


def output(command: Invocation) -> str:
    """Return what a command prints, which is unknown unless it follows from the words."""
    name = re.sub("^(/usr)?/bin/", "", command.words[0])
    replaced = loads_code(exported_variables(command.state))
    if replaced and command.words[0] not in ("echo", "printf", "pwd"):
        return UNKNOWN
    if count := counted([name, *command.words[1:]], command.state.stdin):
        return count
    if names := listing(name, command):
        return command.walk.labels.hole_for(names) + (names.separator or "\n")
    if _SETS_UP_SHELL.fullmatch(" ".join([name, *command.words[1:]])):
        return f"{UNKNOWN}{values.SET_UP}\n"
    printer = _PRINTERS.get(name)
    text = printer(command) if printer else None
    return UNKNOWN if text is None else text.replace(MANY, UNKNOWN)


def content(walk: Walk, state: State, name: str) -> str | None:
    """Return unknown text, labelled with the file that it comes from."""
    path = walk.collector.absolute(name, state.cwd) if is_known(name) and name[:1] != "-" else None
    is_file = path and not (resolve(walk.collector.files, path) or "/dev/").startswith("/dev/")
    return walk.labels.content_of(path) if path and is_file else None


def formatted(words: Sequence[str]) -> str | None:
    """Return what `printf` makes of a format and its arguments."""
    if not words or not is_known(words[0]) or MANY in words:
        return None
    runs, arguments = _DIRECTIVE.split(words[0]), list(words[:0:-1])
    if len(words[0]) * len(words) > MAX_BYTES or any(run.endswith("\\") for run in runs[:-1:2]):
        return None
    parts = []
    while True:
        before = len(arguments)
        for position, run in enumerate(runs):
            if position % 2 == 0 or run == "%%":
                parts.append("%" if position % 2 else unescape(run))
            else:
                parts.append(_converted(run, arguments.pop() if arguments else ""))
        if len(arguments) in (0, before):
            return "".join(parts)


def _converted(directive: str, argument: str) -> str:
    if directive == "%s":
        return argument
    if directive == "%b" and is_known(argument):
        return unescape(argument, echo=True)
    if not re.fullmatch("%(0[1-9])?d", directive):
        return UNKNOWN
    return directive % int(argument) if re.fullmatch("0|[1-9][0-9]{0,8}", argument) else NUMBER


def _echo(command: Invocation) -> str:
    words, flags = command.words[1:], ""
    for word in words:
        if not re.fullmatch("-[neE]+", word):
            break
        flags += word
    dialect, operands = command.walk.dialect, words[flags.count("-") :]
    if operands and operands[0] == "-" and dialect.is_zsh():
        operands = operands[1:]
    text = " ".join(operands)
    if "\\" in text:
        if flags.rfind("e") > flags.rfind("E") or ("E" not in flags and dialect.is_zsh()):
            text = unescape(text, echo=True)
        elif MAY_BE_DASH in command.state.options:  # dash reads escapes here, and bash does not
            text = text.partition("\\")[0] + UNKNOWN
    return text if "n" in flags else text + "\n"


def _cat(command: Invocation) -> str | None:
    match command.words[1:]:
        case [] | ["-"]:
            return command.state.stdin
        case [name]:
            return content(command.walk, command.state, name)
    return None


def _pwd(command: Invocation) -> str | None:
    state = command.state
    cwd = state.cwd
    if cwd and ("-P" in command.words or command.words[0] != "pwd" or "physical" in state.options):
        cwd = resolve(command.walk.collector.files, cwd)
    return cwd + "\n" if cwd and set(command.words[1:]) <= {"-L", "-P"} else None


def _path_part(command: Invocation) -> str | None:
    options, operands = command.options()
    if options or not is_known("".join(operands)) or not all(operands):
        return None
    match posixpath.basename(command.words[0]), [operand.rstrip("/") for operand in operands[:1]]:
        case "dirname", [path] if path and len(operands) == 1:
            parent = posixpath.dirname(path)
            return (parent or ".") + "\n"
        case "basename", [path] if path and len(operands) <= 2:
            name = posixpath.basename(path)
            return (name.removesuffix("".join(operands[1:])) or name) + "\n"
    return None


def _realpath(command: Invocation) -> str | None:
    collector = command.walk.collector
    options, operands = command.options()
    wanted = {"f"} if command.words[0].endswith("readlink") else set()
    if set(options) != wanted or len(operands) != 1 or not is_known(operands[0]):
        return None
    path = collector.absolute(operands[0], command.state.cwd)
    if not path or path.startswith(("/proc/", "/dev/")) or not collector.kind(path, None):
        return None
    return f"{resolve(collector.files, path)}\n"


def _seq(command: Invocation) -> str | None:
    bounds = command.words[1:]
    if not 0 < len(bounds) < 4 or not all(
        re.fullmatch("0|[1-9][0-9]{0,8}", bound) for bound in bounds
    ):
        return None
    *start, last = map(int, bounds)
    first, step = [*start, 1, 1][:2]
    numbers = range(first, last + 1, step or 1)
    return (
        "".join(f"{number}\n" for number in numbers)
        if step and 0 < len(numbers) <= MAX_WORDS
        else None
    )


def _date(command: Invocation) -> str | None:
    match [word for word in command.words[1:] if word != "-u"]:
        case [form] if re.fullmatch(rf"\+(%[{''.join(_DATE_FIELDS)}]|[A-Za-z0-9_.:-])+", form):
            return re.sub("%(.)", lambda field: _DATE_FIELDS[field[1]], form[1:]) + "\n"
    return None


def _mktemp(command: Invocation) -> str | None:
    """Return a stand-in name where `mktemp` is sure to succeed. A failure prints nothing."""
    state, collector, made = command.state, command.walk.collector, command.walk.temporaries
    words = [_MKTEMP_OPTIONS.get(word, word) for word in command.words]
    suffix = words.pop()[len("--suffix=") :] if words[-1].startswith("--suffix=") else ""
    options, operands = command._replace(words=words).options("p")
    named = _TEMPLATE.fullmatch((operands[0] if operands else "tmp.XXX") + suffix)
    if suffix and not "".join(operands or "X").endswith("X"):
        return None
    if not named or operands[1:] or not set(options) <= set("dqtp") or {"t", "p"} <= set(options):
        return None
    directory = named[1] or ""
    if options.keys() & set("tp") or not operands:
        if directory:
            return None
        usual = state.value("TMPDIR") if state.changed("TMPDIR") else ""
        directory = f"{options.get('p') or usual or '/tmp'}/"
    place = collector.absolute(render(directory), state.cwd)
    if not place or collector.changed(place):
        return None
    inside = f"{normalise(place)}/".startswith(f"{collector.environment.workspace}/")
    exists = collector.environment.files.kind(place + ".") is Kind.DIRECTORY
    if not (place == "/tmp/" or made.get(place[:-1]) or (inside and exists)):
        return None
    name = f"{named[2]}{RANDOM_NAME}{len(made):02}{named[3]}"
    made[place + render(name)] = "d" in options and not command.walk.masked
    if collector.facts and (path := resolve(collector.files, place + render(name))):
        collector.facts.note_access(Subject.WRITE, path)
    return f"{directory}{name}\n"


def _git(command: Invocation) -> str | None:
    files, state = command.walk.collector.files, command.state
    if list(command.words[1:]) != ["rev-parse", "--show-toplevel"] or not state.cwd:
        return None
    directory = resolve(files, state.cwd)
    if any(name.startswith("GIT_") for name in state.variables):
        return None
    worktree = find_worktree(files, directory) if directory else None
    if worktree is None or command.walk.collector.changed(f"{worktree.top}/.git"):
        return None
    return worktree.top + "\n"


_PRINTERS: dict[str, Callable[[Invocation], str | None]] = {
    "basename": _path_part,
    "cat": _cat,
    "date": _date,
    "dirname": _path_part,
    "echo": _echo,
    "git": _git,
    "mktemp": _mktemp,
    "printf": lambda command: formatted(command.options()[1]),
    "pwd": _pwd,
    "readlink": _realpath,
    "realpath": _realpath,
    "seq": _seq,
}
