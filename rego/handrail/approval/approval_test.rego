package handrail.approval_test

import data.testdata.fixtures

test_rules_must_allow_every_command if {
	make := fixtures.command("make test", {})
	fixtures.verdict([make, fixtures.command("cd app", {"plumbing": true})], {}).preapproved
	fixtures.verdict([make, fixtures.command("ls", {})], {}).preapproved == false
}

test_commands_must_run_in_the_workspace if {
	fixtures.verdict([fixtures.command("make test", {"cwd": "/opt"})], {}).preapproved == false
}

test_a_read_outside_needs_a_rule if {
	fixtures.verdict([fixtures.command("make test", {}), fixtures.path("read", "/etc/a")], {}).preapproved == false
}

test_some_rule_must_allow_something if fixtures.verdict([fixtures.action("git_commit")], {}).preapproved == false
