"""Text that is a wildcard somewhere else, and matches only itself here."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from handrail.analysis.lint.context import LintContext
from handrail.language.diagnostics import Diagnostic
from handrail.model.roots import HOME, WORKSPACE
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD, collapse
from handrail.patterns.paths import PathPattern
from handrail.subjects.command.calls import pattern_call

_SHELL_WILDCARD = re.compile(r"\?|\[[!^]?(\w-\w)+\]|(?<=\.\w\w)\[\w+\]$")
"""As in `a?.log`, `[0-9]` and `*.py[co]`, but not a route's `[id]`."""
RUNS_TASKS = frozenset({"yarn", "pnpm", "bun", "composer", "heroku", "rake", "rails"})
"""`yarn test:unit` is a command of its own, though `yarn test` is one too."""


def literal_wildcards(context: LintContext) -> Iterator[Diagnostic]:
    """Report text in a path that looks like a wildcard and is not one."""
    for rule in context.own(PathPattern):
        pattern = rule.clause.pattern
        meant = tuple(name.replace("*", WILD) for name in pattern.segments)
        if meant != pattern.segments:
            message = "in quotes, `*` matches only a name with a star in it"
            wild = replace(pattern, segments=meant)
            help, fixes = f"for a wildcard, write `{wild}`", context.rewriting(rule, wild)
            yield context.warning(rule, "literal-star", message, help, fixes=fixes)
        if pattern.anchor == WORKSPACE and pattern.segments[:1] in (("$HOME",), ("${HOME}",)):
            message = f"in quotes, `{pattern.segments[0]}` matches only a folder of that name"
            at_home = replace(pattern, anchor=HOME, segments=pattern.segments[1:])
            help, fixes = f"for home, write `{at_home}`", context.rewriting(rule, at_home)
            yield context.warning(rule, "literal-variable", message, help, fixes=fixes)
        for found in filter(None, map(_SHELL_WILDCARD.search, pattern.segments)):
            message = f"`{found[0]}` is not a wildcard, and matches only itself"
            help = "write `*`, or list the choices, as in `{a,b}`"
            starred = collapse(_SHELL_WILDCARD.sub(WILD, found.string))
            names = (starred if name == found.string else name for name in pattern.segments)
            fixes = context.rewriting(rule, replace(pattern, segments=tuple(names)))
            yield context.warning(rule, "literal-glob", message, help, fixes=fixes)


def colon_stars(context: LintContext) -> Iterator[Diagnostic]:
    """Report Claude Code's `git push:*`, which means `git push *` there."""
    for rule in context.own(CommandPattern):
        pattern = rule.clause.pattern
        if stem := _before_colon_star(context, pattern):
            message = f"this matches only where a colon follows `{stem[-1]}`"
            meant = replace(pattern, words=(*stem, WILD))
            help, fixes = f"for any further words, write `{meant}`", context.rewriting(rule, meant)
            yield context.warning(rule, "colon-star", message, help, fixes=fixes)


def _before_colon_star(context: LintContext, pattern: CommandPattern) -> tuple[str, ...]:
    """Return the words if they end in a program, a subcommand or a flag, which take no colon."""
    *leading, last = pattern.words
    word = last.removesuffix(f":{WILD}")
    if word in (last, "") or WILD in word or "=" in word:
        return ()
    command, *_ = context.book.policy.catalogue.describe(pattern_call([*leading, word]))
    is_subcommand = len(command.name.split()) == len(command.operands) + 1
    whole = word.startswith("-") or (is_subcommand and not command.options)
    runs_tasks = leading and command.programs[0] in RUNS_TASKS
    return (*leading, word) if whole and not runs_tasks else ()
