# The system's package managers, its processes, and stores of secrets.
version: 1
programs:
  apt|apt-get|aptitude:
    does: none
    options: >-
      -y|--yes|--assume-yes -q|--quiet -f|--fix-broken -t|--target-release|--default-release=
      --no-install-recommends --purge --reinstall -d|--download-only -a|--host-architecture=
      -P|--build-profiles= -m|--ignore-missing|--fix-missing --auto-remove|--autoremove
    with:
      -o|--option=: dressing link
      -c|--config-file=: dressing read
      -s|--simulate|--dry-run|--just-print|--recon|--no-act: dry-run
    commands:
      install reinstall upgrade dist-upgrade|full-upgrade build-dep satisfy: &install
        does: package_install network_egress
        operands: link...
      remove purge autoremove autopurge: package_install
      update download source changelog: network_egress
  apt-cache dpkg-query: none
  add-apt-repository: {does: network_egress write:/etc/apt/sources.list.d, operands: link...}
  dpkg:
    with: {-i|--install -r|--remove -P|--purge --unpack --configure: package_install}
    operands: file...
  rpm:
    with: {-i|--install -U|--upgrade -e|--erase: package_install, -q|--query: dry-run}
    operands: link...
  dnf|yum|microdnf zypper apk snap flatpak port choco winget scoop:
    does: none
    options: -y|--assumeyes -q|--quiet --no-cache
    with: {-X|--repository= --repofrompath=: link}
    commands:
      install|in add reinstall upgrade update|up refresh groupinstall: *install
      remove|rm erase del uninstall autoremove: package_install
      search info makecache check-update: network_egress
  pacman yay:
    does: none
    with:
      -S|--sync -U|--upgrade: package_install network_egress
      -R|--remove: package_install
      -s|--search -i|--info: dry-run
  brew:
    does: none
    options: --cask --formula -q|--quiet -v|--verbose -f|--force
    commands:
      install|instal reinstall upgrade: *install
      tap: {operands: package_install+network_egress link}
      bundle: {<<: *install, commands: {check list: none, exec: {operands: launch}}}
      uninstall|uninstal|remove|rm untap link|ln unlink cleanup autoremove: package_install
      update|up search fetch outdated: network_egress
      list|ls info|abv doctor|dr: none
      sh ruby irb exec|x: opaque

  kill:
    does: none
    options: -s|-n|--signal=
    with: &signals {-9|-KILL|-SIGKILL: {means: --signal=KILL}}
  pkill killall: {does: none, options: --signal=, with: *signals}

  security:
    does: none
    commands: {find-generic-password find-internet-password dump-keychain export: secret_access}
  secret-tool pass gopass: secret_access
  sops:
    does: secret_access
    with: {-i|--in-place: in-place, --output=: write}
    operands: reformat...
    commands: {exec-env exec-file: {does: secret_access, operands: read shell}}
  age: {with: {-o|--output=: output, -i|--identity= -R|--recipients-file=: read}, operands: file...}
  op bw vault doppler infisical aws-vault:
    does: secret_access network_egress
    with: {--command=: shell}
    reader: after-dashes
