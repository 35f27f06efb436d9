"""What keeps start-up short: few imports, the disk cache, and the check that needs no validator."""

import inspect
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
import typer
from jsonschema import Draft202012Validator
from typer.core import TyperGroup

from handrail import compile_policy, load_policy, parse_policy
from handrail.cli.app import app
from handrail.compiler.bundle import is_cached
from handrail.effects.catalogue.readers import READERS, VALUE_READERS, LazyReader
from handrail.language import remembered
from handrail.language.layers import join_layers
from handrail.model import schemas
from handrail.model.disk_cache import DiskCache
from handrail.model.layers import PROJECT_LAYER, Layer, LayerKind
from handrail.model.schema import Schema
from handrail.testing.suites import SUITE_SCHEMA

EXAMPLES = sorted(Path(__file__).parents[2].glob("examples/*/policy.handrail"))
HEAVY = {"asyncio", "flask", "jsonschema", "lark", "opa_client", "requests", "sqlglot", "yaml"}
UNUSED = {
    "--help": HEAVY | {"wasmtime", "handrail.effects"},
    "check": HEAVY | {"wasmtime", "importlib.metadata"},
    "probe --command ls": HEAVY | {"handrail.analysis"},
    "matrix": HEAVY,
    "guard --staged": HEAVY | {"handrail.effects.shell.walker", "handrail.effects.catalogue.roles"},
}


@pytest.mark.parametrize("words", UNUSED)
def test_a_warm_verb_imports_no_heavy_library_that_it_has_no_use_for(words, cli, git, project):
    (project / "policy.handrail").write_text("command git push deny\n")
    git("add", ".")
    command = [sys.executable, "-X", "importtime", "-m", "handrail", *words.split()]
    for _ in range(2):  # the first run may have to fill the cache
        result = subprocess.run(command, capture_output=True, text=True)
        imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
        if not imported & UNUSED[words]:
            break
    assert result.stdout and "handrail.cli.app" in imported
    assert not imported & UNUSED[words]


def test_help_lists_the_verbs_as_loading_them_would(cli, monkeypatch):
    listed = cli("--help")
    group = type(typer.main.get_command(app))
    monkeypatch.setattr(group, "format_commands", TyperGroup.format_commands)
    assert cli("--help") == listed


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "handrail/things"


CACHE = DiskCache("things", max_bytes=150)


def test_an_entry_is_made_once_for_each_key(folder):
    assert CACHE.remember(("a", b"b"), lambda: 1) == 1
    assert CACHE.remember(("a", b"b"), lambda: 2) == 1
    assert CACHE.remember(("ab", b""), lambda: 3) == 3


DAMAGE = {
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-1]),
    "a file open to others": lambda file: file.chmod(0o644),
    "a folder open to others": lambda file: file.parent.chmod(0o755),
    "a link": lambda file: file.symlink_to(file.rename(file.with_name("elsewhere"))),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_an_entry_that_cannot_be_trusted_is_made_again(folder, damage):
    CACHE.remember(("key",), lambda: "old")
    damage(*folder.iterdir())
    assert CACHE.remember(("key",), lambda: "new") == "new"
    assert CACHE.remember(("key",), lambda: "newer") == "new"


def test_making_a_folder_private_drops_the_entries_that_were_in_it(folder):
    CACHE.write("planted", b"x")
    folder.chmod(0o777)
    CACHE.write("own", b"y")
    assert CACHE.names("") == ["own"]


def test_another_users_folder_is_neither_read_nor_written(folder, monkeypatch):
    CACHE.write("theirs", b"x")
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    CACHE.write("own", b"y")
    assert CACHE.read("theirs") is None and CACHE.names("") == ["theirs"]


def test_the_gate_of_a_managed_hook_leaves_the_users_cache_alone(folder, monkeypatch):
    CACHE.write("users", b"x")
    monkeypatch.setenv("HANDRAIL_MANAGED", "1")
    CACHE.write("own", b"y")
    assert CACHE.read("users") is None and CACHE.names("") == ["users"]


def test_writers_at_once_change_no_result_and_the_folder_stays_small(folder):
    keys = [number % 7 for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda key: CACHE.remember((key,), lambda: key), keys)) == keys
    CACHE.write("last", b"")
    assert 0 < sum(file.stat().st_size for file in folder.iterdir()) <= CACHE.max_bytes


def test_a_request_passes_its_schema_exactly_when_the_validator_says_so():
    schema, validator = Schema(schemas.REQUEST), Draft202012Validator(schemas.REQUEST)
    words = ["", "x", "plan", "git_push", "hook"]
    values = [*words, *([word] for word in words), [], [1], {}, 1, True, None]
    values += [{key: value} for key in ("used", "created", "x") for value in values]
    keys, chance = [*schemas.REQUEST["properties"], "x"], random.Random(1)
    for key in keys:
        for value in values:
            request = {chance.choice(["command", "command", "agent"]): "x", key: value}
            assert any(schema.violations(request)) != validator.is_valid(request), request


