package handrail.classes_test

import data.testdata.fixtures

test_a_rule_that_names_the_class_sets_its_default_aside if {
	push := {"classes": ["git_push"]}
	fixtures.outcome([fixtures.command("git push origin x", push)], {}) == ["allow", "workspace"]
	fixtures.outcome([fixtures.command("git push backup x", push)], {}) == ["ask", "default"]
}

test_an_ask_lowers_an_action_deny_but_not_the_preset if {
	merge := fixtures.command("gh pr merge 7", {"classes": ["pr_publish"], "plumbing": true})
	fixtures.outcome([merge], {"agent": "builder"}) == ["ask", "agent"]
	fixtures.outcome([merge], {"agent": "builder", "mode": "plan"}) == ["deny", "workspace"]
}

test_effects_imply_classes if {
	effects := [
		fixtures.path("delete", "/tmp/a"),
		fixtures.path("read", "/home/dev/.ssh/id_rsa"),
		{"kind": "tool", "tool": "create_card"},
	]
	verdict := fixtures.verdict(effects, {})
	verdict.classes == ["file_delete", "secret_access", "tracker_write", "write_outside_worktree"]
	verdict.asks == ["file_delete", "tracker_write"]
}
