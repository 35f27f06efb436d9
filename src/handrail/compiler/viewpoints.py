"""The tables that stand in for a policy's own while a viewpoint's reading is judged."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from handrail.language.viewpoints import Viewpoint
from handrail.model.effects import Json
from handrail.model.vocabulary import Dial, Subject

_SHARED_TABLES = (Subject.TOOL, Subject.OPAQUE, "declare")
"""A tool is the same in every reading, and every layer has its say on what is opaque."""

_T = TypeVar("_T")


def viewpoints_data(viewpoints: Mapping[str, Viewpoint], policy: Json) -> Json:
    """Narrow a compiled policy's tables to the layers of each viewpoint."""
    keys: dict[tuple[str, str], set[str]] = defaultdict(set)
    for table, by_key in policy["index"].items():
        for key, by_kind in by_key.items():
            for number in (n for names in by_kind.values() for ns in names.values() for n in ns):
                keys[policy["rules"][number]["owner"], table].add(key)
    return {name: _viewpoint_data(own, policy, keys) for name, own in viewpoints.items()}


def _viewpoint_data(
    viewpoint: Viewpoint, policy: Json, keys: Mapping[tuple[str, str], set[str]]
) -> Json:
    """Narrow the tables for one viewpoint, given each layer's keys in each table of the index."""
    owners = set(map(str, viewpoint.layers))

    def is_own(compiled: Json) -> bool:
        return compiled["owner"] in owners

    def is_own_rule(number: int) -> bool:
        return is_own(policy["rules"][number])

    def own_part(table: str, by_key: Json) -> Json:
        own = {key: by_key[key] for owner in owners for key in keys.get((owner, table), ())}
        return _narrowed(own, is_own_rule)

    return {
        "has_defaults": viewpoint.has_defaults,
        "index": {
            table: by_key if table in _SHARED_TABLES else own_part(table, by_key)
            for table, by_key in policy["index"].items()
        },
        "summaries": _narrowed(policy["summaries"], is_own),
        "modules": [module for module in policy.get("modules", ()) if is_own(module["deny"])],
        "dials": {
            space: {agent: _dials(dials, owners) for agent, dials in agents.items()}
            for space, agents in policy.get("dials", {}).items()
        },
    }


def _narrowed(table: Json, keeps: Callable[[_T], bool]) -> Json:
    """Filter the lists in nested tables, and leave out whatever is then empty."""
    narrowed = {
        key: list(filter(keeps, value)) if isinstance(value, list) else _narrowed(value, keeps)
        for key, value in table.items()
    }
    return {key: value for key, value in narrowed.items() if value}


def _dials(dials: Json, owners: set[str]) -> Json:
    proposing = [owner for owner in dials.get(Dial.PROPOSE_ONLY, ()) if owner in owners]
    return {**dials, Dial.PROPOSE_ONLY: proposing}
