"""`echo $API_KEY`, which shows a secret just as `printenv API_KEY` does."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from posixpath import basename

from handrail.effects.call import Call, no_shell
from handrail.effects.presuming import PresumingCollector
from handrail.effects.secrets import looks_secret
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.syntax import Node, Parameter, Pipeline, Simple, Text, Word

_KEEPS_THE_VALUE = ("", "-", ":-")
_WRAPPERS = ("builtin", "command", "env", "exec")
_FILTER = re.compile(
    r"""(cat|tee|rev|tac|nl|fold|fmt|tr|sort|uniq|strings|iconv|less|more)(\s.*)?
    | (base32|base64|od|xxd|hexdump)(\s.*)?
    | (head|tail)(?!.*\s(-c|--bytes))(\s.*)?
    | (grep|egrep|rg)(?!.*\s(-[a-zA-Z]*[cloq]|--(count|only|quiet|files)))(\s.*)?
    | jq(\s-\w+)*(\s\.)? | xargs(\secho)?""",
    re.VERBOSE | re.DOTALL,
)
"""The commands that print whole lines of their input, in a form that gives them back."""


def note_shown_secrets(node: Simple, command: Invocation) -> None:
    """Hold rules about `printenv` against a printed secret that nothing takes in."""
    walk, state = command.walk, command.state
    if walk.is_output_taken:
        return
    for part in (part for word in _printed_words(node, command.words) for part in word):
        if not isinstance(part, Parameter) or part.prefix or part.operator not in _KEEPS_THE_VALUE:
            continue
        if looks_secret(part.name) and state.inherits(part.name):
            presuming = PresumingCollector(walk.collector, 0, is_local=True)
            walk.catalogue.run(Call(("printenv", part.name), None), presuming, no_shell)


def last_taker(pipeline: Pipeline) -> int:
    """Return the position of the last command that does not just print its input, or 0."""
    parts = pipeline.parts
    return next((at for at in reversed(range(len(parts))) if not _is_filter(parts[at])), 0)


def _printed_words(node: Simple, words: Sequence[str]) -> Iterable[Word]:
    match _unwrapped(words):
        case ["echo" | "printf", *arguments] if arguments[:1] != ["-v"]:
            return (word for word in node.words if isinstance(word, tuple))
        case own if _FILTER.fullmatch(" ".join(own)):
            return (here.target for here in node.redirects if here.operator.startswith("<<"))
        case _:
            return ()


def _is_filter(node: Node) -> bool:
    if not isinstance(node, Simple) or any(moved.descriptor != "2" for moved in node.redirects):
        return False
    words = (word for word in node.words if isinstance(word, tuple))
    texts = ["".join(part.text for part in word if isinstance(part, Text)) for word in words]
    return bool(_FILTER.fullmatch(" ".join(_unwrapped(texts))))


def _unwrapped(words: Sequence[str]) -> list[str]:
    """Return the program's name and its arguments, past `command` and the like."""
    own = list(dropwhile(lambda word: basename(word) in _WRAPPERS, words))
    return [*map(basename, own[:1]), *own[1:]]
