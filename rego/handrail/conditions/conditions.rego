# METADATA
# description: >-
#   The `when` and `unless` clauses of rules. A rule is present if all of them hold, absent if one
#   fails, and else undecided. An effect here has its `position` in the action.
package handrail.conditions

import data.handrail.facts
import data.handrail.policy

# METADATA
# description: The rules whose conditions all hold for an effect.
present(rules, effect) := {rule | some rule in rules; unmet(rule, effect) == []}

# METADATA
# description: The asks and denies that would be present if what is unknown turned out so.
undecided(rules, effect) := {rule |
	some rule in rules
	rule.decision != "allow"
	unmet(rule, effect) != []
	failed(rule, effect) == []
}

# METADATA
# description: The sets of rules that could be present, each with at most one that is undecided.
alternatives(rules, effect) := {certain} | {(certain | {rule}) | some rule in undecided(rules, effect)} if {
	certain := present(rules, effect)
}

# METADATA
# description: A rule's conditions that are not known to hold.
unmet(rule, effect) := [condition |
	some id in rule.conditions
	condition := policy.conditions[id]
	not _holds(condition, rule, effect)
]

# METADATA
# description: A rule's conditions that are known not to hold.
failed(rule, effect) := [condition |
	some id in rule.conditions
	condition := policy.conditions[id]
	_truth(condition, rule, effect) != condition.wanted
]

_holds(condition, rule, effect) if _truth(condition, rule, effect) == condition.wanted

# Undefined where the test is unknown.
_truth(condition, rule, effect) := facts.truth(condition.test, condition, _subject(condition, rule, effect))

# A rule that speaks from a runner is about the runner. `matches` on an `opaque` rule is about the
# command that is opaque.
_subject(condition, rule, effect) := placed(rule.runner) if {
	rule.runner
} else := _opaque_command(effect) if {
	[condition.test, rule.subject] == ["matches", "opaque"]
} else := effect

_opaque_command(effect) := effect if {
	effect.kind == "command"
} else := placed(effect.cause) if {
	effect.cause
} else := {"kind": "nothing"}

# METADATA
# description: The effect at a position in the action, with that position.
placed(position) := object.union(input.effects[position], {"position": position})
