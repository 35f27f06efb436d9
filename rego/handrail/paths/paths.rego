# METADATA
# description: The subjects `read path`, `write path` and `delete path`.
package handrail.paths

import data.handrail.anchors
import data.handrail.policy
import data.handrail.vocabulary

# METADATA
# description: The target of a read.
read_target(effect) := {
	"label": path,
	"matches": _matching(["read"], effect, location),
	"classes": _read_classes(path),
	"inside": location.inside,
} if {
	path := effect.path
	anchors.normalised(path)
	location := anchors.locate(path)
} else := {"label": null, "matches": set(), "classes": set(), "unknown": unknown} if {
	_is_unknown(effect)
	unknown := {"part": "path", "classes": ["secret_access"], "subjects": ["read"]}
}

# METADATA
# description: The target of a write, or of a delete, which is also a write.
change_target(effect, subjects, classes) := {
	"label": path,
	"matches": _matching(subjects, effect, location),
	"classes": _with_place_class(classes, location.inside),
	"changes": _changes(effect, location),
} if {
	path := effect.path
	anchors.normalised(path)
	location := anchors.locate(path)
} else := {"label": null, "matches": set(), "classes": classes, "changes": {"files"}, "unknown": unknown} if {
	_is_unknown(effect)
	unknown := {"part": "path", "classes": ["write_outside_worktree"], "changes": ["guardrails"], "subjects": subjects}
}

# METADATA
# description: Whether a path pattern matches an effect; null if its path is unknown.
covers(pattern, effect) := null if {
	effect.path == null
} else if {
	anchors.matches(pattern, anchors.locate(effect.path))
} else := false

_is_unknown(effect) if {
	effect.path == null
	_has_valid_aliases(effect)
}

_with_place_class(classes, inside) := classes if {
	inside == true
} else := classes | {"write_outside_worktree"}

_read_classes(path) := {"secret_access"} if {
	anchors.like(vocabulary.credentials, path)
	not anchors.like(vocabulary.not_credentials, path)
} else := set()

_changes(effect, location) := {"files", "guardrails"} if {
	_protected(effect, location)
} else := {"files"}

_protected(effect, location) if {
	anchors.like(vocabulary.guardrails, location.path)
	not effect.ignored
} else if {
	some guarded in input.guardrails
	anchors.within(location.path, guarded)
} else if {
	some imported in policy.imports
	anchors.matches(imported, location)
}
