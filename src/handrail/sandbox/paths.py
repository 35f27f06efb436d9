"""srt's four lists of paths, from OPA's decisions.

In srt, reads start open, and `denyRead` and `allowRead` nest to any depth. Writes start closed,
and nothing under a `denyWrite` can be opened again.
"""

import itertools
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import Struct, structs

from handrail.effects.environment import Environment
from handrail.effects.files import Kind, resolve, self_and_parents, within
from handrail.effects.watch import Relevance, Watched
from handrail.language.policy import Rule
from handrail.model.roots import HOME, join_path
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns import wellknown
from handrail.patterns.classes import ClassPattern
from handrail.patterns.paths import PathPattern
from handrail.sandbox.access import AccessDecision, AccessJudge, Tightening, named_patterns
from handrail.sandbox.places import NamedPaths, nearby
from handrail.sandbox.scan import ForcedClosure, ScanResult, TreeScanner

_OPENED_BY_SRT = ("/tmp/claude", "{home}/.npm/_logs", "{home}/.claude/debug")
_READ_AT_START = (".codex/config.toml", ".gemini/settings.json")
"""A client does not start if it finds a placeholder there, so an absent one's folder is closed."""


class PathLists(Struct, frozen=True):
    """The paths that srt opens and closes. Each stands for all that is below it too."""

    writable: list[str]
    read_only: list[str]
    hidden: list[str]
    revealed: list[str]
    """Readable, inside something hidden."""
    new_folders: list[str]
    """Writable but not there yet, and srt opens only what exists."""
    closed_folders: set[str]
    """Read-only and not there yet. A client may not start if a file stands in for one."""
    tightenings: list[Tightening]

    def can_read(self, path: str) -> bool:
        """Tell whether the sandbox lets a path be read."""
        for folder in self_and_parents(path):
            if folder in self.revealed or folder in self.hidden:
                return folder in self.revealed
        return True

    def can_write(self, path: str) -> bool:
        """Tell whether the sandbox lets a path be written."""
        above = set(self_and_parents(path))
        return not above.isdisjoint(self.writable) and above.isdisjoint(self.read_only)


class _AccessMap:
    """One kind of access. Closing something here records what is lost with it."""

    def __init__(self, scan: ScanResult) -> None:
        self.marks, self.tightenings = scan.marks, scan.tightenings
        self.absent_folders = scan.absent_folders
        for closure in scan.closures:
            self.close(closure)
        # Node cannot spell a name that is not UTF-8.
        for path in [path for path in self.edges(open=False) if not _is_text(path)]:
            folder = next(filter(_is_text, self_and_parents(path)))
            self.close(
                ForcedClosure(folder, self.at(path), "it holds a closed name that is not UTF-8")
            )

    def at(self, path: str) -> AccessDecision:
        return next(self.marks[folder] for folder in self_and_parents(path) if folder in self.marks)

    def edges(self, *, open: bool) -> list[str]:
        """List the paths that are open in a closed folder, or the reverse."""
        return sorted(
            path
            for path, access in self.marks.items()
            if access.open is open
            and (path == "/" or self.at(posixpath.dirname(path)).open != open)
        )

    def close(self, closure: ForcedClosure) -> None:
        here = self.at(closure.path)
        below = [self.marks.pop(path) for path in list(self.marks) if within(path, closure.path)]
        if lost := [access for access in (here, *below) if access.open]:
            concerns = closure.access.by.union(*(access.by for access in lost))
            self.tightenings.append(
                Tightening(concerns, f"{closure.path} is closed, because {closure.why}")
            )
        self.marks[closure.path] = closure.access


def plan_paths(
    rules: Sequence[Rule],
    imports: Iterable[PathPattern],
    environment: Environment,
    judge: AccessJudge,
) -> PathLists:
    """Scan this machine for what the rules open and close."""
    patterns = [
        (rule, pattern)
        for rule in rules
        for pattern in named_patterns(rule)
        if isinstance(pattern, PathPattern)
    ]
    watched = [Watched(rule.subject, pattern, _relevance(pattern)) for rule, pattern in patterns]
    watched += [Watched(Subject.WRITE, pattern, Relevance.ALWAYS) for pattern in imports]
    grants = [
        pattern
        for rule, pattern in patterns
        if rule.subject is not Subject.READ
        and rule.decision is not Decision.DENY
        and not pattern.floats
    ]
    if _secrets_are_closed(rules, environment, judge):
        watched += _credentials()
    environment = replace(environment, watched=watched)
    reads = _scan_reads(environment, judge)
    writes = _scan_writes(environment, judge, grants)
    return _remount_buried_folders(_lists(environment, reads, writes), environment, writes)


