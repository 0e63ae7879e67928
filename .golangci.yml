version: "2"

run:
  build-tags: [e2e, slow]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/remit/remit]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - lll
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # staticcheck does not know this option of the JSON v2 package yet.
      - {linters: [staticcheck], text: 'SA5008.*embed'}
      # A struct tag cannot be wrapped.
      - {linters: [lll], source: ' `json:"[^`]*`$'}
  settings:
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: var-naming
    depguard:
      rules:
        # A layer may be imported only by itself and those above it (docs/architecture.md). Each rule names one
        # layer twice: as the files that are exempt, and as the packages that are denied to all others.
        # A package that no rule names is ground, and can import no other layer until it is given one.
        surfaces:
          files:
            - "!$test"
            - &entry "!${base-path}/{cmd,bench,e2e,examples,internal/{policygen,testenv}}/**"
            - &surfaces "!${base-path}/internal/{cli,render,demo,api/{rpc,mcp,web},plugin/hook}/**"
          deny:
            - pkg: github.com/remit/remit/internal/cli
            - pkg: github.com/remit/remit/internal/render
            - pkg: github.com/remit/remit/internal/demo
            - pkg: github.com/remit/remit/internal/api/
            - pkg: github.com/remit/remit/internal/plugin/hook
        operations:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - &operations "!${base-path}/internal/api/*.go"
          deny:
            - pkg: github.com/remit/remit/internal/api$
        jobs:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - *operations
            - &jobs "!${base-path}/{doctor,internal/{cell,approve,nextstep,repair,audit,upgrade,runs,narrow,undo,dispatch,enforce,gaps,grant,exempt,confine,flows/control,plugin/{install,status}}}/**"
          deny:
            - pkg: github.com/remit/remit/doctor
            - pkg: github.com/remit/remit/internal/approve
            - pkg: github.com/remit/remit/internal/cell
            - pkg: github.com/remit/remit/internal/nextstep
            - pkg: github.com/remit/remit/internal/repair
            - pkg: github.com/remit/remit/internal/audit
            - pkg: github.com/remit/remit/internal/upgrade
            - pkg: github.com/remit/remit/internal/runs
            - pkg: github.com/remit/remit/internal/narrow
            - pkg: github.com/remit/remit/internal/undo
            - pkg: github.com/remit/remit/internal/dispatch
            - pkg: github.com/remit/remit/internal/enforce
            - pkg: github.com/remit/remit/internal/exempt
            - pkg: github.com/remit/remit/internal/gaps
            - pkg: github.com/remit/remit/internal/grant
            - pkg: github.com/remit/remit/internal/flows/control
            - pkg: github.com/remit/remit/internal/plugin/status
            - pkg: github.com/remit/remit/internal/plugin/install
            - pkg: github.com/remit/remit/internal/confine
        gate-and-migrate:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - *operations
            - *jobs
            - &gate-and-migrate "!${base-path}/{gate,migrate,internal/facts,internal/gatekeeper}/*.go"
          deny:
            - pkg: github.com/remit/remit/gate
            - pkg: github.com/remit/remit/migrate
            - pkg: github.com/remit/remit/internal/facts$
            - pkg: github.com/remit/remit/internal/gatekeeper
        parts:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - *operations
            - *jobs
            - *gate-and-migrate
            - "!${base-path}/{policy,sandbox,internal/{checkpoint,host/{bridge,bwrap,checkout,container,process},input,board,flows,stamping,store}}/**"
          deny:
            - pkg: github.com/remit/remit/policy
            - pkg: github.com/remit/remit/sandbox
            - pkg: github.com/remit/remit/internal/checkpoint
            - pkg: github.com/remit/remit/internal/host/bridge
            - pkg: github.com/remit/remit/internal/host/bwrap
            - pkg: github.com/remit/remit/internal/host/checkout
            - pkg: github.com/remit/remit/internal/host/container
            - pkg: github.com/remit/remit/internal/host/process
            - pkg: github.com/remit/remit/internal/input
            - pkg: github.com/remit/remit/internal/board
            - pkg: github.com/remit/remit/internal/flows
            - pkg: github.com/remit/remit/internal/stamping
            - pkg: github.com/remit/remit/internal/store
        policy-does-no-io:
          files: ["${base-path}/policy/**", "!$test"]
          deny:
            - {pkg: os, desc: policy takes facts and does no I/O}
            - {pkg: net, desc: policy takes facts and does no I/O}
            - {pkg: syscall, desc: policy takes facts and does no I/O}
            - {pkg: database/sql, desc: policy takes facts and does no I/O}
            - {pkg: modernc.org/sqlite, desc: policy takes facts and does no I/O}
            - {pkg: github.com/docker, desc: policy takes facts and does no I/O}
            - {pkg: github.com/go-git, desc: policy takes facts and does no I/O}
            - {pkg: github.com/remit/remit/internal, desc: gate gathers the facts}
            - {pkg: github.com/remit/remit/sandbox, desc: gate gathers the facts}
        one-json-api:
          # The gate's public report has a field of the older package's type.
          files: ["!$test", "!${base-path}/internal/testenv/**", "!${base-path}/gate/report.go", "!${base-path}/examples/**"]
          deny:
            - {pkg: encoding/json, desc: use github.com/go-json-experiment/json}
        tests-only:
          files: ["!$test", "!${base-path}/internal/testenv/**"]
          deny:
            - {pkg: github.com/remit/remit/internal/testenv, desc: only tests import it}
