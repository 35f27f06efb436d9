"""The expression of `find`, tried on each entry to see which reach an action.

A test that is not modelled, such as `-mtime`, may go either way.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fnmatch import translate
from functools import partial
from itertools import repeat
from typing import NamedTuple

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.parse import command_end
from handrail.effects.files import Kind
from handrail.effects.walk import EntryBudgetExceeded, WalkFilter, folders_under
from handrail.model.effects import UNKNOWN

RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
DELETERS = ("-delete", "-rm")
PRINTERS = {"-print": "\n", "-print0": "\0"}
_KINDS = {"f": Kind.FILE, "d": Kind.DIRECTORY, "l": Kind.LINK}
_MATCHES_GLOB = re.compile(r"-i?(name|path|wholename)")
_ALWAYS_TRUE = re.compile(r"-(true|printf|ls|(max|min)?depth|follow|xdev|mount)")


class _Outcome(NamedTuple):
    """What the expression does with an entry."""

    actions: list[list[str]]
    """The lists of paths of the actions that it reaches."""
    prunes: list[bool]
    """For each `-prune` that it reaches, whether it surely does."""


class _Visit(NamedTuple):
    kind: Kind | None
    matches: tuple[bool, ...] | None
    """Whether the path matches each of the expression's globs. None if the path is unknown."""
    outcome: _Outcome
    certain: bool = True
    """The tests so far make it certain that evaluation gets here."""


class _Glob(NamedTuple):
    regex: re.Pattern[str]
    whole_path: bool
    ignores_case: bool


_Key = tuple[Kind | None, tuple[bool, ...] | None]
_Test = Callable[[_Visit], bool | None]


