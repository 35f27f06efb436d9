"""The kinds of tool that clients have, and the effects of each."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec.structs import replace

from handrail.clients.client import BadPayload, Recorder, ToolUse
from handrail.effects.call import Call, no_shell
from handrail.effects.catalogue import Catalogue
from handrail.effects.collector import EffectCollector
from handrail.effects.patches import record_patch
from handrail.effects.shell import walk_line
from handrail.effects.tools import record_tool
from handrail.effects.tools.places import reach, spellings, touch
from handrail.model.effects import ClassUse, Opaque, PathAccess, ToolCall
from handrail.model.vocabulary import MODES, Subject

PLAN_VERB = MODES["plan"].pinned_verb or ""
FILE_MENTIONS = "@file is a file that a person names in a prompt, which reaches no hook."

_PATH_KEYS = ("file_path", "path", "notebook_path", "absolute_path", "filePath")
_ANCHORED_EXCLUSION = re.compile(r"!(?!\*\*/).*/.")


def all_of(names: str, recorder: Recorder) -> dict[str, Recorder]:
    """Return a table that gives one recorder to tools whose names are apart by spaces."""
    return dict.fromkeys(names.split(), recorder)


def called(call: ToolCall, use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record a call under one of its names, with what the policy makes of its arguments."""
    record_tool(call, use.arguments, use.cwd, collector, catalogue)


def harmless(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record nothing, for a tool that lists names, keeps notes or starts a subagent."""


def submit_plan(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record that a plan is handed in."""
    called(ToolCall(PLAN_VERB), use, collector, catalogue)


def shell(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record all that a shell line does."""
    line = use.arguments.get("command")
    if not isinstance(line, str):
        raise BadPayload("the tool's `command` is missing, or is not text")
    walk_line(line, use.cwd, collector, catalogue)


def other_shell(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record a line for a shell that Handrail cannot read."""
    collector.add(ClassUse(("process_spawn",)))
    collector.opaque("Handrail reads bash, and this is for another shell")


def read(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record a read of each path."""
    for path in paths(use):
        touch(Subject.READ, path, use.cwd, collector)


def write(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record a write of each path."""
    for path in paths(use):
        touch(Subject.WRITE, path, use.cwd, collector)


def patch(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record the files that a patch changes."""
    for text in use.required("command", "patch", "input"):
        record_patch(text, use.cwd, collector)


def fetch(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record the host of each URL."""
    for url in use.required("url"):
        reach(url, collector)


def web_search(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record a search of the web, whose hosts are unknown."""
    collector.add(ClassUse(("network_egress",)))


def grep(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
    """Record Claude Code's or Copilot's search, which takes in hidden files too."""
    # One `glob` may hold several, apart by spaces or by commas outside braces.
    globs = re.findall(r"(?:\{[^{}]*\}|[^\s,])+", " ".join(use.texts("glob")))
    types = [f"--type={name}" for name in use.texts("type")]
    for root in use.texts("path", "paths") or ["."]:
        search(root, use.cwd, ["--hidden", *types], [*globs, "!.git"], collector, catalogue)


def upload(*keys: str) -> Recorder:
    """Return the recorder of a tool that sends the files under these keys to a service."""

    def record(use: ToolUse, collector: EffectCollector, catalogue: Catalogue) -> None:
        called(ToolCall(use.tool), use, collector, catalogue)  # the policy declares the rest
        for path in use.texts(*keys):
            touch(Subject.READ, path, use.cwd, collector)

    return record


def paths(use: ToolUse) -> list[str]:
    """Return the paths in a call, under any key that a client uses."""
    return use.required(*_PATH_KEYS)


def search(
    root: str,
    cwd: str,
    options: Iterable[str],
    globs: Iterable[str],
    collector: EffectCollector,
    catalogue: Catalogue,
) -> None:
    """Record what `rg` would read, without the command itself."""
    # Without `.` and a last slash, most spellings are the same, and need only one walk.
    roots = dict.fromkeys(str(PurePosixPath(path)) for path in spellings(root, cwd, collector))
    if any(path.startswith("/") and path != cwd for path in roots):  # no path surely starts there
        globs = [glob for glob in globs if not _ANCHORED_EXCLUSION.match(glob)]
    filters = [f"--glob={_at_any_depth(glob)}" for glob in globs]
    words = ("rg", *options, *filters, "--regexp=.", "--", *roots)
    as_command = EffectCollector(collector.environment, collector.context)
    catalogue.run(Call(words, cwd), as_command, no_shell)
    for effect in as_command.effects:
        if isinstance(effect, PathAccess | Opaque):
            collector.add(replace(effect, cause=None))


def _at_any_depth(glob: str) -> str:
    """Let a glob start from any folder, since clients differ on the one that is meant."""
    return glob if glob.startswith("!") or "/" not in glob else "**/" + re.sub(r"^\.?/", "", glob)
