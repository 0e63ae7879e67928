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
        # A layer imports only itself and the layers below it (docs/architecture.md).
        below-parts:
          files:
            - "${base-path}/internal/openclaw/**"
            - "${base-path}/internal/term/**"
            - "${base-path}/internal/owner/**"
            - "${base-path}/internal/json5edit/**"
            - "!$test"
          deny:
            - {pkg: github.com/remit/remit/policy, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/sandbox, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/hostpath, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/checkout, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/container, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/backup, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/table, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/workboard, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/taskflow, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/gateway, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/decisions, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/maintain, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/rulefiles, desc: it is in a higher layer}
        below-gate-and-migrate:
          files:
            - "${base-path}/internal/openclaw/**"
            - "${base-path}/internal/term/**"
            - "${base-path}/internal/owner/**"
            - "${base-path}/internal/json5edit/**"
            - "${base-path}/policy/**"
            - "${base-path}/sandbox/**"
            - "${base-path}/internal/hostpath/**"
            - "${base-path}/internal/checkout/**"
            - "${base-path}/internal/container/**"
            - "${base-path}/internal/backup/**"
            - "${base-path}/internal/table/**"
            - "${base-path}/internal/workboard/**"
            - "${base-path}/internal/taskflow/**"
            - "${base-path}/internal/gateway/**"
            - "${base-path}/internal/decisions/**"
            - "${base-path}/internal/maintain/**"
            - "${base-path}/internal/rulefiles/**"
            - "!$test"
          deny:
            - {pkg: github.com/remit/remit/gate, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/judge, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/migrate, desc: it is in a higher layer}
        below-jobs:
          files:
            - "${base-path}/internal/openclaw/**"
            - "${base-path}/internal/term/**"
            - "${base-path}/internal/owner/**"
            - "${base-path}/internal/json5edit/**"
            - "${base-path}/policy/**"
            - "${base-path}/sandbox/**"
            - "${base-path}/internal/hostpath/**"
            - "${base-path}/internal/checkout/**"
            - "${base-path}/internal/container/**"
            - "${base-path}/internal/backup/**"
            - "${base-path}/internal/table/**"
            - "${base-path}/internal/workboard/**"
            - "${base-path}/internal/taskflow/**"
            - "${base-path}/internal/gateway/**"
            - "${base-path}/internal/decisions/**"
            - "${base-path}/internal/maintain/**"
            - "${base-path}/internal/rulefiles/**"
            - "${base-path}/gate/**"
            - "${base-path}/internal/judge/**"
            - "${base-path}/migrate/**"
            - "!$test"
          deny:
            - {pkg: github.com/remit/remit/doctor, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/enforcement, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/repair, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/audit, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/dispatch, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/flowcontrol, desc: it is in a higher layer}
        below-operations:
          files:
            - "${base-path}/internal/openclaw/**"
            - "${base-path}/internal/term/**"
            - "${base-path}/internal/owner/**"
            - "${base-path}/internal/json5edit/**"
            - "${base-path}/policy/**"
            - "${base-path}/sandbox/**"
            - "${base-path}/internal/hostpath/**"
            - "${base-path}/internal/checkout/**"
            - "${base-path}/internal/container/**"
            - "${base-path}/internal/backup/**"
            - "${base-path}/internal/table/**"
            - "${base-path}/internal/workboard/**"
            - "${base-path}/internal/taskflow/**"
            - "${base-path}/internal/gateway/**"
            - "${base-path}/internal/decisions/**"
            - "${base-path}/internal/maintain/**"
            - "${base-path}/internal/rulefiles/**"
            - "${base-path}/gate/**"
            - "${base-path}/internal/judge/**"
            - "${base-path}/migrate/**"
            - "${base-path}/doctor/**"
            - "${base-path}/internal/enforcement/**"
            - "${base-path}/internal/repair/**"
            - "${base-path}/internal/audit/**"
            - "${base-path}/internal/dispatch/**"
            - "${base-path}/internal/flowcontrol/**"
            - "!$test"
          deny:
            - {pkg: github.com/remit/remit/internal/ops, desc: it is in a higher layer}
        below-surfaces:
          files:
            - "${base-path}/internal/openclaw/**"
            - "${base-path}/internal/term/**"
            - "${base-path}/internal/owner/**"
            - "${base-path}/internal/json5edit/**"
            - "${base-path}/policy/**"
            - "${base-path}/sandbox/**"
            - "${base-path}/internal/hostpath/**"
            - "${base-path}/internal/checkout/**"
            - "${base-path}/internal/container/**"
            - "${base-path}/internal/backup/**"
            - "${base-path}/internal/table/**"
            - "${base-path}/internal/workboard/**"
            - "${base-path}/internal/taskflow/**"
            - "${base-path}/internal/gateway/**"
            - "${base-path}/internal/decisions/**"
            - "${base-path}/internal/maintain/**"
            - "${base-path}/internal/rulefiles/**"
            - "${base-path}/gate/**"
            - "${base-path}/internal/judge/**"
            - "${base-path}/migrate/**"
            - "${base-path}/doctor/**"
            - "${base-path}/internal/enforcement/**"
            - "${base-path}/internal/repair/**"
            - "${base-path}/internal/audit/**"
            - "${base-path}/internal/dispatch/**"
            - "${base-path}/internal/flowcontrol/**"
            - "${base-path}/internal/ops/**"
            - "!$test"
          deny:
            - {pkg: github.com/remit/remit/internal/rpc, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/mcp, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/web, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/plugin, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/report, desc: it is in a higher layer}
            - {pkg: github.com/remit/remit/internal/demo, desc: it is in a higher layer}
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
