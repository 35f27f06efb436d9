"""Both engines and the semantics, on generated policies and requests."""

import itertools
from collections import Counter
from unittest.mock import patch

import pytest
from engines import BothEngines
from hypothesis import given
from testing.made_up_packs import in_pack, policy_of
from testing.strategies import LONG_RUN, scenarios, seeded

from handrail.compiler.bundle import compile_policy
from handrail.effects.suite_environment import suite_environment
from handrail.language.layers import join_layers
from handrail.language.loader import parse_policy
from handrail.model.effects import Command, Opaque
from handrail.model.layers import Layer, LayerKind
from handrail.model.request import Request
from handrail.opa.inputs import opa_input
from handrail.opa.judge import Judge
from handrail.semantics import Evaluator, commands
from handrail.testing.boundaries import Boundaries
from handrail.testing.runner import Batch, run

COMPARED = ("decision", "resolved", "source", "classes", "asks", "preapproved", "layer")
MORE_CONTEXTS = 4 if LONG_RUN else 1
AT_ONCE = 32


def said(verdict, file=None, line=None):
    return {key: getattr(verdict, key) for key in COMPARED} | {"file": file, "line": line}


def of_opa(verdict):
    return said(verdict, verdict.rule.file, verdict.rule.line) if verdict.rule else said(verdict)


def of_semantics(outcome):
    span = outcome.rule and outcome.rule.span
    return said(outcome, span.file.name, span.line) if span else said(outcome)


def cautious_readings(evaluator, effects, request, others):
    """The action is opaque, or any unknown word could meet any pattern for its program."""
    opaque = [
        [*effects, Opaque("a bundle's caution", at, effect.facts)]
        for at, effect in enumerate(effects)
        if isinstance(effect, Command) and commands.has_unknown_word(effect)
    ]
    for reading in opaque:
        yield of_semantics(evaluator.judge(reading, request, others))
    with patch.object(commands, "could_match", lambda p, c, _: commands.shares_program(p, c)):
        for reading in (effects, *opaque):
            yield of_semantics(evaluator.judge(reading, request, others))


def decisions(opa, scenario, evaluator):
    """Yield a request, its readings and OPA's verdict.

    Working out effects is the slowest step, so each action is then put to OPA in further contexts.
    """
    judge = Judge(opa, compile_policy(evaluator.policy), scenario.environment)
    effects = [(evaluator.effects(r), evaluator.other_readings(r)) for r in scenario.requests]
    yield from zip(scenario.requests, effects, judge.decide_all(scenario.requests), strict=True)
    again = [
        (other, found)
        for request, found in zip(scenario.requests, effects, strict=True)
        for other in scenario.author.in_other_contexts(request, MORE_CONTEXTS)
    ]
    inputs = [opa_input(joint, other, scenario.environment, rest) for other, (joint, rest) in again]
    for at in range(0, len(again), AT_ONCE):
        verdicts = opa.decide_each(inputs[at : at + AT_ONCE])
        for (other, found), verdict in zip(again[at : at + AT_ONCE], verdicts, strict=True):
            yield other, found, verdict


