"""Git commands that search, restore or remove the files of the worktree."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import filterfalse

from msgspec.structs import replace

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import trees
from handrail.effects.catalogue.readers.git import contents, guardrails, repository, switches
from handrail.effects.catalogue.readers.git.selection import (
    Selection,
    pathspec_words,
    record,
    revisions_and_pathspecs,
)
from handrail.effects.files import Kind
from handrail.effects.git.history import UnreadableRepository
from handrail.effects.git.ignore import Assume, IgnorePatterns
from handrail.effects.walk import EVERYTHING, TreeEntry, WalkFilter
from handrail.model.effects import UNKNOWN, PathAccess
from handrail.model.text import composed
from handrail.model.vocabulary import Subject


def grep(context: CommandContext) -> None:
    """Read the files that `git grep` searches, in the worktree, the index or revisions."""
    revisions, selection = _grep_operands(context)
    history = repository.of(context).history
    for revision in revisions:
        contents.read_tree_at(context, revision, selection)
    if history and context.parsed.has("--cached"):
        record(context, Subject.READ, selection.among(history.tracked()))
    if not (history and revisions) or UNKNOWN in "".join(revisions):
        selection.touch(Subject.READ, _searched(context))


def grep_places(context: CommandContext) -> Iterator[trees.Place]:
    """Yield where the files are whose names `git grep` may print."""
    try:
        revisions, selection = _grep_operands(context)
        yield from [(UNKNOWN, None)] if revisions else selection.places(_searched(context))
    except UnreadableRepository:
        yield UNKNOWN, None


def listed_places(context: CommandContext) -> Iterator[trees.Place]:
    """Yield where the files are whose names `git ls-files` may print."""
    try:
        selection = Selection(context, context.parsed.arguments, ".")
        yield from selection.places(repository.may_be_tracked(context))
    except UnreadableRepository:
        yield UNKNOWN, None


def _grep_operands(context: CommandContext) -> tuple[list[str], Selection]:
    pattern_words = 0 if context.parsed.has("-e", "-f") else 1
    revisions, pathspecs = revisions_and_pathspecs(context, pattern_words)
    return revisions, Selection(context, pathspecs, ".")


def _searched(context: CommandContext) -> repository.EntryTest:
    parsed = context.parsed
    if parsed.has("--no-exclude-standard") or (
        parsed.has("--no-index") and not parsed.has("--exclude-standard")
    ):
        return EVERYTHING.touches
    tracked, unignored = repository.may_be_tracked(context), repository.unignored(context)
    if parsed.has("--untracked", "--no-index"):
        return lambda entry: tracked(entry) or unignored(entry)
    return tracked


def add_worktree(context: CommandContext, text: str) -> None:
    """Note a new worktree's folder. One beside the workspace counts as a worktree already."""
    collector, folder = context.collector, context.locate(text)
    context.fill(text)
    if not (folder and _is_free_beside_workspace(context, folder)):
        roles.new_directory(context, text)
        return

    def record_readings(cause: int) -> None:
        facts = collector.facts_at(Subject.WRITE, folder)
        write = PathAccess(Subject.WRITE, composed(folder), cause, facts=facts)
        collector.add(replace(write, workspace=write.path))
        collector.add(replace(write, worktree=True))

    context.later(record_readings)
    context.create(text, Kind.DIRECTORY)


def _is_free_beside_workspace(context: CommandContext, folder: str) -> bool:
    """Tell whether a folder is new, and where no program would look for settings or commands."""
    parent = posixpath.dirname(context.collector.environment.workspace)
    first, *others = posixpath.relpath(folder, parent).split("/")
    is_plain = not any(name.startswith(".") or name == "bin" for name in (first, *others))
    is_free = "worktrees" in first or not context.kind(posixpath.join(parent, first))
    return is_plain and is_free and parent != "/" and not context.kind(folder)


def restore(context: CommandContext) -> None:
    """Judge `git restore`, which leaves the worktree alone when it is given only `--staged`."""
    parsed = context.parsed
    if parsed.has("--worktree") or not parsed.surely("--staged"):
        source = parsed.value("--source") or ("HEAD" if parsed.has("--staged") else None)
        discard(context, parsed.arguments, source)
    elif parsed.open:
        context.found.possible.add("file_delete")


def _only_settles_conflicts(context: CommandContext, selection: Selection) -> bool:
    """Tell whether `--ours` or `--theirs` would replace no changed file but those in conflict."""
    history, parsed = repository.of(context).history, context.parsed
    if not (history and parsed.surely("--ours", "--theirs")) or UNKNOWN in "".join(parsed.words):
        return False
    changed = {*repository.modified(context), *history.unchecked()}
    return not any(selection.among(changed.difference(history.unmerged())))


