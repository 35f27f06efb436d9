package handrail.request

import data.handrail.vocabulary

# METADATA
# description: Why the input cannot be judged. Empty for a valid one.
# scope: document
problems contains "no compiled policy is loaded" if not data.handrail.policy.format

problems contains "the input's `format` is missing, or is not the bundle's" if not _same_format

problems contains "the input has an unknown key, a missing one, or one of the wrong type" if not _shaped

problems contains "`mode` is unknown" if not mode

problems contains "`workspace`, `home` and `guardrails` must be absolute, normalised paths" if not _placed

problems contains concat("", ["effect ", format_int(i, 10), " is malformed or not normalised"]) if {
	some i, effect in input.effects
	not _valid(effect)
}

_same_format if input.format == data.handrail.policy.format

_shaped if _fits(input, vocabulary.shapes.input)

_placed if {
	_normalised(input.workspace)
	_normalised(input.home)
	every path in object.get(input, "guardrails", []) {
		_normalised(path)
	}
}

_fits(value, shape) if {
	every key in shape.required {
		key in object.keys(value)
	}
	every key, field in value {
		type_name(field) in shape.types[key]
	}
}

_valid(effect) if {
	_fits(effect, vocabulary.shapes[effect.kind])
	_well_formed(effect)
	every class in array.concat(object.get(effect, "classes", []), object.get(effect, "possible_classes", [])) {
		vocabulary.classes[class]
	}
	every link in object.filter(effect, ["cause", "runner"]) {
		input.effects[link].kind == "command"
	}
}

_well_formed(effect) if {
	effect.kind == "command"
	count(effect.spellings) > 0
	_plain(effect.options)
	_plain(effect.operands)
	regex.match(`^(\x00[=?][^\x00]*)*$`, concat("\u0000", array.concat([""], effect.operands)))
	_normalised(object.get(effect, "cwd", "/"))
	every words in array.concat(effect.spellings, [effect.programs]) {
		is_string(words[0])
		_plain(words)
	}
}

_well_formed(effect) if _normalised(effect.path)

_well_formed(effect) if effect.path == null

_well_formed(effect) if regex.match(`^([a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*)$`, effect.host)

_well_formed(effect) if effect.host == null

_well_formed(effect) if effect.tool != ""

_well_formed(effect) if effect.kind in {"action", "opaque"}

# A NUL separates words when they are matched, so none may hold one.
_plain(words) if contains(concat("", words), "\u0000") == false

_normalised("/")

_normalised(path) if {
	startswith(path, "/")
	not regex.match(`/\.{0,2}(/|$)|\x00`, path)
}
