package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
)

func TestReadingFlowsAndTasks(t *testing.T) {
	schema, err := filepath.Abs("../../internal/flows/schema.sql")
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "tasks-read", scriptCommands{
		// flows puts the audit's fixture into a shared database of the oldest schema.
		"flows": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Check(os.MkdirAll(ts.MkAbs("state/state"), 0o700))
			ts.Check(os.WriteFile(ts.MkAbs("state/state/openclaw.sqlite"), nil, 0o600))
			for _, file := range []string{schema, testenv.Testdata("flows", "audit.sql")} {
				execSQL(ts, false, []string{"state/state/openclaw.sqlite", file})
			}
		},
	})
}
