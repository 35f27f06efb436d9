- id: handrail-check
  name: handrail check
  description: Report what is wrong with the policy.
  entry: handrail check
  language: python
  files: \.(handrail|ya?ml)$ # a policy may import a YAML catalogue
  pass_filenames: false

- id: handrail-test
  name: handrail test
  description: Run the policy's suites against OPA.
  entry: handrail test
  language: python
  files: \.(handrail|ya?ml)$
  pass_filenames: false

- id: handrail-fmt
  name: handrail fmt --check
  description: Fail if a policy file is not laid out in the canonical way.
  entry: handrail fmt --check
  language: python
  files: \.handrail$

- id: handrail-guard
  name: handrail guard --staged
  description: Check the staged changes against the write and delete rules.
  entry: handrail guard --staged
  language: python
  always_run: true # pre-commit lists no deleted file
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0
