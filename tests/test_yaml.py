import pytest

from handrail.model.errors import InputError
from handrail.testing.suites import load_suites

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no cases"),
        ("cases: []", "`cases` is empty"),
        (
            "cases:\n- {tool: a, expect: deny, sorce: agent}",
            ":2: unknown key `sorce`; did you mean",
        ),
        ("cases:\n- {tool: a, expect: deny, expect: ask}", ":2: the key `expect` is repeated"),
        ("cases:\n- {expect: deny}", "there is no action"),
        ("cases:\n- {command: true, expect: deny}", "put it in quotes"),
        ("cases:\n- {tool: a}", "`expect` is missing"),
        ("policy: a\nrules: ''\ncases: [{tool: a, expect: deny}]", "not both"),
        ("cases:\n\t- x", ":2: "),
        ("cases:\n\t- x", "not tabs"),
        ("policy:\u00a0p.handrail\ncases: []", "no-break space"),
        ("```yaml\ncases: []\n```", "Markdown fence"),
        ("cases:\n- {write: **/.env, expect: deny}", "in quotes"),
        ("cases:\n- {tool: a, expect: }", ":2: `expect` cannot be empty"),
        ("cases: !!python/object:os.system x", "tags are not read"),
        ("cases:\n- {tool: a, expect: deny, approver: !!bool x}", ":2: tags are not read"),
        ("cases:\n- command: ! grep a\n  expect: deny", "starts with `!` in quotes"),
        ('cases:\n- command: git commit -m "fix: a"', "has `: ` in it in quotes"),
        (BOMB, "aliases expand past the limit"),
        ("cases: &loop [*loop]", "aliases expand past the limit"),
        ("[" * 100_000, "nesting"),
        ("[" * 65 + "]" * 65, "nesting is past the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_suite_is_refused_with_the_cause(text, complaint, tmp_path):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(InputError) as caught:
        load_suites([tmp_path / "s.yaml"])
    assert complaint in str(caught.value)


def test_modest_aliases_and_merges_work(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "cases:\n- &a {tool: a, expect: deny}\n- {<<: *a, tool: b}\n---\n"
    )
    [suite] = load_suites([tmp_path / "s.yaml"])
    assert [(case.request.tool, case.line) for case in suite.cases] == [("a", 2), ("b", 3)]
