"""What OPA's own `build` adds to a bundle: Wasm, and a signature."""

import subprocess
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

from handrail.compiler.bundle import SIGNATURES, Bundle
from handrail.model.documents import read_text
from handrail.model.errors import InputError, OpaError
from handrail.opa.binary import find_opa

ENTRYPOINT = "handrail/decision"
SIGNING_ALGORITHMS = tuple(
    f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)
)
"""No HMAC: a shared secret would let every server that verifies the rules also change them."""


def for_wasm(bundle: Bundle) -> Bundle:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "wasm.tar.gz")
        try:
            _opa(
                bundle, "build", "--target=wasm", f"--entrypoint={ENTRYPOINT}", f"--output={output}"
            )
        except subprocess.CalledProcessError as error:
            raise OpaError(f"OPA could not compile to Wasm: {error.output.strip()}") from None
        with tarfile.open(output) as tar:
            files = {m.name.lstrip("/"): file.read() for m in tar if (file := tar.extractfile(m))}
    return replace(bundle, files=files)


def signed(bundle: Bundle, key: Path, algorithm: str) -> Bundle:
    if algorithm not in SIGNING_ALGORITHMS:
        raise InputError(f"the signing algorithm must be one of {', '.join(SIGNING_ALGORITHMS)}")
    # OPA takes a path that it cannot read for the key itself.
    if "PRIVATE KEY-----" not in read_text(key):
        raise InputError(f"{key} is not a private key in PEM form")
    options = (f"--signing-key={key.absolute()}", f"--signing-alg={algorithm}")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _opa(bundle, "sign", *options, f"--output-file-path={scratch}")
        except subprocess.CalledProcessError as error:
            said = error.output.strip()
            raise InputError(f"cannot sign with {key} as {algorithm}: {said}") from None
        return bundle.with_files({SIGNATURES: Path(scratch, SIGNATURES).read_bytes()})


def _opa(bundle: Bundle, *arguments: str) -> None:
    """Run from inside the bundle, so that the names which OPA records are the bundle's own."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "bundle")
        bundle.write(folder)
        subprocess.run(
            [find_opa(), *arguments, "--bundle", "."],
            cwd=folder,
            check=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
