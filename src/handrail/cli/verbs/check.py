import typer

from handrail.cli.options import JsonOption, PolicyArgument, PolicyOption, RootOption, policy_file
from handrail.cli.output import print_json
from handrail.language.diagnostics import PolicyError, shown_path
from handrail.language.loader import load_policy
from handrail.model.text import count


def command(
    file: PolicyArgument = None,
    policy: PolicyOption = None,
    root: RootOption = None,
    as_json: JsonOption = False,
) -> None:
    """Report what is wrong with a policy."""
    path = policy_file(file, policy, root)
    try:
        rules = load_policy(path).rules
    except PolicyError as error:
        if not as_json:
            raise
        print_json({"ok": False, "diagnostics": [each.to_json() for each in error.diagnostics]})
        raise typer.Exit(error.exit_code) from None
    if as_json:
        print_json({"ok": True, "rules": len(rules), "diagnostics": []})
    else:
        print(f"{shown_path(path)}: {count(len(rules), 'rule')}, no problems")
