package handrail.summaries_test

import data.testdata.fixtures

test_an_unknown_read_is_opaque_if_a_rule_restricts_reading if {
	fixtures.outcome([fixtures.unknown("read")], {}) == ["ask", "default"]
}

test_a_scope_that_covers_every_target_hides_later_scopes if {
	fixtures.outcome([fixtures.unknown("read")], {"agent": "publisher"}) == ["allow", "default"]
}

test_a_lock_shows_through_a_scope_that_covers_every_target if {
	summaries := {"read": {"workspace": {"": [{"owner": "project", "source": "workspace", "weight": 4, "locked": true}]}}}
	policy := object.union(data.testdata.policy, {"summaries": summaries})
	verdict := fixtures.verdict([fixtures.unknown("read")], {"agent": "publisher"}) with data.testdata.policy as policy
	verdict.decision == "ask"
}
