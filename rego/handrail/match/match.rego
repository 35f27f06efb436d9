# METADATA
# description: The rules in play that match each effect's target.
package handrail.match

import data.handrail.commands
import data.handrail.index
import data.handrail.paths

# METADATA
# description: For each effect's position, the matching rules by subject. A delete is also a write.
rules := {i: _by_subject(i, effect) | some i, effect in input.effects}

# METADATA
# description: The declarations in play that match a tool.
declarations(effect) := _named("declare", effect)

# METADATA
# description: The rules in play that match a host on a port, which may be null.
host_rules(host, port) := {rule |
	some rule in index.candidates("network", host)
	object.get(rule, "port", port) == port
	_covers(rule, host)
}

_by_subject(i, effect) := {"command": union({_own[i], _from_runners(i)})} if {
	effect.kind == "command"
} else := {subject: _path_rules(subject, effect) | some subject in subjects[effect.kind]} if {
	is_string(effect.path)
} else := {"network": host_rules(effect.host, object.get(effect, "port", null))} if {
	is_string(effect.host)
} else := {"tool": _named("tool", effect)} if {
	effect.kind == "tool"
} else := {}

# METADATA
# description: The subjects of the rules that judge a path or a host, by the effect's kind.
subjects := {
	"read": ["read"],
	"write": ["write"],
	"delete": ["delete", "write"],
	"network": ["network"],
}

_own[i] := matching if {
	some i, effect in input.effects
	effect.kind == "command"
	command := commands.view(effect)
	text := concat(" ", array.concat(array.concat(command.spellings, command.calls), command.options))
	matching := {rule | some rule in index.candidates("command", text); commands.matches(rule, command)}
}

# A rule for `uv run pytest *` spells out the pytest that is run, and so speaks for it too.
_from_runners(i) := {rule |
	input.effects[i].runner
	some runner in graph.reachable(_runners, {i})
	some rule in _own[runner]
	input.effects[i].programs[0] in rule.runs
}

_runners := {i: [runner | runner := effect.runner] | some i, effect in input.effects}

_path_rules(subject, effect) := {rule |
	some rule in index.candidates(subject, effect.path)
	paths.matches(rule, effect.path)
	not _kept_out(rule, effect)
}

# Unlocked `**/` rules do not reach into a git-ignored directory that is deleted whole.
_kept_out(rule, effect) if {
	effect.ignored
	rule.anchor == "**"
	rule.decision != "allow"
	not rule.locked
}

_covers(rule, host) if regex.match(rule.regex, host)

_covers(rule, host) if {
	rule.cidr
	regex.match(`^[0-9]+(\.[0-9]+){3}$|:`, host)
	contains(host, ":") == contains(rule.cidr, ":")
	net.cidr_contains(rule.cidr, host)
}

_named(subject, effect) := {rule |
	some rule in index.candidates(subject, effect.tool)
	regex.match(rule.regex, effect.tool)
	not _passed_over(rule, effect)
}

_passed_over(rule, effect) if {
	effect.plumbing
	rule.any_name
}
