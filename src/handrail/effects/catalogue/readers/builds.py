"""Package managers, build tools and formatters."""

import posixpath
import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers import trees
from handrail.effects.files import Kind
from handrail.model.effects import UNKNOWN

_INSTALLS = frozenset({"package_install", "network_egress"})


def goal(context: CommandContext, text: str) -> None:
    """Note the goals that upload, such as Maven's `deploy` and Gradle's `:app:publish`."""
    if re.search(r"(^|:)(deploy|publish(?!\w*ToMavenLocal))|^(dependency|release):", text):
        context.found.classes.add("network_egress")


def package_runner(context: CommandContext) -> None:
    """Note that `npx` installs a program that the project does not have."""
    parsed = context.parsed
    local = parsed.arguments and context.kind(f"node_modules/.bin/{parsed.arguments[0]}")
    wanted = parsed.has("--package") or (parsed.arguments and not local)
    if wanted and not parsed.surely("--no-install", "--offline"):
        context.found.classes |= _INSTALLS


def go_package(context: CommandContext, text: str) -> None:
    """Note that `go run module@version` fetches the module first."""
    roles.mention(context, text)
    if "@" in text:
        context.found.classes |= _INSTALLS


def removed_package(context: CommandContext, text: str) -> None:
    """Note that removing Handrail changes the guardrails."""
    context.found.protected |= text.lower() == "handrail"


def reformatted(context: CommandContext, text: str) -> None:
    """Note a formatter's operand, but not the files that it picks from a directory."""
    expands = UNKNOWN not in text and not context.kind(text)
    for alternative in trees.alternatives(text) if expands else [text]:
        _reformatted(context, alternative)


def _reformatted(context: CommandContext, text: str) -> None:
    if (wild := re.search(r"[*?{]|\.\.\.$", text)) and not context.kind(text):  # it expands this
        text = posixpath.dirname(text[: wild.start()]) or "."
    if UNKNOWN in text or context.kind(text) is Kind.FILE:
        context.read(text)
    rewrites = "in-place" in context.traits and "dry-run" not in context.traits
    whole_project = context.locate(text) == context.collector.environment.workspace
    if rewrites and (UNKNOWN in text or (context.kind(text) and not whole_project)):
        context.write(text)


def report(context: CommandContext, text: str) -> None:
    """Note the files in a list of reports: `xml:a.xml` is written, `term:skip-covered` is not."""
    for part in text.split(","):
        kind, _, path = part.partition(":")
        if not kind.startswith("term") and path not in ("stdout", "stderr"):
            for expanded in context.expansions(path):
                context.write(expanded)
