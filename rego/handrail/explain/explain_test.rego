package handrail.explain_test

import data.handrail.explain
import data.testdata.fixtures

_losses(effect, context) := [[loss.rule.text, loss.why] |
	some loss in fixtures.verdict([effect], object.union(context, {"explain": true})).effects[0].lost
]

test_each_loser_says_why if {
	verdict := fixtures.verdict([fixtures.path("write", "app/a.lock")], {"explain": true})
	losses := [[loss.rule.line, loss.why, loss.by.line] | some loss in verdict.effects[0].lost]
	losses == [[2, "narrower", 3], [3, "stricter", 4]]
}

test_an_earlier_scope_is_a_reason if {
	verdict := fixtures.verdict([fixtures.action("pr_publish")], {"explain": true, "space": "lab"})
	[loss.why | some loss in verdict.effects[0].lost] == ["scope"]
}

test_nothing_is_explained_unasked if {
	fixtures.verdict([fixtures.path("write", "app/a.lock")], {}).effects[0].lost == []
}

test_a_rule_that_agrees_with_the_winner_is_equal if {
	["write path ../** deny", "equal"] in _losses(fixtures.path("write", "/opt/a"), {"agent": "confined"})
}

test_a_rule_that_decides_its_target_can_lose_to_a_class if {
	_losses(fixtures.command("git push x", {"classes": ["git_push"]}), {}) == [["command git * allow", "stricter"]]
}

test_an_action_rule_can_be_set_aside if {
	merge := fixtures.command("gh pr merge 7", {"classes": ["pr_publish"]})
	_losses(merge, {"agent": "publisher"}) == [["action pr_publish deny", "set_aside"]]
}

test_opaque_rules_compete_only_for_an_opaque_effect if {
	_losses(fixtures.tool("x"), {"space": "open", "mode": "plan"}) == [["opaque allow", "stricter"]]
	_losses(fixtures.tool("search"), {"space": "open"}) == []
}

test_a_loss_in_a_worktree_is_explained_by_that_workspace if {
	effect := fixtures.path_with("read", "/home/dev/tree/a", {"workspace": "/home/dev/tree"})
	_losses(effect, {}) == [["read path ~/** ask", "narrower"]]
}

test_an_earlier_scope_is_the_reason_even_where_its_rule_loses if {
	shared := {"subject": "tool", "owner": "project", "source": "workspace"}
	opening := object.union(shared, {"_rank": 3, "id": 0, "decision": "allow", "source": "space", "in_pack": true})
	rules := [
		object.union(opening, {"rule": {"file": "pack"}}),
		object.union(shared, {"_rank": 2, "id": 1, "decision": "ask", "rule": {"file": "pack"}}),
		object.union(shared, {"_rank": 1, "id": 2, "decision": "deny", "rule": {"file": "own"}}),
	]
	target := {"matches": {rule | some rule in rules}, "classes": set()}
	lost := explain.lost({"effect": {}, "target": target, "findings": {rules[2]}}) with input as {
		"explain": true,
		"workspace": "/w",
	}
	[loss.why | some loss in lost] == ["stricter", "scope"]
}
