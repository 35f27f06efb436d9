package handrail.match_test

import data.testdata.fixtures

test_hosts if {
	every case in [["a.example.com", 443, 18], ["example.com", 443, 17], ["10.1.2.3", 80, 19], ["::1", 80, 17]] {
		fixtures.line({"kind": "network", "host": case[0], "port": case[1]}, {}) == case[2]
	}
}

test_a_port_must_be_the_same if {
	fixtures.line({"kind": "network", "host": "git.example.org", "port": 8443}, {}) == 20
	fixtures.line({"kind": "network", "host": "git.example.org"}, {}) == 17
}

test_a_delete_is_also_a_write if fixtures.line(fixtures.path("delete", "app/cache/a.lock"), {}) == 4

test_floating_rules_stay_out_of_ignored_folders if {
	effect := object.union(fixtures.path("delete", "app/cache/a.lock"), {"ignored": true})
	fixtures.outcome([effect], {}) == ["allow", "workspace"]
}

test_the_agents_own_tools_are_matched_only_by_name if {
	fixtures.outcome([{"kind": "tool", "tool": "create_note", "plumbing": true}], {"mode": "plan"}) == ["allow", "default"]
	fixtures.outcome([{"kind": "tool", "tool": "Skill", "plumbing": true}], {"space": "lab"}) == ["deny", "space"]
}
