# METADATA
# description: Who is asking, in which mode, and so which scopes are in play.
package handrail.request

import data.handrail.vocabulary

# METADATA
# description: The keys, in the compiled policy, of the scopes in play.
# scope: document
scopes contains "workspace"

scopes contains scope if {
	some kind in ["space", "agent"]
	scope := concat(" ", [kind, input[kind]])
	data.handrail.policy.scopes[scope].source
}

mode_name := object.get(input, "mode", "chat")

mode := vocabulary.modes[mode_name]

default dial := "act_with_approval"

dial := data.handrail.policy.dials[input.space][input.agent]
