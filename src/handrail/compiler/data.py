"""A policy as the data that the Rego library reads as `data.handrail.policy`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import TypeVar

from handrail.compiler.findings import module_finding, ownership, rule_finding, weight
from handrail.compiler.index import ANY_KEY, Index, key_forms
from handrail.compiler.narrowness import implied_conditions, wider_rules
from handrail.compiler.profile import profile_data
from handrail.compiler.suggestions import Suggestions
from handrail.compiler.viewpoints import viewpoints_data
from handrail.language.layers import whole_folder
from handrail.language.policy import Declaration, Policy, Rule
from handrail.language.viewpoints import viewpoints
from handrail.model.effects import Json
from handrail.model.layers import Layer, LayerKind
from handrail.model.scope import WORKSPACE, Scope, ScopeKind
from handrail.model.vocabulary import FORMAT_VERSION, SETTING_SUBJECTS, Decision, Dial, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD
from handrail.patterns.paths import PathPattern
from handrail.patterns.tools import ToolPattern
from handrail.subjects import targets_of
from handrail.subjects.conditions import lower_condition

_DECLARATIONS, _PROGRAMS = "declare", "program"
"""The index's tables, besides one for each subject."""


_T = TypeVar("_T")
ByScope = dict[ScopeKind, dict[str, _T]]
"""A table by a scope's kind and then its name."""
Buckets = Mapping[str, list[int]]
"""Rules' ids, by their key."""


def policy_data(policy: Policy) -> Json:
    """Compile a policy. A rule's id is its position in `rules`; declarations come after them."""
    groups: dict[tuple[Layer, Scope, Subject], dict[int, Rule]] = defaultdict(dict)
    for number, rule in enumerate(policy.rules):
        groups[rule.layer, rule.scope, rule.subject][number] = rule
    compiler = _Compiler(policy)
    for (_, scope, subject), rules in groups.items():
        compiler.add_rules(scope, subject, rules)

    forms = {table: _forms_in_use(keys) for table, keys in compiler.index.items()}
    dials = _dials(policy)
    data: Json = {
        "format": FORMAT_VERSION,
        "rules": [compiler.rules[number] for number in sorted(compiler.rules)],
        "conditions": compiler.conditions,
        "index": compiler.index,
        "key_forms": {table: used for table, used in forms.items() if used},
        "summaries": compiler.summaries,
        # The Rego skips what it has no table for.
        **({"dials": dials} if dials else {}),
        **({"conditional": True} if any(map(_is_conditional, policy.rules)) else {}),
        **({"layered": True} if policy.parts else {}),
        **({"modules": list(_modules(policy))} if policy.rego.modules else {}),
        "imports": [targets_of(pattern).lower() for pattern in policy.guarded_imports],
        "profile": profile_data(policy),
    }
    if others := viewpoints(policy):
        data["viewpoints"] = viewpoints_data(others, data)
    return data


class _Compiler:
    """Fills the tables, for one scope and subject at a time."""

    def __init__(self, policy: Policy) -> None:
        self.rules: dict[int, Json] = {}
        self.conditions: list[Json] = []
        """Each once, since all of a statement's alternatives have the same."""
        self._condition_ids: dict[Hashable, int] = {}
        self.index: dict[str, dict[str, ByScope[list[int]]]] = defaultdict(dict)
        """Rules' ids, by table, key and scope."""
        self.summaries: dict[str, ByScope[list[Json]]] = defaultdict(lambda: defaultdict(dict))
        self._catalogues = {part.layer: part.catalogue for part in policy.layers}
        self._suggestions = Suggestions(policy.rules)
        self._declarations = dict(enumerate(policy.declarations, start=len(policy.rules)))
        self._declared = {scope: self._add_declarations(scope) for scope in policy.scopes}

    def _add_declarations(self, scope: Scope) -> Index:
        patterns = {}
        for number, declaration in self._declarations.items():
            if declaration.scope == scope:
                patterns[number] = declaration.pattern
                self.rules[number] = _declaration(declaration)
        index = Index(patterns)
        if patterns:
            self._add_to_index(_DECLARATIONS, scope, index.buckets)
        return index

    def add_rules(self, scope: Scope, subject: Subject, rules: Mapping[int, Rule]) -> None:
        """Compile and index the rules, by id, that one scope of a layer has about one subject."""
        index = Index({number: rule.pattern for number, rule in rules.items()})
        names = ((str(rule.pattern), number) for number, rule in rules.items())
        self._add_to_index(
            subject, scope, _grouped(names) if subject in SETTING_SUBJECTS else index.buckets
        )
        wider, implied = wider_rules(rules, index), implied_conditions(rules)
        if subject is Subject.COMMAND:
            self._add_to_index(_PROGRAMS, scope, _grouped(_by_program(rules)))
        summaries = self.summaries[subject][scope.kind].setdefault(scope.name, [])
        summaries += map(self._summary, _representatives(rules.values()))

        exceptions = self._suggestions.exceptions(rules, wider)
        allowed = self._suggestions.shortest(subject, rules.values())
        for number, rule in rules.items():
            self.rules[number] = {
                **rule_finding(number, rule, exceptions.get(number, allowed)),
                **rule.targets.lower(),
                **self._relations(rule, wider[number], implied.get(number, [])),
            }

    def _add_to_index(self, table: str, scope: Scope, buckets: Buckets) -> None:
        for key, numbers in buckets.items():
            by_scope = self.index[table].setdefault(key, {})
            by_scope.setdefault(scope.kind, {}).setdefault(scope.name, []).extend(numbers)

    def _relations(self, rule: Rule, wider: list[int], implies: list[str]) -> Json:
        """Say when a rule is present, and how it stands to other rules and to the classes."""
        relations = {
            "conditions": self._conditions(rule),
            "implies": implies,
            "wider": wider,
            "in_pack": rule.pack is not None,
            "catch_all": _is_catch_all(rule),
        }
        if rule.decision is not Decision.DENY and not rule.is_packs_ask:
            declarations = self._declarations_near(rule)
            named = rule.targets.naming(rule.subject, self._catalogues[rule.layer], declarations)
            relations |= {"names": dict.fromkeys(named.classes, True), "runs": sorted(named.runs)}
        return {key: value for key, value in relations.items() if value}

    def _conditions(self, rule: Rule) -> list[int]:
        """List a rule's conditions. A folder's rule has one more: that the effect is in it."""
        ids = [
            self._condition_id(
                (given, given.text, given.restricts), partial(lower_condition, given)
            )
            for given in rule.conditions
        ]
        if rule.layer.kind is LayerKind.FOLDER:
            ids.append(self._condition_id(rule.layer, partial(_in_folder, rule.layer.name)))
        return ids

    def _condition_id(self, key: Hashable, lower: Callable[[], Json]) -> int:
        if key not in self._condition_ids:
            self._condition_ids[key] = len(self.conditions)
            self.conditions.append(lower())
        return self._condition_ids[key]

    def _summary(self, rule: Rule) -> Json:
        """Say what a rule could make of a target that is not known."""
        flags = {
            "locked": rule.locked,
            "in_pack": rule.pack is not None,
            "catch_all": _is_catch_all(rule),
            "total": rule.targets.is_total and not rule.conditions,
        }
        return {
            "source": rule.scope.kind.source,
            "conditions": self._conditions(rule),
            "owner": str(rule.layer),
            "rule": {"file": rule.pack},
            "decision": rule.decision,
            "weight": weight(rule.decision, non_overridable=rule.locked),
            **{flag: True for flag, is_set in flags.items() if is_set},
        }

    def _declarations_near(self, rule: Rule) -> Iterator[Declaration]:
        """Yield those that are in play whenever a tool rule is, and might contain it."""
        if isinstance(rule.pattern, ToolPattern):
            for scope in {rule.scope, WORKSPACE}:
                for number in self._declared[scope].possible_containers(rule.pattern):
                    if self._declarations[number].layer == rule.layer:
                        yield self._declarations[number]


