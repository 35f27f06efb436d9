# Programs that read text and print some of it.
version: 1
programs:
  echo: none safe-options file-by-file
  printf: {does: none safe-options, syntax: ordered, with: {-v=: unchecked}}
  cat|gcat:
    does: safe-options reads-each file-by-file
    syntax: abbreviations
    options: >-
      -A|--show-all -b|--number-nonblank -e -E|--show-ends -n|--number -s|--squeeze-blank -t
      -T|--show-tabs -u -v|--show-nonprinting
    operands: read...
  head|ghead:
    does: safe-options reads-each file-by-file
    syntax: abbreviations
    options: -c|--bytes= -n|--lines= -q|--quiet|--silent -v|--verbose -z|--zero-terminated
    operands: read...
  tail|gtail:
    does: safe-options reads-each file-by-file
    syntax: abbreviations
    options: >-
      -c|--bytes= -F -n|--lines= --max-unchanged-stats= --pid= -q|--quiet|--silent --retry
      -s|--sleep-interval= -v|--verbose -z|--zero-terminated -f|--follow
    operands: read...
  wc:
    does: reads-each file-by-file
    syntax: abbreviations
    options: -c|--bytes -m|--chars -l|--lines -L|--max-line-length -w|--words --total=
    with: {--files0-from=: file-list}
    operands: read...
  cut:
    does: safe-options reads-each
    syntax: abbreviations
    options: >-
      -b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= -n --complement -s|--only-delimited
      --output-delimiter= -z|--zero-terminated
    operands: read...
  nl:
    does: safe-options reads-each
    options: >-
      -b|--body-numbering= -d|--section-delimiter= -f|--footer-numbering= -h|--header-numbering=
      -i|--line-increment= -l|--join-blank-lines= -n|--number-format= -p|--no-renumber
      -s|--number-separator= -v|--starting-line-number= -w|--number-width=
    operands: read...
  od:
    does: safe-options
    options: >-
      -A|--address-radix= --endian= -j|--skip-bytes= -N|--read-bytes= -t|--format=
      -v|--output-duplicates -w|--width=~ --traditional -a -b -c -d -f -i -l -o -s -x -S|--strings=
    operands: read...
  join:
    does: safe-options
    options: >-
      -a= -e= -i|--ignore-case -j= -o= -t= -v= -1= -2= --check-order --nocheck-order --header
      -z|--zero-terminated
    operands: read...
  paste:
    does: safe-options
    options: -d|--delimiters= -s|--serial -z|--zero-terminated
    operands: read...
  comm: {does: safe-options, options: -1 -2 -3 --output-delimiter=, operands: read...}
  tac:
    does: safe-options reads-each
    options: -b|--before -r|--regex -s|--separator=
    operands: read...
  fold fmt: {does: safe-options, options: -w|--width= -s, operands: read...}
  expand unexpand: {does: safe-options, options: -t|--tabs=, operands: read...}
  column:
    does: safe-options
    options: -t|--table -s|--separator= -o|--output-separator= -c= -N=
    operands: read...
  hexdump|hd:
    does: safe-options
    syntax: abbreviations
    options: -C|--canonical -n|--length= -s|--skip= -e|--format= -b -c -d -o -v -x
    with: {-f|--format-file=: read}
    operands: read...
  strings:
    does: safe-options
    options: -a -n|--bytes= -t|--radix= -e|--encoding=
    operands: read...
    reader: argument-files
  rev pr tsort sum zcat bzcat xzcat: {does: safe-options, operands: read...}
  ptx zstdcat zless zmore: {operands: read...}
  nm objdump readelf: {operands: read..., reader: argument-files}
  md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum md5:
    does: safe-options reads-each
    options: -b|--binary -c|--check -t|--text --tag --quiet --status
    operands: read...
  shasum cksum: {does: safe-options, options: -a|--algorithm= -c|--check, operands: read...}
  base64 base32 basenc:
    options: -d|-D|--decode -i|--ignore-garbage -w|--wrap= -b|--break= --base* --z85
    with: {-o|--output=: output, --input=: read}
    operands: read...
  file:
    does: reads-each
    syntax: abbreviations
    options: >-
      -b|--brief -i|--mime -I --mime-type --mime-encoding --apple --extension -L|--dereference
      -h|--no-dereference -z|--uncompress -Z|--uncompress-noreport -e|--exclude= --exclude-quiet=
      -F|--separator= -k|--keep-going -l|--list -n|--no-buffer -N|--no-pad -0|--print0 -E -v
      -p|--preserve-date -P|--parameter= -r|--raw -s|--special-files -c|--checking-printout
    with:
      -f|--files-from=: file-list
      -m|--magic-file= -M=: read unchecked # a list of files, whose faulty lines it prints
      -C|--compile: write:magic.mgc unchecked
    operands: read...
  xxd:
    syntax: words
    options: >-
      -r|-revert -p|-ps|-plain -i|-include -b -u -e -a -l|-len= -s|-seek= -c|-cols= -g= -o= -n=
      -C -E -d -v -R= -rp -[cglos][0-9]*
    operands: read output
  iconv:
    options: -f|--from-code= -t|--to-code= -c -s -l|--list
    with: {-o|--output=: output}
    operands: read...
  sort|gsort:
    does: reads-each
    syntax: abbreviations
    options: >-
      -b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort
      -i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort
      -R|--random-sort -r|--reverse --sort= -V|--version-sort --batch-size= --debug -k|--key=
      -m|--merge -s|--stable -S|--buffer-size= -t|--field-separator= --parallel= -u|--unique
      -z|--zero-terminated -c|--check -C --radixsort --mergesort --qsort --heapsort --mmap
    with:
      -o|--output=: new-file
      -T|--temporary-directory=: write
      --compress-program=: program
      --files0-from=: file-list
      --random-source=: read
    operands: read...
  uniq:
    syntax: abbreviations
    options: >-
      -c|--count -d|--repeated -D --all-repeated=~ -f|--skip-fields= --group=~ -i|--ignore-case
      -s|--skip-chars= -u|--unique -z|--zero-terminated -w|--check-chars=
    operands: read output
  shuf:
    syntax: abbreviations
    options: -i|--input-range= -n|--head-count= -r|--repeat -z|--zero-terminated
    with: {-o|--output=: write, -e|--echo: {operands: text...}, --random-source=: read}
    operands: read...
  split:
    syntax: abbreviations
    options: >-
      -a|--suffix-length= --additional-suffix= -b|--bytes= -C|--line-bytes= -d --numeric-suffixes=~
      -x --hex-suffixes=~ -e|--elide-empty-files -l|--lines= -n|--number= -t|--separator=
      -u|--unbuffered --verbose
    with: {--filter=: shell}
    operands: read prefix
    default: x
  csplit:
    does: write:xx00
    options: -b|--suffix-format= -n|--digits= -k -s -z
    with: {-f|--prefix=: prefix}
    operands: read text...
  diff colordiff sdiff diff3:
    syntax: abbreviations
    options: >-
      --normal -q|--brief -s|--report-identical-files -e|--ed -n|--rcs -y|--side-by-side -W|--width=
      --left-column --suppress-common-lines -p|--show-c-function -F|--show-function-line= --label=
      -t|--expand-tabs -T|--initial-tab --tabsize= --suppress-blank-empty -l|--paginate
      --no-dereference -N|--new-file --unidirectional-new-file --ignore-file-name-case
      --no-ignore-file-name-case -x|--exclude= -S|--starting-file= -i|--ignore-case
      -E|--ignore-tab-expansion -Z|--ignore-trailing-space -b|--ignore-space-change
      -w|--ignore-all-space -B|--ignore-blank-lines -I|--ignore-matching-lines= -a|--text
      --strip-trailing-cr -D|--ifdef= --line-format= -d|--minimal --horizon-lines=
      --speed-large-files --color=~ --palette= -c -C= -u -U= --context --unified -v
      --*-group-format= --*-line-format= --binary
    with:
      -r|--recursive: recursive
      --from-file= --to-file=: read-tree
      -X|--exclude-from=: read
      -o|--output=: write
      --diff-program=: program
    reader: diff
  cmp:
    does: safe-options
    options: -b -l -s -i|--ignore-initial= -n|--bytes=
    operands: read read text...
  less more most:
    options: -N -R -S -F -X -i -n -r -p|--pattern= -x|--tabs= -P|--prompt=
    with: {-o|--log-file= -O|--LOG-FILE=: write, -k|--lesskey-file=: opaque, $LESSOPEN: opaque}
    operands: paged...
  bat|batcat:
    options: -l|--language= -r|--line-range= -H|--highlight-line= -p|--plain -n --style= --paging=
    with: {--pager= $BAT_PAGER $PAGER: helper}
    operands: read...
  man:
    operands: file...
    with: {-P|--pager= -H|--html=~ $MANPAGER $PAGER: helper, -l|--local-file: {operands: read...}}
  tr seq yes expr factor numfmt sleep cal tput clear tty getconf locale nproc uname:
    does: none safe-options
  id whoami groups who w last uptime free pgrep pidof top vmstat lscpu: none safe-options
  lsof: {does: none, options: -i=~ -n -P -t -a -p= -u= -c= -s=~}
  hostname: {does: none, options: -s|--short -f|--fqdn -d|--domain -i -I}
  ps:
    does: safe-options
    options: >-
      -e -f -o|--format= -O= -p|--pid= --ppid= -u|--user= -U|--User= -g|--group= -G|--Group= -C=
      -t|--tty= --sort=
    with: {-E: secret_access}
    operands: process-style
  date:
    does: none
    syntax: abbreviations
    options: >-
      -d|--date= -u|--utc|--universal -I|--iso-8601=~ -R|--rfc-email --rfc-3339= -r|--reference=
      --debug -j -v=
    with: {-f|--file=: read, -s|--set=: unchecked}
  jq|gojq|jaq:
    does: reads-each
    options: >-
      -n|--null-input -R|--raw-input -s|--slurp -c|--compact-output -r|--raw-output -j|--join-output
      -a|--ascii-output -S|--sort-keys -C|--color-output -M|--monochrome-output -e|--exit-status
      --tab --indent= --stream --seq --arg== --argjson== -L|--library-path= -V
      --raw-output0 --stream-errors --unbuffered -b|--binary
    with:
      -f|--from-file: {operands: read...}
      --slurpfile== --rawfile==: read
      --args --jsonargs: {operands: text file...}
    operands: text read...
    reader: jq
  yq:
    options: -o|--output-format= -p|--input-format= -I|--indent= -P -r -e -n -y -Y -N
    with: {-i|--inplace|--in-place: in-place, --from-file=: read, --split-exp=: "write:?"}
    operands: reformat source...
    reader: jq
    commands: {eval|e eval-all|ea: {operands: reformat source..., reader: jq}}
