"""A verdict, for people."""

import sys
from collections.abc import Sequence

from handrail.cli.output import coloured, print_table
from handrail.model.scope import ScopeKind
from handrail.model.text import closest, printable
from handrail.model.verdict import Verdict
from handrail.opa.judge import Judge
from handrail.report.verdicts import effect_row, fact_rows, loss_row, target_text


def note_misspelt_scopes(judge: Judge, agent: str | None, space: str | None) -> None:
    """Print a note if an agent's or a space's name is nearly one of the policy's.

    Any name is valid, so a slip would quietly give the workspace's answer.
    """
    for kind, name in ((ScopeKind.AGENT, agent), (ScopeKind.SPACE, space)):
        known = judge.profile.names[kind]
        if name and name not in known and (guess := closest(name, known)):
            note = f"note: the policy has no {kind} `{name}`; did you mean `{guess}`?"
            print(printable(note), file=sys.stderr)


def print_verdict(verdict: Verdict, unknown_words: Sequence[str]) -> None:
    """Print a verdict in full, with the rules that lost if it was asked to explain."""
    print(coloured(verdict.decision))
    print_table(fact_rows(verdict, unknown_words), "  ")
    if verdict.effects:
        print("effects")
        print_table(dict.fromkeys(map(effect_row, verdict.effects)), "  ")
    for effect in verdict.effects:
        if effect.lost:
            print(printable(f"rules that matched {effect.kind} {target_text(effect)} and lost"))
            print_table(map(loss_row, effect.lost), "  ")
