# Names that `find`, `ls` and searches print are judged when they are read, and `read` follows known lines.
# The expected values are model-labelled.
rules: |
  command git push --force deny
  write path ./db/migrations/** deny
  write path ../** deny
  read path **/.env deny
  action file_delete allow
files: [.env, README.md, app/main.py, app/sub/x.py, config/.env, config/app.yml, db/migrations/1.sql, docs/a.md]
links: {app2/cfg: ../.env}
cases:
  - {expect: allow, command: 't=$(mktemp -d -p app); find $t -type f | xargs wc -l'}
  - {expect: allow, command: "touch 'app/a b'; find app -print0 | xargs -0 cat"}
  - {expect: allow, command: 'find . -type f | grep ''\.py$'' | xargs wc -l'}
  - {expect: allow, command: "find app -name '*.py' | xargs grep KEY"}
  - {expect: allow, command: "find app -name '*.py' -print0 | xargs -0 wc -l"}
  - {expect: allow, command: "find . -name '*.py' 2>/dev/null | sort | head -20 | xargs -I{} head -3 {}"}
  - {expect: allow, command: "find . -path ./config -prune -o -name '*.yml' -print | xargs cat"}
  - {expect: allow, command: 'find app -name ''*.py'' | while read f; do echo "== $f"; head -5 "$f" | grep x; done'}
  - {expect: allow, command: 'find app -name ''*.py'' -print0 | while IFS= read -r -d '''' f; do wc -l < "$f"; done'}
  - {expect: allow, command: 'while IFS= read -r f; do sed -n 1p "$f"; done < <(find app -name ''*.py'')'}
  - {expect: allow, command: "for f in $(find app -name '*.py'); do cat $f; done"}
  - {expect: allow, command: 'for f in $(ls app); do wc -l app/$f; done'}
  - {expect: allow, command: 'files=$(ls app/*.py); wc -l $files'}
  - {expect: allow, command: 'tail "docs/$(ls -t docs | head -n 1)"'}
  - {expect: allow, command: 'show() { cat "$1"; }; show "$(find . -name main.py | head -1)"'}
  - {expect: allow, command: 'printf ''%s\n'' app/*.py | while read -r f; do touch "$f"; done'}
  - {expect: allow, command: "while read -r a b; do cp \"$a\" \"$b\"; done <<X\ndocs/a.md docs/c.md\nREADME.md  docs/d.md\nX"}
  - {expect: deny, command: 'find . -type f | xargs cat'}
  - {expect: deny, command: "find . -name '.e*' -print0 | xargs -0 grep KEY"}
  - {expect: deny, command: 'find config -type f | xargs grep'}
  - {expect: deny, command: 'find app2 -type l | xargs cat'}
  - {expect: deny, command: 'find app2/cfg app -type l | xargs cat'}
  - {expect: deny, command: 'ls -A config | while read f; do cat config/$f; done'}
  - {expect: deny, command: 'for d in $(ls); do cat $d/.env; done'}
  - {expect: deny, command: 'cat "$(ls app | grep none).env"'}
  - {expect: deny, command: 'cd config; x=$(ls -A); cd ../app; cd ..; cat $x'}
  - {expect: deny, command: 'find config -type f | grep -v yml | xargs -I% head %'}
  - {expect: deny, command: 'for f in $(find app) $(find config); do wc -l < "$f"; done'}
  - {expect: deny, command: "while read f; do cat \"$f\"; done <<X\nREADME.md\n.env\nX"}
  - {expect: deny, command: 'IFS=: read -r a b <<< x:db/migrations/y; touch $b'}
  - {expect: deny, command: "echo 'git push -f' | while read c; do $c; done"}
  - {expect: ask, command: 'find app | xargs rm'}
  - {expect: ask, command: 'find app | xargs sed -i s/a/b/'}
  - {expect: ask, command: 'find app | xargs grep -r KEY'}
  - {expect: allow, command: "find app -name '*.py' | xargs rg KEY"}
  - {expect: deny, command: 'find app -name none | xargs rg --hidden KEY'}
  - {expect: deny, command: 'find config -type f | xargs rg KEY'}
  - {expect: deny, command: 'for d in $(ls -d config); do rg --hidden KEY "$d/"; done'}
  - {expect: deny, command: 'for d in $(ls -d config); do grep -r KEY "$d/"; done'}
  - {expect: allow, command: 'grep -rn KEY "$(go env GOMODCACHE)/example.com"'}
  - {expect: allow, command: "find $(go env GOMODCACHE) -maxdepth 3 -name '*.go'"}
  - {expect: deny, command: 'grep -r KEY $(go env GOMODCACHE)', name: without Go it searches here}
  - {expect: deny, command: 'cat "$(go env GOROOT || echo config)/.env"'}
  - {expect: ask, command: 'GOPATH=config; export GOPATH; grep -r KEY "$(go env GOPATH)"'}
  - {expect: ask, command: 'find app -printf ''.env\n'' | xargs cat'}
  - {expect: ask, command: 'find app -exec echo .env \; | xargs cat'}
  - {expect: ask, command: 'find app -print0 | xargs cat'}
  - {expect: ask, command: 'find app | xargs -0 -d. cat'}
  - {expect: ask, command: 'find app | sed s/a/b/ | xargs cat'}
  - {expect: ask, command: 'find app | head -c 3 | xargs cat'}
  - {expect: ask, command: 'find app | grep -o .env | xargs cat'}
  - {expect: ask, command: 'find $D | xargs cat'}
  - {expect: ask, command: '{ find app; cat list; } | xargs cat'}
  - {expect: ask, command: 'cat $(find app) $X'}
  - {expect: ask, command: 'cat $(find app)$IFS$X'}
  - {expect: ask, command: 'cat .$(ls app)'}
  - {expect: ask, command: 'for f in $(find app) $X; do cat $f; done'}
  - {expect: ask, command: 'for f in $(find app); do cat ${f%.py}; done'}
  - {expect: ask, command: 'for f in $(find app); do cat $f/.e*; done'}
  - {expect: ask, command: 'for f in $(find app); do test -f x && f=$X; cat "$f"; done'}
  - {expect: ask, command: 'IFS=x; cat $(find app)'}
  - {expect: ask, command: 'cat $(ls -l app)'}
  - {expect: ask, command: 'cat $(ls app docs)'}
  - {expect: ask, command: 'cat $(ls missing)'}
  - {expect: ask, command: 'git $(ls app)'}
  - {expect: ask, command: 'sed $(ls app)'}
  - {expect: ask, command: "touch 'app/a .env'; find app | xargs cat"}
  - {expect: ask, command: "touch 'app/.e*'; cd app; x=$(ls -A); cd ..; cat $x"}
  - {expect: ask, command: 'touch ./-r; grep KEY $(ls)'}
  - {expect: ask, command: 'find app | while read f; do cat "$f"; head -c 2; done'}
  - {expect: ask, command: 'find app | while read f; do cat "$f"; exec < list; done'}
  - {expect: ask, command: 'find app | while read -n 2 f; do cat "$f"; done'}
  - {expect: ask, command: 'find app | while IFS=/ read a b; do cat "$b"; done'}
  - {expect: ask, command: 'find app | while read f; do touch "$f"; done'}
  - {expect: ask, command: "find app | xargs -I{} sh -c 'cat {}'"}
  - {expect: ask, command: 'PATH=.; find app | xargs cat'}
  - {expect: ask, command: 'echo ''x\.env'' | { read f; cat "$f"; }'}
  - {expect: ask, command: 'xargs grep < README.md'}
  - {expect: ask, command: 'ls app | xargs -I{} cat {}{}'}
---
# A search that prints only names prints some of the files that it looks at.
rules: |
  read path **/.env deny
  read path ./config/keys.yml deny
files: {.git/HEAD: "", .gitignore: ".env\n", .env: "", app/main.py: "", app/.env: "", config/keys.yml: ""}
cases:
  - {expect: allow, command: 'git ls-files app | xargs wc -l'}
  - {expect: allow, command: "git ls-files -z '*.py' | xargs -0 grep -n KEY"}
  - {expect: allow, command: "git ls-files | grep -v '^config/' | xargs cat"}
  - {expect: allow, command: "cd app; git ls-files ../app | grep -v '^main' | xargs cat"}
  - {expect: allow, command: 'git grep -l KEY -- app | xargs head'}
  - {expect: allow, command: 'rg -l KEY app | sort | xargs wc -l'}
  - {expect: allow, command: 'wc -l $(rg --files -t py)'}
  - {expect: allow, command: "grep -rlZ KEY --include='*.py' . | xargs -0 grep -c OTHER"}
  - {expect: allow, command: 'for f in $(fd -e py); do head "$f"; done'}
  - {expect: deny, command: 'git ls-files | xargs cat'}
  - {expect: deny, command: "cd app; git ls-files :/ | grep '^../config' | xargs cat"}
  - {expect: deny, command: "git ls-files ./config | grep '^config' | xargs cat"}
  - {expect: deny, command: 'git add -f app/.env; git ls-files app | xargs cat'}
  - {expect: deny, command: 'git update-index --add app/.env; git ls-files app | xargs cat'}
  - {expect: deny, command: 'rg --files | xargs cat'}
  - {expect: deny, command: "rg --files | grep '^config' | xargs cat"}
  - {expect: deny, command: 'rg --files -uu app | xargs cat'}
  - {expect: deny, command: 'rg --files app/.env | xargs cat'}
  - {expect: deny, command: 'fd -HI env app | xargs cat'}
  - {expect: deny, command: 'for d in $(fd -t d app); do cat "$d.env"; done'}
  - {expect: ask, command: 'git ls-files -oi --exclude-standard app | xargs cat'}
  - {expect: ask, command: 'git ls-files --full-name app | xargs cat'}
  - {expect: ask, command: 'GIT_INDEX_FILE=other git ls-files app | xargs cat'}
  - {expect: ask, command: 'git -C app ls-files | xargs cat'}
  - {expect: ask, command: 'rg KEY app | xargs cat'}
  - {expect: ask, command: 'rg -l --path-separator=. KEY app | xargs cat'}
  - {expect: ask, command: 'grep -l --label=.env KEY < app/main.py | xargs cat'}
  - {expect: ask, command: 'fd -e py -x echo .env | xargs cat'}
  - {expect: ask, command: 'git ls-files -z app | xargs cat'}
  - {expect: ask, command: 'git ls-files app | xargs sed -i s/a/b/'}
---
# What the line itself stages or unstages counts.
rules: |
  read path **/.env deny
  write path ./db/** deny
  action file_delete allow
files: {.gitignore: ".env\n", .env: "", app/main.py: ""}
git: {committed: [db/a.sql]}
cases:
  - {expect: allow, command: 'git add . && git grep KEY'}
  - {expect: allow, command: 'git add -f app && git grep KEY'}
  - {expect: deny, command: 'git add -f .env && git grep KEY'}
  - {expect: deny, command: 'git add -fA && git grep KEY'}
  - {expect: allow, command: 'git rm --cached app/main.py && git clean -f db'}
  - {expect: deny, command: 'git rm -r --cached db && git clean -f db'}
---
# An ignore file that the line changes, at any depth, no longer hides anything.
rules: |
  read path **/.env deny
  delete path **/{.env,notes.md} deny
  action file_delete allow
files: {.git/HEAD: "", .gitignore: ".env\n", app/main.py: "", app/.env: "", docs/notes.md: ""}
cases:
  - {expect: deny, command: 'rm .gitignore; git add .; git ls-files | xargs cat'}
  - {expect: deny, command: 'rm .gitignore; git add .; git grep KEY'}
  - {expect: deny, command: 'rm .gitignore; git grep --untracked KEY'}
  - {expect: deny, command: 'rm .gitignore; git clean -f app'}
  - {expect: deny, command: 'echo docs >> .gitignore; git clean -fX docs'}
  - {expect: deny, command: 'echo docs >> .gitignore; git clean -fX app'}
  - {expect: deny, command: "echo '!.env' > app/.gitignore; git add app; git ls-files | xargs cat"}
  - {expect: deny, command: "echo '!.env' > app/.ignore; rg --files --hidden | xargs cat"}
  - {expect: deny, command: "echo '!.env' > app/.ignore; rg --hidden KEY"}
  - {expect: deny, command: "echo '!.env' > app/.fdignore; fd -H | xargs cat"}
  - {expect: allow, command: 'git clean -f app'}
  - {expect: allow, command: 'git clean -fX docs'}
  - {expect: allow, command: 'mkdir -p app; rg --hidden KEY; git ls-files | xargs cat'}
  - {expect: allow, command: 'echo x > docs/.gitignore; git add .; git grep KEY'}