def discard(context: CommandContext, pathspecs: Sequence[str], source: str | None) -> None:
    """Write the files that differ from those of a revision, or with none, from the index."""
    selection = Selection(context, pathspec_words(context, pathspecs))
    opened = repository.of(context)
    if source is not None or not _only_settles_conflicts(context, selection):
        context.found.classes.add("file_delete")
    if not opened.history:
        tracked = repository.may_be_tracked(context)
        selection.touch(
            Subject.WRITE,
            lambda entry: (
                tracked(entry)
                and (
                    entry.kind is Kind.DIRECTORY
                    or not guardrails.is_guardrail(context.collector, entry.path)
                )
            ),
        )
        return
    changed = {*repository.modified(context), *opened.history.unchecked()}
    if source is not None:
        changed.update(repository.staged(context))
        known = repository.resolve(context, source)
        changed.update(
            guardrails.between(context, "HEAD", source) if known else opened.history.tracked()
        )
    changed.update(path for path in opened.history.tracked() if opened.planned.is_restaged(path))
    for path, _ in selection.places(lambda _: False):
        if not guardrails.is_guardrail(context.collector, context.locate(path) or "/"):
            context.write(path)
    record(context, Subject.WRITE, selection.among(changed))
    if context.parsed.has("--patch"):
        record(context, Subject.READ, selection.among(changed))


def remove(context: CommandContext) -> None:
    """Judge `git rm`, which deletes tracked files unless it is given `--cached`."""
    words = pathspec_words(context, context.parsed.arguments)
    if "dry-run" in context.traits or not words:
        return
    selection = Selection(context, words)
    if context.parsed.surely("--cached"):
        repository.of(context).planned.restaged.update(root or "/" for root in selection.roots)
    else:
        selection.touch(Subject.DELETE, repository.may_be_tracked(context))


def clean(context: CommandContext) -> None:
    """Delete each file that the index does not show to be tracked, and the options select."""
    parsed = context.parsed
    if "dry-run" in context.traits:
        return
    selection = Selection(context, parsed.arguments, ".")
    walk_filter = _cleaned(context, selection)
    paths: list[str] = []
    for root, glob, _ in selection.pathspecs:
        if UNKNOWN in glob:
            paths.append(UNKNOWN)
        elif context.kind(root) is Kind.DIRECTORY:
            paths += trees.select(context, root, walk_filter)
        else:
            paths.append(root)
    is_file = {path: context.kind(path) is Kind.FILE for path in paths}
    files = [path for path in paths if is_file[path]]
    context.later(partial(context.collector.paths, Subject.DELETE, files, context.cwd))
    for path in filterfalse(is_file.get, paths):
        context.delete(path, EVERYTHING)
    if paths and parsed.arguments:  # the paths then carry the class, as those of `rm` do
        context.found.classes.discard("file_delete")


def _cleaned(context: CommandContext, selection: Selection) -> WalkFilter:
    parsed, opened = context.parsed, repository.of(context)
    only_ignored, tracked = parsed.has("-X"), opened.tracked
    assume = Assume.ALL_IGNORED if only_ignored else Assume.NOTHING_IGNORED
    unignored = repository.unignored(context, assume)
    lines = [assume.value if UNKNOWN in line else line for line in parsed.values("--exclude")]
    given, top = IgnorePatterns(lines, assume), opened.worktree.top + "/"

    def is_ignored(entry: TreeEntry) -> bool:
        relative = entry.path.removeprefix(top)
        verdict = given.ignores(relative, directory=entry.kind is Kind.DIRECTORY)
        return not (parsed.has("-x") or unignored(entry)) if verdict is None else verdict

    def is_kept(entry: TreeEntry) -> bool:
        is_tracked = entry.path in tracked and not opened.planned.is_restaged(entry.path)
        return is_tracked or entry.name == ".git"

    def touches(entry: TreeEntry) -> bool:
        if is_kept(entry) or not selection.covers(entry.path):
            return False
        if only_ignored:
            return is_ignored(entry)
        return not is_ignored(entry) and (entry.kind is not Kind.DIRECTORY or is_whole(entry))

    def is_whole(entry: TreeEntry) -> bool:
        """Tell whether a folder is removed with all that it holds.

        With `-x` an ignored folder goes whole, so that its size does not matter.
        """
        return not (lines or unignored(entry) or tracked.reaches(entry.path))

    def enters(entry: TreeEntry) -> bool:
        passed_over = is_ignored(entry) and not only_ignored
        return not (is_kept(entry) or passed_over or touches(entry))

    return WalkFilter(enters, touches)


def clone(context: CommandContext) -> None:
    """Write the folder that `git clone` makes."""
    words = context.parsed.arguments
    if words:
        name = re.split("[/:]", words[0].rstrip("/").removesuffix(".git").rstrip("/"))[-1]
        directory = words[1] if words[1:] else name
        context.write(directory)
        context.create(directory, Kind.DIRECTORY)
        context.fill(directory)
        switches.note_worktree(context, directory)
