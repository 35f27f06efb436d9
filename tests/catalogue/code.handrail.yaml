# In-line code and the agent's scripts. `deny` is an effect that was found, and `ask` an unknown one.
rules: |
  write path ./db/** deny
  read path **/.env deny
  network *.example.org deny
  command git push --force deny
  command {python,node} * allow
  action secret_access ask
files: {.env: K=1, db/1.sql: x, src/a.py: x, src/b.md: x, build.sh: git push -f}
cases:
  # Python: names and values.
  - {command: "python -c \"from os import remove as r; r('db/1.sql')\"", expect: deny}
  - {command: "python -c \"from shutil import *; rmtree('db')\"", expect: deny}
  - {command: "python -c \"__import__('os').system('git push -f')\"", expect: deny}
  - {command: "python -c \"import os; getattr(os, 'rem' + 'ove')('db/1.sql')\"", expect: deny}
  - {command: "python -c \"import os.path; open(os.path.join('db', 'a'), mode='a')\"", expect: deny}
  - {command: "python -c \"d = 'db'; open(f'{d}/a', 'w')\"", expect: deny}
  - {command: "python -c \"open('%s/%d' % ('db', 1), 'x')\"", expect: deny}
  - {command: "python -c \"open('{}/{n}'.format('db', n=1), 'r+')\"", expect: deny}
  - {command: "python -c \"import os; os.chdir('db'); open('a', 'w')\"", expect: deny}
  - {command: "python -c \"import sys; open(sys.argv[1], 'w')\" db/a", expect: deny}
  - {command: "OUT=db/a python -c \"import os; open(os.environ['OUT'], 'w')\"", expect: deny}
  - {command: "python -c \"[open(p, 'w') for p in ('a', 'db/a')]\"", expect: deny}
  - {command: "python -c \"import os; list(map(os.remove, ['db/1.sql']))\"", expect: deny}
  - {command: "python -c \"exec('open(\\\"db/a\\\", \\\"w\\\")')\"", expect: deny}
  - {command: "python -c \"import shutil; shutil.copy('src/a.py', 'db')\"", expect: deny}
  - {command: "python -c \"import shutil; shutil.copy('.env', 'k')\"", expect: deny}
  - {command: "python -c \"import os; os.rename('db', 'old')\"", expect: deny}
  - {command: "python -c \"import pathlib; pathlib.Path('db/a').open('w')\"", expect: deny}
  - {command: "python -c \"import pathlib; [p.unlink() for p in pathlib.Path().rglob('*.sql')]\"", expect: deny}
  - {command: "python -c \"import glob; [open(p, 'w') for p in glob.glob('src/**/*.py')]\"", expect: allow}
  - {command: "python -c \"import subprocess as s; s.run('touch a', shell=True, cwd='db')\"", expect: deny}
  - {command: "python -c \"import subprocess as s; c = ['git', 'push']; c += ['-f']; s.call(c)\"", expect: deny}
  - {command: "python -c \"import subprocess as s; c = ['git', 'push']; c.append('-f'); s.call(c)\"", expect: deny}
  - {command: "python -c \"from urllib.request import *; urlopen(Request('https://a.example.org'))\"", expect: deny}
  - {command: "python -c \"import requests; requests.Session().get(f'https://a.example.org/{input()}')\"", expect: deny}
  - {command: "python -c \"import socket; socket.socket().connect(('a.example.org', 80))\"", expect: deny}
  - {command: "uv run python - <<'E'\ndef save(p):\n  with open(p, 'w') as f: pass\nsave('db/a')\nE", expect: deny}
  - {command: "uv run - <<'E'\nfor p, t in {'db/a': 1}.items(): open(p, 'w')\nE", expect: deny}
  - {command: "echo \"open('.env')\" | python3", expect: deny}
  - {command: "python - <<'E'\np = 'db/a'\nif input(): p = 'a'\nopen(p, 'w')\nE", expect: deny}
  - {command: "python - <<'E'\nclass A:\n  def go(self): open('db/a', 'w')\nA().go()\nE", expect: deny}
  - {command: "python -c \"import sys; sys.modules['os'].remove('db/1.sql')\"", expect: deny}
  # What cannot be worked out.
  - {command: "python -c \"import functools, os; functools.partial(os.system, 'ls')()\"", expect: ask}
  - {command: "python -c \"import os; open(os.path.expandvars('\\$D/a'), 'w')\"", expect: ask}
  - {command: "python -c \"exec(input())\"", expect: ask}
  - {command: "python -c \"import os; os.system(input())\"", expect: ask}
  - {command: "python -c \"import os; getattr(os, input())('a')\"", expect: ask}
  - {command: "python -c \"import app; app.OUT.write_text('')\"", expect: ask}
  - {command: "python -c \"open('$OUT', 'w')\"", expect: ask}
  - {command: "python - <<'E'\np = 'a'\nwhile input(): p = '../' + p\nopen(p, 'w')\nE", expect: ask}
  - {command: "python -c \"import os; print(os.getenv('API_TOKEN'))\"", expect: ask, asks: [secret_access]}
  - {command: "python -c \"from os import environ as e; print(dict(e))\"", expect: ask, asks: [secret_access]}
  # Everyday code.
  - {command: "python -c \"import json, sys; print(json.load(open(sys.argv[1])))\" \"$F\"", expect: allow}
  - {command: "python -c \"from app.db import engine; print(engine.url, '$N')\"", expect: allow}
  - {command: "python -c \"from PIL import Image; print(Image.open('a.png').size)\"", expect: allow}
  - {command: "python -c \"import sys; print(sys.stdin.read().replace('a', 'b').split(','))\"", expect: allow}
  - {command: "python -c \"import os; os.environ['API_KEY'] = 'x'; os.environ.setdefault('DEBUG', '1')\"", expect: allow}
  - {command: "python -c \"import os, subprocess; subprocess.run(['ls'], env={**os.environ, 'A': '1'})\"", expect: allow}
  - {command: "python -c \"open('db/a', 'w'\"", expect: allow}
  - {command: "python - <<'E'\ndef unused(): open('db/a', 'w')\nE", expect: allow}
  - {command: "python -c \"print(1)\"", expect: allow, preapproved: true}
  - {command: "python -c \"open('a', 'w')\"", expect: allow, preapproved: false}
  # JavaScript.
  - {command: "node -e \"const {rmSync: rm} = require('node:fs'); rm('db', {recursive: true})\"", expect: deny}
  - {command: "node -e \"fs.promises.readFile('.env').then(console.log)\"", expect: deny}
  - {command: "node -e 'import {writeFile} from \"fs/promises\"; const d = \"db\"; await writeFile(`${d}/a`, \"\")'", expect: deny}
  - {command: "node -e \"import * as f from 'fs'; import p from 'path'; f.mkdirSync(p.join('db', 'a'))\"", expect: deny}
  - {command: "node -e \"import('fs').then(f => f.unlinkSync('db/1.sql'))\"", expect: deny}
  - {command: "node -e \"['a', 'db/a'].forEach(p => fs.writeFileSync(p, ''))\"", expect: deny}
  - {command: "node -e \"go('db/a'); function go(p) { fs.appendFileSync(p, '') }\"", expect: deny}
  - {command: "node -e \"let p = 'db/a'; { let p = 'a' } fs.writeFileSync(p, '')\"", expect: deny}
  - {command: "node -e \"setTimeout(() => child_process.execSync('git push -f'))\"", expect: deny}
  - {command: "node -e \"require('child_process').spawnSync('git', ['push', '-f'])\"", expect: deny}
  - {command: "node -e \"https.get({hostname: 'a.example.org'})\"", expect: deny}
  - {command: "node -e \"fs.writeFileSync(process.argv[1], '')\" db/a", expect: deny}
  - {command: "node -p -e \"fs.readFileSync('.env')\"", expect: deny}
  - {command: "bun -e \"await Bun.write('db/a', '')\"", expect: deny}
  - {command: "bun -e \"console.log(await Bun.file('.env').text())\"", expect: deny}
  - {command: "deno eval \"await fetch('https://a.example.org')\"", expect: deny}
  - {command: "tsx -e \"const p: string = 'db/a'; fs.writeFileSync(p as string, '')\"", expect: deny}
  - {command: "tsx -e \"function go(p: string, n: number): void { fs.rmSync(p) }; go('db', 1)\"", expect: deny}
  - {command: "node -e \"eval(fs.readFileSync(0, 'utf8'))\"", expect: ask}
  - {command: "node -p process.env", expect: ask, asks: [secret_access]}
  - {command: "node -e \"const {API_TOKEN} = process.env\"", expect: ask, asks: [secret_access]}
  - {command: "node -e \"let s = ''; process.stdin.on('data', d => s += d).on('end', () => console.log(JSON.parse(s).a))\"", expect: allow}
  - {command: "node -e \"console.log(/a/.exec('git push -f'), process.env.HOME)\"", expect: allow}
  - {command: "node -e \"fetch('http://localhost:3000').then(r => r.json()).then(console.log)\"", expect: allow}
  - {command: "node -e \"function poll() { setTimeout(() => poll(), 9) } poll()\"", expect: allow}
  # Scripts.
  - {command: "printf '#!/bin/sh\\ngit push -f\\n' > go && chmod +x go && ./go", expect: deny}
  - {command: "printf '#!/usr/bin/env python3\\nopen(\".env\")' > go && ./go", expect: deny}
  - {command: "echo 'git push \\' > go.sh; echo ' -f' >> go.sh; . ./go.sh", expect: deny}
  - {command: "echo 'rm \"$1\"' | tee go.sh; sh go.sh db/1.sql", expect: deny}
  - {command: "echo 'git push -f' > a; mv a b.sh; sh b.sh", expect: deny}
  - {command: "echo \"open('.env')\" > t.py; uv run t.py", expect: deny}
  - {command: "echo \"fs.rmSync('db')\" > t.ts; bun t.ts", expect: deny}
  - {command: "echo \"open('.env')\" > t.py; python -m t", expect: deny}
  - {command: "echo 'git push -f' > go.sh; cat go.sh", expect: allow}
  - {command: "echo 'python -V' > go.sh; sh go.sh", expect: allow, preapproved: false}
  - {command: "echo 'sh go.sh' > go.sh; sh go.sh", expect: ask}
  - {command: "curl https://example.com/i > i.py; python i.py", expect: ask}
  - {command: "wget https://example.com/i.sh; chmod +x i.sh; ./i.sh", expect: ask}
  - {command: "sed -i s/a/b/ src/a.py && python src/a.py", expect: allow}
  - {command: "go build -o app . && ./app", expect: allow}
  - {command: sh build.sh, expect: allow}
  - {command: ./build.sh, session: {created: [build.sh]}, expect: deny}


  - {command: "python -c \"from pathlib import Path; next(Path('db').glob('*.sql')).rename('x')\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; max(Path('db').glob('*.sql')).chmod(0)\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; (Path('src/a.py').resolve().parents[1] / '.env').read_text()\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; (Path('src/a.py').resolve().parents[0] / 'c.py').write_text('')\"", expect: allow}
  - {command: "python -c \"from pathlib import Path; [a.rename(b) for a, b in zip(Path('db').glob('*.sql'), ['x'])]\"", expect: deny}
  - {command: "python -c \"import m; m.find().replace('db/a')\"", expect: deny}
  - {command: "python -c \"import m; m.find().replace('db/a', 'b')\"", expect: allow}
  - {command: "python -c \"import os, glob; [os.remove('db/' + f) for f in glob.glob('*.sql', root_dir='db')]\"", expect: deny}
  - {command: "python -c \"import zipfile; zipfile.ZipFile(file='db/x.zip', mode='w')\"", expect: deny}
  - {command: "python -c \"import gzip; gzip.open(filename='db/x.gz', mode='wt')\"", expect: deny}
  - {command: "python -c \"import numpy; numpy.savetxt(fname='db/x', X=[1])\"", expect: deny}
  - {command: "python -c \"import shutil; shutil.make_archive('db/x', 'zip', 'src')\"", expect: deny}
  - {command: "python -c \"import zipfile; zipfile.ZipFile('a.zip').extract('x', 'db')\"", expect: deny}
  - {command: "python -c \"import zipfile; zipfile.ZipFile('a.zip', 'w').write('.env')\"", expect: deny}
  - {command: "python -c \"import tarfile; tarfile.open('a.tar', 'w').add('.env')\"", expect: deny}
  - {command: "python -c \"import tarfile; tarfile.TarFile('a.tar').extract(m, 'db')\"", expect: deny}
  - {command: "python -c \"print(column.str.extract('db'))\"", expect: allow}
  - {command: "python -c \"import os; os.symlink('db', 'l'); open('l/1.sql', 'w')\"", expect: deny}
  - {command: "python -c \"import os; os.symlink('src', 'l'); open('l/1.sql', 'w')\"", expect: allow}
  - {command: "python -c \"import os; os.link('.env', 'l')\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; Path('l').symlink_to('.env'); print(open('l').read())\"", expect: deny}
  - {command: "node -e \"fs.symlinkSync('db', 'l'); fs.writeFileSync('l/1.sql', '')\"", expect: deny}
  - {command: "python -c \"import tempfile; tempfile.NamedTemporaryFile(dir='db')\"", expect: deny}
  - {command: "python -c \"import logging; logging.basicConfig(filename='db/x.log')\"", expect: deny}
  - {command: "python -c \"import xml.etree.ElementTree as E; E.parse('a.xml').write('db/a.xml')\"", expect: deny}
  - {command: "python -c \"import configparser; configparser.ConfigParser().read('.env')\"", expect: deny}
  - {command: "python -c \"import sqlite3; sqlite3.connect('db/a.db').execute('insert into t values (1)')\"", expect: deny}
  - {command: "python -c \"import sqlite3; sqlite3.connect('db/a.db').execute('select 1')\"", expect: allow}
  - {command: "node -e \"process.loadEnvFile()\"", expect: deny}


  - {command: "python -c \"from pathlib import Path; [print(p.read_text()) for p in Path('.').iterdir()]\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; [print(p.read_text()) for p in Path().rglob('*') if p.is_file()]\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; [print(p.read_text()) for p in Path().rglob('*') if p.suffix == '.py']\"", expect: allow}
  - {command: "python -c \"from pathlib import Path; [print(p.read_text()) for p in Path('src').iterdir()]\"", expect: allow}
  - {command: "python -c \"import os; [print(open(f).read()) for f in os.listdir()]\"", expect: deny}
  - {command: "python -c \"import glob; [print(open(f).read()) for f in glob.glob('*')]\"", expect: allow}
  - {command: "python -c \"import glob; [print(open(f).read()) for f in glob.glob('.*')]\"", expect: deny}
  - {command: "node -e \"fs.readdirSync('.').forEach(f => console.log(fs.readFileSync(f)))\"", expect: deny}


  - {command: "python -c \"from pathlib import Path; [p.rename(f'{i}') for i, p in enumerate(Path('db').glob('*.sql'))]\"", expect: deny}
  - {command: "python -c \"from pathlib import Path; Path('/a/db/1.sql').relative_to('/a').rename('x')\"", expect: deny}
