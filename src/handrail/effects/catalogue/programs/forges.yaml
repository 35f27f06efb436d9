# GitHub's and GitLab's clients.
version: 1
programs:
  gh:
    always: network_egress
    options: >-
      -q|--jq= --json= -L|--limit= -w|--web --body= --title= --label= --assignee= --author=
      -S|--search= -y|--yes
    with:
      -R|--repo=: forge-project
      --hostname= $GH_HOST: host
      -F|--body-file|--notes-file=: read
      $GH_PAGER $PAGER $GH_EDITOR $EDITOR $GH_BROWSER $BROWSER: helper
    operands: file...
    commands:
      api: &api
        options: >-
          -f|--raw-field= -H|--header= -i|--include --paginate --slurp --silent --verbose --cache=
          -p|--preview= -t|--template=
        with: {-X|--method=: any-case, -F|--field=: field-file, --input=: read}
        reader: forge-api
      pr:
        commands:
          list|ls view status diff checks: {operands: forge-project}
          create|new:
            does: pr_create
            options: >-
              -a|--assignee= --attach= -B|--base= -b|--body= -d|--draft --dry-run -e|--editor
              -f|--fill --fill-first --fill-verbose -H|--head= -l|--label= -m|--milestone=
              --no-maintainer-edit -p|--project= --recover= -r|--reviewer= -T|--template=
              -t|--title= -w|--web
            with: {-F|--body-file=: read}
          merge:
            does: pr_publish
            options: >-
              --admin -A|--author-email= --auto -b|--body= -d|--delete-branch --disable-auto
              --match-head-commit= -m|--merge -r|--rebase -s|--squash -t|--subject=
            with: {-F|--body-file=: read}
          review:
            does: pr_publish
            options: -a|--approve -c|--comment -r|--request-changes -b|--body=
          comment edit: {does: pr_publish, options: -b|--body= -t|--title=}
          close reopen ready lock unlock: pr_publish
          revert: pr_create
          update-branch: git_push
          checkout|co: {does: workspace_mutation, with: {-f|--force: file_delete}}
      co: workspace_mutation
      help version completion: {always: none}
      issue:
        commands:
          list|ls view status: {operands: forge-project}
          create|new comment edit:
            does: tracker_write
            options: -b|--body= -t|--title= -l|--label= -a|--assignee= -m|--milestone=
          close reopen delete transfer pin unpin lock unlock: tracker_write
          develop: git_push
      label: {commands: {create edit delete clone: tracker_write}}
      project:
        commands:
          create edit close copy delete link unlink mark-template field-create field-delete:
            does: tracker_write
          item-add item-archive item-create item-delete item-edit: tracker_write
      repo:
        commands:
          clone: {operands: forge-project text..., reader: git-clone}
          create|new:
            options: --public --private --internal -c|--clone -d|--description= -s|--source=
            with: {--push: git_push}
          sync: git_push workspace_mutation
          fork set-default: workspace_mutation
          delete rename archive: git_push
      release:
        commands:
          create|new upload: {does: git_push, operands: text file...}
          edit delete delete-asset: git_push
          download:
            with: {-O|--output=: output}
            options: -p|--pattern= -D|--dir=
            reader: download
      run:
        commands:
          download: {options: -n|--name= -p|--pattern= -D|--dir=, reader: download}
      gist:
        commands: {create|new: {options: -d|--desc= -f|--filename= -p|--public, operands: read...}}
      auth:
        commands:
          token git-credential: {always: secret_access}
          status: {with: {-t|--show-token: secret_access}}
          setup-git: write:~/.gitconfig
      secret variable: {commands: {set: {with: {-f|--env-file=: read}}}}
      alias: {commands: {set import: write:~/.config/gh/config.yml}}
      config: {commands: {set: write:~/.config/gh/config.yml}}
      extension|ext|extensions: {commands: {install upgrade: package_install, exec: opaque}}
      codespace|cs: enclosure_control
  glab:
    always: network_egress
    options: --title= --description= --message= --label= -y|--yes
    with: {-R|--repo=: forge-project, --hostname= $GITLAB_HOST: host}
    operands: file...
    commands:
      api: *api
      mr:
        commands:
          create|new for:
            does: pr_create
            options: -t|--title= -d|--description=
            with: {--push -f|--fill: git_push}
          merge|accept approve revoke|unapprove note|comment update close reopen|open: pr_publish
          delete|del: pr_publish
          rebase: git_push
          checkout: workspace_mutation
      issue incident:
        commands: {create|new update note|comment close reopen|open delete|del: tracker_write}
      label milestone: {commands: {create|new edit delete: tracker_write}}
      repo|project:
        commands:
          clone: {operands: forge-project text..., reader: git-clone}
          delete archive transfer mirror: git_push
      release:
        commands: {create upload: {does: git_push, operands: text file...}, delete: git_push}
      auth:
        commands: {status: {with: {-t|--show-token: secret_access}}, git-credential: secret_access}
      token: secret_access
  hub: {like: git, commands: {pull-request: pr_create network_egress, api: *api}}
  jira:
    always: network_egress
    commands:
      issue|issues epic:
        commands: {create edit move assign comment delete link clone add remove: tracker_write}