class FindExpression:
    """The words after the starting points, and the paths that reach each action."""

    def __init__(self, context: CommandContext, words: list[str]) -> None:
        self._context, self._words, self._at = context, words, 0
        self.actions: list[tuple[list[str], list[str]]] = []
        self.roots: list[str] = []
        """bfs takes a starting point anywhere in the expression."""
        self._globs: list[_Glob] = []
        self._outcomes: dict[_Key, _Outcome] = {}
        # An unknown word may be an operator, and then no test can be relied on.
        self._reliable = True
        self._tests = [self._either()]
        while self._at < len(words):  # after a `,` or a stray `)`
            self._at += 1
            self._tests.append(self._either())

    def walk(self, root: str) -> None:
        """Try the expression on a starting point and on what lies under it."""
        context, parsed = self._context, self._context.parsed
        least = parsed.number("-mindepth", default=0)
        most = parsed.number("-maxdepth", default=4096)
        prunes = not parsed.has("-depth", "-d", "-delete")

        def visit(prefix: str, kinds: Mapping[str, Kind | None], depth: int) -> set[str]:
            """Try the expression on some entries, and return the names that it prunes."""
            paths, pruned = [prefix + name for name in kinds], set[str]()
            if depth < least:
                return pruned
            names = list(kinds) if depth else [posixpath.basename(root.rstrip("/"))]
            for name, path, key in zip(kinds, paths, self._keys(names, paths, kinds), strict=True):
                outcome = self._outcomes.get(key) or self._evaluate(*key)
                for reached in outcome.actions:
                    reached.append(path)
                if prunes and True in outcome.prunes:
                    pruned.add(name)
            return pruned

        # Whether a link counts as what it leads to depends on options and a last slash.
        files, top = context.collector.files, context.locate(root)
        is_link = files.kind(context.collector.absolute(root, context.cwd) or "/") is Kind.LINK
        depth = least if UNKNOWN in root else 0
        if visit("", {root: None if is_link else context.kind(root)}, depth) or not most:
            return
        pruned: set[str] = set()
        walk_filter = WalkFilter(
            lambda entry: entry.name not in pruned and entry.relative.count("/") + 1 < most,
            follows_links=parsed.has("-L", "-follow"),
        )
        if top:
            with suppress(EntryBudgetExceeded):
                for folder in folders_under(files, top, walk_filter):
                    context.collector.found.spend(len(folder.kinds))
                    prefix = posixpath.join(root, folder.relative)
                    pruned = visit(prefix, folder.kinds, folder.relative.count("/") + 1)
                return
        visit("", {UNKNOWN: None}, least)  # it stands for all that was not seen

    def _keys(
        self, names: list[str], paths: list[str], kinds: Mapping[str, Kind | None]
    ) -> Iterable[_Key]:
        """Give all that the expression can tell of each entry, a glob at a time."""
        columns = []
        for regex, whole_path, ignores_case in self._globs:
            texts = paths if whole_path else names
            found = map(regex.match, map(str.lower, texts) if ignores_case else texts)
            columns.append(map(bool, found))
        rows = zip(*columns, strict=True) if columns else repeat((), len(paths))
        known = [None if UNKNOWN in path else row for path, row in zip(paths, rows, strict=True)]
        return zip(kinds.values(), known, strict=True)

    def _evaluate(self, kind: Kind | None, matches: tuple[bool, ...] | None) -> _Outcome:
        """Work the expression out for a kind of entry and a set of matching globs."""
        outcome = self._outcomes[kind, matches] = _Outcome([], [])
        for test in self._tests:
            test(_Visit(kind, matches, outcome))
        return outcome

    def _next_is(self, *words: str) -> bool:
        found = self._at < len(self._words) and self._words[self._at] in words
        self._at += found
        return found

    def _either(self) -> _Test:
        tests = [self._both()]
        while self._next_is("-o", "-or"):
            tests.append(self._both())
        return _chain(tests, stops_at=True)

    def _both(self) -> _Test:
        tests = []
        while self._at < len(self._words) and self._words[self._at] not in ("-o", "-or", ")", ","):
            if not self._next_is("-a", "-and"):
                tests.append(self._term())
        return _chain(tests, stops_at=False)

    def _term(self) -> _Test:
        negated = False
        while self._next_is("!", "-not"):
            negated = not negated
        if self._next_is("("):
            test = self._either()
            self._next_is(")")
        else:
            test = self._primary()
        return lambda visit: None if (result := test(visit)) is None else result != negated

    def _primary(self) -> _Test:
        start = self._at
        name = "".join(self._words[start : start + 1])
        spec = self._context.parsed.entry.options.get(name)
        count = spec.values if spec else name.startswith("-newer")
        self._at = command_end(self._words, start + 1) if name in RUNNERS else start + 1 + count
        words = self._words[start : self._at]
        # An unknown primary may take the next word, and bfs's `-exclude` is an operator.
        known = spec or name.startswith("-newer") or name[:1] != "-"
        self._reliable &= bool(known) and UNKNOWN not in name and name != "-exclude"
        if name[:1] not in ("-", "", UNKNOWN) and not name.lstrip("+").isdecimal():
            self.roots.append(name)
            return lambda _: True
        if name in (*DELETERS, *RUNNERS, *PRINTERS):
            paths: list[str] = []
            self.actions.append((words, paths))
            return partial(_act, paths, True if name in PRINTERS else None)
        if name == "-prune":
            return _prune
        test = self._condition(name, "".join(words[-1:]))
        return lambda visit: test(visit) if self._reliable else None

    def _condition(self, name: str, value: str) -> _Test:
        if _ALWAYS_TRUE.fullmatch(name):
            return lambda _: True
        if UNKNOWN in value or "\\" in value or "[:" in value:
            return lambda _: None
        if name == "-type":
            return partial(_has_kind, [_KINDS.get(letter) for letter in value.split(",")])
        if not _MATCHES_GLOB.fullmatch(name):
            return lambda _: None
        ignores_case, position = name.startswith("-i"), len(self._globs)
        glob = (value.lower() if ignores_case else value).replace("[^", "[!")
        whole_path = name not in ("-name", "-iname")
        self._globs.append(_Glob(re.compile(translate(glob)), whole_path, ignores_case))
        return lambda visit: None if visit.matches is None else visit.matches[position]


def _prune(visit: _Visit) -> bool:
    visit.outcome.prunes.append(visit.certain)
    return True


def _act(paths: list[str], result: bool | None, visit: _Visit) -> bool | None:
    visit.outcome.actions.append(paths)
    return result


def _has_kind(kinds: list[Kind | None], visit: _Visit) -> bool | None:
    is_unknown = visit.kind is None or visit.matches is None or None in kinds
    return None if is_unknown else visit.kind in kinds


def _chain(tests: list[_Test], *, stops_at: bool) -> _Test:
    def chained(visit: _Visit) -> bool | None:
        uncertain = False
        for test in tests:
            result = test(visit._replace(certain=False) if uncertain else visit)
            if result is stops_at:
                return result
            uncertain |= result is None
        return None if uncertain else not stops_at

    return chained
