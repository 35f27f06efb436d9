# METADATA
# description: >-
#   A finding is one result about a target or a class, with where it came from. A `firm` ask is one
#   that the autonomy dial cannot turn into an allow.
package handrail.findings

import data.handrail.vocabulary

from_rule(rule, class) := {
	"decision": rule.decision,
	"source": rule.source,
	"rule": rule,
	"class": class,
	"firm": object.get(rule, "locked", false),
	"reason": _reason(rule),
}

built_in(decision, source, class, reason) := {
	"decision": decision,
	"source": source,
	"rule": null,
	"class": class,
	"firm": source == "protected",
	"reason": reason,
}

# METADATA
# description: The finding to report. With nothing against it, an action is allowed.
strictest(found) := min(found) if {
	count(found) == 1
} else := built_in("allow", "default", null, "") if {
	count(found) == 0
} else := min([[_order(finding), finding] | some finding in found])[1]

# METADATA
# description: Strictness, with a firm ask between ask and deny.
weight(finding) := vocabulary.firm_ask if {
	finding.decision == "ask"
	finding.firm
} else := vocabulary.strictness[finding.decision]

citation(rule) := null if {
	rule == null
} else := {"file": rule.file, "line": rule.line, "text": rule.text}

# Rules are numbered by file, then line.
_order(finding) := [
	0 - vocabulary.strictness[finding.decision],
	vocabulary.steps[finding.source],
	object.get(finding, ["rule", "id"], -1),
]

_reason(rule) := rule.reason if {
	rule.reason != ""
} else := "" if {
	rule.decision == "allow"
} else := concat("", ["the policy says `", rule.text, "`"])
