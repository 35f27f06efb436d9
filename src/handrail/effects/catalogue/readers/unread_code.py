"""In-line programs in languages that are not read, and the calls that make one opaque."""

import re

from handrail.effects.catalogue.context import CommandContext

_LUA = r"os\.(execute|remove|rename)|io\.(popen|output)|io\.open\s*\([^()]*,\s*.[wa]"
_CALLS = {
    "ruby": r"`|%x\W|\b(system|exec|spawn|popen\w*|Open3|FileUtils|rmtree|rmdir|unlink|truncate)\b"
    r"|\b(File|IO|Dir)\.(delete|rename|(bin)?write)\b|\bopen\b[^\n]*,\s*.[wa][b+]*[\"']",
    "php": r"`|(?<![>:$])\b(system|exec|shell_exec|passthru|popen|proc_open|unlink|rmdir|rename"
    r"|file_put_contents|ftruncate)\b|\bfopen\s*\([^()]*,\s*.[wa]",
    "lua": _LUA,
    "luajit": _LUA,
    "Rscript": r"\b(system2?|shell|unlink|file\.(remove|rename|copy)|(dir|file)_delete)\s*\(",
    "julia": r"`|\b(rm|mv|run)\s*\(",
    "osascript": r"(?i)\b(do\s*(shell\s*)?script|delete|erase|empty|shut down|restart|log out)\b",
}


def note_unread_code(context: CommandContext, code: str) -> None:
    """Call a program opaque if it names a way to run a command or to change a file."""
    program = context.parsed.entry.program.names[0]
    if program in _CALLS and re.search(_CALLS[program], code):
        context.opaque("has a program that may run a command or write a file")
