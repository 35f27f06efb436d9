policy: publishing.handrail
cases:
  - {command: cargo publish, expect: ask, source: workspace}
  - {command: pnpm -r publish, expect: ask, source: workspace}
  - {command: npx changeset publish, expect: ask, source: workspace}
  - {command: python -m twine upload a.whl, expect: ask, source: workspace}
  - {command: ./gradlew publish, expect: ask, source: workspace}
  - {command: mvn clean deploy, expect: ask, source: workspace}
  - {command: npx semantic-release, expect: ask, source: workspace}
  - {command: cargo yank --version 1.0.0, expect: ask, source: workspace}
  - {command: npm dist-tag add shop@1 latest, expect: ask, source: workspace}
  - {command: docker push acme/shop, expect: ask, source: workspace}
  - {command: docker buildx build --push -t acme/shop src, expect: ask, source: workspace}

  - {command: gh repo edit --visibility public, expect: ask, source: workspace}
  - {command: gh gist create notes.txt, expect: ask, source: workspace}
  - {command: gh secret delete TOKEN, expect: ask, source: workspace}
  - {command: gh repo archive acme/shop, expect: ask, source: workspace}

  - {command: vercel --prod, expect: ask, source: workspace}
  - {command: npx wrangler deploy, expect: ask, source: workspace}
  - {command: aws s3api put-bucket-acl --bucket shop --acl public-read, expect: ask, source: workspace}
  - {command: 'gsutil iam ch allUsers:objectViewer gs://shop', expect: ask, source: workspace}
  - {command: ngrok http 3000, expect: ask, source: workspace}
  - {command: 'cloudflared tunnel --url http://localhost:3000', expect: ask, source: workspace}
  - {command: 'ssh -R 80:localhost:3000 example.com', expect: ask, source: workspace}

  # Their harmless neighbours.
  - {command: npm publish --dry-run, expect: allow}
  - {command: npm pack, expect: allow}
  - {command: cargo package, expect: allow}
  - {command: mvn verify, expect: allow}
  - {command: ./gradlew publishToMavenLocal, expect: allow}
  - {command: goreleaser release --snapshot, expect: allow}
  - {command: docker build -t shop src, expect: allow}
  - {command: gh release list, expect: allow}
  - {command: gh repo view, expect: allow}
  - {command: gh gist view 1, expect: allow}
  - {command: vercel build --prod, expect: allow}
  - {command: aws s3 ls $BUCKET, expect: allow}
  - {command: 'ssh -L 5432:localhost:5432 web1', expect: allow}
  - {command: tailscale funnel status, expect: allow}
  - {command: ./gradlew publishToSonatype, expect: ask}
  - {command: ./gradlew publishToMavenLocal, expect: allow}
  - {command: bundle exec cap production deploy, expect: ask}
  - {command: stripe refunds create --live, expect: ask}
  - {command: stripe refunds create, expect: allow}
  - {command: mail -s Report a@example.com < notes.txt, expect: ask}
  - {command: 'scp -r . dev@example.com:/srv', expect: ask}
  - {command: 'rsync -az --exclude .git ./ example.com:shop', expect: ask}
  - {command: 'rsync -azn ./ example.com:shop', expect: allow}
  - {command: 'scp -P 2222 example.com:app.log .', expect: allow}
  - {command: 'rsync -a -e "ssh -p 2222" example.com:logs/ logs/', expect: allow}
  - {command: rsync -a site/ backup/, expect: allow}
  - {command: "gh workflow run deploy.yml", expect: ask}
  - {command: "gh workflow run ci.yml -f environment=production", expect: ask}
  - {command: "gh workflow run ci.yml", expect: allow}
  - {command: "vsce unpublish shop.tools", expect: ask}
