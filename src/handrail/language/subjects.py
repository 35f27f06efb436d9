"""A rule's words to its patterns. A rule that could never match is an error, not a no-op."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from handrail.effects.call import Call
from handrail.effects.catalogue import Catalogue
from handrail.language import words as word_syntax
from handrail.language.diagnostics import error, suggest
from handrail.language.policy import Pattern
from handrail.language.syntax import RuleStatement, Span
from handrail.model.effects import Command
from handrail.model.vocabulary import CLASSES, PATH_SUBJECTS, PINNED_VERBS, Decision, Subject
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern, other_paths
from handrail.patterns.glob import WILD, PatternError
from handrail.patterns.hosts import parse_host
from handrail.patterns.paths import parse_path
from handrail.patterns.tools import ToolPattern, parse_tool

_ASSIGNMENT = re.compile(rf"({WILD}?[A-Za-z_][A-Za-z0-9_{WILD}]*)=(.*)", re.DOTALL)


class _Trap(NamedTuple):
    """Unquoted text that means something elsewhere, and nothing in a pattern."""

    subjects: tuple[Subject, ...]
    text: re.Pattern[str]
    code: str
    message: str
    help: str


_TRAPS = (
    _Trap(
        tuple(Subject),
        re.compile("[“”„‘«»]|(?<![^\\W\\d])’|’(?![^\\W\\d])"),
        "curly-quote",
        "`{}` is a typographic quote, which quotes nothing",
        "use straight quotes, \" or '",
    ),
    _Trap(
        (Subject.COMMAND,),
        re.compile("^[–—−]"),
        "long-dash",
        "`{}` is a typographic dash, which starts no option",
        "write `-` or `--`",
    ),
    _Trap(
        (Subject.COMMAND,),
        re.compile(r"(?<!\|)\|(?!\|)"),
        "shell-syntax",
        "a pattern is one simple command, and `{}` joins two",
        "each side is judged alone, so write a rule for each; `opaque deny` stops `curl … | sh`",
    ),
    _Trap(
        (Subject.COMMAND, *PATH_SUBJECTS),
        re.compile(r"\\"),
        "backslash",
        "`{}` neither escapes nor separates anything",
        "separate folders with `/`, and put spaces and other special characters in quotes",
    ),
    _Trap(
        (Subject.COMMAND,),
        re.compile(r"&&|\|\||;|&$"),
        "shell-syntax",
        "a pattern is one simple command, and `{}` joins two",
        "each side is judged alone, so write a rule for each; if it is text, put it in quotes",
    ),
    _Trap(
        (Subject.COMMAND,),
        re.compile(r"[<>]+|\$\(|`"),
        "shell-syntax",
        "`{}` belongs to the shell, and is gone before a pattern is matched",
        "judge a redirect with a `write path` or `read path` rule; if it is text, quote it",
    ),
    _Trap(
        (Subject.COMMAND,),
        re.compile(r"\$\{?[A-Za-z_]\w*\}?"),
        "variable",
        "`{}` is replaced by its value before a pattern is matched",
        "write `~` for home and `*` for any text; if it is text, put it in quotes",
    ),
    _Trap(
        PATH_SUBJECTS,
        re.compile(r"^\$\w+|\$\{\w+\}|\$[A-Z_]{2,}\b|%[A-Z_]{2,}%"),
        "variable",
        "a pattern does not expand `{}`",
        "write `~/` for home and `./` for the workspace; if it is text, put it in quotes",
    ),
    _Trap(
        PATH_SUBJECTS,
        re.compile(r"^!"),
        "negation",
        "`{}` does not negate a pattern",
        "make an exception with a narrower rule that has the other decision",
    ),
    _Trap(
        PATH_SUBJECTS,
        re.compile(r"^[A-Za-z]:/|^[A-Za-z]+://"),
        "bad-anchor",
        "no path starts with `{}`",
        "start with `./`, `~/`, `/`, `../` or `**/`; judge a URL's host with a `network` rule",
    ),
    _Trap(
        PATH_SUBJECTS,
        re.compile(r"^[^{]*,(?=\.{1,2}/|~/|\*\*/)"),
        "extra-words",
        "this rule takes one pattern, and `{}` starts a list",
        "list alternatives in braces, as in `{./a,./b}`; if it is text, put it in quotes",
    ),
    _Trap(
        (Subject.TOOL,),
        re.compile(r"^[^{]*,"),
        "extra-words",
        "this rule takes one pattern, and `{}` starts a list",
        "list alternatives in braces, as in `{a,b}`",
    ),
    _Trap(
        (Subject.TOOL,),
        re.compile(r"[()|]"),
        "bad-tool",
        "no tool has `{}` in its name",
        "name one tool, or several as `{a,b}`; judge a shell's commands with `command` rules",
    ),
)


def patterns(rule: RuleStatement, catalogue: Catalogue) -> Iterator[Pattern | str]:
    """One for each of the rule's alternatives."""
    _check_words(rule.subject, rule.words)
    for globs in word_syntax.alternatives(rule.words):
        if rule.subject is Subject.OPAQUE:
            yield ""
        elif not globs or not globs[0]:
            raise PatternError("missing-pattern", "this pattern is empty", "name what it is about")
        elif rule.subject is Subject.COMMAND:
            yield command_pattern(globs, catalogue, generous=rule.decision is not Decision.ALLOW)
        elif rule.subject is Subject.NETWORK:
            yield parse_host(globs[0])
        elif rule.subject is Subject.TOOL:
            yield _tool(globs[0], rule.decision)
        elif rule.subject is Subject.ACTION:
            yield class_name(globs[0].replace(WILD, "*"))
        else:
            yield _path(globs[0], rule.decision)


