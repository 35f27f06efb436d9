"""The policy that `handrail init` writes, and the suite that shows what it does."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from handrail.model.documents import require_workspace
from handrail.model.effects import Json
from handrail.onboarding.detection import ProjectFacts, detect_project
from handrail.onboarding.drafts import is_writable, spell_path
from handrail.onboarding.files import suite_path, suite_text, write_new
from handrail.patterns.glob import WILD, collapse

_MAX_MIGRATION_FOLDERS = 4


class Section(NamedTuple):
    """A paragraph of the starter policy, and the cases that show it."""

    text: str
    cases: list[Json]


_HEADING = """\
# What coding agents may do here. The narrowest rule that matches decides, wherever it stands.
# What no rule covers is left to the agent's own settings, except that pushing, deleting, and
# writing to pull requests and issues ask. Try a command: handrail probe --command 'git push -f'
"""

_BASICS = Section(
    """\
use safe-commands  # ls, rg, git status and the like; `handrail packs NAME` shows a pack
use secrets  # .env files, keys and tokens are not read
use git-safety  # no force-pushes; discarding work asks
use databases  # dropping or emptying one asks
use infrastructure  # so does deleting in a cloud or a cluster,
use machine  # changing disks and services,
use publishing  # and making something public
use mcp  # what the tools of GitHub's, Linear's and other MCP servers do
use local-changes  # commits, branches and new folders need no prompt
""",
    [
        {"command": "git status && rg TODO", "expect": "allow", "preapproved": True},
        {"command": "git add -A && git commit -m Fix", "expect": "allow", "preapproved": True},
        {"command": "git switch -c topic", "expect": "allow", "preapproved": True},
        {"command": "git commit -m Fix", "mode": "plan", "expect": "deny"},
        {"command": "cat .env", "expect": "deny"},
        {"read": "~/.ssh/id_ed25519", "expect": "deny"},
        {"read": ".env.example", "expect": "allow"},
        {"command": "git push origin main", "expect": "ask"},
        {"command": "git push --force origin main", "expect": "deny"},
        {"command": "git reset --hard", "expect": "ask"},
    ],
)

_OUTSIDE = "outside the workspace -> write in the workspace, or in /tmp"
_TEMPORARY = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")

_BOUNDARY = Section(
    f"""\
# Outside the workspace, only temporary files, other worktrees and the agent's notes are written.
write path ../** deny: {_OUTSIDE}  # import-loosens
write path ../** allow when worktree
use scratch-files  # the import that is meant to loosen that deny

# Deleting asks, unless nothing is lost.
delete path ./** allow when created  # by the agent, in this session
use build-output  # dist, target and the like, if git ignores them
""",
    [
        {"write": "README.md", "expect": "allow"},
        {"command": "echo 'alias ls=sl' >> ~/.bashrc", "expect": "deny"},
        {"command": "git diff > /tmp/changes.patch && rm /tmp/changes.patch", "expect": "allow"},
        {"command": "rm README.md", "expect": "ask"},
        {"command": "echo x > try.py && rm try.py", "expect": "allow"},
    ],
)


def write_starter(policy: Path, others: Mapping[Path, str] | None = None) -> list[Path]:
    """Write a starter for the repository in the policy's folder, with any other files."""
    require_workspace(policy.parent)
    texts = starter_files(detect_project(policy.parent), policy) | dict(others or {})
    write_new(texts, "init overwrites nothing, so edit that file or move it away")
    return list(texts)


def starter_files(found: ProjectFacts, policy: Path) -> dict[Path, str]:
    """Give the text of the policy and of its suite."""
    boundary = [_BOUNDARY, *_surroundings(policy.parent.resolve(), Path.home().resolve())]
    sections = [_BASICS, *_checks(found), *boundary, *_migrations(found)]
    cases = [case for section in sections for case in section.cases]
    heading = "What the policy decides. Add a case with each rule, and run `handrail test`."
    return {
        policy: "\n".join([_HEADING, *(section.text for section in sections)]),
        suite_path(policy): suite_text(heading, policy, cases),
    }


def _checks(found: ProjectFacts) -> Iterator[Section]:
    if not found.tools:
        yield Section(
            "# Allow this project's tests and checks, as in: command make test allow\n", []
        )
        return
    packs = [
        f"use {tool.pack}  # {tool.example} and the like\n" for tool in found.tools if tool.pack
    ]
    rules = [f"command {pattern} allow\n" for tool in found.tools for pattern in tool.commands]
    builds = [
        f"command {pattern} allow when mode chat\n"
        for tool in found.tools
        for pattern in tool.builds
    ]
    yield Section(
        "".join(["# This project's builds, tests and checks.\n", *packs, *rules, *builds]),
        [
            {"command": tool.example, "expect": "allow", "source": "workspace"}
            for tool in found.tools
        ],
    )


def _surroundings(workspace: Path, home: Path) -> Iterator[Section]:
    """Close home and the workspace's neighbours where they lie in a temporary folder."""
    spelled = (
        spell_path(f"{os.path.relpath(folder.parent, workspace)}/{folder.name}")
        for folder in ([home] if home in workspace.parents else [workspace.parent, home])
        if any(Path(temporary) in folder.parents for temporary in _TEMPORARY)
        if not folder.is_relative_to(workspace)
    )
    if rules := "".join(
        f"write path {path}/** deny unless worktree: {_OUTSIDE}\n" for path in spelled
    ):
        yield Section(f"# Home and the workspace's neighbours are not temporary.\n{rules}", [])


def _migrations(found: ProjectFacts) -> Iterator[Section]:
    if not found.migrations:
        return
    # `check` takes a quoted star for a mistake, and a wildcard matches a star too.
    folders = tuple(collapse(folder.replace("*", WILD)) for folder in found.migrations)
    if len(folders) > _MAX_MIGRATION_FOLDERS:
        folders = tuple(sorted({f"{WILD * 2}/{path.rpartition('/')[2]}" for path in folders}))
    rules = [
        f"write path ./{spell_path(folder)}/** ask: a migration changes stored data\n"
        for folder in folders
    ]
    yield Section(
        "".join(["# A person looks at each change to a migration.\n", *dict.fromkeys(rules)]),
        [
            {"write": f"./{folder}/0002_example.sql", "expect": "ask"}
            for folder in found.migrations[:1]
            if is_writable(folder) and WILD not in folder
        ],
    )
