# METADATA
# description: What holds whatever the rules say. Locked rules, the third floor, are in `precedence`.
package handrail.floors

import data.handrail.findings
import data.handrail.match
import data.handrail.paths
import data.handrail.request
import data.handrail.vocabulary

under(effect) := {finding | finding := _read_only(effect)} | {protection | _changes_guardrails(effect)}

protection := findings.built_in("ask", "protected", null, "only a person changes the guardrails")

writes(effect) if effect.kind in {"write", "delete"}

undeclared(effect) if {
	effect.kind == "tool"
	not effect.plumbing
	count(match.declarations(effect)) == 0
}

_read_only(effect) := findings.built_in("deny", "preset", null, reason) if {
	request.mode.read_only
	reason := concat(" ", [request.mode_name, "mode is read-only, and has no", _missing_tools(effect)])
}

_missing_tools(effect) := "way to change files" if writes(effect)

_missing_tools(effect) := "undeclared tools" if undeclared(effect)

_changes_guardrails(effect) if {
	effect.protected
} else if {
	writes(effect)
	_guarded(effect)
}

_guarded(effect) if {
	not effect.ignored
	paths.like(vocabulary.guardrails, effect.path)
}

_guarded(effect) if {
	some guarded in input.guardrails
	paths.within(effect.path, guarded)
}

_guarded(effect) if {
	some imported in data.handrail.policy.imports
	paths.matches(imported, effect.path)
}
