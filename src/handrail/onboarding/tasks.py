"""The tasks that a project defines for its runners, and which of them only build or check."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable

import yaml

from handrail.patterns.wellknown import TASK_FILES

_TARGET_LINE = re.compile(r"^@?(\w[\w \t.-]*?)[ \t]*:(?!:{0,2}=)", re.MULTILINE)
_RECIPE_LINE = re.compile(r"^@?(\w[\w-]*)(?: [^:\n]*)?:(?!=)", re.MULTILINE)
_MISE_SCRIPT = re.compile(r"(?:mise-tasks|mise/tasks)/([\w/-]+?)(?:/_default)?(?:\.sh)?")

_VERBS = "tests?|check|verify|lint|type-?check|vet|build|compile"
_SCOPES = (
    "all|ci|unit|integration|cov|coverage|race|short|fast|quick|types?|check|fmt|format|lint"
    "|go|js|ts|tsc|py|python|rust|css|md|shell|docs|web|ui|api|cli|core|app|lib|client|server"
    "|frontend|backend|dev|debug|workspace"
)
_ROUTINE = re.compile(rf"({_VERBS})([:_-]({_SCOPES}))*|({_SCOPES})[:_-]({_VERBS})")
"""Only known words may qualify a name, since `lint:fix` edits and `build:push` publishes."""


def defined(text: Callable[[str], str], paths: Iterable[str], manager: str) -> dict[str, list[str]]:
    """Map the start of each runner's command to its tasks. `text` reads one of the top files."""

    def tasks_of(runner: str) -> str:
        return next(filter(None, map(text, TASK_FILES[runner])), "")

    scripts = [
        script[1].replace("/", ":") for script in map(_MISE_SCRIPT.fullmatch, paths) if script
    ]
    return {
        "make": " ".join(_TARGET_LINE.findall(tasks_of("make"))).split(),
        "just": _RECIPE_LINE.findall(tasks_of("just")),
        "mise run": [*_keys(tomllib.loads, tasks_of("mise"), "tasks"), *scripts],
        "task": _keys(yaml.safe_load, tasks_of("task"), "tasks"),
        f"{manager} run": _keys(json.loads, text("package.json"), "scripts"),
    }


def routine(names: Iterable[str]) -> list[str]:
    """List the tasks whose names say that they build or check."""
    return sorted(set(filter(_ROUTINE.fullmatch, names)))


def _keys(parse: Callable[[str], object], text: str, table: str) -> list[str]:
    try:
        document = parse(text)
    except (ValueError, yaml.YAMLError, RecursionError):
        return []
    found = document.get(table) if isinstance(document, dict) else None
    return list(map(str, found)) if isinstance(found, dict) else []
