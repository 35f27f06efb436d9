"""Which branch a command leaves checked out, for the conditions of the rest of the line."""

import posixpath
import re
from collections.abc import Callable

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers.git import repository
from handrail.effects.facts.branches import Branches, BranchTracker
from handrail.effects.facts.changes import Alteration
from handrail.effects.git.history import UnreadableRepository
from handrail.effects.git.repository import BRANCH_PREFIX
from handrail.effects.git.worktrees import Worktree
from handrail.model.effects import UNKNOWN
from handrail.model.facts import NO_BRANCH

_NO_BRANCH_NAME = re.compile(r".*([~^:]|@\{).*|[A-Z_]+_HEAD|(refs|tags|origin)/.*|[0-9a-f]{40,}")
_MAY_BE_COMMIT = re.compile(r"[0-9a-f]{7,}|v?[0-9]+\.[0-9].*")
_PULL_REQUEST = re.compile(r"[#!]?[0-9]*|.*:.*")
_PREVIOUS = ("-", "@{-1}")


def follow(context: CommandContext) -> None:
    """Note where any command's branch differs from its folder's, and what it switches to."""
    facts, title = context.collector.facts, context.parsed.entry.title
    if facts is None or "dry-run" in context.traits:
        return
    if title.startswith("git ") and repository.git_dir(context) and not context.found.branches:
        context.found.branches += current(context)
    if reader := _READERS.get(title):
        try:
            reader(context)
        except UnreadableRepository:
            _switch(context, [None])


def current(context: CommandContext) -> Branches:
    """List the branches that may be checked out in the repository that a command works on."""
    return _tracker(context).of(_worktree(context))


def check_out(context: CommandContext, named: str, created: str | None) -> None:
    """Follow `git switch` or `git checkout`, which is given a revision and may create a branch."""
    if context.collector.facts is None:
        return
    parsed = context.parsed
    if created:
        _switch(context, [_known(created)])
    elif parsed.has("--detach"):
        _switch(context, [NO_BRANCH])
    elif parsed.entry.title == "git switch" and named not in _PREVIOUS and "@" not in named:
        _switch(context, [_known(named)])
    elif named not in ("HEAD", "@"):
        _switch(context, _meant_by(context, named))


def _meant_by(context: CommandContext, word: str) -> Branches:
    """Find the branch that a revision names. Any other revision detaches `HEAD`."""
    if word in _PREVIOUS:
        return _tracker(context).previous(_worktree(context))
    if UNKNOWN in word or word.startswith("@{-") or not repository.is_known(context):
        return [None]
    opened = repository.of(context)
    if word in opened.planned.branches or word in opened.branches():
        return [word]
    if word in opened.planned.revisions:  # the line has made a branch or a tag of this name
        return [word, NO_BRANCH] if word in opened.planned.tags else [word]
    if _NO_BRANCH_NAME.fullmatch(word) or repository.resolve(context, word):
        return [NO_BRANCH]
    return [None if _MAY_BE_COMMIT.fullmatch(word) else word]


def _rename(context: CommandContext) -> None:
    *old, new = context.parsed.arguments or [""]
    if new and context.parsed.has("--move"):
        renamed = [_renamed(branch, old[0] if old else branch, new) for branch in current(context)]
        if renamed != current(context):
            _switch(context, renamed)


def _renamed(branch: str | None, old: str | None, new: str) -> str | None:
    if branch == old:
        return _known(new)
    return None if old and UNKNOWN in old else branch


def _rebase(context: CommandContext) -> None:
    parsed = context.parsed
    words = parsed.arguments if parsed.has("--root") else parsed.arguments[1:]
    if parsed.has("--continue", "--abort", "--skip"):
        _switch(context, [branch or None for branch in current(context)])
    elif words and words[0] != "HEAD":
        _switch(context, _meant_by(context, words[0]))


def _stash_branch(context: CommandContext) -> None:
    _switch(context, [_known(name) for name in context.parsed.arguments[:1]] or [None])