def test_a_suite_passes_its_schema_exactly_when_the_validator_says_so():
    schema, validator = Schema(SUITE_SCHEMA), Draft202012Validator(SUITE_SCHEMA)
    values = ["", "x", "allow", 0, 1, 1.0, True, None]
    values += [*([value] for value in values), *({key: v} for key in ("", "x", 1) for v in values)]
    case_keys = SUITE_SCHEMA["properties"]["cases"]["items"]["properties"]
    plain = {"policy": "x", "cases": [{"expect": "allow", "command": "x"}]}
    for value in values:
        suites = [plain | {key: value} for key in (*SUITE_SCHEMA["properties"], "x")]
        suites += [plain | {"cases": [plain["cases"][0] | {key: value}]} for key in case_keys]
        for suite in suites:
            assert any(schema.violations(suite)) != validator.is_valid(suite), suite


def loaded(path):
    return compile_policy(load_policy(path)).files


def fresh(path):
    return compile_policy(parse_policy(path.read_text(), path)).files


@pytest.mark.parametrize("policy", EXAMPLES, ids=lambda p: p.parent.name)
def test_a_remembered_policy_compiles_as_a_fresh_one_does(folder, policy):
    wanted = fresh(policy)
    assert loaded(policy) == loaded(policy) == wanted
    assert compile_policy(replace(load_policy(policy))).files == wanted


def test_a_remembered_pack_takes_the_scope_and_lock_of_each_use(folder, tmp_path, monkeypatch):
    policy = tmp_path / "policy.handrail"
    monkeypatch.setattr(remembered, "_OF_PACKS", {})
    policy.write_text("use git-safety\n")
    fresh(policy)
    assert not (folder.parent / "policies").exists()
    loaded(policy)
    policy.write_text("agent a {\n  locked use git-safety\n}\nspace b {\n  use git-safety\n}\n")
    from_memory = loaded(policy)
    monkeypatch.setattr("handrail.language.loader.is_shipped", lambda _: False)
    assert from_memory == fresh(policy)


EDITS = {
    "the policy": ("policy.handrail", "tool a ask", "tool b ask"),
    "an import": ("one.handrail", "tool x", "tool z"),
    "a catalogue": ("team.yaml", "git_commit", "pr_publish"),
}


@pytest.fixture
def policy(folder, project):
    lines = ["tool a ask", "command ship * allow", 'import "team.yaml"', 'import "one.handrail"']
    lines += ['import "two.handrail"', "agent bot {", 'import "link.handrail"', "}"]
    (project / "policy.handrail").write_text("\n".join(lines))
    (project / "one.handrail").write_text("tool x deny")
    (project / "two.handrail").write_text("tool y deny")
    (project / "link.handrail").symlink_to("one.handrail")
    (project / "team.yaml").write_text("version: 1\nprograms:\n  ship: git_commit\n")
    return project / "policy.handrail"


@pytest.mark.parametrize(("name", "old", "new"), EDITS.values(), ids=EDITS)
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(policy, name, old, new):
    before, file = loaded(policy), policy.with_name(name)
    status = file.stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert before != loaded(policy) == fresh(policy)


def test_a_link_that_is_turned_between_two_imported_files_is_seen(policy):
    before, link = loaded(policy), policy.with_name("link.handrail")
    link.unlink()
    link.symlink_to("two.handrail")
    assert before != loaded(policy) == fresh(policy)


def test_the_same_policies_in_other_layers_have_another_bundle(policy):
    one, two = (load_policy(policy.with_name(f"{name}.handrail")) for name in ("one", "two"))
    user = Layer(LayerKind.USER)
    for layers in ({user: one, PROJECT_LAYER: two}, {user: two, PROJECT_LAYER: one}):
        joined = join_layers(layers)
        assert joined.fingerprint
        assert compile_policy(joined).files == compile_policy(replace(joined)).files


def test_generate_leaves_the_bundle_ready_for_test(folder, tmp_path):
    path = tmp_path / "policy.handrail"
    path.write_text("command make deploy ask\n")
    assert not is_cached(load_policy(path))
    command = [sys.executable, "-m", "handrail", "generate", path]
    assert "make deploy" in subprocess.check_output(command, text=True)
    assert is_cached(load_policy(path))
    assert loaded(path) == compile_policy(parse_policy(path.read_text(), path)).files


@pytest.mark.parametrize(
    "hindrance",
    [
        "import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "import os, unittest.mock as m; os.fork = m.Mock(side_effect=BlockingIOError)",
    ],
)
def test_generate_does_not_depend_on_its_child_process(folder, tmp_path, hindrance):
    path = tmp_path / "policy.handrail"
    path.write_text("command make deploy ask\n")
    code = f"{hindrance}; from handrail.cli import main; main()"
    written = subprocess.check_output([sys.executable, "-c", code, "generate", path], text=True)
    assert "make deploy" in written


def test_other_code_remembers_nothing(folder, monkeypatch):
    assert remembered.remembered(("key",), lambda: "old") == "old"
    monkeypatch.setattr(remembered, "_CODE", "upgraded")
    assert remembered.remembered(("key",), lambda: "new") == "new"


@pytest.mark.parametrize(("table", "parameters"), [(READERS, 1), (VALUE_READERS, 2)])
def test_every_reader_that_loads_late_is_there_and_takes_what_it_is_given(table, parameters):
    lazy = [reader for reader in table.values() if isinstance(reader, LazyReader)]
    assert lazy
    for reader in lazy:
        inspect.signature(reader.function).bind(*[None] * parameters)
