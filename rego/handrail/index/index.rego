# METADATA
# description: >-
#   Finds the few rules that might match a target, however many there are. The compiler indexes each
#   rule by the rarest token, or pair of tokens, that every one of its matches must contain.
package handrail.index

import data.handrail.policy
import data.handrail.request

# METADATA
# description: The rules in play, in one table of the index, that have any of the keys.
lookup(table, keys) := [policy.rules[id] | some id in _ids(table, keys)]

# METADATA
# description: >-
#   The ids of a superset of the rules in play that match a target with this text. Most do not match,
#   and OPA would copy each rule whole to put it in a collection.
candidates(table, text) := _ids(table, _crowded_keys([token | some [token] in _tokens(text)], forms)) if {
	forms := policy.key_forms[table]
} else := _ids(table, {""} | {token | some [token] in _tokens(text)})

_ids(table, keys) := {id |
	by_key := policy.index[table]
	some key in keys
	some kind, by_name in by_key[key]
	some id in by_name[request.scopes[kind]]
}

# A token is a run of anything but ASCII punctuation, spaces and controls.
_tokens(text) := regex.find_all_string_submatch_n(`[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+`, lower(text), -1)

# The other forms of key are in use only where single tokens would leave too many rules together.
_crowded_keys(tokens, forms) := {key | some key in by_form[_]} if {
	singles := {token | some token in tokens}
	heads := [concat("", [substring(token, 0, size), "*"]) |
		some size in forms.heads
		some token in singles
	]
	tails := [concat("", ["*", substring(token, count(token) - size, -1)]) |
		some size in forms.tails
		some token in singles
		count(token) >= size
	]
	by_form := [[""], singles, _pairs(tokens, forms), heads, tails]
}

_pairs(tokens, forms) := [concat(" ", [tokens[i], token]) | some i, token in array.slice(tokens, 1, count(tokens))] if {
	forms.pairs
} else := []