def test_opa_and_the_semantics_agree(opa_server):
    agreed, borderline = {}, Counter()

    @seeded(LONG_RUN // 200 or 24)
    @given(scenarios(requests=48 if LONG_RUN else 20))
    def compare(scenario):
        evaluator = Evaluator(scenario.layered, scenario.environment)
        for request, (effects, others), verdict in decisions(
            BothEngines(opa_server), scenario, evaluator
        ):
            outcome = evaluator.judge(effects, request, others)
            if outcome.borderline and of_opa(verdict) != of_semantics(outcome):
                assert of_opa(verdict) in cautious_readings(evaluator, effects, request, others), (
                    request
                )
                borderline[tuple(scenario.statements), request] += 1
            else:
                assert of_opa(verdict) == of_semantics(outcome), request
                agreed[tuple(scenario.statements), request] = verdict.source.value

    compare()
    policies = {statements for statements, _ in agreed}
    print(f"\n{len(agreed):,} distinct decisions agree, over {len(policies):,} policies")
    print(f"{len(borderline):,} more had an unknown word that only OPA had doubts about")
    print("by source:", dict(Counter(agreed.values()).most_common()))
    assert len(agreed) >= (LONG_RUN or 300)


@seeded(LONG_RUN // 2000 or 3)
@given(scenario=scenarios(requests=0))
def test_the_boundaries_of_any_policy_pass(opa, scenario):
    boundaries = Boundaries(scenario.policy)
    about_rules = itertools.takewhile(lambda case: case.title != "defaults", boundaries)
    batch = Batch(boundaries.suites(about_rules), bundle=compile_policy(boundaries.policy))
    assert [(r.case.name, r.mismatches) for r in run(batch, opa) if not r.passed] == []


ONCE_DISPUTED = {
    "an unknown program with no arguments leaves `unless matches` undecided": (
        "opaque allow unless matches sudo *",
        {"command": 'sudo "$X"'},
        {"decision": "ask"},
    ),
    "an unknown program with no arguments could be the one that a condition names": (
        "opaque deny when matches reboot",
        {"command": '"$X"'},
        {"decision": "deny"},
    ),
    "a lifted ask about a presumed read is no pre-approval": (
        "read path **/db/** ask\ntool * allow",
        {"tool": "mcp__a__put", "args": {"path": "db/a.py"}, "approver": False, "approved": True},
        {"decision": "allow", "preapproved": False},
    ),
    "an unknown path may be several, of which one uses a class before another": (
        "read path ** deny when used secret_access\naction secret_access allow",
        {"command": "cat $F"},
        {"decision": "ask"},
    ),
    "an unknown program could be the one that a condition names": (
        "opaque deny when matches gh auth token",
        {"command": "$PROGRAM"},
        {"decision": "deny"},
    ),
    "a program in an unknown folder could be the one that a condition names": (
        "opaque deny when matches ~/bin/make *",
        {"command": '"$X"/make test'},
        {"decision": "deny"},
    ),
    "an undecided opaque rule sets no stricter one aside": (
        "opaque deny\nopaque ask when branch main",
        {"command": 'cd "$D" && $PROGRAM'},
        {"decision": "deny"},
    ),
    "a read of an unknown path may have used a secret": (
        "action secret_access allow\nnetwork * deny when used secret_access",
        {"command": 'cat "$F" && curl a.test'},
        {"decision": "ask"},
    ),
    "a presumed read may have used a secret": (
        "action secret_access allow\ntool * allow\nnetwork * deny when used secret_access",
        {"tool": "mcp__a__put", "args": {"path": ".env", "url": "https://a.test/"}},
        {"decision": "ask"},
    ),
    "a presumed read opens nothing": (
        "action secret_access allow\ntool * allow\nnetwork * deny\n"
        "network a.test allow when used secret_access",
        {"tool": "mcp__a__put", "args": {"path": ".env", "url": "https://a.test/"}},
        {"decision": "deny"},
    ),
    "a rule whose condition fails does not make a tool known": (
        "tool mcp__* deny when mode plan",
        {"tool": "mcp__a__put"},
        {"decision": "ask"},
    ),
    "a ** pattern is not wider than a tree that holds the workspace": (
        "write path **/dev/** deny\nwrite path /home/dev/** allow",
        {"write": "~/a"},
        {"decision": "deny", "line": 1},
    ),
    "an earlier scope that allows every host leaves no doubt": (
        "network * deny\nagent ann {\nnetwork * allow\n}",
        {"command": 'curl "$URL"', "agent": "ann"},
        {"decision": "allow"},
    ),
    "a folder whose name ends in a tilde is not home": (
        "command ~/bin/* deny",
        {"command": "old~/bin/x"},
        {"decision": "allow"},
    ),
    "a rule for a folder of scripts raises no doubt about other programs": (
        "command ./scripts/* deny",
        {"command": 'git commit -m "$X"'},
        {"decision": "allow"},
    ),
    "known words that cannot match leave no doubt": (
        "command git *st deny\ncommand make ~/x ask",
        {"command": 'git log -- "$X" && make test "x$X"'},
        {"decision": "allow"},
    ),
    "a runner's rule competes with the rules for what it runs": (
        "command * ask\ncommand uv run pytest * allow",
        {"command": "uv run pytest"},
        {"decision": "allow", "preapproved": True},
    ),
    "a program may be named from home": (
        "command ~/bin/* deny",
        {"command": "~/bin/tool"},
        {"decision": "deny"},
    ),
    "of two winners, either may name the class": (
        "command * ma* allow\ncommand git push * allow",
        {"command": "git push origin main"},
        {"decision": "allow", "asks": ()},
    ),
    "propose_only cites no rule": (
        "command make ask\nspace lab {\nautonomy ann propose_only\n}",
        {"command": "make", "agent": "ann", "space": "lab"},
        {"source": "autonomy", "line": None},
    ),
    "resolved comes before pinning": (
        "",
        {"tool": "submit_plan", "mode": "plan"},
        {"decision": "allow", "resolved": "deny"},
    ),
    "a rule pre-approves a pinned verb": (
        "tool submit_* allow",
        {"tool": "submit_plan", "mode": "plan"},
        {"source": "pinned", "preapproved": True},
    ),
    "an overridden rule raises no doubt": (
        "command git push app deny\nspace lab {\ncommand git push * allow\n}",
        {"command": "git push $X", "space": "lab"},
        {"decision": "allow"},
    ),
    "a pack's deny does not clear the way for its own exception": (
        "read path **/.env* deny\nuse secrets",
        {"read": ".env.example"},
        {"decision": "deny", "line": 1},
    ),
    "a program that the catalogue lacks may be run from a folder beside the workspace": (
        "",
        {"command": "unheard-of git status", "cwd": "../side"},
        {"decision": "allow"},
    ),
    "a bare wildcard spells no unknown option": (
        "command git status * allow",
        {"command": "git status --novel"},
        {"decision": "allow", "preapproved": False},
    ),
    "a tilde is home only where a word starts": (
        "command rsync ~/data backup:/home/dev/data deny",
        {"command": "rsync ~/data backup:/home/dev/data"},
        {"decision": "deny"},
    ),
    "an unknown word after -- is no option": (
        "command * -f ask",
        {"command": "make -- $X"},
        {"decision": "allow"},
    ),
}


@pytest.mark.parametrize("name", ONCE_DISPUTED)
def test_once_disputed(name, decide):
    rules, request, expected = ONCE_DISPUTED[name]
    verdict = of_opa(decide(rules, **request))
    assert verdict == of_semantics(Evaluator(parse_policy(rules)).decide(Request.parse(request)))
    assert verdict | expected == verdict


@pytest.mark.parametrize(
    ("pack_of_deny", "deny", "decision"),
    [
        ("a", "sql delete deny", "allow"),
        ("b", "sql delete deny", "ask"),
        ("", "sql delete deny", "ask"),
        ("", "sql * deny", "allow"),
        ("a", "locked sql delete deny", "ask"),
    ],
)
def test_a_pack_that_allows_every_target_leaves_doubt_only_beyond_its_reach(
    pack_of_deny, deny, decision, opa
):
    policy = policy_of([in_pack("a", "agent bob {\nsql * allow\n}"), in_pack(pack_of_deny, deny)])
    request, evaluator = (
        Request.parse({"command": "sqlite3 a.db '('", "agent": "bob"}),
        Evaluator(policy),
    )
    verdict = of_opa(Judge(opa, compile_policy(policy), evaluator.environment).decide(request))
    assert verdict == of_semantics(evaluator.decide(request))
    assert verdict["decision"] == decision


def test_a_deny_that_is_overridden_at_a_runner_does_not_stop_what_it_starts(opa):
    rules = ("command uv run pytest deny", "command uv run pytest slow ask")
    policy = policy_of([in_pack("a", rule) for rule in rules])
    request, evaluator = Request(command="uv run pytest slow"), Evaluator(policy)
    verdict = of_opa(Judge(opa, compile_policy(policy), evaluator.environment).decide(request))
    assert verdict == of_semantics(evaluator.decide(request))
    assert verdict["decision"] == "ask"


IN_A_WORKTREE = {
    "what came before is placed in its own workspace": (
        {Layer(): "write path ** deny when used write_outside_worktree"},
        "touch a; touch wt/a",
        "allow",
    ),
    "the command that causes an effect has its own workspace": (
        {Layer(): "command rm * allow when cwd ./app"},
        "cd app && rm ../wt/a",
        "allow",
    ),
    "a folder's layer speaks for what its copy's commands cause": (
        {Layer(): "", Layer(LayerKind.FOLDER, "app"): "network * deny"},
        "cd wt/app && curl a.test",
        "deny",
    ),
}


@pytest.mark.parametrize("name", IN_A_WORKTREE)
def test_one_action_in_several_worktrees(name, opa):
    layers, line, decision = IN_A_WORKTREE[name]
    policy = join_layers({layer: parse_policy(rules) for layer, rules in layers.items()})
    world = suite_environment(["app/a", "wt/app/a", "wt/a"], git={"worktrees": ["wt"]})
    verdict = of_opa(Judge(opa, compile_policy(policy), world).decide(Request(command=line)))
    assert verdict == of_semantics(Evaluator(policy, world).decide(Request(command=line)))
    assert verdict["decision"] == decision
