# Regal's rules are on, with exceptions for data, which Regal cannot see, for the tests' fixtures,
# and for speed.
capabilities:
  minus:
    builtins:
      - name: array.flatten # newer than the oldest OPA that Handrail supports
rules:
  idiomatic:
    equals-pattern-matching: # OPA indexes a function by `kind == "read"`, but not by a literal argument
      level: error
      ignore:
        files: ["**/targets.rego"]
    prefer-set-or-object-rule: # OPA can take quadratic time to build an object rule
      level: ignore
  performance:
    with-outside-test-context:
      level: error
      ignore: # an action is judged again as its parent's, in a worktree, or as a layer reads it
        files:
          - "**/fixtures.rego"
          - "**/decision.rego"
          - "**/effects.rego"
          - "**/explain.rego"
          - "**/facts.rego"
          - "**/viewpoints.rego"
  style:
    external-reference:
      max-allowed: 4
      level: error
      ignore:
        files: ["**/fixtures.rego"]
    mixed-iteration: # `some x in a[_].b` is one expression, and the long form is two
      level: ignore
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
        - data.handrail.gathered.**
        - data.handrail.vocabulary.**
        - data.testdata
        - data.testdata.**
