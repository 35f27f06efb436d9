# Which rules match a path: under its own name, and by way of links in their fixed prefixes.
package handrail.paths

import data.handrail.anchors
import data.handrail.index
import data.handrail.policy

_matching(subjects, effect, location) := _rules_at(subjects, location) if {
	object.filter(effect, {"aliases", "ignored"}) == {}
} else := {rule | some rule in (_rules_at(subjects, location) | by_alias); not _kept_out(rule, effect)} if {
	_has_valid_aliases(effect)
	by_alias := {rule |
		some alias in effect.aliases
		some rule in _rules_at(subjects, anchors.locate(alias.path))
		anchors.within(anchors.stem(rule), alias.link)
		_follows(rule, alias)
	}
}

_has_valid_aliases(effect) if {
	every alias in object.get(effect, "aliases", []) {
		object.keys(alias) == {"path", "link", "trusted"}
		anchors.normalised(alias.path)
		anchors.normalised(alias.link)
		is_boolean(alias.trusted)
	}
}

# This spells out `anchors.matches`, since OPA would copy each candidate whole to pass it there.
_rules_at(subjects, location) := {rule |
	some subject in subjects
	some id in index.candidates(subject, location.path)
	rule := policy.rules[id]
	anchors.like(rule.regex, anchors.below(rule.anchor, location))
}

# Whoever can replace a link could turn an allow that followed it on any folder.
_follows(rule, _) if rule.decision != "allow"

_follows(_, alias) if alias.trusted

# Unlocked `**/` rules do not reach into a git-ignored directory that is deleted whole.
_kept_out(rule, effect) if {
	effect.ignored
	rule.anchor == "**"
	rule.decision != "allow"
	not rule.locked
}
