# METADATA
# description: What the rules about a subject could say of a target that is not known at all.
package handrail.summaries

import data.handrail.conditions
import data.handrail.policy
import data.handrail.precedence
import data.handrail.request

# METADATA
# description: >-
#   The weights that the scopes in play could give, each with its layer. The compiler makes one summary
#   of all the rules that have the same say about an unknown target.
weights(subject, effect) := {[summary.weight, summary.owner] |
	some summary in in_play
	not _overridden(summary, in_play, effect)
} if {
	in_play := [summary |
		some kind, name in request.scopes
		some summary in policy.summaries[subject][kind][name]
		conditions.failed(summary, effect) == []
	]
}

# A rule for every target overrides those of later scopes, as far as it would if the target were known.
_overridden(summary, in_play, effect) if {
	not summary.locked
	some earlier in in_play
	earlier.total
	earlier.owner == summary.owner
	precedence.comes_earlier(earlier, summary)
	not precedence.beyond_its_pack(earlier, summary)
	conditions.unmet(earlier, effect) == []
}
