# METADATA
# description: >-
#   The thirteen classes. Each is decided by the first of: an `action` rule, by scope; the mode's
#   preset; the default. A rule that names the class, from an earlier step, can set that aside.
package handrail.classes

import data.handrail.anchors
import data.handrail.commands
import data.handrail.conditions
import data.handrail.index
import data.handrail.precedence
import data.handrail.request

# METADATA
# description: The findings about a class of an effect, given the effect's findings by rules.
findings(class, effect, by_rules) := findings_by(rules, class, effect, by_rules) if {
	data.handrail.policy.index.action[class]
	rules := conditions.present(index.lookup("action", [class]), effect)
} else := {_without_action_rule(class, effect, by_rules)}

# METADATA
# description: The findings about a class, if these are the `action` rules about it.
findings_by(rules, class, effect, by_rules) := union({by_layer, precedence.locks(rules), built_in}) if {
	deciding := precedence.determining(rules)
	naming := {rule | some rule in _speaking(effect, by_rules); _names(rule, class)}
	by_layer := {_unless_set_aside(class, standing, _earlier(naming, standing)) |
		some rule in deciding
		standing := min({rival | some rival in deciding; precedence.rivals(rival, rule)})
	}
	built_in := precedence.unless_ruled(_without_action_rule(class, effect, by_rules), deciding)
}

_without_action_rule(class, effect, by_rules) := min(allows) if {
	allows := {rule | some rule in _speaking(effect, by_rules); rule.grants; _names(rule, class)}
} else := request.mode.standings[class]

# A rule sets aside no `action` rule of another layer, and a pack's none at all.
_earlier(naming, standing) := {rule |
	some rule in naming
	rule.owner == standing.owner
	precedence.comes_earlier(rule, standing)
	not rule.in_pack
}

_unless_set_aside(class, standing, naming) := allow if {
	allow := min({rule | some rule in naming; rule.decision == "allow"})
} else := ask if {
	standing.decision == "deny"

	# Else adding `action … deny` would open what the preset had closed.
	request.mode.standings[class].decision != "deny"
	ask := min({rule | some rule in naming; rule.decision == "ask"})
} else := standing

# The rule for a command also speaks for the classes of what the command causes.
_speaking(effect, by_rules) := by_rules | causing if {
	cause := conditions.placed(effect.cause)
	causing := precedence.findings(conditions.present(commands.matching(commands.view(cause)), cause))
} else := by_rules

_names(rule, class) if {
	rule.names[class]
} else if {
	class == "write_outside_worktree"
	anchors.only_outside(rule)
}
