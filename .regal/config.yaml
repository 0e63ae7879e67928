project:
  roots:
    - policy/rego
