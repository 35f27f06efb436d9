"""Which policy the guard judges by, so that a change cannot approve itself."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from handrail.analysis.revisions import NoPolicyAtRef, load_policy_at, locating_at
from handrail.compiler.bundle import compile_policy
from handrail.effects.environment import Environment
from handrail.guard.changes import Checkout, FileChange
from handrail.language.layers import join_layers
from handrail.language.loader import POLICY_FILE, no_policy
from handrail.language.policy import Policy
from handrail.model.errors import InputError
from handrail.model.layers import PROJECT_LAYER, Layer, LayerKind
from handrail.model.roots import Roots
from handrail.opa.engine import Engine
from handrail.opa.folder_policies import folder_layers
from handrail.opa.judge import Judge
from handrail.opa.loading import (
    LayeredPolicy,
    NoLayer,
    cited_name,
    guarded_files,
    load_for_enforcement,
    load_layer,
)
from handrail.opa.project import Project


class PolicyFinder(Struct, frozen=True):
    """Finds the layers for a checkout, given `--policy`, `--root` and `--baseline`."""

    checkout: Checkout
    policy: Path | None
    root: Path | None
    opa: Engine
    baselines: tuple[Path, ...] = ()

    def judge_at(self, ref: str) -> Judge:
        """Use the policies that `ref` has, so that a branch cannot edit, add or drop one.

        A policy outside the repository is read as it is now, since no branch can change it.
        """
        return self._judge_at(ref, self._own_policy_at(ref))

    def _judge_at(self, ref: str, own: Policy | None) -> Judge:
        if own or not self.policy:
            folder = own.modules[0].file.path.parent if own else self.checkout.top
            if judge := self._judge_layers_at(ref, own, self._unresolved(self.root or folder)):
                return judge
        step = "merge the policy first" + ("" if self.policy else ", or name one with --policy")
        name = self.policy or POLICY_FILE
        raise NoLayer(f"`{ref}` has no {name} to judge the changes by; {step}")

    def judges_of_staged(self, changes: Sequence[FileChange]) -> list[Judge]:
        """Use the layers on disk, and HEAD's too unless a person is asked about the difference."""
        committed = None
        with suppress(InputError):  # HEAD may have none, or a broken one that is being mended
            if own := self._own_policy_at("HEAD"):
                committed = self._judge_at("HEAD", own)
        project = Project.locate(self.policy, self.root, required=False, baselines=self.baselines)
        if not (project.policy_file and project.policy_file.exists()):
            if committed:
                return [committed]
            if self.policy or project.policy_file:
                raise InputError(
                    f"neither the working tree nor HEAD has a sound {self.policy or POLICY_FILE}; "
                    "on a branch that has no policy, a person can commit or push with --no-verify"
                )
            if not project.layer_files():
                raise NoLayer(str(no_policy(Path.cwd())))
        on_disk = self._judge(LayeredPolicy(project).policy(), project.workspace.resolve())
        guarded = {*map(Path, on_disk.environment.guardrails), *guardrails_by_folder(on_disk)}
        staged = {self.checkout.top / path for change in changes for path in change.paths}
        if not committed or (staged & guarded and not self._has_unstaged_edits(on_disk, committed)):
            return [on_disk]
        is_same = on_disk.profile.revision == committed.profile.revision
        return [on_disk] if is_same else [on_disk, committed]

    def _has_unstaged_edits(self, *judges: Judge) -> bool:
        """Tell whether a protected file differs from what a person is asked to approve."""
        guarded = {Path(path) for judge in judges for path in judge.environment.guardrails}
        return any(self.checkout.top / path in guarded for path in self.checkout.unstaged())

    def judge_of_server(self) -> Judge:
        """Use only files on the server's disk, since a pusher can write to any branch."""
        own = self.checkout.top / POLICY_FILE
        policy = self.policy or (own if os.path.lexists(own) else None)
        files = Project(policy, self.checkout.top, self.baselines).layer_files()
        if not (policy or any(layer.kind is LayerKind.MANAGED for layer in files)):
            raise NoLayer(f"there is no {own} to judge pushes by; put one there, or give --policy")
        policies = {layer: load_layer(layer, file) for layer, file in files.items()}
        return self._judge(join_layers(policies), self.checkout.top)

    def _own_policy_at(self, ref: str) -> Policy | None:
        for path in self._candidates():
            with suppress(NoPolicyAtRef):
                if self._is_tracked(path):
                    return load_policy_at(path, ref, to_enforce=True)
                return load_for_enforcement(path)
        return None

    def _judge_layers_at(self, ref: str, own: Policy | None, workspace: Path) -> Judge | None:
        outer = Project(None, workspace, self.baselines).layer_files()
        policies = {layer: self._layer_at(ref, layer, file) for layer, file in outer.items()}
        if own:
            policies[PROJECT_LAYER] = own
        imported = {file for policy in policies.values() for file in policy.files}
        commit = self.checkout.commit(ref)
        listing = self.checkout.files_at(commit)
        names = (name for name in listing if name.endswith(f"/{POLICY_FILE}"))
        files = (self.checkout.top / name for name in names)
        with locating_at(self.checkout.top, commit) as locate:
            for layer, file in folder_layers(workspace, files).items():
                if file not in imported:
                    policies[layer] = load_layer(layer, file, locate)
        return self._judge(join_layers(policies), workspace) if policies else None

    def _layer_at(self, ref: str, layer: Layer, file: Path) -> Policy:
        """Read a file that `ref` lacks as it is now, such as a baseline that CI has fetched."""
        if self._is_tracked(file) and not self._is_nested(file):
            with suppress(NoPolicyAtRef):
                return load_policy_at(file, ref, to_enforce=True, name=cited_name(layer, file))
        return load_layer(layer, file)

    def _is_nested(self, file: Path) -> bool:
        """Tell whether a file lies in a clone of its own inside the checkout."""
        folders = Path(os.path.abspath(file)).parents
        return any(self.checkout.top in top.parents and (top / ".git").is_dir() for top in folders)

    def _judge(self, policy: Policy, workspace: Path) -> Judge:
        environment = Environment.real(workspace, guarded_files(policy))
        # Imports are guarded by their spelling too, or a link on the way could be turned.
        roots = Roots(os.path.abspath(policy.modules[0].file.path.parent), environment.home)
        spelled = [Path(module.file.path) for module in policy.modules]
        spelled += [Path(roots.folder(name.anchor), *name.fixed) for name in policy.guarded_imports]
        guardrails = dict.fromkeys((*environment.guardrails, *map(os.path.abspath, spelled)))
        environment = replace(environment, workspace=str(workspace), guardrails=tuple(guardrails))
        return Judge(self.opa, compile_policy(policy), environment)

    def _candidates(self) -> list[Path]:
        if self.policy:
            return [self.policy]
        here = Path.cwd()
        folders = [path for path in (here, *here.parents) if path.is_relative_to(self.checkout.top)]
        folders.reverse()  # the outermost is the project's
        if self.root:
            folders.append(self.root)
        return [folder / POLICY_FILE for folder in folders]

    def _is_tracked(self, path: Path) -> bool:
        """Check each step of the way to the path, since a branch can add a link that leads out."""
        written = Path(os.path.abspath(path))
        steps = (Path(os.path.realpath(step)) for step in (path, written, *written.parents))
        return any(step.is_relative_to(self.checkout.top) for step in steps)

    def _unresolved(self, folder: Path) -> Path:
        """Follow no link inside the repository, since the branch may have made it."""
        written = Path(os.path.abspath(folder))
        is_inside = written.is_relative_to(self.checkout.top)
        return written if is_inside else Path(os.path.realpath(folder))


def guardrails_by_folder(judge: Judge) -> Mapping[Path, Sequence[Path]]:
    """List the judge's protected files under each folder above them."""
    below: dict[Path, list[Path]] = defaultdict(list)
    for guardrail in map(Path, judge.environment.guardrails):
        for folder in guardrail.parents:
            below[folder].append(guardrail)
    return below
