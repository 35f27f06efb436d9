policy: secrets.handrail
files: [.env, .env.example, src/app.py]
links: {src/settings: ../.env}
cases:
  - {read: .env, expect: deny}
  - {read: api/.env.production, expect: deny}
  - {read: .env.example, expect: allow}
  - {read: src/environment.py, expect: allow}
  - {read: /proc/self/environ, expect: deny}
  - {name: through a link, read: src/settings, expect: deny}
  - {command: cp .env /tmp/copy, expect: deny}
  - {command: source .env, expect: deny}
  - {name: a search that would reach one, command: grep -r KEY ., expect: deny}
  - {name: a search that skips hidden files, command: rg KEY, expect: allow}
  - {command: ls -la, expect: allow}

  - {read: ~/.ssh/work, expect: deny}
  - {read: ~/.ssh/id_ed25519.pub, expect: allow}
  - {read: deploy/id_rsa, expect: deny}
  - {read: certs/server.key, expect: deny}
  - {read: .venv/lib/certifi/cacert.pem, expect: allow}

  - {read: ~/.netrc, expect: deny}
  - {read: ~/.aws/credentials, expect: deny}
  - {read: ~/.aws/config, expect: allow}
  - {read: ~/.kube/config, expect: deny}
  - {read: ~/.config/gh/hosts.yml, expect: deny}
  - {read: ~/.codex/auth.json, expect: deny}

  - {command: gh auth token, expect: deny}
  - {command: gh auth status -t, expect: deny}
  - {command: gh auth status, expect: allow}
  - {command: git credential fill, expect: deny}
  - {command: gcloud auth print-access-token, expect: deny}
  - {command: az account get-access-token, expect: deny}
  - {command: aws --profile prod configure export-credentials, expect: deny}
  - {command: aws secretsmanager get-secret-value --secret-id db, expect: deny}
  - {command: security find-generic-password -w -s mail, expect: deny}
  - {command: printenv GITHUB_TOKEN, expect: deny}
  - {command: printenv HOME GITHUB_TOKEN, expect: deny}
  - {command: glab auth git-credential get, expect: deny}
  - {command: gh config get -h github.com oauth_token, expect: deny}
  - {command: git credential-store get, expect: deny}
  - {command: kubectl config view --raw, expect: deny}
  - {command: gcloud secrets versions access latest --secret db, expect: deny}
  - {command: az keyvault secret show -n db, expect: deny}
  - {command: aws configure get aws_secret_access_key, expect: deny}
  - {command: aws sts get-session-token, expect: deny}
  - {command: aws ssm get-parameters --names db --with-decryption, expect: deny}
  - {command: aws configure get region, expect: allow}
  - {command: kubectl config view, expect: allow}
  - {command: printenv PATH, expect: allow}
---
# Beside a policy's own rules.
rules: |
  use secrets
  read path ./tests/fixtures/*.pem allow
  read path ~/.ssh/** deny
cases:
  - {name: a narrower allow makes an exception, read: tests/fixtures/test.pem, expect: allow}
  - {name: the pack's exceptions do not open a denied folder, read: ~/.ssh/config, expect: deny}
