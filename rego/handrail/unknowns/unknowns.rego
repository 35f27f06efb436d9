# METADATA
# description: >-
#   What cannot be known before it runs. An unknown word, path, host, port or condition makes an effect
#   opaque only if it could bring in something stricter than the known parts do.
package handrail.unknowns

import data.handrail.classes
import data.handrail.conditions
import data.handrail.index
import data.handrail.precedence
import data.handrail.request
import data.handrail.summaries
import data.handrail.targets
import data.handrail.vocabulary

# METADATA
# description: A judgement by what is known, marked and extended if it is opaque.
weigh(judgement) := object.union(judgement, {"opaque": true, "findings": judgement.findings | added}) if {
	added := _as_undescribed(judgement) | _as_unknown(judgement)
	added != set()
} else := judgement

default _as_unknown(_) := set()

_as_unknown(judgement) := {_advised(finding, reason) | some finding in _by_opaque_rules(judgement.effect)} if {
	reason := _cause(judgement)
}

default _as_undescribed(_) := set()

# Where some layers describe a tool, only the asks and denies of the others hold for it.
_as_undescribed(judgement) := {_advised(finding, "this tool has neither a declaration nor a rule") |
	some finding in _by_opaque_rules(judgement.effect)
	_holds_beside(finding, described_by)
} if {
	described_by := conditions.present(judgement.target.unknown.described_by, judgement.effect)
}

_advised(finding, reason) := object.union({"reason": reason, "next_step": _next_step}, finding)

_holds_beside(finding, described_by) if {
	described_by == set()
} else if {
	finding.decision != "allow"
	[statement | some statement in described_by; _answers(statement, finding)] == []
}

_answers(statement, finding) if statement.owner == finding.owner

_answers(statement, finding) if {
	finding.rule == null
	not statement.only_tightens
}

# `opaque` rules resolve by scope, and the default is ask. One that is undecided only tightens.
_by_opaque_rules(effect) := union({precedence.findings(present), by_default, possible}) if {
	in_play := index.lookup("opaque", [""])
	present := conditions.present(in_play, effect)
	by_default := precedence.unless_ruled(vocabulary.findings.opaque, present)
	possible := {finding |
		some rule in conditions.undecided(in_play, effect)
		some finding in precedence.findings(present | {rule})
		finding.id == rule.id
	}
}

_cause(judgement) := reason if {
	reason := judgement.target.unknown.reason
} else := vocabulary.unknown_parts[judgement.target.unknown.part] if {
	_exceeds(_by_unknown_part(judgement.effect, judgement.target, judgement.by_rules), judgement)
} else := concat("", ["`", condition.text, "` cannot be known before it runs, and a stricter rule could apply"]) if {
	rule := min({rule | some rule in _undecided(judgement); _exceeds(_if_present(rule, judgement), judgement)})
	condition := conditions.unmet(rule, judgement.effect)[0]
}

# Another layer's ask does not make up for what a layer could say: its dial may lift that ask.
_exceeds(weights, judgement) if {
	some [weight, owner] in weights
	weight > 0
	[known, _] := max(precedence.weights({finding | some finding in judgement.findings; _counts_for(owner, finding)}))
	weight > known
}

_counts_for(owner, finding) if finding.owner == owner

_counts_for("", finding) if not finding.only_tightens

_counts_for(owner, finding) if {
	not finding.owner
	not _lifted_by_others(owner, finding)
}

_lifted_by_others(owner, finding) if {
	finding.decision == "ask"
	not finding.non_overridable
	freed := data.handrail.policy.dials[input.space][input.agent].act_freely
	not owner in freed
}

_by_unknown_part(effect, target, by_rules) := union({
	{weight |
		some matches in targets.possible_matches(effect.kind, effect, target)
		some rules in conditions.alternatives(matches, effect)
		some weight in precedence.weights(precedence.findings(rules))
	},
	{weight | some subject in target.unknown.subjects; some weight in summaries.weights(subject, effect)},
	{weight |
		some class in target.unknown.classes
		some rules in conditions.alternatives(index.lookup("action", [class]), effect)
		some weight in precedence.weights(classes.findings_by(rules, class, effect, by_rules))
	},
	precedence.weights({request.mode.floors[change] | some change in target.unknown.changes}),
})

_undecided(judgement) := conditions.undecided(judgement.target.matches | about_classes, judgement.effect) if {
	about_classes := {rule | some rule in index.lookup("action", judgement.target.classes)}
}

_if_present(rule, judgement) := precedence.weights(findings) if {
	rules := conditions.present(index.lookup("action", [rule.class]), judgement.effect) | {rule}
	findings := classes.findings_by(rules, rule.class, judgement.effect, judgement.by_rules)
} else := precedence.weights(precedence.findings(rules)) if {
	rules := conditions.present(judgement.target.matches, judgement.effect) | {rule}
}

default _next_step := "spell the action out, with known tools and literal words, or ask a person to approve it"

_next_step := "ask a person to approve it, or to add a `declare` or a `tool` rule for it to the policy" if {
	count(input.effects) == 1
	input.effects[0].kind == "tool"
}
