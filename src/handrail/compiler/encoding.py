"""A bundle's data as JSON that a person can read and a line-based diff can compare."""

from collections.abc import Iterator, Mapping

import msgspec

_SORTED = msgspec.json.Encoder(order="sorted")

_LEVELS = {"index": 2, "summaries": 3, "profile": 2, "modes": 3, "shapes": 2}
"""How many levels of a table are spread over lines. Of the others it is one: a rule to a line."""


def encode(tables: Mapping[str, object]) -> bytes:
    """Encode a data file. The same data always gives the same bytes."""
    entries = (
        f'  "{name}": {_spread(table, _LEVELS.get(name, 1), "  ")}'
        for name, table in sorted(tables.items())
    )
    return ("{\n" + ",\n".join(entries) + "\n}\n").encode()


def _one_line(value: object) -> str:
    return msgspec.json.format(_SORTED.encode(value), indent=0).decode()


def _spread(value: object, levels: int, indent: str) -> str:
    if not (levels and value and isinstance(value, Mapping | list | tuple)):
        return _one_line(value)
    inner = indent + "  "
    opening, closing = "{}" if isinstance(value, Mapping) else "[]"
    lines = (inner + label + _spread(item, levels - 1, inner) for label, item in _items(value))
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def _items(
    value: Mapping[str, object] | list[object] | tuple[object, ...],
) -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        return ((f"{_one_line(key)}: ", value[key]) for key in sorted(value))
    return (("", item) for item in value)
