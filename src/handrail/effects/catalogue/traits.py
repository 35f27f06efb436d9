"""What a command's entry and options say of it, before any operand is looked at."""

from functools import cache

from handrail.effects.catalogue.entries import ProgramEntry
from handrail.effects.catalogue.parsed import Parsed
from handrail.model.effects import UNKNOWN
from handrail.model.vocabulary import CLASSES

DELETING_ROLES = frozenset({"delete", "delete-tree"})
WRITING_ROLES = frozenset(
    {"write", "write-tree", "output", "new-file", "new-directory", "git-new-worktree", "in-place"}
)
_RUNS = frozenset({"shell", "helper", "program"})
_KEPT_IN_DRY_RUN = frozenset({"network_egress", "secret_access"})


def traits_of(parsed: Parsed) -> set[str]:
    """Return the words of the entry and of the options that were given."""
    if parsed.only_asks_for_help:
        return {"help"}
    words = set(parsed.entry.does)
    for given in parsed.given:
        milder = "dry-run" in given.spec.does
        if not milder or parsed.stands(given):
            words.update(given.spec.does)
    return words


def classes_of(parsed: Parsed, traits: set[str]) -> set[str]:
    """Return the classes that a command has, whatever its unknown words are."""
    classes = traits & CLASSES.keys()
    if _has_unknown_subcommand(parsed):
        classes &= {
            *parsed.entry.always,
            *(word for option in parsed.given for word in option.spec.does),
        }
    if "dry-run" in traits:
        classes &= _KEPT_IN_DRY_RUN
    return classes


def possible_classes_of(parsed: Parsed, traits: set[str]) -> set[str]:
    """Return the classes that an unknown word could give a command."""
    possible: set[str] = set()
    if parsed.open:
        possible |= (traits & CLASSES.keys()) | _implied(parsed.entry.option_words)
    if _has_unknown_subcommand(parsed):
        possible |= _classes_below(parsed.entry)
    return possible


def _has_unknown_subcommand(parsed: Parsed) -> bool:
    return bool(parsed.entry.commands) and any(UNKNOWN in word for word in parsed.arguments[:1])


@cache
def _implied(words: frozenset[str]) -> frozenset[str]:
    """Return the classes that some words stand for, were their paths unknown."""
    classes = set(words & CLASSES.keys())
    if words & DELETING_ROLES or "may-delete" in words:
        classes.add("file_delete")
    if words & (WRITING_ROLES | _RUNS):
        classes.add("write_outside_worktree")
    return frozenset(classes)


def _classes_below(entry: ProgramEntry, depth: int = 4) -> frozenset[str]:
    if entry.classes_below is None:
        first, between, last = entry.operands
        operands = "+".join((*first, between or "", *last)).split("+")
        children = filter(None, map(entry.command, entry.commands if depth else ()))
        entry.classes_below = _implied(entry.option_words.union(entry.does, operands)).union(
            *(_classes_below(child, depth - 1) for child in children)
        )
    return entry.classes_below
