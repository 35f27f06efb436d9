# Programs that run another one in some special way, and are judged themselves as well.
version: 1
programs:
  watch:
    syntax: abbreviations
    options: >-
      -b|--beep -c|--color -C|--no-color -d|--differences=~ -e|--errexit -g|--chgexit -q|--equexit=
      -n|--interval= -p|--precise -r|--no-rerun -t|--no-title -w|--no-wrap
    with: {-x|--exec: {operands: command}}
    operands: line
  flock:
    syntax: abbreviations
    options: >-
      -s|--shared -x|-e|--exclusive -u|--unlock -n|--nonblock|--nb -w|--timeout|--wait=
      -E|--conflict-exit-code= -o|--close -F|--no-fork --verbose
    with: {-c|--command=: shell}
    operands: text command
  su runuser:
    does: interactive unset:*
    syntax: abbreviations
    options: -l|--login|- -m|-p|--preserve-environment -g|--group= -G|--supp-group= -P|--pty
    with:
      -c|--command= --session-command=: shell
      -s|--shell=: program
      -u|--user=: {operands: command}
    operands: text shell-script rest
  sg: # also a name of ast-grep
    does: interactive
    with: {-c=: shell}
    operands: text line
    commands: {run scan: {like: ast-grep}}
  script:
    does: interactive
    options: -a|--append -e|--return -f|--flush -q|--quiet -E|--echo= -t|--timing=~
    with:
      -c|--command=: shell
      -I|--log-in= -O|--log-out= -B|--log-io= -T|--log-timing=: write
    operands: write command
    default: typescript
  strace ltrace dtruss:
    options: -f|--follow-forks -c -t -T -v -y -q -e= -p|--attach= -s|--string-limit= -u|--user= -P=
    with: {-o|--output=: write}
    operands: command
  valgrind catchsegv rlwrap fakeroot faketty eatmydata torsocks proxychains dbus-run-session:
    operands: command
  proxychains4 tsocks gamemoderun prime-run optirun cpulimit trickle nocache daemonize:
    operands: command
  ssh-agent tini dumb-init: {options: -s -c -g -a= -t=, operands: command}
  faketime setarch gosu su-exec runcon: {operands: text command}
  arch: {syntax: words, options: -arm64 -x86_64 -arch=, operands: command}
  prlimit numactl chpst setpriv systemd-inhibit: {operands: command}
  xvfb-run:
    options: -a|--auto-servernum -n|--server-num= -s|--server-args= -w|--wait= -l|--listen-tcp
    with: {-e|--error-file=: write}
    operands: command
  sshpass: {options: -p= -P= -d= -e -v, with: {-f=: read}, operands: command}
  perf:
    does: none
    commands:
      stat record trace:
        options: -e|--event= -r|--repeat= -F|--freq= -p|--pid= -a -g -d
        with: {-o|--output=: write}
        operands: command
  gdb lldb: {does: none, with: {-ex|--ex|--eval-command= -o=: opaque, --args: {operands: command}}}
  hyperfine:
    options: >-
      -w|--warmup= -m|--min-runs= -M|--max-runs= -r|--runs= -N -i|--ignore-failure --style=
      -n|--command-name= -u|--time-unit= --show-output
    with:
      -s|--setup= -p|--prepare= -C|--conclude= -c|--cleanup= --reference=: shell
      -S|--shell=: program
      -L|--parameter-list== -P|--parameter-scan==: opaque
      --export-json= --export-csv= --export-markdown= --export-asciidoc=: write
    operands: shell...
  concurrently:
    options: -k|--kill-others -r|--raw -n|--names= -c|--prefix-colors= -p|--prefix= -s|--success=
    operands: shell...
  entr: {options: -a -c -d -n -p -r -z, with: {-s: {operands: line}}, operands: command}
  watchexec:
    options: -e|--exts= -w|--watch= -i|--ignore= -f|--filter= -r|--restart -c|--clear=~
    operands: line
  parallel:
    does: opaque
    options: -j|--jobs= -n|--max-args= -k|--keep-order -0|--null -I= --halt= --bar --eta
    operands: line
  at batch: {does: "shell-script:-", with: {-f=: read}}
  crontab:
    does: none
    options: -l -u=
    with: {-r: delete:/var/spool/cron/crontabs, -e: write:/var/spool/cron/crontabs}
    operands: crontab
  tmux:
    does: none
    syntax: private
    options: -2 -u
    with: {-c=: shell, -f=: read, -L= -S=: redirects}
    commands:
      new-session|new new-window|neww split-window|splitw respawn-pane|respawnp run-shell|run:
        options: -A -b -d -h -k -v -P -n= -s= -t= -x= -y= -F= -e= -l=
        with: {-c=: directory}
        operands: line
      send-keys|send paste-buffer|pasteb source-file|source if-shell|if pipe-pane|pipep: opaque
  screen:
    options: -d -m -D -L -r -x -ls -list -S= -t= -p=
    with: {-X: opaque, -c=: read}
    operands: command

  # These give the command another view of the file system, so its paths cannot be judged.
  chroot: {does: opaque enclosure_control, options: --userspec= --groups=, operands: text command}
  nsenter unshare firejail proot systemd-run sandbox-exec:
    does: enclosure_control interactive
    with: {--root=~ -R=: opaque}
    operands: command
  bwrap: opaque enclosure_control

  rtk: # shortens the output of the program that is named after it
    does: transparent
    options: -v|--verbose -u|--ultra-compact --skip-env
    operands: launch
    commands:
      proxy: {does: transparent, operands: launch}
      err test summary: {does: transparent, operands: line}
      run: {with: {-c|--command=: shell}, operands: line}
      read smart json log:
        options: -l|--level= -m|--max-lines= -n|--line-numbers -d|--depth=
        operands: read...
      lint: {like: eslint}
      env: secret_access
      init: protected
      gain discover session config rewrite deps verify help: none
  chamber saml2aws teller berglas esc:
    does: secret_access
    operands: file...
    reader: after-dashes
  envdir: {operands: read-tree command}
  cross-env: {does: assignments, operands: launch}
  cross-env-shell: {operands: line}
  dotenv|dotenv-cli:
    with: {-e= -f|--file=: env-file, -o|--override -v=: redirects, -p= --debug: read:.env}
    operands: launch
    does: env-file:.env
    commands: {run: {does: env-file:.env, operands: launch}, list get: read:.env secret_access}
  env-cmd:
    options: -e|--environments= --fallback --no-override --silent --verbose -x|--expand-envs
    with: {-f|--file=: read, --use-shell: {operands: line}}
    operands: launch
  dotenvx:
    does: none
    with: {-f|--env-file=: read}
    commands: {run: {does: env-file:.env, reader: after-dashes}, get decrypt: read:.env secret_access}
  devbox railway: {does: none, commands: {run: {operands: launch}}}
  nx tox: {operands: file..., commands: {exec: {reader: after-dashes}}}
  direnv: {does: none, commands: {exec: {operands: text launch}}}
  mise|rtx:
    does: none
    with: {-C|--cd=: directory}
    commands:
      exec|x: {with: {-c|--command=: shell}, reader: after-dashes}
      install|i use|u upgrade|up: package_install network_egress
      run|r: {options: -f|--force -j|--jobs= -q|--quiet -c|--continue-on-error, operands: file...}
  asdf pyenv rbenv nodenv:
    does: none
    commands: {exec: {operands: launch}, install: package_install network_egress}
  nvm:
    does: none
    commands:
      exec: {options: --silent, operands: text launch}
      install: package_install network_egress
  fnm volta:
    does: none
    commands:
      exec run: {options: --using= --node= --npm= --pnpm= --yarn= --env=, operands: launch}
      install: package_install network_egress
  xcrun:
    syntax: words
    options: -sdk= -toolchain=
    with: {-f|-find: {operands: text...}}
    operands: launch
  nix-env:
    does: none
    with:
      -i|--install -u|--upgrade: package_install network_egress
      -e|--uninstall: package_install
  nix-shell:
    does: package_install network_egress
    with: {--run= --command=: shell}
  nix:
    does: none
    commands:
      develop shell:
        does: package_install network_egress
        with: {-c|--command: {does: last, operands: command}}
      run: {does: package_install network_egress, reader: flake-program}
      profile: package_install network_egress

  # These describe the command that follows, and do not run it.
  tldr cheat: none
