package handrail.precedence_test

import data.testdata.fixtures

test_the_narrower_rule_wins if fixtures.line(fixtures.path("write", "app/a.py"), {}) == 3

test_an_overlap_goes_to_the_stricter if fixtures.line(fixtures.path("write", "app/a.lock"), {}) == 4

test_the_first_scope_decides if {
	fixtures.outcome([fixtures.action("pr_publish")], {}) == ["deny", "workspace"]
	fixtures.outcome([fixtures.action("pr_publish")], {"space": "lab"}) == ["allow", "space"]
}

test_no_scope_lifts_a_lock if fixtures.line(fixtures.path("write", "db/1.sql"), {"agent": "builder"}) == 7

test_a_narrower_rule_beside_the_lock_does if fixtures.line(fixtures.path("write", "db/README.md"), {}) == 8
