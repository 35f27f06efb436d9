package handrail_test

import data.testdata.fixtures

test_nothing_against_it_is_allowed if fixtures.outcome([], {}) == ["allow", "default"]

test_the_strictest_effect_decides if {
	verdict := fixtures.verdict([fixtures.path("write", "app/a.py"), fixtures.path("write", "/etc/hosts")], {})
	verdict.decision == "deny"
	verdict.rule == {"file": "policy.handrail", "line": 5, "text": "write path ../** deny"}
	[effect.decision | some effect in verdict.effects] == ["allow", "deny"]
}

test_any_input_gets_a_verdict if {
	every given in [null, 1, "x", [], {}, {"effects": 3}] {
		verdict := fixtures.answer(given)
		[verdict.decision, verdict.source, verdict.preapproved] == ["deny", "error", false]
	}
}

test_no_policy_denies if {
	verdict := data.handrail.decision with input as fixtures.request([], {})
	[verdict.decision, verdict.source] == ["deny", "error"]
}
