package handrail.gate_test

import data.testdata.fixtures

test_act_freely_lifts_an_ask_but_not_a_lock if {
	context := {"space": "lab", "agent": "builder"}
	fixtures.outcome([fixtures.action("git_push")], context) == ["allow", "autonomy"]
	fixtures.outcome([fixtures.action("git_push"), fixtures.action("pr_create")], context) == ["ask", "workspace"]
}

test_propose_only_denies_all_but_reading if {
	context := {"space": "lab", "agent": "scout"}
	fixtures.outcome([fixtures.path("write", "app/a.py")], context) == ["deny", "autonomy"]
	fixtures.outcome([fixtures.path("read", "app/a.py")], context) == ["allow", "workspace"]
}

test_there_is_no_approver_unless_the_input_says_so if {
	verdict := fixtures.answer(object.remove(fixtures.request([fixtures.action("git_push")], {}), ["approver"]))
	[verdict.decision, verdict.resolved, verdict.source] == ["deny", "ask", "no_approver"]
}

test_a_pinned_verb_carries_nothing_else_through if {
	plan := {"kind": "tool", "tool": "submit_plan"}
	fixtures.outcome([plan], {"mode": "plan"}) == ["allow", "pinned"]
	fixtures.outcome([plan, fixtures.action("git_commit")], {"mode": "plan"}) == ["deny", "preset"]
}
