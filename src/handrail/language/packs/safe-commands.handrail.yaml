policy: safe-commands.handrail
files:
  a.txt: ""
  b.txt: ""
  src/app.py: ""
  copy.sed: w b.txt
  run.awk: BEGIN { system("./script") }
cases:
  # Looking works in a read-only mode, with no prompt.
  - {command: ls -la src, mode: plan, expect: allow, preapproved: true}
  - {command: find . -name '*.py', mode: plan, expect: allow, preapproved: true}
  - {command: realpath src, mode: plan, expect: allow, preapproved: true}
  - {command: head -n 5 a.txt, mode: review, expect: allow, preapproved: true}
  - {command: rg -n TODO src, mode: review, expect: allow, preapproved: true}
  - {command: diff -u a.txt b.txt, mode: review, expect: allow, preapproved: true}
  - {command: sort a.txt | uniq -c, mode: plan, expect: allow, preapproved: true}
  - {command: "sed -n 1,20p a.txt | awk '{print $1}'", mode: plan, expect: allow, preapproved: true}
  - {command: cd src && echo here 2>/dev/null, mode: plan, expect: allow, preapproved: true}
  - {command: which python3, mode: plan, expect: allow, preapproved: true}
  - {command: date -u +%F, mode: plan, expect: allow, preapproved: true}
  - {command: hostname, mode: plan, expect: allow, preapproved: true}
  - {command: git --no-pager log --oneline -5, mode: plan, expect: allow, preapproved: true}
  - {command: git rev-parse HEAD, mode: plan, expect: allow, preapproved: true}
  - {command: git for-each-ref refs/heads, mode: plan, expect: allow, preapproved: true}
  - {command: git branch -a -vv, mode: plan, expect: allow, preapproved: true}
  - {command: git branch --show-current, mode: plan, expect: allow, preapproved: true}
  - {command: git tag --list 'v1.*', mode: plan, expect: allow, preapproved: true}
  - {command: git tag, mode: plan, expect: allow, preapproved: true}
  - {command: git remote -v, mode: plan, expect: allow, preapproved: true}
  - {command: git remote get-url origin, mode: plan, expect: allow, preapproved: true}
  - {command: git stash list, mode: plan, expect: allow, preapproved: true}
  - {command: git worktree list, mode: plan, expect: allow, preapproved: true}
  - {command: git reflog, mode: plan, expect: allow, preapproved: true}
  - {command: git reflog show main, mode: plan, expect: allow, preapproved: true}
  - {command: git --version, mode: plan, expect: allow, preapproved: true}
  - {command: git branch -avv, mode: plan, expect: allow, preapproved: true}
  - {command: git branch -r --contains HEAD, mode: plan, expect: allow, preapproved: true}
  - {command: 'git tag --sort=-v:refname', mode: plan, expect: allow, preapproved: true}
  - {command: "git tag -l 'v1.*'", mode: plan, expect: allow, preapproved: true}
  - {command: git config --get remote.origin.url, mode: plan, expect: allow, preapproved: true}
  - {command: git config user.name, mode: plan, expect: allow, preapproved: true}
  - {command: git symbolic-ref --short HEAD, mode: plan, expect: allow, preapproved: true}
  - {command: git submodule status, mode: plan, expect: allow, preapproved: true}
  - {command: git reflog -5, mode: plan, expect: allow, preapproved: true}
  - {command: ps aux, mode: plan, expect: allow, preapproved: true}
  - {command: command -v go, mode: plan, expect: allow, preapproved: true}
  - {command: gh --version, mode: plan, expect: allow, preapproved: true}
  - {command: docker ps, mode: plan, expect: allow, preapproved: true}
  - {command: rtk git status, mode: plan, expect: allow, preapproved: true}
  - {command: git ls-remote --heads origin, mode: plan, expect: allow, preapproved: true}
  - {command: git fetch --prune origin main, mode: plan, expect: allow, preapproved: true}
  - {command: gh pr diff 3 --name-only, mode: plan, expect: allow, preapproved: true}
  - {command: gh run view 7 --log-failed, mode: plan, expect: allow, preapproved: true}
  - {command: gh search code parse --language go, mode: plan, expect: allow, preapproved: true}
  - {command: git config core.hooksPath, mode: plan, expect: allow, preapproved: true}
  - {command: git config core.pager less, expect: allow, preapproved: false}
  - {command: 'lsof -i :3000', mode: plan, expect: allow, preapproved: true}
  - {command: gh auth status, expect: allow, preapproved: false}
  - {command: ps -o pid -p 1, mode: plan, expect: allow, preapproved: true}
  - {command: gh api repos/acme/shop/pulls --paginate -q length, mode: plan, expect: allow, preapproved: true}
  - {command: "gh api graphql -f query='{viewer {login}}'", mode: plan, expect: allow, preapproved: true}
  - {command: glab mr view 3 --comments, mode: plan, expect: allow, preapproved: true}
  - {command: glab ci status, mode: plan, expect: allow, preapproved: true}
  - {command: cat a.txt | python3 -m json.tool, expect: allow, preapproved: true}

  # These look like them, and do more.
  - {command: ps axe, expect: allow, preapproved: false}
  - {command: rtk ./deploy, expect: allow, preapproved: false}
  - {command: python3 -m json.tool a.txt b.txt, expect: allow, preapproved: false}
  - {command: "git fetch origin main:main", expect: allow, preapproved: false}
  - {command: git fetch origin "$REFSPEC", expect: allow, preapproved: false}
  - {command: "git fetch https://example.com/a.git", expect: allow, preapproved: false}
  - {command: gh pr view --json title --jq env.GH_TOKEN, expect: allow, preapproved: false}
  - {command: gh pr view --web, expect: allow, preapproved: false}
  - {command: gh api markdown -f text=a, expect: allow, preapproved: false}
  - {command: gh api -X DELETE repos/acme/shop, expect: ask, preapproved: false}
  - {command: gh api graphql -f query=" $QUERY", expect: allow, preapproved: false}
  - {command: gh run rerun 7, expect: allow, preapproved: false}

  # None of them can be made to write.
  - {command: xxd a.txt b.txt, mode: plan, expect: deny}
  - {command: git config --get --no-get user.name other, mode: plan, expect: deny}
  - {command: git branch --merged main -d topic, mode: plan, expect: deny}
  - {command: git stash list -m --output=b.txt, mode: plan, expect: deny}
  - {command: echo a > b.txt, mode: plan, expect: deny}
  - {command: sort -uob.txt a.txt, mode: plan, expect: deny}
  - {command: sort --out b.txt a.txt, mode: plan, expect: deny}
  - {command: uniq -c a.txt b.txt, mode: plan, expect: deny}
  - {command: tree -o b.txt, mode: plan, expect: deny}
  - {command: find . -delete, mode: plan, expect: deny}
  - {command: find . -fprint b.txt, mode: plan, expect: deny}
  - {command: file -C -m a.txt, mode: plan, expect: deny}
  - {command: sed -ni p a.txt, mode: plan, expect: deny}
  - {command: sed 's/a/b/w b.txt' a.txt, mode: plan, expect: deny}
  - {command: sed -f copy.sed a.txt, mode: plan, expect: deny}
  - {command: "awk '{print > \"b.txt\"}' a.txt", mode: plan, expect: deny}
  - {command: awk -i inplace 1 a.txt, mode: plan, expect: deny}
  - {command: git diff --output=b.txt, mode: plan, expect: deny}
  - {command: git stash show --output=b.txt, mode: plan, expect: deny}
  - {command: git branch topic, mode: plan, expect: deny}
  - {command: git branch -d topic, mode: plan, expect: deny}
  - {command: git branch --list --no-list -D topic, mode: plan, expect: deny}
  - {command: git tag --list --no-list v1, mode: plan, expect: deny}
  - {command: git remote add fork ../fork, mode: plan, expect: deny}
  - {command: git stash, mode: plan, expect: deny}
  - {command: date -s 2030-01-01, mode: plan, expect: deny}
  - {command: hostname other, mode: plan, expect: deny}

  # Nor to start another program.
  - {command: "find . -exec ./script {} +", mode: plan, expect: deny}
  - {command: fd -x ./script, mode: plan, expect: deny}
  - {command: rg --pre ./script TODO, mode: plan, expect: deny}
  - {command: sort --compress-program=./script a.txt, mode: plan, expect: deny}
  - {command: echo a.txt | xargs rm, mode: plan, expect: deny}
  - {command: awk -f run.awk, mode: plan, expect: deny}
  - {command: git grep -O./script TODO, mode: plan, expect: deny}
  - {command: git -c core.pager=./script log, mode: plan, expect: deny}
  - {command: GIT_EXTERNAL_DIFF=./script git diff, mode: plan, expect: deny}
  - {command: printf -v PATH . && ls, mode: plan, expect: deny}
  - {command: ./ls, mode: plan, expect: deny}

  # What cannot be known needs a person.
  - {command: sed s/a/b/e a.txt, mode: plan, expect: ask}
  - {command: find . $OPTIONS, mode: plan, expect: ask}

  # Outside a read-only mode, a write or another program is not pre-approved with the command.
  - {command: sort -o b.txt a.txt, expect: allow, preapproved: false}
  - {command: "find . -exec ./script {} +", expect: allow, preapproved: false}
  - {command: cat ~/notes.txt, expect: allow, preapproved: false}
  - {command: "docker compose logs --tail 20 web", expect: allow, preapproved: true}
  - {command: "mise tasks", expect: allow, preapproved: true}
  - {command: "git reflog -n 15", expect: allow, preapproved: true}
  - {command: "git notes list", expect: allow, preapproved: true}
---
# Beside a policy's own rules.
rules: |
  use safe-commands
  command git * deny
  command cat deny
  locked command git stash deny
cases:
  - {name: a wider deny wins too, command: git status, expect: deny}
  - {name: a deny that is as narrow wins, command: cat a.txt, expect: deny}
  - {name: a lock wins, command: git stash list, expect: deny}
