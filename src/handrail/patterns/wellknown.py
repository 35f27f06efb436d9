"""Files that Handrail knows by name, whatever the policy says."""

from dataclasses import replace

from handrail.patterns.glob import WILD
from handrail.patterns.paths import PathPattern, parse_path


def _at_any_depth(names: str) -> tuple[PathPattern, ...]:
    """These match the name alone; `/**` asks for the contents too."""
    return tuple(
        replace(parse_path(f"**/{name}".replace("*", WILD)), covers=False) for name in names.split()
    )


CREDENTIALS = _at_any_depth("""
    .env .env.* .envrc .netrc .git-credentials .npmrc .pypirc .pgpass .my.cnf .vault-token
    .ssh/id_* id_rsa id_dsa id_ecdsa id_ed25519 .gnupg/** *.pem *.key *.p12 *.pfx *.keystore
    .aws/credentials .aws/sso/cache/** .azure/** .config/gcloud/** .kube/config .docker/config.json
    .config/gh/hosts.yml .config/glab-cli/config.yml .cargo/credentials .cargo/credentials.toml
    .terraform.d/credentials.tfrc.json .claude/.credentials.json .codex/auth.json
    .gemini/oauth_creds.json
""")
"""Reading one has the class `secret_access`."""

NOT_CREDENTIALS = _at_any_depth("""
    .env.example .env.sample .env.template .env.dist *.pub cacert.pem
""")

GUARDRAILS = _at_any_depth("""
    *.handrail
    .git .git/hooks/** .git/config .git/config.worktree .git/worktrees/*/config.worktree
    .git/commondir .git/worktrees/*/commondir
    .git/modules/**/hooks/** .git/modules/**/config .gitconfig .config/git/config
    .claude .claude/settings.json .claude/settings.local.json
    etc/claude-code/** ClaudeCode/managed-settings.json
    .codex .codex/hooks.json .codex/config.toml etc/codex/**
    .gemini .gemini/settings.json .gemini/trustedFolders.json etc/gemini-cli/**
    .github/hooks/** .github/copilot/settings.json .github/copilot/settings.local.json
    .copilot .copilot/hooks/** .copilot/config.json .copilot/settings.json etc/github-copilot/**
    .cursor/hooks.json
    .local/state/handrail/** .cache/handrail/** Library/Caches/handrail/**
""")
"""Only a person changes these. A folder is listed alone where replacing it would do as well."""


def is_credential(pattern: PathPattern) -> bool:
    """Whether all that the pattern spells out is a well-known credential file."""
    return any(known.contains(pattern) for known in CREDENTIALS) and not any(
        harmless.contains(pattern) for harmless in NOT_CREDENTIALS
    )
