# Programs that run their arguments.
rules: |
  command git push --force deny
  read path ./.env deny
files: [.env]
cases:
  - {command: rtk git push --force, expect: deny, line: 1}
  - {command: rtk -v proxy git push -f, expect: deny, line: 1}
  - {command: rtk err git push -f, expect: deny, line: 1}
  - {command: rtk test git push -f, expect: deny, line: 1}
  - {command: "rtk run -c 'git push -f'", expect: deny, line: 1}
  - {command: rtk read .env, expect: deny, line: 2}
  - {command: rtk git status, expect: allow}
  - {command: doppler run -p shop git push -f, expect: deny, line: 1}
  - {command: op run --no-masking -- git push -f, expect: deny, line: 1}
  - {command: aws-vault exec prod git push -f, expect: deny, line: 1}
  - {command: aws-vault exec prod -- git push -f, expect: deny, line: 1}
  - {command: chamber exec shop -- git push -f, expect: deny, line: 1}
  - {command: pulumi env run prod -- git push -f, expect: deny, line: 1}
  - {command: "nix run nixpkgs#git -- push -f", expect: deny, line: 1}
  - {command: proxychains4 git push -f, expect: deny, line: 1}
---
# A program that the catalogue lacks may run its arguments.
rules: |
  command * ask
  command {wrapit,shellcheck} * allow
  command python wrap.py * allow
  command git push --force deny
  command prisma migrate reset deny
  command ./ship.sh deny
  command env deny
files: [ship.sh, wrap.py]
cases:
  - {command: wrapit --fast -- git push --force, expect: ask}
  - {command: wrapit a b c d e /usr/bin/git -C app push -f, expect: ask}
  - {command: wrapit -n 3 prisma migrate reset, expect: ask}
  - {command: wrapit ./ship.sh prod, expect: ask}
  - {command: wrapit -- ./ship.sh, expect: ask}
  - {command: "wrapit sh -c 'cd app; git push -f; echo done'", expect: ask}
  - {command: python wrap.py git push -f, expect: ask}
  - {name: by a class's default, command: wrapit gh pr merge 7, expect: ask}
  - {command: "wrapit --note 'git push --force'", expect: allow, preapproved: true}
  - {command: wrapit git status, expect: allow, preapproved: true, classes: [process_spawn]}
  - {command: wrapit prisma migrate status, expect: allow, preapproved: true}
  - {command: wrapit env list, expect: allow, preapproved: true}
  - {command: shellcheck ./ship.sh, expect: allow}
---
# A name or a path is read whole, and not by what it happens to contain.
rules: |
  write path ./db/** deny
  command * ask
  command docker * allow
files: [db/1.sql]
cases:
  - {command: "docker run -v ./db:/a,ro alpine", expect: deny, line: 1}
  - {command: "docker run --mount type=bind,src=db,dst=/a alpine", expect: deny, line: 1}
  - {command: "docker run -v ./db:/a:z,ro alpine", expect: allow}
  - {command: "docker run --mount type=bind,src=./db,dst=/a,readonly alpine", expect: allow}
  - {command: "env 'BASH_FUNC_ls%%=() { :; }' bash -c 'true'", expect: ask}
---
# Its arguments may be a command that changes the guardrails.
rules: |
  command wrapit * allow
cases:
  - {command: wrapit handrail uninstall, expect: ask, preapproved: false}
  - {command: wrapit handrail check, expect: allow}
