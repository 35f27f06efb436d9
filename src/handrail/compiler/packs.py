"""What the command rules of shipped packs name, which is half the work of compiling the starter."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from handrail.effects.catalogue import Catalogue
from handrail.language.policy import Policy, Rule
from handrail.language.remembered import is_shipped, remembered_of_pack
from handrail.language.syntax import SourceFile
from handrail.model.vocabulary import Decision
from handrail.patterns.commands import CommandPattern
from handrail.subjects.command.naming import command_naming
from handrail.subjects.protocol import Naming


def namings_in_packs(layer: Policy, *, on_disk: bool) -> Iterator[tuple[Rule, Naming]]:
    """Yield the packs' command rules that can name a class, each with what it names."""
    shipped = {module.file for module in layer.modules if is_shipped(module.file)}
    by_pack: dict[SourceFile, dict[Rule, CommandPattern]] = defaultdict(dict)
    for rule in layer.rules:
        can_name = rule.span.file in shipped and rule.decision is not Decision.DENY
        if can_name and isinstance(rule.pattern, CommandPattern):
            by_pack[rule.span.file][rule] = rule.pattern
    for pack, patterns in by_pack.items():
        make = partial(_by_words, patterns.values(), layer.catalogue)
        known = remembered_of_pack(
            "namings", pack, layer.catalogue_additions, make, on_disk=on_disk
        )
        yield from ((rule, known[p.words]) for rule, p in patterns.items() if p.words in known)


def _by_words(
    patterns: Iterable[CommandPattern], catalogue: Catalogue
) -> dict[tuple[str, ...], Naming]:
    return {pattern.words: command_naming(pattern, catalogue) for pattern in patterns}
