"""Following commands whose paths, hosts and classes are not judged.

They run on another machine, or are a package's scripts. Only asks and denies for their commands
and statements hold.
"""

from dataclasses import replace

from msgspec import structs

from handrail.effects.call import Call
from handrail.effects.collector import EffectCollector
from handrail.effects.environment import Environment
from handrail.effects.facts.branches import Branches
from handrail.model.effects import UNKNOWN, Command, Effect, Option, SqlStatement
from handrail.model.facts import AskedFacts

MAX_DEPTH = 32
_STEPS_PER_SCRIPT = 100
_ELSEWHERE = Option(("--elsewhere",), guessed=True)
"""What an ask or a deny sees on a command that runs in a container or on another host."""


class PresumingCollector(EffectCollector):
    """Passes commands and statements on as presumed effects of one command, and drops the rest."""

    def __init__(self, outer: EffectCollector, cause: int, *, is_local: bool) -> None:
        asked, around = AskedFacts(sql=outer.environment.asked.sql), outer.environment
        if is_local:
            here = Environment(around.files, around.workspace, around.home, asked=asked)
            super().__init__(replace(here, described=around.described), outer.context, outer.files)
        else:
            super().__init__(Environment(asked=asked))
        self.code_steps = outer.code_steps
        self._cause = cause
        self._judged: EffectCollector = outer
        self._followed: set[object] = set()
        self._is_elsewhere: bool = not is_local
        if isinstance(outer, PresumingCollector):
            self._judged, self._followed = outer._judged, outer._followed
            self._is_elsewhere |= outer._is_elsewhere

    def admits(self, text: str, call: Call) -> bool:
        """Tell whether shell text is to be followed: only once, and within the action's limits."""
        script = text, call.cwd, call.stdin
        if script in self._followed:
            return False
        self._followed.add(script)
        return self.affords(_STEPS_PER_SCRIPT + len(text), call.depth)

    def affords(self, cost: int, depth: int = 0) -> bool:
        """Count steps against the action's limits, and tell whether they hold."""
        steps = self.code_steps
        steps.spent += cost
        if steps.spent > steps.limit or depth > MAX_DEPTH:
            self._judged.opaque("it passes on too many commands to check")
            return False
        return True

    def add(self, effect: Effect, branches: Branches = ()) -> int:
        """Pass an effect on if it is kept. The outer command stands for one that is not."""
        if isinstance(effect, SqlStatement):
            return self._judged.add(structs.replace(effect, presumed=True))
        if not isinstance(effect, Command) or UNKNOWN in effect.programs[0]:
            return self._cause
        # As plumbing, it is matched by no catch-all and has no class.
        bare = structs.replace(effect, classes=(), possible_classes=(), unknown_options=(), name="")
        options = (*effect.options, _ELSEWHERE) if self._is_elsewhere else effect.options
        presumed = structs.replace(
            bare, options=options, plumbing=True, protected=False, presumed=True
        )
        return self._judged.add(presumed, [None] if "git_push" in effect.classes else branches)

    def path(self, *_: object, **__: object) -> None:
        """Do nothing, so that no tree is walked."""

    paths = transfer = path


class StatementCollector(PresumingCollector):
    """Keeps only the statements that can be read, for a client that may not run at all."""

    def add(self, effect: Effect, branches: Branches = ()) -> int:
        """Pass a known statement on."""
        is_known = isinstance(effect, SqlStatement) and effect.keywords
        return super().add(effect) if is_known else self._cause
