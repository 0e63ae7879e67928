package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

type scriptCommands map[string]func(ts *testscript.TestScript, neg bool, args []string)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"remit": Main})
}

// runScripts runs testdata/<dir>/*.txtar. Each script has its own home and state
// directory ($WORK/state), and a DOCKER_HOST and a Gateway's port on which nothing listens.
func runScripts(t *testing.T, dir string, commands scriptCommands) {
	t.Helper()
	all := scriptCommands{"exits": exits, "sql": execSQL}
	for name, command := range commands {
		all[name] = command
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", dir),
		Cmds: all,
		Setup: func(env *testscript.Env) error {
			home, state := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "state")
			env.Setenv("HOME", home)
			env.Setenv("OPENCLAW_STATE_DIR", state)
			env.Setenv("DOCKER_HOST", "unix://"+filepath.Join(env.WorkDir, "no-engine.sock"))
			env.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
			return errors.Join(os.MkdirAll(home, 0o700), os.MkdirAll(state, 0o700))
		},
	})
}

// exits runs a program and wants one exit code: exits 1 remit check
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// execSQL runs a file of statements on a database: sql DATABASE FILE
func execSQL(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sqlite.Open(context.Background(), ts.MkAbs(args[0]), nil)
	ts.Check(err)
	defer db.Close()
	_, err = db.Exec(ts.ReadFile(args[1]))
	ts.Check(err)
}
