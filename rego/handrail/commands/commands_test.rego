package handrail.commands_test

import data.testdata.fixtures

test_an_allow_is_read_literally if {
	fixtures.outcome([fixtures.command("make test", {})], {}) == ["allow", "workspace"]
	fixtures.outcome([fixtures.command("make test deploy", {})], {}) == ["allow", "default"]
}

test_dressing_defeats_an_allow if {
	fixtures.outcome([fixtures.command("make test", {"dressing": ["PATH"]})], {}) == ["allow", "default"]
}

test_a_deny_is_read_generously if fixtures.line(fixtures.command("git push origin main --force", {}), {}) == 16

test_an_operand_that_may_be_a_value_is_skipped if {
	fixtures.line(fixtures.command("git --x y push --force", {"operands": ["?y", "=push"]}), {}) == 16
	fixtures.line(fixtures.command("git stash push --force", {}), {}) == 14
}
