package main

import (
	"bytes"
	"errors"
	"slices"
	"text/template"

	"github.com/remit/remit/policy"
)

var page = template.Must(template.New("rules").Parse(
	`<!-- Generated from the Rego metadata by "make generate". Do not edit. -->
# Rules

Every reason and warning has a code that never changes its meaning. Some codes have several rules, and each rule has an
id of its own. The first part is the gate's; the rules on [tool calls](#tool-calls) and the
[findings of an audit](#findings-of-an-audit) follow. A gate rule's stage says when it applies:

| Stage | Applies to |
|---|---|
| input | Every card |
| dispatch | A card that remit itself is about to start |
| authority | A readable card under a config that loads |
| grants | The same, when there is a grants file or its agent is on the back end remit |
| approval | The same, when the entry of its agent has requireApproval |
| kernel | A readable card of an agent on the sandbox back end remit |
| confinement | Any other card whose effective authority is restricted |
| engine | The same, when its worker is sandboxed by Docker |
| container | The same, when the worker's container exists |
{{range .Gate}}
## {{(index . 0).Code}}
{{range .}}
**{{.Title}}** ({{.ID}}; {{if .Warning}}warns{{else}}denies{{end}} otherwise; stage: {{.Stage}}). {{.Description}}

Fix: {{.Fix}}
{{end}}{{end}}
# Tool calls
{{range .Call}}
## {{(index . 0).Code}}
{{range .}}
**{{.Title}}** ({{.ID}}; refuses otherwise). {{.Description}}

The worker is told: {{.Fix}}
{{end}}{{end}}
# Findings of an audit
{{range .Audit}}
## {{(index . 0).Code}}
{{range .}}
**{{.Title}}** ({{.ID}}; {{.Severity}}). {{.Description}}

Fix: {{.Fix}}
{{end}}{{end}}`))

func ruleReference() ([]byte, error) {
	gate, gateErr := policy.Rules()
	audit, auditErr := policy.AuditRules()
	call, callErr := policy.CallRules()
	var out bytes.Buffer
	err := page.Execute(&out, struct{ Gate, Call, Audit [][]policy.Rule }{byCode(gate), byCode(call), byCode(audit)})
	return out.Bytes(), errors.Join(gateErr, callErr, auditErr, err)
}

func byCode(rules []policy.Rule) (groups [][]policy.Rule) {
	for _, rule := range rules {
		at := slices.IndexFunc(groups, func(group []policy.Rule) bool { return group[0].Code == rule.Code })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], rule)
	}
	return groups
}
