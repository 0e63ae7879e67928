package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/tester"
)

// TestResult is the outcome of one of the operator's Rego tests.
type TestResult struct {
	Name string `json:"name"`
	// Place is file:line.
	Place string `json:"place"`
	// Outcome is passed, failed or skipped.
	Outcome string `json:"outcome"`
	Error   string `json:"error,omitempty"`
}

// Test runs the tests among the operator's rules. They may use data.remit.fixture.sound, the input
// of a sound restricted card. Its error says why the rules or their tests do not compile.
func (e *Evaluator) Test(ctx context.Context) ([]TestResult, error) {
	own := e.own()
	if own == nil {
		return nil, nil
	}
	if own.problem() != "" {
		return nil, errors.New(own.problem())
	}
	modules, err := withBuiltIn(own.files)
	if err != nil {
		return nil, errors.New(describe(err))
	}
	data := own.dataWith(inputKinds)
	data["remit"].(map[string]any)["fixture"] = embeddedJSON("fixture")
	ran, err := tester.NewRunner().SetCompiler(newCheckingCompiler()).SetModules(modules).
		SetStore(inmem.NewFromObject(data)).RaiseBuiltinErrors(true).SetTimeout(10*time.Second).RunTests(ctx, nil)
	if err != nil {
		return nil, errors.New(describe(err))
	}
	var results []TestResult
	for test := range ran {
		result := TestResult{
			Name:  strings.TrimPrefix(test.Package, "data.") + "." + test.Name,
			Place: fmt.Sprintf("%s:%d", test.Location.File, test.Location.Row), Outcome: "failed",
		}
		switch {
		case test.Skip:
			result.Outcome = "skipped"
		case test.Pass():
			result.Outcome = "passed"
		case test.Error != nil:
			result.Error = describe(test.Error)
		}
		results = append(results, result)
	}
	slices.SortFunc(results, func(a, b TestResult) int { return strings.Compare(a.Name, b.Name) })
	return results, ctx.Err()
}
