"""From needs to rules, each as narrow as its evidence and none of which hands over the shell."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile

from handrail.effects.catalogue.library import families
from handrail.model.vocabulary import PATH_SUBJECTS, Decision, Subject
from handrail.onboarding.drafts import Draft, is_writable
from handrail.patterns.glob import ONE_WORD, WILD
from handrail.replay.evidence import ENOUGH_FORMS, Evidence, Need


def _any_of(names: str) -> re.Pattern[str]:
    return re.compile(rf"(.*/)?({'|'.join(names.split())})[0-9.]*")


_RUNS_ANYTHING = _any_of(
    """sudo doas su pkexec runuser chroot nsenter env eval source xargs parallel watch ssh tmux
    screen expect script at crontab osascript claude codex gemini copilot opencode handrail"""
)
_INTERPRETER = _any_of(
    """sh bash zsh dash ksh fish csh tcsh pwsh python ipython pypy node nodejs bun deno tsx ts-node
    perl ruby php lua luajit Rscript julia java groovy tclsh swift"""
)
_OWN_SUBCOMMANDS = ("bun", "deno")
"""Interpreters that are also package managers."""
_TAKES_ANY_NAME = _any_of(
    """npm pnpm yarn npx pnpx bunx uv uvx pipx poetry pdm hatch pip make just task mise rake tox nox
    gradle gradlew mvn mvnw cargo go dotnet bundle git gh docker podman kubectl open kill"""
)
_RUNS_NEXT_WORD = "run run-script r exec x dlx eval tool shell install i api config alias"
_BEFORE_ANY_CODE = _any_of(f"{_RUNS_NEXT_WORD} get create init")
_BEFORE_ANY_CODE_IN_OWN = _any_of(_RUNS_NEXT_WORD)
"""A team's own program is no package manager, so what it gets or creates is not code."""
_SCRIPT = re.compile(r"[^-].*(/.+|\.\w+)")
_LONGEST_HEAD = 4
_HELP = "--help"


def drafts_for(evidence: Evidence, refused: Collection[Draft] = ()) -> Counter[Draft]:
    """Return rules with the calls that need each. Exact ones replace a wildcard that is refused."""
    groups: dict[tuple[Subject, tuple[str, ...]], list[Need]] = defaultdict(list)
    for need in evidence.calls:
        if is_writable("".join(need.words)) and WILD not in "".join(need.words):
            groups[need.subject, _head(need)].append(need)
    drafts: Counter[Draft] = Counter()
    for needs in groups.values():
        forms = sum(len(evidence.forms[need]) for need in needs)
        wide = _wildcard(needs) if forms >= ENOUGH_FORMS else None
        if wide and wide not in refused:
            drafts[wide] += sum(evidence.calls[need] for need in needs)
            continue
        for need in needs:
            if need.is_whole and (draft := _exact(need)) and draft not in refused:
                drafts[draft] += evidence.calls[need]
    return drafts


def _head(need: Need) -> tuple[str, ...]:
    """Return the words that needs must share to have one rule."""
    if need.subject is Subject.READ:
        return ()
    if need.subject is not Subject.COMMAND:
        return need.words[:1]
    if _asks_for_help(need):
        return need.words[0], ONE_WORD, _HELP
    named = tuple(need.name.split())
    if (
        named[1:]
        and need.words[: len(named)] == named
        and not _BEFORE_ANY_CODE.fullmatch(named[-1])
    ):
        return named
    leading = tuple(_leading_words(need.words))
    has_subcommand = leading[1:] and not leading[1].startswith("-")
    if _is_own(leading[0]) and has_subcommand and not _BEFORE_ANY_CODE_IN_OWN.fullmatch(leading[1]):
        return leading[:2]
    return leading[:_LONGEST_HEAD]


def _is_own(program: str) -> bool:
    """Tell whether a program is a team's own, as far as Handrail knows."""
    return program not in families() and not _TAKES_ANY_NAME.fullmatch(program)


