"""The effects of a path or a URL that a tool is given."""

import posixpath

from handrail.effects.collector import EffectCollector
from handrail.effects.files import expand_home
from handrail.effects.walk import WalkFilter
from handrail.model.vocabulary import Subject
from handrail.patterns.hosts import local_path


def touch(
    subject: Subject,
    text: str,
    cwd: str,
    collector: EffectCollector,
    walk_filter: WalkFilter | None = None,
) -> None:
    """Record an access to a path, in each spelling that a tool may give it."""
    for path in spellings(text, cwd, collector):
        collector.path(subject, path, cwd, walk_filter=walk_filter)


def reach(url: str, collector: EffectCollector) -> None:
    """Record a URL's host, or a read of the file that it names."""
    if (path := local_path(url)) is not None:
        collector.path(Subject.READ, path, "/")
    else:
        collector.host(url)


def spellings(text: str, cwd: str, collector: EffectCollector) -> list[str]:
    """Return a path as the kernel takes it, and as tools tidy it before following links."""
    given, trimmed = (
        posixpath.join(cwd, expand_home(spelling, collector.environment.home))
        for spelling in (text, text.strip())
    )
    return list(dict.fromkeys([given, posixpath.normpath(trimmed)]))
