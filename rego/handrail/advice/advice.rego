# METADATA
# description: What to do next, for a rule that does not say so itself after `->`.
package handrail.advice

import data.handrail.policy
import data.handrail.request

next_step(finding) := "" if {
	finding.decision == "allow"
} else := finding.rule.next_step if {
	finding.rule.next_step
} else := _by_source[finding.source] if {
	_by_source[finding.source]
} else := "ask a person to approve it, or to add a `declare` or a `tool` rule for it to the policy" if {
	finding.opaque
	count(input.effects) == 1
	input.effects[0].kind == "tool"
} else := "spell the action out, with known tools and literal words, or ask a person to approve it" if {
	finding.opaque
} else := "wait for a person to approve it" if {
	finding.decision == "ask"
} else := concat("", ["keep to what is allowed: ", concat(", ", allowed)]) if {
	allowed := _nearest_allowed(finding.rule)
	count(allowed) > 0
} else := "do without it, or ask a person to do it or to change the policy"

_by_source := {
	"autonomy": "propose this action to a person instead of taking it",
	"no_approver": "it needs approval and nobody is here to give it; ask a person to do it or to allow it",
	"preset": "describe the change instead of making it, or ask a person to switch modes",
	"protected": "show the change to a person, who can approve it or make it",
}

# A rule's own exceptions are nearest. Failing those, what its scope allows of the same subject.
_nearest_allowed(rule) := rule.exceptions if {
	count(rule.exceptions) > 0
} else := [pattern |
	some scope in request.scopes
	policy.scopes[scope].source == rule.source
	some pattern in policy.scopes[scope].subjects[rule.subject].allowed
]
