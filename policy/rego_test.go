package policy

import (
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/cover"
	"github.com/open-policy-agent/opa/v1/tester"
)

func TestRego(t *testing.T) {
	modules, store, err := tester.Load([]string{"rego"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	coverage := cover.New()
	results, err := tester.NewRunner().SetStore(store).SetModules(modules).SetCoverageQueryTracer(coverage).
		RaiseBuiltinErrors(true).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for result := range results {
		if !result.Pass() {
			t.Errorf("%s: %s failed: %v", result.Location, result.Name, result.Error)
		}
	}
	for file, report := range coverage.Report(modules).Files {
		for _, lines := range report.NotCovered {
			if !isTest(file) {
				t.Errorf("%s:%d is run by no Rego test", file, lines.Start.Row)
			}
		}
	}
}

func TestEveryRuleIsDescribed(t *testing.T) {
	rules, err := Rules()
	if err != nil || len(rules) == 0 {
		t.Fatalf("%d rules, error %v", len(rules), err)
	}
	titles := map[string]bool{}
	for _, rule := range rules {
		if !strings.Contains(rule.Code, ".") || rule.Description == "" || rule.Fix == "" || rule.Stage == "" ||
			titles[rule.Title] {
			t.Errorf("incomplete or repeated metadata: %+v", rule)
		}
		titles[rule.Title] = true
	}
}
