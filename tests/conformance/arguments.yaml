rules: |
  tool mcp__hub__* allow
  tool mcp__hub__push deny when arg files.path docs/* when arg files.mode 755
  tool mcp__hub__merge deny when arg force true
  tool mcp__hub__close deny when arg reason null
  tool mcp__hub__list deny unless arg repo.owner acme
  tool mcp__hub__label ask when arg labels
cases:
  - {tool: mcp__hub__push, args: {files: [{path: a, mode: 644}, {path: docs/a, mode: 755}]}, expect: deny}
  - name: one object's fields stay together
    tool: mcp__hub__push
    args: {files: [{path: a, mode: 755}, {path: docs/a, mode: 644}]}
    expect: allow
  - {tool: mcp__hub__merge, args: {force: true}, expect: deny}
  - {tool: mcp__hub__merge, args: {force: 1}, expect: allow}
  - {tool: mcp__hub__close, args: {reason: null}, expect: deny}
  - {tool: mcp__hub__close, expect: allow}
  - {tool: mcp__hub__list, args: {repo: {owner: acme}}, expect: allow, preapproved: true}
  - {tool: mcp__hub__list, args: {repo: {owner: [acme, rival]}}, expect: deny}
  - {tool: mcp__hub__list, args: {repo: {owner: []}}, expect: deny}
  - {tool: mcp__hub__list, args: {repo.owner: acme, repo: {owner: rival}}, expect: deny}
  - {tool: mcp__hub__label, args: {labels: []}, expect: allow}
  - {tool: mcp__hub__label, args: {labels: {a: 1}}, expect: ask}
---
rules: |
  write path ./db/** deny
  read path **/.env deny
  delete path ./vault/keep deny
  command git push deny
  network * deny
  declare mcp__files__write write=path
  declare mcp__files__read read=files.path
  declare mcp__files__remove delete=path
  declare mcp__web__get network=address
  declare mcp__sh__run command=line
  agent reviewer {
    declare mcp__notes__save write=name
  }
  declare mcp__notes__* none
files: [vault/keep]
cases:
  - {tool: mcp__files__write, args: {path: db/1.sql}, expect: deny}
  - {tool: mcp__files__write, args: {path: 1.sql}, cwd: db, expect: deny}
  - {tool: mcp__files__write, args: {path: "file:///home/dev/project/db/1.sql"}, expect: deny}
  - {tool: mcp__files__write, args: {path: a.py, url: "https://example.com"}, expect: allow}
  - {tool: mcp__files__write, args: {text: a}, expect: allow}
  - {tool: mcp__files__write, args: {path: {a: 1}}, expect: ask}
  - {tool: mcp__files__read, args: {files: [{path: a}, {path: web/.env}]}, expect: deny}
  - {tool: mcp__files__remove, args: {path: vault}, expect: deny}
  - {tool: mcp__web__get, args: {address: "https://example.com/a"}, expect: deny}
  - {tool: mcp__sh__run, args: {line: ls && git push}, expect: deny}
  - {tool: mcp__sh__run, args: {line: [git, push]}, expect: deny}
  - {tool: mcp__sh__run, args: {line: touch a, cwd: db}, expect: deny}
  - {tool: mcp__sh__run, args: {line: 7}, expect: ask}
  - {tool: mcp__notes__save, args: {name: db/a}, agent: reviewer, expect: deny}
  - {tool: mcp__notes__save, args: {name: db/a}, expect: allow}
---
rules: |
  write path ./db/** deny
  write path ./app/** allow
  read path **/.env* deny
  read path **/.env.example allow
  network *.example.com deny
  action secret_access ask
  tool mcp__other__* allow
  declare mcp__view__* none
  declare mcp__hub__* network_egress
cases:
  - {tool: mcp__other__open, args: {path: .env}, expect: deny}
  - {tool: mcp__other__open, args: {path: .env.example}, expect: allow, preapproved: true}
  - {tool: mcp__other__open, args: {filePath: ~/.ssh/id_rsa}, expect: ask, asks: [secret_access]}
  - {tool: mcp__other__open, args: {uri: "file:///home/dev/project/.env"}, expect: deny}
  - {tool: mcp__other__open, args: {uri: "git+file:///home/dev/project/.env"}, expect: deny}
  - {tool: mcp__other__open, args: {url: "https://a.example.com/x"}, expect: deny}
  - {tool: mcp__other__open, args: {url: a.example.com/x}, expect: deny}
  - {tool: mcp__other__open, args: {url: "https://example.org", path: /etc/a}, expect: allow, preapproved: true, classes: []}
  - {tool: mcp__other__save, args: {files: [{path: db/a}]}, expect: deny}
  - {tool: mcp__other__save, args: {source: a.txt, destination: db/a}, expect: deny}
  - {tool: mcp__other__save, args: {file_path: policy.handrail}, expect: ask, source: protected}
  - {tool: mcp__other__note, args: {text: .env, json_path: .env}, expect: allow, preapproved: true}
  - {tool: mcp__view__open, args: {path: db/a}, expect: allow}
  - {tool: mcp__hub__save, args: {path: app/a}, expect: allow, preapproved: false}
  - {tool: mcp__hub__save, args: {path: app/a}, mode: plan, expect: deny, source: preset}
  - {tool: mcp__hub__contents, args: {repo: shop, path: /src/a}, mode: plan, expect: allow}
  - {tool: mcp__hub__search, args: {source: slack}, mode: plan, expect: allow}
