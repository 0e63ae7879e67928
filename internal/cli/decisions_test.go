package cli

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
)

func TestDecisions(t *testing.T) {
	runScripts(t, "decisions", scriptCommands{"fixture": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
		testenv.CopyDir(t, filepath.Join("..", "..", "internal", "store", "record", "testdata", "v1"), ts.MkAbs("state"))
	}})
}
