# Searching the contents of files.
version: 1
programs:
  grep|egrep|fgrep|ggrep: &grep # GNU's, BSD's, and ugrep, which Claude Code runs for `grep`
    does: reads-each file-by-file
    syntax: abbreviations
    options: >-
      -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -e|--regexp=
      -i|--ignore-case --no-ignore-case -w|--word-regexp -x|--line-regexp -z|--null-data
      -s|--no-messages -v|--invert-match -m|--max-count= -b|--byte-offset -n|--line-number
      --line-buffered -H|--with-filename -h|--no-filename --label= -o|--only-matching
      -q|--quiet|--silent --binary-files= -a|--text -I -d|--directories= -D|--devices= --include=
      --exclude= --exclude-dir= -L|--files-without-match -l|--files-with-matches -c|--count
      -T|--initial-tab -Z|--null -B|--before-context= -A|--after-context= -C|--context=
      --group-separator= --no-group-separator --color=~ --colour=~ -U|--binary -V -y -u -p -S|--dereference
      --hidden --heading --no-heading --column-number --smart-case --json
    with:
      -r|--recursive: recursive
      -R|--dereference-recursive: {means: --recursive}
      --depth=: recursive
      -f|--file= --exclude-from=: read
      --include-from= --from=: read unchecked
      --filter=: search-filter
      --pager=~ --view=~: unchecked
      -Q|--query=~ --config=~: unchecked
      --save-config=~: sink write:.ugrep
      $GREP_OPTIONS: options
    reader: grep
  zgrep bzgrep xzgrep ugrep|ug: *grep
  rgrep: {like: grep, does: recursive}
  rg:
    does: reads-each
    options: >-
      -e|--regexp= --pre-glob= -z|--search-zip -s|--case-sensitive --crlf --dfa-size-limit=
      -E|--encoding= --engine= -F|--fixed-strings -i|--ignore-case -v|--invert-match
      -x|--line-regexp -m|--max-count= --mmap -U|--multiline --multiline-dotall --no-unicode
      --null-data -P|--pcre2 --regex-size-limit= -S|--smart-case --stop-on-nonmatch -a|--text
      -j|--threads= -w|--word-regexp --auto-hybrid-regex --no-pcre2-unicode --binary -L|--follow
      -g|--glob= --glob-case-insensitive --iglob= --ignore-file-case-insensitive -d|--max-depth=
      --max-filesize= --no-ignore --no-ignore-files --no-ignore-global --no-require-git
      --one-file-system -t|--type= -T|--type-not= --type-add= --type-clear= -u|--unrestricted
      -A|--after-context= -B|--before-context= --block-buffered -b|--byte-offset --color= --colors=
      --column -C|--context= --context-separator= --field-context-separator=
      --field-match-separator= --heading --hyperlink-format= --include-zero --line-buffered
      -n|--line-number -N|--no-line-number -M|--max-columns= --max-columns-preview -0|--null
      -o|--only-matching --path-separator= --passthru -p|--pretty -q|--quiet -r|--replace= --sort=
      --sortr= --trim --vimgrep -H|--with-filename -I|--no-filename --sort-files -c|--count
      --count-matches -l|--files-with-matches --files-without-match --json --debug
      --no-ignore-messages --no-messages --stats --trace --files --generate= --no-config
      --pcre2-version --type-list -V --maxdepth= --passthrough --ignore --ignore-vcs --ignore-dot
      --messages --unicode --require-git --no-heading --no-hidden --no-follow --no-column --no-mmap
      --no-binary --no-text --no-crlf --no-encoding --no-fixed-strings --no-invert-match --no-json
      --no-multiline --no-multiline-dotall --no-pcre2 --no-pre --no-search-zip --no-stats --no-trim
      --no-context-separator --no-byte-offset --no-line-buffered --no-max-columns-preview
    with:
      -f|--file=: read
      --ignore-file=: {does: read, means: --hidden} # a `!` line brings hidden files in
      --pre= --hostname-bin=: program
      -.|--hidden: none
      --no-ignore-vcs --no-ignore-dot --no-ignore-exclude --no-ignore-parent: {means: --no-ignore}
      $RIPGREP_CONFIG_PATH: opaque
    reader: ripgrep
  ag:
    options: >-
      -i|--ignore-case -s|--case-sensitive -S|--smart-case -w|--word-regexp -Q|--literal -v
      -c|--count -l|--files-with-matches -L -o -n -r -A|--after= -B|--before= -C|--context=~
      -m|--max-count= -G|--file-search-regex= --ignore|--ignore-dir= --depth= --hidden -f|--follow
    with:
      -u: {means: --hidden --no-ignore}
      -U|--skip-vcs-ignores -a|--all-types -t|--all-text: {means: --no-ignore}
      -g=: {means: --files}
      --pager=: helper
    reader: ripgrep
  ack:
    options: -i -w -l -v -c -Q -A= -B= -C=~ -m= -t|--type=
    with: {--pager=: helper, --output=: opaque}
    operands: text read-tree...
    default: .
  ast-grep:
    options: -p|--pattern= -r|--rewrite= -l|--lang= --globs= --json=~ -c|--config= -j|--threads=
    with: {-U|--update-all -i|--interactive: in-place workspace_mutation}
    operands: reformat...
    commands: {run scan: {operands: reformat...}}