def _asks_for_help(need: Need) -> bool:
    """Tell whether a need is for the help of a subcommand of a team's installed program.

    A script in the workspace is left out: many a one ignores the option, and does its task.
    """
    match need:
        case Need(Subject.COMMAND, (program, subcommand, option), True) if option == _HELP:
            return _is_own(program) and "/" not in program and not subcommand.startswith("-")
    return False


def _leading_words(words: Sequence[str]) -> Iterator[str]:
    """Yield the words that say what a command does: those before its paths and later options."""
    yield words[0]
    has_operand = False
    for previous, word in pairwise(words):
        is_path = not word.startswith("@") and ("/" in word or "." in word)
        if (is_path and not _INTERPRETER.fullmatch(previous)) or (has_operand and word[0] == "-"):
            return
        has_operand = has_operand or not word.startswith("-")
        yield word


def _wildcard(needs: Sequence[Need]) -> Draft | None:
    subject = needs[0].subject
    if _asks_for_help(needs[0]) and len(needs) >= ENOUGH_FORMS:
        head = _head(needs[0])
        return _allow(subject, head) if _is_bounded(head) else None
    columns = zip(*(need.words for need in needs), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    if subject in PATH_SUBJECTS:
        return _allow(subject, ["/".join((".", *shared, WILD * 2))])
    if subject is Subject.COMMAND and _is_bounded(shared) and _takes_wildcard(shared):
        return _allow(subject, [*shared, WILD])
    return None


def _exact(need: Need) -> Draft | None:
    if need.subject in PATH_SUBJECTS:
        return _allow(need.subject, ["/".join((".", *need.words))])
    is_safe = need.subject is not Subject.COMMAND or _is_bounded(need.words)
    return _allow(need.subject, need.words) if is_safe else None


def _allow(subject: Subject, words: Sequence[str]) -> Draft:
    return Draft(subject, tuple(words), Decision.ALLOW)


def _is_bounded(words: Sequence[str]) -> bool:
    """Tell whether these words settle what code runs, and that it runs as the user."""
    for position, word in enumerate(words):
        if _RUNS_ANYTHING.fullmatch(word) or words[0] == ".":
            return False
        if _INTERPRETER.fullmatch(word) and not _names_code(word, words[position + 1 :]):
            return False
    return True


def _names_code(interpreter: str, arguments: Sequence[str]) -> bool:
    match arguments:
        case ["-m", module, *_]:
            return not module.startswith("-") and module not in ("code", "pdb", "runpy", "timeit")
        case ["--filter" | "--cwd", _, *rest] if interpreter in _OWN_SUBCOMMANDS:
            return _names_code(interpreter, rest)
        case [first, *_] if interpreter in _OWN_SUBCOMMANDS:
            return not first.startswith("-") and first not in ("eval", "repl", "exec")
        case [first, *_]:
            return bool(_SCRIPT.fullmatch(first)) or list(arguments) == ["--version"]
    return False


def _takes_wildcard(words: Sequence[str]) -> bool:
    """Tell whether what follows these words is only arguments, and no program, task or package."""
    operands = [word for word in words if not word.startswith("-")]
    if len(operands) == 1:
        return operands[0] in families() and not _TAKES_ANY_NAME.fullmatch(operands[0])
    # An option's value may stand last, as in `npm run --prefix web`.
    last = list(takewhile(lambda word: not word.startswith("-"), words))[-1]
    if words[-2].startswith("-") and words[-2] != "-m" and _TAKES_ANY_NAME.fullmatch(last):
        return False
    is_install = operands[-1] == "add" and operands[0] != "git"
    before_code = _BEFORE_ANY_CODE_IN_OWN if _is_own(words[0]) else _BEFORE_ANY_CODE
    is_open = any(map(before_code.fullmatch, (last, operands[-1])))
    return not (is_install or is_open or _TAKES_ANY_NAME.fullmatch(operands[-1]))
