"""Keeping "the strictest rule wins" true in a language where the narrowest does.

The two differ only where a looser rule is narrower than a stricter one. The source never lets such
a rule win, so it is left out.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from handrail.compiler.index import Index
from handrail.effects.environment import Environment
from handrail.language.policy import Rule
from handrail.model.roots import ROOT, split_path
from handrail.model.vocabulary import PATH_SUBJECTS, SETTING_SUBJECTS, Decision, Subject
from handrail.patterns import glob
from handrail.patterns.commands import CommandPattern
from handrail.patterns.glob import WILD
from handrail.patterns.paths import PathPattern
from handrail.subjects import Pattern, targets_of
from handrail.subjects.conditions import follows_from


def overruled(rules: Sequence[Rule], environment: Environment) -> dict[int, int]:
    """Map each rule that must go to the stricter one that covers it, both by position."""
    by_subject: dict[Subject, dict[int, Pattern]] = defaultdict(dict)
    for number, rule in enumerate(rules):
        if rule.subject not in SETTING_SUBJECTS:
            by_subject[rule.subject][number] = rule.pattern
    found: dict[int, int] = {}
    for subject, patterns in by_subject.items():
        found |= _covered(patterns, rules)
        if subject in PATH_SUBJECTS:
            # Which anchor lies in which hangs on the machine. An allow is not to open a hole on
            # this one, nor where the workspace is in the home folder.
            at_home = _covered(dict(_placed(patterns, Environment())), rules)
            found |= {n: by for n, by in at_home.items() if rules[n].decision is Decision.ALLOW}
            found |= _covered(dict(_placed(patterns, environment)), rules)
    return {number: by for number, by in found.items() if not _stands_apart(rules[number], rules)}


def _covered(patterns: Mapping[int, Pattern], rules: Sequence[Rule]) -> dict[int, int]:
    index = Index(patterns)
    return {
        number: other
        for number, pattern in patterns.items()
        for other in reversed(index.possible_containers(pattern))
        if _is_stricter(rules[other], rules[number])
        and targets_of(patterns[other]).contains(pattern)
        and all(
            follows_from(needed, rules[number].conditions) for needed in rules[other].conditions
        )
    }


def _is_stricter(rule: Rule, than: Rule) -> bool:
    return rule.decision.strictness > than.decision.strictness


def _placed(
    patterns: Mapping[int, Pattern], environment: Environment
) -> Iterator[tuple[int, Pattern]]:
    """Spell out every fixed anchor from the root."""
    for number, pattern in patterns.items():
        if not isinstance(pattern, PathPattern) or pattern.floats:
            yield number, pattern
            continue
        names = split_path(environment.roots.folder(pattern.anchor)) + pattern.segments
        yield number, replace(pattern, anchor=ROOT, segments=names)


def _stands_apart(rule: Rule, rules: Sequence[Rule]) -> bool:
    """Tell whether only a generous reading covers a rule, as `git push` does `git push a`.

    The source reads its stricter rules literally, and so does let this one win.
    """
    return isinstance(rule.pattern, CommandPattern) and not any(
        _may_meet(mine, theirs)
        for other in rules
        if isinstance(other.pattern, CommandPattern) and _is_stricter(other, rule)
        for mine in _texts(rule.pattern)
        for theirs in _texts(other.pattern)
    )


def _texts(pattern: CommandPattern) -> Iterator[str]:
    """Give each spelling as one glob, which matches at least the commands that it does."""
    for instance in pattern.instances:
        for words in instance.spellings:
            yield "".join(WILD if word == WILD else f"{word}\0" for word in words)


def _may_meet(one: str, other: str) -> bool:
    """Tell whether some text matches both globs."""
    if WILD not in one or WILD not in other:
        return glob.matches(one, other) or glob.matches(other, one)
    heads = sorted((text.partition(WILD)[0] for text in (one, other)), key=len)
    tails = sorted((text.rpartition(WILD)[2] for text in (one, other)), key=len)
    return heads[1].startswith(heads[0]) and tails[1].endswith(tails[0])
