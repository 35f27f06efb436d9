"""What holds of every policy, checked on real OPA."""

import itertools
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from testing.made_up_packs import policy_of
from testing.strategies import LONG_RUN, WORLD, in_block, scenarios, seeded

from handrail.compiler.bundle import compile_policy
from handrail.language.layers import join_layers
from handrail.model.effects import Opaque
from handrail.model.request import Request
from handrail.model.roots import Roots
from handrail.model.vocabulary import CLASSES, Decision, Subject
from handrail.opa.judge import Judge
from handrail.patterns.paths import PathPattern
from handrail.semantics import Evaluator
from handrail.semantics.match import matches, subjects_of
from handrail.semantics.paths import Site
from handrail.semantics.traits import traits_of
from handrail.testing.boundaries import Boundaries

law = seeded(LONG_RUN // 1000 or 6)
some_scenarios = scenarios(requests=12)
SITE = Site(Roots(WORLD.workspace, WORLD.home))
EXTRA = 100
"""The number of a rule that no scenario has already."""


def verdicts(opa, statements, requests):
    return list(Judge(opa, compile_policy(policy_of(statements)), WORLD).decide_all(requests))


def assert_no_looser(requests, before, after):
    for request, old, new in zip(requests, before, after, strict=True):
        assert new.decision.strictness >= old.decision.strictness, request


@law
@given(scenario=some_scenarios, chance=st.randoms(use_true_random=True))
def test_line_order_is_irrelevant(opa, scenario, chance):
    def meaning(statements):
        found = verdicts(opa, statements, scenario.requests)
        return [(v.decision, v.resolved, v.source, v.asks, v.preapproved) for v in found]

    shuffled = chance.sample(scenario.statements, len(scenario.statements))
    assert meaning(shuffled) == meaning(scenario.statements)


@law
@given(scenario=some_scenarios)
def test_adding_a_deny_never_loosens(opa, scenario):
    deny = scenario.author.rule(EXTRA, verdict="<> deny")
    before = verdicts(opa, scenario.statements, scenario.requests)
    assert_no_looser(
        scenario.requests, before, verdicts(opa, [*scenario.statements, deny], scenario.requests)
    )


@law
@given(scenario=some_scenarios)
def test_a_condition_on_a_deny_preapproves_nothing(opa, scenario):
    """Nothing, that is, which the policy without that deny would not."""
    written = (
        scenario.author.conditional().rule(EXTRA + number, verdict=verdict)
        for number, verdict in enumerate(["<> deny", "<> deny", "locked <> deny"])
    )
    without = verdicts(opa, scenario.statements, scenario.requests)
    for deny in written:
        after = verdicts(opa, [*scenario.statements, deny], scenario.requests)
        for request, old, new in zip(scenario.requests, without, after, strict=True):
            assert old.preapproved or not new.preapproved, (deny, request)


@law
@given(scenario=some_scenarios)
def test_a_pack_that_allows_nothing_never_loosens_a_rule(opa, scenario):
    """`opaque` rules are left out: a tool that any rule matches is no longer opaque."""
    pack = [
        scenario.author.rule(EXTRA + number, verdict=f"<> {decision}", pack="strict")
        for number, decision in enumerate(["ask", "deny"] * 3)
    ]
    before = verdicts(opa, scenario.statements, scenario.requests)
    after = verdicts(opa, [*scenario.statements, *pack], scenario.requests)
    for request, old, new in zip(scenario.requests, before, after, strict=True):
        if old.rule and "opaque" not in old.rule.text:
            assert new.decision.strictness >= old.decision.strictness, request


@law
@given(scenario=some_scenarios, name=st.sampled_from(list(CLASSES)))
def test_adding_a_class_never_loosens(opa, scenario, name):
    more = [replace(request, action=(*request.action, name)) for request in scenario.requests]
    both = verdicts(opa, scenario.statements, scenario.requests + more)
    assert_no_looser(more, both[: len(more)], both[len(more) :])


@law
@given(scenario=some_scenarios, decision=st.sampled_from([Decision.ASK, Decision.DENY]))
def test_nothing_lifts_a_lock(opa, scenario, decision):
    """Not even everything allowed and the dial turned up, so long as it is in another scope."""
    lock = scenario.author.rule(EXTRA, verdict=f"locked <> {decision}", scope="", pack="")
    alone = policy_of([lock])
    evaluator, (rule,) = Evaluator(alone, WORLD), alone.rules
    aimed = [*scenario.requests, *(case.request for case in Boundaries(alone).of_rule(rule))]
    held = [request for request in aimed if evaluator.decide(request).is_decided_by(rule)]
    if rule.subject is Subject.OPAQUE:  # other rules can make a tool known, or an unknown harmless
        held = [request for request in held if Opaque in map(type, evaluator.effects(request))]
    # A person's approval answers a locked ask, so only a deny must hold against one.
    unanswered = {"approved": False} if decision is Decision.ASK else {}
    requests = [replace(request, **FREE | unanswered) for request in held]
    # A lock with a condition on the mode may be absent in the new one.
    requests = [request for request in requests if evaluator.decide(request).is_decided_by(rule)]
    scoped = [line for line in scenario.statements if line.endswith("\n}")]
    if any(request.args for request in requests):  # a declaration says what arguments are
        scoped = [line for line in scoped if "declare " not in line]
    for request, verdict in zip(
        requests, verdicts(opa, [lock, *scoped, *PERMISSIVE], requests), strict=True
    ):
        assert verdict.decision.strictness >= decision.strictness, request


@law
@given(scenario=some_scenarios)
def test_a_further_layer_loosens_no_other(opa, scenario):
    """A layer that does more than tighten may lift a default, and so the doubts that it raised."""

    def judged(policies):
        bundle = compile_policy(join_layers(policies))
        return list(Judge(opa, bundle, WORLD).decide_all(scenario.requests))

    policies = scenario.author.in_layers(scenario.statements, counts=[2, 3])
    together = judged(policies)
    for further in policies:
        others = judged({layer: own for layer, own in policies.items() if layer != further})
        for request, old, new in zip(scenario.requests, others, together, strict=True):
            if further.only_tightens or (old.rule and "opaque" not in old.rule.text):
                assert new.decision.strictness >= old.decision.strictness, (further, request)
            if further.only_tightens:
                assert old.preapproved or not new.preapproved, (further, request)


FREE = {"space": "free", "agent": "ann", "mode": "chat"}
PERMISSIVE = [
    in_block("space free", line)
    for line in (
        *(f"{subject} path ** allow" for subject in ("read", "write", "delete")),
        *(f"{subject} * allow" for subject in ("command", "network", "tool")),
        *(f"action {name} allow" for name in CLASSES),
        "opaque allow",
        "autonomy ann act_freely",
    )
]
FLOORS = {
    Request(write="app/a.py", mode="review"): Decision.DENY,
    Request(command="true > app/a.py", mode="plan"): Decision.DENY,
    Request(tool="undeclared", mode="plan"): Decision.DENY,
    Request(write="policy.handrail"): Decision.ASK,
    Request(delete=".git/hooks/pre-commit"): Decision.ASK,
    Request(command="git config core.hooksPath x"): Decision.ASK,
}


@law
@given(scenario=scenarios(requests=0))
def test_nothing_lifts_the_built_in_floors(opa, scenario):
    statements = [line for line in scenario.statements if "declare * " not in line] + PERMISSIVE
    requests = [replace(request, space="free", agent="ann") for request in FLOORS]
    for floor, verdict in zip(FLOORS.values(), verdicts(opa, statements, requests), strict=True):
        assert verdict.decision.strictness >= floor.strictness


def test_every_narrower_claim_holds_on_sampled_members(opa):
    """When OPA drops a rule for a narrower one, the dropped rule matches all of that one."""
    checked = []

    @seeded(LONG_RUN // 1000 or 12)
    @given(scenarios(requests=40))
    def check(scenario):
        policy = scenario.policy
        evaluator, boundaries = Evaluator(policy, WORLD), Boundaries(policy)
        by_line = {(rule.span.file.name, rule.span.line): rule for rule in policy.rules}
        judge = Judge(opa, compile_policy(policy), WORLD)
        claims = {
            ((loss.by.file, loss.by.line), (loss.rule.file, loss.rule.line))
            for verdict in judge.decide_all(scenario.requests[:16], explain=True)
            for effect in verdict.effects
            for loss in effect.lost
            if loss.why == "narrower"
        }
        for narrow, wide in ((by_line[first], by_line[second]) for first, second in claims):
            samples = scenario.requests + [case.request for case in boundaries.of_rule(narrow)]
            for effect in itertools.chain.from_iterable(map(evaluator.effects, samples)):
                if spells_out(narrow, effect) and not is_conventional(wide, effect):
                    checked.append(effect)
                    assert matches(wide, effect, SITE), (narrow.span.text, wide.span.text)

    check()
    assert len(checked) > 20


def spells_out(rule, effect):
    """The literal reading, with nothing below a matched directory."""
    pattern = rule.pattern
    if isinstance(pattern, PathPattern):
        pattern = structs.replace(pattern, covers=False)
    literal = structs.replace(rule, decision=Decision.ALLOW, pattern=pattern)
    return rule.subject in subjects_of(traits_of(effect, SITE).kind) and matches(
        literal, effect, SITE
    )


def is_conventional(wide, effect):
    """`../**` counts as wider than `~/**`, although the workspace lies in home."""
    beside = isinstance(wide.pattern, PathPattern) and wide.pattern.anchor.startswith("..")
    return beside and SITE.in_workspace(effect.path)