def _relevance(pattern: PathPattern) -> Relevance:
    return Relevance.UNLESS_IGNORED if pattern.floats else Relevance.ALWAYS


def _secrets_are_closed(
    rules: Iterable[Rule], environment: Environment, judge: AccessJudge
) -> bool:
    """Tell whether a rule or the dial closes credentials. If not, no walk need look for them."""
    ruled = any(
        r.pattern == ClassPattern("secret_access") and r.decision is not Decision.ALLOW
        for r in rules
    )
    samples = (f"{environment.workspace}/.env", f"{environment.home}/.netrc", "/id_rsa")
    return ruled or not all(judge.path(Subject.READ, path).open for path in samples)


def _credentials() -> Iterator[Watched]:
    """Watch for credentials wherever a search goes, and at their usual places in home."""
    for pattern in wellknown.CREDENTIALS:
        yield Watched(Subject.READ, pattern, Relevance.UNLESS_IGNORED)
        yield Watched(
            Subject.READ,
            structs.replace(pattern, anchor=HOME, segments=pattern.segments[1:]),
            Relevance.ALWAYS,
        )


def _names(environment: Environment, *subjects: Subject) -> NamedPaths:
    names = NamedPaths()
    names.add(environment.workspace, Kind.DIRECTORY)
    for subject, pattern, _ in environment.watched:
        if subject in subjects and not pattern.floats:
            names.add_pattern(pattern, join_path(pattern.stem(environment.roots)))
    return names


def _scan_reads(environment: Environment, judge: AccessJudge) -> _AccessMap:
    names = _names(environment, Subject.READ)
    floating = any(
        subject is Subject.READ and pattern.floats for subject, pattern, _ in environment.watched
    )
    starts = (environment.home, posixpath.dirname(environment.workspace)) if floating else ()
    scan = TreeScanner(
        Subject.READ, environment, judge, names, nearby(environment.files, starts)
    ).scan()
    reads = _AccessMap(scan)
    for link, access in scan.links.items():
        target = resolve(environment.files, link)
        if access.open and target and reads.at(target).open:
            reads.marks[link] = access
    return reads


def _scan_writes(
    environment: Environment, judge: AccessJudge, grants: Sequence[PathPattern]
) -> _AccessMap:
    names = _names(environment, Subject.WRITE, Subject.DELETE)
    roots = {
        pattern: _real(environment, join_path(pattern.stem(environment.roots)))
        for pattern in grants
    }
    names.add_guardrails(environment, [environment.workspace, *roots.values()])
    for pattern, root in roots.items():
        names.add_pattern(pattern, root)
    outside = [root for root in roots.values() if not within(root, environment.workspace)]
    scan = TreeScanner(
        Subject.WRITE, environment, judge, names, nearby(environment.files, outside)
    ).scan()
    _keep_to_named_folders(scan, environment.workspace, roots)
    writes = _AccessMap(scan)
    for link, access in scan.links.items():
        if not access.open and writes.at(link).open:
            note = f"nothing can be added beside or above {link}: a link cannot be protected alone"
            _freeze_folders_above(link, writes, environment, Tightening(access.by, note))
    if (
        not writes.at(environment.workspace).open
        and writes.at(posixpath.dirname(environment.workspace)).open
    ):
        note = "nothing can be added to the folders above the workspace, which is partly closed"
        _freeze_folders_above(
            environment.workspace, writes, environment, Tightening(frozenset(), note)
        )
    _close_above_the_workspace(writes, environment.workspace)
    for name in _READ_AT_START:
        path = f"{environment.workspace}/{name}"
        folder = _real(environment, posixpath.dirname(path))
        if environment.files.kind(folder) and not environment.files.kind(_real(environment, path)):
            writes.close(ForcedClosure(folder, writes.at(path), f"{name} must stay absent"))
    return writes


def _close_above_the_workspace(writes: _AccessMap, workspace: str) -> None:
    """Close open folders above a closed one that holds the workspace, or srt would close it."""
    own = writes.at(workspace)
    outer = list(
        itertools.dropwhile(lambda path: writes.at(path).open, self_and_parents(workspace))
    )
    for folder in outer if own.open else ():
        if (access := writes.at(folder)).open and folder in writes.marks:
            writes.marks[folder] = AccessDecision(False)
            note = f"{folder} is closed, because the workspace lies in a closed folder in it"
            writes.tightenings.append(Tightening(access.by, note))


def _keep_to_named_folders(scan: ScanResult, workspace: str, roots: dict[PathPattern, str]) -> None:
    """Open only what is named outside, since the disk cannot be searched for guardrails."""
    whole = {workspace, *(root for pattern, root in roots.items() if pattern.is_tree)}
    partly = set(roots.values())
    for path, access in scan.marks.items():
        above = set(self_and_parents(path))
        if access.open and not (above & whole or (access.by and above & partly)):
            scan.marks[path] = AccessDecision(False)
            note = "outside the workspace, only folders that a rule names are opened"
            if access.by:
                scan.tightenings.append(Tightening(access.by, note))


