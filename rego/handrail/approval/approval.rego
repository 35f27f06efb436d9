# METADATA
# description: >-
#   Whether a hook may skip the agent's own prompt. An allow that rests on a default only means
#   that Handrail has no objection.
package handrail.approval

import data.handrail.effects
import data.handrail.gate
import data.handrail.paths

default preapproved := false

preapproved if {
	gate.outcome.decision == "allow"
	_some_rule_allows
	every i, effect in input.effects {
		not effects.judged[i].opaque
		not effect.inexact
		_vouched(i, effect)
	}
}

_some_rule_allows if effects.judged[_].findings[_].rule.decision == "allow"

_vouched(_, effect) if effect.plumbing

_vouched(_, effect) if effect.kind == "action"

_vouched(i, effect) if {
	effect.kind == "command"
	paths.inside(effect.cwd)
	_allowed(i)
}

_vouched(i, effect) if {
	effect.kind != "command"
	_allowed(i)
}

_vouched(i, effect) if {
	effect.kind == "read"
	paths.inside(effect.path)
	count(effects.judged[i].classes) == 0
}

_allowed(i) if effects.winners[i][_].decision == "allow"
