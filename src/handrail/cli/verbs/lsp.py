from typing import Annotated

from typer import Option

from handrail.cli.garbage import collect_often


def command(
    stdio: Annotated[
        bool, Option("--stdio", help="Changes nothing; some editors pass it.")
    ] = False,
) -> None:
    """Serve an editor as a language server, on standard input and output."""
    from handrail.lsp.server import server  # shell completion loads every verb

    collect_often()
    server.start_io()
