# Stream editors, editors and patches.
version: 1
programs:
  sed|gsed:
    does: reads-each file-by-file
    syntax: abbreviations
    options: >-
      -n|--quiet|--silent -e|--expression= -f|--file= -E|-r|--regexp-extended
      -s|--separate -u|--unbuffered -z|--null-data --debug --posix --sandbox --follow-symlinks
      -a -b|--binary
    with:
      -i|-I|--in-place=~: in-place
      # BSD's `-l` takes no value, so there the next word is the script.
      -l|--line-length=: {does: unchecked, unless: "[0-9] [0-9][0-9] [0-9][0-9][0-9]"}
    reader: sed
  awk|gawk|mawk|nawk:
    does: reads-each
    syntax: ordered abbreviations
    options: >-
      -F|--field-separator= -v|--assign= -f|--file= -e|--source= -b|--characters-as-bytes
      -c|--traditional -k|--csv -M|--bignum -P|--posix -r|--re-interval -S|--sandbox -L|--lint=~
      -N|--use-lc-numeric -n|--non-decimal-data -O|--optimize -s|--no-optimize -t|--lint-old -V
    with:
      -i|--include=: {does: file unchecked, unless: inplace}
      -E|--exec=: last
      -l|--load= -W= -D|--debug=~: opaque
      -o|--pretty-print=~ -p|--profile=~: write write:awkprof.out
      -d|--dump-variables=~: write write:awkvars.out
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
