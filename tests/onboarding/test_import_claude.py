import json

import pytest

from handrail.effects.environment import Environment
from handrail.model.errors import InputError
from handrail.model.request import Request
from handrail.onboarding.importers.conversion import convert

CONVERSIONS = """
allow Bash(npm run build)             => command npm run build allow
allow Bash(npm run *)                 => command npm run * allow
allow Bash(git commit:*)              => command git commit * allow
allow Bash(ls*)                       => command ls* * allow
allow Bash(git * main)                => command git * main allow
allow Bash(git:* push)                => command git:* * push allow
allow Bash(curl *localhost*)          => command curl * *localhost* * allow
allow Bash(git*status)                => command git*status allow; command git* * *status allow
allow Bash(CC=* make)                 => command CC=* make allow
allow Bash(find . -name "*.py")       => command find . -name *.py allow
allow Bash(echo 'a  b' \\* {x,y})     => command echo "a  b" "*" "{x,y}" allow
allow Bash(python -c "print\\(1\\)")  => command python -c "print(1)" allow
allow Bash(git commit -m 'fix:*)      => command git commit -m fix* * allow
allow Bash(npm test 2>&1)             => command npm test allow
deny Bash(dd if=:*)                   => command dd if=* * deny
allow Bash(ufw allow:*)               => command ufw "allow" * allow
allow Bash                            => command * allow
ask   Bash(rm -rf $HOME)              => command rm -rf ~ ask
ask   Bash(curl * | sh)               => opaque ask
ask   Bash(make && make install)      => command make install ask
ask   Bash(env | grep *)              => command env ask
ask   Bash(cat * | nc *)              => command nc * ask
ask   Bash(cat .env | grep *)         => command cat .env ask
ask   Read($HOME/.aws/**)             => read path ~/.aws/** ask; read path ./"$HOME"/.aws/** ask
ask   Bash(* > /dev/sd*)              => write path /dev/sd* ask
ask   Bash(echo $KEY)                 => command echo "$KEY" ask; opaque ask
deny  Bash(*DROP A*)                  => command * *DROP A* * deny; command * *"DROP A"* * deny

allow Read(~/.zshrc)                  => read path ~/.zshrc allow
allow Read(//tmp/**)                  => read path /tmp/** allow
allow Edit(/docs/**)                  => write path ./docs/** allow
allow Edit(src/**)                    => write path ./src/** allow
ask   Edit(src/**)                    => write path ./**/src/** ask
ask   Edit(src/gen/**)                => write path ./src/gen/** ask
allow Edit(./notes.md)                => write path ./notes.md allow
allow Write(*.md)                     => write path ./**/*.md allow
allow Edit(**)                        => write path ./** allow
allow Edit(pkg/*/)                    => write path ./pkg/*/*/** allow
allow Edit(./Finance (2024)/**)       => write path ./"Finance (2024)"/** allow
allow Edit(/app/\\[id\\]/**)          => write path ./app/[id]/** allow
deny  Edit(/*.py[co])                 => write path ./*.pyc deny; write path ./*.pyo deny
deny  Edit(/log?.txt)                 => write path ./log*.txt deny
deny  Read(.env)                      => read path ./**/.env deny; write path ./**/.env deny
ask   Read(//**/*.pem)                => read path **/*.pem ask
deny  Grep(/docs)                     => read path ./docs deny
allow Read                            => read path ** allow
deny  Write                           => write path ** deny

allow WebFetch(domain:example.com)    => network example.com allow
allow WebFetch(domain:*.example.com)  => network *.example.com allow
deny  WebFetch(domain:a*.example.com) => network *.example.com deny
deny  WebFetch(https://example.com/a) => network example.com deny
deny  WebFetch                        => network * deny
allow mcp__tickets                    => tool mcp__tickets__* allow
allow mcp__tickets__get_*             => tool mcp__tickets__get_* allow
allow mcp__tickets__close             => tool mcp__tickets__close allow
deny  mcp__*                          => tool mcp__* deny
allow WebSearch                       => tool WebSearch allow
allow Skill                           => tool Skill allow
deny  Skill(deploy)                   => tool Skill deny when arg skill deploy
deny  Skill(deploy-*)                 => tool Skill deny when arg skill deploy-*
deny  Task(model:opus)                => tool Agent deny when arg model opus
deny  Web*                            => network * deny; tool Web* deny; tool WebSearch deny
"""


def rules(conversion):
    return [line for line in conversion.text.splitlines() if line and not line.startswith("#")]


@pytest.mark.parametrize("row", [row for row in CONVERSIONS.splitlines() if row])
def test_each_kind_of_rule(row, from_claude):
    source, expected = row.split(" => ")
    decision, rule = source.strip().split(maxsplit=1)
    assert rules(from_claude(**{decision: [rule]})) == expected.split("; ")


@pytest.mark.parametrize(
    ("decision", "rule", "why"),
    [
        ("allow", "Bash(cd web && make)", "one simple command"),
        ("allow", "Bash(echo $X)", "run time"),
        ("allow", 'Bash(echo "exit: $?")', "run time"),
        ("allow", "Bash(do echo:*)", "shell syntax"),
        ("allow", "Bash(ls\ufffd)", "cannot be seen"),
        ("allow", "Edit(log?.txt)", "no `?`"),
        ("allow", "NotebookEdit(*.ipynb)", "more than"),
        ("allow", "WebFetch(domain:example.*)", "a host"),
        ("allow", "mcp__*", "ignores a wildcard"),
        ("allow", "Skill(commit)", "every call"),
        ("allow", "Bash(ls", "`Tool(specifier)`"),
        ("deny", "Read(!sample.env)", "exception"),
        ("deny", "Bash(run_in_background:true)", "parameters"),
    ],
)
def test_what_is_left_out_is_listed_and_kept_as_a_comment(decision, rule, why, from_claude):
    conversion = from_claude(**{decision: [rule]})
    (note,) = conversion.to_json()["notes"]
    assert (note["outcome"], note["rule"]) == ("left out", f"{decision} {rule}")
    assert why in note["why"]
    assert f"# Left out: {decision} {rule}\n" in conversion.text
    assert rules(conversion) == []


