"""`perl` and `ruby` as stream editors."""

import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers.sed import edit_in_place
from handrail.effects.catalogue.readers.unread_code import note_unread_code
from handrail.model.effects import UNKNOWN

_PART = r"(?:\\[\s\S]|(?!(?P={0}))[^\\])*+(?P={0})"
_BRACED = r"\{(?:\\[\s\S]|[^{}\\])*+\}"
_PLAIN = re.compile(
    "|".join(
        [
            rf"(?:s|y|tr)(?P<mark>[/|#!,:@~%]){_PART.format('mark') * 2}[gimsxrdc]*+(?!\w)",
            rf"m(?P<end>[/|#!,:@~%]){_PART.format('end')}[gimsx]*+(?!\w)",
            rf"(?:m|s{_BRACED}){_BRACED}[gimsxr]*+(?!\w)",
            r"(?:^|;|\.\.|[=!]~|&&|\|\||(?:if|unless|while|and|or)\s)\s*+/(?:\\.|[^/\\])*+/[gimsx]*",
            r'"(?:\\.|[^"\\])*+"',
            r"\s+|[;,]|==|[0-9]+(?!\w)|\$\w+(?![:'\w])|\$\.",
            r"(?:print|say|next|last|if|unless)(?![:'\w])",
        ]
    )
)
"""Pieces that Perl can read in only one way."""
_CODE_IN_TEXT = re.compile(r"[@$]\{(?!\^?\w+\})|\(\?\??\{|\(\*\{|[@$]\w+(->)?[\[{]")
_POWERS = re.compile(
    r"""`|\$\^I|(?<!close[ (])\bARGV\b|::|&\s*[{$]|->\s*\$|\*\s*\{
    |[^\w\s$][gimsxr]*+e[gimsxr]*+e[gimsxre]*+\b|<\s*[$"']\w*>
    |(?<![$@%])\b(system|exec|qx|readpipe|open|sysopen|dbmopen|unlink|rename|mkdir|rmdir|link|symlink
    |chmod|chown|chdir|truncate|utime|syscall|fork|kill|eval|evalbytes|require|do(?!\s*\{)|socket
    |connect|tie|use(?!\s+(strict|warnings|utf8|feature|v?5)\b))\b""",
    re.VERBOSE,
)
_QUIET_MODULES = re.compile(
    r"(strict|warnings|utf8|feature|open|v?5[.\d]*|POSIX|List::Util|Data::Dumper|JSON(::PP)?"
    r"|MIME::Base64|URI::Escape|Time::\w+|Encode)([= ][\w,: ]*)?"
)


def perl(context: CommandContext) -> None:
    """Judge `perl`, which is opaque if its in-line program may run a command or write a file."""
    parsed = context.parsed
    if parsed.has("-e", "-E"):
        code = "\n".join(parsed.values("-e", "-E"))
        modules = parsed.values("-M", "-m")
        if _may_act(code) or not all(map(_QUIET_MODULES.fullmatch, modules)):
            context.opaque("has a program that may run a command or write a file")
    elif "".join(parsed.arguments[:1]) in ("", "-") and _may_act(context.call.stdin or ""):
        context.opaque("has a program that may run a command or write a file")
    if any(
        name.strip().endswith("|") or name.lstrip()[:1] in ("|", ">") for name in _inputs(context)
    ):
        context.opaque("would open one of its arguments as a pipe or for writing")
    stream_editor(context)


def stream_editor(context: CommandContext) -> None:
    """Note the script and the input files of `perl` or `ruby`, and edits in place."""
    parsed = context.parsed
    if parsed.has("-v", "-V") and not parsed.arguments:
        return
    roles.note_variables(context, "\n".join(parsed.values("-e", "-E")))
    if not parsed.has("-e", "-E"):
        script = parsed.arguments[0] if parsed.arguments else "-"
        roles.script(context, script)
        note_unread_code(context, (context.call.stdin or "") if script == "-" else "")
    if parsed.has("-n", "-p", "-i", "-a"):
        edit_in_place(context, _inputs(context), parsed.value("-i") or "")
    else:
        roles.mention_all(context, _inputs(context))


def _inputs(context: CommandContext) -> list[str]:
    return context.parsed.arguments[not context.parsed.has("-e", "-E") :]


def _may_act(code: str) -> bool:
    """Tell whether code may run or write. Only words in a plain pattern or string are text."""
    at = 0
    while (piece := _PLAIN.match(code, at)) and not _CODE_IN_TEXT.search(piece[0]):
        at = piece.end()
    return UNKNOWN in code or bool(_POWERS.search(code, at))
