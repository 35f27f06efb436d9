"""Changes to a team's catalogue. They alter what a command does, which no pattern can bound."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from handrail.analysis.cells import Cell, Example, context_in
from handrail.analysis.clauses import CatalogueEntry, with_pattern
from handrail.analysis.diff.candidates import CandidateChange
from handrail.analysis.rulebook import Rulebook
from handrail.effects.catalogue.entries import as_mapping, index
from handrail.language.policy import Policy
from handrail.model.effects import Json
from handrail.model.layers import PROJECT_LAYER, Layer
from handrail.model.request import Context, Request
from handrail.model.roots import Roots
from handrail.model.scope import WORKSPACE
from handrail.model.vocabulary import CLASSES, DEFAULT_MODE, Decision, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.paths import DEEP, PathPattern
from handrail.semantics.traits import Traits
from handrail.subjects.command.samples import fewest_words, shell_line
from handrail.subjects.path.samples import sample_path

_UNORDERED = ("does", "always", "options", "syntax")
_MAX_PROBES = 300
_ARGUMENTS = ("x", "../x", "https://x.example/")


class _Fact(NamedTuple):
    command: tuple[str, ...]
    option: str
    key: str
    value: str
    layer: Layer = PROJECT_LAYER

    @property
    def only_classifies(self) -> bool:
        """Such a fact takes away nothing but the reading of arguments, which is probed."""
        if self.key == "names":
            return not self.option and "|" not in self.value
        return self.key in ("does", "always") and self.value in (*CLASSES, "none")


def catalogue_changes(old: Rulebook, new: Rulebook, here: Roots) -> Iterator[CandidateChange]:
    """Yield two candidates for each program whose entry differs, one each way."""
    was, now = _facts(old.policy), _facts(new.policy)
    for program, group in itertools.groupby(sorted(was ^ now), lambda fact: fact.command[0]):
        facts = list(group)
        entry = CatalogueEntry(WORKSPACE, program)
        probes = [
            (Cell(Traits(Subject.COMMAND), (), [example].copy), context)
            for context in _contexts(old.policy, new.policy)
            for example in _probes(facts, (old, new), here)
        ][:_MAX_PROBES]
        harmless = all(fact in now and fact.only_classifies for fact in facts)
        yield CandidateChange(entry, widens=True, minor=False, speculative=harmless, cells=probes)
        yield CandidateChange(entry, widens=False, minor=False, speculative=False, cells=probes)


def _facts(policy: Policy) -> set[_Fact]:
    return {
        fact._replace(layer=part.layer)
        for part in policy.layers
        for fact in _entries((), [document["programs"] for document in part.catalogue_additions])
    }


def _entries(parent: tuple[str, ...], tables: Sequence[Json]) -> Iterator[_Fact]:
    for name, (names, layers) in index(tables).items():
        command = (*parent, name)
        yield _Fact(command, "", "names", "|".join(names))
        yield from _fields(command, "", layers)
        yield from _entries(command, [layer.get("commands", {}) for layer in layers])
        for key, body in (item for layer in layers for item in layer.get("with", {}).items()):
            for option in key.split():
                yield _Fact(command, option, "names", option)
                yield from _fields(command, option, [as_mapping(body)])


def _fields(command: tuple[str, ...], option: str, layers: Sequence[Json]) -> Iterator[_Fact]:
    latest = {key: value for layer in layers for key, value in layer.items()}
    for key in latest.keys() - {"commands", "with"}:
        if key in _UNORDERED:
            for word in (word for layer in layers for word in layer.get(key, "").split()):
                yield _Fact(command, word if key == "options" else option, key, word)
        else:
            yield _Fact(command, option, key, " ".join(latest[key].split()))


def _contexts(*policies: Policy) -> Iterator[Context]:
    scopes = dict.fromkeys(scope for policy in policies for scope in policy.scopes)
    for context in map(context_in, scopes):
        yield from (replace(context, mode=mode) for mode in (DEFAULT_MODE, "plan"))


def _probes(facts: list[_Fact], books: Sequence[Rulebook], here: Roots) -> Iterator[Example]:
    """Yield each changed subcommand and option, and each rule's words, with arguments."""
    rules = sorted({rule for book in books for rule in book.clauses})
    leads = [(*fact.command, *_spelled(fact.option)) for fact in facts] + [
        fewest_words(rule.pattern.words)
        for rule in with_pattern(rules, CommandPattern)
        if rule.pattern.words[0] == facts[0].command[0]
    ]
    guarded = (
        sample_path("", rule.pattern.segments or (DEEP,))
        for rule in with_pattern(rules, PathPattern)
        if rule.subject is Subject.READ and rule.decision is not Decision.ALLOW
    )
    names = dict.fromkeys([*itertools.islice(guarded, 3), ".env"])
    for lead in dict.fromkeys(leads):
        for argument in ((), *((text,) for text in _ARGUMENTS)):
            yield Example(Request(command=shell_line((*lead, *argument))), here)
        for name in names:
            yield Example(Request(command=shell_line((*lead, name))), here, ((name, ""),))


def _spelled(declaration: str) -> tuple[str, ...]:
    name = declaration.partition("=")[0].partition("|")[0]
    return (name,) if name.startswith("-") else ()
