version: 1
programs:
  git:
    syntax: private abbreviations
    with:
      -C=: directory harmless
      -P|--no-pager: harmless
      -c=: dressing
    commands:
      status log diff add: none
      commit: {does: git_commit, options: -m|--message= -a|--all}
      push:
        does: git_push network_egress
        options: -f|--force -d|--delete -u|--set-upstream --force-with-lease=~
        operands: repository text...
        respell: refspecs
      clean: file_delete
      switch stash worktree: workspace_mutation
      reset: {does: workspace_mutation, with: {--hard: file_delete}}
