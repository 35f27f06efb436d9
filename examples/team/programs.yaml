# The team's own deployment tool, so that rules see what it reads, writes and reaches.
version: 1
programs:
  shipit:
    does: none
    options: -e|--env=
    with:
      --report=: write
    commands:
      status: none
      rollout: network_egress enclosure_control
