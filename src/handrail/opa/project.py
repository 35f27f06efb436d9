"""A workspace on this machine, and the files of the layers that govern it."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from handrail.effects.files import RealFiles
from handrail.effects.git.worktrees import main_copy
from handrail.language.loader import POLICY_FILE, find_policy, nearest_policy, no_policy
from handrail.model.documents import require_workspace
from handrail.model.folders import managed_folder, user_folder
from handrail.model.layers import Layer, LayerKind
from handrail.opa.baseline import server_file


class Project(Struct, frozen=True):
    """A workspace and its own policy."""

    policy_file: Path | None
    """None where only other layers, or a running OPA, have rules for it."""
    workspace: Path
    baselines: tuple[Path, ...] = ()
    """Further managed layers."""
    trusted: bool = True
    """If not, its own policy only tightens."""
    alone: bool = False
    """Only its own policy and the baselines count, so that it is the same on every machine."""

    @classmethod
    def locate(
        cls,
        policy: Path | None = None,
        root: Path | None = None,
        *,
        required: bool = True,
        baselines: Iterable[Path] = (),
        start: Path | None = None,
    ) -> "Project":
        """Find the project around a folder, by default the current one.

        The workspace is the folder of its policy, else the repository's top, else that folder.
        If `required`, it is an error that there is no layer at all.
        """
        require_workspace(root)
        start = Path(os.path.abspath(start or "."))
        if policy:
            workspace = policy.parent
        else:
            policy, workspace = _policy_and_workspace(start)
            if root and not policy:
                policy, _ = _policy_and_workspace(Path(os.path.abspath(root)))
        project = cls(policy, (root or workspace).absolute(), tuple(baselines))
        if required and not project.layer_files():
            raise no_policy(start)
        return project

    @classmethod
    def nearest(
        cls,
        policy: Path | None = None,
        root: Path | None = None,
        *,
        required: bool = True,
        baselines: Iterable[Path] = (),
    ) -> "Project":
        """Take the nearest policy alone, as the verbs do that work on one policy."""
        policy = policy or (find_policy if required else nearest_policy)(Path.cwd(), root)
        workspace = cls.locate(policy, root, required=False).workspace if policy or root else None
        return cls(policy, workspace or Path.cwd(), tuple(baselines), alone=True)

    def layer_files(self) -> dict[Layer, Path]:
        """Return the main file of each layer that there is now, but for the folders' layers."""
        places = {
            Layer(LayerKind.MANAGED): managed_folder() / POLICY_FILE,
            **baseline_layers([server_file()]),
            Layer(LayerKind.USER): user_folder() / POLICY_FILE,
        }
        files = {
            layer: file for layer, file in places.items() if not self.alone and _may_exist(file)
        }
        files |= baseline_layers(self.baselines)
        if self.policy_file:
            files[Layer(trusted=self.trusted)] = self.policy_file
        return files


def baseline_layers(files: Iterable[Path]) -> dict[Layer, Path]:
    """Return a managed layer for each file that `--baseline` names."""
    return {Layer(LayerKind.MANAGED, str(file)): file for file in files}


def _policy_and_workspace(start: Path) -> tuple[Path | None, Path]:
    """Take the outermost policy of the nearest repository that has one, or else the nearest."""
    upwards = (start, *start.parents)
    tops = [folder for folder in upwards if os.path.lexists(folder / ".git")]
    # A dangling link is a broken policy, not a reason to obey another.
    holders = [folder for folder in upwards if os.path.lexists(folder / POLICY_FILE)]
    for top in tops:
        if inside := [folder for folder in holders if folder.is_relative_to(top)]:
            return inside[-1] / POLICY_FILE, inside[-1]
        # A linked worktree lacks a policy that is not committed, or not on its branch.
        real = os.path.realpath(top)
        main = main_copy(RealFiles(real), real)
        if main and os.path.lexists(policy := Path(main, POLICY_FILE)):
            return policy, top
    if holders:
        return holders[0] / POLICY_FILE, holders[0]
    return None, tops[0] if tops else start


def _may_exist(file: Path) -> bool:
    """Count a file in a closed folder, or behind a dangling link, so that its layer is broken."""
    try:
        file.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return os.path.islink(file.parent) and not os.path.exists(file.parent)
    except OSError:
        pass
    return True
