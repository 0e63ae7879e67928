package policy

import (
	"regexp"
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
	wellFormedID := regexp.MustCompile(`^[a-z]+(-[a-z0-9]+)+$`)
	ids := map[string]bool{}
	for _, kind := range []string{"gate", "call", "audit", "gaps"} {
		rules, err := rulesOf(kind)
		if err != nil || len(rules) == 0 {
			t.Fatalf("%d %s rules, error %v", len(rules), kind, err)
		}
		for _, rule := range rules {
			if !wellFormedID.MatchString(rule.ID) || ids[rule.ID] {
				t.Errorf("%q needs an id of its own, such as sandbox-on, and has %q", rule.Title, rule.ID)
			}
			ids[rule.ID] = true
			if rule.Title == "" || rule.Description == "" || rule.Fix == "" || kind == "gate" && rule.Stage == "" {
				t.Errorf("incomplete metadata: %+v", rule)
			}
		}
	}
}
