//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/recorded"
)

// recordRun gives the command `run ID SCRIPT`, which records what a shell does in the folder ws.
func recordRun(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		workspace, err := filepath.EvalSymlinks(ts.MkAbs("ws"))
		ts.Check(err)
		state := statedir.State{Dir: ts.Getenv("OPENCLAW_STATE_DIR")}
		recorded.Run(t, state, record.Run{RunID: args[0], Workspace: workspace}, func() {
			ts.Check(ts.Exec("sh", "-ec", "cd ws; "+args[1]))
		})
	}
}

func TestRunsUndo(t *testing.T) { runScripts(t, "runs_undo", scriptCommands{"run": recordRun(t)}) }

// The state's owner can write any path into the store.
func TestRootUndoesWithTheRightsOfTheStatesOwner(t *testing.T) {
	testenv.Need(t, os.Geteuid() == 0, "root")
	runScripts(t, "runs_undo_root", scriptCommands{"run": recordRun(t)})
}
