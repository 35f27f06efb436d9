# Git subcommands that stay in the repository.
version: 1
programs:
  git-status:
    does: none
    options: >-
      -v|--verbose -s|--short -b|--branch --show-stash --ahead-behind --porcelain=~ --long -z|--null
      -u|--untracked-files=~ --ignored=~ --ignore-submodules=~ --column=~ --no-renames
      -M|--find-renames=~
  git-log:
    does: none
    options: >-
      -n|--max-count= --skip= --since|--after= --until|--before= --author= --committer= --grep=
      --all --oneline --graph --decorate=~ --format=~ --pretty=~ --date= --stat=~ --numstat
      --shortstat --name-only --name-status --follow --reverse --merges --no-merges --first-parent
      --abbrev-commit -S= -G= -M|--find-renames=~ -C|--find-copies=~ --diff-filter=
      --color=~ --no-color -w|--ignore-all-space -b -i -s|--no-patch -z --cached|--staged --check
      --quiet --exit-code --no-ext-diff --ext-diff --count -m
    with:
      -p|-u|--patch -U|--unified=~ --word-diff=~ --color-words=~ --patch-with-stat --cc -c:
        operands: git-revision...
      -L=: git-revision
      --output=: write
      -O=: read
  git-diff:
    like: git-log
    with: {--no-index: {operands: read-tree...}}
    operands: git-revision...
  git-blame:
    options: >-
      --incremental -b --root --show-stats --progress --score-debug -f|--show-name -n|--show-number
      -p|--porcelain --line-porcelain -c -t -l -s -e|--show-email -w --ignore-rev= --color-lines
      --color-by-age --minimal -C=~ -M=~ -L= --abbrev=~
    with: {--contents= -S= --ignore-revs-file=: read, --output=: write}
    operands: git-revision...
  git-grep:
    options: >-
      --cached --no-index --untracked --exclude-standard --recurse-submodules -v|--invert-match
      -i|--ignore-case -w|--word-regexp -a|--text -I --textconv -r|--recursive --max-depth=
      -E|--extended-regexp -G|--basic-regexp -F|--fixed-strings -P|--perl-regexp -n|--line-number
      --column -h -H --full-name -l|--files-with-matches --name-only -L|--files-without-match
      -z|--null -o|--only-matching -c|--count --color=~ --break --heading -C|--context=
      -B|--before-context= -A|--after-context= --threads= -p|--show-function -W|--function-context
      -e= --and --or --not -q|--quiet --all-match --ext-grep -m|--max-count=
    with: {-f=: read, -O|--open-files-in-pager=~: helper, --no-exclude-standard: none}
    reader: git-grep
  git-archive:
    options: --format= --prefix= -l|--list -v|--verbose
    with:
      -o|--output=: write
      --add-file=: read
      --remote=: repository network_egress
      --exec=: shell
    operands: text file...
  git-format-patch:
    options: -n|--numbered --subject-prefix= -v|--reroll-count= --stdout --cover-letter
    with: {-o|--output-directory=: new-directory, --output=: write}
    reader: git-format-patch

  git-add:
    does: workspace_mutation
    options: >-
      -v|--verbose -i|--interactive -p|--patch -e|--edit -f|--force -u|--update --renormalize
      -N|--intent-to-add -A|--all|--no-ignore-removal --ignore-removal --refresh
      --ignore-errors --ignore-missing
      --sparse --chmod= --pathspec-from-file= --pathspec-file-nul
    with: {-n|--dry-run: dry-run}
    reader: git-add
  git-commit:
    does: git_commit
    options: >-
      -q|--quiet -v|--verbose --author= --date= -m|--message= -c|--reedit-message=
      -C|--reuse-message= --fixup= --squash= --reset-author --trailer= -s|--signoff -e|--edit
      --cleanup= --status -S|--gpg-sign=~ -a|--all -i|--include --interactive -p|--patch -o|--only
      -n|--no-verify --short --branch --ahead-behind --porcelain --long -z|--null --amend
      --no-post-rewrite -u|--untracked-files=~ --pathspec-from-file= --pathspec-file-nul
      --allow-empty --allow-empty-message --no-edit --no-gpg-sign
    with: {-F|--file= -t|--template=: read, --dry-run: dry-run}
  git-rm:
    does: workspace_mutation
    options: >-
      -q|--quiet --cached -f|--force -r --ignore-unmatch --sparse --pathspec-from-file=
      --pathspec-file-nul
    with: {-n|--dry-run: dry-run}
    reader: git-rm
  git-mv:
    does: workspace_mutation
    options: -f|--force -k -v|--verbose --sparse
    with: {-n|--dry-run: dry-run}
    reader: move
  git-clean:
    does: file_delete
    options: -f|--force -d -x -X -q|--quiet -i|--interactive -e|--exclude=
    with: {-n|--dry-run: dry-run}
    reader: git-clean
  git-reset:
    does: workspace_mutation
    options: >-
      -q|--quiet --no-refresh --mixed --soft --merge --keep --recurse-submodules=~ -p|--patch
      -N|--intent-to-add --pathspec-from-file= --pathspec-file-nul
    with: {--hard: file_delete}
  git-restore:
    does: workspace_mutation
    options: >-
      -s|--source= -S|--staged -W|--worktree --ignore-unmerged --overlay -q|--quiet
      --recurse-submodules=~ --progress -m|--merge --conflict= -2|--ours -3|--theirs -p|--patch
      --ignore-skip-worktree-bits --pathspec-from-file= --pathspec-file-nul
    reader: git-restore
  git-checkout:
    does: workspace_mutation
    options: >-
      -b= -B= -l --guess --overlay -q|--quiet --recurse-submodules=~ --progress -m|--merge
      --conflict= -d|--detach -t|--track=~ --orphan= --overwrite-ignore --ignore-other-worktrees
      -2|--ours -3|--theirs --ignore-skip-worktree-bits --pathspec-from-file= --pathspec-file-nul
    with: {-f|--force -p|--patch: file_delete}
    reader: git-checkout
  git-switch:
    does: workspace_mutation
    options: >-
      -c|--create= -C|--force-create= --guess -q|--quiet --recurse-submodules=~ --progress
      -m|--merge --conflict= -d|--detach -t|--track=~ --orphan= --overwrite-ignore
      --ignore-other-worktrees
    with: {-f|--force|--discard-changes: file_delete}
  git-branch:
    options: >-
      -v|--verbose -q|--quiet -t|--track=~ --color=~ -r|--remotes --abbrev=~ -a|--all --show-current
      --create-reflog -f|--force --column=~ --sort= -i|--ignore-case --recurse-submodules --format=
    with:
      -l|--list --contains= --no-contains= --merged= --no-merged= --points-at=: {operands: text...}
      -d|--delete -m|--move -c|--copy -u|--set-upstream-to= --unset-upstream: workspace_mutation
      --edit-description: workspace_mutation
      -D: {means: --delete --force}
      -M: {means: --move --force}
      -C: {means: --copy --force}
    operands: workspace_mutation...
  git-tag:
    options: >-
      -a|--annotate -m|--message= -e|--edit -s|--sign --cleanup= -u|--local-user= -f|--force
      --create-reflog --column=~ --sort= --format= --color=~ -i|--ignore-case
    with:
      -l|--list -n=~ -v|--verify --contains= --no-contains= --merged= --no-merged= --points-at=:
        operands: text...
      -d|--delete: workspace_mutation
      -F|--file=: read
    operands: workspace_mutation...
  git-stash:
    does: workspace_mutation
    options: >-
      -m|--message= -u|--include-untracked -a|--all -k|--keep-index -p|--patch -q|--quiet
      -S|--staged
    commands:
      list show: {like: git-log}
      push save pop apply branch create store: workspace_mutation
      drop clear: workspace_mutation file_delete
  git-merge:
    does: workspace_mutation
    options: >-
      -n --stat --summary --log=~ --squash --commit -e|--edit --cleanup= --ff --ff-only
      --rerere-autoupdate --verify-signatures -s|--strategy= -X|--strategy-option= -m|--message=
      --into-name= -v|--verbose -q|--quiet --abort --quit --continue --allow-unrelated-histories
      --progress -S|--gpg-sign=~ --autostash --overwrite-ignore --signoff --no-verify --no-ff
      --no-edit --no-commit
    with: {-F|--file=: read}
  git-rebase:
    does: workspace_mutation
    options: >-
      --onto= --keep-base --no-verify -q|--quiet -v|--verbose -n|--no-stat --signoff
      --committer-date-is-author-date --reset-author-date -C= --ignore-whitespace --whitespace=
      -f|--force-rebase --no-ff --continue --skip --abort --quit --edit-todo --show-current-patch
      --apply -m|--merge -i|--interactive --rerere-autoupdate --empty= --autosquash --update-refs
      -S|--gpg-sign=~ --autostash -r|--rebase-merges=~ --fork-point -s|--strategy=
      -X|--strategy-option= --root --reschedule-failed-exec --reapply-cherry-picks
    with: {-x|--exec=: shell}
  git-cherry-pick:
    does: workspace_mutation git_commit
    options: >-
      --quit --continue --abort --skip --cleanup= -n|--no-commit -e|--edit -s|--signoff
      -m|--mainline= --rerere-autoupdate --strategy= -X|--strategy-option= -S|--gpg-sign=~ -x --ff
      --allow-empty --allow-empty-message --keep-redundant-commits
  git-apply:
    options: >-
      --exclude= --include= -p= --no-add --index -N|--intent-to-add --cached --unsafe-paths --apply
      -3|--3way -z -C= --whitespace= --ignore-space-change --ignore-whitespace -R|--reverse
      --unidiff-zero --reject --allow-overlap -v|--verbose -q|--quiet --inaccurate-eof --recount
      --directory= --allow-empty
    with: {--check --stat --numstat --summary: dry-run, --build-fake-ancestor=: write}
    reader: git-apply
  git-config:
    options: >-
      --global --system --local --worktree -f|--file= --blob= --get --get-all --get-regexp
      --get-urlmatch --get-color -l|--list --add --replace-all --unset --unset-all --rename-section
      --remove-section -e|--edit -t|--type= --bool --int --path --default= --comment= --value= --all
      -z|--null --name-only --show-origin --show-scope --includes --fixed-value
    reader: git-config
    commands: {get list set unset edit rename-section remove-section: {reader: git-config}}
