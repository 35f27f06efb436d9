policy: local-changes.handrail
files: {a.py: "", empty/: ""}
git: {committed: [a.py]}
cases:
  - {command: git add -A && git commit -m Fix, expect: allow, preapproved: true}
  - {command: git commit -m Fix, mode: plan, expect: deny}
  - {command: git switch main, expect: allow, preapproved: true}
  - {command: git switch -c topic, expect: allow, preapproved: true}
  - {command: git branch -D topic, expect: allow, preapproved: false}
  - {command: mkdir -p notes, expect: allow, preapproved: false}
  - {command: git rm a.py, expect: allow}
  - {command: git rm -f a.py, expect: ask}
  - {command: rmdir empty, expect: allow}
  - {command: git branch -m topic, expect: allow, preapproved: true}
  - {command: git branch -M main, expect: allow, preapproved: false}
  - {command: "git branch -d topic", expect: allow, preapproved: true}
  - {command: "git restore --staged a.py", expect: allow, preapproved: true}
