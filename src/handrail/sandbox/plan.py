"""A policy, as srt's settings for this machine's files as they are now."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from handrail.compiler.bundle import compile_policy
from handrail.effects.environment import Environment
from handrail.effects.files import Kind, within
from handrail.model.effects import Json
from handrail.model.errors import InputError
from handrail.model.request import AgentSession, Context
from handrail.model.scope import scopes_in_play
from handrail.model.vocabulary import Dial, Stage, Subject
from handrail.opa.engine import Engine
from handrail.opa.judge import Judge
from handrail.opa.loading import LayeredPolicy
from handrail.opa.project import Project
from handrail.sandbox.access import AccessJudge
from handrail.sandbox.hosts import HostLists, plan_hosts
from handrail.sandbox.paths import PathLists, plan_paths
from handrail.sandbox.places import closed_by_srt
from handrail.sandbox.report import FidelityReporter, ReportRow

MAX_PATHS = 2_000
"""Each is a mount, as are the folders above it, and bubblewrap takes about 3,000."""


class SandboxPlan(Struct, frozen=True):
    """What the sandbox opens and closes, and how well that holds each rule."""

    paths: PathLists
    hosts: HostLists
    report: list[ReportRow]
    placeholders: dict[str, Kind]
    """Each path that will be read-only, with what stands in for it while it is absent."""

    def settings(self) -> Json:
        """Give the content of srt's settings file."""
        paths = self.paths
        # srt stands a folder in for an absent path only if something inside that path is closed.
        reserved = [
            f"{path}/reserved"
            for path, kind in self.placeholders.items()
            if kind is Kind.DIRECTORY and not os.path.lexists(path)
        ]
        return {
            "network": {"allowedDomains": self.hosts.allowed, "deniedDomains": self.hosts.denied},
            "filesystem": {
                "allowWrite": _entries(paths.writable),
                "denyWrite": _entries(paths.read_only + reserved),
                "denyRead": _entries(paths.hidden),
                "allowRead": _entries(paths.revealed),
            },
            "allowPty": True,
        }


def plan_sandbox(
    opa: Engine, project: Project, context: Context, guarded: Iterable[Path] = ()
) -> SandboxPlan:
    """Plan the sandbox for a context. `guarded` files are protected as the policy is."""
    policy = LayeredPolicy(project).policy()
    context = replace(context, stage=Stage.SANDBOX, session=AgentSession(used=None))
    environment = Environment.real(project.workspace, (*policy.files, *guarded))
    # By their spelling too, so that no link on the way to them can be replaced.
    spelled = (
        os.path.abspath(module.file.path) for part in policy.layers for module in part.modules
    )
    environment = replace(
        environment, guardrails=tuple(dict.fromkeys((*environment.guardrails, *spelled)))
    )
    scopes = scopes_in_play(context)
    rules = [rule for rule in policy.rules if rule.scope in scopes]
    # No `opaque allow` may open what an unknown condition closes.
    held = tuple(rule for rule in policy.rules if rule.subject is not Subject.OPAQUE)
    bundle = compile_policy(replace(policy, rules=held))
    judge = AccessJudge(Judge(opa, bundle, environment), context, rules)
    paths = plan_paths(rules, policy.guarded_imports, environment, judge)
    _check_size(paths)
    hosts = plan_hosts(rules, judge)
    dial = policy.dials.get((context.space or "", context.agent or ""))
    reporter = FidelityReporter(environment, paths, context, acts_freely=dial is Dial.ACT_FREELY)
    report = reporter.rows(policy.rules, paths.tightenings + hosts.tightenings + judge.tightenings)
    return SandboxPlan(paths, hosts, report, _placeholders(paths, environment))


def _placeholders(paths: PathLists, environment: Environment) -> dict[str, Kind]:
    """Choose a folder where git would see it: `git add -A` passes over an empty one."""

    def kind(path: str) -> Kind:
        if path in paths.closed_folders:
            return Kind.DIRECTORY
        in_work_tree = within(path, environment.workspace) and "/.git/" not in path
        must_be_file = path in environment.guardrails or os.path.dirname(path) == environment.home
        return Kind.DIRECTORY if in_work_tree and not must_be_file else Kind.FILE

    srts_own = filter(paths.can_write, closed_by_srt())
    return {path: kind(path) for path in (*paths.read_only, *srts_own)}


def _check_size(paths: PathLists) -> None:
    longest = max(paths.writable, paths.read_only, paths.hidden, paths.revealed, key=len)
    total = len(paths.writable + paths.read_only + paths.hidden + paths.revealed)
    if total > MAX_PATHS:
        raise InputError(
            f"the sandbox would need {total:,} paths, such as {longest[len(longest) // 2]}, and "
            f"takes {MAX_PATHS:,}; name folders in place of patterns that match so many files"
        )


def _entries(paths: Iterable[str]) -> list[str | Json]:
    """Mark the paths that srt would read as globs as literal."""
    return [{"path": p, "literal": True} if set(p) & set("*?[]") else p for p in paths]
