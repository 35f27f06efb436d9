# Every rule of Regal's is on. These two paths are data in the bundle, which Regal cannot see.
rules:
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
