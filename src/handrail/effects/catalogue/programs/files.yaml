version: 1
programs:
  echo printf ls: none
  cat head tail wc: {operands: read...}
  touch tee: {operands: new-file...}
  rm:
    syntax: abbreviations
    options: -f|--force -i -I --interactive=~ -d|--dir -v|--verbose
    with: {-r|-R|--recursive: recursive}
    operands: delete...
