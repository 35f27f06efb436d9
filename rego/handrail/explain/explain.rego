# METADATA
# description: The rules that matched an effect and did not decide it, when the input asks to `explain`.
package handrail.explain

import data.handrail.effects
import data.handrail.findings
import data.handrail.index
import data.handrail.match
import data.handrail.precedence

lost(i) := [entry[1] | some entry in sort(_losers(i))] if {
	input.explain
} else := []

_losers(i) := {[rule.id, {"rule": findings.citation(rule), "source": rule.source, "why": why, "by": by}] |
	some rivals in _contests(i)
	some rule in rivals
	rule != effects.judged[i].strictest.rule
	[why, victor] := _defeat(i, rule, rivals)
	by := findings.citation(victor)
}

_contests(i) := union({
	{rules | some rules in match.rules[i]},
	{index.filed("action", {class}) | some class in effects.judged[i].classes},
	{index.filed("opaque", {""}) | effects.judged[i].opaque},
})

_defeat(i, rule, rivals) := _outdone(i, rule) if {
	effects.judged[i].findings[_].rule == rule
} else := ["scope", _first(earlier)] if {
	earlier := {rival | some rival in precedence.winners(rivals); rival.source != rule.source}
	count(earlier) > 0
} else := ["narrower", _first(narrower)] if {
	narrower := {rival |
		some rival in rivals
		rival.source == rule.source
		precedence.narrower(rival, rule)
	}
	count(narrower) > 0
} else := ["stricter", _first(precedence.winners(rivals))] if {
	not rule in precedence.winners(rivals)
} else := ["set_aside", _first({finding.rule |
	some finding in effects.judged[i].findings
	finding.class == rule.class
})]

_outdone(i, rule) := ["equal", deciding.rule] if {
	deciding := effects.judged[i].strictest
	deciding.decision == rule.decision
} else := ["stricter", effects.judged[i].strictest.rule]

_first(rules) := min({[rule.id, rule] | some rule in rules})[1] if {
	count(rules) > 0
} else := null
