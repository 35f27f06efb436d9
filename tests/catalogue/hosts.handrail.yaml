# Network rules judge the hosts that a command names.
rules: |
  network docs.example.com allow
  network git.example.com:22 allow
  network * deny
files: [a.txt]
cases:
  - {command: curl other.test, expect: deny, line: 3}
  - {command: curl --url other.test, expect: deny, line: 3}
  - {command: 'curl -x other.test:3128 https://docs.example.com/', expect: deny, line: 3}
  - {command: 'curl --socks5 other.test https://docs.example.com/', expect: deny, line: 3}
  - {command: 'curl --resolve docs.example.com:443:203.0.113.9 https://docs.example.com/', expect: deny, line: 3}
  - {command: 'curl --connect-to ::other.test: https://docs.example.com/', expect: deny, line: 3}
  - {command: 'https_proxy=http://other.test curl https://docs.example.com/', expect: deny, line: 3}
  - {command: wget -qO- other.test, expect: deny, line: 3}
  - {command: http POST other.test/a b=c, expect: deny, line: 3}
  - {command: nc other.test 80, expect: deny, line: 3}
  - {command: ping -c 1 other.test, expect: deny, line: 3}
  - {command: dig +short TXT a.other.test, expect: deny, line: 3}
  - {command: 'openssl s_client -connect other.test:443', expect: deny, line: 3}
  - {command: ssh me@other.test, expect: deny, line: 3}
  - {command: ssh -p 2222 git.example.com, expect: deny, line: 3}
  - {command: ssh -J other.test git.example.com, expect: deny, line: 3}
  - {command: ssh -o HostName=other.test git.example.com, expect: deny, line: 3}
  - {command: ssh -o 'ProxyCommand nc other.test 22' git.example.com, expect: deny, line: 3}
  - {command: 'rsync -av a.txt other.test:a', expect: deny, line: 3}
  - {command: 'rsync rsync://other.test/a .', expect: deny, line: 3}
  - {command: sftp other.test, expect: deny, line: 3}
  - {command: 'git fetch https://other.test/a.git', expect: deny, line: 3}
  - {command: 'git push ssh://git@other.test/a main', expect: deny, line: 3}
  - {command: 'git ls-remote other.test:a', expect: deny, line: 3}
  - {command: 'git submodule add https://other.test/a.git', expect: deny, line: 3}
  - {command: git -c http.proxy=other.test fetch, expect: deny, line: 3}
  - {command: 'git clone --depth 1 -b main https://other.test/a', expect: deny, line: 3}
  - {command: 'gh api https://other.test/a', expect: deny, line: 3}
  - {command: gh pr list -R other.test/a/b, expect: deny, line: 3}
  - {command: 'pip install git+https://other.test/a.git', expect: deny, line: 3}
  - {command: "pip install 'a @ https://other.test/a.whl'", expect: deny, line: 3}
  - {command: 'pip install -r https://other.test/r.txt', expect: deny, line: 3}
  - {command: 'python3 -m pip install --extra-index-url=https://other.test/s a', expect: deny, line: 3}
  - {command: 'PIP_INDEX_URL=https://other.test/s pip install a', expect: deny, line: 3}
  - {command: 'uv add --index x=https://other.test/s a', expect: deny, line: 3}
  - {command: 'uv pip install -i https://other.test/s a', expect: deny, line: 3}
  - {command: 'uvx --from git+https://other.test/a a', expect: deny, line: 3}
  - {command: 'npm i --registry https://other.test a', expect: deny, line: 3}
  - {command: 'npm install https://other.test/a.tgz', expect: deny, line: 3}
  - {command: 'pnpm add git+ssh://git@other.test/a', expect: deny, line: 3}
  - {command: 'cargo install --git https://other.test/a', expect: deny, line: 3}
  - {command: 'GOPROXY=https://other.test,direct go get a', expect: deny, line: 3}
  - {command: 'docker pull other.test/a:1', expect: deny, line: 3}
  - {command: 'docker -H tcp://other.test:2375 ps', expect: deny, line: 3}
  - {command: 'kubectl apply -f https://other.test/a.yaml', expect: deny, line: 3}
  - {command: 'kubectl --server=https://other.test get po', expect: deny, line: 3}
  - {command: 'helm repo add a https://other.test', expect: deny, line: 3}
  - {command: 'aws --endpoint-url https://other.test s3 ls', expect: deny, line: 3}
  - {command: curl "$URL", expect: ask}
  - {command: curl -K a.txt, expect: ask}
  - {command: "curl 'https://{docs.example.com,other.test}/'", expect: ask}
  - {command: git push origin main, expect: ask}
  - {command: "curl -H 'Referer: https://other.test' -e other.test -d u=https://other.test -m 5 https://docs.example.com/", expect: allow}
  - {command: 'curl "https://docs.example.com/$PAGE"', expect: allow}
  - {command: 'wget -nv -T 5 -O a.html https://docs.example.com/', expect: allow}
  - {command: ssh -i key git.example.com curl other.test, expect: allow}
  - {command: 'git clone git@git.example.com:a/b.git', expect: allow}
  - {command: 'git fetch origin main:main', expect: allow}
  - {command: git pull, expect: allow}
  - {command: git remote -v, expect: allow}
  - {command: npm install @scope/a@1.2, expect: allow}
  - {command: pip install -e . 'a>=1', expect: allow}
  - {command: 'docker pull library/alpine:3', expect: allow}
  - {command: "rsync -a -e 'ssh -p 22' a.txt ./b:c", expect: allow}
  - {command: gh pr view "$N", expect: allow}
  - {command: curl --version, expect: allow}
  - {command: nc -l 8080, expect: allow}
  - {command: go get other.test/a, expect: allow}
