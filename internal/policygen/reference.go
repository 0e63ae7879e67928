package main

import (
	"bytes"
	"slices"
	"text/template"

	"github.com/remit/remit/policy"
)

var page = template.Must(template.New("rules").Parse(`<!-- Generated from the Rego metadata by "make generate". Do not edit. -->
# Rules

Every reason and warning has a code that never changes its meaning. Some codes have several rules.
A rule's stage says when it applies:

| Stage | Applies to |
|---|---|
| input | Every card |
| authority | A readable card under a config that loads |
| confinement | A card whose effective authority is restricted |
| engine | The same, when its worker is sandboxed by Docker |
| container | The same, when the worker's container exists |
{{range .}}
## {{(index . 0).Code}}
{{range .}}
**{{.Title}}** ({{if .Warning}}warns{{else}}denies{{end}} otherwise; stage: {{.Stage}}). {{.Description}}

Fix: {{.Fix}}
{{end}}{{end}}`))

func ruleReference() ([]byte, error) {
	rules, err := policy.Rules()
	if err != nil {
		return nil, err
	}
	var byCode [][]policy.Rule
	for _, rule := range rules {
		at := slices.IndexFunc(byCode, func(group []policy.Rule) bool { return group[0].Code == rule.Code })
		if at < 0 {
			at, byCode = len(byCode), append(byCode, nil)
		}
		byCode[at] = append(byCode[at], rule)
	}
	var out bytes.Buffer
	err = page.Execute(&out, byCode)
	return out.Bytes(), err
}
