"""The updates of refs that git passes to its pre-push and pre-receive hooks."""

import re
import shlex
from collections.abc import Iterator
from typing import Literal, NamedTuple

from handrail.effects.git.repository import BRANCH_PREFIX, TAG_PREFIX
from handrail.guard.changes import OBJECT_NAME, Checkout
from handrail.model.errors import InputError
from handrail.model.facts import NO_BRANCH
from handrail.model.git import GitRefused

_OLD, _NEW, _REF = f"(?P<old>{OBJECT_NAME})", f"(?P<new>{OBJECT_NAME})", "(?P<ref>refs/[^ ]+|HEAD)"
PRE_PUSH_LINE = re.compile(f".+ {_NEW} {_REF} {_OLD}")
PRE_RECEIVE_LINE = re.compile(f"{_OLD} {_NEW} {_REF}")

_SHORT_NAME = re.compile(r"refs/(?:heads|tags)/(?!(?:refs|heads|tags)/|(?:HEAD|tag)$)(\w.*)")
"""Matches a branch or a tag whose own name `git push` cannot take for something else."""
_OPTIONS = {"push": [], "force-push": ["--force"], "delete": ["--delete"]}


class RefUpdate(NamedTuple):
    """What a push does to one ref. An object's name is None where the ref does not exist."""

    verb: Literal["push", "force-push", "delete"]
    ref: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        return f"{self.verb} {self.ref}"

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that it changes are judged apart, so it has none."""
        return ()

    @property
    def branch(self) -> str:
        """The branch that is updated. A tag has none."""
        is_branch = self.ref.startswith(BRANCH_PREFIX)
        return self.ref.removeprefix(BRANCH_PREFIX) if is_branch else NO_BRANCH

    @property
    def name(self) -> str:
        """The ref as people write it in a command or a rule."""
        return short[1] if (short := _SHORT_NAME.fullmatch(self.ref)) else self.ref

    def command(self, remote: str) -> str:
        """Spell the `git push` that makes this update and no other."""
        return shlex.join(["git", "push", *_OPTIONS[self.verb], remote, self.name])


def read_updates(text: str, form: re.Pattern[str], repository: Checkout) -> Iterator[RefUpdate]:
    """Read a hook's standard input, and ask the repository which updates need force."""
    for line in filter(None, text.split("\n")):
        fields = form.fullmatch(line.removesuffix("\r"))
        if not fields:
            raise InputError(f"standard input is not git's list of ref updates: `{line[:200]}`")
        old, new = (fields[side] if fields[side].strip("0") else None for side in ("old", "new"))
        if new is None:
            yield RefUpdate("delete", fields["ref"], old, new)
        elif old and not _is_fast_forward(repository, fields["ref"], old, new):
            yield RefUpdate("force-push", fields["ref"], old, new)
        else:
            yield RefUpdate("push", fields["ref"], old, new)


def _is_fast_forward(repository: Checkout, ref: str, old: str, new: str) -> bool:
    """Follow git, which needs force to move a tag, or to replace a commit that it does not have."""
    if ref.startswith(TAG_PREFIX):
        return old == new
    try:
        repository.git("merge-base", "--is-ancestor", old, new)
    except GitRefused:
        return False
    return True
