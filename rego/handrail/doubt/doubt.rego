# METADATA
# description: >-
#   What cannot be known before it runs. An unknown word, path, host or port makes an effect opaque only
#   if it could bring in something stricter than the known parts do.
package handrail.doubt

import data.handrail.classes
import data.handrail.commands
import data.handrail.findings
import data.handrail.floors
import data.handrail.index
import data.handrail.match
import data.handrail.policy
import data.handrail.precedence
import data.handrail.request
import data.handrail.vocabulary

# METADATA
# description: Why an effect is opaque, given its findings so far. Undefined if it is not.
cause(i, effect, known, winners) := effect.reason if {
	effect.kind == "opaque"
} else := "this tool has neither a declaration nor a rule" if {
	count(match.rules[i].tool) == 0
	floors.undeclared(effect)
} else := concat("", ["a ", part, " is only known at run time, and a stricter rule could apply to it"]) if {
	part := _unknown_part(effect)
	possible := _by_rules(i, effect) | _by_classes(effect, winners)
	max(possible) > max({0} | {findings.weight(finding) | some finding in known})
}

# METADATA
# description: The findings about an opaque effect. `opaque` rules resolve by scope; the default is ask.
judge(why) := {_finding(rule, why) | some rule in deciding} if {
	rules := index.filed("opaque", {""})
	count(rules) > 0
	deciding := precedence.winners(rules) | precedence.locks(rules)
} else := {object.union(findings.built_in("ask", "default", null, why), _marks)}

_marks := {"firm": true, "opaque": true}

_finding(rule, why) := object.union_n([
	findings.from_rule(rule, null),
	_marks,
	{"reason": object.get(rule, "reason", why)},
])

_unknown_part(effect) := "path" if effect.path == null

_unknown_part(effect) := "host" if {
	effect.host == null
} else := "port" if {
	effect.port == null
}

_unknown_part(effect) := "word" if {
	arguments := concat("", array.concat(effect.operands, effect.options))
	contains(arguments, vocabulary.unknown)
}

_by_rules(i, effect) := {weight |
	command := commands.view(effect)
	matched := match.rules[i].command
	some candidate in index.filed("doubt", array.concat(effect.programs, [""]))
	not candidate in matched
	commands.could_match(candidate, command)
	some weight in _weights(matched | {candidate})
} if {
	effect.kind == "command"
} else := {weight |
	some candidate in index.candidates("network", effect.host)
	some weight in _weights(match.host_rules(effect.host, candidate.port))
} if {
	is_string(effect.host)
} else := {findings.weight(floors.protection) | floors.writes(effect)} | {_worst(scope, subject) |
	some scope in _scopes
	some subject in match.subjects[effect.kind]
}

_weights(rules) := {findings.weight(findings.from_rule(rule, null)) |
	some rule in (precedence.winners(rules) | precedence.locks(rules))
}

# Behind a scope that has a rule for every target, only locks can apply.
_worst(scope, subject) := scope.subjects[subject].worst_lock if {
	some earlier in _scopes
	earlier.subjects[subject].total
	_step(earlier) < _step(scope)
} else := scope.subjects[subject].worst

_scopes := [policy.scopes[key] | some key in request.scopes]

_step(scope) := vocabulary.steps[scope.source]

_by_classes(effect, winners) := {findings.weight(finding) |
	some class in object.get(effect, "possible_classes", object.get(_possible_classes, effect.kind, []))
	some finding in classes.judge(class, winners)
}

_possible_classes := {
	"read": ["secret_access"],
	"write": ["write_outside_worktree"],
	"delete": ["write_outside_worktree"],
}
