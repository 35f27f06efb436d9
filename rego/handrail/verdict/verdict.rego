# METADATA
# description: The verdict, in the form of schemas/verdict.schema.json.
package handrail.verdict

import data.handrail.approval
import data.handrail.effects
import data.handrail.explain
import data.handrail.finalize

# METADATA
# description: The verdict on a valid input. Undefined if any effect could not be judged.
reached := object.union(
	object.filter(finalize.outcome, {"decision", "source", "layer", "rule", "reason", "next_step"}),
	{
		"resolved": finalize.resolved.decision,
		"classes": sort({class | effects.judged[_].by_class[class]}),
		"asks": sort({class |
			effects.judged[i].by_class[class][_].decision == "ask"
			not finalize.pinned(effects.judged[i].effect)
		}),
		"preapproved": approval.preapproved,
		"effects": [_entry(judgement) | some judgement in effects.judged],
		"revision": data.handrail.policy.revision,
	},
)

# METADATA
# description: The verdict on an input that cannot be judged.
refusal(reason) := {
	"decision": "deny",
	"resolved": "deny",
	"source": "error",
	"layer": null,
	"rule": null,
	"reason": reason,
	"next_step": "send an input that fits Handrail's input schema",
	"classes": [],
	"asks": [],
	"preapproved": false,
	"effects": [],
	"revision": _revision,
}

_entry(judgement) := object.union(
	object.filter(min(judgement.findings), {"decision", "source", "layer", "rule", "reason"}),
	{
		"kind": judgement.effect.kind,
		"target": judgement.target.label,
		"classes": sort(judgement.target.classes),
		"lost": explain.lost(judgement),
	},
)

default _revision := ""

_revision := data.handrail.policy.revision
