# METADATA
# description: >-
#   From what the rules resolved to what happens: pinned verbs, then the autonomy dial, then the
#   approver. A deny always stands, with its own source.
package handrail.gate

import data.handrail.effects
import data.handrail.findings
import data.handrail.floors
import data.handrail.request

# METADATA
# description: The strictest finding, before the gate.
resolved := findings.strictest({judgement.strictest | some judgement in effects.judged})

# METADATA
# description: The findings that ask. They make one prompt.
asking contains finding if {
	some i, judgement in effects.judged
	not i in _pinned
	some finding in judgement.findings
	finding.decision == "ask"
}

# METADATA
# description: The finding that the verdict reports.
outcome := object.union(_dialled, {"decision": "deny", "source": "no_approver"}) if {
	_dialled.decision == "ask"
	not input.approver
} else := _dialled

_pinned contains i if {
	some i, effect in input.effects
	effect.tool == request.mode.pinned_verb
}

_after_pinning := resolved if {
	count(_pinned) == 0
} else := findings.strictest({judgement.strictest | some i, judgement in effects.judged; not i in _pinned} | {pin}) if {
	pin := findings.built_in("allow", "pinned", null, "")
}

_dialled := findings.built_in("deny", "autonomy", null, "this agent only proposes in this space") if {
	request.dial == "propose_only"
	_after_pinning.decision != "deny"
	some i, effect in input.effects
	not i in _pinned
	_acts(effect, effects.judged[i])
} else := _freed if {
	request.dial == "act_freely"
	_after_pinning.decision == "ask"
} else := _after_pinning

_freed := findings.strictest(firm) if {
	firm := {finding | some finding in asking; finding.firm}
	count(firm) > 0
} else := object.union(_after_pinning, {"decision": "allow", "source": "autonomy"})

_acts(_, judgement) if count(judgement.classes) > 0

_acts(_, judgement) if judgement.opaque

_acts(effect, _) if floors.writes(effect)

_acts(effect, _) if floors.undeclared(effect)
