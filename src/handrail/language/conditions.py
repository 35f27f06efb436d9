"""From a rule's `when` and `unless` clauses to its conditions. A new condition is one row."""

import itertools
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from handrail.effects.catalogue import Catalogue
from handrail.language.diagnostics import Fix, PolicyError, error, misspelt
from handrail.language.rule_patterns import read_patterns, word_globs
from handrail.language.syntax import ConditionClause, RuleStatement, Span
from handrail.language.words import argument_key
from handrail.model.facts import PathFact
from handrail.model.vocabulary import MODES, PATH_SUBJECTS, Decision, Stage, Subject
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    Condition,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
    Test,
)
from handrail.patterns.glob import WILD, PatternError, show
from handrail.patterns.paths import PathPattern
from handrail.subjects import Pattern
from handrail.subjects.action import class_name


class _Values(NamedTuple):
    """The words after a condition's name, and what is needed to read them."""

    words: tuple[Span, ...]
    subject: Subject
    catalogue: Catalogue


class ConditionForm(NamedTuple):
    """How one condition is written and read, and which subjects it fits."""

    placeholder: str
    read: Callable[[_Values], Test[Pattern]]
    subjects: Collection[Subject] = tuple(Subject)
    least: int = 1
    most: int | None = 1
    """How many words may follow the name. None is any number."""


def _branch(values: _Values) -> OnBranch:
    [word] = values.words
    globs = word_globs(word)
    if any(glob.startswith("refs/heads/") for glob in globs):
        fix = Fix.writing(word.text.replace("refs/heads/", ""), word)
        raise error(word, "bad-value", "a branch goes by its short name", "drop `refs/heads/`", fix)
    return OnBranch(globs)


def _mode(values: _Values) -> InMode:
    return InMode(frozenset(_choices(values.words[0], "mode", MODES)))


def _stage(values: _Values) -> AtStage:
    return AtStage(frozenset(map(Stage, _choices(values.words[0], "stage", list(Stage)))))


def _used(values: _Values) -> HasUsed:
    return HasUsed(frozenset(class_name(show(glob)) for glob in word_globs(values.words[0])))


def _matches(values: _Values) -> AlsoMatches[Pattern]:
    subject = Subject.COMMAND if values.subject is Subject.OPAQUE else values.subject
    patterns = read_patterns(subject, values.words, Decision.ALLOW, values.catalogue)
    return AlsoMatches(tuple(patterns))


def _cwd(values: _Values) -> RunsIn:
    folders = read_patterns(Subject.READ, values.words, Decision.ALLOW, values.catalogue)
    return RunsIn(tuple(folder for folder in folders if isinstance(folder, PathPattern)))


def _option(values: _Values) -> HasOption:
    [word] = values.words
    globs = word_globs(word)
    for glob in globs:
        if not glob.startswith("-") or not glob.partition("=")[0].strip("-"):
            help = "write it with its dashes, as in `--force`; for other words, use `matches`"
            raise error(word, "bad-value", f"`{show(glob)}` is not an option", help)
    return HasOption(tuple(dict.fromkeys(glob.removesuffix(f"={WILD}") for glob in globs)))


def _argument(values: _Values) -> HasArgument:
    key, *text = values.words
    return HasArgument(
        argument_key(key), word_globs(text[0], may_be_empty=True) if text else (WILD,)
    )


def _of_paths(test: Test[Pattern]) -> ConditionForm:
    return ConditionForm("", lambda _: test, PATH_SUBJECTS, least=0, most=0)


CONDITIONS = {
    "branch": ConditionForm("GLOB", _branch),
    "mode": ConditionForm("NAME", _mode),
    "stage": ConditionForm("NAME", _stage),
    "used": ConditionForm("CLASS", _used),
    "matches": ConditionForm("PATTERN", _matches, set(Subject) - {Subject.ACTION}, most=None),
    "cwd": ConditionForm("PATH", _cwd, [Subject.COMMAND]),
    "option": ConditionForm("OPTION[=GLOB]", _option, [Subject.COMMAND]),
    "arg": ConditionForm("KEY [GLOB]", _argument, [Subject.TOOL], most=2),
    **{fact.value: _of_paths(PathIs(fact)) for fact in PathFact},
    "worktree": _of_paths(InWorktree()),
}
KEYWORDS = ("when", "unless")
CONNECTIVES = {
    "and": "start each clause with `when` or `unless`; all of them must hold",
    "or": "list values as in `{a,b}`, or write two rules",
    "not": "write `unless` for `when not`",
    "if": "write `when`",
}
"""Words that other languages join conditions with, and what to write here."""


