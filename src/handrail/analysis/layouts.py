"""The layouts that an analysis tries: where the workspace lies, and where home does."""

import os
from pathlib import Path

from handrail.effects.environment import SUITE_HOME
from handrail.effects.suite_environment import SUITE_ROOTS
from handrail.model.documents import require_workspace
from handrail.model.roots import Roots
from handrail.model.text import composed

IN_HOME = SUITE_ROOTS
OUT_OF_HOME = Roots("/workspaces/project", SUITE_HOME)


def layouts_for(workspace: Path) -> list[Roots]:
    """Return this machine's roots and two usual others, since a policy is shared."""
    require_workspace(workspace)
    here = Roots(*(composed(os.path.realpath(folder)) for folder in (workspace, Path.home())))
    return list(dict.fromkeys([here, IN_HOME, OUT_OF_HOME]))
