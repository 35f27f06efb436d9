# METADATA
# description: What each kind of condition asks of an effect.
package handrail.facts

import data.handrail.anchors
import data.handrail.commands
import data.handrail.request
import data.handrail.targets

# METADATA
# description: Whether a condition's test is true of an effect. Undefined if that is unknown.
# scope: document
truth("branch", condition, effect) := false if {
	effect.facts.branch == ""
} else := regex.match(condition.regex, effect.facts.branch)

truth("mode", condition, _) := object.get(input, "mode", "chat") in condition.values

truth("stage", condition, _) := object.get(input, "stage", "hook") in condition.values

truth("used", condition, effect) if {
	some class in condition.values
	_used(class, effect)
} else := false if {
	object.get(input, "used", []) != null
	[class | some class in condition.values; _earlier(_first_possible[class], class, effect)] == []
}

truth("matches", condition, effect) := _any([targets.covers(seen.kind, pattern, seen) |
	some pattern in condition.patterns
	some seen in _with_runners(condition, effect)
])

truth("cwd", condition, effect) if {
	workspace := request.workspace_of(effect)
	some pattern in condition.patterns
	anchors.matches(pattern, anchors.locate(effect.cwd)) with input.workspace as workspace
} else := false if {
	effect.cwd
}

truth("option", condition, effect) := _any([commands.has_option(pattern, effect) |
	some pattern in condition.patterns
	not _switched_off(condition, pattern, effect)
])

truth("arg", condition, effect) if {
	regex.match(condition.regex, effect.facts.args[condition.key])
} else := false if {
	effect.facts.args
}

truth("fact", condition, effect) := known if {
	known := effect.facts[condition.key]
	is_boolean(known)
}

truth("worktree", _, effect) if {
	some key in ["worktree", "workspace"]
	effect[key]
} else := false if {
	effect.path != null
}

# A folder's layer speaks for the paths in it, the commands that run there, and what those cause.
truth("in_folder", condition, effect) := _lies_in(_place_of(effect), condition.folder)

# An ask or a deny sees `uv run pytest` in the pytest that it starts.
_with_runners(condition, effect) := array.concat([effect], runners) if {
	condition.runners
	effect.kind == "command"
	positions := commands.runners_of(effect)
	runners := [runner | some position, runner in input.effects; position in positions]
} else := [effect]

# `--dry-run=none` earns no exception.
_switched_off(condition, pattern, effect) if {
	condition.in_force
	some name in effect.switched_off
	regex.match(pattern.regex, name)
}

_command(effect) := effect if {
	effect.kind == "command"
} else := input.effects[effect.cause]

# Its `path` is null if unknown, and "" for an effect that has no place.
_place_of(effect) := effect if {
	effect.kind in {"read", "write", "delete"}
} else := object.union(command, {"path": object.get(command, "cwd", null)}) if {
	command := _command(effect)
} else := {"path": ""}

_lies_in(place, folder) if {
	anchors.within(place.path, concat("/", [trim_suffix(request.workspace_of(place), "/"), folder]))
} else := false if {
	is_string(place.path)
}

# Each answer is true, false, or null for unknown.
_any(answers) if {
	true in answers
} else := false if {
	not null in answers
}

_used(class, _) if class in input.used

_used(class, effect) if _earlier(_first_certain[class], class, effect)

_earlier(place, _, effect) if place < _place(effect.position)

# What one command does has no order, so all of it counts but the effect's own classes.
_earlier(place, class, effect) if {
	place == _place(effect.position)
	not _targets[effect.position].classes[class]
}

_place(position) := object.get(input.effects[position], "cause", position)

_targets := {position: _target(effect) | some position, effect in input.effects}

_target(effect) := target if {
	workspace := request.workspace_of(effect)
	target := targets.of(effect.kind, effect) with input.workspace as workspace
}

_first_certain := {class: min(places) |
	some class, _ in data.handrail.vocabulary.classes
	places := {_place(position) |
		_targets[position].classes[class]
		not input.effects[position].presumed
	}
}

_first_possible := {class: min(places) |
	some class, _ in data.handrail.vocabulary.classes
	places := {_place(position) |
		some position, target in _targets
		_may_have(input.effects[position], target, class)
	}
}

_may_have(effect, target, class) if {
	class in target.unknown.classes
	not effect.tentative
} else if {
	effect.presumed
	class in target.classes
}
