# Container engines. Inside a container, only asks and denies for commands and SQL hold.
version: 1
programs:
  docker podman nerdctl:
    syntax: private
    options: -D|--debug -l|--log-level=
    with:
      -c|--context= --tls --tlsverify --tlscacert= --tlscert=: redirects
      -H|--host=: daemon
      --config=: dressing
      --tlskey=: credential
      $DOCKER_HOST $CONTAINER_HOST: {means: --host}
      $DOCKER_CONTEXT: {means: --context}
    operands: file...
    commands:
      ps images inspect version info stats top port diff history events: none
      logs: &logs {does: none, options: -n|--tail= --since= --until= -f|--follow -t|--timestamps}
      run: &run {like: docker-run}
      create: *run
      exec: &exec
        does: enclosure_control
        syntax: ordered
        options: >-
          -d|--detach --detach-keys= -e|--env= -i|--interactive --privileged -t|--tty -u|--user=
          -w|--workdir=
        with: {--env-file=: env-file}
        operands: text remote
      stop restart kill:
        <<: &stop {does: enclosure_control, options: -s|--signal= -t|--timeout|--time= -a|--all}
        respell: items
      start pause unpause attach wait rename update commit tag: enclosure_control
      rm rmi:
        <<: &remove {does: enclosure_control, options: -f|--force -v|--volumes -l|--link -a|--all}
        respell: items
      build: &build
        does: enclosure_control
        options: >-
          --build-arg= --target= --platform= --no-cache --pull --progress= --label= --network=
          --cache-from= --cache-to= -q|--quiet --load --add-host= -m|--memory= --shm-size= --ulimit=
        with:
          -t|--tag=: build-tag
          -f|--file=: read
          --secret= --ssh=: build-secret
          -o|--output=: build-output
          --iidfile= --metadata-file=: write
          --push: network_egress
        operands: link
        respell: destroy
      pull: &pull
        does: enclosure_control network_egress
        options: --platform= -q|--quiet -a|--all-tags
        operands: image
      push: *pull
      unshare: {does: enclosure_control, operands: command}
      search: network_egress
      manifest: {does: network_egress, operands: text image...}
      login:
        does: network_egress write:~/.docker/config.json
        options: -u|--username= -p|--password= --password-stdin
        operands: url
      cp: &cp
        does: enclosure_control
        options: -a|--archive -L|--follow-link -q|--quiet
        reader: remote-ends
      save export: &save {does: enclosure_control, with: {-o|--output=: write}}
      load import: &load {does: enclosure_control, with: {-i|--input=: read}, operands: fetch}
      container:
        does: enclosure_control
        respell: management
        commands:
          ls|list|ps inspect stats top port diff: none
          logs: *logs
          run create: *run
          exec: *exec
          rm|remove: *remove
          cp: *cp
          export: *save
          stop restart kill: *stop
          start pause unpause attach wait rename update commit: enclosure_control
          prune: &prune {does: enclosure_control, options: -f|--force -a|--all --volumes --filter=}
      image:
        does: enclosure_control
        respell: management
        commands:
          ls|list inspect history: none
          build: {<<: *build, respell: management}
          pull push: *pull
          rm|remove: *remove
          save: *save
          load import: *load
          tag: enclosure_control
          prune: *prune
      buildx|builder:
        does: enclosure_control
        commands:
          ls inspect version du: none
          build|b: {<<: *build, respell: management}
          rm prune: *prune
      volume network system context plugin swarm service stack node secret config pod machine:
        does: enclosure_control
        commands:
          ls|list inspect df info events show ps logs: none
          rm|remove|down: {<<: *prune, respell: items}
          prune leave disable disconnect reset: *prune
          create: {does: enclosure_control, operands: file...}
          deploy|up:
            does: enclosure_control
            with: {-c|--compose-file=: read}
            operands: file...
      compose: {like: docker-compose}
  docker-run:
    does: enclosure_control
    syntax: ordered
    options: >-
      --add-host= --annotation= -a|--attach= --blkio-weight= --blkio-weight-device= --cap-add=
      --cap-drop= --cgroup-parent= --cgroupns= --cpu-count= --cpu-percent= --cpu-period=
      --cpu-quota= --cpu-rt-period= --cpu-rt-runtime= -c|--cpu-shares= --cpus= --cpuset-cpus=
      --cpuset-mems= -d|--detach --detach-keys= --device= --device-cgroup-rule= --device-read-bps=
      --device-read-iops= --device-write-bps= --device-write-iops= --dns= --dns-option=
      --dns-search= --domainname= --entrypoint= -e|--env= --expose= --gpus= --group-add=
      --health-cmd= --health-interval= --health-retries= --health-start-interval=
      --health-start-period= --health-timeout= --init -i|--interactive --io-maxbandwidth=
      --kernel-memory=
      --io-maxiops= --ip= --ip6= --ipc= --isolation= -l|--label= --link= --link-local-ip=
      --log-driver= --log-opt= --mac-address= -m|--memory= --memory-reservation= --memory-swap=
      --memory-swappiness= --name= --network-alias= --no-healthcheck --oom-kill-disable
      --oom-score-adj= --pid= --pids-limit= --platform= --privileged -p|--publish= -P|--publish-all
      --pull= -q|--quiet --read-only --restart= --rm --runtime= --security-opt= --shm-size=
      --sig-proxy --stop-signal= --stop-timeout= --storage-opt= --sysctl= --tmpfs= -t|--tty
      --ulimit= --use-api-socket -u|--user= --userns= --uts= --volume-driver= --volumes-from=
      -w|--workdir= -h|--hostname=
    with:
      -v|--volume= --mount=: mount
      --env-file=: env-file
      --label-file=: read
      --cidfile=: write
      --network|--net=: none
    operands: image remote
    reader: entrypoint
  docker-compose podman-compose:
    does: enclosure_control
    syntax: private
    options: -p|--project-name= --profile= --progress= --ansi= --parallel=
    with:
      --project-directory=: redirects
      -f|--file=: read
      --env-file=: env-file
      $COMPOSE_FILE: {means: --file}
      $COMPOSE_PROJECT_NAME: {means: --project-name}
      $COMPOSE_PROFILES: {means: --profile}
    commands:
      ps ls images top port version events stats volumes: none
      logs: *logs
      config|convert: {does: none, with: {-o|--output=: write}}
      up:
        does: enclosure_control
        options: >-
          -d|--detach --build --force-recreate --wait --scale= -V|--renew-anon-volumes -t|--timeout=
          -w|--watch -y|--yes
      down rm:
        does: enclosure_control
        options: -v|--volumes --remove-orphans --rmi= -t|--timeout= -f|--force -s|--stop
      run exec:
        does: enclosure_control
        syntax: ordered
        options: >-
          -d|--detach --rm -T|--no-tty|--no-TTY -i|--interactive -t|--tty -e|--env= -u|--user=
          -w|--workdir= -p|--publish= -P|--service-ports -l|--label= --name= --entrypoint= --no-deps
          --privileged --cap-add= --cap-drop= --pull= --index=
        with: {-v|--volume=: mount, --env-from-file=: read}
        operands: text remote
        reader: entrypoint
      pull push: enclosure_control network_egress
      cp: *cp
      stop restart kill: *stop
      build start create: enclosure_control
  kind k3d colima lima limactl vagrant lxc incus machinectl buildah ctr crictl:
    does: enclosure_control
    commands:
      version status list|ls get ps: none
      destroy delete|rm: *remove
      exec shell run: {does: enclosure_control, reader: remote-after-dashes}
      ssh: {does: enclosure_control, with: {-c|--command=: remote-text}, reader: remote-after-dashes}
  minikube k3s k0s microk8s:
    does: enclosure_control
    options: -p|--profile=
    commands:
      version status: none
      ssh: {does: enclosure_control, operands: remote-line}
      kubectl: {syntax: ordered, reader: subcommand-program}
  devcontainer:
    does: enclosure_control
    operands: file...
    commands:
      exec:
        does: enclosure_control
        options: --workspace-folder= --container-id= --config= --id-label= --remote-env=
        operands: remote
  act: {does: enclosure_control, operands: file...}
  skopeo crane oras: {does: network_egress, operands: text image+file...}
