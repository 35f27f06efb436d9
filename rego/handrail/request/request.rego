# METADATA
# description: Who is asking, where and in which mode.
package handrail.request

import data.handrail.anchors
import data.handrail.vocabulary

# METADATA
# description: Whether the input, its effects apart, fits schemas/input.schema.json.
valid := false if {
	input.guardrails
	some path in input.guardrails
	not anchors.normalised(path)
} else := false if {
	input.stage
	not input.stage in {"hook", "commit", "push", "sandbox"}
} else := false if {
	input.used
	some class in input.used
	not vocabulary.classes[class]
} else if {
	input.format == data.handrail.policy.format
	anchors.normalised(input.workspace)
	anchors.normalised(input.home)
	has_shape(object.remove(input, {"format", "workspace", "home"}), "input")
	mode
}

# METADATA
# description: The name of each kind of scope that is in play.
scopes := object.union({"workspace": ""}, object.filter(input, {"space", "agent"}))

# METADATA
# description: The mode's standings for the classes, its floors and its pinned tool; false if there is no such mode.
mode := object.get(vocabulary.modes, input.mode, false) if {
	input.mode
} else := vocabulary.modes.chat

# METADATA
# description: >-
#   An effect's linked worktree, or else the request's workspace. While a worktree stands in for that,
#   the input keeps it as `main_workspace`.
workspace_of(effect) := object.get(effect, "workspace", object.get(input, "main_workspace", input.workspace))

# METADATA
# description: Whether an effect has the shape of its kind, and the positions that it gives are those of commands.
fits(effect) if {
	has_shape(effect, effect.kind)
	[position |
		some position in object.filter(effect, {"cause", "runner"})
		not input.effects[position].kind == "command"
	] == []
}

# METADATA
# description: Whether the shape of this name has each of an object's keys, and lists the type of its value.
has_shape(value, name) if {
	shape := vocabulary.shapes[name]
	object.keys(value) == {key | some key, field in value; shape[key][type_name(field)]}
}