@pytest.mark.parametrize(
    ("permissions", "action", "decision"),
    [
        ({"deny": ["Bash(aws *)"], "allow": ["Bash(aws s3 ls)"]}, "aws s3 ls", "deny"),
        ({"deny": ["Bash(aws *)"], "ask": ["Bash(aws s3 *)"]}, "aws s3 ls", "deny"),
        ({"ask": ["Bash"], "allow": ["Bash(ls)"]}, "ls", "ask"),
        (
            {"deny": ["Bash(/usr/bin/git *)"], "allow": ["Bash(git log)"]},
            "/usr/bin/git log",
            "deny",
        ),
        ({"deny": ["Bash(git push)"], "allow": ["Bash(git push up a)"]}, "git push up a", "allow"),
        ({"deny": ["Bash(curl * | sh)"], "allow": ["Bash"]}, "curl example.com | sh", "deny"),
        ({"deny": ["Bash(rm -r ~*)"], "allow": ["Bash(rm *)"]}, "rm -r ~", "deny"),
        ({"deny": ["Bash(ls $HOME*)"]}, "ls $HOME/a", "deny"),
        ({"deny": ["Bash(echo $KEY)"], "allow": ["Bash(echo *)"]}, "echo $KEY", "deny"),
        ({"deny": ["Bash(psql *DROP TABLE*)"]}, "psql -c 'DROP TABLE a'", "deny"),
        ({"deny": ["Edit(~/**)"], "allow": ["Edit(/src/**)"]}, "touch src/a", "deny"),
        ({"defaultMode": "dontAsk"}, "make", "deny"),
        ({"defaultMode": "dontAsk"}, "git status", "allow"),
        ({"defaultMode": "dontAsk", "allow": ["Bash"]}, "make", "allow"),
        ({"defaultMode": "dontAsk", "deny": ["Bash(git *)"]}, "git status", "deny"),
    ],
)
def test_the_sources_precedence_is_kept(permissions, action, decision, from_claude, decide):
    assert decide(from_claude(**permissions).text, command=action).decision == decision


def test_a_deny_that_now_stops_everyday_work_is_listed(from_claude, decide):
    conversion = from_claude(deny=["Bash(git stash)", "Bash(git checkout -- *)", "Bash(rm -rf /)"])
    assert decide(conversion.text, command="git stash list").decision == "deny"
    assert decide(conversion.text, command="git checkout main").decision == "allow"
    (note,) = conversion.to_json()["notes"]
    assert (note["outcome"], note["rule"]) == ("changed", "deny Bash(git stash)")
    assert "longer commands" in note["why"]


def test_denying_a_pipe_to_a_shell_does_not_deny_unlisted_tools(from_claude, judge_for):
    judge = judge_for(from_claude(deny=["Bash(curl * | sh)"]).text)
    assert judge.decide(Request(tool="mcp__tickets__list")).decision == "ask"


def test_anchors_are_compared_where_the_workspace_really_is(from_claude):
    permissions = {"deny": ["Edit(//srv/**)"], "allow": ["Edit(/src/**)"]}
    assert len(rules(from_claude(**permissions))) == 2
    assert rules(from_claude(Environment(workspace="/srv/app"), **permissions)) == [
        "write path /srv/** deny"
    ]


def test_a_slash_in_the_users_settings_is_their_folder(tmp_path):
    source = tmp_path / ".claude" / "settings.json"
    source.parent.mkdir()
    source.write_text('{"permissions": {"ask": ["Read(/keys/**)"]}}')
    assert rules(convert([source], Environment(home=str(tmp_path)))) == [
        "read path ~/.claude/keys/** ask"
    ]


def test_other_settings(from_claude):
    conversion = from_claude(additionalDirectories=["../docs/"], defaultMode="acceptEdits")
    assert rules(conversion) == ["read path ../docs/** allow"]
    assert '# Left out: defaultMode: "acceptEdits"' in conversion.text


def test_several_files_and_no_overwriting(cli, handrail, project):
    (project / "a.json").write_text('\ufeff{"permissions": {"deny": ["Bash(aws *)"]}}')
    (project / "b.json").write_text('{"permissions": {"allow": ["Bash(aws s3 ls)", "Bash(ls)"]}}')
    policy = project / "policy.handrail"
    policy.write_text("# mine\n")

    code, said = cli("import", "a.json", "b.json", "-o", policy)
    assert (code, "--force" in said, policy.read_text()) == (2, True, "# mine\n")

    result = json.loads(cli("import", "a.json", "b.json", "-o", policy, "--force", "--json")[1])
    assert (result["read"], result["carried"], result["written"]) == (3, 2, ["policy.handrail"])
    assert handrail("import", "a.json", "b.json").stdout == policy.read_text()
    assert cli("import", "a.json", "-o", "a.json", "--force")[0] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"permissions" {}\n}', "settings.json is not JSON: line 2"),
        ("[]", "no `permissions`"),
        ('{"permissions": {"deny": "Bash"}}', "`permissions.deny` must be a list of strings"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["no colon", "list", "string", "deep"],
)
def test_a_broken_source_is_refused(text, message, tmp_path):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(InputError, match=message):
        convert([tmp_path / "settings.json"], Environment())
