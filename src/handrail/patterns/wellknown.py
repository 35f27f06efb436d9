"""Files that Handrail knows by name, whatever the policy says."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from handrail.model.assets import PACKAGE
from handrail.patterns.glob import WILD
from handrail.patterns.paths import PathPattern, parse_path


def _at_any_depth(names: str) -> tuple[PathPattern, ...]:
    """Return patterns that match a name alone; `/**` asks for the contents too."""
    return tuple(
        replace(parse_path(f"**/{name}".replace("*", WILD)), covers=False) for name in names.split()
    )


CREDENTIALS = _at_any_depth("""
    .env .env.* .envrc .netrc .git-credentials .npmrc .pypirc .pgpass .my.cnf .vault-token
    .ssh/id_* id_rsa id_dsa id_ecdsa id_ed25519 .gnupg/** *.pem *.key *.p12 *.pfx *.keystore
    .aws/credentials .aws/sso/cache/** .azure/** .config/gcloud/** .kube/config .docker/config.json
    .config/gh/hosts.yml .config/glab-cli/config.yml .cargo/credentials .cargo/credentials.toml
    .terraform.d/credentials.tfrc.json .claude/.credentials.json .codex/auth.json
    .gemini/oauth_creds.json .local/share/opencode/auth.json
    .env_* .env-* *.env .dev.vars .dev.vars.* .flaskenv *.tfstate *.tfstate.backup credentials.json
    client_secret*.json service-account*.json *.jks *.ppk *.kdbx .boto .s3cfg .databrickscfg
    .config/rclone/rclone.conf .config/sops/age/** .password-store/** .gem/credentials .mylogin.cnf
    secrets.json secrets.yml secrets.yaml secrets.toml terraform.tfvars etc/shadow run/secrets/**
""")
"""Reading one has the class `secret_access`."""

NOT_CREDENTIALS = _at_any_depth("""
    .env.example .env.sample .env.template .env.dist *.pub cacert.pem
    .env.*.example .env.*.sample .env.*.template .env_example .env-example .dev.vars.example
    example.env sample.env template.env go.env
""")

TASK_FILES = {
    runner: tuple(names.split())
    for runner, names in {
        "make": "GNUmakefile makefile Makefile",
        "just": "justfile Justfile .justfile",
        "mise": "mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml",
        "task": "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml",
        "rake": "Rakefile rakefile",
    }.items()
}
"""The files whose tasks a program runs though no word names them, in the order that it tries."""

_CLIENTS = json.loads((PACKAGE / "model/clients.json").read_bytes()).values()
"""`make generate` derives that file from the package `clients`, which lies above this one."""

GUARDRAILS = _at_any_depth("""
    *.handrail
    .git .git/hooks/** .git/config .git/config.worktree .git/worktrees/*/config.worktree
    .git/commondir .git/worktrees/*/commondir .git/worktrees/*/gitdir
    .git/modules/**/hooks/** .git/modules/**/config .gitconfig .config/git/config .husky/**
    .cursor/hooks.json
    .local/state/handrail/** .cache/handrail/** Library/Caches/handrail/**
""") + _at_any_depth(" ".join(name for client in _CLIENTS for name in client["guardrails"]))
"""Only a person changes these. A folder is listed alone where replacing it would do as well."""


def moved_guardrails(variables: Mapping[str, str]) -> tuple[Path, ...]:
    """Return the clients' protected paths that a variable, such as CODEX_HOME, has moved."""
    return tuple(
        Path(os.path.expanduser(place), entry)
        for client in _CLIENTS
        for variable, entries in client["moved"].items()
        if (place := variables.get(variable))
        for entry in entries
    )


def is_credential(pattern: PathPattern) -> bool:
    """Tell whether all that the pattern spells out is a well-known credential file."""
    return any(known.contains(pattern) for known in CREDENTIALS) and not any(
        harmless.contains(pattern) for harmless in NOT_CREDENTIALS
    )
