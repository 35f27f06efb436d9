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
	fits(object.remove(input, {"format", "workspace", "home"}), vocabulary.shapes.input)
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
# description: Whether an object's keys are known, and have the types that one of the shapes gives them.
fits(value, shapes) if object.union(shapes[0], {key: type_name(field) | some key, field in value}) in shapes
