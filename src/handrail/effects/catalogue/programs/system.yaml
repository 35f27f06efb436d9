# The system's package managers, and stores of secrets.
version: 1
programs:
  apt|apt-get|aptitude:
    does: none
    options: >-
      -y|--yes|--assume-yes -q|--quiet -f|--fix-broken -t|--target-release= --no-install-recommends
      --purge --reinstall -d|--download-only
    with:
      -o|--option=: dressing link
      -c|--config-file=: dressing read
      -s|--simulate|--dry-run: dry-run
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
  dnf|yum|microdnf zypper apk snap flatpak port:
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
      install reinstall upgrade bundle tap: *install
      uninstall|remove|rm untap link|ln unlink cleanup autoremove: package_install
      update search fetch outdated: network_egress
      sh ruby irb: opaque

  security:
    does: none
    commands: {find-generic-password find-internet-password dump-keychain export: secret_access}
  secret-tool pass gopass: secret_access
  sops:
    does: secret_access
    with: {-i|--in-place: in-place, --output=: write}
    operands: reformat...
  op bw vault doppler: {does: secret_access network_egress, reader: after-dashes}
