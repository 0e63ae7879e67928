//go:build unix

package cli

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/recorded"
)

func TestRunsUndo(t *testing.T) {
	runScripts(t, "runs_undo", scriptCommands{
		// run ID SCRIPT records what a shell does in the folder ws.
		"run": func(ts *testscript.TestScript, _ bool, args []string) {
			workspace, err := filepath.EvalSymlinks(ts.MkAbs("ws"))
			ts.Check(err)
			state := statedir.State{Dir: ts.Getenv("OPENCLAW_STATE_DIR")}
			recorded.Run(t, state, record.Run{RunID: args[0], Workspace: workspace}, func() {
				ts.Check(ts.Exec("sh", "-ec", "cd ws; "+args[1]))
			})
		},
	})
}
