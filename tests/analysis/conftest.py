import subprocess

import pytest


@pytest.fixture
def commit(project, environment):
    """Writes files into a repository, by default the project, and commits all that is there."""

    def run(files, folder=project):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
        for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "change"]):
            subprocess.run(
                ["git", *arguments], cwd=folder, env=environment, check=True, capture_output=True
            )

    return run
