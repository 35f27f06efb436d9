# METADATA
# description: >-
#   Which of the rules that match one target decide it. A rule overrides those of later scopes, and
#   the wider ones of its own. The strictest of the rest decide. Locks stand apart from that.
package handrail.precedence

import data.handrail.anchors
import data.handrail.vocabulary

# METADATA
# description: The rules that decide, and the locks that hold.
findings(rules) := rules if {
	count(rules) < 2
} else := determining(rules) | locks(rules)

# METADATA
# description: The rules that decide. Those of one layer and subject agree.
determining(rules) := _strictest(_not_overridden(rules))

# METADATA
# description: >-
#   The locks that hold. Only a looser, narrower rule of its own file lifts one. A lock that does not
#   also decide sets no class aside, so what would name one is left out.
locks(rules) := {object.remove(lock, {"names", "anchor"}) |
	some lock in rules
	lock.locked
	not _excepted(lock, rules)
}

# METADATA
# description: A default, unless a rule takes its place. One from a layer that only tightens does not.
unless_ruled(built_in, rules) := set() if {
	some rule in rules
	not rule.only_tightens
} else := {built_in}

# METADATA
# description: Whether two rules compete. Each layer resolves each subject alone.
rivals(rule, other) if {
	rule.subject == other.subject
	rule.owner == other.owner
}

# METADATA
# description: Whether a finding's source is at an earlier step of precedence than another's.
comes_earlier(finding, other) if vocabulary.steps[finding.source] < vocabulary.steps[other.source]

# METADATA
# description: Whether one matching rule sets another aside.
overrides(rule, other) if {
	rivals(rule, other)
	_precedes(rule, other)
	not beyond_its_pack(rule, other)
}

# METADATA
# description: Of the asks and denies outside its pack, a pack's rule overrides only a catch-all, as an allow.
beyond_its_pack(rule, other) if {
	rule.in_pack
	rule.rule.file != other.rule.file
	other.decision != "allow"
	not _opens_catch_all(rule, other)
}

# METADATA
# description: >-
#   Each finding's strictness, with an ask that the dial cannot lift between ask and deny, and its
#   layer. A built-in finding's layer is "".
weights(found) := {[_weight(finding), object.get(finding, "owner", "")] | some finding in found}

_weight(finding) := vocabulary.non_overridable_ask if {
	finding.decision == "ask"
	finding.non_overridable
} else := vocabulary.strictness[finding.decision]

_strictest(rules) := rules if {
	count(rules) == 1
} else := {rule |
	some rule in rules
	rule.decision == min({other | some other in rules; rivals(other, rule)}).decision
}

# Should the relation ever run in a circle, no rule is dropped.
_not_overridden(rules) := rules - overridden if {
	overridden := {other | some other in rules; some rule in (rules - {other}); overrides(rule, other)}
	overridden != rules
} else := rules

_precedes(rule, other) if {
	rule.source == other.source
	_narrower(rule, other)
} else if {
	comes_earlier(rule, other)
}

_narrower(narrow, wide) if {
	wide.id in narrow.wider
	not anchors.contains_only_by_ancestors(wide, narrow)
} else if {
	anchors.encloses(wide, narrow)
	[id | some id in wide.conditions; not _implies(narrow, id)] == []
}

_implies(rule, id) if data.handrail.policy.conditions[id].text in rule.implies

_opens_catch_all(rule, other) if {
	rule.decision == "allow"
	other.catch_all
}

_excepted(lock, rules) if {
	some rule in rules
	rule.rule.file == lock.rule.file
	rule.source == lock.source
	rivals(rule, lock)
	vocabulary.strictness[rule.decision] < vocabulary.strictness[lock.decision]
	_narrower(rule, lock)
}
