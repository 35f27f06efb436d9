"""Programs that apply patches."""

import posixpath

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.readers.git import repository
from handrail.effects.patches import diff_changes, record_patch
from handrail.model.effects import UNKNOWN


def git_apply(context: CommandContext) -> None:
    """Note the files that `git apply` or `git am` changes."""
    parsed = context.parsed
    if parsed.has("--continue", "--abort", "--skip", "--quit", "--show-current-patch"):
        return
    names = parsed.arguments or ["-"]
    for name in names:
        context.read(name)
    if "dry-run" in context.traits and not parsed.has("--apply"):
        return
    # The names in a git diff start at the top of the repository; those in any other start here.
    for name in names:
        text = _diff(context, name)
        base = repository.top(context) if "diff --git " in (text or "") else "."
        base = posixpath.join(base, parsed.value("--directory") or "")
        _record_diff(context, text, parsed.number("-p", default=1, digits=4), base)


def patch(context: CommandContext) -> None:
    """Note the file that is given, or else those that the patch names."""
    parsed = context.parsed
    original, name = [*parsed.arguments, "", ""][:2]
    name = name or parsed.value("--input") or "-"
    context.read(name)
    if "dry-run" in context.traits or parsed.has("--output"):
        context.read(original)
    elif original:
        context.write(original)
    else:
        _record_diff(
            context, _diff(context, name), parsed.number("--strip", default=None, digits=4), "."
        )
        if not parsed.has("--strip"):  # then some versions keep the whole name
            _record_diff(context, _diff(context, name), 0, ".")


def apply_patch(context: CommandContext) -> None:
    """Note the files that a patch in Codex's format changes."""
    text = context.parsed.words[1] if context.parsed.words[1:] else context.call.stdin
    context.later(
        lambda cause: record_patch(text or UNKNOWN, context.cwd, context.collector, cause)
    )


def _diff(context: CommandContext, name: str) -> str | None:
    return context.text(context.call.stdin_file or name if name == "-" else name)


def _record_diff(context: CommandContext, text: str | None, strip: int | None, base: str) -> None:
    if context.parsed.open or UNKNOWN in (context.parsed.value("-p") or ""):
        context.write(UNKNOWN)
    for subject, path in diff_changes(text, strip, reverse=context.parsed.has("--reverse")):
        context.path(subject, posixpath.join(base, path))
