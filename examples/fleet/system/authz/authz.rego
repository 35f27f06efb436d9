# METADATA
# description: Callers with the token may ask for decisions. Nobody may write policy or data.
package system.authz

default allow := false

allow if {
	input.method == "GET"
	input.path == ["health"]
}

allow if {
	input.identity != ""
	input.identity == opa.runtime().env.HANDRAIL_OPA_TOKEN
	input.method == "POST"
	input.path in {
		["v1", "data", "handrail", "decision"],
		["v1", "data", "handrail", "policy", "profile"],
	}
}