def _is_catch_all(rule: Rule) -> bool:
    """Tell whether a rule is a catch-all as written. A folder's `./**` starts with its folder."""
    if rule.layer.kind is LayerKind.FOLDER and isinstance(rule.pattern, PathPattern):
        is_whole = rule.pattern == whole_folder(rule.layer)
    else:
        is_whole = rule.targets.is_catch_all
    return is_whole and not rule.conditions


def _is_conditional(rule: Rule) -> bool:
    return bool(rule.conditions) or rule.layer.kind is LayerKind.FOLDER


def _in_folder(folder: str) -> Json:
    return {"test": "in_folder", "folder": folder, "wanted": True, "text": f"in {folder}"}


def _dials(policy: Policy) -> Json:
    """List, by space, agent and setting, the layers that set a dial so."""
    dials: Json = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for part in policy.layers:
        for (space, agent), dial in part.dials.items():
            if dial is Dial.PROPOSE_ONLY or not part.layer.only_tightens:
                dials[space][agent][dial].append(str(part.layer))
    return dials


def _modules(policy: Policy) -> Iterator[Json]:
    """Yield each imported module that has findings, once for each of its scopes."""
    for key, (source, cited) in enumerate(policy.rego.modules):
        if cited:
            number = len(policy.rules) + key
            for scope in source.scopes:
                findings = {
                    decision.value: module_finding(number, decision, scope, source.layer, cited)
                    for decision in (Decision.ASK, Decision.DENY)
                }
                yield {"key": str(key), "kind": scope.kind, "name": scope.name, **findings}


def _declaration(declaration: Declaration) -> Json:
    span = declaration.span
    return {
        "rule": {"file": span.file.name, "line": span.line, "text": span.text},
        **ownership(declaration.layer),
        "classes": declaration.classes,
        **targets_of(declaration.pattern).lower(),
    }


def _representatives(rules: Iterable[Rule]) -> Iterable[Rule]:
    """Keep one of all the rules that have the same say about a target that is not known."""
    return {
        (r.conditions, r.decision, r.locked, r.pack, _is_catch_all(r), r.targets.is_total): r
        for r in rules
    }.values()


def _forms_in_use(keys: Collection[str]) -> Json:
    return {form: used for form, used in key_forms(keys)._asdict().items() if used}


def _by_program(rules: Mapping[int, Rule]) -> Iterator[tuple[str, int]]:
    """Key the asks and denies by their program, since an unknown word can hide any token."""
    for number, rule in rules.items():
        if isinstance(rule.pattern, CommandPattern) and rule.pattern.generous:
            for key in sorted({_program_key(form.program) for form in rule.pattern.normal_forms}):
                yield key, number


def _program_key(program: str) -> str:
    """Key a program with a wildcard by its first letter, if it starts with one."""
    if WILD not in program:
        return program
    return f"{program[0]}*" if program[0].isascii() and program[0].isalnum() else ANY_KEY


def _grouped(pairs: Iterable[tuple[str, int]]) -> Buckets:
    groups = defaultdict(list)
    for key, number in pairs:
        groups[key].append(number)
    return groups
