package handrail.explain_test

import data.testdata.fixtures

test_each_loser_says_why if {
	verdict := fixtures.verdict([fixtures.path("write", "app/a.lock")], {"explain": true})
	losses := [[loss.rule.line, loss.why, loss.by.line] | some loss in verdict.effects[0].lost]
	losses == [[2, "narrower", 3], [3, "stricter", 4]]
}

test_an_earlier_scope_is_a_reason if {
	verdict := fixtures.verdict([fixtures.action("pr_publish")], {"explain": true, "space": "lab"})
	[loss.why | some loss in verdict.effects[0].lost] == ["scope"]
}

test_nothing_is_explained_unasked if fixtures.verdict([fixtures.path("write", "app/a.lock")], {}).effects[0].lost == []
