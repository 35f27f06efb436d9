"""The policy as it is on disk now, and the one way in which the page writes to it."""

import codecs
import hashlib
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from handrail.compiler.bundle import Bundle
from handrail.effects.environment import Environment
from handrail.language.edits import EditRefused
from handrail.language.imports import Locate
from handrail.language.loader import parse_policy
from handrail.language.policy import Policy
from handrail.model.documents import read_bytes, read_text, write_atomically
from handrail.model.layers import Layer, LayerKind
from handrail.opa.engine import Engine
from handrail.opa.judge import Judge
from handrail.opa.loading import LayeredPolicy, guarded_files, load_layer
from handrail.opa.project import Project


class PolicySnapshot(Struct, frozen=True, dict=True):
    """The policy as it was at one moment, with its text."""

    text: str
    """Of the project's main file."""
    policy: Policy
    """All of its layers."""
    bundle: Bundle

    @cached_property
    def own(self) -> Policy:
        """The project's layer, which alone the page edits. It is empty if there is none."""
        own = (part for part in self.policy.layers if part.layer.kind is LayerKind.PROJECT)
        return next(own, None) or parse_policy("")

    @cached_property
    def version(self) -> str:
        """A digest that, unlike the bundle's revision, changes with a comment too."""
        lines = [module.file.lines for part in self.policy.layers for module in part.modules]
        return digest((self.text, lines, self.policy.catalogue_additions))


class LivePolicy:
    """A project's layers, which are read again whenever they change."""

    def __init__(self, project: Project, opa: Engine) -> None:
        self.path, self.workspace, self._opa = project.policy_file, project.workspace, opa
        self._policy = LayeredPolicy(project, self._load)
        self._text = ""

    def current(self) -> PolicySnapshot:
        """Return the policy as it is on disk. A broken one raises."""
        policy, bundle = self._policy.current()
        return PolicySnapshot(self._text, policy, bundle)

    def judge(self, snapshot: PolicySnapshot) -> Judge:
        """Give a judge for a snapshot, on this machine's files."""
        environment = Environment.real(self.workspace, guarded_files(snapshot.policy))
        return Judge(self._opa, snapshot.bundle, environment)

    def save(self, snapshot: PolicySnapshot, text: str) -> None:
        """Replace the text that `snapshot` was loaded from, if the file still holds it."""
        if text == snapshot.text:
            return
        assert self.path  # without it the page is read-only
        content = read_bytes(self.path)
        mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        if content != mark + snapshot.text.encode():
            raise changed_meanwhile()
        write_atomically(self.path, mark + text.encode())

    def _load(self, layer: Layer, file: Path, locate: Locate) -> Policy:
        if layer.kind is not LayerKind.PROJECT:
            return load_layer(layer, file, locate)
        self._text = read_text(locate(file))
        return parse_policy(self._text, file, locate=locate)


def changed_meanwhile() -> EditRefused:
    """Give the refusal for an edit of a text that is no longer on disk."""
    return EditRefused("the policy changed on disk meanwhile; this is how it stands now")


def digest(value: object) -> str:
    """Give a short hash of a value."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
