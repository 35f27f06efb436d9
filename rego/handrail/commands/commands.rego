# METADATA
# description: The subject `command`.
package handrail.commands

import data.handrail.index
import data.handrail.policy

# METADATA
# description: The target of a command. No rule matches a tentative one, which may not run at all.
target(effect) := {
	"label": concat(" ", effect.spellings[0]),
	"matches": matching(command),
	"classes": _classes(effect),
	"changes": _changes(effect),
	"unknown": _unknown(command),
} if {
	not effect.tentative
	command := view(effect)
} else := {
	"label": concat(" ", effect.spellings[0]),
	"matches": set(),
	"classes": set(),
	"unknown": {"part": "program", "classes": possible, "changes": _changes(effect)},
} if {
	effect.tentative
	view(effect)
	possible := array.concat(object.get(effect, "classes", []), object.get(effect, "possible_classes", []))
}

# METADATA
# description: >-
#   The rules in play that match a command. A rule for `uv run pytest *` spells out the pytest that
#   is run, and so speaks for it too.
matching(command) := _own_rules(command) if {
	not command.runner
} else := _own_rules(command) | from_runners if {
	from_runners := {_from_runner(rule, runner) |
		some runner in runners_of(command)
		some rule in _own_rules(view(input.effects[runner]))
		command.programs[0] in rule.runs
	}
}

# METADATA
# description: >-
#   The sets of rules that could match a command that is tentative or has an unknown word. Such a word
#   can hide any token, so the candidates are all asks and denies for the program.
possible_matches(effect, matched) := {_own_rules(view(effect))} if {
	effect.tentative
} else := {(matched | {candidate}) |
	command := view(effect)
	some candidate in index.lookup("program", _program_keys(effect.programs))
	could_match(candidate, command)
	not candidate in matched
}

# METADATA
# description: Whether a pattern, read as an allow, matches a command; null if an unknown word could make it.
covers(pattern, effect) if {
	matches(pattern, view(effect))
} else := null if {
	_has_unknown_part(effect)
	could_match(pattern.generously, view(effect))
} else := null if {
	_in_unknown_folder(effect)
	matches(pattern.generously, view(effect))
} else := false

# METADATA
# description: The positions of the commands that launch this one, however indirectly.
runners_of(command) := graph.reachable(_runners, {command.runner})

_program_keys(programs) := {key |
	some program in programs
	some key in [program, concat("", [substring(program, 0, 1), "*"]), ""]
}

_classes(effect) := {class | some class in effect.classes} if {
	effect.plumbing
} else := {"process_spawn"} | {class | some class in effect.classes}

_changes(effect) := {"guardrails"} if {
	effect.protected
} else := set()

# U+FFFD stands for unknown text. One in the program's name makes an opaque effect of its own.
_unknown(command) := {"part": "word", "classes": object.get(command, "possible_classes", [])} if {
	contains(command.words, "\ufffd")
	contains(concat("", array.concat(command.operands, command.options)), "\ufffd")
} else := false

_has_unknown_part(effect) if _unknown(view(effect))

_has_unknown_part(effect) if contains(effect.programs[0], "\ufffd")

_in_unknown_folder(effect) if contains(concat("", effect.programs), "\ufffd")

# Most candidates are about other programs, which is told without a regular expression.
_own_rules(command) := {rule |
	some id in index.candidates("command", command.words)
	rule := policy.rules[id]
	contains(command.words, rule.program)
	matches(rule, command)
}

# Its conditions are about the runner.
_from_runner(rule, runner) := object.union(rule, {"runner": runner}) if {
	rule.conditions
} else := rule

_runners := {i: [object.get(effect, "runner", i)] | some i, effect in input.effects}
