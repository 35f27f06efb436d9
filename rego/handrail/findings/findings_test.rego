package handrail.findings_test

import data.testdata.fixtures

test_of_equals_the_earlier_source_is_reported if {
	effects := [fixtures.action("git_push"), fixtures.path("write", "notes.md")]
	fixtures.outcome(effects, {}) == ["ask", "workspace"]
}

test_then_the_earlier_line if {
	fixtures.verdict([fixtures.path("write", "/etc/a"), fixtures.path("write", "a.lock")], {}).rule.line == 4
}

test_a_rule_with_no_reason_is_its_own if {
	fixtures.verdict([fixtures.action("pr_publish")], {}).reason == "the policy says `action pr_publish deny`"
}