def _symbolic_ref(context: CommandContext) -> None:
    name, target = [*context.parsed.arguments, "", ""][:2]
    if UNKNOWN in name or (name == "HEAD" and target):
        is_branch = name == "HEAD" and target.startswith(BRANCH_PREFIX)
        _switch(context, [_known(target.removeprefix(BRANCH_PREFIX)) if is_branch else None])


def _pull_request(context: CommandContext) -> None:
    parsed = context.parsed
    word = next(iter(parsed.arguments), "")
    named = parsed.value("--branch", "-b") or (UNKNOWN if _PULL_REQUEST.fullmatch(word) else word)
    _switch(context, [NO_BRANCH if parsed.has("--detach") else _known(named)])


def _issue_branch(context: CommandContext) -> None:
    if context.parsed.has("--checkout"):
        _switch(context, [_known(context.parsed.value("--name") or UNKNOWN)])


def _add_worktree(context: CommandContext) -> None:
    parsed = context.parsed
    folder, *revision = parsed.arguments or [UNKNOWN]
    if created := parsed.value("-b", "-B"):
        branches: Branches = [_known(created)]
    elif parsed.has("--detach") or revision == ["HEAD"]:
        branches = [NO_BRANCH]
    elif revision:
        branches = _meant_by(context, revision[0])
    else:
        branches = [_known(posixpath.basename(folder.rstrip("/")))]
    note_worktree(context, folder, branches)


def _move_worktree(context: CommandContext) -> None:
    origin, folder = [*context.parsed.arguments, UNKNOWN, UNKNOWN][:2]
    note_worktree(context, folder, _tracker(context).at(context.locate(origin)))
    context.alter(Alteration.OLDER, folder)


def _init(context: CommandContext) -> None:
    top = context.locate(next(iter(context.parsed.arguments), "."))
    branch = _known(context.parsed.value("--initial-branch") or UNKNOWN)
    if top and not context.kind(f"{top}/.git"):
        context.later(lambda _: _tracker(context).add_worktree(top, [branch], context.call.depth))


def note_worktree(context: CommandContext, folder: str, branches: Branches = (None,)) -> None:
    """Note that a folder becomes a new worktree, with files that cannot be seen yet."""
    if context.collector.facts and (top := context.locate(folder)):
        context.alter(Alteration.CHECKED_OUT, top)
        context.later(lambda _: _tracker(context).add_worktree(top, branches, context.call.depth))


def _switch_to_unknown(context: CommandContext) -> None:
    _switch(context, [None])


def _push_to_unknown(context: CommandContext) -> None:
    context.found.branches.append(None)


def _switch(context: CommandContext, branches: Branches) -> None:
    worktree = _worktree(context)
    context.later(lambda _: _tracker(context).switch(worktree, branches, context.call.depth))


def _worktree(context: CommandContext) -> Worktree | None:
    if repository.git_dir(context):
        return repository.of(context).worktree if repository.is_known(context) else None
    return _tracker(context).worktree_at(context.locate("."))


def _tracker(context: CommandContext) -> BranchTracker:
    assert context.collector.facts
    return context.collector.facts.branches


def _known(name: str) -> str | None:
    return None if UNKNOWN in name else name


_READERS: dict[str, Callable[[CommandContext], None]] = {
    "git branch": _rename,
    "git init": _init,
    "git rebase": _rebase,
    "git stash branch": _stash_branch,
    "git symbolic-ref": _symbolic_ref,
    "git worktree add": _add_worktree,
    "git worktree move": _move_worktree,
    "gh issue develop": _issue_branch,
    **dict.fromkeys(("gh pr checkout", "gh co", "glab mr checkout"), _pull_request),
    **dict.fromkeys(("git bisect", "git flow"), _switch_to_unknown),
    **dict.fromkeys(("git subtree push", "git send-pack"), _push_to_unknown),
}
