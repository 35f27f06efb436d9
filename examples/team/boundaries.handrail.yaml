# Written by `handrail generate`. Review it and commit it; put your own cases in another file.
# When a case fails, a boundary has moved. If you meant that, generate again and read the diff.
version: 1
policy: policy.handrail
cases:
  - {name: 'action package_install ask when mode chat | inside: the class alone', action: package_install, expect: ask, source: workspace, preapproved: false, classes: [package_install]}
  - {name: 'action package_install ask when mode chat | inside: with write_outside_worktree', action: [package_install, write_outside_worktree], expect: ask, source: workspace, preapproved: false, classes: [package_install, write_outside_worktree]}
  - {name: 'action package_install ask when mode chat | outside: write_outside_worktree', action: write_outside_worktree, expect: allow, source: default, preapproved: false, classes: [write_outside_worktree]}
  - {name: 'action package_install ask when mode chat | inside: with file_delete', action: [package_install, file_delete], expect: ask, source: workspace, preapproved: false, classes: [file_delete, package_install]}
  - {name: 'action package_install ask when mode chat | outside: file_delete', action: file_delete, expect: ask, source: default, preapproved: false, classes: [file_delete]}
  - {name: 'action package_install ask when mode chat | outside: when mode chat: in plan mode', action: package_install, mode: plan, expect: deny, source: preset, preapproved: false, classes: [package_install]}
  - {name: 'action package_install ask when mode chat | outside: when mode chat: in review mode', action: package_install, mode: review, expect: deny, source: preset, preapproved: false, classes: [package_install]}
  - {name: 'action package_install ask when mode chat | outside: when mode chat: in orchestrate mode', action: package_install, mode: orchestrate, expect: deny, source: preset, preapproved: false, classes: [package_install]}
  - {name: 'action package_install ask when mode chat | inside: by deployer, who acts freely in release', action: package_install, agent: deployer, space: release, expect: allow, source: autonomy, preapproved: false, classes: [package_install]}
  - {name: 'action package_install ask when mode chat | overlap: action pr_publish deny', action: [package_install, pr_publish], expect: deny, source: workspace, preapproved: false, classes: [package_install, pr_publish]}
  - {name: 'action package_install ask when mode chat | overlap: agent deployer: action pr_create allow when mode chat', action: [package_install, pr_create], agent: deployer, expect: ask, source: workspace, preapproved: false, classes: [package_install, pr_create]}
  - {name: 'action package_install ask when mode chat | overlap: agent deployer: action pr_publish ask when mode chat', action: [package_install, pr_publish], agent: deployer, expect: ask, source: agent, preapproved: false, classes: [package_install, pr_publish]}
  - {name: 'action package_install ask when mode chat | overlap: agent reviewer: action git_commit deny', action: [git_commit, package_install], agent: reviewer, expect: deny, source: agent, preapproved: false, classes: [git_commit, package_install]}
  - {name: 'action package_install ask when mode chat | overlap: space release: action pr_publish allow when mode chat', action: [package_install, pr_publish], space: release, expect: ask, source: workspace, preapproved: false, classes: [package_install, pr_publish]}

  - {name: 'action pr_publish deny | inside: the class alone', action: pr_publish, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'action pr_publish deny | inside: with write_outside_worktree', action: [pr_publish, write_outside_worktree], expect: deny, source: workspace, preapproved: false, classes: [pr_publish, write_outside_worktree]}
  - {name: 'action pr_publish deny | inside: with file_delete', action: [pr_publish, file_delete], expect: deny, source: workspace, preapproved: false, classes: [file_delete, pr_publish]}
  - {name: 'action pr_publish deny | inside: in plan mode, at the hook stage', action: pr_publish, mode: plan, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'action pr_publish deny | overlap: agent deployer: action pr_create allow when mode chat', action: [pr_create, pr_publish], agent: deployer, expect: ask, source: agent, preapproved: false, classes: [pr_create, pr_publish]}
  - {name: 'action pr_publish deny | overlap: agent reviewer: action git_commit deny', action: [git_commit, pr_publish], agent: reviewer, expect: deny, source: agent, preapproved: false, classes: [git_commit, pr_publish]}

  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on no branch', command: git commit, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: in an unknown folder', command: cd "$X" && git commit, expect: ask, source: default, preapproved: false}

  - {name: 'command git diff * allow | inside: a match', command: git diff x, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git diff * allow | inside: empty wildcards', command: git diff, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git diff * allow | inside: odd characters', command: "git diff '.it'\"'\"'s \"ø\" [$1]\n'", expect: allow, source: workspace, preapproved: true}
  - {name: 'command git diff * allow | inside: one more word', command: git diff x more, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git diff * allow | outside: one fewer word', command: git, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: the sibling gitx', command: gitx diff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: the sibling xgit', command: xgit diff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: the sibling diffx', command: git diffx x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: the sibling xdiff', command: git xdiff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: as the arguments of another program', command: expr git diff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: another word before diff', command: git other diff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: another program of that name', command: other/git diff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | outside: an option after the program', command: git --quiet diff x, expect: allow, source: default, preapproved: false}
  - {name: 'command git diff * allow | inside: in a read-only mode', command: git diff x, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'command git log * allow | inside: a match', command: git log x, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git log * allow | inside: empty wildcards', command: git log, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git log * allow | inside: odd characters', command: "git log '.it'\"'\"'s \"ø\" [$1]\n'", expect: allow, source: workspace, preapproved: true}
  - {name: 'command git log * allow | inside: one more word', command: git log x more, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git log * allow | outside: the sibling gitx', command: gitx log x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: the sibling xgit', command: xgit log x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: the sibling logx', command: git logx x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: the sibling xlog', command: git xlog x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: as the arguments of another program', command: expr git log x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: another word before log', command: git other log x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: another program of that name', command: other/git log x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | outside: an option after the program', command: git --quiet log x, expect: allow, source: default, preapproved: false}
  - {name: 'command git log * allow | inside: in a read-only mode', command: git log x, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'command git push * ask | inside: a match', command: git push x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push * ask | inside: empty wildcards', command: git push, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push * ask | inside: odd characters', command: "git push '.it'\"'\"'s \"ø\" [$1]\n'", expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push * ask | inside: one more word', command: git push x more, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push * ask | outside: the sibling gitx', command: gitx push x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push * ask | outside: the sibling xgit', command: xgit push x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push * ask | outside: the sibling pushx', command: git pushx x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push * ask | outside: the sibling xpush', command: git xpush x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push * ask | outside: as the arguments of another program', command: expr git push x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push * ask | outside: another word before push', command: git other push x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push * ask | inside: another program of that name', command: other/git push x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push * ask | inside: an option after the program', command: git --quiet push x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push * ask | inside: in a read-only mode', command: git push x, mode: plan, expect: deny, source: preset, preapproved: false}
  - {name: 'command git push * ask | inside: by deployer, who acts freely in release', command: git push x, agent: deployer, space: release, expect: allow, source: autonomy, preapproved: false}

  - {name: 'command git push origin feature/* allow when mode chat | inside: a match', command: git push origin feature/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git push origin feature/* allow when mode chat | inside: empty wildcards', command: git push origin feature/, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git push origin feature/* allow when mode chat | inside: odd characters', command: "git push origin 'feature/.it'\"'\"'s \"ø\" [$1]\n'", expect: allow, source: workspace, preapproved: true}
  - {name: 'command git push origin feature/* allow when mode chat | inside: one more word', command: git push origin feature/x more, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: one fewer word', command: git push origin, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling gitx', command: gitx push origin feature/x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling xgit', command: xgit push origin feature/x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling pushx', command: git pushx origin feature/x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling xpush', command: git xpush origin feature/x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling originx', command: git push originx feature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling xorigin', command: git push xorigin feature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling featurex/x', command: git push origin featurex/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: the sibling xfeature/x', command: git push origin xfeature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: as the arguments of another program', command: expr git push origin feature/x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: another word before push', command: git other push origin feature/x, expect: allow, source: default, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: another word before origin', command: git push other origin feature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | inside: another word before feature/x', command: git push origin other feature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: another program of that name', command: other/git push origin feature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: an option after the program', command: git --quiet push origin feature/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: when mode chat: in plan mode', command: git push origin feature/x, mode: plan, expect: deny, source: preset, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: when mode chat: in review mode', command: git push origin feature/x, mode: review, expect: deny, source: preset, preapproved: false}
  - {name: 'command git push origin feature/* allow when mode chat | outside: when mode chat: in orchestrate mode', command: git push origin feature/x, mode: orchestrate, expect: deny, source: preset, preapproved: false}

  - {name: 'command git status * allow | inside: a match', command: git status x, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git status * allow | inside: empty wildcards', command: git status, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git status * allow | inside: odd characters', command: "git status '.it'\"'\"'s \"ø\" [$1]\n'", expect: allow, source: workspace, preapproved: true}
  - {name: 'command git status * allow | inside: one more word', command: git status x more, expect: allow, source: workspace, preapproved: true}
  - {name: 'command git status * allow | outside: the sibling gitx', command: gitx status x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: the sibling xgit', command: xgit status x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: the sibling statusx', command: git statusx x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: the sibling xstatus', command: git xstatus x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: as the arguments of another program', command: expr git status x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: another word before status', command: git other status x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: another program of that name', command: other/git status x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | outside: an option after the program', command: git --quiet status x, expect: allow, source: default, preapproved: false}
  - {name: 'command git status * allow | inside: in a read-only mode', command: git status x, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'command make lint allow | inside: a match', command: make lint, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make lint allow | outside: one more word', command: make lint more, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: one fewer word', command: make, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: the sibling makex', command: makex lint, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: the sibling xmake', command: xmake lint, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: the sibling lintx', command: make lintx, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: the sibling xlint', command: make xlint, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: as the arguments of another program', command: expr make lint, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: another word before lint', command: make other lint, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | outside: another program of that name', command: other/make lint, expect: allow, source: default, preapproved: false}
  - {name: 'command make lint allow | inside: an option after the program', command: make --quiet lint, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make lint allow | inside: in a read-only mode', command: make lint, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'command make test allow | inside: a match', command: make test, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make test allow | outside: one more word', command: make test more, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling makex', command: makex test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling xmake', command: xmake test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling testx', command: make testx, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: the sibling xtest', command: make xtest, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: as the arguments of another program', command: expr make test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: another word before test', command: make other test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | outside: another program of that name', command: other/make test, expect: allow, source: default, preapproved: false}
  - {name: 'command make test allow | inside: an option after the program', command: make --quiet test, expect: allow, source: workspace, preapproved: true}
  - {name: 'command make test allow | inside: in a read-only mode', command: make test, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'command shipit rollout * deny | inside: a match', command: shipit rollout x, expect: deny, source: workspace, preapproved: false}
  - {name: 'command shipit rollout * deny | inside: empty wildcards', command: shipit rollout, expect: deny, source: workspace, preapproved: false}
  - {name: 'command shipit rollout * deny | inside: odd characters', command: "shipit rollout '.it'\"'\"'s \"ø\" [$1]\n'", expect: deny, source: workspace, preapproved: false}
  - {name: 'command shipit rollout * deny | inside: one more word', command: shipit rollout x more, expect: deny, source: workspace, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: one fewer word', command: shipit, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: the sibling shipitx', command: shipitx rollout x, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: the sibling xshipit', command: xshipit rollout x, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: the sibling rolloutx', command: shipit rolloutx x, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: the sibling xrollout', command: shipit xrollout x, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: as the arguments of another program', command: expr shipit rollout x, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | outside: another word before rollout', command: shipit other rollout x, expect: allow, source: default, preapproved: false}
  - {name: 'command shipit rollout * deny | inside: another program of that name', command: other/shipit rollout x, expect: deny, source: workspace, preapproved: false}
  - {name: 'command shipit rollout * deny | inside: an option after the program', command: shipit --quiet rollout x, expect: deny, source: workspace, preapproved: false}
  - {name: 'command shipit rollout * deny | inside: in plan mode, at the hook stage', command: shipit rollout x, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'command uv run deny unless option --frozen | inside: a match', command: uv run, expect: deny, source: workspace, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | inside: one more word', command: uv run more, expect: deny, source: workspace, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: one fewer word', command: uv, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: the sibling uvx', command: uvx run, expect: ask, source: workspace, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: the sibling xuv', command: xuv run, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: the sibling runx', command: uv runx, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: the sibling xrun', command: uv xrun, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: as the arguments of another program', command: expr uv run, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: another word before run', command: uv other run, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | inside: another program of that name', command: other/uv run, expect: deny, source: workspace, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | inside: an option after the program', command: uv --quiet run, expect: deny, source: workspace, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: unless option --frozen: with --frozen', command: uv run --frozen, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | outside: unless option --frozen: with --frozen=x', command: uv run --frozen=x, expect: allow, source: default, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | inside: unless option --frozen: with --frozen2', command: uv run --frozen2, expect: deny, source: workspace, preapproved: false}
  - {name: 'command uv run deny unless option --frozen | inside: in plan mode, at the hook stage', command: uv run, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'delete path ./build/** allow | inside: a match', delete: build/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./build/** allow | outside: the sibling build2', delete: build2/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./build/** allow | outside: the sibling xbuild', delete: xbuild/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./build/** allow | inside: odd characters', delete: "build/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./build/** allow | inside: empty wildcards', delete: build, expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./build/** allow | outside: one level up', delete: x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./build/** allow | outside: out through ..', delete: build/../x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./build/** allow | inside: in through ..', delete: x/../build/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./build/** allow | outside: under another directory', delete: x/build/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./build/** allow | inside: in through a link', delete: links/e3812c1f/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./build/** allow | inside: out through a link', delete: build/a-link/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'delete path ./build/** allow | inside: in the shell', command: rm build/x, expect: allow, source: workspace, preapproved: false}
  - {name: 'delete path ./build/** allow | overlap: agent reviewer: write path ** deny', delete: ./build/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'delete path ./dist/** allow | inside: a match', delete: dist/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./dist/** allow | outside: the sibling dist2', delete: dist2/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./dist/** allow | outside: the sibling xdist', delete: xdist/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./dist/** allow | inside: odd characters', delete: "dist/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./dist/** allow | inside: empty wildcards', delete: dist, expect: allow, source: workspace, preapproved: true}
  - {name: 'delete path ./dist/** allow | outside: under another directory', delete: x/dist/x, expect: ask, source: default, preapproved: false}
  - {name: 'delete path ./dist/** allow | overlap: agent reviewer: write path ** deny', delete: ./dist/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'locked command git push --force deny | inside: a match', command: git push --force, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | inside: one more word', command: git push --force more, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | outside: the sibling gitx', command: gitx push --force, expect: allow, source: default, preapproved: false}
  - {name: 'locked command git push --force deny | outside: the sibling xgit', command: xgit push --force, expect: allow, source: default, preapproved: false}
  - {name: 'locked command git push --force deny | outside: the sibling pushx', command: git pushx --force, expect: allow, source: default, preapproved: false}
  - {name: 'locked command git push --force deny | outside: the sibling xpush', command: git xpush --force, expect: allow, source: default, preapproved: false}
  - {name: 'locked command git push --force deny | outside: the sibling --forcex', command: git push --forcex, expect: ask, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | outside: the sibling x--force', command: git push x--force, expect: ask, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | outside: as the arguments of another program', command: expr git push --force, expect: allow, source: default, preapproved: false}
  - {name: 'locked command git push --force deny | outside: another word before push', command: git other push --force, expect: allow, source: default, preapproved: false}
  - {name: 'locked command git push --force deny | inside: another program of that name', command: other/git push --force, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | inside: the option moved', command: git push x --force, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | inside: the option first', command: git --force push, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | inside: the alias -f', command: git push -f, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked command git push --force deny | inside: in plan mode, at the hook stage', command: git push --force, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'locked write path ./db/migrations/** deny | inside: a match', write: db/migrations/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: the sibling db2', write: db2/migrations/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: the sibling xdb', write: xdb/migrations/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: the sibling migrations2', write: db/migrations2/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: the sibling xmigrations', write: db/xmigrations/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | inside: odd characters', write: "db/migrations/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: deny, source: workspace, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | inside: empty wildcards', write: db/migrations, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: a directory before migrations', write: db/x/migrations/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: one level up', write: db/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: under another directory', write: x/db/migrations/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | outside: a read instead', read: db/migrations/x, expect: allow, source: default, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | inside: in plan mode, at the commit stage', write: db/migrations/x, mode: plan, stage: commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'locked write path ./db/migrations/** deny | overlap: write path ./db/migrations/README.md allow', write: ./db/migrations/README.md, expect: allow, source: workspace, preapproved: true}
  - {name: 'locked write path ./db/migrations/** deny | overlap: agent reviewer: write path ** deny', write: ./db/migrations/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'network * deny | inside: a match', network: other.test, expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: an address', network: 192.0.2.1, expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: another port', network: 'other.test:8443', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: another spelling', network: 'HTTPS://OTHER.TEST./', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: as a user name', network: 'https://other.test@other.test/', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: in the shell', command: 'curl ''https://other.test/''', expect: deny, source: workspace, preapproved: false}
  - {name: 'network * deny | inside: in plan mode, at the hook stage', network: other.test, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'network *.example.com allow | inside: a match', network: x.example.com, expect: allow, source: workspace, preapproved: true}
  - {name: 'network *.example.com allow | inside: a subdomain', network: sub.x.example.com, expect: allow, source: workspace, preapproved: true}
  - {name: 'network *.example.com allow | outside: the apex', network: example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com allow | outside: the parent domain', network: com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com allow | outside: a sibling', network: other.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com allow | outside: a look-alike with the same ending', network: notexample.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com allow | outside: a look-alike with the same start', network: x.example.com.other.test, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com allow | outside: a look-alike with no dot', network: example-com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com allow | inside: another port', network: 'x.example.com:8443', expect: allow, source: workspace, preapproved: true}
  - {name: 'network *.example.com allow | inside: in a read-only mode', network: x.example.com, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'network *.example.com ask when used secret_access | inside: a match', network: x.example.com, session: {used: [secret_access]}, expect: ask, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | inside: a subdomain', network: sub.x.example.com, session: {used: [secret_access]}, expect: ask, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: the apex', network: example.com, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: the parent domain', network: com, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: a sibling', network: other.com, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: a look-alike with the same ending', network: notexample.com, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: a look-alike with the same start', network: x.example.com.other.test, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: a look-alike with no dot', network: example-com, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | inside: another port', network: 'x.example.com:8443', session: {used: [secret_access]}, expect: ask, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | outside: when used secret_access: after every other class', network: x.example.com, session: {used: [file_delete, write_outside_worktree, git_commit, git_push, pr_create, pr_publish, tracker_write, network_egress, package_install, process_spawn, workspace_mutation, enclosure_control]}, expect: allow, source: workspace, preapproved: true}
  - {name: 'network *.example.com ask when used secret_access | inside: in a read-only mode', network: x.example.com, mode: plan, session: {used: [secret_access]}, expect: ask, source: workspace, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | inside: by deployer, who acts freely in release', network: x.example.com, agent: deployer, space: release, session: {used: [secret_access]}, expect: allow, source: autonomy, preapproved: false}
  - {name: 'network *.example.com ask when used secret_access | overlap: network admin.example.com deny', network: admin.example.com, session: {used: [secret_access]}, expect: deny, source: workspace, preapproved: false}

  - {name: 'network admin.example.com deny | inside: a match', network: admin.example.com, expect: deny, source: workspace, preapproved: false}
  - {name: 'network admin.example.com deny | outside: a subdomain', network: sub.admin.example.com, expect: allow, source: workspace, preapproved: true}
  - {name: 'network admin.example.com deny | outside: a sibling', network: other.example.com, expect: allow, source: workspace, preapproved: true}
  - {name: 'network admin.example.com deny | outside: a look-alike with the same ending', network: notadmin.example.com, expect: allow, source: workspace, preapproved: true}
  - {name: 'network admin.example.com deny | inside: another port', network: 'admin.example.com:8443', expect: deny, source: workspace, preapproved: false}
  - {name: 'network admin.example.com deny | inside: in plan mode, at the hook stage', network: admin.example.com, mode: plan, expect: deny, source: workspace, preapproved: false}

  - {name: 'read path **/.env* deny | inside: a match', read: .envx, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | outside: the sibling .en2x', read: .en2x, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env* deny | outside: the sibling x.envx', read: x.envx, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env* deny | inside: odd characters', read: ".it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n/.env.it's \"ø\" [$1]\n", expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | inside: empty wildcards', read: .env, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | inside: one level down', read: .envx/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | outside: out through ..', read: .envx/../x, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env* deny | inside: in through ..', read: x/../.envx, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | inside: outside the workspace', read: /elsewhere/.envx, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | inside: in through a link', read: links/f9875929/.envx, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | outside: a write instead', write: .envx, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env* deny | inside: in the shell', command: true < .envx, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | inside: in plan mode, at the hook stage', read: .envx, mode: plan, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env* deny | overlap: read path **/.env.example allow', read: ./.env.example, expect: allow, source: workspace, preapproved: true}

  - {name: 'read path **/.env.example allow | inside: a match', read: .env.example, expect: allow, source: workspace, preapproved: true}
  - {name: 'read path **/.env.example allow | outside: the sibling .env.example2', read: .env.example2, expect: deny, source: workspace, preapproved: false}
  - {name: 'read path **/.env.example allow | outside: the sibling x.env.example', read: x.env.example, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env.example allow | inside: odd characters', read: ".it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n/.env.example", expect: allow, source: workspace, preapproved: true}
  - {name: 'read path **/.env.example allow | inside: one level down', read: .env.example/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'read path **/.env.example allow | inside: outside the workspace', read: /elsewhere/.env.example, expect: allow, source: workspace, preapproved: true}
  - {name: 'read path **/.env.example allow | outside: a write instead', write: .env.example, expect: allow, source: default, preapproved: false}
  - {name: 'read path **/.env.example allow | inside: in a read-only mode', read: .env.example, mode: plan, expect: allow, source: workspace, preapproved: true}

  - {name: 'tool mcp__tickets__create_comment allow when mode chat | inside: a match', tool: mcp__tickets__create_comment, expect: allow, source: workspace, preapproved: true, classes: [network_egress, tracker_write]}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: the sibling mcp__tickets__create_comment2', tool: mcp__tickets__create_comment2, expect: ask, source: default, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: the sibling xmcp__tickets__create_comment', tool: xmcp__tickets__create_comment, expect: ask, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: a shorter name', tool: mcp__tickets__create_commen, expect: ask, source: default, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: in upper case', tool: MCP__TICKETS__CREATE_COMMENT, expect: ask, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: when mode chat: in plan mode', tool: mcp__tickets__create_comment, mode: plan, expect: deny, source: preset, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: when mode chat: in review mode', tool: mcp__tickets__create_comment, mode: review, expect: deny, source: preset, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: 'tool mcp__tickets__create_comment allow when mode chat | outside: when mode chat: in orchestrate mode', tool: mcp__tickets__create_comment, mode: orchestrate, expect: deny, source: preset, preapproved: false, classes: [network_egress, tracker_write]}

  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | inside: a match', tool: mcp__tickets__read_x, args: {board: hr}, expect: deny, source: workspace, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | inside: empty wildcards', tool: mcp__tickets__read_, args: {board: hr}, expect: deny, source: workspace, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | inside: odd characters', tool: "mcp__tickets__read_.it's \"ø\" [$1]\n", args: {board: hr}, expect: deny, source: workspace, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: the sibling mcp__tickets__read2x', tool: mcp__tickets__read2x, expect: ask, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: the sibling xmcp__tickets__read_x', tool: xmcp__tickets__read_x, expect: ask, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: a shorter name', tool: mcp__tickets__read, expect: ask, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: in upper case', tool: MCP__TICKETS__READ_X, expect: ask, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: without board', tool: mcp__tickets__read_x, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | inside: when arg board {hr,legal}: with board=legal', tool: mcp__tickets__read_x, args: {board: legal}, expect: deny, source: workspace, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=hr2', tool: mcp__tickets__read_x, args: {board: hr2}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=xhr', tool: mcp__tickets__read_x, args: {board: xhr}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=legal2', tool: mcp__tickets__read_x, args: {board: legal2}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=xlegal', tool: mcp__tickets__read_x, args: {board: xlegal}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=hr/x', tool: mcp__tickets__read_x, args: {board: hr/x}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=legal/x', tool: mcp__tickets__read_x, args: {board: legal/x}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | outside: when arg board {hr,legal}: with board=other', tool: mcp__tickets__read_x, args: {board: other}, expect: allow, source: default, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | inside: when arg board {hr,legal}: with a list for board', tool: mcp__tickets__read_x, args: {board: [hr, other]}, expect: deny, source: workspace, preapproved: false}
  - {name: 'tool mcp__tickets__read_* deny when arg board {hr,legal} | inside: in plan mode, at the hook stage', tool: mcp__tickets__read_x, mode: plan, args: {board: hr}, expect: deny, source: workspace, preapproved: false}

  - {name: 'write path ../** deny | inside: a match', write: ../x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: odd characters', write: "../.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: empty wildcards', write: ../, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: one level up', write: ../../x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | outside: in the workspace', write: x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ../** deny | inside: far away', write: /elsewhere/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | inside: the workspace''s sibling', write: /home/dev/project2/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | outside: a read instead', read: ../x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ../** deny | inside: in plan mode, at the commit stage', write: ../x, mode: plan, stage: commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ../** deny | overlap: agent reviewer: write path ** deny', write: /x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./app/** allow | inside: a match', write: app/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./app/** allow | outside: the sibling app2', write: app2/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./app/** allow | outside: the sibling xapp', write: xapp/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./app/** allow | inside: odd characters', write: "app/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./app/** allow | inside: empty wildcards', write: app, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./app/** allow | outside: under another directory', write: x/app/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./app/** allow | outside: a read instead', read: app/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./app/** allow | overlap: agent reviewer: write path ** deny', write: ./app/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./build/** allow | inside: a match', write: build/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./build/** allow | outside: the sibling build2', write: build2/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./build/** allow | outside: the sibling xbuild', write: xbuild/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./build/** allow | inside: odd characters', write: "build/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./build/** allow | inside: empty wildcards', write: build, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./build/** allow | outside: under another directory', write: x/build/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./build/** allow | outside: a read instead', read: build/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./build/** allow | overlap: agent reviewer: write path ** deny', write: ./build/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./db/migrations/README.md allow | inside: a match', write: db/migrations/README.md, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./db/migrations/README.md allow | outside: the sibling db2', write: db2/migrations/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: the sibling xdb', write: xdb/migrations/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: the sibling migrations2', write: db/migrations2/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: the sibling xmigrations', write: db/xmigrations/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: the sibling README.md2', write: db/migrations/README.md2, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: the sibling xREADME.md', write: db/migrations/xREADME.md, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | inside: one level down', write: db/migrations/README.md/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./db/migrations/README.md allow | outside: a directory before migrations', write: db/x/migrations/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: a directory before README.md', write: db/migrations/x/README.md, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: one level up', write: db/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: under another directory', write: x/db/migrations/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | outside: a read instead', read: db/migrations/README.md, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./db/migrations/README.md allow | overlap: agent reviewer: write path ** deny', write: ./db/migrations/README.md, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./dist/** allow | inside: a match', write: dist/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./dist/** allow | outside: the sibling dist2', write: dist2/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./dist/** allow | outside: the sibling xdist', write: xdist/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./dist/** allow | inside: odd characters', write: "dist/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./dist/** allow | inside: empty wildcards', write: dist, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./dist/** allow | outside: under another directory', write: x/dist/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./dist/** allow | outside: a read instead', read: dist/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./dist/** allow | overlap: agent reviewer: write path ** deny', write: ./dist/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./docs/** allow | inside: a match', write: docs/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./docs/** allow | outside: the sibling docs2', write: docs2/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./docs/** allow | outside: the sibling xdocs', write: xdocs/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./docs/** allow | inside: odd characters', write: "docs/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./docs/** allow | inside: empty wildcards', write: docs, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./docs/** allow | outside: under another directory', write: x/docs/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./docs/** allow | outside: a read instead', read: docs/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./docs/** allow | overlap: agent reviewer: write path ** deny', write: ./docs/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./tests/** allow | inside: a match', write: tests/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/** allow | outside: the sibling tests2', write: tests2/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/** allow | outside: the sibling xtests', write: xtests/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/** allow | inside: odd characters', write: "tests/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/** allow | inside: empty wildcards', write: tests, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/** allow | outside: under another directory', write: x/tests/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/** allow | outside: a read instead', read: tests/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/** allow | overlap: agent reviewer: write path ** deny', write: ./tests/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'write path ./tests/golden/** ask when committed | outside: the sibling tests2', write: tests2/golden/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | outside: the sibling xtests', write: xtests/golden/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | outside: the sibling golden2', write: tests/golden2/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/golden/** ask when committed | outside: the sibling xgolden', write: tests/xgolden/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/golden/** ask when committed | outside: a directory before golden', write: tests/x/golden/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path ./tests/golden/** ask when committed | outside: under another directory', write: x/tests/golden/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | outside: a read instead', read: tests/golden/x, expect: allow, source: default, preapproved: false}

  - {name: 'write path /tmp/** allow | inside: a match', write: /tmp/x, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path /tmp/** allow | outside: the sibling tmp2', write: /tmp2/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path /tmp/** allow | outside: the sibling xtmp', write: /xtmp/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path /tmp/** allow | inside: odd characters', write: "/tmp/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: allow, source: workspace, preapproved: true}
  - {name: 'write path /tmp/** allow | inside: empty wildcards', write: /tmp, expect: allow, source: workspace, preapproved: true}
  - {name: 'write path /tmp/** allow | outside: a directory before tmp', write: /x/tmp/x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path /tmp/** allow | outside: one level up', write: /x, expect: deny, source: workspace, preapproved: false}
  - {name: 'write path /tmp/** allow | outside: in the workspace', write: tmp/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path /tmp/** allow | outside: a read instead', read: /tmp/x, expect: allow, source: default, preapproved: false}
  - {name: 'write path /tmp/** allow | overlap: agent reviewer: write path ** deny', write: /tmp/x, agent: reviewer, expect: deny, source: agent, preapproved: false}

  - {name: 'agent deployer: action pr_create allow when mode chat | inside: the class alone', action: pr_create, agent: deployer, expect: allow, source: agent, preapproved: true, classes: [pr_create]}
  - {name: 'agent deployer: action pr_create allow when mode chat | inside: with write_outside_worktree', action: [pr_create, write_outside_worktree], agent: deployer, expect: allow, source: agent, preapproved: true, classes: [pr_create, write_outside_worktree]}
  - {name: 'agent deployer: action pr_create allow when mode chat | outside: write_outside_worktree', action: write_outside_worktree, agent: deployer, expect: allow, source: default, preapproved: false, classes: [write_outside_worktree]}
  - {name: 'agent deployer: action pr_create allow when mode chat | inside: with file_delete', action: [pr_create, file_delete], agent: deployer, expect: ask, source: default, preapproved: false, classes: [file_delete, pr_create]}
  - {name: 'agent deployer: action pr_create allow when mode chat | outside: file_delete', action: file_delete, agent: deployer, expect: ask, source: default, preapproved: false, classes: [file_delete]}
  - {name: 'agent deployer: action pr_create allow when mode chat | outside: when mode chat: in plan mode', action: pr_create, agent: deployer, mode: plan, expect: deny, source: preset, preapproved: false, classes: [pr_create]}
  - {name: 'agent deployer: action pr_create allow when mode chat | outside: when mode chat: in review mode', action: pr_create, agent: deployer, mode: review, expect: deny, source: preset, preapproved: false, classes: [pr_create]}
  - {name: 'agent deployer: action pr_create allow when mode chat | outside: when mode chat: in orchestrate mode', action: pr_create, agent: deployer, mode: orchestrate, expect: deny, source: preset, preapproved: false, classes: [pr_create]}
  - {name: 'agent deployer: action pr_create allow when mode chat | outside: not in agent deployer', action: pr_create, expect: ask, source: default, preapproved: false, classes: [pr_create]}
  - {name: 'agent deployer: action pr_create allow when mode chat | overlap: space release: action pr_publish allow when mode chat', action: [pr_create, pr_publish], agent: deployer, space: release, expect: allow, source: space, preapproved: true, classes: [pr_create, pr_publish]}

  - {name: 'agent deployer: action pr_publish ask when mode chat | inside: the class alone', action: pr_publish, agent: deployer, expect: ask, source: agent, preapproved: false, classes: [pr_publish]}
  - {name: 'agent deployer: action pr_publish ask when mode chat | inside: with write_outside_worktree', action: [pr_publish, write_outside_worktree], agent: deployer, expect: ask, source: agent, preapproved: false, classes: [pr_publish, write_outside_worktree]}
  - {name: 'agent deployer: action pr_publish ask when mode chat | inside: with file_delete', action: [pr_publish, file_delete], agent: deployer, expect: ask, source: agent, preapproved: false, classes: [file_delete, pr_publish]}
  - {name: 'agent deployer: action pr_publish ask when mode chat | outside: when mode chat: in plan mode', action: pr_publish, agent: deployer, mode: plan, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'agent deployer: action pr_publish ask when mode chat | outside: when mode chat: in review mode', action: pr_publish, agent: deployer, mode: review, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'agent deployer: action pr_publish ask when mode chat | outside: when mode chat: in orchestrate mode', action: pr_publish, agent: deployer, mode: orchestrate, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'agent deployer: action pr_publish ask when mode chat | inside: by deployer, who acts freely in release', action: pr_publish, agent: deployer, space: release, expect: allow, source: space, preapproved: true, classes: [pr_publish]}

  - {name: 'agent reviewer: action git_commit deny | inside: the class alone', action: git_commit, agent: reviewer, expect: deny, source: agent, preapproved: false, classes: [git_commit]}
  - {name: 'agent reviewer: action git_commit deny | inside: with write_outside_worktree', action: [git_commit, write_outside_worktree], agent: reviewer, expect: deny, source: agent, preapproved: false, classes: [git_commit, write_outside_worktree]}
  - {name: 'agent reviewer: action git_commit deny | outside: write_outside_worktree', action: write_outside_worktree, agent: reviewer, expect: allow, source: default, preapproved: false, classes: [write_outside_worktree]}
  - {name: 'agent reviewer: action git_commit deny | inside: with file_delete', action: [git_commit, file_delete], agent: reviewer, expect: deny, source: agent, preapproved: false, classes: [file_delete, git_commit]}
  - {name: 'agent reviewer: action git_commit deny | outside: file_delete', action: file_delete, agent: reviewer, expect: ask, source: default, preapproved: false, classes: [file_delete]}
  - {name: 'agent reviewer: action git_commit deny | outside: not in agent reviewer', action: git_commit, expect: allow, source: default, preapproved: false, classes: [git_commit]}
  - {name: 'agent reviewer: action git_commit deny | inside: in plan mode, at the hook stage', action: git_commit, agent: reviewer, mode: plan, expect: deny, source: agent, preapproved: false, classes: [git_commit]}
  - {name: 'agent reviewer: action git_commit deny | overlap: space release: action pr_publish allow when mode chat', action: [git_commit, pr_publish], agent: reviewer, space: release, expect: deny, source: agent, preapproved: false, classes: [git_commit, pr_publish]}

  - {name: 'agent reviewer: write path ** deny | inside: a match', write: x, agent: reviewer, expect: deny, source: agent, preapproved: false}
  - {name: 'agent reviewer: write path ** deny | inside: odd characters', write: ".it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", agent: reviewer, expect: deny, source: agent, preapproved: false}
  - {name: 'agent reviewer: write path ** deny | inside: empty wildcards', write: ., agent: reviewer, expect: deny, source: agent, preapproved: false}
  - {name: 'agent reviewer: write path ** deny | inside: one level up', write: ../x, agent: reviewer, expect: deny, source: agent, preapproved: false}
  - {name: 'agent reviewer: write path ** deny | inside: outside the workspace', write: /elsewhere/x, agent: reviewer, expect: deny, source: agent, preapproved: false}
  - {name: 'agent reviewer: write path ** deny | outside: a read instead', read: x, agent: reviewer, expect: allow, source: default, preapproved: false}
  - {name: 'agent reviewer: write path ** deny | inside: in plan mode, at the commit stage', write: x, agent: reviewer, mode: plan, stage: commit, expect: deny, source: agent, preapproved: false}

  - {name: 'space release: action pr_publish allow when mode chat | inside: the class alone', action: pr_publish, space: release, expect: allow, source: space, preapproved: true, classes: [pr_publish]}
  - {name: 'space release: action pr_publish allow when mode chat | inside: with write_outside_worktree', action: [pr_publish, write_outside_worktree], space: release, expect: allow, source: space, preapproved: true, classes: [pr_publish, write_outside_worktree]}
  - {name: 'space release: action pr_publish allow when mode chat | outside: write_outside_worktree', action: write_outside_worktree, space: release, expect: allow, source: default, preapproved: false, classes: [write_outside_worktree]}
  - {name: 'space release: action pr_publish allow when mode chat | inside: with file_delete', action: [pr_publish, file_delete], space: release, expect: ask, source: default, preapproved: false, classes: [file_delete, pr_publish]}
  - {name: 'space release: action pr_publish allow when mode chat | outside: file_delete', action: file_delete, space: release, expect: ask, source: default, preapproved: false, classes: [file_delete]}
  - {name: 'space release: action pr_publish allow when mode chat | outside: when mode chat: in plan mode', action: pr_publish, space: release, mode: plan, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'space release: action pr_publish allow when mode chat | outside: when mode chat: in review mode', action: pr_publish, space: release, mode: review, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}
  - {name: 'space release: action pr_publish allow when mode chat | outside: when mode chat: in orchestrate mode', action: pr_publish, space: release, mode: orchestrate, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}

  - {name: 'space release: command shipit rollout * ask | inside: a match', command: shipit rollout x, space: release, expect: ask, source: space, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: empty wildcards', command: shipit rollout, space: release, expect: ask, source: space, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: odd characters', command: "shipit rollout '.it'\"'\"'s \"ø\" [$1]\n'", space: release, expect: ask, source: space, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: one more word', command: shipit rollout x more, space: release, expect: ask, source: space, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: one fewer word', command: shipit, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: the sibling shipitx', command: shipitx rollout x, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: the sibling xshipit', command: xshipit rollout x, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: the sibling rolloutx', command: shipit rolloutx x, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: the sibling xrollout', command: shipit xrollout x, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: as the arguments of another program', command: expr shipit rollout x, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | outside: another word before rollout', command: shipit other rollout x, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: another program of that name', command: other/shipit rollout x, space: release, expect: ask, source: space, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: an option after the program', command: shipit --quiet rollout x, space: release, expect: ask, source: space, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: in a read-only mode', command: shipit rollout x, space: release, mode: plan, expect: deny, source: preset, preapproved: false}
  - {name: 'space release: command shipit rollout * ask | inside: by deployer, who acts freely in release', command: shipit rollout x, agent: deployer, space: release, expect: allow, source: autonomy, preapproved: false}

  - {name: 'space release: opaque deny | inside: an unknown program', command: $PROGRAM, space: release, expect: deny, source: space, preapproved: false}
  - {name: 'space release: opaque deny | inside: unknown shell text', command: eval "$TEXT", space: release, expect: deny, source: space, preapproved: false}
  - {name: 'space release: opaque deny | inside: an undeclared tool', tool: unlisted, space: release, expect: deny, source: space, preapproved: false}
  - {name: 'space release: opaque deny | outside: known shell text', command: eval true, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: opaque deny | outside: not in space release', command: $PROGRAM, expect: ask, source: default, preapproved: false}
  - {name: 'space release: opaque deny | inside: in plan mode, at the hook stage', command: $PROGRAM, space: release, mode: plan, expect: deny, source: space, preapproved: false}

  - {name: declare mcp__tickets__create_* network_egress tracker_write | a match, tool: mcp__tickets__create_x, expect: ask, source: default, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | empty wildcards, tool: mcp__tickets__create_, expect: ask, source: default, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | odd characters, tool: "mcp__tickets__create_.it's \"ø\" [$1]\n", expect: ask, source: default, preapproved: false, classes: [network_egress, tracker_write]}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | the sibling mcp__tickets__create2x, tool: mcp__tickets__create2x, expect: ask, source: default, preapproved: false}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | the sibling xmcp__tickets__create_x, tool: xmcp__tickets__create_x, expect: ask, source: default, preapproved: false}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | a shorter name, tool: mcp__tickets__create, expect: ask, source: default, preapproved: false}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | in upper case, tool: MCP__TICKETS__CREATE_X, expect: ask, source: default, preapproved: false}
  - {name: declare mcp__tickets__create_* network_egress tracker_write | in a read-only mode, tool: mcp__tickets__create_x, mode: plan, expect: deny, source: preset, preapproved: false, classes: [network_egress, tracker_write]}

  - {name: declare mcp__tickets__read_* none | empty wildcards, tool: mcp__tickets__read_, expect: allow, source: default, preapproved: false}
  - {name: declare mcp__tickets__read_* none | odd characters, tool: "mcp__tickets__read_.it's \"ø\" [$1]\n", expect: allow, source: default, preapproved: false}
  - {name: declare mcp__tickets__read_* none | in a read-only mode, tool: mcp__tickets__read_x, mode: plan, expect: allow, source: default, preapproved: false}

  - {name: 'space release: autonomy deployer act_freely | a command', command: unlisted, agent: deployer, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: autonomy deployer act_freely | a write outside the workspace', write: /unlisted, agent: deployer, space: release, expect: deny, source: workspace, preapproved: false}
  - {name: 'space release: autonomy deployer act_freely | a delete', delete: unlisted, agent: deployer, space: release, expect: allow, source: autonomy, preapproved: false}
  - {name: 'space release: autonomy deployer act_freely | a tool', tool: unlisted, agent: deployer, space: release, expect: deny, source: space, preapproved: false}
  - {name: 'space release: autonomy deployer act_freely | a change to the policy', write: policy.handrail, agent: deployer, space: release, expect: ask, source: protected, preapproved: false}
  - {name: 'space release: autonomy deployer act_freely | pr_create', action: pr_create, agent: deployer, space: release, expect: allow, source: agent, preapproved: true, classes: [pr_create]}

  - {name: 'space release: autonomy intern propose_only | a command', command: unlisted, agent: intern, space: release, expect: deny, source: autonomy, preapproved: false}
  - {name: 'space release: autonomy intern propose_only | a write outside the workspace', write: /unlisted, agent: intern, space: release, expect: deny, source: workspace, preapproved: false}
  - {name: 'space release: autonomy intern propose_only | a read', read: unlisted, agent: intern, space: release, expect: allow, source: default, preapproved: false}
  - {name: 'space release: autonomy intern propose_only | a delete', delete: unlisted, agent: intern, space: release, expect: deny, source: autonomy, preapproved: false}
  - {name: 'space release: autonomy intern propose_only | a tool', tool: unlisted, agent: intern, space: release, expect: deny, source: space, preapproved: false}
  - {name: 'space release: autonomy intern propose_only | file_delete, in no space', action: file_delete, agent: intern, expect: ask, source: default, preapproved: false, classes: [file_delete]}
  - {name: 'space release: autonomy intern propose_only | pr_publish, in no space', action: pr_publish, agent: intern, expect: deny, source: workspace, preapproved: false, classes: [pr_publish]}

  - {name: defaults | a command, command: unlisted, expect: allow, source: default, preapproved: false}
  - {name: defaults | a write, write: unlisted, expect: allow, source: default, preapproved: false}
  - {name: defaults | a write outside the workspace, write: /unlisted, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | a read, read: unlisted, expect: allow, source: default, preapproved: false}
  - {name: defaults | a delete, delete: unlisted, expect: ask, source: default, preapproved: false}
  - {name: defaults | a host, network: unlisted.test, expect: deny, source: workspace, preapproved: false}
  - {name: defaults | a tool, tool: unlisted, expect: ask, source: default, preapproved: false}
  - {name: defaults | a change to the policy, write: policy.handrail, expect: ask, source: protected, preapproved: false}
  - {name: 'defaults | write_outside_worktree, in a read-only mode', action: write_outside_worktree, mode: plan, expect: deny, source: preset, preapproved: false, classes: [write_outside_worktree]}
  - {name: 'defaults | git_commit, in a read-only mode', action: git_commit, mode: plan, expect: deny, source: preset, preapproved: false, classes: [git_commit]}
  - {name: defaults | git_push, action: git_push, expect: ask, source: default, preapproved: false, classes: [git_push]}
  - {name: defaults | tracker_write, action: tracker_write, expect: ask, source: default, preapproved: false, classes: [tracker_write]}
  - {name: defaults | network_egress, action: network_egress, expect: allow, source: default, preapproved: false, classes: [network_egress]}
  - {name: 'defaults | network_egress, in a read-only mode', action: network_egress, mode: plan, expect: allow, source: default, preapproved: false, classes: [network_egress]}
  - {name: defaults | secret_access, action: secret_access, expect: allow, source: default, preapproved: false, classes: [secret_access]}
  - {name: 'defaults | secret_access, in a read-only mode', action: secret_access, mode: plan, expect: allow, source: default, preapproved: false, classes: [secret_access]}
  - {name: defaults | process_spawn, action: process_spawn, expect: allow, source: default, preapproved: false, classes: [process_spawn]}
  - {name: 'defaults | process_spawn, in a read-only mode', action: process_spawn, mode: plan, expect: deny, source: preset, preapproved: false, classes: [process_spawn]}
  - {name: defaults | workspace_mutation, action: workspace_mutation, expect: allow, source: default, preapproved: false, classes: [workspace_mutation]}
  - {name: 'defaults | workspace_mutation, in a read-only mode', action: workspace_mutation, mode: plan, expect: deny, source: preset, preapproved: false, classes: [workspace_mutation]}
  - {name: defaults | enclosure_control, action: enclosure_control, expect: allow, source: default, preapproved: false, classes: [enclosure_control]}
  - {name: 'defaults | enclosure_control, in a read-only mode', action: enclosure_control, mode: plan, expect: deny, source: preset, preapproved: false, classes: [enclosure_control]}
  - {name: defaults | every class at once, action: [file_delete, write_outside_worktree, git_commit, git_push, pr_create, pr_publish, tracker_write, network_egress, secret_access, package_install, process_spawn, workspace_mutation, enclosure_control], expect: deny, source: workspace, preapproved: false, classes: [enclosure_control, file_delete, git_commit, git_push, network_egress, package_install, pr_create, pr_publish, process_spawn, secret_access, tracker_write, workspace_mutation, write_outside_worktree]}
  - {name: defaults | with no approver, write: policy.handrail, approver: false, expect: deny, source: no_approver, preapproved: false}
  - {name: defaults | the result of orchestrate mode, tool: propose_orchestration, mode: orchestrate, expect: allow, source: pinned, preapproved: false}

links:
  links/e3812c1f: /home/dev/project/build
  build/a-link: /elsewhere
  links/f9875929: /home/dev/project
---
version: 1
policy: policy.handrail
git: {branch: main}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | inside: a match', command: git commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: one more word', command: git commit more, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: one fewer word', command: git, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: the sibling gitx', command: gitx commit, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: the sibling xgit', command: xgit commit, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: the sibling commitx', command: git commitx, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: the sibling xcommit', command: git xcommit, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: as the arguments of another program', command: expr git commit, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | outside: another word before commit', command: git other commit, expect: allow, source: default, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: by a system path', command: /usr/bin/git commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: another program of that name', command: other/git commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: with PATH set', command: PATH=other git commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: quoted, after another command', command: true && ""git commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: an option after the program', command: git --quiet commit, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | inside: in plan mode, at the hook stage', command: git commit, mode: plan, expect: deny, source: workspace, preapproved: false}
  - {name: 'command git commit deny when branch {main,release/*} | overlap: agent reviewer: action git_commit deny', command: git commit, agent: reviewer, expect: deny, source: agent, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: release/x}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | inside: when branch {main,release/*}: on release/x', command: git commit, expect: deny, source: workspace, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: release/y/z}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | inside: when branch {main,release/*}: on release/y/z', command: git commit, expect: deny, source: workspace, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: main2}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on main2', command: git commit, expect: allow, source: default, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: xmain}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on xmain', command: git commit, expect: allow, source: default, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: release2/x}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on release2/x', command: git commit, expect: allow, source: default, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: xrelease/x}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on xrelease/x', command: git commit, expect: allow, source: default, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: main/x}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on main/x', command: git commit, expect: allow, source: default, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: other}
cases:
  - {name: 'command git commit deny when branch {main,release/*} | outside: when branch {main,release/*}: on other', command: git commit, expect: allow, source: default, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: main, committed: [tests/golden/x, "tests/golden/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n"]}
cases:
  - {name: 'write path ./tests/** allow | overlap: write path ./tests/golden/** ask when committed', write: ./tests/golden/x, expect: ask, source: workspace, preapproved: false}

  - {name: 'write path ./tests/golden/** ask when committed | inside: a match', write: tests/golden/x, expect: ask, source: workspace, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | inside: odd characters', write: "tests/golden/.it's \"ø\" [$1]\n/.it's \"ø\" [$1]\n", expect: ask, source: workspace, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | inside: in chat mode, at the commit stage', write: tests/golden/x, stage: commit, expect: ask, source: workspace, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | inside: by deployer, who acts freely in release', write: tests/golden/x, agent: deployer, space: release, expect: allow, source: autonomy, preapproved: false}
  - {name: 'write path ./tests/golden/** ask when committed | overlap: agent reviewer: write path ** deny', write: ./tests/golden/x, agent: reviewer, expect: deny, source: agent, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: main, committed: [tests/golden]}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | inside: empty wildcards', write: tests/golden, expect: ask, source: workspace, preapproved: false}
---
version: 1
policy: policy.handrail
git: {branch: main}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | outside: when committed: a missing file', write: tests/golden/x, expect: allow, source: workspace, preapproved: true}
---
version: 1
policy: policy.handrail
files: [tests/golden/x]
git: {branch: main}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | outside: when committed: an untracked file', write: tests/golden/x, expect: allow, source: workspace, preapproved: true}
---
version: 1
policy: policy.handrail
git: {branch: main, committed: [tests/golden/x], modified: [tests/golden/x]}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | inside: when committed: a modified file', write: tests/golden/x, expect: ask, source: workspace, preapproved: false}
---
version: 1
policy: policy.handrail
files: {tests/golden/x: '', .gitignore: "/tests/golden/x\n"}
git: {branch: main}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | outside: when committed: an ignored file', write: tests/golden/x, expect: allow, source: workspace, preapproved: true}
---
version: 1
policy: policy.handrail
files: [tests/golden/x]
git: {branch: main}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | outside: when committed: a file that the agent made', write: tests/golden/x, session: {created: [tests/golden/x]}, expect: allow, source: workspace, preapproved: true}
---
version: 1
policy: policy.handrail
files: {tests/golden/x: '', .gitignore: "/tests/golden/x\n"}
git: {branch: main}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | outside: when committed: an ignored file that the agent made', write: tests/golden/x, session: {created: [tests/golden/x]}, expect: allow, source: workspace, preapproved: true}
---
version: 1
policy: policy.handrail
files: {.gitignore: "/tests/golden/x\n"}
git: {branch: main}
cases:
  - {name: 'write path ./tests/golden/** ask when committed | outside: when committed: a missing file that git would ignore', write: tests/golden/x, expect: allow, source: workspace, preapproved: true}
