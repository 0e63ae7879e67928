version: "2"

run:
  build-tags: [e2e]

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
  settings:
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
            - &surfaces "!${base-path}/internal/{rpc,mcp,web,plugin,report,demo}/**"
          deny:
            - pkg: github.com/remit/remit/internal/rpc
            - pkg: github.com/remit/remit/internal/mcp
            - pkg: github.com/remit/remit/internal/web
            - pkg: github.com/remit/remit/internal/plugin
            - pkg: github.com/remit/remit/internal/report
            - pkg: github.com/remit/remit/internal/demo
        operations:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - &operations "!${base-path}/internal/ops/**"
          deny:
            - pkg: github.com/remit/remit/internal/ops
        jobs:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - *operations
            - &jobs "!${base-path}/{doctor,internal/{enforcement,repair,audit,dispatch,flowcontrol}}/**"
          deny:
            - pkg: github.com/remit/remit/doctor
            - pkg: github.com/remit/remit/internal/enforcement
            - pkg: github.com/remit/remit/internal/repair
            - pkg: github.com/remit/remit/internal/audit
            - pkg: github.com/remit/remit/internal/dispatch
            - pkg: github.com/remit/remit/internal/flowcontrol
        gate-and-migrate:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - *operations
            - *jobs
            - &gate-and-migrate "!${base-path}/{gate,migrate,internal/judge}/**"
          deny:
            - pkg: github.com/remit/remit/gate
            - pkg: github.com/remit/remit/migrate
            - pkg: github.com/remit/remit/internal/judge
        parts:
          files:
            - "!$test"
            - *entry
            - *surfaces
            - *operations
            - *jobs
            - *gate-and-migrate
            - "!${base-path}/{policy,sandbox,internal/{hostpath,checkout,container,backup,table,workboard,taskflow,gateway,decisions,maintain,rulefiles}}/**"
          deny:
            - pkg: github.com/remit/remit/policy
            - pkg: github.com/remit/remit/sandbox
            - pkg: github.com/remit/remit/internal/hostpath
            - pkg: github.com/remit/remit/internal/checkout
            - pkg: github.com/remit/remit/internal/container
            - pkg: github.com/remit/remit/internal/backup
            - pkg: github.com/remit/remit/internal/table
            - pkg: github.com/remit/remit/internal/workboard
            - pkg: github.com/remit/remit/internal/taskflow
            - pkg: github.com/remit/remit/internal/gateway
            - pkg: github.com/remit/remit/internal/decisions
            - pkg: github.com/remit/remit/internal/maintain
            - pkg: github.com/remit/remit/internal/rulefiles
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
        migrate-has-no-policy:
          files: ["${base-path}/migrate/**", "!$test"]
          deny:
            - {pkg: github.com/open-policy-agent, desc: a migration decides nothing by policy}
            - {pkg: github.com/remit/remit/policy, desc: a migration decides nothing by policy}
            - {pkg: github.com/remit/remit/gate, desc: a migration decides nothing by policy}
        tests-only:
          files: ["!$test", "!${base-path}/internal/testenv/**"]
          deny:
            - {pkg: github.com/remit/remit/internal/testenv, desc: only tests import it}
