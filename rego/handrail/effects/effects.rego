# METADATA
# description: Judges each effect alone, by its target, its classes, the floors and what is in doubt.
package handrail.effects

import data.handrail.classes
import data.handrail.doubt
import data.handrail.findings
import data.handrail.floors
import data.handrail.match
import data.handrail.precedence

# METADATA
# description: For each effect's position, the rules that decide its target.
winners := {i: {rule | some rules in by_subject; some rule in precedence.winners(rules)} |
	some i, by_subject in match.rules
}

# METADATA
# description: For each effect's position, its classes and all that was found about it.
judged := {i: _judge(i, effect) | some i, effect in input.effects}

# METADATA
# description: What an effect is about, for people.
target(effect) := concat(" ", effect.spellings[0]) if {
	effect.kind == "command"
} else := concat(":", [effect.host, format_int(effect.port, 10)]) if {
	is_string(effect.host)
} else := object.get(effect, "path", object.get(effect, "host", object.get(effect, "tool", null)))

_judge(i, effect) := {
	"classes": has,
	"findings": found,
	"opaque": count(doubted) > 0,
	"strictest": findings.strictest(found),
} if {
	has := classes.of(effect)
	locks := {lock | some rules in match.rules[i]; some lock in precedence.locks(rules)}
	own := winners[i]
	naming := own | {rule | some rule in winners[effect.cause]}
	by_class := [classes.judge(class, naming) | some class in has]
	count(by_class) == count(has)
	known := union({
		{findings.from_rule(rule, null) | some rule in (own | locks)},
		union({each | some each in by_class}),
		floors.under(effect),
	})
	doubted := {finding | some finding in doubt.judge(doubt.cause(i, effect, known, naming))}
	found := known | doubted
}
