package handrail.effects_test

import data.testdata.fixtures

test_the_causing_command_can_name_a_class if {
	contact := {"kind": "network", "host": "a.example.com", "cause": 0}
	push := fixtures.command("git push origin x", {})
	fixtures.verdict([push, contact], {}).effects[1].rule.line == 15
}

test_each_effect_shows_its_target if {
	contact := {"kind": "network", "host": "a.test", "port": 22}
	effects := [fixtures.command("ls -l", {}), contact, fixtures.action("git_push")]
	[effect.target | some effect in fixtures.verdict(effects, {}).effects] == ["ls -l", "a.test:22", null]
}
