# METADATA
# description: >-
#   Command patterns. An allow is read literally. An ask or a deny also has generous `readings`,
#   which look past the order and spelling of options. Words are matched as one text, with a NUL
#   before each.
package handrail.commands

import data.handrail.vocabulary

# METADATA
# description: A command in the forms that patterns are matched against.
view(command) := {
	"spellings": _with_tilde([concat("\u0000", array.concat([""], words)) | some words in command.spellings]),
	"calls": _with_tilde([concat("\u0000", array.concat(["", concat("", ["=", program])], command.operands)) |
		some program in command.programs
	]),
	"options": _with_tilde(command.options),
	"dressing": object.get(command, "dressing", []),
	"plumbing": object.get(command, "plumbing", false),
}

matches(rule, command) if {
	_applies(rule, command)
	_fits(rule, command)
}

# METADATA
# description: Whether some value of the command's unknown words might make a rule match.
could_match(rule, command) if {
	_applies(rule, command)
	some reading in rule.readings
	_could_call(reading, command)
	every option in reading.options {
		_could_have(option, command)
	}
}

_applies(_, command) if not command.plumbing

_applies(rule, _) if not rule.any_name

_fits(rule, command) if {
	_tolerates(rule, command.dressing)
	some spelling in command.spellings
	regex.match(rule.regex, spelling)
}

_fits(rule, command) if {
	some reading in rule.readings
	_calls(reading, command)
	every option in reading.options {
		_has(option, command)
	}
}

_tolerates(rule, _) if rule.decision != "allow"

_tolerates(rule, dressing) if {
	every item in dressing {
		regex.match(rule.dressing, item)
	}
}

_calls(reading, command) if {
	some call in command.calls
	regex.match(reading.regex, call)
}

_has(option, command) if {
	some text in command.options
	regex.match(option.regex, text)
}

_could_call(reading, command) if {
	some call in command.calls
	_open_ended(reading, call)
	_could_become(reading, concat("", [call, "\u0000"]))
}

_could_call(reading, command) if _calls(reading, command)

_could_have(option, command) if {
	some text in command.options
	contains(text, vocabulary.unknown)
	_could_become(option, text)
}

_could_have(option, command) if _has(option, command)

_open_ended(_, call) if contains(call, vocabulary.unknown)

# `kubectl * prod` also matches a word that is an option's value.
_open_ended(reading, _) if reading.gapped

# `start` matches every beginning of what `regex` matches.
_could_become(pattern, text) if regex.match(pattern.start, split(text, vocabulary.unknown)[0])

# The shell has expanded `~` in the command, and nothing has in the pattern.
_with_tilde(texts) := array.concat(texts, [replace(text, input.home, "~") |
	some text in texts
	contains(text, input.home)
])