def read_condition(
    clause: ConditionClause, subject: Subject, catalogue: Catalogue
) -> Condition[Pattern]:
    """Read one clause of a rule about a subject."""
    _refuse_connectives(clause, subject)
    form = _form(clause.name, subject)
    usage = " ".join(filter(None, [clause.name.text.lower(), form.placeholder]))
    if len(clause.values) < form.least:
        raise error(
            clause.span, "missing-value", "this condition needs a value", f"write `{usage}`"
        )
    if form.most is not None and (extra := clause.values[form.most :]):
        help = f"write `{usage}`, with alternatives as in `{{a,b}}` and `: ` before a reason"
        span = extra[0].through(extra[-1])
        raise error(span, "extra-value", "this is more than the condition takes", help)
    test = form.read(_Values(clause.values, subject, catalogue))
    return Condition(test, clause.negated, clause.text)


def refuse_early_clause(rule: RuleStatement, catalogue: Catalogue) -> None:
    """Refuse a pattern that holds a clause, since the rule would never match."""
    for at, keyword in enumerate(rule.words[1:-1], start=1):
        if (
            keyword.text.lower() not in KEYWORDS
            or rule.words[at + 1].text.lower() not in CONDITIONS
        ):
            continue
        span = keyword.through(rule.words[-1])
        quote = f"if `{keyword.text}` is a word of the pattern, put it in quotes"
        if at > 1 and rule.words[at - 1].text.lower() in set(Decision):
            message = f"`{rule.decision}` could be the decision or a condition's value"
            raise error(span, "two-decisions", message, f"quote it if it is a value; {quote}")
        if rule.subject is not Subject.COMMAND or _starts_a_clause(rule.words[at:], catalogue):
            help = f"write `{rule.decision} {span.text}`; {quote}"
            fix = Fix.writing(f"{rule.decision} {span.text}", span.through(rule.decision_span))
            raise error(span, "early-condition", "a condition comes after the decision", help, fix)


def _starts_a_clause(words: tuple[Span, ...], catalogue: Catalogue) -> bool:
    keyword, name, *rest = words
    ends = {*KEYWORDS, *CONNECTIVES}
    values = tuple(itertools.takewhile(lambda word: word.text.lower() not in ends, rest))
    try:
        read_condition(
            ConditionClause(keyword, negated=False, name=name, values=values),
            Subject.COMMAND,
            catalogue,
        )
    except (PolicyError, PatternError):
        return False
    return True


def _form(name: Span, subject: Subject) -> ConditionForm:
    written = name.text.lower()
    if written not in CONDITIONS:
        message = f"no condition is called `{name.text}`"
        if re.split("[:=]", written)[0] not in CONDITIONS:
            raise misspelt(name, "unknown-condition", message, written, CONDITIONS)
        help = "put a space, and nothing else, before a value; and a space after a reason's colon"
        raise error(name, "unknown-condition", message, help)
    if subject not in CONDITIONS[written].subjects:
        fitting = ", ".join(key for key, form in CONDITIONS.items() if subject in form.subjects)
        message = f"`{written}` says nothing about the subject `{subject}`"
        raise error(name, "misplaced-condition", message, f"this rule can take {fitting}")
    return CONDITIONS[written]


def _refuse_connectives(clause: ConditionClause, subject: Subject) -> None:
    if subject is Subject.SQL and clause.name.text.lower() == "matches":  # `create or replace`
        return
    for word in (clause.name, *clause.values):
        if help := CONNECTIVES.get(word.text.lower()):
            message = f"conditions have no `{word.text}`"
            help += "; if it is a value, put it in quotes"
            raise error(word, "connective", message, help, *_without_connective(clause, word))


def _without_connective(clause: ConditionClause, word: Span) -> list[Fix]:
    if word.text.lower() == "not" and word == clause.name and not clause.negated:
        return [Fix.writing("unless", clause.span.through(word))]
    if word.text.lower() == "and" and word == (clause.name, *clause.values)[-1]:
        return [Fix.deleting("`and`", word)]
    if clause.negated and word.text.lower() == "and":  # no two clauses say "unless both"
        return []
    return [Fix.writing("when", word)] if word.text.lower() in ("and", "if") else []


def _choices(word: Span, noun: str, choices: Collection[str]) -> list[str]:
    names = [show(glob).lower() for glob in word_globs(word)]
    for name in names:
        if name not in choices:
            raise misspelt(word, f"unknown-{noun}", f"no {noun} is called `{name}`", name, choices)
    return names
