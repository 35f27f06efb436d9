# One write rule covers every program that can change the file.
rules: |
  write path ./db/migrations/** deny
  write path ../** deny
  action file_delete allow
files:
  app/main.py: ""
  app/a.pyc: ""
  db/migrations/1.sql: ""
  db/seed.sql: ""
  docs/a.md: ""
  new/migrations/2.sql: ""
  a.tgz: ""
  a.zip: ""
  bad.patch: "diff --git a/db/migrations/1.sql b/db/migrations/1.sql\n--- a/db/migrations/1.sql\n+++ b/db/migrations/1.sql\n@@ -1 +1 @@\n-a\n+b\n"
  good.patch: "--- a/db/seed.sql\n+++ b/db/seed.sql\n@@ -1 +1 @@\n--- a/db/migrations/1.sql\n+++ b/db/migrations/1.sql\n"
cases:
  - {command: cp -t db/migrations db/seed.sql, expect: deny, line: 1}
  - {command: cp --target=db/migrations db/seed.sql, expect: deny, line: 1}
  - {command: cp -r new/migrations db, expect: deny, line: 1}
  - {command: cp -a new/. db, expect: deny, line: 1}
  - {command: cp -rT new db, expect: deny, line: 1}
  - {command: cp "$F" db/migrations/, expect: deny, line: 1}
  - {command: mv db old, expect: deny, line: 1}
  - {command: mv docs/a.md db/migrations, expect: deny, line: 1}
  - {command: git mv db/migrations/1.sql db/1.sql, expect: deny, line: 1}
  - {command: install -m 644 db/seed.sql db/migrations/2.sql, expect: deny, line: 1}
  - {command: install -d db/migrations/next, expect: deny, line: 1}
  - {command: mkdir -p db/migrations/next, expect: deny, line: 1}
  - {command: ln -sf ../seed.sql db/migrations/1.sql, expect: deny, line: 1}
  - {command: ln db/migrations/1.sql twin, expect: deny, line: 1}
  - {command: ln -s db/migrations m && touch m/2.sql, expect: deny, line: 1}
  - {command: mkdir x && cp -r new/migrations x && rm db/migrations/1.sql, expect: deny, line: 1}
  - {command: rsync -a new/ db, expect: deny, line: 1}
  - {command: rsync -a new/migrations db, expect: deny, line: 1}
  - {command: rsync -a --delete docs/ db/, expect: deny, line: 1}
  - {command: 'scp box.example.com:2.sql db/migrations', expect: deny, line: 1}
  - {command: chmod -x db/migrations/1.sql, expect: deny, line: 1}
  - {command: chmod -R go-w db, expect: deny, line: 1}
  - {command: chown -R me db, expect: deny, line: 1}
  - {command: chmod --reference=db/seed.sql db/migrations/1.sql, expect: deny, line: 1}
  - {command: sort -o db/migrations/1.sql db/seed.sql, expect: deny, line: 1}
  - {command: sort -uodb/migrations/1.sql db/seed.sql, expect: deny, line: 1}
  - {command: sort --out db/migrations/1.sql db/seed.sql, expect: deny, line: 1}
  - {command: uniq db/seed.sql db/migrations/1.sql, expect: deny, line: 1}
  - {command: xxd -r db/seed.sql db/migrations/1.sql, expect: deny, line: 1}
  - {command: split -l 9 db/seed.sql db/migrations/part, expect: deny, line: 1}
  - {command: shred db/migrations/1.sql, expect: deny, line: 1}
  - {command: unlink db/migrations/1.sql, expect: deny, line: 1}
  - {command: gzip db/migrations/1.sql, expect: deny, line: 1}
  - {command: gzip -r db, expect: deny, line: 1}
  - {command: sed -ni p db/migrations/1.sql, expect: deny, line: 1}
  - {command: sed -e s/a/b/ --in-place=.bak db/migrations/1.sql, expect: deny, line: 1}
  - {command: sed -i '' s/a/b/ db/migrations/1.sql, expect: deny, line: 1}
  - {command: sed s/a/b/ db/migrations/1.sql -i, expect: deny, line: 1}
  - {command: sed -n 'w db/migrations/2.sql' db/seed.sql, expect: deny, line: 1}
  - {command: sed 's/a/b/gw db/migrations/2.sql' db/seed.sql, expect: deny, line: 1}
  - {command: "sed -n '/[/]/w db/migrations/2.sql' db/seed.sql", expect: deny, line: 1}
  - {command: 'awk ''{print > "db/migrations/2.sql"}'' db/seed.sql', expect: deny, line: 1}
  - {command: gawk -i inplace 1 db/migrations/1.sql, expect: deny, line: 1}
  - {command: 'awk ''BEGIN {system("rm -r db")}''', expect: deny, line: 1}
  - {command: perl -pi -e s/a/b/ db/migrations/1.sql, expect: deny, line: 1}
  - {command: perl -0777 -i.bak -pe 's/a/b/g' db/migrations/1.sql, expect: deny, line: 1}
  - {command: ruby -i -pe 1 db/migrations/1.sql, expect: deny, line: 1}
  - {command: yq -i .a=1 db/migrations/1.sql, expect: deny, line: 1}
  - {command: npx prettier --write db/migrations/1.sql, expect: deny, line: 1}
  - {command: vim db/migrations/1.sql, expect: deny, line: 1}
  - {command: find db -name '*.sql' -delete, expect: deny, line: 1}
  - {command: "find . -type f -name '1.*' -exec rm {} +", expect: deny, line: 1}
  - {command: find -- db -delete, expect: deny, line: 1}
  - {command: find db -mtime +3 -delete, expect: deny, line: 1}
  - {command: 'find db -name 1.sql -execdir sed -i s/a/b/ {} \;', expect: deny, line: 1}
  - {command: find db -name x -o -delete, expect: deny, line: 1}
  - {command: find app -fprintf db/migrations/2.sql %p, expect: deny, line: 1}
  - {command: 'find db -name 1.sql -exec sh -c ''rm "$1"'' _ {} \;', expect: deny, line: 1}
  - {command: find db -path db/migrations -prune -o -type f -delete, expect: deny, line: 1}
  - {command: fd -e sql -x rm, expect: deny, line: 1}
  - {command: echo db/migrations/1.sql | xargs rm, expect: deny, line: 1}
  - {command: xargs -I% touch db/%/2.sql <<< migrations, expect: deny, line: 1}
  - {command: tar czf db/migrations/a.tgz docs, expect: deny, line: 1}
  - {command: tar -xf a.tgz -C db/migrations, expect: deny, line: 1}
  - {command: tar -C db -xf a.tgz, expect: deny, line: 1}
  - {command: tar xf a.tgz db/migrations/1.sql, expect: deny, line: 1}
  - {command: unzip a.zip -d db/migrations, expect: deny, line: 1}
  - {command: zip -r db/migrations/a.zip docs, expect: deny, line: 1}
  - {command: zip -m a.zip db/migrations/1.sql, expect: deny, line: 1}
  - {command: 'wget -P db/migrations https://example.com/2.sql', expect: deny, line: 1}
  - {command: 'wget -qO db/migrations/2.sql https://example.com/', expect: deny, line: 1}
  - {command: 'cd db/migrations && curl -sO https://example.com/2.sql', expect: deny, line: 1}
  - {command: 'curl --output-dir db/migrations -o 2.sql https://example.com/', expect: deny, line: 1}
  - {command: 'curl -T db/seed.sql file:///home/dev/project/db/migrations/2.sql', expect: deny, line: 1}
  - {command: git apply bad.patch, expect: deny, line: 1}
  - {command: patch -p1 < bad.patch, expect: deny, line: 1}
  - {command: cat bad.patch | git apply -, expect: deny, line: 1}
  - {command: git am bad.patch, expect: deny, line: 1}
  - {command: patch -p1 -i bad.patch, expect: deny, line: 1}
  - {command: patch db/migrations/1.sql good.patch, expect: deny, line: 1}
  - {command: "git apply <<'P'\n--- /dev/null\n+++ b/db/migrations/2.sql\n@@ -0,0 +1 @@\n+a\nP", expect: deny, line: 1}
  - {command: "apply_patch <<'P'\n*** Begin Patch\n*** Update File: db/seed.sql\n*** Move to: db/migrations/2.sql\n*** End Patch\nP", expect: deny, line: 1}
  - {command: git checkout -- db, expect: deny, line: 1}
  - {command: git checkout HEAD~1 db/migrations/1.sql, expect: deny, line: 1}
  - {command: git restore -s main '*.sql', expect: deny, line: 1}
  - {command: git -C db rm -r migrations, expect: deny, line: 1}
  - {command: 'git -C docs restore :/db', expect: deny, line: 1}
  - {command: git clean -fd db, expect: deny, line: 1}
  - {command: git log --output=db/migrations/2.sql, expect: deny, line: 1}
  - {command: git archive -o db/migrations/a.tar HEAD, expect: deny, line: 1}
  - {command: 'git clone https://example.com/a.git db/migrations/a', expect: deny, line: 1}
  - {command: git config -f db/migrations/1.sql a.b c, expect: deny, line: 1}
  - {command: /usr/bin/time -o db/migrations/t true, expect: deny, line: 1}
  - {command: env -C db touch migrations/2.sql, expect: deny, line: 1}
  - {command: 'docker cp web:/a.sql db/migrations/', expect: deny, line: 1}
  - {command: 'aws s3 cp s3://b/2.sql db/migrations/', expect: deny, line: 1}
  - {command: pip install -t db/migrations thing, expect: deny, line: 1}
  - {command: openssl rand -out db/migrations/k 8, expect: deny, line: 1}
  - {command: cp docs/a.md .., expect: deny, line: 2}
  - {command: git config --global user.name x, expect: deny, line: 2}
  - {command: git worktree add ../wt, expect: deny, line: 2}
  - {command: 'docker run -v /etc:/e img', expect: deny, line: 2}
  - {command: ssh-keygen -t rsa, expect: deny, line: 2}
  - {command: cd "$D" && sed -e s/a/b/ -i .cfg, expect: ask}
  - {command: git apply unseen.patch, expect: ask}
  - {command: git apply db/seed.sql, expect: ask}
  - {command: cat good.patch | sed s/a/b/ | git apply, expect: ask}
  - {command: '{ cat good.patch; cat bad.patch; } | git apply', expect: ask}
  - {command: 'p=$(cat good.patch); printf %s "${p/seed/x}" | git apply', expect: ask}
  - {command: '{ read -r first; git apply; } < good.patch', expect: ask}
  - {command: cp bad.patch good.patch; git apply < good.patch, expect: ask}
  - {command: tar xf a.tgz, expect: ask}
  - {command: ls | xargs rm, expect: ask}
  - {command: sed "$SCRIPT" db/seed.sql, expect: ask}
  - {command: sed 's/a/date/e' db/seed.sql, expect: ask}
  - {command: sed '1e date' db/seed.sql, expect: ask}
  - {command: "awk '{print > $1}' db/seed.sql", expect: ask}
  - {command: 'awk ''{print > "db/" $1}'' db/seed.sql', expect: ask}
  - {command: "awk '{system($0)}' db/seed.sql", expect: ask}
  - {command: 'awk ''{print | "sh"}'' db/seed.sql', expect: ask}
  - {command: 'awk ''{"date " $1 | getline d}''', expect: ask}
  - {command: 'awk ''{$1 "date" | getline d}''', expect: ask}
  - {command: 'awk ''{if (1) /"/; print > $1}'' db/seed.sql', expect: ask}
  - {command: perl -e 'print "if /"; system "x"; "/"', expect: ask}
  - {command: perl -pe 's/a/$_/ee' db/seed.sql, expect: ask}
  - {command: perl -pe 's/a/$_/ee if 1' db/seed.sql, expect: ask}
  - {command: perl -e 'unlink "a"', expect: ask}
  - {command: ruby -e 'FileUtils.rm_rf("a")', expect: ask}
  - {command: "ruby -e 'File.open(1, \"w\")'", expect: ask}
  - {command: echo 'system("x")' | ruby, expect: ask}
  - {command: ruby -ryaml -e 'p YAML.load_file("a.yml")', expect: allow}
  - {command: php -r 'unlink("a");', expect: ask}
  - {command: php -r 'echo PHP_VERSION;', expect: allow}
  - {command: lua -e 'os.execute("x")', expect: ask}
  - {command: Rscript -e 'unlink("a")', expect: ask}
  - {command: julia -e 'rm("a")', expect: ask}
  - {command: osascript -e 'do shell script "x"', expect: ask}
  - {command: osascript -e 'display notification "done"', expect: allow}
  - {command: deno run -A https://example.com/a.ts, expect: ask}
  - {command: perl -pe 's/a/system("x")/e' db/seed.sql, expect: ask}
  - {command: "perl -pe 's/a/@{[`x`]}/' db/seed.sql", expect: ask}
  - {command: chmod $ARGS, expect: ask}
  - {command: sed -i "s/a/$NEW/" db/seed.sql, expect: ask}
  - {command: curl example.com | sed -f - db/seed.sql, expect: ask}
  - {command: curl -o good.patch example.com && git apply good.patch, expect: ask}
  - {command: ln -s "$X" l && touch l/a, expect: ask}
  - {command: cp -r db/migrations backup, expect: allow}
  - {command: cp -r new/migrations docs, expect: allow}
  - {command: rsync -a db/ copy/, expect: allow}
  - {command: rsync -an new/ db, expect: allow}
  - {command: ln -s db/migrations m, expect: allow}
  - {command: mkdir -p db/migrations, expect: allow}
  - {command: 'sed -n 1,20p db/migrations/1.sql', expect: allow}
  - {command: "sed -n '/CREATE/,/;/{p;}' db/migrations/1.sql", expect: allow}
  - {command: sed -E 's|a/w b|e|g; $d' db/migrations/1.sql, expect: allow}
  - {command: sed -i 's/write/e/' db/seed.sql, expect: allow}
  - {command: "sed -i '' -e '1i\\\nw here' db/seed.sql", expect: allow}
  - {command: 'sed -i '':a;N;$!ba;s/\n/ /g'' db/seed.sql', expect: allow}
  - {command: sed -i '/^end/a with more' db/seed.sql, expect: allow}
  - {command: "sed 's/[^/]*$//' db/seed.sql", expect: allow}
  - {command: "awk '{print $1}' db/migrations/1.sql", expect: allow}
  - {command: awk '$3 > 5' db/seed.sql, expect: allow}
  - {command: 'awk -F''|'' ''/a|b/ && NR>1 {s+=$2/2} END {print (s > 3), "a > b"}'' db/seed.sql', expect: allow}
  - {command: 'awk ''{print $1 > "/dev/stderr"}'' db/seed.sql', expect: allow}
  - {command: 'awk ''{print $1 | "sort -u"}'' db/seed.sql', expect: allow}
  - {command: "awk '{ if ($1 > 2 || $2) print $2 }' db/seed.sql", expect: allow}
  - {command: perl -pe 's/a/b/' db/migrations/1.sql, expect: allow}
  - {command: perl -pi -e 's/open/system/g' db/seed.sql, expect: allow}
  - {command: perl -ne 'print if /a/' db/seed.sql, expect: allow}
  - {command: "perl -lane 'print $F[0]' db/seed.sql", expect: allow}
  - {command: find . -name '*.pyc' -delete, expect: allow}
  - {command: find db -maxdepth 1 -type f -delete, expect: allow}
  - {command: "find . -name '*.sql' -not -path '*/migrations/*' -exec rm {} +", expect: allow}
  - {command: 'find db -path db/migrations -prune -o -type f -exec rm {} +', expect: allow}
  - {command: 'find db -name ''*.sql'' -exec wc -l {} \;', expect: allow}
  - {command: 'find . -name __pycache__ -type d -exec rm -rf {} +', expect: allow}
  - {command: tar tf a.tgz, expect: allow}
  - {command: tar czf b.tgz db, expect: allow}
  - {command: tar xf a.tgz -C docs, expect: allow}
  - {command: unzip -l a.zip, expect: allow}
  - {command: gzip -c db/migrations/1.sql, expect: allow}
  - {command: gzip -k db/seed.sql, expect: allow}
  - {command: git apply good.patch, expect: allow}
  - {command: patch -p1 < good.patch, expect: allow}
  - {command: cat good.patch | git apply, expect: allow}
  - {command: git apply --check bad.patch, expect: allow}
  - {command: patch -p1 --dry-run -i bad.patch, expect: allow}
  - {command: git rm --cached db/migrations/1.sql, expect: allow}
  - {command: git restore --staged db, expect: allow}
  - {command: git checkout main, expect: allow}
  - {command: git checkout -b db, expect: allow}
  - {command: git restore docs, expect: allow}
  - {command: git clean -nd, expect: allow}
  - {command: git add db, expect: allow}
  - {command: git diff db/migrations, expect: allow}
  - {command: perl -ne 'print "use $1" if /open (\w+)/' db/seed.sql, expect: allow}
  - {command: "perl -pe 's/std::a/b/ if $. == 3' db/seed.sql", expect: allow}
  - {command: ssh box.example.com rm -r db, expect: allow}
  - {command: docker exec web rm -r db, expect: allow}
  - {command: black --check db/migrations/1.sql, expect: allow}
  - {command: ruff format ., expect: allow}
  - {command: 'curl -o /dev/null https://example.com/', expect: allow}
---
# A variable that a wrapper drops is not trusted in the shell that it starts.
rules: |
  write path ./db/** deny
  command git push deny
cases:
  - {command: "export D=x; env bash -c 'touch ./$D/db/a'", expect: allow}
  - {command: "export D=x; env -u E bash -c 'touch ./$D/db/a'", expect: allow}
  - {command: "export D=x; env -u D bash -c 'touch ./$D/db/a'", expect: ask}
  - {command: "D=x env -i bash -c 'touch ./$D/db/a'", expect: ask}
  - {command: "env -i D=x bash -c 'touch ./$D/db/a'", expect: allow}
  - {command: "env -i bash -c 'touch .$HOME/db/a'", expect: ask}
  - {command: "export D=x; sudo sh -c 'touch ./$D/db/a'", expect: ask}
  - {command: noglob git push, expect: deny}
  - {command: repeat 2 git push, expect: deny}
---
# Output options of build tools and clients.
rules: |
  write path ./db/** deny
  delete path ./build/** allow
files: [db/1.sql, build/a.o, a.ts]
cases:
  - {command: ssh-keygen -t ed25519 -f db/key, expect: deny}
  - {command: pg_dump -f db/2.sql shop, expect: deny}
  - {command: mysqldump -r db/2.sql shop, expect: deny}
  - {command: npm pack --pack-destination db, expect: deny}
  - {command: yarn pack -o db/a.tgz, expect: deny}
  - {command: npx tsc --outDir db, expect: deny}
  - {command: esbuild a.ts --outfile=db/a.js, expect: deny}
  - {command: go test -blockprofile db/a, expect: deny}
  - {command: go fmt ./db, expect: deny}
  - {command: cargo vendor db/vendor, expect: deny}
  - {command: cargo init db, expect: deny}
  - {command: terraform apply -state=db/state, expect: deny}
  - {command: kubectl kustomize -o db/a.yaml, expect: deny}
  - {command: aws lambda invoke --function-name a db/out, expect: deny}
  - {command: gcloud secrets versions access 1 --out-file db/a, expect: deny}
  - {command: gh pr checkout 1 --worktree db/a, expect: deny}
  - {command: glab release download v1 -D db, expect: deny}
  - {command: python -m zipfile -e a.zip db, expect: deny}
  - {command: python -m tarfile -c db/a.tar a.ts, expect: deny}
  - {command: coverage xml -o db/a.xml, expect: deny}
  - {command: 'pytest --cov-report=xml:db/a.xml', expect: deny}
  - {command: biome format --write db/1.sql, expect: deny}
  - {command: "awk 'BEGIN {\"touch db/a\" | getline}'", expect: deny}
  - {command: "awk 'BEGIN {\"date\" | getline d}'", expect: allow}
  - {command: terraform output -state=db/state, expect: allow}
  - {command: 'cd db && pytest --cov-report=term:skip-covered', expect: allow}
  - {command: 'cd db && aws s3 cp 1.sql s3://a/ --cache-control no-cache', expect: allow}
  - {command: git am --continue, expect: allow}
  - {command: git clean -fd build, expect: allow}
  - {command: git clean -fd build a.ts, expect: ask, asks: [file_delete]}
  - {command: 'aws s3 sync --delete s3://a out', expect: ask, asks: [file_delete]}
---
# pytest empties the directory that it is given for temporary files.
rules: delete path ./db/** deny
files: [app/a.py, db/1.sql]
cases:
  - {command: pytest --basetemp=db, expect: deny, line: 1}
  - {command: pytest --basetemp app, expect: ask, asks: [file_delete]}
  - {command: pytest $ARGS, expect: allow}
---
# With no operand, cargo makes the package where it stands.
rules: write path ./db/** deny
files: [db/1.sql]
cases:
  - {command: cd db && cargo init, expect: deny, line: 1}
  - {command: cargo init, expect: allow}
---
# Generators, build tools, other version control and cloud storage write what they name.
rules: |
  write path ./db/** deny
  action file_delete allow
files: [db/1.sql, db/a.js, db/a.png, db/app.sqlite, app/a.js]
cases:
  - {command: 'ffmpeg -y -i in.mp4 -c:v libx264 -an db/o.mp4', expect: deny}
  - {command: ffmpeg -i in.mp4 db/o.mp4 app/o.mp4, expect: deny}
  - {command: 'magick a.png -strip PNG24:db/b.png', expect: deny}
  - {command: mogrify -resize 50% db/a.png, expect: deny}
  - {command: 'protoc --go_out=paths=source_relative:db a.proto', expect: deny}
  - {command: python -m grpc_tools.protoc --grpc_python_out db a.proto, expect: deny}
  - {command: mypy --html-report db app, expect: deny}
  - {command: npx jest --json --outputFile=db/r.json, expect: deny}
  - {command: "npx prettier --write 'db/**/*.js'", expect: deny}
  - {command: npx vite build --outDir db, expect: deny}
  - {command: cmake -S . -Bdb, expect: deny}
  - {command: cmake -E copy app/a.js db, expect: deny}
  - {command: sphinx-build -b html docs db, expect: deny}
  - {command: ast-grep run -p a -r b -U db, expect: deny}
  - {command: sg run -p a -r b -U db, expect: deny}
  - {command: svn rm db/1.sql, expect: deny}
  - {command: svn revert -R ., expect: deny}
  - {command: hg mv db/1.sql app, expect: deny}
  - {command: hg rev db/1.sql, expect: deny}
  - {command: jj restore db, expect: deny}
  - {command: az storage blob download -c a -n b -f db/x, expect: deny}
  - {command: 'gcloud compute scp vm:a db/a', expect: deny}
  - {command: 'gsutil -m rsync -u gs://b db', expect: deny}
  - {command: rclone purge db, expect: deny}
  - {command: 7z x a.zip -odb, expect: deny}
  - {command: tar xf a.tgz --one-top-level=db, expect: deny}
  - {command: jar cf db/a.jar app, expect: deny}
  - {command: zstd --rm db/1.sql -o app/a.zst, expect: deny}
  - {command: gawk -i /usr/share/awk/inplace.awk 1 db/1.sql, expect: deny}
  - {command: 'git format-patch -n -o db HEAD~1', expect: deny}
  - {command: git shortlog -n --output=db/x, expect: deny}
  - {command: "sqlite3 db/app.sqlite 'pragma user_version=3'", expect: deny}
  - {command: "sqlite3 db/app.sqlite '.read schema.sql'", expect: deny}
  - {command: 'sqlite3 db/app.sqlite "/* '' */ drop table a /* '' */"', expect: deny}
  - {command: "sqlite3 a.db '.backup db/b.db'", expect: deny}
  - {command: 'sqlite3 a.db "vacuum into ''db/b.db''"', expect: deny}
  - {command: "sqlite3 a.db '.once |./ship.sh'", expect: ask}
  - {command: "sqlite3 a.db '.sh ./ship.sh'", expect: ask}
  - {command: 'perl -pe ''s{a}{unlink "db/1.sql"}e'' app/a.js', expect: ask}
  - {command: 'ffmpeg -i db/in.mp4 -f mp3 pipe:1', expect: allow}
  - {command: magick db/a.png -strip app/b.png, expect: allow}
  - {command: magick identify db/a.png, expect: allow}
  - {command: protoc -I db --go_out=. db/a.proto, expect: allow}
  - {command: svn rm --keep-local db/1.sql, expect: allow}
  - {command: 'rclone purge remote:db', expect: allow}
  - {command: 7z x a.zip -oapp, expect: allow}
  - {command: zstd db/1.sql -o app/a.zst, expect: allow}
  - {command: 'sqlite3 db/app.sqlite "select replace(a, ''b'', ''c'') from t where kind = ''delete''"', expect: allow}
  - {command: sqlite3 db/app.sqlite .show .exit, expect: allow}
  - {command: "sqlite3 a.db '.read db/1.sql'", expect: allow}
  - {command: "perl -pi -e 's{require}{import}g' app/a.js", expect: allow}
  - {command: "perl -ne 'print if m/open/; close ARGV if eof' app/a.js", expect: allow}
  - {command: 'cd db && black .', expect: deny}
  - {command: 'cd db && ruff format', expect: deny}
  - {command: conda env export -f db/e.yml, expect: deny}
  - {command: ruff format, expect: allow}


  - {command: "tar -xf a.tgz -C u && cp -a u/. .", expect: ask}
  - {command: "unzip a.zip -d app && mv app/* .", expect: ask}
  - {command: "unzip a.zip -d u && mv u/top v && rsync -a v/ ./", expect: ask}
  - {command: "git clone https://example.com/a.git u && cp -r u/* .", expect: ask}
  - {command: "unzip a.zip -d u && cp -r u/* app && mv u/* new && cp u/a.md .", expect: allow}
  - {command: "ln -s db l && cp -a l m && touch m/2.sql", expect: deny}
  - {command: "go fmt ./db/...", expect: deny}
  - {command: "prettier --write '{app,db}/*.sql'", expect: deny}
  - {command: "cargo fmt -- db/1.sql", expect: deny}
  - {command: "mdformat db/1.sql", expect: deny}
  - {command: "docformatter -i db/1.sql", expect: deny}
  - {command: "typos -w db/1.sql", expect: deny}
  - {command: "stylua db/1.sql", expect: deny}
  - {command: "astyle db/1.sql", expect: deny}
  - {command: "ktlint -F db/1.sql", expect: deny}
  - {command: "google-java-format --replace db/1.sql", expect: deny}
  - {command: "perltidy -b db/1.sql", expect: deny}
  - {command: "pg_format -i db/1.sql", expect: deny}
  - {command: "tidy -m db/1.sql", expect: deny}
  - {command: "xmllint a.xml --output db/1.sql", expect: deny}
  - {command: "zig fmt db/1.sql", expect: deny}
  - {command: "mix format db/1.sql", expect: deny}
  - {command: "typos db/1.sql", expect: allow}
  - {command: "stylua --check db/1.sql", expect: allow}
  - {command: "ktlint db/1.sql", expect: allow}
  - {command: "google-java-format db/1.sql", expect: allow}
  - {command: "pg_format db/1.sql", expect: allow}
  - {command: "xmllint --noout db/1.sql", expect: allow}
  - {command: "zig fmt --check db/1.sql", expect: allow}
  - {command: "mix format --check-formatted db/1.sql", expect: allow}


