# METADATA
# description: The subject `sql`.
package handrail.sql

import data.handrail.index
import data.handrail.policy
import data.handrail.request

# METADATA
# description: The target of one statement. Its keywords are null if it cannot be read.
target(effect) := {
	"label": null,
	"matches": set(),
	"classes": set(),
	"unknown": {"part": "statement", "subjects": ["sql"]},
} if {
	effect.keywords == null
} else := {"label": label, "matches": rules, "classes": set()} if {
	label := concat(" ", effect.keywords)
	count(effect.keywords) > 0
	every keyword in effect.keywords {
		regex.match(`^[a-z]+( [a-z]+)*$`, keyword)
	}
	rules := {rule | some id in index.candidates("sql", label); rule := policy.rules[id]; covers(rule, effect)}
}

# METADATA
# description: Whether a statement has the pattern's verb and other keywords; null if it cannot be read.
covers(pattern, effect) := null if {
	effect.keywords == null
} else if {
	array.slice(pattern.keywords, 0, 1) in {[], array.slice(effect.keywords, 0, 1)}
	every keyword in pattern.keywords {
		keyword in effect.keywords
	}
}

# METADATA
# description: Whether the rule for the client or tool is enough to pre-approve the statement.
# scope: document
needs_no_rule(effect) if effect.keywords[0] in {"select", "show", "describe", "explain"}

needs_no_rule(_) if not _some_rule_in_play

_some_rule_in_play if {
	some kind, name in request.scopes
	policy.summaries.sql[kind][name]
}
