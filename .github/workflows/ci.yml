name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false # the run uses root's caches
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run every check
        run: |
          sudo git config --system --add safe.directory "$GITHUB_WORKSPACE"
          sudo git config --system --add safe.directory "$GITHUB_WORKSPACE/.git" # the install test clones it
          sudo --set-home env "PATH=$PATH" .ci/run
