"""What past calls needed in order to be pre-approved, in words that are safe to write down.

Any word of a call may be a secret. An argument is kept only if the catalogue, the workspace or the
project's own instructions know it too.
"""

import os
import re
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

from handrail.effects.catalogue.library import families
from handrail.hooks.judgement import Judgement
from handrail.language.policy import Policy
from handrail.model.documents import read_text
from handrail.model.effects import Command, Effect, HostAccess, PathAccess, ToolCall
from handrail.model.errors import InputError
from handrail.model.verdict import EffectVerdict, Verdict
from handrail.model.vocabulary import Decision, Subject
from handrail.patterns.wellknown import TASK_FILES
from handrail.replay.calls import PastCall
from handrail.replay.summary import PastExample

ENOUGH_FORMS = 3
"""So many different commands or paths are evidence for a wildcard."""

_MANIFESTS_AND_INSTRUCTIONS = """package.json */*/package.json pyproject.toml tox.ini noxfile.py
    Cargo.toml composer.json deno.json build.gradle* README* CONTRIBUTING* AGENTS.md CLAUDE.md"""
_PROJECT_FILES = (*_MANIFESTS_AND_INSTRUCTIONS.split(), *chain(*TASK_FILES.values()))
_COMMON_WORDS = frozenset(
    """all bench build check ci clean compile coverage dev diff docs e2e fix fmt format generate
    get help info lint list log plan run show start status test typecheck validate verify version
    view . ./...""".split()  # noqa: SIM905
)
_NAME = re.compile(r"@?[a-z][a-z0-9]{0,15}(?:[:/_.-][a-z][a-z0-9]{0,15}){0,4}")
_PLAIN_WORD = re.compile(r"[a-z]{2,8}(-[a-z]{2,8})?")
_OPTION = re.compile(r"--?|-[A-Za-z]{1,2}|--[a-z]{2,12}(-[a-z]{2,12}){0,3}")


class Need(NamedTuple):
    """A target that no rule allowed."""

    subject: Subject
    words: tuple[str, ...]
    """A command's words, a path's segments from the workspace, or a name."""
    is_whole: bool = True
    """No further words were left out."""
    name: str = ""
    """A command's program and catalogued subcommand."""


