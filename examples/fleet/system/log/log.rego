# METADATA
# description: >-
#   Keeps command words, paths and hosts out of the decision log. What is left is who asked, the
#   verdict, the classes and the rule.
package system.log

# What may stay is listed, so that nothing leaks through a key that nobody thought of.
mask contains {"op": "upsert", "path": "/input", "value": caller} if {
	caller := {key: value | some key in ["agent", "space", "mode"]; value := input.input[key]}
}

# A reason can repeat the caller's words; the rule says the same in the policy's.
mask contains {"op": "upsert", "path": "/result", "value": verdict} if {
	kept := ["decision", "resolved", "source", "rule", "classes", "asks", "preapproved", "revision"]
	verdict := object.filter(input.result, kept)
}

# Clients fetch the policy's profile when they start; that is no decision.
drop if input.path == "handrail/policy/profile"
