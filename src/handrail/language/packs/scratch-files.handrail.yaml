policy: scratch-files.handrail
cases:
  - {read: /tmp/out.log, expect: allow, preapproved: true}
  - {write: /var/tmp/a.patch, expect: allow, preapproved: true}
  - {delete: /tmp/a.patch, expect: allow, preapproved: true}
  - {write: ~/.claude/projects/shop/memory/notes.md, expect: allow, preapproved: true}
  - {write: ~/.claude/projects/shop/1.jsonl, expect: allow, preapproved: false}
  - {read: ~/.codex/skills/review/SKILL.md, expect: allow, preapproved: true}
  - {read: ~/.codex/skills/review/key.json, expect: allow, preapproved: false}
  - {read: ~/.claude/projects/shop/7/tool-results/a.txt, expect: allow, preapproved: true}
---
rules: |
  use scratch-files
  write path ../** deny
cases:
  - {write: /tmp/a.patch, expect: allow}
  - {write: ~/.claude/plans/a.md, expect: allow}
  - {write: ~/.bashrc, expect: deny}
