"""The subjects `read path`, `write path` and `delete path`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from handrail.effects.catalogue import Catalogue
from handrail.model.effects import Json
from handrail.model.request import Request
from handrail.model.roots import ANYWHERE, OUTSIDE, WORKSPACE
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns import wellknown
from handrail.patterns.glob import PatternError
from handrail.patterns.paths import DEEP, PathPattern, parse_path
from handrail.subjects.path.samples import (
    access,
    leading_segments,
    near_paths,
    sample_path,
    shared_paths,
    start_of,
)
from handrail.subjects.protocol import DeclaredTools, Naming, TargetSet
from handrail.subjects.samples import Sample
from handrail.subjects.syntax import BACKSLASH, HOME_VARIABLE, PatternTrap, Syntax

_TRAPS = (
    BACKSLASH,
    HOME_VARIABLE,
    PatternTrap(
        re.compile(r"^\$\w+|\$\{\w+\}|\$[A-Z_]{2,}\b|%[A-Z_]{2,}%"),
        "variable",
        "a pattern does not expand `{}`",
        "write `~/` for home and `./` for the workspace; if it is text, put it in quotes",
        instead=(".",),
    ),
    PatternTrap(
        re.compile(r"^!"),
        "negation",
        "`{}` does not negate a pattern",
        "make an exception with a narrower rule that has the other decision",
    ),
    PatternTrap(
        re.compile(r"^[A-Za-z]:/|^[A-Za-z]+://"),
        "bad-anchor",
        "no path starts with `{}`",
        "start with `./`, `~/`, `/`, `../` or `**/`; judge a URL's host with a `network` rule",
    ),
    PatternTrap(
        re.compile(r"^[^{]*,(?=\.{1,2}/|~/|\*\*/)"),
        "extra-words",
        "this rule takes one pattern, and `{}` starts a list",
        "list alternatives in braces, as in `{./a,./b}`; if it is text, put it in quotes",
    ),
)


class PathSet(TargetSet[PathPattern]):
    """The paths that a pattern matches."""

    syntax = Syntax(
        "PATTERN",
        keyword="path",
        traps=_TRAPS,
        extra_words_help="put a name with spaces in quotes, "
        "or list alternatives with no spaces, as in `{a,b}`",
    )

    @staticmethod
    def parse(words: Sequence[str], decision: Decision, catalogue: Catalogue) -> PathPattern:
        [text] = words
        if "**" in text.split("/"):
            raise PatternError(
                "quoted-star",
                "in quotes, `*` is an ordinary character",
                'quote only the part that needs it, as in `"./My Documents"/**`',
            )
        return parse_path(text, allow=decision is Decision.ALLOW)

    def lower(self) -> Json:
        pattern = self.pattern
        data: Json = {"anchor": pattern.anchor, "regex": pattern.regex()}
        if not pattern.floats:
            data["stem"] = "".join(f"/{name}" for name in pattern.fixed)
        if pattern.is_tree:
            data["tree"] = True
        return data

    def index_terms(self) -> list[list[str]]:
        return [["/".join(self.pattern.segments)]]

    def naming(
        self, subject: Subject, catalogue: Catalogue, declarations: Iterable[DeclaredTools]
    ) -> Naming:
        # `write_outside_worktree` depends on where the workspace is, so the Rego adds it.
        if subject is Subject.DELETE:
            return Naming(frozenset({"file_delete"}))
        if subject is Subject.READ and wellknown.is_credential(self.pattern):
            return Naming(frozenset({"secret_access"}))
        return Naming()

    def contains(self, other: object) -> bool:
        return isinstance(other, PathPattern) and self.pattern.contains(other)

    @property
    def is_catch_all(self) -> bool:
        pattern = self.pattern
        return pattern.anchor in (WORKSPACE, OUTSIDE, ANYWHERE) and pattern.segments == (DEEP,)

    @property
    def is_total(self) -> bool:
        return self.is_catch_all and self.pattern.anchor == ANYWHERE

    def sample(self, subject: Subject) -> Request:
        return access(subject, sample_path(start_of(self.pattern), self.pattern.segments))

    def near_misses(self, subject: Subject) -> Iterator[Sample]:
        return near_paths(self.pattern, subject)

    def leading_parts(self) -> tuple[str, ...]:
        return leading_segments(self.pattern)

    def shared_samples(self, other: object, subject: Subject) -> Iterator[Request]:
        if isinstance(other, PathPattern):
            yield from (access(subject, path) for path in shared_paths(self.pattern, other))