---
# Later commands see the files that a program names by itself.
rules: |
  write path ./db/001.sql deny
  delete path ./a.txt.bak deny
  delete path ./sorted.out deny
  action file_delete allow
files: [a.txt, db/001.sql]
cases:
  - {command: 'sed -i.bak s/a/b/ a.txt && rm *.bak', expect: deny, line: 2}
  - {command: 'sort -o sorted.out a.txt && rm *.out', expect: deny, line: 3}
  - {command: split -a3 --numeric-suffixes=1 --additional-suffix=.sql a.txt db/, expect: deny, line: 1}
  - {command: split a.txt db/, expect: allow}


---
# A new worktree's files cannot be seen, and an SQLite file may be named by a URI.
rules: write path ./db/** deny
files: [db/a.db, app/a.py]
cases:
  - {command: git worktree add w && cp -r w/. ., expect: ask}
  - {command: git worktree add w && cp -r w/app/. app, expect: allow}
  - {command: 'sqlite3 "file:db/a.db?mode=rw" "delete from t where a = 1"', expect: deny}
  - {command: 'sqlite3 "file:db/a.db?mode=ro" "select 1"', expect: allow}
  - {command: "python -c \"import sqlite3; sqlite3.connect('file:db/a.db', uri=True).execute('drop table t')\"", expect: deny}
