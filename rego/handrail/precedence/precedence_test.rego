package handrail.precedence_test

import data.handrail.precedence
import data.testdata.fixtures

test_the_narrower_rule_wins if fixtures.rule(fixtures.path("write", "app/a.py"), {}) == "write path ./app/** allow"

test_an_overlap_goes_to_the_stricter if {
	fixtures.rule(fixtures.path("write", "app/a.lock"), {}) == "write path **/*.lock deny"
}

test_the_first_scope_decides if {
	fixtures.outcome([fixtures.action("pr_publish")], {}) == ["deny", "workspace"]
	fixtures.outcome([fixtures.action("pr_publish")], {"space": "lab"}) == ["allow", "space"]
}

test_no_scope_lifts_a_lock if {
	fixtures.rule(fixtures.path("write", "db/1.sql"), {"agent": "builder"}) == fixtures.db_lock
}

test_a_narrower_rule_beside_a_lock_lifts_it if {
	fixtures.rule(fixtures.path("write", "db/README.md"), {}) == "write path ./db/README.md allow"
}

test_a_packs_allow_overrides_a_catch_all if {
	policy := fixtures.with_pack({"command ls allow"})
	rule := fixtures.rule(fixtures.command("ls", {}), {"agent": "confined"}) with data.testdata.policy as policy
	rule == "command ls allow"
}

test_a_packs_allow_overrides_no_other_deny if {
	policy := fixtures.with_pack({"command npm test allow"})
	effects := [fixtures.command("npm test", {})]
	fixtures.verdict(effects, {"agent": "confined"}).decision == "allow"
	fixtures.verdict(effects, {"agent": "confined"}).decision == "deny" with data.testdata.policy as policy
}

test_a_packs_ask_overrides_no_deny if {
	policy := fixtures.with_pack({"command npm publish ask", "command npm deny"})
	effects := [fixtures.command("npm publish", {})]
	fixtures.verdict(effects, {"agent": "confined"}).decision == "ask"
	fixtures.verdict(effects, {"agent": "confined"}).decision == "deny" with data.testdata.policy as policy
}

test_a_packs_rules_override_each_other if {
	policy := fixtures.with_pack({"command npm test allow", "command npm deny"})
	effects := [fixtures.command("npm test", {})]
	verdict := fixtures.verdict(effects, {"agent": "confined"}) with data.testdata.policy as policy
	verdict.decision == "allow"
}

test_another_file_makes_no_exception_to_a_lock if {
	policy := fixtures.with_pack({fixtures.db_lock})
	fixtures.rule(fixtures.path("write", "db/README.md"), {}) == fixtures.db_lock with data.testdata.policy as policy
}

test_rules_that_override_in_a_circle_all_stay if {
	shared := {"subject": "tool", "owner": "project", "source": "workspace"}
	allow := object.union(shared, {"_rank": 2, "id": 0, "wider": [1], "decision": "allow"})
	deny := object.union(shared, {"_rank": 1, "id": 1, "wider": [0], "decision": "deny"})
	precedence.determining({allow, deny}) == {deny}
}
