# METADATA
# description: >-
#   The thirteen classes. Each climbs its own ladder: an `action` rule by scope, the mode's preset,
#   the default. A rule that names the class, from an earlier step, can set the result aside.
package handrail.classes

import data.handrail.findings
import data.handrail.index
import data.handrail.match
import data.handrail.paths
import data.handrail.precedence
import data.handrail.request
import data.handrail.vocabulary

# METADATA
# description: The classes that an effect has.
of(effect) := {class | some class in effect.classes} | {class | some class in _implied(effect)}

# METADATA
# description: The findings about a class, given the rules that won for the effect and for its cause.
judge(class, winners) := {_unless_set_aside(_standing(class, rules), winners)} | locks if {
	rules := index.filed("action", {class})
	locks := {findings.from_rule(rule, class) | some rule in rules; rule.locked}
}

_implied(effect) := [class | not effect.plumbing; class := "process_spawn"] if {
	effect.kind == "command"
} else := ["network_egress"] if {
	effect.kind == "network"
} else := [class | some declaration in match.declarations(effect); some class in declaration.classes] if {
	effect.kind == "tool"
} else := [class | _credential(effect.path); class := "secret_access"] if {
	effect.kind == "read"
} else := array.concat(
	[class | effect.kind == "delete"; class := "file_delete"],
	[class | is_string(effect.path); not paths.inside(effect.path); class := "write_outside_worktree"],
)

_credential(path) if {
	paths.like(vocabulary.credentials, path)
	not paths.like(vocabulary.not_credentials, path)
}

_standing(class, rules) := findings.strictest({findings.from_rule(rule, class) | some rule in winners}) if {
	count(rules) > 0
	winners := precedence.winners(rules)
} else := findings.built_in("deny", "preset", class, _because(class, ["is off in", request.mode_name, "mode"])) if {
	_preset_denies(class)
} else := _default(class)

_default(class) := findings.built_in("allow", "default", class, "") if {
	vocabulary.classes[class].default == "allow"
} else := findings.built_in("ask", "default", class, _because(class, ["needs approval"]))

_because(class, words) := concat(" ", array.concat([vocabulary.classes[class].meaning], words))

_unless_set_aside(standing, winners) := findings.strictest(allows) if {
	allows := _naming("allow", standing, winners)
	count(allows) > 0
} else := findings.strictest(asks) if {
	standing.decision == "deny"

	# Else adding `action … deny` would open what the preset had closed.
	not _preset_denies(standing.class)
	asks := _naming("ask", standing, winners)
	count(asks) > 0
} else := standing

_naming(decision, standing, winners) := {findings.from_rule(rule, standing.class) |
	some rule in winners
	rule.decision == decision
	_names(rule, standing.class)
	vocabulary.steps[rule.source] < vocabulary.steps[standing.source]
}

_names(rule, class) if class in rule.names

_names(rule, "write_outside_worktree") if paths.only_outside(rule)

_preset_denies(class) if {
	request.mode.read_only
	vocabulary.classes[class].preset == "deny"
}
