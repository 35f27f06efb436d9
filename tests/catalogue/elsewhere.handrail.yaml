# Commands that run in a container, on another host or in a package's scripts.
rules: |
  command php artisan migrate:fresh deny
  command prisma migrate reset deny
  command shutdown deny
  sql drop deny
  write path ./db/** deny
  command {npm run,docker exec} * allow
files:
  drop.sql: DROP TABLE a;
  src/a.js: ""
  package.json: >-
    {"scripts": {"loop": "npm run loop && npm run loop", "db": "prisma", "seed": "node seed.js",
    "preseed": "npx prisma migrate reset", "clean": "rm -rf db && git push", "test": "X=1 npm run seed",
    "fill": "psql -c 'insert into a values (1)'"}}
  apps/api/package.json: '{"name": "@shop/api", "scripts": {"fresh": "prisma migrate reset"}}'
  apps/web/package.json: '{"name": "web", "scripts": {"fresh": "rm -rf .next"}}'
cases:
  - {command: docker run --rm -e A=1 app php artisan migrate:fresh, expect: deny}
  - {command: docker run --entrypoint php app artisan migrate:fresh, expect: deny}
  - {command: docker compose run --entrypoint sh web -c 'php artisan migrate:fresh', expect: deny}
  - {command: docker-compose exec -T web php artisan migrate:fresh, expect: deny}
  - {command: podman exec web sudo -u www php artisan migrate:fresh, expect: deny}
  - {command: kubectl -n shop exec web-0 -c app -- php artisan migrate:fresh, expect: deny}
  - {command: ssh web1 cd /app '&&' php artisan migrate:fresh, expect: deny}
  - {command: "ssh web1 <<'E'\nphp artisan migrate:fresh\nE", expect: deny}
  - {command: "ssh web1 bash -s <<'E'\nphp artisan migrate:fresh\nE", expect: deny}
  - {command: "ssh web1 'docker exec db psql -c \"drop table a\"'", expect: deny}
  - {command: docker exec -i db psql < drop.sql, expect: deny}
  - {command: vagrant ssh -c 'php artisan migrate:fresh', expect: deny}
  - {command: lxc exec web -- php artisan migrate:fresh, expect: deny}
  - {command: fly ssh console -C 'php artisan migrate:fresh', expect: deny}
  - {command: heroku run -a shop php artisan migrate:fresh, expect: deny}
  - {command: gcloud compute ssh web --command 'php artisan migrate:fresh', expect: deny}
  - {command: aws ecs execute-command --command 'php artisan migrate:fresh', expect: deny}
  - {command: docker exec web php artisan "$TASK", expect: ask}
  - {command: docker exec web echo php artisan migrate:fresh, expect: allow}
  - {command: docker exec web rm -rf db policy.handrail, expect: allow}
  - {command: docker exec web npm run seed, expect: allow}
  - {command: "ssh web1 'git push; echo $API_TOKEN > db/a'", expect: allow}
  - {command: redis-cli shutdown, expect: allow}
  # A package's scripts.
  - {command: npm run seed, expect: deny}
  - {command: npm test, expect: deny}
  - {command: yarn seed, expect: deny}
  - {command: bun run seed, expect: deny}
  - {command: node --run db, expect: allow}
  - {command: cd src && npm run seed, expect: deny}
  - {command: npm run seed --ignore-scripts, expect: allow}
  - {command: npm run db -- migrate reset, expect: deny}
  - {command: pnpm db migrate reset, expect: deny}
  - {command: npm --prefix apps/api run fresh, expect: deny}
  - {command: npm run fresh -w apps/api, expect: deny}
  - {command: pnpm --filter api fresh, expect: deny}
  - {command: pnpm -r run fresh, expect: deny}
  - {command: yarn workspace @shop/api run fresh, expect: deny}
  - {command: pnpm --filter web fresh, expect: allow}
  - {command: npm run loop, expect: allow, preapproved: true}
  - {command: npm run clean, expect: allow, preapproved: true}
  - {command: npm run fill, expect: allow, preapproved: true}
---
# A catch-all is about this machine's commands.
rules: |
  command * deny
  command npm run build allow
files: {package.json: '{"scripts": {"build": "tsc"}}'}
cases:
  - {command: npm run build, expect: allow, preapproved: true}
---
# An option after the image or the service is the inner program's.
rules: |
  command {docker,docker compose} run deny unless option --rm
  command {rm,printenv,dropdb} deny when option --elsewhere
  command go test deny unless option -race
files:
  package.json: '{"scripts": {"clean": "rm -f a.log"}}'
cases:
  - {command: docker run --rm alpine, expect: allow}
  - {command: docker run alpine --rm, expect: deny}
  - {command: docker compose run web --rm, expect: deny}
  - {command: docker run --rm alpine rm a.log, expect: deny}
  - {name: a package's script runs here, command: npm run clean, expect: allow}
  - {name: so does inline code, command: python -c 'db.drop_all()', expect: allow}
  - {command: ssh example.com 'echo $API_KEY', expect: deny}
  - {command: echo $API_KEY, expect: allow}
  - {command: go test -race ./... -args -v, expect: allow}
  - {command: go test ./... -args -race, expect: deny}