---
# A host counts where it is reached, not where it is stored or only looks like one.
rules: |
  network localhost allow
  network * deny
cases:
  - {command: 'git remote add -f up https://other.test/a.git', expect: deny}
  - {command: docker build -t other.test/a --push ., expect: deny}
  - {command: docker manifest inspect other.test/a, expect: deny}
  - {command: helm registry login -u me other.test, expect: deny}
  - {command: 'kubectl kustomize https://other.test/a', expect: deny}
  - {command: gh auth login -h other.test, expect: deny}
  - {command: 'gh repo fork https://other.test/a/b', expect: deny}
  - {command: 'gh pr checkout https://other.test/a/b/pull/1', expect: deny}
  - {command: gh repo clone other.test/a/b -- --depth 1, expect: deny}
  - {command: 'npm --reg https://other.test install', expect: deny}
  - {command: 'az rest -u https://other.test/a', expect: deny}
  - {command: "psql 'host=other.test dbname=a'", expect: deny}
  - {command: PGHOST=other.test psql, expect: deny}
  - {command: 'redis-cli -u redis://other.test', expect: deny}
  - {command: 'git remote add up https://other.test/a.git', expect: allow}
  - {command: docker build -t other.test/a ., expect: allow}
  - {command: gh pr view v1.2/fix/cart, expect: allow}
  - {command: gh issue list -l a.b/c/d, expect: allow}
  - {command: 'helm install a b/c --description https://other.test', expect: allow}
  - {command: 'psql -h localhost -p "$PORT" shop', expect: allow}
  - {command: 'redis-cli set url https://other.test', expect: allow}
---
# Other clients name hosts too.
rules: |
  network localhost allow
  network * deny
cases:
  - {command: 'svn co https://other.test/a', expect: deny}
  - {command: 'hg pull ssh://other.test/a', expect: deny}
  - {command: 'ffmpeg -i a.mp4 -f flv rtmp://other.test/a', expect: deny}
  - {command: 'uv run https://other.test/a.py', expect: deny}
  - {command: 'npm i --@a:registry=https://other.test', expect: deny}
  - {command: 'azcopy copy a.txt https://other.test/a', expect: deny}
  - {command: 'openssl s_client other.test:443', expect: deny}
  - {command: 'wrk -t 2 http://other.test/', expect: deny}
  - {command: 'skopeo copy docker://other.test/a dir:a', expect: deny}
  - {command: curl --help all, expect: allow}
  - {command: nc -z -G 2 localhost 80, expect: allow}
  - {command: "hey -H 'Origin: https://other.test' http://localhost/", expect: allow}
---
# A port may be given, usual, or only known at run time.
rules: |
  network db.example.com:{5432,2222} deny
  network web.example.com:80 deny
cases:
  - {command: psql -h db.example.com, expect: deny}
  - {command: psql -h db.example.com -p 6543, expect: allow}
  - {command: PGPORT=6543 psql -h db.example.com, expect: allow}
  - {command: psql 'host=db.example.com port=6543', expect: allow}
  - {command: psql postgres://dev@db.example.com/shop, expect: deny}
  - {command: 'psql -h db.example.com -p "$PORT"', expect: ask}
  - {command: ssh db.example.com, expect: allow}
  - {command: ssh -o Port=2222 db.example.com, expect: deny}
  - {command: 'ssh -p "$PORT" db.example.com', expect: ask}
  - {command: 'scp -P 2222 a db.example.com:b', expect: deny}
  - {command: nc db.example.com postgresql, expect: ask}
  - {command: 'nc other.example.com "$PORT"', expect: allow}
  - {command: ': > /dev/tcp/db.example.com/70968', expect: ask}
  - {command: ping db.example.com, expect: allow}
  - {command: curl web.example.com/x, expect: deny}
  - {command: curl db.example.com/x, expect: allow}
