"""The Python and JavaScript that a command runs, and the scripts that run by their `#!`."""

import fnmatch
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.agent_scripts import script_texts
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import copies, sql, sqlite, trees
from handrail.effects.catalogue.readers.unread_code import note_unread_code
from handrail.effects.code.table import CodeLanguage
from handrail.effects.files import Kind
from handrail.effects.walk import EVERYTHING, EntryBudgetExceeded, WalkFilter, entries_under
from handrail.effects.written import SCRIPT_SUFFIXES
from handrail.model.effects import UNKNOWN

if TYPE_CHECKING:
    from handrail.effects.code.library import Operation

_INTERPRETERS = {
    CodeLanguage.PYTHON: re.compile(r"(python|pypy)[\d.]*|uv|coverage|cProfile|profile|pdb"),
    CodeLanguage.JAVASCRIPT: re.compile("node|nodejs|tsx|ts-node|bun|deno"),
}
_SHELL = re.compile("(ba|da|a|k|mk|z)?sh")
_KEEPS_EVERY_FILE = r"(is_?file|is_?dir\w*)\([^()]*\)|__main__."
_CHOICE = rf"(?i)\bif\b(?!.{{0,40}}({_KEEPS_EVERY_FILE})\s*[:)\]])|filter|match|&&|\|\||\?\s"
"""A sign that code may pass over some of the files that it lists."""


def code(context: CommandContext, text: str) -> None:
    """Note what an interpreter's in-line program does."""
    arguments = context.parsed.arguments
    if text in ("-e", "--eval") and arguments:  # `node -p -e CODE`
        text = arguments[0]
    language = _language(context.parsed.entry.program.names[0])
    if language and text.replace(UNKNOWN, "").strip():
        _follow(context, language, text, None, arguments[arguments[:1] == [text] :])
    else:
        roles.code(context, text)
        note_unread_code(context, text)


def script(context: CommandContext, name: str) -> None:
    """Note an interpreter's program file, and what it does if the agent supplies its text."""
    language = _language(context.parsed.entry.program.names[0])
    given, arguments = context.call.stdin or "", context.parsed.arguments[1:]
    if language and name in roles.STANDARD_INPUT and given.replace(UNKNOWN, "").strip():
        drained = replace(context, call=structs.replace(context.call, stdin=None))
        _follow(drained, language, given, name, arguments)
        return
    if name in roles.STANDARD_INPUT:
        note_unread_code(context, given)
    elif "://" in name:
        context.opaque("runs a program that it downloads")
    roles.script(context, name)
    for text in script_texts(context, name):
        if language:
            _follow(context, language, text, name, arguments)


def module(context: CommandContext, name: str) -> None:
    """Note what `python -m NAME` does, if the module is the agent's."""
    stem = name.replace(".", "/")
    for path in (f"{stem}.py", f"{stem}/__main__.py"):
        for text in script_texts(context, path):
            _follow(context, CodeLanguage.PYTHON, text, path, context.parsed.arguments)


def run_by_first_line(context: CommandContext) -> None:
    """Note what a script of the agent's does when it is run as a program."""
    name, *arguments = context.call.words
    suffix = posixpath.splitext(name)[1]
    if "/" not in name and not (suffix and context.runner is not None):  # as in `uv run a.py`
        return
    for text in script_texts(context, name):
        named = re.split(r"[\s/]+", text.partition("\n")[0]) if text.startswith("#!") else []
        usual = [program for program, ends in SCRIPT_SUFFIXES.items() if suffix in ends]
        candidates = [*named, *usual] if context.runner is not None else named or [*usual, "sh"]
        program = next(
            (word for word in candidates if _language(word) or _SHELL.fullmatch(word)), ""
        )
        if language := _language(program):
            _follow(context, language, text, name, arguments)
        elif program:
            call = structs.replace(context.call, words=(program, name, *arguments))
            replace(context, call=call, traits=set()).shell(text, (name, *arguments))


def _language(program: str) -> CodeLanguage | None:
    return next((known for known, names in _INTERPRETERS.items() if names.fullmatch(program)), None)


