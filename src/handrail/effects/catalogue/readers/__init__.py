"""The little languages that tables cannot describe. An entry selects one by name."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module

from msgspec import Struct

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.git.history import UnreadableRepository


class LazyReader(Struct, frozen=True, dict=True):
    """A function in a module of this package. Most runs need few of them, so it loads late."""

    name: str
    """The module and the function, as in `awk.awk`."""

    @cached_property
    def function(self) -> Callable[..., None]:
        """The function itself."""
        module, _, name = self.name.rpartition(".")
        function: Callable[..., None] = getattr(import_module(f"{__name__}.{module}"), name)
        return function

    def __call__(self, context: CommandContext, *words: str | Sequence[str]) -> None:
        self.function(context, *words)


class _GitReader(LazyReader, frozen=True):
    """The reader of a git subcommand. What it cannot read of a repository is opaque."""

    def __call__(self, context: CommandContext, *words: str | Sequence[str]) -> None:
        try:
            self.function(context, *words)
        except UnreadableRepository as part:
            context.opaque(f"depends on {part}, which cannot be read")


READERS: dict[str, Callable[[CommandContext], None]] = {
    "after-dashes": LazyReader("wrappers.after_dashes"),
    "apply-patch": LazyReader("patching.apply_patch"),
    "argument-files": LazyReader("checks.argument_files"),
    "awk": LazyReader("awk.awk"),
    "compress": LazyReader("archives.compress"),
    "copy": LazyReader("copies.copy"),
    "curl": LazyReader("network.curl"),
    "diff": LazyReader("search.diff"),
    "django": LazyReader("sql.django"),
    "entrypoint": LazyReader("elsewhere.entrypoint"),
    "env": LazyReader("wrappers.env"),
    "fd": LazyReader("search.fd"),
    "find": LazyReader("find.find"),
    "flake-program": LazyReader("launchers.flake_program"),
    "forge-api": LazyReader("forges.api"),
    "git-add": _GitReader("git.staging.add"),
    "git-alias": _GitReader("git.settings.alias"),
    "git-archive": _GitReader("git.contents.archive"),
    "git-bisect": _GitReader("git.checkouts.bisect"),
    "git-blame": _GitReader("git.contents.blame"),
    "git-branch": _GitReader("git.checkouts.name_commit"),
    "git-cat-file": _GitReader("git.contents.cat_file"),
    "git-checkout": _GitReader("git.checkouts.checkout"),
    "git-checkout-index": _GitReader("git.checkouts.checkout_index"),
    "git-cherry-pick": _GitReader("git.merges.cherry_pick"),
    "git-clean": _GitReader("git.worktree.clean"),
    "git-clone": _GitReader("git.worktree.clone"),
    "git-commit": _GitReader("git.staging.commit"),
    "git-config": _GitReader("git.settings.config"),
    "git-diff": _GitReader("git.contents.diff"),
    "git-export": _GitReader("git.contents.export"),
    "git-format-patch": _GitReader("git.contents.format_patch"),
    "git-grep": _GitReader("git.worktree.grep"),
    "git-hash-object": _GitReader("git.staging.hash_object"),
    "git-log": _GitReader("git.contents.log"),
    "git-merge": _GitReader("git.merges.merge"),
    "git-pull": _GitReader("git.merges.pull"),
    "git-push": _GitReader("git.push.push"),
    "git-read-tree": _GitReader("git.checkouts.read_tree"),
    "git-rebase": _GitReader("git.merges.rebase"),
    "git-reset": _GitReader("git.checkouts.reset"),
    "git-restore": _GitReader("git.worktree.restore"),
    "git-rm": _GitReader("git.worktree.remove"),
    "git-show": _GitReader("git.contents.show"),
    "git-sparse-checkout": _GitReader("git.checkouts.sparse_checkout"),
    "git-stash": _GitReader("git.staging.stash"),
    "git-stash-apply": _GitReader("git.merges.apply_stash"),
    "git-stash-show": _GitReader("git.contents.show_stash"),
    "git-status": _GitReader("git.contents.status"),
    "git-submodule": _GitReader("git.checkouts.submodule"),
    "git-switch": _GitReader("git.checkouts.switch"),
    "git-update-index": _GitReader("git.staging.update_index"),
    "git-apply": LazyReader("patching.git_apply"),
    "grep": LazyReader("grep.grep"),
    "host-and-port": LazyReader("network.host_and_port"),
    "httpie": LazyReader("network.httpie"),
    "install": LazyReader("copies.install"),
    "jq": LazyReader("jq.jq"),
    "kubectl-secrets": LazyReader("remotes.kubectl_secrets"),
    "link": LazyReader("copies.link"),
    "login-shell": LazyReader("elsewhere.login_shell"),
    "mktemp": LazyReader("values.temporary"),
    "move": LazyReader("copies.move"),
    "mysql": LazyReader("mysql.mysql"),
    "npx": LazyReader("builds.package_runner"),
    "package-script": LazyReader("packages.package_script"),
    "patch": LazyReader("patching.patch"),
    "perl": LazyReader("perl.perl"),
    "printenv": LazyReader("environment.printenv"),
    "psql": LazyReader("psql.psql"),
    "python": LazyReader("wrappers.python"),
    "redis": LazyReader("stores.redis"),
    "remote-after-dashes": LazyReader("elsewhere.after_dashes"),
    "remote-ends": LazyReader("remotes.remote_ends"),
    "ripgrep": LazyReader("search.ripgrep"),
    "rsync": LazyReader("copies.rsync"),
    "scp": LazyReader("copies.scp"),
    "sed": LazyReader("sed.sed"),
    "kill": LazyReader("launchers.kill"),
    "service": LazyReader("launchers.service"),
    "shell": LazyReader("wrappers.shell"),
    "sql-fixed": LazyReader("sql.send_fixed"),
    "sql-input": LazyReader("sql.send_input"),
    "sql-words": LazyReader("sql.send_joined"),
    "sqlite": LazyReader("sqlite.sqlite"),
    "ssh-keygen": LazyReader("values.ssh_keygen"),
    "stream-editor": LazyReader("perl.stream_editor"),
    "subcommand-program": LazyReader("launchers.subcommand_program"),
    "tar": LazyReader("archives.tar"),
    "tee": LazyReader("wrappers.tee"),
    "unpack-here": LazyReader("values.unpack_here"),
    "unzip": LazyReader("archives.unzip"),
    "wget": LazyReader("network.wget"),
    "xargs": LazyReader("wrappers.xargs"),
    "yarn": LazyReader("wrappers.yarn"),
    "zip": LazyReader("archives.zip_"),
}
"""For a whole command."""

VALUE_READERS: dict[str, Callable[[CommandContext, str], None]] = {
    "at-file": LazyReader("network.at_file"),
    "aws-value": LazyReader("remotes.aws_value"),
    "build-output": LazyReader("remotes.build_output"),
    "build-secret": LazyReader("remotes.build_secret"),
    "build-tag": LazyReader("remotes.build_tag"),
    "code": LazyReader("interpreters.code"),
    "connection": LazyReader("network.connection"),
    "crontab": LazyReader("values.crontab"),
    "daemon": LazyReader("network.daemon"),
    "dd-operand": LazyReader("values.dd_operand"),
    "delete-if-local": LazyReader("remotes.delete_if_local"),
    "emptied": LazyReader("values.emptied"),
    "field-file": LazyReader("network.field_file"),
    "forge-project": LazyReader("forges.project"),
    "forward": LazyReader("network.forward"),
    "git-line-range": LazyReader("git.contents.line_range"),
    "git-new-worktree": LazyReader("git.worktree.add_worktree"),
    "git-numbered-settings": LazyReader("git.settings.numbered_settings"),
    "git-revision": LazyReader("git.contents.named_file"),
    "git-setting": LazyReader("git.settings.setting"),
    "git-variable-setting": LazyReader("git.settings.setting_from_variable"),
    "go-package": LazyReader("builds.go_package"),
    "goal": LazyReader("builds.goal"),
    "host": LazyReader("network.host"),
    "jest-cache": LazyReader("checks.jest_cache"),
    "jq-filter": LazyReader("jq.jq_filter"),
    "jump-hosts": LazyReader("network.jump_hosts"),
    "login": LazyReader("network.login"),
    "lookup": LazyReader("network.lookup"),
    "mongo-address": LazyReader("stores.mongo_address"),
    "mount": LazyReader("remotes.mount"),
    "named-file": LazyReader("values.named_file"),
    "package-task": LazyReader("packages.run_script"),
    "page": LazyReader("network.page"),
    "paged": LazyReader("values.paged"),
    "prefix": LazyReader("values.prefix"),
    "process-style": LazyReader("values.process_style"),
    "project-code": LazyReader("checks.project_code"),
    "pytest-setting": LazyReader("checks.pytest_setting"),
    "reformat": LazyReader("builds.reformatted"),
    "remote-shell": LazyReader("network.remote_shell"),
    "remote-text": CommandContext.presume,
    "removed-package": LazyReader("builds.removed_package"),
    "report": LazyReader("builds.report"),
    "reroute": LazyReader("network.reroute"),
    "ruff-setting": LazyReader("checks.ruff_setting"),
    "script": LazyReader("interpreters.script"),
    "search-filter": LazyReader("grep.filters"),
    "settings": LazyReader("checks.settings"),
    "sink": LazyReader("values.sink"),
    "sql": LazyReader("sql.send"),
    "sql-file": LazyReader("sql.send_file"),
    "ssh-option": LazyReader("network.ssh_option"),
    "stream": LazyReader("checks.stream"),
    "unpack": LazyReader("trees.unpack"),
    "unset": LazyReader("wrappers.unset"),
    "write-out": LazyReader("network.write_out"),
}
"""Roles for one word."""
