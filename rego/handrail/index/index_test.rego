package handrail.index_test

import data.handrail.index
import data.testdata.fixtures

_crowded(forms) := {
	"key_forms": {"tool": forms},
	"index": {"tool": {
		"get card": {"workspace": {"": ["pair"]}},
		"ca*": {"workspace": {"": ["head"]}},
		"*rd": {"workspace": {"": ["tail"]}},
	}},
}

test_only_likely_rules_are_candidates if {
	candidates := index.candidates("write", "/project/app/a.py") with data.handrail.policy as data.testdata.policy
		with input as {}
	{data.testdata.policy.rules[id].rule.line | some id in candidates} == {2, 3, 5}
}

test_scopes_out_of_play_are_not_searched if {
	effect := fixtures.command("gh pr merge 7", {})
	fixtures.outcome([effect], {"agent": "builder"}) == ["ask", "agent"]
	fixtures.outcome([effect], {"space": "builder"}) == ["allow", "default"]
}

test_a_crowded_table_is_searched_by_pairs_heads_and_tails if {
	policy := _crowded({"pairs": true, "heads": [2], "tails": [2, 9]})
	candidates := index.candidates("tool", "Get_Card") with data.handrail.policy as policy with input as {}
	candidates == {"head", "pair", "tail"}
}

test_only_the_forms_of_key_in_use_are_searched if {
	policy := _crowded({"pairs": false, "heads": [2], "tails": []})
	index.candidates("tool", "get_card") == {"head"} with data.handrail.policy as policy with input as {}
}
