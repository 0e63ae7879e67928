//go:build slow && unix

package demo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// reader is someone who tries the demo, and has an installation that it must leave alone.
type reader struct {
	t          *testing.T
	root, tmp  string
	path       string
	bubblewrap bool
	unrooted   bool
}

const ownConfig = "{} // the reader's own\n"

// forEachReader runs as the test's own user and as one with no rights, each with and without bubblewrap.
func forEachReader(t *testing.T, test func(*testing.T, *reader)) {
	for name, kind := range map[string]reader{
		"with bubblewrap":         {bubblewrap: true},
		"with bubblewrap, a user": {bubblewrap: true, unrooted: true},
		"without":                 {},
		"without, a user":         {unrooted: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newReader(t, kind))
		})
	}
}

func newReader(t *testing.T, r reader) *reader {
	r.t, r.root = t, testenv.Root(t)
	r.tmp, r.path = r.mkdir("tmp"), r.mkdir("bin")
	must(t, os.WriteFile(filepath.Join(r.mkdir("own"), "openclaw.json"), []byte(ownConfig), 0o600))
	if r.bubblewrap {
		testenv.Bubblewrap(t)
		r.path = "/usr/bin:/bin"
	} else {
		for _, name := range []string{"sh", "cat"} {
			must(t, os.Symlink(testenv.Program(t, name), filepath.Join(r.path, name)))
		}
	}
	t.Cleanup(r.wantNoTrace)
	return &r
}

func (r *reader) mkdir(name string) string {
	path := filepath.Join(r.root, name)
	must(r.t, os.Mkdir(path, 0o755))
	return path
}

func (r *reader) wantNoTrace() {
	own, _ := filepath.Glob(filepath.Join(r.root, "own", "*")) // the pattern is sound
	left, _ := filepath.Glob(filepath.Join(r.tmp, "*"))
	if len(own) != 1 || len(left) > 0 || read(r.t, own[0]) != ownConfig {
		r.t.Errorf("the reader's home has %q, and these are left behind: %q", own, left)
	}
}

func (r *reader) command(args ...string) *exec.Cmd {
	own := filepath.Join(r.root, "own")
	cmd := exec.Command(testenv.Binary(r.t), args...)
	cmd.Dir, cmd.Env = r.root, []string{
		"PATH=" + r.path, "TMPDIR=" + r.tmp, "HOME=" + own, "OPENCLAW_STATE_DIR=" + own,
		"OPENCLAW_CONFIG_PATH=" + filepath.Join(own, "openclaw.json"),
		"DOCKER_HOST=unix://" + filepath.Join(own, "no-engine.sock"),
		"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(r.t)),
	}
	if r.unrooted {
		return testenv.AsUser(r.t, cmd, r.root)
	}
	return cmd
}

// on works on a kept example.
func (r *reader) on(state string, args ...string) *exec.Cmd {
	cmd := r.command(args...)
	cmd.Env = append(cmd.Env, "OPENCLAW_STATE_DIR="+state, "OPENCLAW_CONFIG_PATH="+filepath.Join(state, "openclaw.json"))
	return cmd
}

// output is that of a command which has to succeed, and to have no complaint.
func (r *reader) output(cmd *exec.Cmd) string {
	r.t.Helper()
	result := testenv.Run(r.t, cmd)
	if result.Exit != 0 || result.Stderr != "" {
		r.t.Fatalf("%s: exit %d\n%s%s", cmd, result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
