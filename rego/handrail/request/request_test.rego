package handrail.request_test

import data.testdata.fixtures

test_paths_must_be_normalised if {
	every name in ["/a/../b", "/a/./b", "/a//b", "/a/", "/a/..", "/a\u0000b"] {
		fixtures.outcome([fixtures.path("read", name)], {}) == ["deny", "error"]
	}
}

test_and_absolute if fixtures.outcome([{"kind": "read", "path": "app/a.py"}], {}) == ["deny", "error"]

test_dots_may_be_in_a_name if fixtures.outcome([fixtures.path("read", "/a/..b/...")], {}) == ["allow", "default"]

test_malformed_effects_are_denied if {
	every effect in [
		"write",
		{"kind": "spawn"},
		{"kind": "write"},
		{"kind": "network", "host": "API.example.com"},
		{"kind": "network", "host": "example.com."},
		{"kind": "action", "classes": ["git_psh"]},
		{"kind": "read", "path": "/a", "cause": 0},
		fixtures.command("ls", {"spellings": []}),
		fixtures.command("ls", {"operands": ["bare"]}),
		fixtures.command("ls", {"options": [1]}),
		fixtures.command("ls a\u0000b", {}),
	] {
		fixtures.outcome([effect], {}) == ["deny", "error"]
	}
}

test_malformed_context_is_denied if {
	every context in [{"agnet": "x"}, {"mode": "turbo"}, {"approver": "no"}, {"format": 2}, {"home": "dev"}] {
		fixtures.outcome([], context) == ["deny", "error"]
	}
}
