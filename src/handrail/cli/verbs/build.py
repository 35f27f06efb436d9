from pathlib import Path
from typing import Annotated

from typer import Option

from handrail.cli.options import JsonOption, PolicyArgument, PolicyOption, RootOption, policy_file
from handrail.cli.output import print_json
from handrail.compiler.bundle import compile_policy
from handrail.language.loader import load_policy
from handrail.model.text import count


def command(
    file: PolicyArgument = None,
    output: Annotated[
        Path, Option("--output", "-o", help="A file that ends in .tar.gz, or else a directory.")
    ] = Path("bundle.tar.gz"),
    policy: PolicyOption = None,
    root: RootOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compile a policy to an OPA bundle."""
    loaded = load_policy(policy_file(file, policy, root))
    bundle = compile_policy(loaded)
    bundle.write(output)
    if as_json:
        print_json({"output": str(output), "revision": bundle.revision, "rules": len(loaded.rules)})
    else:
        print(f"{output}: {count(len(loaded.rules), 'rule')}, revision {bundle.revision}")
