# An allow is read literally. An ask or a deny also has normal forms, which look past the order and
# spelling of options.
package handrail.commands

# METADATA
# description: Whether a rule matches the view of a command.
matches(rule, command) := false if {
	_passed_over(rule, command)
} else if {
	_any_like(rule.regex, command.texts)
	not _defeated(rule, command)
} else if {
	some form in rule.normal_forms
	_any_like(form.regex, command.calls)
	every option in form.options {
		_any_like(option.regex, command.options)
	}
}

# METADATA
# description: Whether some value of the command's unknown words might make a rule match.
could_match(rule, command) if {
	not _passed_over(rule, command)
	some form in rule.normal_forms
	_could_call(form, command)
	every option in form.options {
		_could_have(option, command)
	}
}

# METADATA
# description: Whether a command has an option; null if an unknown word could be it.
has_option(option, command) if {
	_any_like(option.regex, command.options)
} else := null if {
	_could_have(option, command)
} else := false

# Shell plumbing is matched only by rules that name it.
_passed_over(rule, command) if {
	command.plumbing
	rule.any_name
}

_defeated(rule, command) if {
	command.dressing
	rule.decision == "allow"
	some item in command.dressing
	not _spells_dressing(rule, item)
}

_spells_dressing(rule, item) if regex.match(rule.dressing, item)

_could_call(form, command) if {
	some call in command.calls
	_open_ended(form, call, command)
	_could_become(form, concat("", [call, "\u0000"]))
} else := _any_like(form.regex, command.calls)

_could_have(option, command) if {
	some text in command.options
	contains(text, "\ufffd")
	_could_become(option, text)
} else := _any_like(option.regex, command.options)

_open_ended(_, call, _) if contains(call, "\ufffd")

# `kubectl * prod` also matches a word that is an option's value, but no variable before the program.
_open_ended(form, _, command) if {
	form.gapped
	regex.match(`(?s)\x00[^=\x00]*[\x00/].*\x{fffd}`, command.texts[0])
}

# `start` matches every beginning of what `regex` matches.
_could_become(pattern, text) if _any_like(pattern.start, [split(text, "\ufffd")[0]])

_any_like(expression, texts) if {
	contains(expression, "(?:~)")
	some text in texts
	regex.match(_with_home(expression), text)
} else if {
	some text in texts
	regex.match(expression, text)
}

# The shell has expanded `~` in the command, and the compiler has marked it in the pattern.
_with_home(expression) := replace(expression, "(?:~)", concat("", [`(?:~|\Q`, home, `\E)`])) if {
	home := replace(input.home, `\E`, `\E\\E\Q`)
}
