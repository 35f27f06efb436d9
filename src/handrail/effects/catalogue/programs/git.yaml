# Git. Its larger subcommands are in the `git-*.yaml` files, under the names of their manual pages.
version: 1
programs:
  git:
    syntax: private abbreviations
    options: >-
      --no-replace-objects --no-lazy-fetch --list-cmds=~ --glob-pathspecs --noglob-pathspecs
      --icase-pathspecs
    with:
      -p|--paginate --bare --attr-source=: redirects
      -C=: directory harmless
      -P|--no-pager --no-optional-locks --no-advice --literal-pathspecs: harmless
      -c=: dressing git-setting
      --config-env=: dressing git-variable-setting
      --work-tree=: dressing directory
      --git-dir= --namespace= --exec-path=~: dressing
      $GIT_PAGER $PAGER $GIT_EDITOR $EDITOR $VISUAL $GIT_SEQUENCE_EDITOR: helper
      $GIT_SSH_COMMAND: remote-shell
      $GIT_SSH $GIT_ASKPASS $SSH_ASKPASS $GIT_EXTERNAL_DIFF $GIT_PROXY_COMMAND: helper
      $GIT_CONFIG_COUNT: git-numbered-settings
      $GIT_CONFIG_PARAMETERS: opaque
      $http_proxy $https_proxy $HTTP_PROXY $HTTPS_PROXY $all_proxy $ALL_PROXY: url
    operands: file...
    reader: git-alias
    commands:
      rev-parse merge-base name-rev show-ref check-ignore count-objects cherry: none safe-options
      describe:
        does: none
        options: >-
          --contains --debug --all --tags --long --first-parent --abbrev=~ --exact-match
          --candidates= --match= --exclude= --always --dirty=~ --broken=~ --no-*
      ls-tree:
        does: none
        options: >-
          -d -r -t -z -l|--long --name-only --name-status --object-only --full-name --full-tree
          --format= --abbrev=~
      for-each-ref:
        does: none
        options: >-
          -s|--shell -p|--perl --python --tcl --omit-empty --count= --format= --start-after=
          --color=~ --exclude= --sort= --points-at= --merged=~ --no-merged=~ --contains=~
          --no-contains=~ --ignore-case --stdin --include-root-refs
      ls-files: {like: git-ls-files}
      version: {does: none, options: --build-options}
      check-attr check-ref-format check-mailmap var show-branch: none
      verify-commit verify-tag verify-pack patch-id stripspace merge-tree get-tar-commit-id: none
      help: {does: none, with: {-w|--web: network_egress}}
      status: {like: git-status}
      log whatchanged: {like: git-log}
      rev-list: {like: git-rev-list}
      range-diff: {like: git-log, options: --creation-factor= --dual-color --max-memory=}
      shortlog:
        like: git-revision-options
        options: -n|--numbered -s|--summary -c|--committer -e|--email -w=~ --group=
      diff diff-tree diff-index diff-files: {like: git-diff}
      show: {like: git-log, reader: git-show}
      cat-file: {like: git-cat-file}
      difftool: {like: git-diff, with: {-x|--extcmd=: shell, -t|--tool=: program}}
      blame annotate: {like: git-blame}
      grep: {like: git-grep}
      fsck: {does: none, with: {--lost-found: workspace_mutation}}
      hash-object:
        options: -t= --stdin --stdin-paths --filters --no-filters --literally --path=
        with: {-w: workspace_mutation}
        operands: read...
        reader: git-hash-object
      reflog:
        like: git-log
        commands: {show: {like: git-log}, list exists: none, expire delete drop: workspace_mutation}
      archive: {like: git-archive}
      format-patch: {like: git-format-patch}
      bundle:
        does: none
        commands:
          create: {like: git-revision-options, operands: output text..., reader: git-export}
          unbundle: workspace_mutation
      fast-export: {like: git-revision-options, reader: git-export}
      bugreport diagnose: {does: write:git-bugreport.txt, with: {-o|--output-directory=: write}}
      interpret-trailers: {options: --trailer=, with: {--in-place: in-place}, operands: source...}

      add|stage: {like: git-add}
      commit: {like: git-commit}
      commit-tree fast-import: git_commit
      rm: {like: git-rm}
      mv: {like: git-mv}
      clean: {like: git-clean}
      reset: {like: git-reset}
      restore: {like: git-restore}
      checkout: {like: git-checkout}
      switch: {like: git-switch}
      branch: {like: git-branch}
      tag: {like: git-tag}
      stash: {like: git-stash}
      merge: {like: git-merge}
      rebase: {like: git-rebase}
      cherry-pick revert: {like: git-cherry-pick}
      apply: {like: git-apply}
      am:
        like: git-apply
        does: git_commit workspace_mutation
        options: -r|--continue|--resolved --abort --skip --quit --show-current-patch=~
      config: {like: git-config}
      init:
        does: workspace_mutation
        options: -b|--initial-branch= -q|--quiet --bare
        with: {--template=: protected, --separate-git-dir=: write}
        operands: new-directory
      worktree:
        does: none
        commands:
          list: {does: none, options: --porcelain -v|--verbose --expire= -z}
          add:
            does: workspace_mutation
            options: -b= -B= -f|--force -d|--detach --reason=
            operands: git-new-worktree text
          remove: {does: workspace_mutation, with: {-f|--force: file_delete}, operands: write}
          move: {does: workspace_mutation, operands: write write}
          prune lock unlock repair: workspace_mutation
      bisect:
        does: workspace_mutation
        commands:
          log terms: none
          start good bad new old: {does: workspace_mutation, reader: git-bisect}
          run: {does: workspace_mutation, operands: command}
          visualize|view: opaque
      notes:
        does: none
        options: --ref= -m|--message=
        with: {-F|--file=: read}
        commands: {add append copy edit merge remove prune: workspace_mutation}
      sparse-checkout:
        does: workspace_mutation
        options: --cone --no-cone --sparse-index --no-sparse-index --skip-checks --stdin
        commands:
          list check-rules: none
          set init: {does: workspace_mutation, reader: git-sparse-checkout}
      symbolic-ref:
        options: -q|--quiet --short --recurse --no-recurse -m=
        with: {-d|--delete: workspace_mutation}
        operands: text workspace_mutation
      update-ref write-tree mktag mktree replace mergetool flow: workspace_mutation
      update-index:
        does: workspace_mutation
        options: >-
          -q --ignore-submodules --add --replace --remove --force-remove --unmerged --refresh
          --really-refresh --cacheinfo= --chmod= --assume-unchanged --no-assume-unchanged
          --skip-worktree --no-skip-worktree --info-only -z --stdin --index-info --unresolve
          -g|--again --ignore-missing --verbose --index-version= --split-index
        reader: git-update-index
      rerere: {does: workspace_mutation, commands: {status diff remaining: none}}
      gc repack pack-refs maintenance commit-graph filter-repo: workspace_mutation
      prune prune-packed: {does: workspace_mutation, with: {-n|--dry-run: dry-run}}
      read-tree:
        does: workspace_mutation
        options: -m -u -i --empty --prefix= --trivial --aggressive -v|--verbose -q|--quiet
        with: {--reset: file_delete, -n|--dry-run: dry-run, --index-output=: write}
        reader: git-read-tree
      checkout-index:
        does: workspace_mutation
        options: -a|--all -u|--index -q|--quiet -z --stdin
        with: {-f|--force: file_delete, --prefix=: unpack}
        operands: write...
        reader: git-checkout-index
      merge-file: {options: -L=, with: {-p|--stdout: dry-run}, operands: read+write read...}
      filter-branch:
        does: workspace_mutation git_commit
        with:
          --setup= --env-filter= --tree-filter= --index-filter= --parent-filter=: shell
          --msg-filter= --commit-filter= --tag-name-filter=: shell
      hook for-each-repo merge-index instaweb daemon: opaque
      credential: {does: none, commands: {fill: secret_access}}
      credential-store credential-cache credential-osxkeychain: secret_access

      push: {like: git-push}
      send-pack http-push: {like: git-push}
      fetch fetch-pack: {like: git-fetch}
      pull: {like: git-pull}
      clone: {like: git-clone}
      ls-remote: {like: git-ls-remote}
      remote: {like: git-remote}
      submodule: {like: git-submodule}
      send-email imap-send: {does: network_egress, with: {--smtp-server=: host}, operands: file...}
      svn:
        does: network_egress workspace_mutation
        operands: link...
        commands: {dcommit: git_push network_egress}
      subtree:
        does: workspace_mutation
        options: -P|--prefix= -m|--message= --squash
        commands:
          push: {does: git_push network_egress, operands: repository text...}
          add pull:
            does: git_commit workspace_mutation network_egress
            operands: repository text...
      lfs:
        does: none
        commands:
          push: git_push network_egress
          fetch: network_egress
          pull: network_egress workspace_mutation
          clone: {like: git-clone}
          install uninstall update: workspace_mutation protected
          track untrack: {operands: workspace_mutation...}
          checkout migrate prune: workspace_mutation
