# Other languages, and build tools. What a build does inside is not on its command line.
version: 1
programs:
  cargo:
    syntax: toolchain
    options: >-
      --locked --offline --frozen -p|--package= --workspace|--all -r|--release --profile= --lib
      -F|--features= --all-features --no-default-features --target= --all-targets --bin= --example=
      --test= -j|--jobs= --message-format= --exclude= --bench= --bins --examples --tests --benches
      --doc --no-run --no-fail-fast --keep-going -V --ignore-rust-version --future-incompat-report
    with:
      --registry=: redirects
      -Z=: unchecked
      -q|--quiet -v|--verbose --color=: harmless
      --config=: dressing file
      --manifest-path=: project-code
      -C=: directory
      --target-dir= --artifact-dir=: write
      --index= --git=: url
      $CARGO_TARGET_DIR $CARGO_BUILD_TARGET_DIR: {means: --target-dir}
      $CARGO_BUILD_TARGET: {means: --target}
      $CARGO_REGISTRY_DEFAULT: {means: --registry}
    operands: file...
    commands:
      build|b check|c run|r: {operands: file...}
      doc|d metadata: {options: --no-deps --format-version=, operands: file...}
      tree: {options: -i|--invert= -e|--edges= -d|--duplicates --depth=, operands: file...}
      test|t bench: # after `--` come the test harness's options
        syntax: endless
        options: >-
          --nocapture|--no-capture --show-output --ignored --include-ignored --exact --list --skip=
          --test-threads= --format=
        with: {--logfile=: write}
        operands: file...
      clippy: # after `--` come the compiler's options
        does: none
        syntax: endless
        options: --no-deps --allow-dirty --allow-staged -A|--allow= -W|--warn= -D|--deny= --forbid=
        with: {--fix: workspace_mutation}
      fmt:
        does: in-place workspace_mutation
        syntax: endless
        with: {--check: dry-run}
        operands: reformat...
      fix: workspace_mutation
      install binstall:
        does: package_install network_egress
        options: --version= --path= -f|--force --branch= --tag= --rev=
        with: {--root=: write, --list: dry-run}
      add: {does: package_install network_egress, with: {-n|--dry-run: dry-run}}
      uninstall remove|rm: package_install
      update fetch search info yank generate-lockfile: network_egress
      owner: {does: network_egress, options: -a|--add= -r|--remove= -l|--list}
      publish: {does: network_egress, options: -n|--dry-run --allow-dirty --no-verify}
      login: network_egress write:~/.cargo/credentials.toml
      vendor: {does: network_egress, options: -s|--sync=, operands: unpack, default: vendor}
      new init:
        does: workspace_mutation
        options: --name= --vcs= --edition= --bin
        operands: write+new-directory
        default: .
      clean: {does: delete-tree:target, with: {-n|--dry-run: dry-run}}
      watch: {does: none, with: {-s|--shell=: shell}, reader: after-dashes}
  rustup:
    does: none
    commands:
      run: {options: --install, operands: text launch}
      install update: package_install network_egress
      default: {operands: package_install+network_egress}
      toolchain component target self:
        does: none
        commands: {install|add uninstall|remove update: package_install network_egress}
  go:
    does: none
    syntax: words
    options: >-
      -v -x -a -n -race -cover -short -json -u -tags= -mod= -p= -run= -bench=
      -count= -timeout= -skip= -list= -fuzz= -fuzztime= -benchtime= -cpu= -parallel= -shuffle= -vet=
      -covermode= -coverpkg= -buildmode= -trimpath -failfast -benchmem -fullpath -buildvcs=~
    with:
      -ldflags= -gcflags= -asmflags=: unchecked # these can name a linker, or a file to write
      -C=: directory
      -o= -coverprofile= -cpuprofile= -memprofile= -blockprofile= -mutexprofile= -trace=: write
      -outputdir= -pkgdir=: write
      -modfile= -overlay=: read
      -exec= -toolexec= -vettool=: shell
      $GOPROXY: link
      $GOFLAGS: options
    commands:
      build vet: {operands: file..., respell: items}
      test: {options: -c, with: {-args: last unchecked}, operands: file..., respell: items}
      list: {options: -f= -m -deps -e -test -find -versions -retracted, operands: file...}
      doc: {options: -all -c -cmd -src, operands: file...}
      version tool clean: {operands: file...}
      generate: {does: workspace_mutation, operands: file...}
      fmt fix: {does: in-place workspace_mutation, operands: reformat...}
      work: {does: none, commands: {init use edit sync: write:go.work}}
      run: {operands: go-package rest}
      get install: package_install network_egress
      mod:
        does: none
        commands: {download tidy vendor: package_install network_egress, init edit: write:go.mod}
      env: {does: none, with: {-w -u: write:~/.config/go/env}}
  gem:
    does: none
    syntax: abbreviations short-commands
    with: {-s|--source= --host= -p|--http-proxy=: link}
    commands:
      install|i update:
        does: package_install network_egress
        options: -v|--version= -f|--force
        with: {-i|--install-dir= -n|--bindir=: write}
      uninstall: {does: package_install, options: -a|--all -x|--executables -v|--version=}
      pristine cleanup: package_install
      push fetch search yank owner signin|login outdated: network_egress
      exec: {does: package_install network_egress, operands: launch}
      build: {with: {-o|--output=: write}, operands: file...}
      cert check contents dependency environment help info list lock open sources: none
      signout|logout specification stale unpack which: none
  bundle|bundler:
    does: package_install network_egress
    syntax: short-commands
    options: -v|--version
    commands:
      exec|e|ex|exe: {operands: launch}
      remove clean pristine: package_install
      install|i update add:
        does: package_install network_egress
        with: {-s|--source= --git=: link}
      list|ls show info init check|c config version platform help: none
  composer:
    does: none
    syntax: short-commands any-case
    options: -n|--no-interaction -q|--quiet
    with: {-d|--working-dir=: directory}
    commands:
      install|i update|u|upgrade require|r remove|rm|uninstall reinstall create-project global:
        does: package_install network_egress
      self-update|selfupdate: package_install network_egress
      exec: {operands: launch}
      run|run-script show info: none
  cpan cpanm: {does: package_install network_egress, operands: link...}
  luarocks opam cabal stack pod conan vcpkg:
    operands: file...
    commands:
      install update upgrade: {does: package_install network_egress, operands: link...}
      remove|uninstall: package_install
      upload publish trunk: {does: network_egress, operands: file...}
  mix:
    options: >-
      --only= --exclude= --include= --seed= --trace --stale --failed --cover --max-failures=
      --max-cases= --slowest= --timeout= --warnings-as-errors --no-start --color --no-color
    operands: file...
    commands:
      deps.get deps.update: package_install network_egress
      hex.publish: network_egress
      format:
        does: in-place workspace_mutation
        with: {--check-formatted --dry-run: dry-run}
        operands: reformat...
  dart flutter:
    operands: file...
    commands:
      format: {does: in-place workspace_mutation, operands: reformat...}
      pub|packages:
        does: none
        commands:
          add get upgrade|update downgrade remove global: package_install network_egress
          publish|lish|lush: {does: network_egress, options: -f|--force -n|--dry-run}
  rspec:
    options: >-
      -f|--format= -e|--example= -E|--example-matches= -t|--tag= -P|--pattern= --exclude-pattern=
      -b|--backtrace -p|--profile -w|--warnings --color --no-color --force-color --order= --seed=
      --fail-fast --no-fail-fast --only-failures -n|--next-failure --dry-run --bisect -v
    with:
      -o|--out= --deprecation-out=: write
      -r|--require= -I=: project-code
      -O|--options=: settings
      --init: write:.rspec write:spec/spec_helper.rb
    operands: file...
  phpunit:
    options: >-
      --filter= --testsuite= --group= --exclude-group= --testdox --colors=~ --stop-on-* --fail-on-*
      --display-* --list-tests --list-groups --list-suites --no-* --order-by= --debug -v|--verbose
    with:
      --coverage-text=~ --coverage-*= --log-*= --testdox-*= --cache-directory=: write
      -c|--configuration=: settings
      --bootstrap=: project-code
    operands: file...
  swift:
    operands: file...
    commands:
      test build:
        options: >-
          -c|--configuration= -v|--verbose -q|--quiet -j|--jobs= --filter= --skip= --skip-build
          --parallel --no-parallel --num-workers= --enable-code-coverage -l|--list-tests
        with: {--xunit-output= --scratch-path|--build-path= --cache-path=: write}
        operands: file...
  php:
    options: -d= -c= -n -S= -t=
    with:
      -r=: {does: code, operands: rest}
      -f=: {does: read, operands: rest}
      -v -m -i -S= --ini: {operands: text...}
      -l: {operands: read...}
    operands: script rest
    default: "-"
  lua luajit Rscript julia osascript:
    options: --project=~ --vanilla
    with: {-e=: {does: code, operands: rest}, -v: {operands: text...}}
    operands: script rest
    default: "-"
  dotnet:
    operands: file...
    commands:
      build publish pack new: {with: {-o|--output=: write}, operands: file...}
      test:
        options: >-
          -c|--configuration= -f|--framework= -v|--verbosity= -t|--list-tests --filter= --no-build
          --no-restore --nologo --blame --collect=
        with: {-o|--output= --results-directory= --artifacts-path= -d|--diag=: write}
        operands: file...
      ef: {operands: file...}
      nuget:
        does: none
        commands:
          push delete:
            does: network_egress
            options: -k|--api-key=
            with: {-s|--source=: link}
            operands: file...
      restore add: package_install network_egress
      tool:
        does: none
        options: -g|--global
        commands: {install update restore: package_install network_egress}
  make|gmake:
    does: none
    syntax: abbreviations
    options: >-
      -b|-m -B|--always-make -d --debug=~ -i|--ignore-errors -k|--keep-going
      -L|--check-symlink-times -n|--just-print|--dry-run|--recon -o|--old-file|--assume-old=
      -O|--output-sync=~ -p|--print-data-base -q|--question -r|--no-builtin-rules
      -R|--no-builtin-variables --no-silent -S|--no-keep-going|--stop -t|--touch --trace -v
      -W|--what-if|--new-file|--assume-new= --warn-undefined-variables
    with:
      -e|--environment-overrides -I|--include-dir=: redirects
      -s|--silent|--quiet -w|--print-directory --no-print-directory: harmless
      -C|--directory=: directory
      -f|--file|--makefile=: script
      -E|--eval=: opaque
      $MAKEFLAGS $GNUMAKEFLAGS: options
    respell: targets
  just:
    does: none
    options: --set== -n|--dry-run -q|--quiet -v|--verbose -l|--list
    with:
      -d|--working-directory=: directory
      -f|--justfile= -E|--dotenv-path=: read
      -c|--command: {does: last, operands: command}
    respell: targets
  ninja:
    does: none
    options: -j= -k= -l= -d= -t= -v -n
    with: {-C=: directory, -f=: read}
    respell: targets
  rake|rails:
    options: -e|--environment=
    operands: file...
    respell: targets
    commands:
      dbconsole|db: {operands: file..., reader: sql-input}
      console|c destroy|d generate|g runner|r server|s test|t: {operands: file...}
  bazel|bazelisk: {operands: file...}
  artisan:
    syntax: any-case short-commands
    operands: file...
    commands:
      migrate migrate:fresh migrate:install migrate:refresh migrate:reset migrate:rollback: none
      migrate:status db db:seed db:show db:wipe key:generate tinker: none
  mvn|mvnw:
    syntax: abbreviations
    options: >-
      -o|--offline -U|--update-snapshots -X|--debug -e|--errors -am|--also-make -pl|--projects=
      -P|--activate-profiles= -T|--threads= -rf|--resume-from= -D|--define= -b|--builder=
      -amd|--also-make-dependents -C|--strict-checksums -c|--lax-checksums -fae|--fail-at-end
      -ff|--fail-fast -fn|--fail-never -N|--non-recursive -nsu|--no-snapshot-updates
      -V|--show-version
    with:
      -q|--quiet -B|--batch-mode -ntp|--no-transfer-progress: harmless
      -f|--file= -s|--settings= -gs|--global-settings= -t|--toolchains=: file
      $MAVEN_ARGS: options
      -l|--log-file=: write
    operands: goal...
    respell: goals
  gradle|gradlew:
    options: >-
      -x|--exclude-task= -P|--project-prop= -D|--system-prop= --tests= -q|--quiet -i|--info
      -d|--debug -w|--warn -a|--no-rebuild -m|--dry-run -s|--stacktrace -S|--full-stacktrace
      -t|--continuous -U|--refresh-dependencies -V|--show-version -F|--dependency-verification=
      -M|--write-verification-metadata= --console= --warning-mode= --max-workers= --priority=
      --include-build= --update-locks= --write-locks --offline --rerun-tasks --continue --scan
      --daemon --parallel --build-cache --configuration-cache --no-* --fail-fast --rerun
    with:
      -p|--project-dir=: directory
      -I|--init-script=: settings
      -P= -D= --scan --include-build=: unchecked
      -g|--gradle-user-home= --project-cache-dir=: write
    operands: goal...
    respell: tasks
  cmake:
    options: >-
      -E -S= -D= -U= -G= -T= -A= -W=~ --build= --install= --preset= --config= --target=
      -j|--parallel=
    with: {-B= --prefix= --install-prefix=: write, -P= -C=: read}
    operands: file...
    commands: # after `-E`
      rm remove remove_directory: {operands: delete-tree...}
      copy copy_if_different: {options: -t|--target-directory=, reader: copy}
      copy_directory copy_directory_if_different: {operands: read-tree... unpack}
      rename: {reader: move}
      touch touch_nocreate: {operands: new-file...}
      make_directory: {operands: new-directory...}
      env: {does: assignments, operands: command}
      chdir: {operands: directory command}
      time: {operands: command}
  javac: {syntax: words, with: {-d= -s= -h=: write}, operands: file...}
  gcc|cc g++|c++ clang clang++ rustc:
    syntax: words
    options: -c -g -S -E -Wall -Wextra -Werror -O2 -I= -L= -D= -l= -x=
    with: {-o= -MF= --out-dir=: output, -wrapper=: opaque}
    operands: file...
