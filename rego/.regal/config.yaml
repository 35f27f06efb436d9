# Every rule of Regal's is on. The exceptions are for data, which Regal cannot see, and for the
# tests' fixtures.
capabilities:
  minus:
    builtins:
      - name: array.flatten # newer than the oldest OPA that Handrail supports
rules:
  performance:
    with-outside-test-context: &fixtures
      level: error
      ignore:
        files: ["**/fixtures.rego"]
  style:
    external-reference: *fixtures
  imports:
    prefer-package-imports:
      level: error
      ignore-import-paths: &data
        - data.handrail.policy
        - data.handrail.vocabulary
    unresolved-import:
      level: error
      except-imports: *data
    unresolved-reference:
      level: error
      except-paths:
        - data.handrail.policy
        - data.handrail.policy.**
        - data.handrail.vocabulary.**
        - data.testdata
        - data.testdata.**
