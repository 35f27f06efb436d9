"""The evaluator's one shortcut: a word of a rule that is in the text of all that it matches."""

import re

from handrail.language.policy import Rule
from handrail.model.effects import Command, Effect, HostAccess, PathAccess, ToolCall
from handrail.patterns.commands import CommandPattern
from handrail.patterns.hosts import HostPattern
from handrail.patterns.paths import PathPattern
from handrail.patterns.tools import ToolPattern

_WORD = re.compile(r"\w+")


def clue_of(rule: Rule) -> str:
    """The last such word, which is most often the rarest; or nothing."""
    match rule.pattern:
        case PathPattern(segments=segments):
            words = _WORD.findall("/".join(segments))
        case HostPattern(hosts=str(name)) | ToolPattern(name=name):
            words = _WORD.findall(name)
        case CommandPattern(words=written, instances=instances, variants=variants):
            demands = [set(_WORD.findall(_demanded(each))) for each in instances + variants]
            demands += [set(_WORD.findall(" ".join(each.spellings[0]))) for each in instances]
            words = [w for w in _WORD.findall(" ".join(written)) if all(w in d for d in demands)]
        case _:
            words = []
    return words[-1] if words else ""


def text_of(effect: Effect) -> str:
    match effect:
        case Command():
            spelled = (word for spelling in effect.spellings for word in spelling)
            operands = (text for text, _ in effect.operands)
            return " ".join([*spelled, *effect.programs, *operands, *effect.option_texts])
        case PathAccess(path=str(text)) | HostAccess(host=str(text)) | ToolCall(tool=text):
            return text
    return ""


def _demanded(spelled: Command) -> str:
    """By the generous reading."""
    options = (f"{o.names[0]} {o.value or ''}" for o in spelled.options if not o.guessed)
    return " ".join([spelled.programs[0], *(text for text, _ in spelled.operands), *options])
