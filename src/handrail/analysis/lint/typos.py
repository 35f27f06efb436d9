"""Rules whose names are one slip from those in the workspace, or in the catalogue."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.analysis.lint.spelling import RUNS_TASKS
from handrail.effects.catalogue.entries import index
from handrail.effects.catalogue.library import Library, families
from handrail.effects.files import Kind
from handrail.effects.project import ProjectFolder
from handrail.effects.walk import TreeEntry
from handrail.language.diagnostics import Diagnostic, Fix, Severity
from handrail.model.roots import ANYWHERE, WORKSPACE
from handrail.model.text import LONG_WORD, SHORT_WORD, is_slip
from handrail.model.vocabulary import Decision
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD
from handrail.patterns.paths import DEEP, PathPattern

MAX_ENTRIES = 50_000
"""How many names are looked at for all of a policy's wildcards together."""

_PLAIN_WORD = re.compile(r"[A-Za-z][\w-]*:?")
_Folders = tuple[str, ...]


def mistyped_paths(context: LintContext) -> Iterator[Diagnostic]:
    """Report a path that matches nothing in the workspace, where one with a near name exists."""
    rules, tree = context.own(PathPattern), _WorkspaceTree(context.layouts[0].workspace)
    # Whoever writes `./{test,tests}/**` knows of both.
    spelt = {rule.clause.pattern.segments for rule in rules}
    for rule in rules:
        pattern = rule.clause.pattern
        slip = tree.slip_in(pattern) if pattern.anchor in (WORKSPACE, ANYWHERE) else None
        if slip is None:
            continue
        at, near = slip
        segments = (*pattern.segments[:at], near.name, *pattern.segments[at + 1 :])
        both = near, near.parent / pattern.segments[at]
        if segments in spelt or any(tree.project.ignores(str(path)) for path in both):
            continue
        # A mistyped allow only costs a prompt, and a pattern that floats is meant for any project.
        is_hole = rule.clause.decision is not Decision.ALLOW and not pattern.floats
        found = near.relative_to(tree.root).as_posix()
        yield context.warning(
            rule,
            "mistyped-path",
            f"{rule.name} matches nothing in the workspace, which has `{found}`",
            f"did you mean `{replace(pattern, segments=segments)}`?",
            severity=Severity.WARNING if is_hole else Severity.NOTE,
            fixes=_respelling(context, rule, pattern.segments[at], near.name),
        )


def mistyped_commands(context: LintContext) -> Iterator[Diagnostic]:
    """Report a program or a subcommand that the catalogue lacks, where it has a near one."""
    additions = context.book.policy.catalogue_additions
    library, rules = Library(additions), context.own(CommandPattern)
    programs = [*families(), *index([document["programs"] for document in additions])]
    spelt = {rule.clause.pattern.words for rule in rules}
    for rule in rules:
        words = rule.clause.pattern.words
        at, (entry, _) = 0, library.find(words[0])
        choices = (name for name in programs if not _is_variant(words[0], name))
        near = None if entry else _near(words[0], choices)
        while entry and (at := at + 1) < len(words) and words[0] not in RUNS_TASKS:
            parent, entry = entry, entry.command(words[at])
            near = None if entry else _near(words[at].removesuffix(":"), parent.commands)
        if near is None or not _PLAIN_WORD.fullmatch(words[at]):
            continue
        if (*words[:at], near, *words[at + 1 :]) not in spelt:
            yield context.warning(
                rule,
                "mistyped-command",
                f"the catalogue has no `{' '.join(words[: at + 1])}`",
                f"did you mean `{' '.join((*words[:at], near))}`?",
                severity=Severity.NOTE,
                fixes=_respelling(context, rule, words[at], near),
            )


class _WorkspaceTree:
    """The names on disk, listed only where a pattern leads."""

    def __init__(self, workspace: str) -> None:
        self.root = Path(workspace)
        self._entries_left = MAX_ENTRIES
        self._names, self._matching = cache(_names_in), cache(self._folders_matching)

    @cached_property
    def project(self) -> ProjectFolder:
        """What is the project's own, and so is in every clone of it."""
        return ProjectFolder(self.root)

    def slip_in(self, pattern: PathPattern) -> tuple[int, Path] | None:
        """Return the place of the first name that nothing has, and a path with a near one."""
        folders: _Folders = (str(self.root),)
        for at, segment in enumerate(pattern.segments):
            if all(WILD in later for later in pattern.segments[at:]):
                break
            if WILD in segment:
                folders = self._matching(segment, folders)
            elif segment in (names := self._names(folders)):
                folders = tuple(entry.path for entry in names[segment])
            elif near := _near(segment, names):
                path = Path(names[near][0])
                # The file system may ignore the difference, as some do with letter case.
                return None if os.path.lexists(path.parent / segment) else (at, path)
            else:
                break
        return None

    def _folders_matching(self, segment: str, folders: _Folders) -> _Folders:
        """Return the project's folders that a wildcard stands for, or none past the limit."""
        found = list(folders) if segment == DEEP else []
        for folder in found or folders:  # under `**`, those that are found are entered too
            if self._entries_left < 0:
                return ()
            names = self._names((folder,))
            self._entries_left -= len(names)
            found += (
                entry.path
                for name, [entry] in names.items()
                if entry.is_dir(follow_symlinks=False)
                and (segment == DEEP or glob.matches(segment, name))
                and self.project.owns(TreeEntry(entry.path, name, name, Kind.DIRECTORY))
            )
        return tuple(found)


def _names_in(folders: _Folders) -> dict[str, list[os.DirEntry[str]]]:
    """List the entries of some folders by name, in order."""
    names = defaultdict(list)
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                names[entry.name].append(entry)
    return dict(sorted(names.items()))


def _near(word: str, choices: Iterable[str]) -> str | None:
    alike = (choice for choice in choices if abs(len(choice) - len(word)) <= 1)
    return next((choice for choice in alike if is_slip(word.lower(), choice.lower())), None)


def _is_variant(program: str, known: str) -> bool:
    """Tell whether a name may well be another program's, as `gmake` and `mvnw` are."""
    is_affixed = known in (program[1:], program[:-1]) or program in (known[1:], known[:-1])
    is_short = len(program) != len(known) and min(len(program), len(known)) <= SHORT_WORD
    return is_short or (is_affixed and min(len(program), len(known)) < LONG_WORD)


def _respelling(context: LintContext, rule: RuleOccurrence, word: str, meant: str) -> list[Fix]:
    """Return the fix that replaces a name, if that is for this rule alone and needs no quotes."""
    span = context.statements[rule.span].pattern_span
    place = span.sole_occurrence(word)
    if not (place and re.fullmatch(r"[\w.-]+", meant)):
        return []
    follows_alternatives = "}" in span.source_line[span.start : place.start]
    return [] if follows_alternatives else [Fix.writing(meant, place)]
