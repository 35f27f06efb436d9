"""The environment that a suite describes, which exists only in memory."""

import posixpath
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from handrail.effects.environment import SUITE_HOME, SUITE_WORKSPACE, Environment
from handrail.effects.files import MemoryFiles, expand_home
from handrail.effects.git.described import DescribedGit, DescribedRepository
from handrail.model.effects import Json
from handrail.model.roots import Roots

SUITE_ROOTS = Roots(SUITE_WORKSPACE, SUITE_HOME)


def suite_environment(
    files: Iterable[str] | Mapping[str, str] = (),
    links: Mapping[str, str] | None = None,
    git: Json | None = None,
    roots: Roots = SUITE_ROOTS,
) -> Environment:
    """Build the environment that a suite's `files`, `links` and `git` keys describe."""

    def placed(name: str) -> str:
        return posixpath.join(roots.workspace, expand_home(name, roots.home))

    contents = files if isinstance(files, Mapping) else dict.fromkeys(files, "")
    tree = {f"{roots.workspace}/": "", **{placed(name): text for name, text in contents.items()}}
    repositories = {}
    if git is not None:
        worktrees = [placed(folder) for folder in git.get("worktrees", ())]
        repository = replace(DescribedRepository(**git), worktrees=worktrees)
        tree = repository.files(roots.workspace) | tree
        repositories[f"{roots.workspace}/.git"] = repository
    targets = {placed(name): expand_home(to, roots.home) for name, to in (links or {}).items()}
    return Environment(
        MemoryFiles(tree, targets),
        roots.workspace,
        roots.home,
        described=DescribedGit(repositories),
    ).with_git_hook()
