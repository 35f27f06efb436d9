"""Where a push goes, when its refspecs do not spell that out."""

from handrail.effects.catalogue.findings import Use
from handrail.effects.catalogue.readers import git
from handrail.model.effects import UNKNOWN, Command

_MOVE_HEAD = frozenset({"git checkout", "git switch", "git branch", "gh pr checkout"})


def push(use: Use) -> None:
    _current_branch(use)
    _unknown_destination(use)


def _current_branch(use: Use) -> None:
    """On `main`, `git push origin HEAD` and plain `git push` meet the rules for `origin main`."""
    parsed = use.parsed
    remote, *refspecs = parsed.arguments or ["origin"]
    heads = [refspec for refspec in refspecs if refspec.removeprefix("+") in ("HEAD", "@")]
    if not heads and (refspecs or parsed.has("--tags")):
        return
    if any(isinstance(e, Command) and e.name in _MOVE_HEAD for e in use.ledger.effects):
        return
    _, named, branch = (use.text(f"{git.top(use)}/.git/HEAD") or "").partition("ref: refs/heads/")
    if named:
        places = set(parsed.places)
        others = (word for at, word in enumerate(parsed.words) if at not in places)
        plus = "+" * any(head.startswith("+") for head in heads)
        use.found.synonyms.append((*others, remote, plus + branch.strip()))


def _unknown_destination(use: Use) -> None:
    """`feature/$NAME` may hold a colon, and then it goes anywhere."""
    parsed = use.parsed
    words = list(parsed.words)
    for place in parsed.places[1:]:
        if UNKNOWN in words[place][1:] and ":" not in words[place]:
            words[place] += f":{UNKNOWN}"
    if tuple(words) != parsed.words:
        use.cwd = use.call.cwd  # its `-C` is passed on
        use.run(words)
