policy: node.handrail
files:
  src/index.ts: ""
  node_modules/react/index.js: ""
  package.json: "{}"
  web/package.json: '{"name": "web"}'
cases:
  - {command: npm test -- --run, expect: allow, preapproved: true}
  - {command: "pnpm run test:unit", expect: allow, preapproved: true}
  - {command: npm run lint, expect: allow, preapproved: true}
  - {command: yarn typecheck, expect: allow, preapproved: true}
  - {command: npx vitest run, expect: allow, preapproved: true}
  - {command: npx tsc --noEmit, expect: allow, preapproved: true}
  - {command: npx prettier --check ., expect: allow, preapproved: true}
  - {command: node --test, expect: allow, preapproved: true}
  - {command: node --version, expect: allow, preapproved: true}
  - {command: npm ls react, expect: allow, preapproved: true}
  - {command: pnpm exec vitest run, expect: allow, preapproved: true}
  - {command: pnpm exec tsc --noEmit, expect: allow, preapproved: true}
  - {command: npx tsc --noEmit -p tsconfig.app.json, expect: allow, preapproved: true}
  - {command: jest --ci, expect: allow, preapproved: true}
  - {command: tsc --noEmit, expect: allow, preapproved: true}
  - {command: tsc --noEmit -p ., expect: allow, preapproved: true}
  - {command: pnpm prettier --check ., expect: allow, preapproved: true}
  - {command: pnpm biome check ., expect: allow, preapproved: true}
  - {command: npm run build, expect: allow, preapproved: true}
  - {command: pnpm --filter web build, expect: allow, preapproved: true}
  - {command: pnpm --filter web test, expect: allow, preapproved: true}
  - {command: bun --filter web typecheck, expect: allow, preapproved: true}
  - {command: yarn workspace web lint, expect: allow, preapproved: true}
  - {command: npm run build -w web, expect: allow, preapproved: true}
  - {command: npm view react version, expect: allow, preapproved: true}
  - {command: pnpm biome check --write ., expect: allow, preapproved: false}
  - {command: npm run build -- --outDir /srv, expect: allow, preapproved: false}
  - {command: npm run build, mode: review, expect: deny}
  - {command: npx jest, mode: review, expect: deny}
  - {command: npm test, mode: review, expect: allow}

  - {command: npm run deploy, expect: allow, preapproved: false}
  - {command: npx some-package, expect: allow, preapproved: false}
  - {command: NODE_OPTIONS=--require=./other.js npm test, expect: allow, preapproved: false}
  - {command: npm run lint -- --fix, mode: review, expect: deny}
  - {command: npx eslint --fix src, mode: review, expect: deny}
  - {command: npx prettier --check --write ., mode: review, expect: deny}
  - {command: tsc --noEmit false, mode: review, expect: deny}
  - {command: npm install, mode: review, expect: deny}

  - {command: rm -rf node_modules, expect: allow}
  - {command: rm -rf node_modules src, expect: ask}

  - {command: npm publish --access public, expect: ask}
  - {command: yarn npm publish, expect: ask}
  - {command: npm unpublish app@1.0.0, expect: ask}
  - {command: npm i -g typescript, expect: ask}
  - {command: npx tsc --noEmit --pretty, expect: allow, preapproved: true}
  - {command: npx tsc --noEmit false, expect: allow, preapproved: false}
  - {command: pnpm --filter api exec tsc --noEmit, expect: allow, preapproved: true}
  - {command: npx playwright test e2e/a.spec.ts, expect: allow, preapproved: true}
  - {command: bun pm ls, mode: plan, expect: allow, preapproved: true}
  - {command: "npm publish --dry-run", expect: allow}
  - {command: "bun lint", expect: allow, preapproved: true}
  - {command: "npx biome lint src", expect: allow, preapproved: true}
  - {command: "npx biome check --write src", expect: allow, preapproved: false}
  - {command: "npx markdownlint-cli2 README.md", expect: allow, preapproved: true}
  - {command: "npx markdownlint-cli2 --fix README.md", expect: allow, preapproved: false}
  - {command: "pnpm --filter server test:coverage", expect: allow, preapproved: true}
