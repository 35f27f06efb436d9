package handrail.doubt_test

import data.testdata.fixtures

test_an_unknown_word_that_could_be_denied_is_opaque if {
	effect := fixtures.command("git push origin \ufffd", {"options": ["\ufffd"]})
	fixtures.outcome([effect], {}) == ["ask", "default"]
	fixtures.outcome([effect], {"space": "lab"}) == ["deny", "space"]
}

test_one_that_no_rule_cares_about_is_not if {
	fixtures.outcome([fixtures.command("git log \ufffd", {"options": ["\ufffd"]})], {}) == ["allow", "workspace"]
}

test_unknown_paths_and_hosts_are_opaque if {
	every effect in [{"kind": "read", "path": null}, {"kind": "write", "path": null}, {"kind": "network", "host": null}] {
		fixtures.outcome([effect], {}) == ["ask", "default"]
	}
}

test_so_is_a_tool_that_nothing_describes if fixtures.outcome([{"kind": "tool", "tool": "x"}], {}) == ["ask", "default"]

test_an_unknown_port_is_opaque_where_a_rule_names_one if {
	effect := {"kind": "network", "host": "db.example.com", "port": null}
	fixtures.outcome([effect], {}) == ["allow", "workspace"]
	fixtures.outcome([effect], {"space": "lab"}) == ["deny", "space"]
	fixtures.outcome([object.remove(effect, ["port"])], {"space": "lab"}) == ["allow", "workspace"]
}
