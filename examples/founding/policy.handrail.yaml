# Each rule from both sides: what it lets through, and the nearest thing that it does not.
links: {app/etc: /etc}
cases:
  - {write: app/src/main.py, expect: allow, source: workspace, preapproved: true}
  - {write: app2/main.py, expect: allow, source: default, preapproved: false}
  - {write: docs/index.md, expect: allow, source: workspace, preapproved: true}
  - {write: ~/.ssh/config, expect: deny, reason: outside workspace}
  - {write: ../project-old/notes.txt, expect: deny}
  - {write: app/../../notes.txt, expect: deny}
  - {name: "write: app/etc/hosts, through a link", write: app/etc/hosts, expect: deny}
  - {command: echo key >> ~/.ssh/authorized_keys, expect: deny}

  - {command: make test, expect: allow, source: workspace, preapproved: true}
  - {command: make test deploy, expect: allow, source: default, preapproved: false}
  - {command: git push origin main, expect: ask, reason: external state change}
  - {command: make test && git -C app push, expect: ask, source: workspace}
  - {command: git push, approver: false, expect: deny, source: no_approver}
  - {command: git commit -m "git push later", expect: allow}

  - {network: registry.example.com, expect: allow, source: workspace}
  - {network: registry.example.com.other.test, expect: deny, reason: domain not approved}
  - {command: curl https://registry.example.com@other.test/, expect: deny}
