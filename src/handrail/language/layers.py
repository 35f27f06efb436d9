"""Joining the policies of several layers into the one that is compiled."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import assert_never

from msgspec import structs

from handrail.effects.catalogue import Catalogue
from handrail.language.loader import parse_policy
from handrail.language.policy import Policy, Rule
from handrail.language.rego import checked_modules
from handrail.model.disk_cache import digest
from handrail.model.documents import read_text
from handrail.model.layers import PROJECT_LAYER, Layer, LayerKind
from handrail.model.roots import ANYWHERE, WORKSPACE
from handrail.model.scope import in_listing_order
from handrail.patterns.conditions import (
    AlsoMatches,
    AtStage,
    Condition,
    HasArgument,
    HasOption,
    HasUsed,
    InMode,
    InWorktree,
    OnBranch,
    PathIs,
    RunsIn,
)
from handrail.patterns.paths import DEEP, PathPattern
from handrail.subjects import Pattern


def join_layers(policies: Mapping[Layer, Policy]) -> Policy:
    """Return a policy whose `parts` are these, with each rule and declaration marked by its layer.

    Its dials and syntax trees are the project's, or else those of the last layer.
    """
    if list(policies) == [PROJECT_LAYER]:
        return policies[PROJECT_LAYER]
    order = sorted(policies, key=lambda layer: (list(LayerKind).index(layer.kind), layer.name))
    parts = tuple(_as_layer(policies[layer], layer) for layer in order)
    main = next((part for part in parts if part.layer.kind is LayerKind.PROJECT), parts[-1])
    additions = tuple(chain.from_iterable(part.catalogue_additions for part in parts))
    joined = replace(
        main,
        parts=parts,
        rules=tuple(chain.from_iterable(part.rules for part in parts)),
        declarations=tuple(chain.from_iterable(part.declarations for part in parts)),
        scopes=in_listing_order(chain.from_iterable(part.scopes for part in parts)),
        catalogue=Catalogue(additions),
        catalogue_additions=additions,
        files=tuple(dict.fromkeys(chain.from_iterable(part.files for part in parts))),
        rego=checked_modules(
            [source._replace(layer=part.layer) for part in parts for source, _ in part.rego.modules]
        ),
        guarded_imports=tuple(chain.from_iterable(part.guarded_imports for part in parts)),
    )
    fingerprints = [policies[layer].fingerprint for layer in order]
    return joined.with_fingerprint(digest(order, fingerprints)) if all(fingerprints) else joined


def load_baselines(files: Iterable[Path]) -> dict[Layer, Policy]:
    """Load managed layers, named by position so that two versions of one are the same layer."""
    return {
        Layer(LayerKind.MANAGED, str(number)): parse_policy(read_text(file), file, name=str(file))
        for number, file in enumerate(files, start=1)
    }


def under_baselines(policy: Policy, files: Iterable[Path] | None) -> Policy:
    """Join a project's policy with the baselines in these files."""
    return join_layers({**load_baselines(files or ()), PROJECT_LAYER: policy})


def whole_folder(layer: Layer) -> PathPattern:
    """Return what a folder layer's `./**` is from the workspace."""
    return PathPattern(WORKSPACE, (*layer.name.split("/"), DEEP))


def _as_layer(policy: Policy, layer: Layer) -> Policy:
    rules: Iterable[Rule] = (structs.replace(rule, layer=layer) for rule in policy.rules)
    imports = policy.guarded_imports
    if layer.kind is LayerKind.FOLDER:
        folder = tuple(layer.name.split("/"))
        rules = (_rule_in(folder, rule) for rule in rules if not _lies_beside(rule.pattern))
    elif layer.kind is not LayerKind.PROJECT:
        imports = ()  # they lie outside the workspace, and are protected as `files`
    declarations = tuple(
        structs.replace(declaration, layer=layer) for declaration in policy.declarations
    )
    return replace(
        policy, layer=layer, rules=tuple(rules), declarations=declarations, guarded_imports=imports
    )


def _lies_beside(pattern: Pattern) -> bool:
    """Tell whether a folder's pattern matches only paths outside it."""
    return isinstance(pattern, PathPattern) and pattern.anchor.startswith("..")


def _rule_in(folder: tuple[str, ...], rule: Rule) -> Rule:
    """Restate a folder's rule from the workspace."""
    conditions = tuple(_condition_in(folder, condition) for condition in rule.conditions)
    return structs.replace(rule, pattern=_pattern_in(folder, rule.pattern), conditions=conditions)


def _condition_in(folder: tuple[str, ...], condition: Condition[Pattern]) -> Condition[Pattern]:
    match condition.test:
        case RunsIn(folders):
            return replace(condition, test=RunsIn(tuple(_path_in(folder, p) for p in folders)))
        case AlsoMatches(patterns):
            moved = tuple(_pattern_in(folder, pattern) for pattern in patterns)
            return replace(condition, test=AlsoMatches(moved))
        case OnBranch() | InMode() | AtStage() | HasUsed() | HasOption() | HasArgument():
            return condition
        case PathIs() | InWorktree():  # these are about the rule's own path
            return condition
        case _:
            assert_never(condition.test)


def _pattern_in(folder: tuple[str, ...], pattern: Pattern) -> Pattern:
    return _path_in(folder, pattern) if isinstance(pattern, PathPattern) else pattern


def _path_in(folder: tuple[str, ...], pattern: PathPattern) -> PathPattern:
    if pattern.anchor in (WORKSPACE, ANYWHERE):
        return structs.replace(pattern, anchor=WORKSPACE, segments=(*folder, *pattern.segments))
    return pattern
