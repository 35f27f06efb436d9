# Copy to .github/workflows/. It expects Handrail, pinned, in requirements-dev.txt, and the output
# of `handrail generate -o boundaries.handrail.yaml` beside policy.handrail.
name: handrail

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  policy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the last step reads the base branch
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements-dev.txt
      - name: Keep the OPA that Handrail fetches
        uses: actions/cache@v4
        with:
          path: ~/.cache/handrail/bin
          key: handrail-${{ runner.os }}-${{ hashFiles('requirements-dev.txt') }}

      - run: handrail check --strict --format github
      - run: handrail fmt --check
      - run: handrail test --fail-under 100 --junit handrail.xml
      - run: handrail generate --check -o boundaries.handrail.yaml
      - name: Keep the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: handrail-results
          path: handrail.xml

      - name: Hold the change to the base branch's policy
        if: github.event_name == 'pull_request'
        env:
          BASE: origin/${{ github.base_ref }}
        run: handrail guard --base "$BASE"
