# METADATA
# description: >-
#   Which of the rules that match one target decide: the first scope, then the narrowest, then the
#   strictest. Locks stand apart from that.
package handrail.precedence

import data.handrail.paths
import data.handrail.vocabulary

# METADATA
# description: The deciding rules. There are several only when they agree.
winners(rules) := rules if {
	count(rules) < 2
} else := _strictest(_narrowest(_first_scope(rules)))

# METADATA
# description: The locked rules that hold. Only a looser, narrower rule beside one lifts it.
locks(rules) := {lock |
	some lock in rules
	lock.locked
	not _excepted(lock, rules)
}

# METADATA
# description: Whether one matching rule is narrower than another of its scope.
# scope: document
narrower(narrow, wide) if {
	wide.id in narrow.wider
	not paths.leans_on_ancestors(wide, narrow)
}

narrower(narrow, wide) if paths.encloses(wide, narrow)

_first_scope(rules) := {rule | some rule in rules; vocabulary.steps[rule.source] == first} if {
	first := min({vocabulary.steps[rule.source] | some rule in rules})
}

# Should the relation ever run in a circle, no rule is dropped.
_narrowest(rules) := rules - wide if {
	wide := {rule | some rule in rules; some other in rules; narrower(other, rule)}
	wide != rules
} else := rules

_strictest(rules) := {rule | some rule in rules; vocabulary.strictness[rule.decision] == most} if {
	most := max({vocabulary.strictness[rule.decision] | some rule in rules})
}

_excepted(lock, rules) if {
	some rule in rules
	[rule.file, rule.source] == [lock.file, lock.source]
	vocabulary.strictness[rule.decision] < vocabulary.strictness[lock.decision]
	narrower(rule, lock)
}
