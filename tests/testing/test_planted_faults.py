"""The team example's boundaries notice when the Rego library is wrong."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from handrail.compiler.bundle import POLICY_DATA, compile_policy
from handrail.model.vocabulary import CLASSES, Source
from handrail.opa.servers import LocalOpa
from handrail.testing.runner import Batch, run
from handrail.testing.suites import load_suites

TEAM = Path(__file__).parents[2] / "examples" / "team" / "boundaries.handrail.yaml"

FAULTS = {
    "the last scope decides": ("precedence", "] < vocabulary.steps", "] > vocabulary.steps"),
    "agent and space swapped": (
        "precedence",
        "vocabulary.steps[",
        'object.union(vocabulary.steps, {"agent": 1, "space": 2})[',
    ),
    "allow beats deny": ("finalize", "resolved := min(", "resolved := max("),
    "the wider rule wins": ("precedence", "_narrower(rule, other)", "_narrower(other, rule)"),
}
FAULTS_IN_CONDITIONS = {
    "conditions are ignored": (
        "conditions",
        "unmet(rule, effect) == []",
        "is_array(unmet(rule, effect))",
    ),
    "unless is read as when": ("conditions", "= condition.wanted", "= true"),
    "an unknown condition fails": (
        "conditions",
        "failed(rule, effect) == []",
        "unmet(rule, effect) == []",
    ),
    "any branch matches": (
        "facts",
        "condition.regex, effect.facts.branch",
        '"", effect.facts.branch',
    ),
    "any argument matches": (
        "facts",
        "condition.regex, effect.facts.args",
        '"", effect.facts.args',
    ),
    "the session is forgotten": ("facts", "class in input.used", "class == input.used"),
    "any file is committed": (
        "facts",
        "effect.facts[condition.key]",
        "is_boolean(effect.facts[condition.key])",
    ),
}


@pytest.fixture(scope="module")
def suites():
    return load_suites([TEAM])


@pytest.fixture(scope="module")
def bundle(suites):
    return compile_policy(suites[0].load_policy())


@pytest.fixture(scope="module")
def faulty_opa():
    """Apart from the shared one, which would have to restart for each library."""
    with LocalOpa() as server:
        yield server


def planted(bundle, package, old, new):
    name = f"handrail/{package}/{package}.rego"
    source = bundle.files[name].decode()
    assert old in source, "the library has changed; plant the same fault anew"
    return bundle.with_files({name: source.replace(old, new).encode()})


def is_caught(opa, bundle, suites, is_wanted):
    """By a wrong decision: a fault that only makes the library fail would prove little."""
    chosen = [replace(suite, cases=tuple(filter(is_wanted, suite.cases))) for suite in suites]
    results = run(Batch([suite for suite in chosen if suite.cases], bundle=bundle), opa)
    first = next((result for result in results if not result.passed), None)
    return first is not None and first.verdict.source is not Source.ERROR


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_precedence_is_caught(faulty_opa, bundle, suites, fault):
    faulty = planted(bundle, *FAULTS[fault])
    assert is_caught(
        faulty_opa, faulty, suites, lambda case: re.search("overlap: |a match", case.name)
    )


@pytest.mark.parametrize("fault", FAULTS_IN_CONDITIONS)
def test_a_fault_in_conditions_is_caught(faulty_opa, bundle, suites, fault):
    faulty = planted(bundle, *FAULTS_IN_CONDITIONS[fault])
    assert is_caught(
        faulty_opa, faulty, suites, lambda case: re.search(" (when|unless) ", case.name)
    )


# The other two are allowed in every mode and have no rule here, so their results change nothing.
@pytest.mark.parametrize(
    "name", [name for name, action_class in CLASSES.items() if action_class.preset]
)
def test_a_class_dropped_from_the_combination_is_caught(faulty_opa, bundle, suites, name):
    judged = "classes.findings(class, effect, by_rules)"
    kept = f"{{f | some f in {judged}; class != data.handrail.policy.dropped}}"
    data = json.loads(bundle.files[POLICY_DATA]) | {"dropped": name}
    faulty = planted(bundle, "effects", judged, kept)
    faulty = faulty.with_files({POLICY_DATA: json.dumps(data).encode()})
    assert is_caught(faulty_opa, faulty, suites, lambda case: name in case.request.action)
