"""What a repository's files say about how it is worked on. A file that is broken says nothing."""

import fnmatch
import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from handrail.effects.files import Kind, RealFiles
from handrail.effects.project import ProjectFolder
from handrail.effects.walk import EntryBudgetExceeded, TreeEntry, WalkFilter
from handrail.onboarding import tasks
from handrail.onboarding.drafts import choice

_MAX_DEPTH = 6
_MAX_ENTRIES = 200_000
_MAX_MANIFEST_BYTES = 1 << 20


class BuildTool(NamedTuple):
    """A way to run tests or checks, and how to tell that a project uses it."""

    markers: str
    """Globs for files, any one of which shows that it is in use."""
    example: str
    """A command that it makes routine."""
    pack: str = ""
    commands: tuple[str, ...] = ()
    """Patterns to allow."""
    builds: tuple[str, ...] = ()
    """Patterns to allow outside the read-only modes."""


_TOOLS = (
    BuildTool(
        "pyproject.toml setup.py setup.cfg requirements.txt Pipfile pytest.ini", "pytest", "python"
    ),
    BuildTool("manage.py", "python manage.py test", commands=("python{,3} manage.py test *",)),
    BuildTool("tox.ini", "tox", commands=("tox", "tox -e *")),
    BuildTool("package.json", "npm test", "node"),
    BuildTool("Cargo.toml", "cargo test", "rust"),
    BuildTool("go.mod go.work", "go test ./...", "go"),
    BuildTool(
        "gradlew",
        "./gradlew test",
        commands=("./gradlew {test,check} *",),
        builds=("./gradlew {build,assemble}",),
    ),
    BuildTool(
        "pom.xml", "mvn test", commands=("mvn {test,verify}",), builds=("mvn {compile,package}",)
    ),
    BuildTool(
        "mvnw",
        "./mvnw test",
        commands=("./mvnw {test,verify}",),
        builds=("./mvnw {compile,package}",),
    ),
    BuildTool(".rspec", "bundle exec rspec", commands=("bundle exec rspec *",)),
    BuildTool("rails", "bin/rails test", commands=("bin/rails test *",)),
    BuildTool("phpunit.xml*", "vendor/bin/phpunit", commands=("vendor/bin/phpunit *",)),
    BuildTool("artisan", "php artisan test", commands=("php artisan test *",)),
    BuildTool(
        "*.sln *.slnx *.csproj",
        "dotnet test",
        commands=("dotnet test *",),
        builds=("dotnet build {,<project>}",),
    ),
    BuildTool("mix.exs", "mix test", commands=("mix test *",), builds=("mix compile",)),
    BuildTool("Package.swift", "swift test", commands=("swift test *",), builds=("swift build *",)),
)

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_SPELLINGS = {f"{name} run": f"{name} {{,run}}" for name in ("pnpm", "yarn", "mise")}
_CHECKS = ("test", "tests", "check", "lint", "typecheck", "vet", "fmt-check", "format-check")
_READ_ONLY = ("make", "just")
"""The runners whose `_CHECKS` are allowed in read-only modes too."""

_MIGRATIONS = re.compile(r"(^|/)(migrations|db/migrate|db/migration|alembic/versions)$", re.I)
_BUILT = {"vendor", "build", "dist", "target", "coverage", "htmlcov", "venv"}


class ProjectFacts(Struct, frozen=True):
    """What the starter policy is fitted to."""

    tools: tuple[BuildTool, ...] = ()
    migrations: tuple[str, ...] = ()


def detect_project(root: Path) -> ProjectFacts:
    """Find a project's tools and migrations."""
    top = os.path.realpath(root)
    files = RealFiles(top)
    project = ProjectFolder(root)
    entries = _nearest_entries(project)
    # A monorepo keeps its manifests a level or two down.
    names = {
        entry.name
        for entry in entries
        if entry.kind is not Kind.DIRECTORY and entry.relative.count("/") <= 2
    }
    folders = [entry.relative for entry in entries if entry.kind is Kind.DIRECTORY]

    def text(name: str) -> str:
        return (files.text(f"{top}/{name}", _MAX_MANIFEST_BYTES) or "").removeprefix("\ufeff")

    tools = [tool for tool in _TOOLS if any(fnmatch.filter(names, m) for m in tool.markers.split())]
    locks = [name for name in _LOCK_FILES if name in names]
    at_top = [name for name in locks if files.kind(f"{top}/{name}")]
    manager = next((_LOCK_FILES[name] for name in at_top or locks), "npm")
    defined = tasks.defined(text, (entry.relative for entry in entries), manager)
    for runner, found in defined.items():
        if routine := tasks.routine(found):
            tools.append(_task_runner(runner, routine))
    return ProjectFacts(tuple(tools), tuple(sorted(filter(_MIGRATIONS.search, folders))))


def _nearest_entries(project: ProjectFolder) -> list[TreeEntry]:
    """List the files and the folders of source, as deep and as many as are worth a look."""

    def is_source(entry: TreeEntry) -> bool:
        in_migrations = _MIGRATIONS.search(posixpath.dirname(entry.relative))
        is_near = entry.relative.count("/") <= _MAX_DEPTH
        return is_near and not (entry.name.startswith(".") or entry.name in _BUILT or in_migrations)

    def touches(entry: TreeEntry) -> bool:
        return entry.kind is not Kind.DIRECTORY or (is_source(entry) and project.owns(entry))

    entries: list[TreeEntry] = []
    with suppress(EntryBudgetExceeded):
        entries.extend(project.entries(WalkFilter(is_source, touches), _MAX_ENTRIES))
    return entries


def _task_runner(runner: str, names: list[str]) -> BuildTool:
    """Allow a runner's tasks."""
    checks = [name for name in names if name in _CHECKS and runner in _READ_ONLY]
    builds = [name for name in names if name not in checks]
    spelled = _SPELLINGS.get(runner, runner)
    patterns = ((f"{spelled} {choice(group)}",) if group else () for group in (checks, builds))
    return BuildTool("", f"{runner} {names[0]}", "", *patterns)
