"""Writing rules from other people's text, which must stay text."""

import math
import re
from collections.abc import Sequence

from msgspec import Struct

from handrail.language.loader import parse_policy
from handrail.language.policy import Rule
from handrail.model.text import printable, shortened
from handrail.model.vocabulary import PATH_SUBJECTS, Decision, Subject
from handrail.patterns.glob import ONE_WORD, WILD

MAX_PROSE = 1000
_PLAIN = re.compile(r"[\w@+=:./~^?\[\]-]*")
_LIKE_A_DECISION = re.compile(r"(allow|ask|deny|when|unless)(:|$)|:", re.IGNORECASE)


class Draft(Struct, frozen=True):
    """A rule that is yet to be written."""

    subject: Subject
    words: tuple[str, ...]
    """Globs."""
    decision: Decision
    reason: str = ""
    argument: tuple[str, str] | None = None
    """The key and the glob of a `when arg` condition."""

    def __str__(self) -> str:
        return self.line([self._spelled(word) for word in self.words])

    def _spelled(self, word: str) -> str:
        if self.subject is Subject.COMMAND and word == ONE_WORD:
            return "<word>"
        return spell_path(word) if self.subject in PATH_SUBJECTS else spell_word(word)

    def line(self, spelled: Sequence[str]) -> str:
        """Write the rule with these words, which are already quoted."""
        subject = f"{self.subject} path" if self.subject in PATH_SUBJECTS else self.subject
        reason = _prose(self.reason)
        condition = ["when arg", *map(spell_word, self.argument)] if self.argument else []
        return " ".join([subject, *spelled, self.decision, *condition]) + (reason and f": {reason}")

    def compile(self) -> Rule:
        """Parse the rule as a policy would. A bad one raises `PolicyError`."""
        (rule,) = parse_policy(str(self)).rules
        return rule


def lines(drafts: Sequence[Draft]) -> list[str]:
    """Write a line for each draft, or just one if braces can spell them all."""
    kinds = {(draft.subject, draft.decision, draft.reason, len(draft.words)) for draft in drafts}
    if len(drafts) > 1 and len(kinds) == 1 and drafts[0].subject is Subject.COMMAND:
        columns = [dict.fromkeys(column) for column in zip(*(d.words for d in drafts), strict=True)]
        # Between braces, an empty word would be no word.
        if math.prod(map(len, columns)) == len(set(drafts)) and all(map(all, columns)):
            return [drafts[0].line([choice([*map(spell_word, words)]) for words in columns])]
    return [str(draft) for draft in drafts]


def choice(spelled: Sequence[str]) -> str:
    """Put alternatives in braces, unless there is only one."""
    return spelled[0] if len(spelled) == 1 else f"{{{','.join(spelled)}}}"


def spell_word(glob: str) -> str:
    """Quote a glob. What a policy cannot hold becomes a wildcard: see `is_writable`."""
    parts = _writable(glob).split(WILD)
    spelled = [part if _PLAIN.fullmatch(part) else _quoted(part) for part in parts]
    if _LIKE_A_DECISION.match(parts[0]) or not glob:
        spelled[0] = _quoted(parts[0])
    return "*".join(spelled)


def spell_path(glob: str) -> str:
    """Quote each segment of a path glob."""
    return "/".join(name and spell_word(name) for name in glob.split("/"))


def is_writable(text: str) -> bool:
    """Tell whether a policy can hold the text as it is."""
    return _writable(text) == text


def comment(text: str) -> str:
    """Write text as a comment of one line."""
    return f"# {printable(shortened(text, MAX_PROSE))}".replace("\u00a0", " ").rstrip()


def _writable(glob: str) -> str:
    if glob.isprintable():
        return glob
    marked = "".join(char if char.isprintable() else "\0" for char in glob)
    return re.sub(f"{WILD}*\0[\0{WILD}]*", WILD, marked)


def _quoted(text: str) -> str:
    if '"' not in text:
        return f'"{text}"'
    return "".join(f"'{run}'" if '"' in run else f'"{run}"' for run in re.findall("[^']+|'+", text))


def _prose(text: str) -> str:
    """Put text on one line, with no `#` that would start a comment."""
    words = printable(" ".join(shortened(text, MAX_PROSE).split())).split(" ")
    return " ".join("(#)" if word == "#" else word for word in words).removesuffix("->").strip()
