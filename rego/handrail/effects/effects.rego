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
winners[i] := union({precedence.winners(rules) | some rules in by_subject}) if some i, by_subject in match.rules

# METADATA
# description: >-
#   For each effect's position, its classes and all that was found about it. Written as an object
#   rule, this takes OPA quadratic time.
judged := {i: _judge(i, effect) | some i, effect in input.effects} # regal ignore:prefer-set-or-object-rule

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
	naming := winners[i] | winners[object.get(effect, "cause", i)]
	by_class := [classes.judge(class, naming) | some class in has]
	count(by_class) == count(has)
	known := union({
		{findings.from_rule(rule, null) | some rule in (winners[i] | locks)},
		union({each | some each in by_class}),
		floors.under(effect),
	})
	doubted := {finding | some finding in doubt.judge(doubt.cause(i, effect, known, naming))}
	found := known | doubted
}
