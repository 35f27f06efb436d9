# METADATA
# description: >-
#   Keeps command words, paths and hosts out of the decision log. What is left is who asked, the
#   verdict, the classes and the rule.
package system.log

# What may stay is listed, so that nothing leaks through a key that nobody thought of.
mask contains {"op": "upsert", "path": "/input", "value": caller} if {
	caller := {key: value | some key in ["agent", "space", "mode"]; value := input.input[key]}
}

mask contains "/result/effects"

# Clients fetch the policy's profile when they start; that is no decision.
drop if input.path == "handrail/policy/profile"
