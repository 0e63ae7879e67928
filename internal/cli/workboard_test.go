package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/param"
)

func TestWorkboard(t *testing.T) {
	runScripts(t, "workboard", scriptCommands{"keep": keepMatch})
}

// keepMatch puts the first group of a match in stdout into a variable: keep NAME PATTERN
func keepMatch(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func TestWorkboardArgumentsAreParameters(t *testing.T) {
	for _, spec := range slices.Concat(cardOperations, boardOperations, notificationOperations) {
		op, found := api.Find("workboard." + spec.method)
		if !found {
			t.Errorf("%s: there is no operation %s", spec.use, spec.method)
		}
		for _, arg := range spec.args {
			if !slices.ContainsFunc(op.Parameters(param.Operators), func(p param.Param) bool {
				return p.Name == strings.TrimSuffix(arg, "...")
			}) {
				t.Errorf("%s: %s has no parameter %s", spec.use, spec.method, arg)
			}
		}
	}
}
