"""SQL patterns, and the leading keywords by which they match a statement."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from msgspec import Struct

from handrail.model.text import is_slip
from handrail.patterns.glob import WILD, PatternError

Keywords = tuple[str, ...]
"""A verb and what qualifies it, in lower case. A phrase such as `if exists` is one keyword."""


class StatementForm(NamedTuple):
    """The keywords that may follow one verb, in the order in which they are written."""

    modifiers: Keywords = ()
    kinds: Keywords = ()
    """The kinds of thing that it acts on. A statement has at most one, and a name comes next."""
    suffixes: Keywords = ()
    optional: Keywords = ()
    """Words that change nothing, as `from` after `delete`. They are left out."""


def _listed(text: str) -> Keywords:
    return tuple(word.replace("-", " ") for word in text.split())


_KINDS = _listed(
    "table index view database schema column constraint partition sequence function procedure "
    "routine trigger event-trigger event type domain extension role user group login policy rule "
    "owned aggregate cast collation operator language publication subscription server statistics "
    "tablespace default-privileges system session macro secret dictionary stage warehouse stream "
    "task pipe synonym model"
)
_QUALITIES = _listed(
    "global local temporary unlogged transient external foreign virtual secure recursive "
    "materialized unique fulltext spatial clustered nonclustered"
)
_CONFLICTS = _listed("or-replace or-ignore or-abort or-fail or-rollback ignore")
_TRANSACTION = StatementForm(optional=_listed("transaction tran work"))
_PLAIN_VERBS = _listed(
    "describe use reset savepoint release prepare execute deallocate call do declare fetch move "
    "open close copy import export unload install attach detach pragma reindex cluster checkpoint "
    "optimize repair check flush purge kill shutdown stop backup restore listen unlisten notify "
    "discard reassign undrop exchange system print"
)
FORMS = {
    "select": StatementForm(_listed("with distinct into")),
    "insert": StatementForm((*_CONFLICTS, "overwrite"), optional=("into",)),
    "update": StatementForm(_CONFLICTS),
    "delete": StatementForm(optional=("from",)),
    "truncate": StatementForm(optional=("table",)),
    **dict.fromkeys(("merge", "replace", "upsert"), StatementForm(optional=("into",))),
    "create": StatementForm(
        ("or replace", "or alter", *_QUALITIES), _KINDS, ("concurrently", "if not exists")
    ),
    **dict.fromkeys(
        ("drop", "alter"), StatementForm(_QUALITIES, _KINDS, ("concurrently", "if exists"))
    ),
    "rename": StatementForm(kinds=_KINDS),
    "comment": StatementForm(_QUALITIES, _KINDS, optional=("on",)),
    "refresh": StatementForm(("materialized",), ("view",)),
    **dict.fromkeys(
        ("grant", "revoke"),
        StatementForm(kinds=_listed("all select insert update delete usage execute")),
    ),
    "show": StatementForm(
        ("full",),
        _listed(
            "tables databases schemas columns index create grants processlist status variables"
        ),
    ),
    "set": StatementForm(
        _listed("global persist session local"), _listed("role password transaction")
    ),
    "load": StatementForm(kinds=("data", "xml")),
    "explain": StatementForm(("analyze",)),
    "vacuum": StatementForm(("full", "analyze")),
    **dict.fromkeys(("analyze", "lock", "unlock"), StatementForm(optional=("table", "tables"))),
    **dict.fromkeys(("begin", "start", "commit", "end", "rollback", "abort"), _TRANSACTION),
    **dict.fromkeys(_PLAIN_VERBS, StatementForm()),
}
"""Every verb that starts a statement."""

_SYNONYMS = {
    "temp": "temporary",
    "proc": "procedure",
    "exec": "execute",
    "desc": "describe",
    "analyse": "analyze",
}
_QUERY_OPENINGS = {"with": ("select", "with"), "values": ("select",)}
_INSIDE_ALTER = "for what `ALTER TABLE` drops, write `sql drop column` or `sql drop constraint`"


def leading_keywords(words: Sequence[str]) -> tuple[Keywords, Sequence[str]]:
    """Split lower-case words into their leading keywords, in normal form, and the rest."""
    spelled = [_SYNONYMS.get(word, word) for word in words]
    verb, *rest = (*_QUERY_OPENINGS.get(spelled[0], (spelled[0],)), *spelled[1:])
    if verb not in FORMS:
        return (), words
    form, found = FORMS[verb], set[str]()

    def take(choices: Keywords) -> bool:
        for choice in choices:
            if rest[: len(phrase := choice.split())] == phrase:
                found.add(choice)
                del rest[: len(phrase)]
                return True
        return False

    while take(form.modifiers + form.optional):
        pass
    if take(form.kinds):
        while take(form.suffixes):
            pass
    return _in_order(verb, found), rest


def _in_order(verb: str, keywords: set[str]) -> Keywords:
    modifiers, kinds, suffixes, _ = FORMS[verb]
    return (verb, *(word for word in (*modifiers, *kinds, *suffixes) if word in keywords))


class SqlPattern(Struct, frozen=True):
    """The statements that have a verb and at least these other keywords. None at all is `*`."""

    keywords: Keywords = ()

    @property
    def is_whole(self) -> bool:
        """Whether a statement can start with these keywords alone, as `drop` cannot."""
        if not self.keywords:
            return False
        kinds = FORMS[self.keywords[0]].kinds
        return kinds is not _KINDS or any(keyword in kinds for keyword in self.keywords)

    def contains(self, other: "SqlPattern") -> bool:
        """Tell whether this pattern matches all that the other does."""
        own, others = self.keywords, other.keywords
        return not own or (own[:1] == others[:1] and set(own) <= set(others))

    def intersect(self, other: Self) -> Self | None:
        """Return the pattern of the statements that both match, if there are any."""
        if not self.keywords or not other.keywords:
            return self if self.keywords else other
        verb, both = self.keywords[0], {*self.keywords[1:], *other.keywords[1:]}
        if verb != other.keywords[0] or len(both.intersection(FORMS[verb].kinds)) > 1:
            return None
        return type(self)(_in_order(verb, both))

    def refinements(self) -> Iterator[Self]:
        """Yield the patterns that have one keyword more, or for `*`, a verb."""
        if not self.keywords:
            yield from (type(self)((verb,)) for verb in FORMS)
            return
        verb = self.keywords[0]
        for keyword in itertools.chain(FORMS[verb].kinds, FORMS[verb].modifiers):
            narrower = self.intersect(type(self)((verb, keyword)))
            if narrower and narrower != self:
                yield narrower

    def __str__(self) -> str:
        return " ".join(self.keywords) or "*"


def parse_sql(globs: Sequence[str]) -> SqlPattern:
    """Read a rule's words as an SQL pattern. A last `*` adds nothing."""
    words = " ".join(globs).replace(WILD, "*").lower().split()
    if words == ["*"]:
        return SqlPattern()
    if words[-1:] == ["*"]:
        words.pop()
    keywords, rest = leading_keywords(words or [""])
    if not keywords:
        message = f"no SQL statement starts with `{rest[0]}`"
        raise PatternError.misspelt("bad-sql", message, rest[0], FORMS)
    if rest:
        pattern, drops_inside = SqlPattern(keywords), keywords[0] == "alter" and "drop" in rest
        meant = (near for near in pattern.refinements() if is_slip(rest[0], near.keywords[-1]))
        offered = next(meant, pattern)
        wider = f"write `sql {offered}`: a rule sees keywords, and no names, values or wildcards"
        raise PatternError(
            "bad-sql",
            f"`{rest[0]}` is not among the leading keywords of `{pattern}` statements",
            _INSIDE_ALTER if drops_inside else wider,
            written=" ".join(globs).replace(WILD, "*"),
            meant=[] if drops_inside else [str(offered)],
        )
    return SqlPattern(keywords)
