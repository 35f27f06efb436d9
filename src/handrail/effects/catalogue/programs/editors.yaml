# Stream editors, editors, patches and formatters.
version: 1
programs:
  sed|gsed:
    syntax: abbreviations
    options: >-
      -n|--quiet|--silent -e|--expression= -f|--file= -E|-r|--regexp-extended -l|--line-length=
      -s|--separate -u|--unbuffered -z|--null-data --debug --posix --sandbox --follow-symlinks
    with: {-i|-I|--in-place=~: in-place}
    reader: sed
  awk|gawk|mawk|nawk:
    syntax: ordered abbreviations
    options: >-
      -F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -b -c|--traditional
      -k|--csv -M|--bignum -P|--posix -r|--re-interval -S|--sandbox
    with:
      -E|--exec=: last
      -l|--load= -W= -D|--debug=~: opaque
      -o|--pretty-print=~ -p|--profile=~ -d|--dump-variables=~: write write:awkprof.out
    reader: awk
  perl:
    syntax: ordered
    options: -n -p -a -l -0 -w -W -T -t -s -g -v -V=~ -F=~ -C=~ -I= -M=~ -m=~ -x=~
    with: {-i=~: in-place, -d=~: opaque, -e= -E= -c: {operands: text...}}
    operands: interpreted
    reader: perl
  ruby:
    syntax: ordered
    options: -n -p -a -l -0 -w -v -W=~ -F=~ -I= -r=
    with:
      -e=: {does: code, operands: text...}
      -c: {operands: text...}
      -i=~: in-place
      -C=: directory
    operands: interpreted
    reader: stream-editor
  sd:
    options: -F|-s|--fixed-strings -f|--flags= -n|--max-replacements=
    with: {-p|--preview: dry-run}
    operands: text text read+write...
  ed red ex: {does: opaque, options: -s -p= -c=, operands: read+write...}
  vi|vim|nvim view:
    with: {-c= --cmd= -S= -s -e -E -l=: opaque, -u=: read, -w= -W=: write}
    operands: paged+write...
  nano pico micro emacs:
    with: {--eval= -f|--funcall= -l|--load= --script=: opaque}
    operands: read+write...
  code codium cursor:
    with: {--install-extension=: package_install network_egress}
    operands: file...
  patch|gpatch:
    syntax: abbreviations
    options: >-
      -p|--strip= -i|--input= -R|--reverse -F|--fuzz= -l|--ignore-whitespace -c|--context
      -n|--normal -u|--unified -N|--forward -D|--ifdef= --merge -E|--remove-empty-files -Z|--set-utc
      -T|--set-time -b|--backup --no-backup-if-mismatch -V|--version-control= -Y|--basename-prefix=
      -z|--suffix= -g|--get= -t|--batch -f|--force -s|--quiet|--silent --verbose --posix --binary
    with:
      -d|--directory=: directory
      -o|--output= -r|--reject-file=: output
      --dry-run: dry-run
      -e|--ed -B|--prefix=: opaque
    reader: patch
  apply_patch|applypatch: {reader: apply-patch}

  # A formatter picks its own files from a folder, so the class says what no path does.
  black isort:
    does: in-place workspace_mutation
    options: -l|--line-length= -q|--quiet -t|--target-version= --profile= --exclude=
    with: {--check|--check-only --diff: dry-run, --config|--settings-path=: read}
    operands: reformat...
  ruff:
    does: none
    options: -q|--quiet --select= --ignore= --extend-select= --exclude= --output-format=
    with: {--config=: file, -o|--output-file=: write, --diff: dry-run}
    commands:
      format:
        does: in-place workspace_mutation
        with: {--check: dry-run}
        operands: reformat...
        default: .
      check:
        with: {--fix --fix-only --add-noqa: in-place workspace_mutation}
        operands: reformat...
        default: .
  prettier:
    options: -c|--check -l|--list-different --parser= --log-level= -u|--ignore-unknown
    with: {-w|--write: in-place workspace_mutation, --config= --ignore-path=: read}
    operands: reformat...
  eslint stylelint markdownlint:
    options: --ext= -f|--format= --max-warnings= --rule= --quiet --cache
    with: {--fix: in-place workspace_mutation, -c|--config=: read, -o|--output-file=: write}
    operands: reformat...
  gofmt goimports gofumpt shfmt:
    syntax: words
    options: -l -d -s
    with: {-w: in-place workspace_mutation}
    operands: reformat...
  rustfmt:
    does: in-place workspace_mutation
    options: --edition=
    with: {--check: dry-run}
    operands: reformat...
  pyupgrade: {does: in-place workspace_mutation, operands: reformat...}
  taplo sqlfluff:
    operands: file...
    commands:
      fmt format fix:
        does: in-place workspace_mutation
        with: {--check: dry-run}
        operands: reformat...
  rubocop:
    with: {-a|--autocorrect -A|--autocorrect-all -x|--fix-layout: in-place workspace_mutation}
    operands: reformat...
  biome codespell clang-tidy oxlint:
    with: {-w|--write|--write-changes|--fix: in-place workspace_mutation}
    operands: reformat...
  clang-format autopep8 yapf autoflake:
    with: {-i|--in-place: in-place workspace_mutation}
    operands: reformat...
  golangci-lint:
    with: {--fix: workspace_mutation}
    operands: file...
    commands: {fmt: workspace_mutation}
  jest vitest:
    with:
      -u|--update|--updateSnapshot: workspace_mutation
      --outputFile= --outputFile.*= --coverageDirectory=: write
    operands: file...
