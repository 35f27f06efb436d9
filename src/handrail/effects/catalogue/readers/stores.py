"""The clients of Redis and MongoDB."""

import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers.scripts import ClientScripts
from handrail.model.effects import UNKNOWN

MAX_LINES = 64

_MONGO_ADDRESS = re.compile(r"([\w.-]+:[0-9]+)(?:/\w*)?|([\w.-]+)/\w+")


def redis(context: CommandContext) -> None:
    """Treat each line on standard input as if it were on the command line."""
    if not (context.parsed.arguments or context.parsed.has("--scan")):
        ClientScripts(context, _run_lines).include("-")


def _run_lines(scripts: ClientScripts, text: str) -> None:
    context = scripts.context
    lines = [line for line in dict.fromkeys(text.splitlines()) if line.strip()]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES:] = [UNKNOWN]
    for line in lines:
        words = roles.split_words(line)
        if words[1:] and words[0].isdigit():  # a count of repeats
            del words[0]
        context.found.synonyms.append((*context.parsed.words, *words))


def mongo_address(context: CommandContext, text: str) -> None:
    """Note a URL, a script file, `HOST:PORT` or `HOST/DATABASE`."""
    if address := _MONGO_ADDRESS.fullmatch(text):
        roles.url(context, address[1] or address[2])
    else:
        roles.link(context, text)
        roles.mention(context, text)
