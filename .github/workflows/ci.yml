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
        env:
          REMIT_DEBIAN_ARCHIVE: ${{ vars.DEBIAN_ARCHIVE }} # Ubuntu's apt knows none, and the current Docker comes from it
        run: |
          sudo git config --system --add safe.directory "$GITHUB_WORKSPACE"
          sudo git config --system --add safe.directory "$GITHUB_WORKSPACE/.git" # the install test clones it
          sudo --set-home env "PATH=$PATH" "REMIT_DEBIAN_ARCHIVE=$REMIT_DEBIAN_ARCHIVE" .ci/run

  # Apart from .ci/run, because it asks Go's vulnerability database over the network.
  vulnerabilities:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable # the standard library is checked too, so it needs its latest fixes
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...
