"""`echo $API_KEY`, which shows a secret just as `printenv API_KEY` does."""

from collections.abc import Iterable, Sequence
from posixpath import basename

from handrail.effects.call import Call, no_shell
from handrail.effects.presuming import PresumingCollector
from handrail.effects.secrets import looks_secret
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.syntax import Node, Parameter, Pipeline, Simple, Word, bare

_KEEPS_THE_VALUE = ("", "-", ":-")
_FILTERS = ("cat", "tee", "rev", "fold", "base32", "base64", "od", "xxd", "hexdump")
"""The programs that print all of their input, in a form that gives it back."""


def note_shown_secrets(node: Simple, command: Invocation) -> None:
    """Hold rules about `printenv` against a printed secret that nothing takes in."""
    walk, state = command.walk, command.state
    if walk.is_output_taken:
        return
    for part in (part for word in _printed_words(node, command.words) for part in word):
        if not isinstance(part, Parameter) or part.prefix or part.operator not in _KEEPS_THE_VALUE:
            continue
        if looks_secret(part.name) and state.inherits(part.name):
            presuming = PresumingCollector(walk.collector, 0, is_local=False)
            walk.catalogue.run(Call(("printenv", part.name), None), presuming, no_shell)


def last_taker(pipeline: Pipeline) -> int:
    """Return the position of the last command that does not just print its input, or 0."""
    parts = pipeline.parts
    return next((at for at in reversed(range(len(parts))) if not _is_filter(parts[at])), 0)


def _printed_words(node: Simple, words: Sequence[str]) -> Iterable[Word]:
    match [basename(words[0]), *words[1:]]:
        case ["echo" | "printf", *arguments] if arguments[:1] != ["-v"]:
            return (word for word in node.words if isinstance(word, tuple))
        case [program, *_] if program in _FILTERS:
            return (each.target for each in node.redirects if each.operator.startswith("<<"))
        case _:
            return ()


def _is_filter(node: Node) -> bool:
    if not isinstance(node, Simple) or not node.words:
        return False
    keeps_its_output = all(each.descriptor == "2" for each in node.redirects)
    return keeps_its_output and basename(bare(node.words[0]) or "") in _FILTERS
