"""Syntax errors, told as the mistake that the author most likely made."""

import re

from lark import UnexpectedInput

from handrail.language.conditions import CONDITIONS, CONNECTIVES, KEYWORDS
from handrail.language.diagnostics import Fix, PolicyError, error, misspelt
from handrail.language.syntax import Span
from handrail.model.text import closest
from handrail.model.vocabulary import Decision, Subject
from handrail.subjects import kind_of, rule_head

_RULES = {subject.value: kind_of(subject).syntax for subject in Subject}
STATEMENT_FORMS = {
    **{subject.value: f"`{rule_head(subject)} allow|ask|deny`" for subject in Subject},
    "locked": "`locked` before `import`, `use` or a rule that asks or denies",
    "import": '`import "FILE"`',
    "use": "`use PACK`, one pack a line",
    "declare": "`declare TOOL [CLASS…] [ROLE=KEY…]`, or `declare TOOL none` if it has no effects",
    "autonomy": "`autonomy AGENT propose_only|act_with_approval|act_freely`",
    "agent": "`agent NAME {`, then one statement a line, then `}`",
    "space": "`space NAME {`, then one statement a line, then `}`",
}
LOCKABLE = {*_RULES, "import", "use"}
_WORD = re.compile(r"\S+")
_CODE = re.compile(r"""(?:"[^"]*"|'[^']*'|(?<=\S)#|[^"'#])*""")
_DECISIONS = "end the rule with `allow`, `ask` or `deny`, then `: reason` if you like"


def explain_syntax_error(line: Span, failure: UnexpectedInput) -> PolicyError:
    """Turn the parser's failure on a line into the error that its author most likely made."""
    code = _CODE.match(line.text)
    end = code.end() if code else 0
    words = [line.within(*word.span()) for word in _WORD.finditer(line.text)]
    if (
        len(words) > 1
        and words[0].text.lower() == "locked"
        and words[1].text.lower() not in STATEMENT_FORMS
    ):
        return _unknown_statement(words[1])
    if len(words) > 1 and words[0].text.lower() == "locked" and words[1].text.lower() in LOCKABLE:
        del words[0]
    keyword = words[0].text.lower()
    if keyword not in STATEMENT_FORMS:
        return _unknown_statement(words[0])
    if line.text[end : end + 1] in ('"', "'") and (failure.pos_in_stream or 0) >= end:
        help = "close it; to use a quote as text, put it inside the other kind"
        return error(line._replace(start=end), "unclosed-quote", "this quote is never closed", help)
    words = [word for word in words if word.start < end]
    if keyword in _RULES:
        return _bad_rule(keyword, words)
    message = f"this `{keyword}` line is incomplete, or has too much"
    return error(
        words[0].through(words[-1]), "syntax", message, f"write {STATEMENT_FORMS[keyword]}"
    )


def _unknown_statement(word: Span) -> PolicyError:
    message, fixes = f"no statement starts with `{word.text[:40]}`", []
    if word.text.lower().rstrip(":") in set(Decision):
        help = "the decision comes last, as in `command git push * ask`"
    elif marker := re.match("//|;|--", word.text):
        help = "a comment starts with `#`"
        fixes.append(Fix.writing("#", word.within(*marker.span())))
    elif word.text.startswith(("{", "}")):
        help = "`{` ends the line that names the block, and `}` stands on a line of its own"
    else:
        return misspelt(word, "unknown-statement", message, word.text, STATEMENT_FORMS)
    return error(word, "unknown-statement", message, help, *fixes)


def _bad_clause(words: list[Span]) -> PolicyError | None:
    """Find a condition that is cut short, or that follows the decision with no `when`."""
    texts = [word.text.lower() for word in words]
    decision = next((at for at, text in enumerate(texts) if text in set(Decision)), len(texts))
    for at in range(decision + 1, len(words)):
        text, following = texts[at].removesuffix(":"), texts[at + 1 : at + 2]
        ends = text != texts[at] or following in ([], [":"])
        if text in KEYWORDS and (ends or following[0] in KEYWORDS):
            message, help = f"`{text}` needs a condition", f"name one of {', '.join(CONDITIONS)}"
            return error(words[at], "missing-condition", message, help)
        is_first = at == decision + 1 and text not in KEYWORDS
        if is_first and text in CONNECTIVES:
            message = f"conditions have no `{text}`"
            fixes = [Fix.writing("when", words[at])] if text == "if" else []
            return error(words[at], "connective", message, CONNECTIVES[text], *fixes)
        if is_first and (text in CONDITIONS or closest(text, KEYWORDS)):
            message = "a condition starts with `when` or `unless`"
            meant = closest(text, KEYWORDS) or f"when {text}"
            fix = Fix.writing(meant, words[at].within(0, len(text)))
            return error(words[at], "syntax", message, f"write `{meant}`", fix)
        if ends:
            break
    return None


def _bad_rule(keyword: str, words: list[Span]) -> PolicyError:
    form = f"write {STATEMENT_FORMS[keyword]}"
    rest = words[1:]
    if second := _RULES[keyword].keyword:
        if not rest or rest[0].text.lower() != second:
            message = f"`{keyword}` must be followed by `{second}`"
            is_misspelt = rest and closest(rest[0].text, [second]) and "/" not in rest[0].text
            head = words[0].through(rest[0]) if is_misspelt else words[0]
            fix = Fix.writing(f"{keyword} {second}", head)
            return error(words[0], "syntax", message, form, fix)
        rest = rest[1:]
    if rest and rest[0].text.lower().partition(":")[0] in set(Decision) and keyword != "opaque":
        return error(rest[0], "missing-pattern", "the decision needs a pattern before it", form)
    if mistake := _bad_clause(rest):
        return mistake
    if keyword == "opaque" and rest and rest[0].text.lower() in KEYWORDS:
        return error(rest[0], "early-condition", "a condition comes after the decision", form)
    if keyword == "opaque" and any(w.text.lower().rstrip(":") in set(Decision) for w in rest[1:]):
        return error(rest[0], "extra-words", "an `opaque` rule takes no pattern", form)
    # A reason's colon shows where the decision was meant to be.
    last = next((word for word in rest if word.text.endswith(":")), words[-1])
    fixes = []
    if stated := [word for word in rest if word.text.lower() in set(Decision)]:
        last, help = stated[-1], f"if `{stated[-1].text}` is the decision, end the line or add `:`"
    elif guess := closest(last.text.rstrip(":"), Decision):
        help = f"did you mean `{guess}`?"
        fixes = [Fix.writing(guess, last.within(0, len(last.text.rstrip(":"))))]
    else:
        help, length = _DECISIONS, len(last.text.rstrip(":"))
        end = last.within(length, length)
        fixes = [Fix(f"Add `{decision}`", f" {decision}", (end,)) for decision in Decision if rest]
    message = "this rule has no decision: allow, ask or deny"
    return error(last, "missing-decision", message, help, *fixes)