def _freeze_folders_above(
    path: str, writes: _AccessMap, environment: Environment, tightening: Tightening
) -> None:
    """Open what is in these folders one by one, instead of the folders themselves."""
    for folder in reversed(list(self_and_parents(posixpath.dirname(path)))):
        access = writes.at(folder)
        if access.open:
            for name, kind in environment.files.entries(folder).items():
                if kind is not Kind.LINK:
                    writes.marks.setdefault(posixpath.join(folder, name), access)
            writes.marks[folder] = AccessDecision(False, tightening.concerns)
            writes.tightenings.append(tightening._replace(concerns=tightening.concerns | access.by))


def _lists(environment: Environment, reads: _AccessMap, writes: _AccessMap) -> PathLists:
    files = environment.files
    hidden = [path for path in reads.edges(open=False) if files.kind(path)]
    revealed = [p for p in reads.edges(open=True) if p != "/" and files.kind(p) and _is_text(p)]
    srts_own = (_real(environment, path.format(home=environment.home)) for path in _OPENED_BY_SRT)
    unwanted = {
        p for p in srts_own if files.kind(p) and not (writes.at(p).open and reads.at(p).open)
    }
    read_only = _outermost(sorted({*writes.edges(open=False), *unwanted} - {"/"}))
    _record_forced_closures(read_only, writes, environment)
    changes = (p for p, access in writes.marks.items() if access != writes.at(posixpath.dirname(p)))
    for path in {*hidden, *changes}:
        if (access := writes.at(path)).open and not reads.at(path).open:
            note = f"{path} cannot be read, and so cannot be written"
            writes.tightenings.append(Tightening(reads.at(path).by | access.by, note))
    # srt makes whatever is writable readable too.
    candidates = {
        *writes.edges(open=True),
        *(p for p in revealed if files.kind(p) is not Kind.LINK),
    }
    writable = [
        p for p in sorted(candidates) if writes.at(p).open and reads.at(p).open and _is_text(p)
    ]
    return PathLists(
        writable=writable,
        read_only=read_only,
        hidden=hidden,
        revealed=revealed,
        new_folders=[path for path in writable if path in writes.absent_folders],
        closed_folders=writes.absent_folders.intersection(read_only),
        tightenings=reads.tightenings + writes.tightenings,
    )


def _remount_buried_folders(
    paths: PathLists, environment: Environment, writes: _AccessMap
) -> PathLists:
    """Restore what is writable in a revealed, read-only folder, which srt mounts over it.

    A folder that is hidden and revealed by its own name is mounted after that. A file is not.
    """
    covers = {path for path in paths.revealed if not paths.can_write(path)}
    buried = [path for path in paths.writable if not covers.isdisjoint(self_and_parents(path))]
    folders = [
        p for p in buried if environment.files.kind(p) is Kind.DIRECTORY or p in paths.new_folders
    ]
    files = set(buried) - set(folders)
    note = "is read-only, because it lies in a read-only exception to a hidden folder"
    return structs.replace(
        paths,
        writable=[path for path in paths.writable if path not in files],
        hidden=sorted({*paths.hidden, *folders}),
        revealed=sorted({*paths.revealed, *folders}),
        tightenings=paths.tightenings
        + [Tightening(writes.at(path).by, f"{path} {note}") for path in files],
    )


def _record_forced_closures(
    read_only: list[str], writes: _AccessMap, environment: Environment
) -> None:
    closed = {path: writes.at(path).by for path in read_only}
    for path, access in writes.marks.items():
        if access.open and (
            folder := next(filter(closed.__contains__, self_and_parents(path)), None)
        ):
            writes.marks[path] = AccessDecision(False)
            note = f"{path} is closed, because srt opens nothing inside the closed {folder}"
            writes.tightenings.append(Tightening(access.by | closed[folder], note))
    for path, by in closed.items():
        missing = [step for step in self_and_parents(path) if not environment.files.kind(step)]
        if len(missing) > 1:
            note = f"{missing[-1]} cannot be created, because it would hold a closed path"
            writes.tightenings.append(Tightening(by | writes.at(missing[-1]).by, note))


def _outermost(paths: list[str]) -> list[str]:
    listed = set(paths)
    return [path for path in paths if listed.isdisjoint(self_and_parents(posixpath.dirname(path)))]


def _real(environment: Environment, path: str) -> str:
    return resolve(environment.files, path) or path


def _is_text(path: str) -> bool:
    return path.encode(errors="replace").decode() == path
