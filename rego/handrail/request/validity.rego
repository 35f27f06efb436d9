package handrail.request

import data.handrail.vocabulary

# METADATA
# description: Why the input cannot be judged. Undefined for a valid one.
problem := "no compiled policy is loaded" if {
	not data.handrail.policy.format
} else := "the input's `format` is missing, or is not the bundle's" if {
	not _same_format
} else := "the input has an unknown key, a missing one, or one of the wrong type" if {
	not _shaped
} else := "`mode` is unknown" if {
	not mode
} else := "`workspace`, `home` and `guardrails` must be absolute, normalised paths" if {
	not _placed
} else := concat("", ["effect ", format_int(bad[0], 10), " is malformed or not normalised"]) if {
	bad := [i | some i, effect in input.effects; not _valid(effect)]
	bad != []
}

_same_format if input.format == data.handrail.policy.format

_shaped if _fits(input, "input")

_placed if {
	_normalised(input.workspace)
	_normalised(input.home)
	[path | some path in input.guardrails; not _normalised(path)] == []
}

_fits(value, name) if {
	shape := vocabulary.shapes[name]
	object.remove(shape.required, value) == {}
	types := {key: type_name(field) | some key, field in value}
	some allowed in shape.types
	object.filter(allowed, types) == types
}

_valid(effect) if {
	effect.kind != "input"
	_fits(effect, effect.kind)
	_well_formed(effect)
	[class | some key in ["classes", "possible_classes"]; some class in effect[key]; not vocabulary.classes[class]] == []
	[link | some link in object.filter(effect, ["cause", "runner"]); not input.effects[link].programs] == []
}

# A NUL separates words when they are matched, so none may hold one.
_well_formed(effect) if {
	effect.kind == "command"
	spelled := [concat("", words) | some words in effect.spellings; words[0] != null]
	count(spelled) == max([1, count(effect.spellings)])
	effect.programs != []
	words := array.concat(array.concat(spelled, effect.programs), array.concat(effect.operands, effect.options))
	contains(concat("", words), "\u0000") == false
	regex.match(`^(\x00[=?][^\x00]*)*$`, concat("\u0000", array.concat([""], effect.operands)))
	_normalised(object.get(effect, "cwd", "/"))
} else if {
	_normalised(effect.path)
} else if {
	_canonical(effect.host)
	port := object.get(effect, "port", null)
	regex.match(`^(null|[1-9][0-9]*)$`, json.marshal(port))
	port < 65536 # as null is
} else if {
	null in object.filter(effect, ["path", "host"])
} else if {
	effect.tool != ""
} else if {
	effect.kind in {"action", "opaque"}
}

# It starts with a slash, and has no empty, `.` or `..` segment.
_normalised(path) if regex.match(`^(/|(/(\.{0,2}[^/.\x00]|\.{3})[^/\x00]*)+)$`, path)

# An address has one spelling, or `127.1` would get past a rule for 127.0.0.1.
_canonical(host) if {
	regex.match(vocabulary.hosts.name, host)
	not regex.match(vocabulary.hosts.numeric, host)
} else if {
	regex.match(vocabulary.hosts.ipv6, host)
	not regex.match(vocabulary.hosts.mapped, host)
} else := regex.match(vocabulary.hosts.ipv4, host)
