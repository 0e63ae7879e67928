package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func TestDoctor(t *testing.T) {
	runScripts(t, "doctor", scriptCommands{
		// legacy CASE copies a recorded state directory into $WORK/state.
		"legacy": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(os.CopyFS(ts.MkAbs("state"), os.DirFS(testenv.Testdata("migrate", args[0], "state"))))
		},
		// guarded ARGS runs remit while the Gateway's guard is held, and wants exit 2.
		"guarded": func(ts *testscript.TestScript, _ bool, args []string) {
			state := statedir.State{Dir: ts.MkAbs("state"), Env: map[string]string{"TMPDIR": ts.Getenv("TMPDIR")}}
			guard, err := state.HoldGuard(t.Context())
			ts.Check(err)
			defer guard.Release()
			exits(ts, false, append([]string{"2", "remit"}, args...))
		},
	})
}

func TestDoctorNamesAnUnreadableDatabase(t *testing.T) {
	root := testenv.Root(t)
	testenv.CopyDir(t, testenv.Testdata("migrate", "shared-session", "state"), root+"/state")
	self, err := os.ReadFile(os.Args[0]) // under this name the test binary is remit
	if err == nil {
		err = os.WriteFile(root+"/remit", self, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), root+"/remit", "doctor", "--fix", "--state-dir", root+"/state")
	command.Dir, command.Env = root, []string{"HOME=" + root, "TMPDIR=" + root}
	testenv.AsUser(t, command, root)
	if err := os.Chmod(root+"/state/plugin-state/state.sqlite", 0); err != nil {
		t.Fatal(err)
	}
	if got := testenv.Run(t, command); got.Exit != 2 || !strings.Contains(got.Stderr, "state.sqlite: permission denied") {
		t.Errorf("%+v", got)
	}
}
