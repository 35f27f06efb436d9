# Formatters, and linters that can fix. Each picks its own files from a folder, so the class says
# what no path does.
version: 1
programs:
  gofmt goimports gofumpt shfmt:
    syntax: words
    options: -l -d -s
    with: {-w: in-place workspace_mutation}
    operands: reformat...
  mdformat:
    does: in-place workspace_mutation
    options: --number --wrap= --end-of-line= --exclude=
    with: {--check: dry-run}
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
  clang-format autopep8 yapf autoflake docformatter:
    with: {-i|--in-place: in-place workspace_mutation}
    operands: reformat...
  typos:
    with:
      -w|--write-changes: in-place workspace_mutation
      --dump-config=: stream
    operands: reformat...
  stylua:
    does: in-place workspace_mutation
    with: {-c|--check: dry-run}
    operands: reformat...
  astyle:
    does: in-place workspace_mutation
    with: {--dry-run: dry-run}
    operands: reformat...
  ktlint:
    with: {-F|--format: in-place workspace_mutation}
    operands: reformat...
  google-java-format:
    syntax: words
    with: {-i|-r|-replace|--replace: in-place workspace_mutation}
    operands: reformat...
  perltidy:
    syntax: words
    with: {-b|--backup-and-modify-in-place: in-place workspace_mutation}
    operands: reformat...
  pg_format:
    with: {-i|--inplace: in-place workspace_mutation, -o|--output=: write}
    operands: reformat...
  tidy:
    syntax: words
    with: {-m|-modify: in-place workspace_mutation, -o|-output=: write}
    operands: reformat...
  xmllint:
    syntax: words
    with: {-o|-output|--output=: write}
    operands: file...
  zig:
    operands: file...
    commands:
      fmt: {does: in-place workspace_mutation, with: {--check: dry-run}, operands: reformat...}
  golangci-lint:
    options: >-
      -v|--verbose -E|--enable= -D|--disable= --enable-only= --default= --fast --fast-only --tests
      --timeout= -j|--concurrency= --build-tags= -n|--new --new-from-rev= --new-from-merge-base=
      --max-issues-per-linter= --max-same-issues= --issues-exit-code= --no-config --color=
    with:
      --fix: workspace_mutation
      -c|--config=: settings
      --out-format=: report
      --output.*.path=: stream
      --cpu-profile-path= --mem-profile-path= --trace-path=: write
    operands: file...
    commands: {fmt: workspace_mutation}
