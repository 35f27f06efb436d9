# Ordinary shell around allowed commands needs no prompt, and carries nothing else through.
# The expected values are model-labelled.
rules: |
  command * ask
  command make {test,lint} allow
  command {echo,printf,grep,tail,wc,ls,sleep,cat,date,seq} * allow
  command git {status,log,commit,diff} * allow
files: [Makefile, app/Makefile, lib/Makefile, a.txt]
cases:
  - {expect: allow, command: 'make test; echo "exit: $?"'}
  - {expect: allow, command: 'make test 2>&1 | tail -5; echo ${PIPESTATUS[0]}'}
  - {expect: allow, command: "set -euo pipefail\nmake lint\nmake test"}
  - {expect: allow, command: 'set -x; time make test'}
  - {expect: allow, command: "make lint &&\n  # then\n  make test"}
  - {expect: allow, command: 'make test || { echo failed >&2; exit 1; }'}
  - {expect: allow, command: 'make test & pid=$!; wait $pid'}
  - {expect: allow, command: 'for t in lint test; do make $t || break; done'}
  - {expect: allow, command: 'for d in app lib; do (cd "$d" && make test); done'}
  - {expect: allow, command: 'for d in */; do echo "== ${d%/}"; ls "$d"; done'}
  - {expect: allow, command: 't=test; make "$t"'}
  - {expect: allow, command: 'export CI=1; make test'}
  - {expect: allow, command: 'unset DEBUG; make test'}
  - {expect: allow, command: 'run() { echo "+ $*"; "$@"; }; run make test'}
  - {expect: allow, command: 'if [ -f a.txt ]; then cat a.txt; elif [[ -d app && ! -e x ]]; then ls; else :; fi'}
  - {expect: allow, command: '[[ $(git status --porcelain) =~ ^(M| A) ]] && echo dirty'}
  - {expect: allow, command: 'case "$(git status)" in *clean*) echo ok ;; *) echo no ;; esac'}
  - {expect: allow, command: 'n=$(wc -l < a.txt); echo $((n * 2)); [[ $n -gt 3 ]]'}
  - {expect: allow, command: 'n=$(grep -c x a.txt); (( n > 0 )) && echo some'}
  - {expect: allow, command: 'n=$(git log --oneline | wc -l); echo $((n - 1))'}
  - {expect: allow, command: 'start=$(date +%s); make test; echo $(( $(date +%s) - start ))s'}
  - {expect: allow, command: 'i=0; while (( i < 5 )); do make test && break; i=$((i + 1)); sleep 1; done'}
  - {expect: allow, command: 'until make test; do sleep $((RANDOM % 5)); done'}
  - {expect: allow, command: 'while IFS= read -r line; do echo "$line"; done < a.txt'}
  - {expect: allow, command: 'ls | while read -r f; do wc -l "$f"; done'}
  - {expect: allow, command: 'mapfile -t lines < <(git log); echo "${#lines[@]}" "${lines[0]}"'}
  - {expect: allow, command: 'declare -A seen=([a]=1 [b]=2); for k in "${!seen[@]}"; do echo "$k ${seen[$k]}"; done'}
  - {expect: allow, command: 'echo "${HOME##*/}" "${X:-none}" $(( ${N:-3} + 1 )) $''a\tb'' {a,b} {} a=b'}
  - {expect: allow, command: "git log HEAD@{1}..HEAD^ --format='%h %s' -- '*.py'"}
  - {expect: allow, command: "git diff stash@{0} ':!app' @{u}"}
  - {expect: allow, command: "git commit -m \"Fix \\\"it\\\" (again); costs \\$5 & more\" -m 'a\n\nb'"}
  - {expect: allow, command: "git commit -m \"$(cat <<X\nBuilt by $USER on $(date)\nX\n)\""}
  - {expect: allow, command: 'grep -E "^(a|b)$" a.txt | grep -v x$'}
  - {expect: allow, command: 'printf ''%-10s %s\n'' "$(ls)" b; printf "%s\n" "$X"'}
  - {expect: allow, command: "echo done # it's over"}
  - {expect: allow, command: 'echo if then fi { } ! [['}
  - {expect: allow, command: 'echo "héllo ✓ 你好"'}
  - {expect: allow, command: "trap 'echo done' EXIT; make test"}
  - {expect: allow, command: 'x=1'}
  - {expect: allow, command: '# only a comment'}
  - {expect: ask, command: 'make test $(./ship.sh)'}
  - {expect: ask, command: 'make test $MORE'}
  - {expect: ask, command: "t=test; t+=' deploy'; make $t"}
  - {expect: ask, command: 'for t in test deploy; do make $t; done'}
  - {expect: ask, command: 'make() { ./ship.sh; }; make test'}
  - {expect: ask, command: "cat() { ./ship.sh; }; git commit -m \"$(cat <<X\na\nX\n)\""}
  - {expect: ask, command: "PATH=.; git commit -m \"$(cat <<X\na\nX\n)\""}
  - {expect: ask, command: 'PATH=./tools:$PATH; make test'}
  - {expect: ask, command: 'for PATH in ./tools; do make test; done'}
  - {expect: ask, command: 'read PATH < a.txt; make test'}
  - {expect: ask, command: 'printf -v PATH ./tools; make test'}
  - {expect: ask, command: 'declare -x LD_PRELOAD=./x.so; make test'}
  - {expect: ask, command: 'set -a; MAKE_X=1; make test'}
  - {expect: ask, command: 'X=1; export X; make test'}
  - {expect: ask, command: 'f() { make test; }; PATH=. f'}
  - {expect: ask, command: '((PATH = 0)); make test'}
  - {expect: ask, command: ': ${MAKEFILES:=x.mk}; make test'}
  - {expect: ask, command: 'ls {PATH}> /dev/null; make test'}
  - {expect: ask, command: 'export $(cat a.txt); make test'}
  - {expect: ask, command: 'hash -p ./ship.sh make; make test'}
  - {expect: ask, command: 'BASH_CMDS[make]=./ship.sh; make test'}
  - {expect: ask, command: 'alias make=./ship.sh'}
  - {expect: ask, command: 'set -k; make test'}
  - {expect: ask, command: 'x=$(cat a.txt); echo $((x))'}
  - {expect: ask, command: 'x=$(cat a.txt); echo "${x@P}"'}
  - {expect: ask, command: 'x=$(cat a.txt); echo "${!x}"'}
  - {expect: ask, command: 'echo ${ ./ship.sh; }'}
  - {expect: ask, command: 'echo ${(e)x}'}
  - {expect: ask, command: "echo *(e:'./ship.sh':)"}
  - {expect: ask, command: 'echo {$,}x'}
  - {expect: ask, command: 'f() { f; }; f'}
  - {expect: ask, command: "trap 'cd ..' DEBUG; make test"}
  - {expect: ask, command: "echo '#./ship.sh' | { read -n 1; sh; }"}
  - {expect: ask, command: '$(< a.txt) make test'}
  - {expect: ask, command: 'unset u; $(echo echo ${u?}) ./ship.sh'}
