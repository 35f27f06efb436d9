"""Reading a catalogue file, and refusing the words in it that mean nothing."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from handrail.effects.catalogue.apply import ROLES
from handrail.effects.catalogue.entries import REST_ROLES, as_mapping, index
from handrail.effects.catalogue.library import families
from handrail.effects.catalogue.normalise import NORMALISERS
from handrail.effects.catalogue.readers import READERS
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.text import closest
from handrail.model.vocabulary import CLASSES

SCHEMA = Path(__file__).with_name("catalogue.schema.json")

SYNTAXES = (
    "abbreviations",
    "any-case",
    "ordered",
    "private",
    "short-commands",
    "words",
    "bundled",
    "endless",
    "plus",
    "toolchain",
)
_TRAITS = ("none", "opaque", "protected", "recursive", "in-place", "interactive", *CLASSES)
_OVER_MANY_FILES = ("reads-each", "file-by-file")
ENTRY_TRAITS = (
    *_TRAITS,
    "plumbing",
    "transparent",
    "assignments",
    "safe-options",
    *_OVER_MANY_FILES,
)
OPTION_TRAITS = (
    *_TRAITS,
    *("harmless", "dressing", "dry-run", "any-case", "last", "first", "may-delete"),
    *("option", "options", "unchecked", "redirects"),
)

_NAME = r"[-+$][^\s|=]*"
_DECLARATION = re.compile(rf"{_NAME}(\|{_NAME})*(=|==|=~|=;|=\.\.\.)?")

_Place = tuple[str, ...]
_Faults = Iterator[tuple[_Place, str]]


def read_catalogue(path: Path) -> list[Json]:
    """Return the documents of a team's catalogue file, or raise with each fault's line."""
    # The validator is slow to import, and judging a command never needs it.
    from handrail.model.schema import load_schema
    from handrail.model.yamlfile import load_documents

    documents = load_documents(path, load_schema(SCHEMA))
    programs = {*families(), *index([document.value["programs"] for document in documents])}
    complaints = [
        f"{path}:{document.line(*place)}: {message}"
        for document in documents
        for key, body in document.value["programs"].items()
        for place, message in _entry(("programs", key), as_mapping(body), programs, inherits=False)
    ]
    if complaints:
        raise InputError("\n".join(dict.fromkeys(complaints)))
    return [document.value for document in documents]


def _entry(place: _Place, entry: Json, programs: Collection[str], *, inherits: bool) -> _Faults:
    inherits = inherits or "always" in entry
    said = [entry.get(key, "").strip() for key in ("does", "operands", "reader", "like")]
    if not (inherits or any(said)):
        yield place, f"`{place[-1]}` declares no effects; if it has none, write `does: none`"
    for key in ("does", "always"):
        yield from _does((*place, key), entry.get(key, ""), ENTRY_TRAITS)
    yield from _operands((*place, "operands"), entry.get("operands", ""))
    yield from _declarations((*place, "options"), entry.get("options", ""))
    yield from _known((*place, "syntax"), entry.get("syntax", "").split(), SYNTAXES, "syntax")
    for key, choices in (("reader", READERS), ("respell", NORMALISERS), ("like", programs)):
        what = "program" if key == "like" else key
        yield from _known((*place, key), [entry[key]] if key in entry else [], choices, what)
    for key, body in entry.get("with", {}).items():
        yield from _option((*place, "with", key), as_mapping(body))
    for key, body in entry.get("commands", {}).items():
        yield from _entry((*place, "commands", key), as_mapping(body), programs, inherits=inherits)


def _option(place: _Place, option: Json) -> _Faults:
    yield from _declarations(place, place[-1])
    yield from _declarations((*place, "means"), re.sub(r"=\S*", "", option.get("means", "")))
    yield from _does((*place, "does"), option.get("does", ""), (*OPTION_TRAITS, *ROLES))
    yield from _operands((*place, "operands"), option.get("operands", ""))
    role = next((word for word in option.get("does", "").split() if word in ROLES), None)
    for name in place[-1].split() if role else ():
        if "=" not in name and not name.startswith("$"):
            yield place, f"`{name}` has no value to `{role}`; write `{name}=`"


def _does(place: _Place, text: str, choices: Collection[str]) -> _Faults:
    words = text.split()
    yield from _known(place, [word for word in words if ":" not in word], choices, "effect")
    yield from _known(
        place, [word.partition(":")[0] for word in words if ":" in word], ROLES, "role"
    )


def _operands(place: _Place, text: str) -> _Faults:
    words = text.split()
    if sum(word.endswith("...") or word in REST_ROLES for word in words) > 1:
        yield place, "only one role can take any number of operands"
    if REST_ROLES.intersection(words[:-1]):
        yield place, "a role that takes the remaining words must come last"
    plain = [word.removesuffix("...") for word in words if word not in REST_ROLES]
    roles = [role for word in plain for role in word.split("+")]
    yield from _known(place, roles, (*ROLES, *CLASSES), "role")


def _declarations(place: _Place, text: str) -> _Faults:
    for word in text.split():
        if not _DECLARATION.fullmatch(word):
            yield place, f"`{word}` is not an option; write one as `-v|--verbose` or `-o|--output=`"


def _known(place: _Place, words: Iterable[str], choices: Collection[str], what: str) -> _Faults:
    for word in words:
        if word not in choices:
            guess = closest(word, choices)
            yield (
                place,
                f"no {what} is called `{word}`" + (f"; did you mean `{guess}`?" if guess else ""),
            )
