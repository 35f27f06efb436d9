"""The standard OPA bundle. The same policy always gives the same bytes."""

import gzip
import hashlib
import io
import os
import secrets
import shutil
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import msgspec

from handrail.compiler.data import policy_data
from handrail.compiler.encoding import encode
from handrail.compiler.profile import Profile
from handrail.compiler.vocabulary import vocabulary
from handrail.language.policy import Policy
from handrail.language.remembered import is_remembered, remembered
from handrail.model.assets import rego_library
from handrail.model.documents import write_atomically
from handrail.model.errors import InputError
from handrail.model.vocabulary import FORMAT_VERSION

MANIFEST = ".manifest"
SIGNATURES = ".signatures.json"
POLICY_DATA = "handrail/policy/data.json"
VOCABULARY_DATA = "handrail/vocabulary/data.json"
_ARCHIVE_SUFFIXES = (".tar.gz", ".tgz")


@dataclass(frozen=True)
class Bundle:
    """The files that OPA loads, and the profile that Python needs of them."""

    files: Mapping[str, bytes]
    profile: Profile

    @property
    def revision(self) -> str:
        """The name of this version of the bundle, which verdicts carry."""
        return self.profile.revision

    def with_files(self, files: Mapping[str, bytes]) -> "Bundle":
        """Return a copy with these files added or replaced."""
        return replace(self, files={**self.files, **files})

    def archive(self) -> bytes:
        """Pack the files as a `.tar.gz`."""
        return archive_of(self.files)

    def write(self, path: Path | str) -> None:
        """Write an archive if the name says so, else a directory: whole, or not at all."""
        path = Path(path)
        if path.name.lower().endswith(_ARCHIVE_SUFFIXES):
            write_atomically(path, self.archive())
            return
        try:
            self._write_directory(Path(os.path.realpath(path)))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None

    def _write_directory(self, path: Path) -> None:
        if stranger := _stranger_in(path):
            raise InputError(
                f"{stranger} is not part of a Handrail bundle, and would be lost; "
                "name an empty or new directory, or a file that ends in .tar.gz"
            )
        draft, old = (path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp") for _ in range(2))
        try:
            for name, content in self.files.items():
                file = draft / name.lstrip("/")  # with which OPA starts a Wasm bundle's names
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            if path.exists():
                shutil.copymode(path, draft)
                path.rename(old)
            draft.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
            for leftover in (draft, old):
                shutil.rmtree(leftover, ignore_errors=True)


def archive_of(files: Mapping[str, bytes]) -> bytes:
    """Return a .tar.gz file that depends on nothing but the names and contents."""
    buffer = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=6, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as tar,
    ):
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def compile_policy(policy: Policy) -> Bundle:
    """Return a policy's bundle, from the disk cache if the policy has a fingerprint."""
    if policy.fingerprint:
        return remembered(("bundle", policy.fingerprint), lambda: _compile(policy))
    return _compile(policy)


def is_cached(policy: Policy) -> bool:
    """Tell whether a policy's bundle could be had again from the disk cache."""
    return is_remembered(("bundle", policy.fingerprint))


def _compile(policy: Policy) -> Bundle:
    data = policy_data(policy)
    digest = hashlib.sha256(msgspec.json.encode(data, order="sorted"))
    sources = {**library(), **{name: text.encode() for name, text in policy.rego.files}}
    for name, content in sources.items():
        digest.update(name.encode() + content)
    data["revision"] = data["profile"]["revision"] = digest.hexdigest()[:16]
    manifest = {
        "revision": data["revision"],
        "roots": ["handrail"],
        "rego_version": 1,
        "metadata": {"handrail": {"format": FORMAT_VERSION}},
    }
    files = {
        MANIFEST: msgspec.json.encode(manifest, order="sorted"),
        **sources,
        POLICY_DATA: encode(data),
    }
    return Bundle(files, Profile.from_json(data["profile"]))


@cache
def library() -> Mapping[str, bytes]:
    """Return the part of a bundle that is the same for every policy."""
    return {**rego_library(), VOCABULARY_DATA: encode(vocabulary())}


def _stranger_in(path: Path) -> Path | None:
    """Find what replacing the directory would destroy, other than an earlier bundle."""
    if not path.is_dir():
        return path if path.exists() else None
    manifest = path / MANIFEST
    is_bundle = manifest.is_file() and b'"metadata":{"handrail":' in manifest.read_bytes()
    ours = {MANIFEST, SIGNATURES, "handrail", "data.json", "policy.wasm"} if is_bundle else set()
    return next((entry for entry in sorted(path.iterdir()) if entry.name not in ours), None)
