# METADATA
# description: >-
#   Judges each effect alone: by the rules that match its target, its classes, the floors, and what
#   is unknown about it. Each of those gives findings. A finding is a rule, or a built-in result of
#   the same form. Objects sort by their first key, `_rank`, so `min` is the strictest finding.
package handrail.effects

import data.handrail.anchors
import data.handrail.classes
import data.handrail.conditions
import data.handrail.imported
import data.handrail.precedence
import data.handrail.presumed
import data.handrail.request
import data.handrail.targets
import data.handrail.unknowns
import data.handrail.vocabulary

# METADATA
# description: Each effect's judgement, in order. Undefined unless all are valid and could be judged.
judged := _with_imported if {
	data.handrail.policy.modules
} else := judgements if {
	request.valid
	judgements := [judgement(position, effect) | some position, effect in input.effects; request.fits(effect)]
	count(judgements) == count(input.effects)
}

# With no judgement there is no strictest finding, and so no verdict.
default _with_imported := []

# The modules run first, since a strict query reports only the first function that fails.
_with_imported := judgements if {
	is_set(imported.findings)
	request.valid
	judgements := [object.union(alone, {"findings": findings}) |
		some position, effect in input.effects
		request.fits(effect)
		alone := judgement(position, effect)
		findings := alone.findings | imported.findings
	]
	count(judgements) == count(input.effects)
}

# METADATA
# description: The target and findings of an effect that `fits`. In a linked worktree, that is the workspace.
judgement(position, effect) := _judge(position, effect, targets.of(effect.kind, effect)) if {
	object.filter(effect, {"workspace", "presumed"}) == {}
} else := presumed.tightening(_judge(position, effect, targets.of(effect.kind, effect))) if {
	not effect.workspace
} else := presumed.tightening(in_worktree) if {
	[worktree, main] := [effect.workspace, input.workspace]
	anchors.normalised(worktree)
	in_worktree := _judge(position, effect, targets.of(effect.kind, effect)) with input.workspace as worktree
		with input.main_workspace as main
}

_judge(position, effect, target) := unknowns.weigh(_by_what_is_known(placed, target, present)) if {
	data.handrail.policy.conditional
	placed := conditions.placed(position)
	present := conditions.present(target.matches, placed)
} else := unknowns.weigh(_by_what_is_known(effect, target, target.matches)) if {
	target.unknown
} else := _by_what_is_known(effect, target, target.matches)

_by_what_is_known(effect, target, present) := {
	"effect": effect,
	"target": target,
	"by_rules": by_rules,
	"by_class": by_class,
	"opaque": false,
	"findings": union({
		{vocabulary.findings.nothing_against},
		by_rules,
		{finding | some finding in by_class[_]},
		{request.mode.floors[change] | some change in target.changes},
	}),
} if {
	by_rules := precedence.findings(present)
	by_class := {class: classes.findings(class, effect, by_rules) | some class in target.classes}
}
