"""Conditions that never hold, that always do, or that a rule lacks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from handrail.analysis.clauses import Clause
from handrail.analysis.conditions.patterns import sees_runners, settled_by_pattern
from handrail.analysis.conditions.truths import can_all_hold
from handrail.analysis.lint.context import LintContext, RuleOccurrence
from handrail.analysis.scene_finder import negation
from handrail.language.diagnostics import Diagnostic, Fix, Severity
from handrail.model.request import Request
from handrail.model.vocabulary import CLASSES, PATH_SUBJECTS, Decision, Stage, Subject
from handrail.patterns.commands import CommandPattern
from handrail.patterns.conditions import AtStage, Condition, HasOption, InMode, OnBranch
from handrail.patterns.glob import WILD
from handrail.semantics.conditions import Truth
from handrail.subjects import Pattern, targets_of
from handrail.subjects.scenes import Scene

_NO_BRANCH_NAME = re.compile(r"[\s~^:?\[\\]|\.\.|@\{|//|^[-/.]|[/.]$|/\.|\.lock(/|$)")
"""What `git check-ref-format --branch` refuses."""
_ONLY_AT_HOOKS = (Subject.COMMAND, Subject.TOOL, Subject.SQL)
_CLOSED = frozenset(name for name, about in CLASSES.items() if about.preset) - {"process_spawn"}


def pointless_conditions(context: LintContext) -> Iterator[Diagnostic]:
    """Report the conditions that never hold for their rule, and those that always do."""
    for rule in (rule for rule in context.own_rules if rule.clause.conditions):
        if found := impossibility(context, rule.clause):
            condition, why = found
            message = f"{rule.name} never applies: {why}"
            help = "correct the condition, or delete the rule"
            yield _about(context, rule, condition, "impossible-condition", message, help)
        elif idle := _idle_condition(context, rule):
            message = "this condition changes nothing: it holds wherever the rest of the rule does"
            yield _about(context, rule, idle, "idle-condition", message, "correct it, or delete it")


def impossibility(context: LintContext, clause: Clause) -> tuple[Condition[Pattern], str] | None:
    """Return the first condition with which the rule can never apply, and the reason."""
    for count, condition in enumerate(clause.conditions, start=1):
        if _settled(context, clause, condition) is False:
            return condition, f"`{condition.text}` holds for nothing that it matches"
        if _names_no_branch(condition) and not condition.negated:
            return condition, "git allows no branch of that name"
        so_far = clause.conditions[:count]
        if not can_all_hold(so_far, context.book.policy.catalogue):
            return condition, "its conditions cannot all hold"
        if not can_all_hold((*so_far, _judged_at(clause)), context.book.policy.catalogue):
            return condition, f"no `{clause.subject}` rule is consulted at that stage"
    return None


def _idle_condition(context: LintContext, rule: RuleOccurrence) -> Condition[Pattern] | None:
    """Find a condition that is of use to none of the statement's alternatives."""
    alternatives = context.alternatives[rule.span]
    for condition in reversed(rule.clause.conditions):
        others = list(rule.clause.conditions)
        others.remove(condition)
        can_fail = can_all_hold((*others, negation(condition)), context.book.policy.catalogue)
        if not can_fail or (condition.negated and _names_no_branch(condition)):
            return condition
        if all(_settled(context, clause, condition) for clause in alternatives):
            return condition
    return None


def _settled(context: LintContext, clause: Clause, condition: Condition[Pattern]) -> Truth:
    """Return whether the condition holds, if the rule's pattern leaves no choice."""
    passes = settled_by_pattern(clause.pattern, condition.test, context.book.policy.catalogue)
    by_runner = passes is False and sees_runners(clause.pattern, condition.test)
    by_option = passes is None and isinstance(condition.test, HasOption)
    if by_runner or (by_option and _is_exact(clause.pattern)):
        start = Scene(targets_of(clause.pattern).sample(Subject.COMMAND))
        wanted, rule = [replace(condition, negated=False)], context.book.written(clause)
        passes = None if context.splitter.finder.find(start, wanted, rule) else False
    return None if passes is None else passes != condition.negated


def _is_exact(pattern: Pattern) -> bool:
    if not isinstance(pattern, CommandPattern):
        return False
    return not pattern.generous and WILD not in "".join(pattern.words)


def _names_no_branch(condition: Condition[Pattern]) -> bool:
    test = condition.test
    return isinstance(test, OnBranch) and all(map(_NO_BRANCH_NAME.search, test.globs))


def _judged_at(clause: Clause) -> Condition[Pattern]:
    """Return the stages that see a clause's subject, as a condition.

    The guard sees paths, and the sandbox sees paths and hosts.
    """
    if clause.subject in _ONLY_AT_HOOKS:
        return Condition(AtStage(frozenset({Stage.HOOK})))
    if clause.subject is Subject.NETWORK:
        return Condition(AtStage(frozenset({Stage.HOOK, Stage.SANDBOX})))
    return Condition(AtStage(frozenset(Stage)))


def _about(
    context: LintContext,
    rule: RuleOccurrence,
    condition: Condition[Pattern],
    code: str,
    message: str,
    help: str,
) -> Diagnostic:
    """Make a warning that underlines one of the rule's conditions."""
    written = context.book.written(rule.clause)
    assert written is not None
    clauses = context.statements[rule.span].conditions
    at = written.conditions.index(condition)
    span, is_idle = clauses[at].span, code == "idle-condition"
    fixes = rule.if_alone(Fix.deleting("this condition", span)) if is_idle else rule.deleting()
    return structs.replace(context.warning(rule, code, message, help, fixes=fixes), span=span)


def lifted_modes(context: LintContext) -> Iterator[Diagnostic]:
    """Note the rules that let a read-only mode change something, and name no mode."""
    for rule in context.own_rules:
        if names := _opened_classes(context, rule.clause):
            asked = context.example(rule)
            request = asked and replace(asked, mode="plan")
            if request and _goes_ahead(context, rule.clause, request):
                message = f"{rule.name} also lifts read-only modes for {', '.join(sorted(names))}"
                help = "add `when mode chat`, or name the modes that it is for"
                decision = context.statements[rule.span].decision_span
                fix = Fix("Add `when mode chat`", f"{decision.text} when mode chat", (decision,))
                yield context.warning(
                    rule,
                    "lifts-mode",
                    message,
                    help,
                    request,
                    Severity.NOTE,
                    fixes=rule.if_alone(fix),
                )


def _goes_ahead(context: LintContext, clause: Clause, request: Request) -> bool:
    """Try the request, since a read-only mode still denies the files that a command writes."""
    finder = context.splitter.finder
    if (scene := finder.find(Scene(request), clause.conditions)) is None:
        return False
    return finder.evaluator(scene.surroundings).decide(scene.request).decision is not Decision.DENY


def _opened_classes(context: LintContext, clause: Clause) -> frozenset[str]:
    names_mode = any(isinstance(condition.test, InMode) for condition in clause.conditions)
    if names_mode or clause.decision is Decision.DENY or clause.subject in PATH_SUBJECTS:
        return frozenset()
    if clause.subject is Subject.ACTION:
        return _CLOSED & {str(clause)} - {"write_outside_worktree"}
    if clause.restricts or clause.is_setting:
        return frozenset()
    return _CLOSED & context.book.named_classes(clause, None)
