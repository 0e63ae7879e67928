//go:build e2e

// Package e2e runs the built remit and the real OpenClaw on the same state directory.
package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

const latest = livegateway.Version

// installation is one test's own state directory, home and engine.
type installation struct {
	t                   *testing.T
	state, home, engine string
}

// newInstallation starts with this openclaw.json, or none if config is empty, and no engine.
func newInstallation(t *testing.T, config string) *installation {
	t.Helper()
	testenv.NeedOpenClaw(t, latest)
	root := testenv.Root(t)
	state := filepath.Join(root, "state")
	check(t, os.Mkdir(state, 0o700))
	if config != "" {
		check(t, os.WriteFile(filepath.Join(state, "openclaw.json"), []byte(config), 0o600))
	}
	return &installation{
		t: t, state: state, home: testenv.Home(t, state), engine: "unix://" + filepath.Join(root, "no-engine.sock"),
	}
}

// environ leads remit to this installation, and to no Gateway.
func (in *installation) environ() []string {
	return []string{
		"HOME=" + in.home, "OPENCLAW_STATE_DIR=" + in.state, "DOCKER_HOST=" + in.engine,
		"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(in.t)),
	}
}

// remit runs the built binary, wants this exit code and returns its stdout.
func (in *installation) remit(exit int, args ...string) string {
	in.t.Helper()
	cmd := exec.Command(testenv.Binary(in.t), args...)
	cmd.Dir = in.home
	cmd.Env = in.environ()
	result := testenv.Run(in.t, cmd)
	if result.Exit != exit {
		in.t.Fatalf("remit %q: exit %d, want %d\n%s%s", args, result.Exit, exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// openclaw runs the latest release, which has to succeed, and returns its stdout.
func (in *installation) openclaw(args ...string) string {
	in.t.Helper()
	return testenv.OpenClaw(in.t, in.state, latest, args...)
}

func decode[T any](t *testing.T, text string, into *T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
