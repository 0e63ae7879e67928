project:
  roots:
    - policy/rego
    - examples/rules
rules:
  imports:
    # These are JSON documents, which regal does not read.
    unresolved-import:
      level: error
      except-imports: [data.remit.fixture]
    unresolved-reference:
      level: error
      except-paths: [data.remit.fixture.*, data.remit.schema.*, data.custom.*]
    # The gate's tests share a few helpers.
    prefer-package-imports:
      level: error
      ignore:
        files: ["*_test.rego"]
  idiomatic:
    # A rule with keys is worked out again for each key that is asked for. The tables of these packages are built once.
    prefer-set-or-object-rule:
      level: error
      ignore:
        files: ["**/remit/audit/*.rego", "**/remit/access/*.rego"]
  style:
    external-reference:
      level: error
      ignore:
        files: ["*_test.rego"]
  performance:
    # These hand one rule's answer to another.
    with-outside-test-context:
      level: error
      ignore:
        files: ["*_test.rego", "**/gate/{decision,parts}.rego", "**/verdict/verdict.rego"]
