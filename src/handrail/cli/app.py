"""The command line. Each module in `verbs` is one verb, loaded only when it is called."""

import ast
import gc
import importlib
import os
import pkgutil
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from handrail.cli import verbs
from handrail.cli.garbage import collect_rarely
from handrail.model.errors import HandrailError, InputError
from handrail.model.text import closest, printable

_VERBS = {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(verbs.__path__)}


class _Verbs(TyperGroup):
    """A verb's module has a Typer `app`, or else a function `command`."""

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(_VERBS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _VERBS:
            if not ctx.resilient_parsing and (guess := closest(cmd_name, _VERBS)):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {guess!r}?")
            return None
        module = importlib.import_module(f"{verbs.__name__}.{_VERBS[cmd_name]}")
        verb = getattr(module, "app", None)
        if verb is None:
            verb = typer.Typer(add_completion=False, rich_markup_mode=None)
            verb.command(cmd_name)(module.command)
        return typer.main.get_command(verb)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        listed = {verb: TyperCommand(verb, help=_description(verb)) for verb in sorted(_VERBS)}
        width = formatter.width - 6 - max(map(len, listed))
        with formatter.section("Commands"):
            formatter.write_dl([(verb, listed[verb].get_short_help_str(width)) for verb in listed])


def _description(verb: str) -> str | None:
    """Read the docstring of a verb's function, or else of its module, without loading it."""
    module = ast.parse(Path(verbs.__file__).with_name(f"{_VERBS[verb]}.py").read_bytes())
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    return ast.get_docstring(functions.get("command") or functions.get(verb) or module)


app = typer.Typer(
    cls=_Verbs, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"handrail {version('handrail')}")
        raise typer.Exit


@app.callback()
def _handrail(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Policy as code for AI coding agents.

    Exit codes: 0 done, 1 the check found something, 2 bad input or usage, 3 OPA failed.
    """


def run() -> None:
    """Set the process up, run the verb, and report any error without a traceback."""
    collect_rarely()
    # Unwind, so that OPA is stopped and no draft file is left.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as by `2>&-`
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="handrail")
    except (HandrailError, OSError) as error:
        _report(error)
        sys.exit(getattr(error, "exit_code", HandrailError.exit_code))
    finally:
        gc.freeze()  # or the interpreter scans every object again as it ends


def _report(error: Exception) -> None:
    from handrail.language.diagnostics import PolicyError

    try:
        os.getcwd()
    except FileNotFoundError:
        error = InputError("the current directory no longer exists")
    prefix = "" if isinstance(error, PolicyError) else "error: "
    lines = map(printable, str(error).split("\n"))
    print("\n".join(prefix + line for line in lines), file=sys.stderr)
