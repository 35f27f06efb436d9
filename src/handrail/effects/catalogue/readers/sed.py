"""`sed` scripts, read just far enough to find the commands that touch files or run things."""

import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.model.effects import UNKNOWN

_BRACKET = r"\[\^?+\]?+(?:\[:[a-z]+:\]|[^\]\n])*+\]"
_TEXT = r"(?:\\[\s\S]|(?!(?P={0}))[^\\\n])*+(?P={0})"
_REGEX = rf"(?:\\[\s\S]|(?!(?P={{0}}))(?:{_BRACKET}|[^\\\n\[]))*+(?P={{0}})"
_ADDRESS = re.compile(
    rf"[\s;,!0-9$~+{{}}]+|(?:\\|(?=/))(?P<end>[^\n\\]){_REGEX.format('end')}[IM]*"
)
_COMMAND = re.compile(
    "|".join(
        [
            r"[=dDgGhHlnNpPqQxzF]",
            r"#.*",
            r"[:btTv][ \t]*[^\s;}]*",
            r"[aic](?:\\[\s\S]?|[^\\\n])*+",
            rf"y(?P<y>[^\n\\]){_TEXT.format('y') * 2}",
            rf"s(?P<s>[^\n\\]){_REGEX.format('s')}{_TEXT.format('s')}[gpiImM0-9 \t]*+(?!e)",
            r"[rR][ \t]*(?P<read>.*)",
            r"[wW][ \t]*(?P<write>.*)",
        ]
    )
)


def sed(context: CommandContext) -> None:
    """Note the input files, and the files that the script reads and writes."""
    parsed = context.parsed
    files = list(parsed.arguments)
    suffix = parsed.value("--in-place") or ""
    # BSD sed takes the backup suffix as a word of its own: `-i ''`.
    if parsed.has("--in-place") and files[1:] and parsed.words[parsed.places[0] - 1][-1:] == "i":
        absent = context.cwd is not None and not context.kind(files[0])
        if not files[0] or (absent and re.fullmatch(r"\.[\w.~-]*", files[0])):
            suffix = files.pop(0)
    scripts = parsed.values("--expression")
    scripts += [roles.script_text(context, name) for name in parsed.values("--file")]
    if not parsed.has("--expression", "--file") and files:
        scripts = [files.pop(0)]
    if not parsed.surely("--sandbox"):
        _scan(context, "\n".join(scripts))
    edit_in_place(context, files, suffix)


def edit_in_place(context: CommandContext, files: list[str], suffix: str) -> None:
    """Read the files; under `-i` write them too, and their backups."""
    for name in files:
        roles.source(context, name)
        if suffix and "in-place" in context.traits:
            roles.new_file(context, suffix.replace("*", name) if "*" in suffix else name + suffix)


def _scan(context: CommandContext, script: str) -> None:
    if UNKNOWN in script:  # even inside `s/…/…/` it could end the command and start another
        context.opaque("has a script that is partly only known at run time")
        return
    at = 0
    while at < len(script):
        step = _ADDRESS.match(script, at) or _COMMAND.match(script, at)
        if step is None:
            context.opaque("has a script that may run a command or write a file")
            return
        if step.re is _COMMAND:
            context.read(step["read"] or "")
            context.write(step["write"] or "")
        at = step.end()
