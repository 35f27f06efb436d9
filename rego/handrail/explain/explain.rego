# METADATA
# description: The rules that matched an effect and did not decide it, when the input asks to `explain`.
package handrail.explain

import data.handrail.conditions
import data.handrail.index
import data.handrail.precedence
import data.handrail.request

# METADATA
# description: Each rule that lost, in the policy's order, with why and to which rule.
# scope: document
default lost(_) := []

lost(judgement) := [loss | some [_, loss] in sort(losses)] if {
	input.explain
	[workspace, main] := [request.workspace_of(judgement.effect), input.workspace]
	losses := _losses(judgement) with input.workspace as workspace with input.main_workspace as main
}

_losses(judgement) := {[rule.id, object.union(object.filter(rule, {"rule", "source", "layer"}), loss)] |
	some contest in _contests(judgement)
	some rule in contest
	not _reported(rule, {min(judgement.findings)})
	loss := _loss(rule, conditions.present(contest, judgement.effect), judgement)
}

_loss(rule, rivals, judgement) := {"why": "condition", "by": null, "condition": condition.text} if {
	condition := conditions.failed(rule, judgement.effect)[0]
} else := {"why": "unknown_condition", "by": null, "condition": condition.text} if {
	condition := conditions.unmet(rule, judgement.effect)[0]
} else := {"why": why, "by": by} if {
	[why, by] := _defeat(rule, rivals, judgement)
}

_contests(judgement) := {{rival | some rival in rules; precedence.rivals(rival, rule)} |
	some rules in ({judgement.target.matches, _opaque_rules(judgement)} | about_classes)
	some rule in rules
} if {
	about_classes := {index.lookup("action", [class]) | some class in judgement.target.classes}
}

_opaque_rules(judgement) := index.lookup("opaque", [""]) if {
	judgement.opaque
} else := set()

_reported(rule, findings) if findings[_].id == rule.id

_defeat(rule, rivals, judgement) := [_against(rule, strictest), strictest.rule] if {
	strictest := min(judgement.findings)
	_reported(rule, judgement.findings)
} else := ["scope", _first(earlier)] if {
	earlier := {rival | some rival in precedence.determining(rivals); precedence.comes_earlier(rival, rule)}
	earlier != set()
} else := ["narrower", _first(narrower)] if {
	narrower := {rival | some rival in _overriding(rule, rivals); rival.source == rule.source}
	narrower != set()
} else := ["scope", _first(earlier)] if {
	earlier := _overriding(rule, rivals)
	earlier != set()
} else := ["stricter", _first(precedence.determining(rivals))] if {
	not rule in precedence.determining(rivals)
} else := ["set_aside", _first({finding | some finding in judgement.by_class[rule.class]; finding.rule != null})]

_overriding(rule, rivals) := {rival | some rival in (rivals - {rule}); precedence.overrides(rival, rule)}

_against(rule, strictest) := "equal" if {
	rule.decision == strictest.decision
} else := "stricter"

_first(rules) := citation if {
	[_, citation] := min({[rule.id, rule.rule] | some rule in rules})
}
