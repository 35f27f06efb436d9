# Written by `handrail generate`. Review it and commit it; put your own cases in another file.
# When a case fails, a boundary has moved. If you meant that, generate again and read the diff.
version: 1
policy: policy.handrail
cases:
  - {name: 'command make test allow | inside: a match', command: make test, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make test allow | outside: one more word', command: make test more, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: one fewer word', command: make, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling makex', command: makex test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling xmake', command: xmake test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling testx', command: make testx, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling xtest', command: make xtest, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: as the arguments of another program', command: expr make test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: another word before test', command: make other test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | inside: by a system path', command: /usr/bin/make test, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make test allow | outside: another program of that name', command: other/make test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: with PATH set', command: PATH=other make test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | inside: quoted, after another command', command: true && ""make test, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make test allow | inside: an option after the program', command: make --quiet test, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make test allow | inside: in a read-only mode', command: make test, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'network * deny | inside: a match', network: other.test, expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: an address', network: 192.0.2.1, expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: another port', network: 'other.test:8443', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: another spelling', network: 'HTTPS://OTHER.TEST./', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: as a user name', network: 'https://other.test@other.test/', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: in the shell', command: 'curl ''https://other.test/''', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: in plan mode, at the hook stage', network: other.test, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'network registry.example.com allow | inside: a match', network: registry.example.com, expect: allow, source: workspace, preapproved: true}
  - {name: 'network registry.example.com allow | outside: a subdomain', network: sub.registry.example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network registry.example.com allow | outside: the parent domain', network: example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network registry.example.com allow | outside: a sibling', network: other.example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network registry.example.com allow | outside: a look-alike with the same ending', network: notregistry.example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network registry.example.com allow | outside: a look-alike with the same start', network: registry.example.com.other.test, expect: deny, source: workspace, preapproved: false}
  - {name: 'network registry.example.com allow | outside: a look-alike with no dot', network: registry-example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network registry.example.com allow | inside: another port', network: 'registry.example.com:8443', expect: allow, source: workspace, preapproved: true}
  - {name: 'network registry.example.com allow | inside: in a read-only mode', network: registry.example.com, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'read path **/.env deny | inside: a match', read: .env, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | outside: the sibling .env2', read: .env2, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env deny | outside: the sibling x.env', read: x.env, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env deny | inside: odd characters', read: ".it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n/.env", expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | inside: one level down', read: .env/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | outside: out through ..', read: .env/../x, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env deny | inside: in through ..', read: x/../.env, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | inside: outside the workspace', read: /elsewhere/.env, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | inside: in through a link', read: links/f9875929/.env, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | inside: in the shell', command: true < .env, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env deny | inside: in plan mode, at the hook stage', read: .env, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'write path ../** deny | inside: a match', write: ../x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: odd characters', write: "../.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: empty wildcards', write: ../, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: one level up', write: ../../x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: in through ..', write: x/../../x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: far away', write: /elsewhere/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: the workspace''s sibling', write: /home/dev/project2/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: in through a link', write: links/366aad18/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | outside: a read instead', read: ../x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ../** deny | inside: in the shell', command: true > ../x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: in plan mode, at the commit stage', write: ../x, mode: plan, stage: commit, expect: deny, source: workspace, preapproved: false}

  - {name: 'write path ./** deny | inside: a match', write: x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./** deny | inside: odd characters', write: ".it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./** deny | inside: empty wildcards', write: ., expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./** deny | inside: under another directory', write: x/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./** deny | outside: a read instead', read: x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./** deny | inside: in plan mode, at the commit stage', write: x, mode: plan, stage: commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./** deny | overlap: write path ./app/** allow', write: ./app/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./** deny | overlap: write path ./build/** allow', write: ./build/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./** deny | overlap: write path ./tests/** allow', write: ./tests/x, expect: allow, source: workspace, preapproved: true}

  - {name: 'write path ./app/** allow | inside: a match', write: app/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./app/** allow | outside: the sibling app2', write: app2/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./app/** allow | outside: the sibling xapp', write: xapp/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./app/** allow | inside: odd characters', write: "app/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./app/** allow | inside: empty wildcards', write: app, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./app/** allow | outside: under another directory', write: x/app/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./app/** allow | outside: a read instead', read: app/x, expect: allow, source: default, preapproved: false}

  - {name: 'write path ./build/** allow | inside: a match', write: build/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./build/** allow | outside: the sibling build2', write: build2/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./build/** allow | outside: the sibling xbuild', write: xbuild/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./build/** allow | inside: odd characters', write: "build/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./build/** allow | inside: empty wildcards', write: build, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./build/** allow | outside: under another directory', write: x/build/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./build/** allow | outside: a read instead', read: build/x, expect: allow, source: default, preapproved: false}

  - {name: 'write path ./tests/** allow | inside: a match', write: tests/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/** allow | outside: the sibling tests2', write: tests2/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./tests/** allow | outside: the sibling xtests', write: xtests/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./tests/** allow | inside: odd characters', write: "tests/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/** allow | inside: empty wildcards', write: tests, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/** allow | outside: under another directory', write: x/tests/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./tests/** allow | outside: a read instead', read: tests/x, expect: allow, source: default, preapproved: false}

  - {name: defaults | a command, command: unlisted, expect: allow, source: default, preapproved: false}
  - {name: defaults | a write, write: unlisted, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | a write outside the workspace, write: /unlisted, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | a read, read: unlisted, expect: allow, source: default, preapproved: false}
  - {name: defaults | a delete, delete: unlisted, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | a host, network: unlisted.test, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | a tool, tool: unlisted, expect: ask, source: default, preapproved: false}
  - {name: defaults | an opaque command, command: $PROGRAM, expect: ask, source: default, preapproved: false}
  - {name: defaults | a change to the policy, write: policy.handrail, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | file_delete, action: file_delete, expect: ask, source: default, preapproved: false, classes: [file_delete]}
  - {name: defaults | write_outside_worktree, action: write_outside_worktree, expect: allow, source: default, preapproved: false, classes: [write_outside_worktree]}
  - {name: 'defaults | write_outside_worktree, in a read-only mode', action: write_outside_worktree, mode: plan, expect: deny, source: preset, preapproved: false, classes: [write_outside_worktree]}
  - {name: defaults | git_commit, action: git_commit, expect: allow, source: default, preapproved: false, classes: [git_commit]}
  - {name: 'defaults | git_commit, in a read-only mode', action: git_commit, mode: plan, expect: deny, source: preset, preapproved: false, classes: [git_commit]}
  - {name: defaults | git_push, action: git_push, expect: ask, source: default, preapproved: false, classes: [git_push]}
  - {name: defaults | pr_create, action: pr_create, expect: ask, source: default, preapproved: false, classes: [pr_create]}
  - {name: defaults | pr_publish, action: pr_publish, expect: ask, source: default, preapproved: false, classes: [pr_publish]}
  - {name: defaults | tracker_write, action: tracker_write, expect: ask, source: default, preapproved: false, classes: [tracker_write]}
  - {name: defaults | network_egress, action: network_egress, expect: allow, source: default, preapproved: false, classes: [network_egress]}
  - {name: 'defaults | network_egress, in a read-only mode', action: network_egress, mode: plan, expect: allow, source: default, preapproved: false, classes: [network_egress]}
  - {name: defaults | secret_access, action: secret_access, expect: allow, source: default, preapproved: false, classes: [secret_access]}
  - {name: 'defaults | secret_access, in a read-only mode', action: secret_access, mode: plan, expect: allow, source: default, preapproved: false, classes: [secret_access]}
  - {name: defaults | package_install, action: package_install, expect: allow, source: default, preapproved: false, classes: [package_install]}
  - {name: 'defaults | package_install, in a read-only mode', action: package_install, mode: plan, expect: deny, source: preset, preapproved: false, classes: [package_install]}
  - {name: defaults | process_spawn, action: process_spawn, expect: allow, source: default, preapproved: false, classes: [process_spawn]}
  - {name: 'defaults | process_spawn, in a read-only mode', action: process_spawn, mode: plan, expect: deny, source: preset, preapproved: false, classes: [process_spawn]}
  - {name: defaults | workspace_mutation, action: workspace_mutation, expect: allow, source: default, preapproved: false, classes: [workspace_mutation]}
  - {name: 'defaults | workspace_mutation, in a read-only mode', action: workspace_mutation, mode: plan, expect: deny, source: preset, preapproved: false, classes: [workspace_mutation]}
  - {name: defaults | enclosure_control, action: enclosure_control, expect: allow, source: default, preapproved: false, classes: [enclosure_control]}
  - {name: 'defaults | enclosure_control, in a read-only mode', action: enclosure_control, mode: plan, expect: deny, source: preset, preapproved: false, classes: [enclosure_control]}
  - {name: defaults | every class at once, action: [file_delete, write_outside_worktree, git_commit, git_push, pr_create, pr_publish, tracker_write, network_egress, secret_access, package_install, process_spawn, workspace_mutation, enclosure_control], expect: ask, source: default, preapproved: false, classes: [enclosure_control, file_delete, git_commit, git_push, network_egress, package_install, pr_create, pr_publish, process_spawn, secret_access, tracker_write, workspace_mutation, write_outside_worktree]}
  - {name: defaults | with no approver, write: policy.handrail, approver: false, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | the result of orchestrate mode, tool: propose_orchestration, mode: orchestrate, expect: allow, source: pinned, preapproved: false}

links:
  links/f9875929: /home/dev/project
  links/366aad18: /home/dev
