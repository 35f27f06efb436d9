"""The part of a signed bundle from which its policy is rebuilt as a layer."""

import os
import tempfile
from pathlib import Path

import msgspec

from handrail.language.imports import imported_file
from handrail.language.loader import parse_policy
from handrail.language.policy import PACK_PREFIX, Policy
from handrail.language.syntax import Import
from handrail.model.documents import read_text
from handrail.model.errors import InputError
from handrail.model.git import run_git, top_of

SOURCES = "handrail/sources"
"""The file's name in a bundle. OPA signs its bytes, and does not load it."""


class PolicySources(msgspec.Struct, frozen=True):
    """The texts of a policy and of all that it imports, and their place among its releases."""

    serial: int | None
    """A later release has a higher one."""
    main: str
    texts: dict[str, str]
    """Each file's text, under the name that verdicts cite."""

    @classmethod
    def of(cls, policy: Policy, serial: int | None) -> "PolicySources":
        """Gather a policy's files. The default serial is the time of the commit that has them."""
        main = policy.modules[0].file
        files: dict[str, Path] = {}
        for module in policy.modules:
            files.update(imported_file(s) for s in module.statements if isinstance(s, Import))
        texts = {
            name: read_text(path)
            for name, path in files.items()
            if not name.startswith(PACK_PREFIX)
        }
        texts[main.name] = "\n".join(main.lines)  # a pipe cannot be read again
        return cls(_commit_time(policy) if serial is None else serial, main.name, texts)

    def encode(self) -> bytes:
        """Return the content of the bundle's file. The same sources give the same bytes."""
        return msgspec.json.encode(self, order="sorted")

    def policy(self, folder: Path) -> Policy:
        """Resolve the texts as if the main one lay in a folder. No file there is read."""
        with tempfile.TemporaryDirectory() as scratch:
            copies = {}
            for number, (name, text) in enumerate(self.texts.items()):
                copy = Path(scratch, f"{number}{Path(name).suffix}")
                copy.write_bytes(text.encode())
                place = os.path.expanduser(name) if name.startswith("~/") else folder / name
                copies[os.path.normpath(place)] = copy
            absent = Path(scratch, "absent")
            return parse_policy(  # not by way of the disk cache, which a user can write
                self.texts[self.main],
                folder / self.main,
                locate=lambda path: copies.get(os.path.normpath(path), absent),
                name=f"baseline/{self.main}",
            )


def _commit_time(policy: Policy) -> int | None:
    """Return the time of HEAD, unless it lacks a change to one of the policy's files."""
    folder = policy.files[0].parent
    try:
        top = top_of(folder)
        inside = [f":(literal){file}" for file in policy.files if file.is_relative_to(top)]
        if run_git(top, "status", "--porcelain", "--untracked-files=all", "--", *inside):
            return None
        return int(run_git(top, "log", "-1", "--no-show-signature", "--format=%ct"))
    except InputError:
        return None
