from pathlib import Path

import pytest
from coverages import measure

from handrail.compiler.bundle import compile_policy
from handrail.language.loader import load_policy, parse_policy
from handrail.testing.boundaries import Boundaries, ConciseBoundaries, rule_title
from handrail.testing.boundaries.concise import RESPELLINGS
from handrail.testing.boundaries.document import render
from handrail.testing.runner import Batch, run
from handrail.testing.suites import load_suites

EXAMPLES = Path(__file__).parents[2] / "examples"
GENERATED = sorted(EXAMPLES.glob("*/boundaries.handrail.yaml"))

ODD_POLICY = """\
import "more rules.handrail"
write path "./My Documents/[id]"/*.txt deny
write path "./~"/** ask
write path ./-rf deny
read path ./données/**/"a'b: #c"* ask
read path ~/ deny
delete path ../../"*" ask
read path /etc allow
command echo "a *" "" '"' allow
command "if" yes no ask
command A=* * ask
command ~/bin/* --level=* deny
command echo ~ ~/x allow
network [::1]:8443 deny
network 0.0.0.0/0 ask
network bücher.example allow
network localhost deny
tool "a: b"* ask
tool true deny
declare null none
locked opaque ask
agent "no" {
  locked action git_commit ask
  declare 123* git_push
}
space "a: b" {
  autonomy "no" act_freely
  opaque deny
}
"""


def cases_of(rules):
    return list(Boundaries(parse_policy(rules)))


def text_of(policy, folder):
    boundaries = ConciseBoundaries(policy)
    return render(boundaries.documents(boundaries), policy.modules[0].file.path, folder)


def failures(opa, suites, bundle):
    return (result for result in run(Batch(suites, bundle=bundle), opa) if not result.passed)


@pytest.mark.parametrize(
    ("rule", "inside", "outside"),
    [
        ("write path ./app/** deny", ["app", "app/x", "x/../app/x"], ["app2/x", "x", "app/../x"]),
        ("read path **/.env* deny", [".env", "/elsewhere/.envx", ".envx/x"], ["x.envx"]),
        ("write path ./* allow", ["x"], ["x/x", "../x"]),
        ("write path ../** deny", ["../x", "/home/dev/project2/x"], ["x"]),
        ("command make test allow", ["/usr/bin/make test"], ["make", "make test more"]),
        ("command git push --force deny", ["git push -f", "git push x --force"], ["git push"]),
        (
            "network *.a.test deny",
            ["x.a.test", "sub.x.a.test"],
            ["a.test", "nota.test", "x.a.test.other.test", "https://x.a.test@other.test/"],
        ),
        ("network 10.0.0.0/8 deny", ["10.0.0.0", "10.255.255.255"], ["9.255.255.255", "11.0.0.0"]),
        ("tool mcp__a__* deny", ["mcp__a__", "mcp__a__x"], ["mcp__a_", "xmcp__a__x"]),
    ],
)
def test_both_sides_are_there_and_named(rule, inside, outside):
    key = rule.split()[0]
    names = {getattr(case.request, key): case.name for case in reversed(cases_of(rule))}
    for side, targets in (("inside", inside), ("outside", outside)):
        for target in targets:
            assert names[target].startswith(f"{rule} | {side}: "), target


