from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from handrail.cli.options import (
    AgentOption,
    BaselineOption,
    JsonOption,
    ModeOption,
    PolicyArgument,
    PolicyOption,
    RootOption,
    SpaceOption,
    policy_file,
)
from handrail.cli.output import print_json
from handrail.compiler.bundle import compile_policy
from handrail.language.layers import under_baselines
from handrail.language.loader import parse_policy
from handrail.model.documents import read_text
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.text import count, printable
from handrail.model.variables import context_of
from handrail.opa.baseline.sources import SOURCES, PolicySources
from handrail.opa.build import DEFAULT_ALGORITHM, for_wasm, signed

_NO_SERIAL = "It has no serial, which a baseline needs: commit the policy, or give --serial"


class BuildTarget(StrEnum):
    """What `build` can write."""

    REGO = "rego"
    WASM = "wasm"
    SANDBOX = "sandbox"


def command(
    file: PolicyArgument = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .tar.gz file, or a directory. Default: bundle.tar.gz."),
    ] = None,
    target: Annotated[
        BuildTarget, Option(help="A bundle, or the sandbox's settings.")
    ] = BuildTarget.REGO,
    with_tests: Annotated[
        bool, Option("--with-tests", help="Add the policy's suites, for `opa test`.")
    ] = False,
    sign: Annotated[
        Path | None, Option(metavar="KEY", help="Sign the bundle with this private key (PEM).")
    ] = None,
    signing_alg: Annotated[
        str | None, Option(help=f"The key's algorithm. Default: {DEFAULT_ALGORITHM}.")
    ] = None,
    serial: Annotated[
        int | None,
        Option(min=0, max=2**63 - 1, help="Orders signed releases. Default: the commit's time."),
    ] = None,
    agent: AgentOption = None,
    space: SpaceOption = None,
    mode: ModeOption = None,
    policy: PolicyOption = None,
    root: RootOption = None,
    baselines: BaselineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compile a policy to an OPA bundle."""
    path = policy_file(file, policy, root)
    if (signing_alg or serial is not None) and not sign:
        raise InputError("--signing-alg and --serial do nothing without --sign KEY")
    if target is BuildTarget.SANDBOX:
        # Imported late: a plain build needs no OPA client, which is slow to import.
        from handrail.cli.sandbox import export_sandbox
        from handrail.opa.project import Project

        if with_tests or sign:
            raise InputError("--with-tests and --sign are for bundles, not for --target sandbox")
        context = context_of({}, agent=agent, space=space, mode=mode)  # the same on every machine
        export_sandbox(
            Project.nearest(path, root, baselines=baselines or ()), context, output, as_json=as_json
        )
        return
    if agent or space or mode:
        raise InputError("--agent, --space and --mode are for --target sandbox; a bundle has all")
    if with_tests and target is BuildTarget.WASM:
        raise InputError("--with-tests is for the Rego bundle, which `opa test` runs")

    loaded = parse_policy(read_text(path), path)  # what ships owes nothing to a cache
    loaded = under_baselines(loaded, baselines)
    bundle = compile_policy(loaded)
    if with_tests:
        from handrail.testing import regotests

        bundle = regotests.with_tests(bundle, path, root or path.parent)
    if target is BuildTarget.WASM:
        bundle = for_wasm(bundle)
    is_baseline = sign and target is BuildTarget.REGO and not loaded.parts
    sources = PolicySources.of(loaded, serial) if is_baseline else None
    if sources:
        bundle = bundle.with_files({SOURCES: sources.encode()})
    if sign:
        bundle = signed(bundle, sign, (signing_alg or DEFAULT_ALGORITHM).upper())
    output = output or Path("bundle.tar.gz")
    bundle.write(output)
    _report(output, bundle.revision, len(loaded.rules), sources, as_json=as_json)


def _report(
    output: Path, revision: str, rules: int, sources: PolicySources | None, *, as_json: bool
) -> None:
    name = printable(f"{output}/" if output.is_dir() else str(output))
    lines = [f"{name}: {count(rules, 'rule')}, revision {revision}"]
    built: Json = {"output": str(output), "revision": revision, "rules": rules}
    if sources:
        serial = built["serial"] = sources.serial
        lines.append(_NO_SERIAL if serial is None else f"As a baseline, it has the serial {serial}")
    if as_json:
        print_json(built)
    else:
        print("\n".join(lines))
