"""The scripts that a database client runs, which may include one another."""

import posixpath
from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import sql
from handrail.effects.catalogue.roles import STANDARD_INPUT
from handrail.effects.files import expand_home

MAX_SCRIPTS = 64


class ClientScripts:
    """Reads each script once, and hands its text to the reader of the client's language."""

    def __init__(
        self, context: CommandContext, run: Callable[["ClientScripts", str], None]
    ) -> None:
        self._input = context.call.stdin
        self._input_file = context.call.stdin_file
        # What a script runs does not get the script again as its own input.
        self.context = replace(
            context, call=structs.replace(context.call, stdin=None, stdin_file=None)
        )
        self._run = run
        self._seen: set[str | None] = set()
        self._directory = ""
        self.variables: dict[str, str] = {}
        """The client's own, as far as the scripts have set them."""
        sql.send_unknown_options(context)

    def include(self, name: str) -> None:
        """Run a file, or standard input. Text that cannot be seen is taken for unknown SQL."""
        if name in STANDARD_INPUT and self._input_file:
            name = self._input_file
        is_input = name in STANDARD_INPUT
        identity = "-" if is_input else self.context.locate(name)
        if not is_input:
            self.context.read(name)
        if identity in self._seen:
            return
        if len(self._seen) >= MAX_SCRIPTS:
            self.context.opaque(f"runs over {MAX_SCRIPTS} scripts, too many to check")
            return
        self._seen.add(identity)
        outer, self._directory = self._directory, "" if is_input else posixpath.dirname(name)
        text = self._input if is_input else self.context.text(name)
        if text is None:
            sql.send(self.context, None)
        self._run(self, (text or "").removeprefix("\ufeff"))
        self._directory = outer

    def include_beside(self, name: str) -> None:
        """Run a file that is named from the directory of the current script."""
        self.include(posixpath.join(self._directory, name))

    def start_editor(self) -> None:
        """Note that the client opens an editor and runs what comes back."""
        self.context.opaque("runs an editor, and then text that is only known at run time")


def from_home(context: CommandContext, path: str) -> str:
    """Expand a leading `~`, as the clients do themselves."""
    return expand_home(path, context.collector.environment.home)
