# JavaScript's test runners, linters and formatters. An option that is left out is never pre-approved.
version: 1
programs:
  jest:
    options: >-
      --all --automock -b|--bail=~ --cache --no-cache --changedFilesWithAncestor --changedSince=
      --ci --clearMocks --coverage|--collectCoverage --no-coverage --collectCoverageFrom=
      --collectTests --color --colors --no-color --no-colors --coveragePathIgnorePatterns=
      --coverageProvider= --coverageThreshold= --debug --detectLeaks
      --detectOpenHandles|--detect-open-handles --errorOnDeprecated -e|--expand --findRelatedTests
      --forceExit|--force-exit --ignoreProjects= --injectGlobals --json --lastCommit --listTests
      --logHeapUsage --maxConcurrency= -w|--maxWorkers|--max-workers= --modulePathIgnorePatterns=
      --noStackTrace -o|--onlyChanged -f|--onlyFailures --openHandlesTimeout=
      --passWithNoTests|--pass-with-no-tests --randomize --resetMocks --resetModules --restoreMocks
      -i|--runInBand|--run-in-band --runTestsByPath --seed= --selectProjects= --shard= --showConfig
      --showSeed --silent --skipFilter --testFailureExitCode= --testLocationInResults --testMatch=
      -t|--testNamePattern= --testPathIgnorePatterns= --testPathPattern= --testPathPatterns=
      --testRegex= --testTimeout= --useStderr --verbose --waitForUnhandledRejections --watch
      --watchAll --no-watch --no-watchAll --watchPathIgnorePatterns= --watchman --no-watchman
      --workerThreads --workerIdleMemoryLimit=
    with:
      -u|--updateSnapshot|--update-snapshot: workspace_mutation
      --outputFile|--output-file= --coverageDirectory|--coverage-directory=: write
      --cacheDirectory|--cache-directory=: jest-cache
      --clearCache|--clear-cache: none
      -c|--config=: settings
      --rootDir= --roots= --projects= --env|--testEnvironment= --reporters=: project-code
      --coverageReporters= --setupFiles= --setupFilesAfterEnv= --preset=: project-code
    operands: file...
  vitest:
    options: >-
      -v -w|--watch --no-watch --run -t|--testNamePattern|--test-name-pattern= --silent=~
      --hideSkippedTests --coverage --no-coverage --coverage.enabled --coverage.provider=
      --coverage.include= --coverage.exclude= --coverage.all --coverage.skipFull
      --coverage.reportOnFailure --coverage.thresholds.lines= --coverage.thresholds.functions=
      --coverage.thresholds.branches= --coverage.thresholds.statements= --mode= --isolate
      --no-isolate --globals --dom --browser.headless --fileParallelism
      --no-file-parallelism|--no-fileParallelism --threads --no-threads --maxWorkers= --minWorkers=
      --passWithNoTests --logHeapUsage --allowOnly --dangerouslyIgnoreUnhandledErrors --shard=
      --changed=~ --sequence.shuffle --sequence.concurrent --sequence.seed=
      --testTimeout|--test-timeout= --hookTimeout= --teardownTimeout= --bail= --retry= --exclude=
      --expandSnapshotDiff --disableConsoleIntercept --printConsoleTrace --typecheck
      --typecheck.enabled --typecheck.only --project= --slowTestThreshold= --cache --no-cache
      --maxConcurrency= --includeTaskLocation --color --no-color --clearScreen --clearCache
    with:
      -u|--update --coverage.thresholds.autoUpdate: workspace_mutation
      --outputFile|--output-file= --outputFile.*= --outputJson= --attachmentsDir=: write
      --coverage.htmlDir=: write
      --coverage.reportsDirectory=: emptied
      -c|--config=: settings
      -r|--root= --dir= --reporter= --coverage.reporter= --environment= --pool=: project-code
    operands: file...
    commands:
      list: {options: --filesOnly, with: {--json=: write}, operands: file...}
      init: workspace_mutation package_install network_egress
  mocha:
    options: >-
      -g|--grep= -f|--fgrep= -i|--invert -t|--timeout= -s|--slow= -b|--bail --exit --recursive
      --retries= -p|--parallel -j|--jobs= -w|--watch -c|--color --no-color --forbid-only --dry-run
      --full-trace --check-leaks --extension= --ignore|--exclude=
    with: {-R|--reporter= -r|--require= --file=: project-code, --config=: settings}
    operands: file...
  eslint:
    options: >-
      --no-config-lookup --no-eslintrc --env= --ext= --global= --parser-options= --rule=
      --fix-dry-run --fix-type= --no-fix --no-ignore --ignore-pattern= --stdin --stdin-filename=
      --quiet --max-warnings= --color --no-color --no-inline-config --report-unused-disable-directives
      --report-unused-disable-directives-severity= --report-unused-inline-configs= --cache
      --no-cache --cache-strategy= --pass-on-unpruned-suppressions --env-info
      --no-error-on-unmatched-pattern --exit-on-fatal-error --no-warn-ignored --pass-on-no-patterns
      --debug -v --print-config= --stats --flag= --concurrency=
    with:
      --fix: in-place workspace_mutation
      --suppress-all --suppress-rule= --prune-suppressions: workspace_mutation
      # Without `--cache`, eslint deletes the cache's file.
      -o|--output-file= --cache-file= --cache-location= --suppressions-location=: write
      -c|--config=: settings
      --ignore-path=: read
      -f|--format= --parser= --plugin= --rulesdir=: project-code
      --init --inspect-config --mcp: package_install network_egress
    operands: reformat...
  stylelint markdownlint markdownlint-cli2:
    options: -f|--formatter= --max-warnings= -q|--quiet --cache
    with: {--fix: in-place workspace_mutation, -c|--config=: settings, -o|--output-file=: write}
    operands: reformat...
  prettier:
    options: >-
      -c|--check -l|--list-different --parser= --log-level|--loglevel= -u|--ignore-unknown
      --arrow-parens= --bracket-same-line --embedded-language-formatting= --end-of-line=
      --html-whitespace-sensitivity= --jsx-single-quote --object-wrap= --print-width= --prose-wrap=
      --quote-props= --single-attribute-per-line --single-quote --tab-width= --trailing-comma=
      --use-tabs --vue-indent-script-and-style --config-precedence= --find-config-path= --no-*
      --with-node-modules --range-start= --range-end= --cache --cache-strategy= --file-info=
      --check-ignore-pragma --insert-pragma --require-pragma --stdin-filepath= --support-info -v
    with:
      -w|--write: in-place workspace_mutation
      --config=: settings
      --ignore-path=: read
      --cache-location=: write
      --plugin=: project-code
    operands: reformat...
  tsc:
    syntax: words
    options: >-
      --noEmit -b|--build -w|--watch -t|--target= -m|--module= --moduleResolution= --lib= --jsx=
      --types= --pretty -v --showConfig --listFiles --listFilesOnly --explainFiles --diagnostics
      --extendedDiagnostics --traceResolution --skipLibCheck --esModuleInterop --resolveJsonModule
      --isolatedModules --checkJs --strict* --no* --allow* -i|--incremental
    with:
      --outDir|--outdir= --outFile|--outfile= --declarationDir= --tsBuildInfoFile=: write
      --generateTrace= --generateCpuProfile=: write
      -p|--project=: file
      --init: write:tsconfig.json
    operands: file...
    reader: argument-files