def declared_tools(word: Span) -> Iterator[ToolPattern]:
    _check_words(Subject.TOOL, [word])
    return (parse_tool("".join(globs)) for globs in word_syntax.alternatives([word]))


def class_name(text: str) -> str:
    if text.lower() not in CLASSES:
        raise PatternError("unknown-class", f"no class is called `{text}`", suggest(text, CLASSES))
    return text.lower()


def command_pattern(
    globs: Sequence[str], catalogue: Catalogue, *, generous: bool
) -> CommandPattern:
    words = tuple(map(glob.collapse, globs))
    call = pattern_call(words)
    if not call.words:
        raise PatternError(
            "missing-pattern", "this sets a variable and runs nothing", "add a program, or `*`"
        )
    if re.match(r"[^/]*\s", call.words[0]):
        raise PatternError(
            "quoted-command",
            f"no program is called `{call.words[0].replace(WILD, '*')}`",
            "quotes make one word; leave them off the command as a whole",
        )
    instances = catalogue.describe(call)
    if generous:
        variants = tuple(_variants(call, instances, catalogue))
        return CommandPattern(words, instances, generous, variants)
    if any(each.spellings[0].count(WILD) > words.count(WILD) for each in instances):
        raise PatternError(
            "any-destination",
            "a refspec is judged by its destination, so this would allow every push",
            "name the destination, as in `feature/*`, or write a lone `*`",
        )
    return CommandPattern(words, instances, generous)


def _variants(call: Call, instances: Sequence[Command], catalogue: Catalogue) -> Iterator[Command]:
    if call.words[1:2] == (WILD,) and call.words[2:]:  # it hides a subcommand, and its aliases
        closed = catalogue.describe(replace(call, words=call.words[:1] + call.words[2:]))
        known = instances[0].operands[1:]
        yield from (each for each in closed if " " in each.name or each.operands != known)
    yield from catalogue.synonyms(call)
    for other in other_paths(call.words):
        yield from catalogue.describe(replace(call, words=other))


def pattern_call(words: Sequence[str], cwd: str | None = None) -> Call:
    """A pattern's words as the command that they spell."""
    assignments = []
    while words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
        if WILD in assignment[1] and not words[1:]:  # alone, it is a glob for any first word
            break
        assignments.append((assignment[1], assignment[2]))
        words = words[1:]
    return Call(tuple(words), cwd, tuple(assignments), is_pattern=True)


def _check_words(subject: Subject, words: Sequence[Span]) -> None:
    traps = [trap for trap in _TRAPS if subject in trap.subjects]
    for word in words:
        bare = word_syntax.bare(word)
        for trap in traps:
            if found := trap.text.search(bare):
                message = trap.message.format(found[0])
                raise error(word.within(*found.span()), trap.code, message, trap.help)
    if len(words) > 1 and subject is not Subject.COMMAND:
        spaces = "put a name with spaces in quotes, or " if subject in PATH_SUBJECTS else ""
        raise error(
            words[0].through(words[-1]),
            "extra-words",
            f"this rule takes one pattern, and has {len(words)} words",
            f"{spaces}list alternatives with no spaces, as in `{{a,b}}`",
        )


def _tool(text: str, decision: Decision) -> ToolPattern:
    if text in PINNED_VERBS and decision is not Decision.ALLOW:
        raise PatternError(
            "pinned-verb",
            f"`{text}` is pinned: its mode could not deliver a result without it",
            "delete this rule",
        )
    return parse_tool(text)


def _path(text: str, decision: Decision) -> Pattern:
    if "**" in text.split("/"):
        raise PatternError(
            "quoted-star",
            "in quotes, `*` is an ordinary character",
            'quote only the part that needs it, as in `"./My Documents"/**`',
        )
    return parse_path(text, allow=decision is Decision.ALLOW)
