"""Claude Code's names for one use of a tool, such as `Skill(deploy)`, in a `tool` rule."""

import re

from msgspec.structs import replace

from handrail.language.policy import Rule
from handrail.patterns.conditions import Condition, HasArgument
from handrail.patterns.glob import WILD
from handrail.patterns.tools import ToolPattern
from handrail.subjects import Pattern

_SPECIFIED = re.compile(rf"(?P<tool>Skill|Agent|WebFetch)\((?:domain:)?(?P<name>[^{WILD}]+)\)")
SPECIFIED_ARGUMENTS = {"Skill": "skill", "Agent": "agent", "WebFetch": "domain"}


def with_specifier_as_condition(rule: Rule) -> Rule:
    """Read `tool "Skill(deploy)"` as `tool Skill` with `when arg skill deploy`."""
    found = isinstance(rule.pattern, ToolPattern) and _SPECIFIED.fullmatch(rule.pattern.name)
    if not found:
        return rule
    key, name = SPECIFIED_ARGUMENTS[found["tool"]], found["name"].lower()
    conditions: tuple[Condition[Pattern], ...] = (
        *rule.conditions,
        Condition(HasArgument(key, (name,)), text=f"when arg {key} {name}"),
    )
    return replace(rule, pattern=ToolPattern(found["tool"]), conditions=conditions)