@dataclass
class Evidence:
    """The needs of the calls that went through, and that rules could have pre-approved."""

    workspace: Path
    policy: Policy
    calls: Counter[Need] = field(default_factory=Counter)
    forms: dict[Need, set[int]] = field(default_factory=dict)
    """For each need, the hashes of a few different targets that had it."""

    def __post_init__(self) -> None:
        self._known_words = _COMMON_WORDS | _project_words(self.workspace)
        self._liftable = {
            (rule.span.file.name, rule.span.line)
            for rule in self.policy.rules
            if rule.decision is Decision.ASK and not rule.locked
            if rule.targets.is_catch_all or not rule.reason
        }

    def may_lift(self, verdict: Verdict) -> bool:
        """Tell whether an allow may replace a verdict: a plain ask, or none."""
        if verdict.resolved is Decision.DENY or set(verdict.asks) - {"process_spawn"}:
            return False
        return all(map(self._may_lift, verdict.effects))

    def add(self, call: PastCall, judgement: Judgement) -> None:
        """Note what one call needed."""
        verdict = judgement.verdict
        if not call.ran or verdict.preapproved or not self.may_lift(verdict):
            return
        judged = list(zip(judgement.effects, verdict.effects, strict=False))
        runs = any(isinstance(effect, Command) for effect, _ in judged)
        needs = {
            need: hash(result.target)
            for effect, result in judged
            if result.decision is Decision.ASK
            or not (result.rule or _is_covered(effect, runs=runs))
            if (need := self._need(effect, call, judgement))
        }
        for need, form in needs.items():
            self.calls[need] += 1
            if len(forms := self.forms.setdefault(need, set())) < ENOUGH_FORMS:
                forms.add(form)

    def _may_lift(self, result: EffectVerdict) -> bool:
        rule = result.rule
        is_liftable = rule is not None and (rule.file, rule.line) in self._liftable
        return result.decision is Decision.ALLOW or is_liftable

    def _need(self, effect: Effect, call: PastCall, judgement: Judgement) -> Need | None:
        match effect:
            case Command(dressing=(), cwd=str()):
                return self._command_need(effect)
            case PathAccess(Subject.READ | Subject.WRITE as kind, str(path), inexact=False):
                return self._path_need(kind, Path(path), Path(effect.workspace or self.workspace))
            case HostAccess(str(host), port, any_port=False):
                targets = PastExample.of(call, judgement).targets
                if any(target["name"] == host for target in targets):
                    return Need(Subject.NETWORK, (f"{host}:{port}" if port else host,))
            case ToolCall(tool, plumbing=False):
                return Need(Subject.TOOL, (tool,))
        return None

    def _command_need(self, command: Command) -> Need | None:
        words = command.spellings[-1]
        program = words[0]
        # A team's own program and its subcommand are plain words, with more words after them.
        is_catalogued = program in families()
        plain = () if is_catalogued else tuple(takewhile(_PLAIN_WORD.fullmatch, words[:-1][:2]))
        if not (plain or is_catalogued or self._is_known(program, command) or _is_on_path(program)):
            return None
        first = plain or (program,)
        rest = takewhile(lambda word: self._is_known(word, command), words[len(first) :])
        known = (*first, *rest)
        return Need(Subject.COMMAND, known, len(known) == len(words), command.name)

    def _is_known(self, word: str, command: Command) -> bool:
        if word.startswith("-"):
            return bool(_OPTION.fullmatch(word))
        if word in self._known_words or word in command.name.split()[1:]:
            return True
        path = os.path.normpath(os.path.join(command.cwd or "", word))
        is_inside = not os.path.isabs(word) and Path(path).is_relative_to(self.workspace)
        return is_inside and word.isprintable() and bool(word) and os.path.lexists(path)

    def _path_need(self, kind: Subject, path: Path, workspace: Path) -> Need | None:
        if not path.is_relative_to(workspace):
            return None
        existing = next(place for place in (path, *path.parents) if os.path.lexists(place))
        segments = (
            existing.relative_to(workspace).parts if existing.is_relative_to(workspace) else ()
        )
        if kind is Subject.WRITE and (not segments or _steers_what_runs(segments)):
            return None
        return Need(kind, segments, is_whole=existing == path and not os.path.isdir(path))


def _is_covered(effect: Effect, *, runs: bool) -> bool:
    """Tell whether an effect needs no rule of its own, in a call that runs commands or not."""
    match effect:
        case Command():
            is_started = effect.runner is not None or effect.tentative or effect.presumed
            return effect.plumbing or is_started
        case PathAccess():
            return effect.presumed or effect.worktree or (runs and effect.kind is Subject.READ)
    return isinstance(effect, HostAccess) and effect.presumed


def _steers_what_runs(segments: tuple[str, ...]) -> bool:
    """Tell whether a path is hidden, or is one of the task files and instructions at the top."""
    tops = (name.partition("/")[0] for name in _PROJECT_FILES if not name.startswith("*"))
    is_project_file = any(fnmatchcase(segments[0], name) for name in tops)
    return is_project_file or any(segment.startswith(".") for segment in segments)


def _is_on_path(program: str) -> bool:
    return bool(_NAME.fullmatch(program)) and "/" not in program and bool(shutil.which(program))


def _project_words(workspace: Path) -> set[str]:
    """Return the plain names in a project's task files and instructions."""
    words: set[str] = set()
    for pattern in _PROJECT_FILES:
        for file in filter(Path.is_file, workspace.glob(pattern)):
            with suppress(InputError):
                if "node_modules" not in file.relative_to(workspace).parts:
                    words.update(re.findall(r"@?\w[\w:/.-]*\w", read_text(file)))
    words.update([word.removeprefix("tasks.") for word in words])
    return set(filter(_NAME.fullmatch, words))
