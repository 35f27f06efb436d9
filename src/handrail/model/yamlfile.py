"""YAML that is checked against a schema and can say on which line each value stands."""

import re
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from handrail.model.documents import read_text
from handrail.model.errors import InputError
from handrail.model.schema import Schema

MAX_DEPTH = 64
MAX_ALIASED_VALUES = 1_000_000

_SLIPS = (
    (r"^ *\t", "indent with spaces, not tabs"),
    (r"(^ *|[-:])\u00a0", "there is a no-break space here or just above; type a plain one"),
    (r"^```", "take away the Markdown fence"),
    (r"[-:,\[] +[*@`%]", "put text that starts with `*`, `@`, `%` or a backtick in quotes"),
    (r"^[- ]*\w+: [^'\"{\[].*: ", "put text that has `: ` in it in quotes"),
)

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Document(Struct, frozen=True):
    """One YAML document's value, with the nodes that say where each part is written."""

    value: Any
    root: yaml.Node

    def node(self, *path: str | int) -> yaml.Node:
        """Return the node at a path, or the last one on the way to it."""
        node = self.root
        for step in path:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
            elif isinstance(node, yaml.MappingNode):
                node = next((value for key, value in node.value if key.value == step), node)
        return node

    def line(self, *path: str | int) -> int:
        """Return the line, counted from 1, of the node at a path."""
        return int(self.node(*path).start_mark.line) + 1


def load_documents(path: Path, schema: Schema) -> list[Document]:
    """Load a file's non-empty documents. All of the schema's complaints are raised together."""
    text = read_text(path)
    try:
        _check_shape(text)
        documents = _parse(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = ", ".join(part for part in (error.context, error.problem) if part)
        raise InputError(f"{path}:{line}: {problem}{_likely_cause(text, line)}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: not valid YAML: {error}") from None
    complaints = [
        f"{path}:{document.line(*violation.path)}: {violation.message}"
        for document in documents
        for violation in schema.violations(document.value)
    ]
    if complaints:
        raise InputError("\n".join(dict.fromkeys(complaints)))
    return documents


def _likely_cause(text: str, line: int) -> str:
    """Return a hint about a line or the one before, since the parser may stumble late."""
    near = "\n".join(text.splitlines()[max(line - 2, 0) : line])
    return next((f"; {hint}" for slip, hint in _SLIPS if re.search(slip, near, re.MULTILINE)), "")


def _parse(text: str) -> list[Document]:
    loader = _Loader(text)
    documents = []
    while loader.check_node():
        root: Any = loader.get_node()
        _refuse_repeated_keys(root)
        if (value := loader.construct_document(root)) is not None:
            documents.append(Document(value, root))
    return documents


def _check_shape(text: str) -> None:
    """Measure nesting and alias expansion on the event stream, before anything is built."""
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliased = 0
    for event in yaml.parse(text, Loader=_Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            sizes[event.anchor] = MAX_ALIASED_VALUES + 1  # until it closes, an alias is a loop
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = values - start
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 1)
            aliased += sizes.get(event.anchor, 1)
        if isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent):
            values += 1
        # YAML drops the `!` of `! grep`, and PyYAML crashes on a value that does not fit its tag.
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise _problem("tags are not read; put text that starts with `!` in quotes", event)
        if aliased > MAX_ALIASED_VALUES:
            raise _problem(f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values", event)
        if len(open_collections) > MAX_DEPTH:
            raise _problem(f"nesting is past the limit of {MAX_DEPTH} levels", event)


def _refuse_repeated_keys(node: yaml.Node) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _refuse_repeated_keys(item)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                raise _problem(f"the key `{key.value}` is repeated", key)
            seen.add(str(key.value))
            _refuse_repeated_keys(value)


def _problem(message: str, where: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=message, problem_mark=where.start_mark)
