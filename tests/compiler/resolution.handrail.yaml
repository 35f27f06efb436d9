# Readings of the language that the conformance files leave open.
rules: |
  locked write path ./db/** deny
  write path ./db/keys/** deny: a stricter or equal rule is no exception
  locked command deploy * ask
  command deploy prod deny
  space lab {
    write path ** allow
    command * allow
  }
cases:
  - {write: db/keys/a, space: lab, expect: deny, line: 1}
  - {command: deploy prod, space: lab, expect: ask, line: 3}
  - {command: deploy prod, expect: deny, line: 4}
---
# Adding a deny must not open what the preset closes.
rules: |
  action git_push deny
  agent a {
    command git push * ask
  }
cases:
  - {command: git push, agent: a, expect: ask, source: agent}
  - {command: git push, agent: a, mode: plan, expect: deny}
---
rules: |
  command rm -rf ~ deny
  command cat ~/notes/* ask
  command ~/bin/* deny
  command ~/tools/t x allow
cases:
  - {command: rm -fr ~, expect: deny, line: 1}
  - {command: rm -rf "$HOME", expect: deny, line: 1}
  - {command: rm -rf /home/dev2, expect: ask, source: default}
  - {command: cat /home/dev/notes/a, expect: ask, line: 2}
  - {command: ~/bin/tool x, expect: deny, line: 3}
  - {command: ~/tools/t x, expect: allow, line: 4}
  - {name: a quoted tilde is a folder, command: "'~/tools/t' x", expect: allow, source: default}
---
# Folders above the workspace do not count, for narrowness either.
rules: |
  write path **/dev/** deny
  write path /home/dev/** allow
cases:
  - {write: config/dev/a, expect: deny}
  - {write: ~/notes, expect: deny}
---
rules: |
  write path **/dev/** deny
  write path ./config/** allow
  write path /home/dev/project/lib/** allow
cases:
  - {write: config/dev/a, expect: deny}
  - {write: lib/dev/a, expect: deny}
---
# A scope with a rule for every target hides the later ones from an unknown target, but for locks.
rules: |
  network * deny
  locked read path **/.env deny
  agent a {
    network * allow
    read path ** allow
  }
cases:
  - {command: curl "https://$HOST/", agent: a, expect: allow, preapproved: false}
  - {command: curl "https://$HOST/", expect: ask}
  - {command: cat "$FILE", agent: a, expect: ask}
---
rules: |
  action write_outside_worktree deny
  action secret_access deny
  agent a {
    write path /tmp/** allow
    write path ~/** allow
    read path ./.env allow
    read path ./config/** allow
  }
cases:
  - {write: /tmp/a, agent: a, expect: allow}
  - {name: home holds the workspace so it does not name the class, write: ~/a, agent: a, expect: deny}
  - {read: .env, agent: a, expect: allow}
  - {read: config/.env, agent: a, expect: deny}
  - {read: .env.example, expect: allow}
  - {command: cat "$F", expect: ask}
---
rules: |
  command * ask
  command uv run pytest * allow
  command uv run * allow
  command sudo make allow
cases:
  - {command: uv run pytest -q, expect: allow, preapproved: true}
  - {command: uv run ./ship.sh, expect: ask}
  - {command: pytest -q, expect: ask}
  - {command: sudo make, expect: ask}
---
# Unknown words matter only where a rule could.
rules: |
  command npm run deploy deny
  command gh api -X DELETE deny
  command kubectl * prod * deny
  command ./scripts/* deny
  command git *st deny
  command make ~/x ask
cases:
  - {command: npm run "$TASK", expect: ask}
  - {command: 'npm run "test:$SUITE"', expect: allow}
  - {command: npm view "$NAME", expect: allow}
  - {command: gh api -X "$METHOD" user, expect: ask}
  - {command: kubectl --context "$C" get pods, expect: ask}
  - {command: ./scripts/a.sh, expect: deny}
  - {command: ./tools/a.sh, expect: allow}
  - {command: git log "$X", expect: allow}
  - {command: git "$X", expect: ask}
  - {command: make test "x$X", expect: allow}
  - {command: make "/home/$USER/x", expect: ask}
---
# So many patterns with no whole token that the index keys on their ends.
rules: |
  write path **/secret{0,1,2,3,4,5,6,7,8,9,10}* deny
  write path **/*{0,1,2,3,4,5,6,7,8,9,10}bak ask
cases:
  - {write: a/secret7s, expect: deny}
  - {write: a/secret10, expect: deny}
  - {write: a/x3bak, expect: ask}
  - {write: a/secrets, expect: allow}