@pytest.mark.parametrize(
    ("rules", "request_", "decision"),
    [
        ("write path ./app/** allow\nwrite path **/*.key deny", {"write": "./app/x.key"}, "deny"),
        ("delete path ./a/** allow\nwrite path ./a/b deny", {"delete": "./a/b/x"}, "deny"),
        ("command make * allow\ncommand * -n ask", {"command": "make -n"}, "ask"),
        ("command rm -r ask\ncommand rm -f deny", {"command": "rm -f -r"}, "deny"),
        ("network *:8080 deny\nnetwork a.test allow", {"network": "a.test:8080"}, "deny"),
        ("tool a* allow\ntool *z ask", {"tool": "axz"}, "ask"),
        (
            "agent a {\ntool t deny\n}\nspace s {\ntool t allow\n}",
            {"tool": "t", "agent": "a", "space": "s"},
            "allow",
        ),
        (
            "command git push ask\nagent a {\naction git_push deny\n}",
            {"command": "git push", "agent": "a"},
            "deny",
        ),
    ],
)
def test_overlaps_get_a_case(rules, request_, decision):
    overlaps = [case for case in cases_of(rules) if case.label.startswith("overlap")]
    assert [(o.request.to_json(), o.expected["expect"]) for o in overlaps] == [(request_, decision)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("write path ./app/** allow", "write path ./app*/** allow"),
        ("write path ./app/** allow", "write path **/app/** allow"),
        ("write path ./app/** allow", "write path ./app/* allow"),
        ("write path ./a/b/** deny", "write path ./*/b/** deny"),
        ("write path ./a/b/** deny", "write path ./a/** deny"),
        ("write path ./a/b/*.py allow", "write path ./a/b/**/*.py allow"),
        ("write path ./a/b/*.py allow", "write path ./a/**/b/*.py allow"),
        ("write path ./*/b/** deny", "write path ./*/b/* deny"),
        ("write path ../lib/** ask", "write path ../**/lib/** ask"),
        ("read path ~/.ssh/** deny", "read path /home/*/.ssh/** deny"),
        ("command rm -rf * deny", "command rm -r * deny"),
        ("command git clean -f -d deny", "command git clean -d deny"),
        ("command make test allow", "command * make test allow"),
        ("command make test allow", "command make *test allow"),
        ("command npm run test:* allow", "command npm run * test:* allow"),
        ("read path **/.env* deny", "read path **/.env deny"),
        ("read path **/.env deny", "read path ./**/.env deny"),
        ("read path **/*.pem deny", "read path **/*.pem* deny"),
        ("read path **/*.pem deny", "read path **/*pem deny"),
        ("write path ./a/b/** deny", "write path ./*a/b/** deny"),
        ("command git push deny", "command *git push deny"),
        ("command git push origin f/* allow", "command git push origin f*/* allow"),
        ("tool mcp__*__get_* deny", "tool mcp__*get_* deny"),
        (
            "network * deny\nspace s {\nautonomy a act_freely\n}\ncommand wget * ask",
            "network * deny\nspace s {\nautonomy a act_freely\n}\nlocked command wget * ask",
        ),
        ("delete path ./a/** deny", "write path ./a/** deny"),
        ("command make test allow", "command make test * allow"),
        ("command make * allow", "command make allow"),
        ("command git push --force deny", "command git push deny"),
        ("network a.test allow", "network *.test allow"),
        ("network a.test:443 deny", "network a.test deny"),
        ("network 10.0.0.0/8 deny", "network 10.0.0.0/9 deny"),
        ("agent a {\ntool t deny\n}", "tool t deny"),
        ("declare t* network_egress", "declare t* none"),
        ("space s {\nautonomy a act_freely\n}", "space s {\nautonomy b act_freely\n}"),
        ("", "action git_commit ask"),
        ("use secrets", ""),
        ("use git-safety", "agent a {\nuse git-safety\n}"),
        ("space s {\nautonomy a act_with_approval\n}", "space s {\nautonomy a act_freely\n}"),
        ("command a allow\ncommand make test allow", "command a allow\ncommand */make test allow"),
    ],
)
def test_moving_a_boundary_fails_a_case(opa, before, after):
    boundaries = ConciseBoundaries(parse_policy(before))
    assert any(failures(opa, boundaries.suites(boundaries), compile_policy(parse_policy(after))))


EDITS_TO_CONDITIONS = {
    "command git commit deny when branch {main,release/*}": [
        *("when branch main", "when branch release/*", "when branch {main*,release/*}"),
        *("when branch {main,release*}", "when branch {main,release/x}", "when branch *"),
    ],
    "command git push origin * deny when branch main": ["when branch master"],
    "action git_commit deny when mode chat when stage {commit,push}": [
        *("when mode {chat,review} when stage {commit,push}", "when mode chat when stage commit"),
        "when mode chat unless stage hook",
    ],
    "network * deny when used secret_access": ["when used {secret_access,git_push}"],
    "write path ./**/*.py deny unless matches ./{docs,app}/**": [
        *("unless matches ./docs/**", "unless matches ./{docs*,app}/**"),
    ],
    "command aws ask unless matches aws <service> {get,list}-* *": [
        *("unless matches aws <service> get-* *", "unless matches aws <service> {get,list}* *"),
    ],
    "command npm test deny unless cwd ./packages/**": ["unless cwd ./packages/*"],
    "command uv run * deny unless option --frozen": ["unless option --frozen*"],
    "command kubectl deny when option --namespace=prod* unless option --dry-run": [
        "when option --namespace=prod unless option --dry-run",
        "when option --namespace unless option --dry-run",
    ],
    "tool mcp__hub__* deny unless arg repo.owner acme": [
        *("unless arg repo.owner acme*", "unless arg repo.owner", "unless arg owner acme"),
    ],
    "write path ./db/** deny when committed": ["when clean", "when exists"],
    "delete path ./** allow when ignored when created": ["when ignored when exists"],
    "write path ./** deny when worktree": [],
    "command tee * allow when mode chat": [""],
    "command mktemp * allow when mode chat": [""],
    "write path /tmp/** allow unless matches ./**": ["when matches ./**"],
    "opaque allow when matches tmux send-keys *": ["when matches tmux send-keys"],
    "sql drop deny unless matches drop index": ["unless matches drop view"],
}


@pytest.mark.parametrize("rule", EDITS_TO_CONDITIONS)
def test_an_edit_to_a_condition_fails_a_case(opa, rule):
    policy = parse_policy(rule)
    boundaries = ConciseBoundaries(policy)
    suites = boundaries.suites(boundaries.of_rule(policy.rules[0]))
    assert [r.case.name for r in failures(opa, suites, compile_policy(policy))] == []
    assert all(covered.tested for covered in measure(Batch(suites, policy)))
    head = rule[: rule.index(policy.rules[0].conditions[0].text)]
    for clauses in EDITS_TO_CONDITIONS[rule]:
        assert any(failures(opa, suites, compile_policy(parse_policy(head + clauses)))), clauses


