# METADATA
# description: The subject `tool`, and the declarations that give a tool its classes.
package handrail.tools

import data.handrail.index
import data.handrail.policy

# METADATA
# description: The target of a tool call, with the classes of all its declarations.
target(effect) := object.union(
	{"label": effect.tool, "matches": rules, "classes": {class | some class in declarations[_].classes}},
	_undescribed(effect, rules, declarations),
) if {
	effect.tool != ""
	rules := _matching("tool", effect)
	declarations := _matching("declare", effect)
}

# A tool that nothing describes may change anything. What one layer says of it is no news to another.
_undescribed(effect, rules, declarations) := {} if {
	effect.plumbing
} else := object.union(_changes(declarations), {"unknown": {"described_by": statements}}) if {
	statements := rules | declarations
	_needs_weighing(statements)
} else := _changes(declarations)

_needs_weighing(statements) if statements == set()

_needs_weighing(_) if policy.layered

_needs_weighing(_) if policy.conditional

_changes(declarations) := {} if {
	some declaration in declarations
	not declaration.only_tightens
} else := {"changes": {"undeclared"}}

_matching(table, effect) := {rule |
	some id in index.candidates(table, effect.tool)
	rule := policy.rules[id]
	regex.match(rule.regex, effect.tool)
	not _passed_over(rule, effect)
}

# A client's own tools are matched only by rules that spell their names.
_passed_over(rule, effect) if {
	effect.plumbing
	rule.any_name
}
