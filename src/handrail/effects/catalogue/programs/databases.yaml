# Database clients. What they send to a server is for `sql` rules.
version: 1
programs:
  sqlite3 duckdb:
    syntax: words
    options: -readonly -header -column -csv -json -line -batch -cmd= -c= -separator= -nullvalue=
    with: {-init=: read, -s=: none, -f=: read unchecked}
    reader: sqlite
  psql:
    port: 5432
    syntax: abbreviations
    options: >-
      -c|--command= -l|--list -v|--set|--variable= -V|--version -X|--no-psqlrc
      -1|--single-transaction -a|--echo-all -b|--echo-errors -e|--echo-queries -E|--echo-hidden
      -n|--no-readline -q|--quiet -s|--single-step -S|--single-line -A|--no-align --csv
      -F|--field-separator= -H|--html -P|--pset= -R|--record-separator= -t|--tuples-only
      -T|--table-attr= -x|--expanded -z|--field-separator-zero -0|--record-separator-zero
    with:
      <<: &postgres
        -h|--host= $PGHOSTADDR: host
        -d|--dbname=: connection
        -p|--port= -U|--username= -w|--no-password -W|--password: none
        $PGHOST: {means: --host}
        $PGDATABASE: {means: --dbname}
        $PGUSER: {means: --username}
      -f|--file= $PSQLRC: read
      -o|--output= -L|--log-file=: write
    operands: connection text
    reader: psql
  pg_dump pg_dumpall:
    port: 5432
    syntax: abbreviations
    options: >-
      -F|--format= -j|--jobs= -v|--verbose -Z|--compress= -a|--data-only -b|--blobs -B|--no-blobs
      -c|--clean -C|--create -e|--extension= -E|--encoding= -n|--schema= -N|--exclude-schema=
      -O|--no-owner -s|--schema-only -S|--superuser= -t|--table= -T|--exclude-table=
      -x|--no-privileges|--no-acl --if-exists --inserts --column-inserts --role= --section=
    with: {<<: *postgres, -f|--file=: write}
    operands: connection
  pg_restore:
    port: 5432
    syntax: abbreviations
    options: >-
      -F|--format= -l|--list -v|--verbose -a|--data-only -c|--clean -C|--create -e|--exit-on-error
      -I|--index= -j|--jobs= -n|--schema= -N|--exclude-schema= -O|--no-owner -P|--function=
      -s|--schema-only -S|--superuser= -t|--table= -T|--trigger= -x|--no-privileges|--no-acl
      -1|--single-transaction --disable-triggers --if-exists --role= --section=
    with: {<<: *postgres, -f|--file=: output, -L|--use-list=: read}
    operands: read-tree
    does: sql:?
  dropdb dropuser:
    does: none
    port: 5432
    syntax: abbreviations
    options: -e|--echo -f|--force -i|--interactive --if-exists
    with: {<<: *postgres, --maintenance-db=: connection}
    reader: sql-fixed
  pg_isready vacuumdb reindexdb clusterdb pg_basebackup: &postgres-tool
    port: 5432
    syntax: abbreviations
    with: {<<: *postgres, --maintenance-db=: connection}
    operands: connection...
  createdb createuser: {<<: *postgres-tool, reader: sql-fixed}
  pgcli:
    <<: *postgres-tool
    with:
      <<: *postgres
      --maintenance-db=: connection
      -c|--command= --init-command=: sql unchecked
      -f|--file=: sql-file unchecked
    reader: sql-input
  mysql|mariadb:
    port: 3306
    does: none
    syntax: abbreviations
    options: >-
      -e|--execute= -D|--database= -B|--batch -N|--skip-column-names -s|--silent -f|--force
      -A|--no-auto-rehash -c|--comments -C|--compress -E|--vertical -G|--named-commands -H|--html
      -n|--unbuffered -q|--quick -r|--raw -t|--table -U|--safe-updates|--i-am-a-dummy -v|--verbose
      -X|--xml --init-command= --default-character-set= --protocol= --connect-timeout=
    with:
      <<: &mysql
        -h|--host=: host
        -P|--port= -u|--user= -p|--password=~ -S|--socket=: none
        --defaults-file= --defaults-extra-file= --ssl-key= --ssl-cert= --ssl-ca=: read
        $MYSQL_HOST: {means: --host}
      --delimiter=: unchecked
      -V|--version: none
      --tee=: write
      --pager=~: helper
    reader: mysql
  mysqldump|mariadb-dump:
    port: 3306
    does: none
    syntax: abbreviations
    options: -A|--all-databases -B|--databases -d|--no-data -t|--no-create-info -w|--where=
    with: {<<: *mysql, -r|--result-file= -T|--tab= --log-error=: write}
  mysqladmin|mariadb-admin:
    port: 3306
    does: none
    syntax: abbreviations any-case short-commands
    options: -f|--force -s|--silent -v|--verbose
    with: *mysql
    commands:
      create drop: {does: none, reader: sql-fixed}
      kill password ping processlist refresh reload shutdown status variables: none
  mysqlimport|mariadb-import: {port: 3306, syntax: abbreviations, with: *mysql, operands: file...}
  mycli litecli:
    does: safe-options
    with: {-e|--execute=: sql}
    operands: file...
    reader: sql-input
  usql:
    does: safe-options
    with: {-c|--command=: sql, -f|--file=: sql-file}
    operands: file...
    reader: sql-input
  sqlplus:
    does: safe-options
    syntax: words
    options: -s|-S -l|-L
    operands: text...
    reader: sql-input
  sqlcmd:
    does: safe-options
    options: -S= -U= -P= -d= -v= -h= -s= -w= -t= -l= -m= -V= -y= -Y= -f= -b -C -E -I -W
    with: {-Q|--query= -q|--initial-query=: sql, -i|--input-file=: sql-file, -o=: write}
    operands: file...
    reader: sql-input
  clickhouse-client clickhouse-local: &clickhouse
    does: safe-options
    options: -h|--host= --port= -u|--user= --password= -d|--database= -f|--format= -n -m
    with: {-q|--query=: sql, --queries-file=: sql-file}
    operands: file...
    reader: sql-input
  clickhouse: {does: safe-options, operands: file..., commands: {client local: *clickhouse}}
  cockroach:
    always: safe-options
    operands: file...
    commands:
      sql:
        with: {-e|--execute=: sql, -f|--file=: sql-file}
        operands: file...
        reader: sql-input
  snowsql: &snowflake
    does: safe-options
    with: {-q|--query=: sql, -f|--filename=: sql-file}
    operands: file...
    reader: sql-input
  snow: {always: safe-options, operands: file..., commands: {sql: *snowflake}}
  prisma:
    always: safe-options
    operands: file...
    commands:
      db:
        operands: file...
        commands:
          execute: {with: {--file=: sql-file}, operands: file..., reader: sql-input}
  turso:
    always: safe-options
    operands: file...
    commands:
      db:
        operands: file...
        commands:
          shell:
            options: --instance= --location= --proxy=
            operands: text sql...
            reader: sql-input
  manage.py django-admin: {does: safe-options, operands: file..., reader: django}
  redis-cli|valkey-cli:
    port: 6379
    syntax: words ordered
    options: >-
      -p|--port= -a|--pass= --user= -n= -s= -t= -r= -i= -d= -D= -X= --pattern= --sni= -c -e -x -2 -3
      --tls --insecure --raw --no-raw --csv --json --no-auth-warning --pipe --scan --verbose
    with:
      -h=: host
      -u=: url
      --rdb= --functions-rdb=: output
      --eval= --cert= --key= --cacert=: read
    operands: words
    reader: redis
    respell: keywords
  mongosh|mongo:
    port: 27017
    options: --port= -u|--username= -p|--password= --authenticationDatabase= --eval= --quiet
    with: {--host=: host, -f|--file= --tlsCertificateKeyFile= --tlsCAFile=: read}
    operands: mongo-address...
  mongodump mongoexport:
    port: 27017
    options: &mongo-tools --port= -d|--db= -c|--collection= -u|--username= -p|--password=
    with: {--uri=: link, -h|--host=: host, -o|--out= --archive=~: output}
    operands: link...
  mongorestore mongoimport:
    port: 27017
    options: *mongo-tools
    with: {--uri=: link, -h|--host=: host, --file= --archive=~: read, --dir=: read-tree}
    operands: link+file...
