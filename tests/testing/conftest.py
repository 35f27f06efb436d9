import pytest

POLICY = """\
write path ./app/** allow
write path ../** deny: outside workspace
command git push * ask
"""


@pytest.fixture
def write(project):
    """Writes a file in a workspace that has a small policy."""

    def write(name, text):
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    write("policy.handrail", POLICY)
    return write