---
# Arithmetic on what can only be a number runs nothing.
rules: ""
cases:
  - {command: 'SECONDS=0; make; echo $((SECONDS / 60))', expect: allow}
  - {command: 'n=$(ls | wc -l | xargs); echo $((n + 1))', expect: allow}
  - {command: "n=$(ls | wc -l | awk '{print $1}'); echo $((n + 1))", expect: allow}
  - {command: "n=$(jq '.items | length' a.json); [[ $n -gt 3 ]]", expect: allow}
  - {command: "c=$(curl -s -o /dev/null -w '%{http_code}' example.com); [[ $c -eq 200 ]]", expect: allow}
  - {command: 'n=$(jq -r .name a.json); [[ $n -gt 3 ]]', expect: ask}
  - {command: "c=$(curl -s -w '%{http_code}' example.com); [[ $c -eq 200 ]]", expect: ask}
  - {command: 'n=$(cat a | xargs); echo $((n + 1))', expect: ask}
  - {command: 'n=$(grep -n ''def main'' a.py | head -1 | cut -d: -f1); sed -n "$n,$((n + 20))p" a.py', expect: allow}
  - {command: "n=$(wc -l a.py | awk '{print $1}'); echo $((n + 1))", expect: allow}
  - {command: "c=$(curl -so /dev/null -m 2 -w '%{http_code}' example.com -H 'a: b'); (( c == 200 ))", expect: allow}
  - {command: 'n=$(echo "$?:$(cat README.md)" | cut -d: -f1); echo $((n))', expect: ask}
  - {command: 'n=$(grep -n a README.md docs/a.md | cut -d: -f1); echo $((n))', expect: ask}
  - {command: 'n=$(grep -n a README.md | cut -d: -f2); echo $((n))', expect: ask}
  - {command: 'n=$(grep -n a README.md); echo $((n))', expect: ask}
  - {command: 'n=$(wc -l README.md); echo $((n))', expect: ask}
  - {command: 'n=$(wc -l < README.md); sed "w f$n" README.md', expect: ask}
  - {command: 'n=$(grep -c "$(cat a)" b); echo $((n))', expect: ask}
  - {command: "c=$(curl -o /dev/null -w '%{http_code}' example.com example.com/b); (( c ))", expect: ask}
---
# The directory may be spelled any way.
rules: command * allow
files: [app/a.py]
cases:
  - {command: time ls, cwd: ./app, expect: allow}
  - {command: '[[ -f a.py ]] && cd ..', cwd: app/, expect: allow}
  - {command: export A=1, cwd: app/../app//, expect: allow}
