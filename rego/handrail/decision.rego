# METADATA
# title: Handrail
# description: >-
#   Judges one action, given as a list of effects, by the compiled rules in data.handrail.policy.
#   Each effect is judged alone, the strictest result stands, and then the gate has its say.
package handrail

import data.handrail.advice
import data.handrail.approval
import data.handrail.effects
import data.handrail.explain
import data.handrail.findings
import data.handrail.gate
import data.handrail.request

# METADATA
# description: The verdict. It is total; whatever cannot be judged is denied, from `error`.
# entrypoint: true
decision := {
	"decision": outcome.decision,
	"resolved": gate.resolved.decision,
	"source": outcome.source,
	"rule": findings.citation(outcome.rule),
	"reason": outcome.reason,
	"next_step": advice.next_step(outcome),
	"classes": sort({class | some judgement in effects.judged; some class in judgement.classes}),
	"asks": sort({finding.class | some finding in gate.asking; finding.class != null}),
	"preapproved": approval.preapproved,
	"effects": summaries,
	"revision": data.handrail.policy.revision,
} if {
	not request.problem
	summaries := [_summary(i, effect, effects.judged[i]) | some i, effect in input.effects]

	# A judgement that came out undefined must not pass for one with nothing against it.
	count(summaries) == count(input.effects)
	outcome := gate.outcome
} else := _refusal

_refusal := {
	"decision": "deny",
	"resolved": "deny",
	"source": "error",
	"rule": null,
	"reason": _complaint,
	"next_step": "send an input that fits Handrail's input schema",
	"classes": [],
	"asks": [],
	"preapproved": false,
	"effects": [],
	"revision": _revision,
}

_summary(i, effect, judgement) := {
	"kind": effect.kind,
	"target": effects.target(effect),
	"classes": sort(judgement.classes),
	"decision": finding.decision,
	"source": finding.source,
	"rule": findings.citation(finding.rule),
	"reason": finding.reason,
	"lost": explain.lost(i),
} if {
	finding := judgement.strictest
}

default _complaint := "the input could not be judged"

_complaint := request.problem

default _revision := ""

_revision := data.handrail.policy.revision
