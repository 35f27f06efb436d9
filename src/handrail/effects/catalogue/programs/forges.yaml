version: 1
programs:
  gh:
    always: network_egress
    commands:
      api: {with: {-X|--method=: any-case}}
      pr: {commands: {create: pr_create, merge review: pr_publish}}
      issue: {commands: {create: tracker_write}}
