package handrail.request_test

import data.handrail.request
import data.testdata.fixtures

test_the_workspace_scope_is_always_in_play if {
	request.scopes == {"workspace": ""} with input as {}
}

test_a_named_agent_and_space_are_in_play if {
	request.scopes == {"workspace": "", "agent": "a", "space": "s"} with input as {"agent": "a", "space": "s"}
}

test_the_default_mode_is_chat if {
	request.mode == data.handrail.vocabulary.modes.chat with input as {}
}

test_a_shape_admits_only_its_own_keys_and_types if {
	request.has_shape({"kind": "read", "path": null}, "read")
	not request.has_shape({"kind": "read", "path": false}, "read")
	not request.has_shape({"kind": "read", "host": "example.com"}, "read")
}

test_a_guardrail_must_be_a_normalised_path if {
	every guarded in ["state", "/a/..", 1, false] {
		fixtures.outcome([], {"guardrails": ["/a", guarded]}) == ["deny", "error"]
	}
}
