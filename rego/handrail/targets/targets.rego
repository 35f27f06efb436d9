# METADATA
# description: What each kind of effect is about. Each subject has a package of its own.
package handrail.targets

import data.handrail.commands
import data.handrail.hosts
import data.handrail.paths
import data.handrail.sql
import data.handrail.tools
import data.handrail.vocabulary

# METADATA
# description: |
#   An effect's target. It is undefined if a value is not as the input's schema has it.
#   - `label`: its name, for people
#   - `matches`: the rules in play that match it
#   - `classes`: the classes that it has
#   - `changes`, if any: `files`, `guardrails`, or `undeclared` things, each of which has a floor
#   - `unknown`, if any: the `reason` for which the effect is opaque in any case. Or else the `part`
#     that is only known at run time, the `classes` and `changes` that it could bring in, and the
#     `subjects` whose every rule could match it.
#     A tool instead has the rules and declarations that it is `described_by`.
#   - `inside`, for a read: whether it is in the workspace
# scope: document
of(kind, effect) := commands.target(effect) if kind == "command"

of(kind, effect) := paths.read_target(effect) if kind == "read"

of(kind, effect) := paths.change_target(effect, ["write"], set()) if kind == "write"

of(kind, effect) := paths.change_target(effect, ["delete", "write"], {"file_delete"}) if kind == "delete"

of(kind, effect) := hosts.target(effect) if kind == "network"

of(kind, effect) := tools.target(effect) if kind == "tool"

of(kind, effect) := sql.target(effect) if kind == "sql"

of(kind, effect) := {"label": null, "matches": set(), "classes": {class | some class in effect.classes}} if {
	kind == "action"
	every class in effect.classes {
		vocabulary.classes[class]
	}
}

of(kind, effect) := {"label": null, "matches": set(), "classes": set(), "unknown": {"reason": effect.reason}} if {
	kind == "opaque"
	effect.reason != ""
}

# METADATA
# description: The sets of rules that could match an effect, once its unknown word or port is known.
# scope: document
default possible_matches(_, _, _) := set()

possible_matches("command", effect, target) := commands.possible_matches(effect, target.matches)

possible_matches("network", effect, _) := hosts.possible_matches(effect)

# METADATA
# description: Whether a pattern that is no rule's own matches an effect's target; null if that is unknown.
# scope: document
default covers(_, _, _) := false

covers("command", pattern, effect) := commands.covers(pattern, effect)

covers(kind, pattern, effect) := paths.covers(pattern, effect) if kind in {"read", "write", "delete"}

covers("network", pattern, effect) := hosts.covers(pattern, effect)

covers("sql", pattern, effect) := sql.covers(pattern, effect)

covers("tool", pattern, effect) := regex.match(pattern.regex, effect.tool)
