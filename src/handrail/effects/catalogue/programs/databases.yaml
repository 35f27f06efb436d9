# Database clients. What a statement does on the server is not a path or a host.
version: 1
programs:
  sqlite3 duckdb:
    syntax: words
    options: -readonly -header -column -csv -json -line -batch -cmd= -c= -separator= -nullvalue=
    with: {-init=: read}
    reader: sqlite
  psql:
    port: 5432
    options: -c|--command= -v|--set|--variable= -F|--field-separator= -P|--pset= -t -A -X -q -x
    with:
      <<: &postgres
        -h|--host= $PGHOST: host
        -d|--dbname=: connection
        -p|--port= -U|--username= -w|--no-password -W|--password: none
      -f|--file=: read
      -o|--output= -L|--log-file=: write
    operands: connection text
  pg_dump pg_dumpall:
    port: 5432
    options: -F|--format= -j|--jobs= -n|--schema= -t|--table= -T|--exclude-table= -s -a -c -O -x
    with: {<<: *postgres, -f|--file=: write}
    operands: connection
  pg_restore:
    port: 5432
    options: -F|--format= -j|--jobs= -n|--schema= -t|--table= -s -a -c|--clean -O -x
    with: {<<: *postgres, -f|--file=: output, -L|--use-list=: read}
    operands: read-tree
  pg_isready createdb dropdb: {does: none, port: 5432, with: *postgres}
  mysql|mariadb:
    port: 3306
    does: none
    options: -e|--execute= -D|--database= -B|--batch -N -s
    with:
      <<: &mysql
        -h|--host= $MYSQL_HOST: host
        -P|--port= -u|--user= -p|--password=~ -S|--socket=: none
        --defaults-file= --defaults-extra-file=: read
      --tee=: write
  mysqldump|mariadb-dump:
    port: 3306
    does: none
    with: {<<: *mysql, -r|--result-file= -T|--tab=: write}
  redis-cli|valkey-cli:
    port: 6379
    syntax: words ordered
    options: -p|--port= -a|--pass= --user= -n= -s= -t= -r= -i= --pattern=
    with: {-h=: host, -u=: url, --rdb=: output, --eval= --cert= --key= --cacert=: read}
    operands: remote
  mongosh mongo:
    port: 27017
    options: --port=
    with: {--host=: host, -f|--file=: read}
    operands: link...
  mongodump mongoexport:
    port: 27017
    options: --port=
    with: {--uri=: link, -h|--host=: host, -o|--out= --archive=~: output}
    operands: link...
