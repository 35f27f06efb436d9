package handrail.advice_test

import data.testdata.fixtures

test_a_rule_can_say_it if fixtures.verdict([fixtures.path("write", "db/1.sql")], {}).next_step == "draft it in docs"

test_else_its_exceptions_are_offered if {
	fixtures.verdict([fixtures.path("write", "/etc/a")], {}).next_step == "keep to what is allowed: /tmp/**"
}

test_an_unknown_tool_needs_a_declaration if {
	contains(fixtures.verdict([{"kind": "tool", "tool": "mcp__new__call"}], {}).next_step, "`declare`")
}

test_an_allow_has_none if fixtures.verdict([fixtures.path("write", "app/a.py")], {}).next_step == ""
