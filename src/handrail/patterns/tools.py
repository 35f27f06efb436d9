"""Tool patterns: a name with wildcards."""

import re

from msgspec import Struct

from handrail.patterns import glob
from handrail.patterns.glob import WILD, PatternError

_MCP_TOOL = re.compile("mcp__.+__.+")


class ToolPattern(Struct, frozen=True):
    """Some tools, by a glob for their name."""

    name: str

    def contains(self, other: "ToolPattern") -> bool:
        """Tell whether this pattern matches all that the other does."""
        return glob.matches(self.name, other.name)

    def __str__(self) -> str:
        return glob.show(self.name)


def parse_tool(text: str) -> ToolPattern:
    """Read a glob as a tool pattern."""
    if not text or "*" in text:
        raise PatternError(
            "bad-tool",
            "no tool has such a name",
            "name the tool, and leave `*` outside the quotes if it is a wildcard",
        )
    if text.startswith("mcp__") and WILD not in text and not _MCP_TOOL.fullmatch(text):
        raise PatternError(
            "bad-tool",
            "this names an MCP server, and no tool of it",
            f"write `{text.removesuffix('__')}__*` for all of its tools",
            written=text,
            meant=[f"{text.removesuffix('__')}__*"],
        )
    return ToolPattern(glob.collapse(text))