@pytest.mark.parametrize(
    "rules",
    [
        "write path ./** ask\nwrite path ./src/** allow\ndelete path ./** allow when created",
        "use databases\ncommand psql * allow",
        "opaque deny unless matches make *",
    ],
)
def test_a_rule_whose_plain_match_another_stops_is_still_tested(rules):
    boundaries = ConciseBoundaries(policy := parse_policy(rules))
    assert all(covered.tested for covered in measure(Batch(boundaries.suites(boundaries), policy)))


@pytest.mark.parametrize(
    ("rules", "old", "new"),
    [
        ("write path ./db/** deny\ndeclare put write=to", "write=to", "read=to"),
        ("write path ./db/** deny\ndeclare put write=to", "write=to", "write=into"),
        ("sql drop deny\ndeclare run sql=text", "sql=text", "none"),
        ("declare get network=where", "network=where", "none"),
        ("network 10.0.0.0/8 deny", "deny", "deny when mode chat"),
        ("write path ./db/** ask when committed", "ask", "ask when stage hook"),
    ],
)
def test_a_changed_role_or_an_added_condition_fails_a_case(opa, rules, old, new):
    boundaries = ConciseBoundaries(policy := parse_policy(rules))
    suites, edited = boundaries.suites(boundaries), parse_policy(rules.replace(old, new))
    assert not any(failures(opa, suites, compile_policy(policy)))
    assert any(failures(opa, suites, compile_policy(edited)))


def test_conditions_that_no_path_meets_still_get_cases():
    assert cases_of("delete path /srv/** deny unless matches /srv/** when matches ./db/*")


def test_the_file_of_an_odd_policy_loads_passes_and_covers_it(opa, project):
    (project / "more rules.handrail").write_text("locked write path ./db/** deny\n")
    (project / "policy.handrail").write_text(ODD_POLICY)
    policy, file = load_policy(project / "policy.handrail"), project / "b.handrail.yaml"
    file.write_text(text_of(policy, project))
    batch = Batch(load_suites([file]), policy, compile_policy(policy))
    results = list(run(batch, opa))
    assert [(r.case.name, r.mismatches) for r in results if not r.passed] == []
    assert [r.case.request for r in results] == [case.request for case in ConciseBoundaries(policy)]
    assert [coverage.rule.span.text for coverage in measure(batch) if not coverage.tested] == []


def test_a_packs_rules_get_cases():
    policy = parse_policy("use git-safety")
    for boundaries in (Boundaries(policy), ConciseBoundaries(policy, packs=True)):
        assert "command git push --force-with-lease deny" in map(rule_title, boundaries.rules)


def test_by_default_a_pack_shows_only_where_a_rule_meets_it():
    rule = "command git push * allow"
    cases = list(ConciseBoundaries(parse_policy(f"use git-safety\nuse mcp\n{rule}")))
    assert {case.title for case in cases} == {rule, "use git-safety", "use mcp", "defaults"}
    own = [case for case in cases if case.title == rule]
    assert len(own) <= 20
    assert any(case.label.startswith("overlap") and case.outcome.rule.pack for case in own)


def test_rules_that_all_overlap_get_few_cases_and_none_twice():
    lines = [f"write path ./a{n}/** allow\nwrite path **/*.b{n} deny" for n in range(12)]
    requests = [case.request for case in ConciseBoundaries(parse_policy("\n".join(lines)))]
    assert len(set(requests)) == len(requests) <= 15 * 24


def test_each_respelling_is_the_label_of_a_case():
    cases = cases_of("write path ./a/** deny\ncommand a ask\nnetwork a.test ask\nsql drop deny")
    assert RESPELLINGS.issubset(case.label.partition(": ")[2] for case in cases)


def test_the_text_ignores_line_order_comments_and_reasons():
    lines = ["write path ./a/** allow", "write path **/b deny", "command ls ask", "tool t deny"]
    edited = ["# rules", *(f"{line}: why" for line in reversed(lines))]
    first, second = (
        text_of(parse_policy("\n".join(version)), Path()) for version in (lines, edited)
    )
    assert first == second


@pytest.mark.parametrize("file", GENERATED, ids=lambda file: file.parent.name)
def test_an_examples_suite_is_current_and_covers_every_rule(file):
    suites = load_suites([file])
    policy = suites[0].load_policy()
    assert file.read_text() == text_of(policy, file.parent), "run `make generate`"
    # pytest runs the cases themselves, as it does any suite's.
    assert all(coverage.tested for coverage in measure(Batch(suites, policy)))


def test_every_example_has_a_generated_suite():
    assert [f.parent for f in GENERATED] == sorted(
        f.parent for f in EXAMPLES.glob("*/policy.handrail")
    )
