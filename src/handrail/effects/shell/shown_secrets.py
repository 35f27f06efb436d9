"""`echo $API_KEY`, which shows a secret just as `printenv API_KEY` does."""

from handrail.effects.call import Call, no_shell
from handrail.effects.presuming import PresumingCollector
from handrail.effects.secrets import looks_secret
from handrail.effects.shell.invocation import Invocation
from handrail.effects.shell.syntax import Parameter, Simple

_KEEPS_THE_VALUE = ("", "-", ":-")


def note_shown_secrets(node: Simple, command: Invocation) -> None:
    """Hold rules about `printenv` against an `echo` or a `printf` that nothing takes in."""
    walk, state = command.walk, command.state
    if command.words[0] not in ("echo", "printf") or "-v" in command.words[1:2]:
        return
    if state.output is not None or walk.collector.descriptors.is_redirected(1):
        return
    parts = (part for word in node.words if isinstance(word, tuple) for part in word)
    for part in parts:
        if not isinstance(part, Parameter) or part.prefix or part.operator not in _KEEPS_THE_VALUE:
            continue
        if looks_secret(part.name) and state.inherits(part.name):
            presuming = PresumingCollector(walk.collector, 0, is_local=False)
            walk.catalogue.run(Call(("printenv", part.name), None), presuming, no_shell)
