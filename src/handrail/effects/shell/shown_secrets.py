"""`echo $API_KEY`, which shows a secret just as `printenv API_KEY` does."""

from collections.abc import Iterable

from handrail.effects.call import Call, no_shell
from handrail.effects.presuming import PresumingCollector
from handrail.effects.secrets import looks_secret
from handrail.effects.shell.context import Walk
from handrail.effects.shell.state import State
from handrail.effects.shell.syntax import Node, Parameter, Pipeline, Simple, Word, bare

_KEEPS_THE_VALUE = ("", "-", ":-")
_FILTERS = ("cat", "tee", "rev", "fold", "base32", "base64", "od", "xxd", "hexdump")
"""The programs that print all of their input, in a form that gives it back."""


def note_shown_secrets(walk: Walk, node: Simple, words: list[str], state: State) -> None:
    """Hold rules about `printenv` against a printed secret that nothing takes in."""
    if state.output is not None or walk.collector.descriptors.is_redirected(1):
        return
    for part in (part for word in _printed_words(node, words) for part in word):
        if not isinstance(part, Parameter) or part.prefix or part.operator not in _KEEPS_THE_VALUE:
            continue
        if looks_secret(part.name) and state.inherits(part.name):
            presuming = PresumingCollector(walk.collector, 0, is_local=False)
            walk.catalogue.run(Call(("printenv", part.name), None), presuming, no_shell)


def note_piped_secrets(walk: Walk, node: Pipeline, state: State) -> None:
    """Do the same for a pipeline's first command, if the others only pass its output on."""
    first, *others = node.parts
    if isinstance(first, Simple) and all(map(_is_filter, others)):
        note_shown_secrets(walk, first, [bare(word) or "" for word in first.words], state)


def _printed_words(node: Simple, words: list[str]) -> Iterable[Word]:
    match words:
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
    return keeps_its_output and bare(node.words[0]) in _FILTERS
