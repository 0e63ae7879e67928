package cli

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
)

func TestDecisions(t *testing.T) {
	runScripts(t, "decisions", scriptCommands{"fixture": func(ts *testscript.TestScript, _ bool, _ []string) {
		testenv.CopyDir(t, filepath.Join("..", "..", "internal", "record", "testdata", "v1"), ts.MkAbs("state"))
	}})
}
