# METADATA
# description: >-
#   The findings of the policy's own Rego modules, which count as locked rules of their files. The
#   bundle gathers each module's in data.handrail.gathered.
package handrail.imported

import data.handrail.request

# METADATA
# description: The findings about the whole action. Undefined if a module gives a malformed one.
findings := {_finished(module, finding) | some module in _in_play; some finding in _given(module)} if {
	malformed == set()
}

# METADATA
# description: The files of the modules whose findings are not as they should be.
malformed contains module.deny.rule.file if {
	some module in _in_play
	not _well_formed(_given(module))
}

_in_play contains module if {
	some module in data.handrail.policy.modules
	request.scopes[module.kind] == module.name
}

_given(module) := given if {
	given := data.handrail.gathered.findings[module.key]
} else := set()

_well_formed(given) if {
	type_name(given) in {"set", "array"}
	every finding in given {
		finding.decision in {"ask", "deny"}
		is_string(finding.reason)
		is_string(object.get(finding, "next_step", ""))
	}
}

_finished(module, finding) := object.union_n([module[finding.decision], _reason(finding), _next_step(finding)])

_reason(finding) := {"reason": finding.reason} if {
	finding.reason != ""
} else := {}

_next_step(finding) := {"next_step": finding.next_step, "has_own_next_step": true} if {
	finding.next_step != ""
} else := {}
