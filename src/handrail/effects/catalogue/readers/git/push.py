"""Where a push goes, when its refspecs do not spell that out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers.git import repository, switches
from handrail.effects.git.config import GitConfig
from handrail.effects.git.history import UnreadableRepository
from handrail.effects.git.repository import BRANCH_PREFIX, TAG_PREFIX
from handrail.model.effects import UNKNOWN, Command
from handrail.model.facts import NO_BRANCH

MAX_BRANCHES = 256

_ALL_BRANCHES = f"{BRANCH_PREFIX}*:{BRANCH_PREFIX}*"
_ANY_BRANCH = f"HEAD:{UNKNOWN}"
_BRANCH_PREFIXES = re.compile(r"^(refs/)?heads/")


def push(context: CommandContext) -> None:
    """Add the push as it would be spelled in full, so that rules for a branch meet it."""
    _unknown_destination(context)
    if context.call.is_pattern:  # only its classes are wanted
        return
    if context.collector.facts and context.collector.facts.asked.branch:
        context.found.branches += _destination_branches(context)
    parsed, config = context.parsed, repository.config(context)
    places = set(parsed.places)
    others = [word for place, word in enumerate(parsed.words) if place not in places]
    for branch in _current_branches(context):
        remote, *given = parsed.arguments or [_default_remote(context, config, branch)]
        refspecs = _refspecs(context, config, remote, branch, given)
        meant = [name for refspec in refspecs for name in _destinations(context, refspec, branch)]
        if meant and meant != given:
            context.found.synonyms.append((*others, remote, *meant))


def _destination_branches(context: CommandContext) -> list[str | None]:
    """List the branches that the push may change. None is unknown, and a tag has no branch."""
    parsed = context.parsed
    found: list[str | None] = [NO_BRANCH] if parsed.has("--tags") else []
    if parsed.has("--mirror", "--prune") or parsed.arguments[-1:] == [UNKNOWN]:
        found.append(None)
    try:
        config = repository.config(context)
        for current in switches.current(context):
            branch = UNKNOWN if current is None else current or None
            remote, *given = parsed.arguments or [_default_remote(context, config, branch)]
            given = [
                f"{TAG_PREFIX}{word}" if before == "tag" else word
                for before, word in pairwise(["", *given])
                if word != "tag"
            ]
            for refspec in _refspecs(context, config, remote, branch, given):
                found += (
                    _branch_of(context, meant) for meant in _destinations(context, refspec, branch)
                )
            found += [current] if parsed.has("--all") and current else ()
    except UnreadableRepository:
        found.append(None)
    return found or [NO_BRANCH]


def _branch_of(context: CommandContext, refspec: str) -> str | None:
    source, colon, destination = _split_force(refspec)[1].rpartition(":")
    name, opened = destination or source, repository.of(context)
    if UNKNOWN in name and not name.startswith(TAG_PREFIX):
        return None
    if _BRANCH_PREFIXES.match(name):
        return _BRANCH_PREFIXES.sub("", name)
    if name in ("HEAD", "@") or name.startswith(("refs/", "tags/")):
        return NO_BRANCH
    if colon or name in switches.current(context):
        return name
    is_tag = name in opened.planned.tags or repository.resolve(context, TAG_PREFIX + name)
    return NO_BRANCH if is_tag and name not in opened.branches() else name


def _current_branches(context: CommandContext) -> Sequence[str | None]:
    """List each branch that the line has switched to, or else the one that is checked out."""
    if not repository.is_known(context):
        return [UNKNOWN]
    opened = repository.of(context)
    pull_requests = [
        operand.text
        for effect in context.collector.effects
        if isinstance(effect, Command) and effect.name == "gh pr checkout"
        for operand in effect.operands[2:]
    ]
    return [*opened.planned.branches, *pull_requests] or [opened.branch]


def _default_remote(context: CommandContext, config: GitConfig, branch: str | None) -> str:
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    chosen = (context.parsed.value("--repo"), *map(config.value, keys))
    return next(filter(None, chosen), "origin")


def _refspecs(
    context: CommandContext,
    config: GitConfig,
    remote: str,
    branch: str | None,
    given: Sequence[str],
) -> list[str]:
    """List the refspecs that git will use, from the command or else from the configuration."""
    parsed, configured = context.parsed, config.values(f"remote.{remote}.push")
    if config.is_on(f"remote.{remote}.mirror") and not given:
        return [f"+{_ALL_BRANCHES}"]
    if parsed.has("--all", "--mirror"):
        return [_ALL_BRANCHES]
    if given or parsed.has("--tags"):
        mapped = (_mapped(config, configured, refspec) for refspec in given)
        return list(given if parsed.has("--delete") else mapped)
    if configured:
        return configured
    default = config.value("push.default") or ""
    if UNKNOWN in default:
        return [_ANY_BRANCH]
    if default == "matching":
        return [":"]
    return [_mapped(config, [], branch)] if branch else []


def _mapped(config: GitConfig, configured: Sequence[str], refspec: str) -> str:
    """Give a lone branch the destination that the configuration has for it."""
    if ":" in refspec:
        return refspec
    plus, name = _split_force(refspec)
    branch = _BRANCH_PREFIXES.sub("", name)
    for mapping in configured:
        forced, pair = _split_force(mapping)
        source, colon, destination = pair.partition(":")
        if colon and (target := _renamed(branch, source, destination)):
            return f"{plus or forced}{name}:{target}"
    upstream = config.value(f"branch.{branch}.merge")
    if upstream and config.value("push.default") in ("upstream", "tracking"):
        return f"{plus}{name}:{upstream}"
    return refspec


def _destinations(context: CommandContext, refspec: str, branch: str | None) -> Iterator[str]:
    """Spell out a refspec that stands for the current branch, or for many."""
    plus, pair = _split_force(refspec)
    source, _, destination = pair.partition(":")
    if pair == ":":
        source = "*"
    if "*" in source:
        branches = repository.of(context).branches()
        if len(branches) > MAX_BRANCHES or not repository.is_known(context):
            yield plus + _ANY_BRANCH
            return
        targets = (_renamed(name, source, destination or source) for name in branches)
        yield from (plus + target for target in targets if target)
    elif pair in ("HEAD", "@", UNKNOWN) and branch == UNKNOWN:
        yield plus + _ANY_BRANCH
    elif pair in ("HEAD", "@") and branch:
        yield plus + branch
    else:
        yield refspec


def _renamed(branch: str, source: str, destination: str) -> str | None:
    """Map a branch through the two sides of a refspec. None if the source does not match it."""
    before, star, after = _BRANCH_PREFIXES.sub("", source).partition("*")
    name = BRANCH_PREFIX + branch if star and before == "refs/" else branch
    match = re.fullmatch(re.escape(before) + ("(.*)" if star else "()") + re.escape(after), name)
    return match and _BRANCH_PREFIXES.sub("", destination.replace("*", match[1]))


def _split_force(refspec: str) -> tuple[str, str]:
    return ("+", refspec[1:]) if refspec.startswith("+") else ("", refspec)


def _unknown_destination(context: CommandContext) -> None:
    """Run the push again to any destination, since `feature/$NAME` may hold a colon."""
    parsed = context.parsed
    words = list(parsed.words)
    for place in parsed.places[1:]:
        if UNKNOWN in words[place][1:] and ":" not in words[place]:
            words[place] += f":{UNKNOWN}"
    if tuple(words) != parsed.words:
        folder, context.cwd = context.cwd, context.call.cwd  # its `-C` is passed on
        context.run(words)
        context.cwd = folder
