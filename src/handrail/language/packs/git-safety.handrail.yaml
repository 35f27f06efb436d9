policy: git-safety.handrail
files: [src/app.py]
cases:
  - {command: git push --force, expect: deny}
  - {command: git push origin main -uf, expect: deny}
  - {command: git -C src push origin +main, expect: deny}
  - {command: git push --force-with-lease=main:1a2b3c origin main, expect: deny}
  - {command: git push --mirror, expect: deny}
  - {command: git push origin --delete topic, expect: ask, source: workspace}
  - {command: "git push origin :topic", expect: ask, source: workspace}
  - {command: git push origin main, expect: ask, source: default}

  - {command: git reset HEAD~1 --hard, expect: ask, source: workspace}
  - {command: git checkout -f main, expect: ask, source: workspace}
  - {command: git stash drop, expect: ask, source: workspace}
  - {command: git mv -f a.py b.py, expect: ask, source: workspace}
  - {command: git worktree remove -f ../topic, expect: ask, source: workspace}
  - {command: git checkout -- src, expect: ask, asks: [file_delete]}
  - {command: git restore ., expect: ask, asks: [file_delete]}
  - {command: git clean -fdx, expect: ask, asks: [file_delete]}

  - {command: git branch -D topic, expect: ask, source: workspace}
  - {command: git branch --delete --force topic, expect: ask, source: workspace}
  - {command: git update-ref -d refs/heads/topic, expect: ask, source: workspace}
  - {command: git reflog expire --expire=now --all, expect: ask, source: workspace}
  - {command: git gc --prune=now, expect: ask, source: workspace}
  - {command: git filter-repo --path src, expect: ask, source: workspace}
  - {command: git commit -nm wip, expect: ask, source: workspace}
  - {command: git rebase --no-verify main, expect: ask, source: workspace}
  - {command: git commit --no-gpg-sign -m x, expect: ask, source: workspace}
  - {command: HUSKY=0 git commit -m x, expect: ask, source: workspace}
  - {command: export SKIP=ruff && git commit -m x, expect: ask, source: workspace}
  - {command: git checkout-index -af, expect: ask, source: workspace}
  - {command: git branch -f main HEAD~3, expect: ask, source: workspace}
  - {command: git switch -C main HEAD~3, expect: ask, source: workspace}
  - {command: git tag -d v1, expect: ask, source: workspace}
  - {command: git remote remove origin, expect: ask, source: workspace}
  - {command: echo x > .git/objects/aa, expect: ask, source: workspace}

  # Their harmless neighbours.
  - {command: echo .idea >> .git/info/exclude, expect: allow}
  - {command: HUSKY=0 npm ci, expect: allow}
  - {command: git tag v1, expect: allow}
  - {command: git commit -m 'Never git push --force', expect: allow}
  - {command: git reset --soft HEAD~1, expect: allow}
  - {command: git restore --staged src, expect: allow}
  - {command: git checkout -b topic, expect: allow}
  - {command: git stash pop, expect: allow}
  - {command: git branch -d topic, expect: allow}
  - {command: git clean -n, expect: allow}
  - {command: git fetch --force --prune, expect: allow}
  - {command: "truncate -s 0 app.py", expect: ask}
  - {command: "truncate -s 0 server.log", expect: allow}
  - {command: "dd of=app.py if=/dev/zero", expect: ask}
  - {command: "dd if=/dev/urandom count=1", expect: allow}
  - {command: "cp /dev/null app.py", expect: ask}
  - {command: "rm -f .git/index.lock", expect: allow}
---
# Beside a policy's own rules.
rules: |
  use git-safety
  command git push origin * allow
  command git push --force-with-lease origin topic/* allow
cases:
  - {command: git push origin main, expect: allow}
  - {name: a wider allow does not lift the deny, command: git push origin main -f, expect: deny}
  - {name: a narrower one does, command: git push --force-with-lease origin topic/a, expect: allow}
  - {command: git reflog expire --dry-run --all, expect: allow}
