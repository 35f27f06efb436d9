# METADATA
# description: The subject `network`.
package handrail.hosts

import data.handrail.index
import data.handrail.policy
import data.handrail.vocabulary

# METADATA
# description: The target of a network effect. Undefined unless its host and port are in canonical form.
target(effect) := _target(effect, port) if {
	_canonical(effect.host)
	port := object.get(effect, "port", false)
	_in_range(port)
}

# METADATA
# description: The rules that would match a known host, for each port that a rule names.
possible_matches(effect) := {_matching(effect.host, candidate.port) |
	some id in index.candidates("network", effect.host)
	candidate := policy.rules[id]
}

# METADATA
# description: Whether a host pattern matches an effect; null if that is unknown.
covers(pattern, effect) := null if {
	effect.host == null
} else := false if {
	not _covers(pattern, effect.host)
} else := null if {
	pattern.port
	effect.port == null
} else := object.get(pattern, "port", port) == port if {
	port := object.get(effect, "port", false)
}

# The port is false if the action names none, and null if it is unknown.
_target(effect, port) := {
	"label": null,
	"matches": set(),
	"classes": {"network_egress"},
	"unknown": {"part": "host", "subjects": ["network"]},
} if {
	effect.host == null
} else := _target_at(effect.host, port) if {
	port == false
} else := object.union(_target_at(effect.host, port), {"unknown": {"part": "port"}}) if {
	port == null
} else := object.union(_target_at(effect.host, port), {"label": label}) if {
	label := concat(":", [effect.host, format_int(port, 10)])
}

_target_at(host, port) := {"label": host, "matches": _matching(host, port), "classes": {"network_egress"}}

_matching(host, port) := {rule |
	some id in index.candidates("network", host)
	rule := policy.rules[id]
	object.get(rule, "port", port) == port
	_covers(rule, host)
}

_covers(rule, host) if {
	regex.match(rule.regex, host)
} else if {
	rule.cidr
	regex.match(`^[0-9]+(\.[0-9]+){3}$|:`, host)
	contains(host, ":") == contains(rule.cidr, ":")
	net.cidr_contains(rule.cidr, host)
}

# An address has one spelling, or `127.1` would get past a rule for 127.0.0.1.
_canonical(host) if {
	regex.match(vocabulary.hosts.name, host)
	not regex.match(vocabulary.hosts.numeric, host)
} else if {
	regex.match(vocabulary.hosts.ipv6, host)
	not regex.match(vocabulary.hosts.mapped, host)
} else if {
	regex.match(vocabulary.hosts.ipv4, host)
} else if {
	host == null
}

_in_range(port) if {
	port in {false, null}
} else if {
	regex.match(`^[1-9][0-9]*$`, json.marshal(port))
	port < 65536
}
