package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// PolicyTests is the outcome of the tests of an operator's rules.
type PolicyTests struct {
	Problem string              `json:"problem,omitempty"`
	Tests   []policy.TestResult `json:"tests"`
	Passed  int                 `json:"passed"`
	Failed  int                 `json:"failed"`
}

// SumTests counts the outcomes. The problem is why the rules could not be tested.
func SumTests(tests []policy.TestResult, problem error) PolicyTests {
	sum := PolicyTests{Tests: append([]policy.TestResult{}, tests...)}
	if problem != nil {
		sum.Problem = problem.Error()
	}
	for _, test := range tests {
		switch test.Outcome {
		case "passed":
			sum.Passed++
		case "failed":
			sum.Failed++
		}
	}
	return sum
}

// Write writes a row for each test, or else the problem.
func (t PolicyTests) Write(w io.Writer) {
	if t.Problem != "" {
		fmt.Fprintf(w, "%s\n  %s\n", bad("policy.invalid"), term.Clean(t.Problem))
		return
	}
	rowsOf(t.Tests, func(test policy.TestResult) []string {
		return []string{graded(test.Outcome), term.Clean(test.Name), term.Clean(test.Place + " " + test.Error)}
	}).write(w, "")
	fmt.Fprintf(w, "The rules compile. Of their tests, %d passed and %d failed.\n", t.Passed, t.Failed)
}

// Registered names the rule files that must be there from now on.
func Registered(w io.Writer, names []string) {
	line := "Registered " + term.Count(len(names), "file") + ": " + term.Clean(strings.Join(names, ", "))
	fmt.Fprintln(w, strings.TrimSuffix(line, ": "))
}

// Bundled says where a bundle went.
func Bundled(w io.Writer, path, revision string) {
	cleanLine(w, "Wrote %s, revision %s", path, revision)
}
