package handrail.effects_test

import data.handrail.vocabulary
import data.testdata.fixtures

_worktree := {"workspace": "/home/dev/project/trees/x"}

_findings := union({
	{rule | some rule in data.testdata.policy.rules; rule.decision},
	{finding | some finding in vocabulary.findings},
	{finding | some finding in vocabulary.modes[_][_]},
})

test_the_causing_command_can_name_a_class if {
	contact := {"kind": "network", "host": "a.example.com", "cause": 0}
	push := fixtures.command("git push origin x", {})
	fixtures.verdict([push, contact], {}).effects[1].rule.text == "command git push origin * allow"
}

test_each_effect_shows_its_target if {
	contact := {"kind": "network", "host": "a.test", "port": 22}
	effects := [fixtures.command("ls -l", {}), contact, fixtures.action("git_push")]
	[effect.target | some effect in fixtures.verdict(effects, {}).effects] == ["ls -l", "a.test:22", null]
}

test_an_effect_in_a_worktree_has_that_workspace if {
	fixtures.rule(fixtures.path_with("write", "trees/x/db/1.sql", _worktree), {}) == fixtures.db_lock
	fixtures.rule(fixtures.path("write", "trees/x/db/1.sql"), {}) == "write path ./** ask: unlisted"
}

test_a_worktree_must_be_a_normalised_path if {
	fixtures.refused(fixtures.path_with("read", "a", {"workspace": "trees/x"}))
}

test_findings_sort_by_rank if {
	ranks := [finding._rank | some finding in sort(_findings)]
	count(ranks) == count(_findings)
	ranks == sort(ranks)
	min(_findings)._rank == min(ranks)
}

test_a_lower_rank_is_stricter_or_from_an_earlier_step if {
	order := [[0 - vocabulary.strictness[finding.decision], vocabulary.steps[finding.source]] |
		some finding in sort(_findings)
	]
	count(order) == count(_findings)
	order == sort(order)
}
