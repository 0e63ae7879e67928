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
  style:
    external-reference:
      level: error
      ignore:
        files: ["*_test.rego"]
  performance:
    with-outside-test-context:
      level: error
      ignore:
        files: ["*_test.rego"]
