# METADATA
# description: What is wrong with an input that got no verdict.
package handrail.problems

import data.handrail.effects
import data.handrail.imported
import data.handrail.request

# METADATA
# description: The first thing that is wrong, as the reason for a refusal.
# scope: document
default problem := "the input could not be judged"

problem := "no compiled policy is loaded" if {
	not data.handrail.policy.format
} else := "the input's `format` is missing, or is not the bundle's" if {
	not _same_format
} else := "the input has an unknown key, a missing one, or one of the wrong type" if {
	not _shaped
} else := "`mode` is unknown" if {
	not request.mode
} else := "`workspace`, `home` and `guardrails` must be absolute, normalised paths" if {
	not request.valid
} else := concat("", ["effect ", format_int(first, 10), " is malformed or not normalised"]) if {
	first := min([i | some i, effect in input.effects; not _judged(i, effect)])
} else := concat("", [min(imported.malformed), " gave a malformed finding"])

_judged(position, effect) if {
	request.fits(effect)
	effects.judgement(position, effect)
}

_same_format if input.format == data.handrail.policy.format

_shaped if {
	request.has_shape(input, "input")
	is_string(input.workspace)
	is_string(input.home)
	input.effects
}