def _follow(
    context: CommandContext,
    language: CodeLanguage,
    text: str,
    file: str | None,
    arguments: Sequence[str],
) -> None:
    # Most commands hold no code, and need not wait for these.
    from handrail.effects.code.reading import operations_of
    from handrail.effects.code.runtime import CodeRun

    home = context.collector.environment.home
    run = CodeRun(
        language,
        file,
        arguments,
        cwd=context.cwd or UNKNOWN,
        home=home,
        variables={"HOME": home, "PWD": context.cwd or UNKNOWN, **context.variables},
        glob=partial(_matching, context, chooses=bool(re.search(_CHOICE, text))),
        budget=context.collector.code_steps,
        prints_result=context.parsed.has("--print"),
    )
    operations = list(operations_of(text, run))
    for operation in operations:
        call = structs.replace(context.call, stdin=operation.stdin, stdin_file=None)
        inner = replace(context, call=call, traits=set()).within(operation.cwd)
        if operation.role == "database":
            _open_database(inner, operation.words[0], operations)
        else:
            _note(inner, operation)


def _open_database(context: CommandContext, name: str, operations: Sequence["Operation"]) -> None:
    """Note an SQLite file, which is written if any statement of the code changes data."""
    statements = (operation.words[0] for operation in operations if operation.role == "statement")
    if context.locate(name):
        sqlite.use_database(context, name, changes=any(map(sqlite.may_change, statements)))


def _note(context: CommandContext, operation: "Operation") -> None:
    role, words = operation.role, operation.words
    match role:
        case "opaque":
            context.opaque(words[0])
        case "variable":
            context.found.revealed.add(words[0])
        case "presumed":
            context.presume(words[0], folder=context.cwd or "/")
        case "statement" if words[0] != UNKNOWN:
            sql.send_if_readable(context, words[0])
        case "code":  # `eval` as a callback
            context.opaque("runs code that is only known at run time")
        case "run":
            context.run(words)
        case "copy" | "copy-tree" | "move" | "symbolic-link" | "hard-link":
            _transfer(context, role, *words)
        case "unpack":
            trees.unpack(context, words[0])
        case "read" | "fetch" if not context.locate(words[0]) and "://" not in words[0]:
            pass  # most code reads a file that its input names, which is no reason to stop it
        case "write" if (path := context.locate(words[0])) and not context.kind(path):
            roles.new_file(context, words[0])
            context.later(lambda _: context.collector.written.write(path, UNKNOWN))
        case _ if role in roles.ROLES:
            roles.ROLES[role](context, words[0])


def _transfer(context: CommandContext, role: str, source: str, target: str) -> None:
    if role.endswith("-link"):
        copies.make_link(context, source, target, symbolic=role == "symbolic-link")
        return
    if role != "copy-tree" and context.kind(target) is Kind.DIRECTORY:
        target = posixpath.join(target, posixpath.basename(source.rstrip("/")))
    walk_filter = None if role == "copy" else EVERYTHING
    copies.transfer(context, source, target, walk_filter, move=role == "move")


def _matching(context: CommandContext, pattern: str, *, chooses: bool) -> list[str]:
    """List the paths that a glob finds. Which of all files code `chooses` is not worked out."""
    is_whole = re.search(r"/\**$", pattern)
    segments = pattern.split("/")
    fixed = next((at for at, part in enumerate(segments) if trees.has_wildcard(part)), None)
    top = context.locate("/".join(segments[:fixed]) or "/")
    if fixed is None or not top or re.search(rf"[{UNKNOWN}{{(]", pattern) or (is_whole and chooses):
        return [UNKNOWN]
    wild = segments[fixed:]
    depth = wild.index("**") if "**" in wild else len(wild) - 1

    def fits(relative: str, patterns: Sequence[str]) -> bool:
        return all(map(fnmatch.fnmatchcase, relative.split("/"), patterns))

    walk_filter = WalkFilter(
        lambda entry: (
            fits(entry.relative, wild[:depth])
            and ("**" in wild or entry.relative.count("/") < depth)
        ),
        lambda entry: entry.relative.count("/") >= depth and fits(entry.name, wild[-1:]),
    )
    try:
        found = entries_under(context.collector.files, top, walk_filter, context.collector.found)
        paths = ["/".join([*segments[:fixed], entry.relative]) for entry in found]
    except EntryBudgetExceeded:
        return [UNKNOWN]
    return [UNKNOWN, *paths] if is_whole else paths
