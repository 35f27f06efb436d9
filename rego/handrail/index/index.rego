# METADATA
# description: >-
#   Finds the few rules that might match a target, however many there are. The compiler files each
#   rule under the rarest token, or pair of tokens, that every one of its matches must contain.
package handrail.index

import data.handrail.policy
import data.handrail.request
import data.handrail.vocabulary

# METADATA
# description: >-
#   The rules in play, about one subject, that are filed under any of the keys. Each is stored as
#   JSON text, which OPA holds in half the memory of a tree.
filed(subject, keys) := {json.unmarshal(policy.rules[id]) | some id in ids} if {
	ids := {id |
		some key in keys

		# Most keys file nothing, and this one look saves one in every scope.
		policy.keys[subject][key]
		some scope in request.scopes
		some id in policy.index[scope][subject][key]
	}
}

# METADATA
# description: A superset of the rules in play that match a target with this text.
candidates(subject, text) := filed(subject, _keys(tokens, forms)) if {
	forms := policy.forms[subject]
	tokens := [found[0] | some found in regex.find_all_string_submatch_n(vocabulary.token, lower(text), -1)]
} else := set()

# The other forms of key are in use only where single tokens would leave too many rules together.
_keys(tokens, forms) := array.concat([""], tokens) if {
	forms == {}
} else := union({{""}, singles, pairs, heads, tails}) if {
	singles := {token | some token in tokens}
	pairs := {concat(" ", [token, tokens[i + 1]]) | forms.pairs; some i, token in tokens}
	heads := {concat("", [substring(token, 0, size), "*"]) |
		some size in forms.heads
		some token in singles
	}
	tails := {concat("", ["*", substring(token, count(token) - size, -1)]) |
		some size in forms.tails
		some token in singles
		count(token) >= size
	}
}
