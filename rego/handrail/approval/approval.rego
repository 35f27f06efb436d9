# METADATA
# description: >-
#   Whether a hook may skip the agent's own prompt. An allow that rests on a default only means
#   that Handrail has no objection, and one that rests on a guess is no pre-approval.
package handrail.approval

import data.handrail.anchors
import data.handrail.effects
import data.handrail.finalize
import data.handrail.request
import data.handrail.sql

# METADATA
# description: Whether the action is allowed, and each of its effects explicitly so.
# scope: document
default preapproved := false

preapproved if {
	finalize.outcome.decision == "allow"
	_some_rule_allows
	every judgement in effects.judged {
		judgement.opaque == false
		_explicitly_allowed(judgement.effect, judgement)
	}
}

# An allow `grants`, unless its layer only tightens.
_some_rule_allows if effects.judged[_].findings[_].grants

_explicitly_allowed(effect, judgement) := false if {
	effect.presumed
	min(judgement.findings).decision != "allow"
} else := _command_allowed(effect, judgement) if {
	effect.kind == "command"
} else := false if {
	effect.inexact
} else if {
	judgement.by_rules[_].grants
} else if {
	_needs_no_rule(effect, judgement)
}

_needs_no_rule(effect, _) if effect.plumbing

_needs_no_rule(effect, _) if effect.kind == "action"

_needs_no_rule(effect, _) if effect.presumed

_needs_no_rule(effect, _) if {
	effect.kind == "sql"
	sql.needs_no_rule(effect)
}

# The same path is judged again as part of its worktree, and that reading counts.
_needs_no_rule(effect, _) if effect.worktree

_needs_no_rule(effect, judgement) if {
	effect.kind == "read"
	judgement.target.inside
	judgement.by_class == {}
}

# A command that shows a secret needs a rule that says so.
_command_allowed(effect, judgement) := false if {
	judgement.by_class.secret_access[_].rule == null
} else if {
	some rule in judgement.by_rules
	rule.grants
	every option in object.get(effect, "unknown_options", []) {
		option in rule.unknown_options
	}
	anchors.within(effect.cwd, request.workspace_of(effect))
} else if {
	effect.plumbing
	not effect.unknown_options[0]
} else := false
