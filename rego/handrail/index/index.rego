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
		some scope in request.scopes
		some key in keys
		some id in policy.index[scope][subject][key]
	}
}

# METADATA
# description: A superset of the rules in play that match a target with this text.
candidates(subject, text) := filed(subject, _keys(subject, text)) if {
	some scope in request.scopes
	policy.scopes[scope].subjects[subject].worst
} else := set()

_keys(subject, text) := union({{""}, singles, pairs, heads, tails}) if {
	tokens := [found[0] | some found in regex.find_all_string_submatch_n(vocabulary.token, lower(text), -1)]
	singles := {token | some token in tokens}
	pairs := {concat(" ", [token, tokens[i + 1]]) | some i, token in tokens}

	# These lengths are listed only where many patterns have no whole token, like `secret12*`.
	heads := {concat("", [substring(token, 0, size), "*"]) |
		some size in policy.heads[subject]
		some token in singles
	}
	tails := {concat("", ["*", substring(token, count(token) - size, -1)]) |
		some size in policy.tails[subject]
		some token in singles
		count(token) >= size
	}
}
